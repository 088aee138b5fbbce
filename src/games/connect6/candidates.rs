//! The turns worth searching. A candidate's priority is what its stones gain.

use arrayvec::ArrayVec;

use super::board::Board;
use super::gains::Gains;
use super::geometry::Point;
use super::ranking::Ranked;
use super::threats::Threats;
use super::turn::Turn;
use crate::games::Side;
use crate::search::Candidate;

/// The most candidate points.
pub const MAX_WIDTH: usize = 64;

/// Lists turns for the side to move.
pub struct Lister<'a> {
    board: &'a Board,
    gains: &'a Gains,
    side: Side,
    list: &'a mut Vec<Candidate>,
    start: usize,
}

impl<'a> Lister<'a> {
    /// Appends to `list`.
    #[inline]
    pub fn new(board: &'a Board, gains: &'a Gains, list: &'a mut Vec<Candidate>) -> Self {
        Self { board, gains, side: board.side(), start: list.len(), list }
    }

    /// Every pair of the best `width` points.
    #[inline]
    pub fn pairs(self, width: usize) {
        let mut firsts: ArrayVec<Ranked, MAX_WIDTH> = ArrayVec::new();
        for second in self.gains.best_points(self.side).take(width) {
            self.list.extend(firsts.iter().map(|first| {
                let turn = Turn::new(first.point(), second.point());
                Candidate::new(turn.branch(), first.gain() + second.gain())
            }));
            firsts.push(second);
        }
    }

    /// Pairs whose second stone is chosen with the first on the board. Each of the best `width`
    /// points may come first, and the better ones get more seconds.
    #[inline]
    pub fn stone_by_stone(mut self, width: usize) {
        let gains = self.gains;
        for (rank, first) in gains.best_points(self.side).take(width).enumerate() {
            self.add_seconds(first.point(), (width / 2 + 1).saturating_sub(rank).max(2));
        }
    }

    /// The turns that stop the opponent's threats, with `width` places for a stone to spare.
    #[inline]
    pub fn blocks(mut self, width: usize) {
        let threats = Threats::of(self.board, self.side.other());
        for turn in threats.double_blocks() {
            self.add_once(self.candidate(turn));
        }
        for block in threats.single_blocks() {
            self.add_seconds(block, width);
        }
        if self.list.len() == self.start {
            self.list.push(Candidate::new(threats.last_stand().branch(), 0));
        }
    }

    /// Every turn that does not lose at once, or one that does if there is no other.
    pub fn every_reply(self) {
        for turn in Threats::of(self.board, self.side.other()).replies(self.board) {
            self.list.push(self.candidate(turn));
        }
    }

    #[inline]
    fn candidate(&self, turn: Turn) -> Candidate {
        Candidate::new(turn.branch(), turn.stones().map(|p| self.gains.gain(p, self.side)).sum())
    }

    /// Pairs `first` with the `count` points that are best once it is played.
    #[inline]
    fn add_seconds(&mut self, first: Point, count: usize) {
        let mut after = self.gains.clone();
        after.add(self.board, first, self.side);
        for second in after.best_points(self.side).take(count) {
            let gain = self.gains.gain(first, self.side) + second.gain();
            self.add_once(Candidate::new(Turn::new(first, second.point()).branch(), gain));
        }
    }

    #[inline]
    fn add_once(&mut self, candidate: Candidate) {
        let is_listed = |listed: &Candidate| listed.branch() == candidate.branch();
        if !self.list[self.start..].iter().any(is_listed) {
            self.list.push(candidate);
        }
    }
}
