//! What the turns at the search's horizon are worth, found without playing them.

use std::ops::ControlFlow::{Break, Continue};

use arrayvec::ArrayVec;

use super::board::{Board, pure};
use super::candidates::{CandidateGenerator, MAX_WIDTH};
use super::gains::{Gains, WindowTable};
use super::geometry::{POINTS, Point};
use super::threats::{is_unstoppable, makes_unstoppable};
use crate::game::TreeKeys;
use crate::games::instructions::with_best_instructions;
use crate::search::{BestLeaf, Candidate, MAX_EVALUATION, Score, Value};

/// A win is worth this, less the number of the turn that makes six.
const WIN: Value = 30_000;

/// The value of a win `turns` turns after the last one played on a board of `stones` stones.
#[inline]
pub fn win_value(stones: usize, turns: Value) -> Value {
    WIN - (stones / 2 + 1) as Value - turns
}

/// The mover's value, if the game is over or the next two turns plainly end it.
#[inline(always)]
pub fn terminal_value(board: &Board) -> Option<Value> {
    let stones = board.stones();
    let side = board.side();
    if board.winner().is_some() {
        Some(-win_value(stones, 0))
    } else if board.threats(side) > 0 {
        Some(win_value(stones, 1))
    } else if is_unstoppable(board, side.other()) {
        Some(-win_value(stones, 2))
    } else {
        (stones == POINTS).then_some(0)
    }
}

/// A balance as an evaluation.
#[inline]
pub fn clamped(balance: Value) -> Value {
    balance.clamp(-MAX_EVALUATION, MAX_EVALUATION)
}

/// A free point, with what a stone of the mover's there gains and the threats that it makes.
#[derive(Clone, Copy)]
struct Stone {
    point: Point,
    gain: Value,
    threats: u32,
}

/// A position that is not terminal, and whose next turn has two stones and leaves a point free.
pub struct Leaves<'a> {
    pub table: &'a WindowTable,
    pub board: &'a Board,
    pub gains: &'a Gains,
}

impl Leaves<'_> {
    /// The best candidate's score. Once one is worth `beta`, no more are valued.
    #[inline(always)]
    pub fn best(&self, keys: TreeKeys, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
        if self.board.threats(self.board.side().other()) > 0 {
            with_best_instructions!(self.best_block(keys, beta, scratch))
        } else {
            with_best_instructions!(self.best_pair(keys.width, beta))
        }
    }

    /// The best answer to the opponent's threats. Once one is worth `beta`, no more are listed.
    #[inline(always)]
    fn best_block(&self, keys: TreeKeys, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
        let mut best = BestLeaf::new(beta);
        let start = scratch.len();
        let _ = CandidateGenerator::new(self.table, self.board, self.gains, scratch).blocks(
            keys,
            #[inline(always)]
            |turn| {
                let (first, second) = turn.points();
                let leaf = self.after(self.stone(first), self.stone(second.unwrap_or(first)));
                if best.is_cut_by(leaf) { Break(()) } else { Continue(()) }
            },
        );
        scratch.truncate(start);
        best
    }

    /// The best pair of the best `width` points, when the opponent has no threat.
    #[inline(always)]
    fn best_pair(&self, width: usize, beta: Value) -> BestLeaf {
        let mut best = BestLeaf::new(beta);
        let mut firsts: ArrayVec<Stone, MAX_WIDTH> = ArrayVec::new();
        for second in self.gains.best_points(self.board.side(), width) {
            let second = self.stone(second.point());
            for &first in &firsts {
                if best.is_cut_by(self.after(first, second)) {
                    return best;
                }
            }
            firsts.push(second);
        }
        best
    }

    #[inline(always)]
    fn stone(&self, point: Point) -> Stone {
        let side = self.board.side();
        let threats = self.board.count_through(point, pure(side, 3));
        Stone { point, gain: self.gains.gain(point, side), threats }
    }

    /// The mover's score after two stones that leave the opponent no threat.
    #[inline(always)]
    fn after(&self, first: Stone, second: Stone) -> Score {
        let side = self.board.side();
        let shared = self.board.shared_windows(first.point, second.point);
        let gain = first.gain + second.gain + self.table.pair_bonus(&shared, side);
        let mut threats = first.threats + second.threats;
        // Alone, threats that hold both stones fall to a blocker on each side of them.
        if threats > 0 {
            for window in shared {
                threats += u32::from(window == pure(side, 2));
            }
        }
        if threats > 2 && makes_unstoppable(self.board, first.point, second.point) {
            return Score::certain(win_value(self.board.stones(), 3));
        }
        Score::estimate(clamped(self.gains.balance(side) + gain))
    }
}
