//! The turns that `expert` searches. A turn's priority is about the logarithm of its chance to be best.

use arrayvec::ArrayVec;

use super::lines::Changes;
use super::network::Network;
use super::state::Sums;
use crate::game::Side;
use crate::games::connect6::board::Board;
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

/// A turn's first stone.
#[derive(Clone, Copy)]
pub struct First {
    pub point: Point,
    /// The second stone, if that has to block too.
    block: Option<Point>,
    /// The priority of the best turn that begins here.
    priority: Value,
    /// How many second stones may follow.
    seconds: usize,
}

/// The first stones of the turns in a position that the mover cannot win at once.
#[inline(always)]
pub fn firsts(board: &Board, sums: &Sums, breadth: Breadth) -> ArrayVec<First, MAX_WIDTH> {
    let side = board.side();
    let mut firsts = ArrayVec::new();
    if board.threats(side.other()) > 0 {
        let blocking =
            |(point, block)| First { point, block, priority: 0, seconds: breadth.stones };
        let threats = Threats::of(board, side.other());
        for &block in &threats.single_blocks() {
            firsts.push(blocking((block, None)));
        }
        for turn in &threats.double_blocks() {
            firsts.push(blocking(turn.points()));
        }
        if firsts.is_empty() {
            firsts.push(blocking(threats.partial_block().points()));
        }
        return firsts;
    }
    let mut best = None;
    for first in sums.logits[0].best_points(side, breadth.stones) {
        let priority = first.gain() - *best.get_or_insert(first.gain());
        if priority < -breadth.spread {
            break;
        }
        let seconds = (breadth.stones - firsts.len()).max(2);
        firsts.push(First { point: first.point(), block: None, priority, seconds });
    }
    firsts
}

/// Lists one position's turns, a first stone at a time.
pub struct TurnList<'a> {
    network: &'a Network,
    sums: &'a Sums,
    side: Side,
    spread: Value,
    list: &'a mut Vec<Candidate>,
    start: usize,
}

impl<'a> TurnList<'a> {
    /// Prepares to append the turns of `side` to `list`.
    #[inline(always)]
    pub fn new(
        network: &'a Network,
        sums: &'a Sums,
        side: Side,
        breadth: Breadth,
        list: &'a mut Vec<Candidate>,
    ) -> Self {
        Self { network, sums, side, spread: breadth.spread, start: list.len(), list }
    }

    /// Appends the new turns that begin with `first`, which makes these `changes`, and returns them.
    #[inline(always)]
    pub fn extend(&mut self, first: First, changes: &Changes) -> &[Candidate] {
        let earlier = self.list.len();
        if let Some(block) = first.block {
            self.add_once(Turn::new(first.point, block), 0, earlier);
            return &self.list[earlier..];
        }
        let mut logits = self.sums.logits[1];
        logits.update(self.network, 1, changes);
        let mut best = None;
        for second in logits.best_points(self.side, first.seconds) {
            let priority = first.priority + second.gain() - *best.get_or_insert(second.gain());
            if priority < -self.spread {
                break;
            }
            self.add_once(Turn::new(first.point, second.point()), priority, earlier);
        }
        &self.list[earlier..]
    }

    /// Appends `turn`, unless an earlier first stone, whose turns reach up to `end`, has listed it.
    #[inline(always)]
    fn add_once(&mut self, turn: Turn, priority: Value, end: usize) {
        let mut is_listed = false;
        for listed in &self.list[self.start..end] {
            is_listed |= listed.branch() == turn.branch();
        }
        if !is_listed {
            self.list.push(Candidate::new(turn.branch(), priority));
        }
    }
}
