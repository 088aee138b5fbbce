//! The turns worth searching. A candidate's priority is what its stones gain.

use std::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;

use super::board::Board;
use super::gains::{Gains, WindowTable};
use super::geometry::Point;
use super::ranking::Ranked;
use super::threats::{Threats, winning_turn};
use super::turn::Turn;
use crate::game::{Side, TreeKeys};
use crate::search::{Candidate, Value};

/// The most candidate points.
pub const MAX_WIDTH: usize = 64;

/// The pair that gains most together among the better half of the candidate points. It takes a
/// quarter of the work of listing every pair, and is mostly enough for a cut-off. It is `None` where
/// the candidates are not all pairs of the best points.
#[inline(always)]
pub fn likely_pair(
    table: &WindowTable,
    board: &Board,
    gains: &Gains,
    keys: TreeKeys,
) -> Option<Turn> {
    let side = board.side();
    if keys.selective || board.stones() == 0 || board.threats(side.other()) > 0 {
        return None;
    }
    let mut firsts: ArrayVec<Ranked, MAX_WIDTH> = ArrayVec::new();
    let mut best = Candidate::new(0, Value::MIN);
    for second in gains.best_points(side, keys.width / 2) {
        for first in &firsts {
            let gain = gains.joint_gain(table, board, first.point(), second.point());
            best =
                best.max(Candidate::new(Turn::new(first.point(), second.point()).branch(), gain));
        }
        firsts.push(second);
    }
    (firsts.len() > 1).then(|| Turn::from_branch(best.branch()))
}

/// The one turn worth playing, at the start and when the mover can win.
#[inline(always)]
pub fn only_turn(board: &Board) -> Option<Turn> {
    match board.stones() {
        0 => Some(Turn::single(Point::CENTRE)),
        _ if board.threats(board.side()) > 0 => winning_turn(board, board.side()),
        _ => None,
    }
}

/// Lists turns for the side to move.
pub struct CandidateGenerator<'a> {
    table: &'a WindowTable,
    board: &'a Board,
    gains: &'a Gains,
    side: Side,
    list: &'a mut Vec<Candidate>,
    start: usize,
}

impl<'a> CandidateGenerator<'a> {
    /// A generator that appends to `list`.
    #[inline(always)]
    pub fn new(
        table: &'a WindowTable,
        board: &'a Board,
        gains: &'a Gains,
        list: &'a mut Vec<Candidate>,
    ) -> Self {
        Self { table, board, gains, side: board.side(), start: list.len(), list }
    }

    /// Lists the candidates of a player with `keys`.
    #[inline(always)]
    pub fn list(self, keys: TreeKeys) {
        let board = self.board;
        let side = self.side;
        if let Some(turn) = only_turn(board) {
            self.list.push(Candidate::new(turn.branch(), 0));
        } else if keys.exhaustive == Some(side) {
            self.every_reply();
        } else if board.threats(side.other()) > 0 {
            let _ = self.blocks(keys, |_| Continue(()));
        } else if keys.selective {
            self.stone_by_stone(keys.width);
        } else {
            self.pairs(keys.width);
        }
    }

    /// Lists every pair of the best `width` points.
    #[inline(always)]
    fn pairs(self, width: usize) {
        let mut firsts: ArrayVec<Ranked, MAX_WIDTH> = ArrayVec::new();
        for second in self.gains.best_points(self.side, width) {
            for first in &firsts {
                let turn = Turn::new(first.point(), second.point());
                self.list.push(Candidate::new(turn.branch(), first.gain() + second.gain()));
            }
            firsts.push(second);
        }
    }

    /// Lists pairs whose second stone is chosen with the first on the board. Each of the best
    /// `width` points may come first, and the better ones get more seconds.
    #[inline(always)]
    fn stone_by_stone(mut self, width: usize) {
        let gains = self.gains;
        let mut count = (width / 2 + 1).max(2);
        for first in gains.best_points(self.side, width) {
            let _ = self.add_seconds(first.point(), count, &mut |_| Continue(()));
            count = (count - 1).max(2);
        }
    }

    /// Lists the turns that stop the opponent's threats. `visit` sees each as it is listed, and may
    /// end the list there.
    #[inline(always)]
    pub fn blocks(
        mut self,
        keys: TreeKeys,
        mut visit: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let threats = Threats::of(self.board, self.side.other());
        for &turn in &threats.double_blocks() {
            self.add_once(self.candidate(turn), &mut visit)?;
        }
        let spare_places = if keys.selective { keys.width / 2 } else { keys.width };
        for &block in &threats.single_blocks() {
            self.add_seconds(block, spare_places, &mut visit)?;
        }
        if self.list.len() == self.start {
            self.add_once(Candidate::new(threats.partial_block().branch(), 0), &mut visit)?;
        }
        Continue(())
    }

    /// Lists every turn that does not lose at once, or one that does if there is no other.
    fn every_reply(self) {
        for turn in Threats::of(self.board, self.side.other()).replies(self.board) {
            self.list.push(self.candidate(turn));
        }
    }

    #[inline(always)]
    fn candidate(&self, turn: Turn) -> Candidate {
        let (first, second) = turn.points();
        let gain = |point| self.gains.gain(point, self.side);
        Candidate::new(turn.branch(), gain(first) + second.map_or(0, gain))
    }

    /// Pairs `first` with the `count` points that are best once it is played.
    #[inline(always)]
    fn add_seconds(
        &mut self,
        first: Point,
        count: usize,
        visit: &mut impl FnMut(Turn) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut after = *self.gains;
        after.add(self.table, self.board, first, self.side);
        for second in after.best_points(self.side, count) {
            let gain = self.gains.gain(first, self.side) + second.gain();
            self.add_once(Candidate::new(Turn::new(first, second.point()).branch(), gain), visit)?;
        }
        Continue(())
    }

    #[inline(always)]
    fn add_once(
        &mut self,
        candidate: Candidate,
        visit: &mut impl FnMut(Turn) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let is_listed = |listed: &Candidate| listed.branch() == candidate.branch();
        if self.list[self.start..].iter().any(is_listed) {
            return Continue(());
        }
        self.list.push(candidate);
        visit(Turn::from_branch(candidate.branch()))
    }
}
