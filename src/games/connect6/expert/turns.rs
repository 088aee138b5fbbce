//! The turns that `expert` searches. A turn's priority is about the logarithm of its chance to be best.

use std::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;

use super::network::Network;
use super::state::State;
use crate::games::connect6::candidates::MAX_WIDTH;
use crate::games::connect6::geometry::Point;
use crate::games::connect6::threats::Threats;
use crate::games::connect6::turn::Turn;
use crate::search::{Candidate, Value};

/// How many turns to list.
#[derive(Clone, Copy)]
pub struct Breadth {
    /// The most first stones. The best gets as many second stones, and each later one fewer.
    pub stones: usize,
    /// How far a turn's priority may be below the best.
    pub spread: Value,
}

/// Appends the turns of two stones to `list`, in a position that the mover cannot win at once.
///
/// `visit` sees each as it is listed, as the state after its first stone and its second, and may end
/// the list there. That state has a value only if it `NEEDS_VALUE`.
#[inline(always)]
pub fn list<const NEEDS_VALUE: bool>(
    network: &Network,
    state: &State,
    Breadth { stones, spread }: Breadth,
    list: &mut Vec<Candidate>,
    mut visit: impl FnMut(&mut State, Point) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let board = &state.board;
    let start = list.len();
    // Each first stone, with its second stone, if that has to block too.
    let mut firsts: ArrayVec<(Point, Option<Point>), MAX_WIDTH> = ArrayVec::new();
    let is_threatened = board.threats(board.side().other()) > 0;
    if is_threatened {
        let threats = Threats::of(board, board.side().other());
        firsts.extend(threats.single_blocks().iter().map(|&block| (block, None)));
        firsts.extend(threats.double_blocks().iter().map(|turn| turn.points()));
        if firsts.is_empty() {
            firsts.push(threats.partial_block().points());
        }
    } else {
        for first in state.best_points(0, stones) {
            if firsts.first().is_some_and(|best| state.logit(0, best.0) - first.gain() > spread) {
                break;
            }
            firsts.push((first.point(), None));
        }
    }
    let best = firsts.iter().map(|first| state.logit(0, first.0)).max().unwrap_or(0);
    for (rank, &(first, block)) in firsts.iter().enumerate() {
        let mut after = state.clone();
        after.place::<NEEDS_VALUE>(network, first);
        let lead = if is_threatened { 0 } else { state.logit(0, first) - best };
        let mut seconds: ArrayVec<(Point, Value), MAX_WIDTH> = ArrayVec::new();
        if let Some(block) = block {
            seconds.push((block, 0));
        } else {
            let count = if is_threatened { stones } else { (stones - rank).max(2) };
            let mut top = None;
            for second in after.best_points(1, count) {
                let priority = lead + second.gain() - *top.get_or_insert(second.gain());
                if priority < -spread {
                    break;
                }
                seconds.push((second.point(), priority));
            }
        }
        for (second, priority) in seconds {
            let branch = Turn::new(first, second).branch();
            let may_repeat =
                is_threatened || firsts[..rank].iter().any(|earlier| earlier.0 == second);
            if !may_repeat || list[start..].iter().all(|listed| listed.branch() != branch) {
                list.push(Candidate::new(branch, priority));
                visit(&mut after, second)?;
            }
        }
    }
    Continue(())
}
