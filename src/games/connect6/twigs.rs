//! An exact search of the last two turns, which mostly need not play them.
//!
//! Turns with the same first stone share the work of placing it. The opponent's best replies to that
//! stone alone are as good against most of those turns, and show that they are no better than alpha.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::board::{Board, pure};
use super::candidates::{MAX_WIDTH, likely_pair};
use super::gains::{Gains, WindowTable};
use super::geometry::Point;
use super::leaves::{Leaves, clamped, terminal_value};
use super::ranking::Ranked;
use super::threats::Threats;
use super::turn::Turn;
use crate::game::{Side, TreeKeys};
use crate::games::instructions::with_best_instructions;
use crate::search::{BestLeaf, Branch, Candidate, Score, Value};

/// How many of the opponent's best points are kept for replies.
const REPLY_POINTS: usize = 6;
/// The least width at which a reply of two points shows a bound. A second stone can push the lesser
/// point out of the candidates, but only by leaving `width - 1` better points in line with itself.
/// At most 12 of those are also in line with the better point, so another makes as good a pair.
const LEAST_WIDTH: usize = 14;

type Points = ArrayVec<Point, MAX_WIDTH>;

/// A search of depth 2 in a position that is not terminal, and has more than four free points.
pub struct Twigs<'a> {
    table: &'a WindowTable,
    board: Board,
    gains: &'a Gains,
    keys: TreeKeys,
    alpha: Value,
    best: BestLeaf,
    best_branch: Branch,
    scratch: Vec<Candidate>,
}

impl<'a> Twigs<'a> {
    /// The best turn and its score. A score outside the window is a bound.
    pub fn search(
        Leaves { table, board, gains }: Leaves<'a>,
        keys: TreeKeys,
        alpha: Value,
        beta: Value,
    ) -> (Branch, BestLeaf) {
        let best = BestLeaf::new(beta);
        let board = board.clone();
        let mut twigs =
            Self { table, board, gains, keys, alpha, best, best_branch: 0, scratch: Vec::new() };
        let _ = with_best_instructions!(twigs.try_all());
        (twigs.best_branch, twigs.best)
    }

    /// Tries the candidates until one cuts.
    #[inline(always)]
    fn try_all(&mut self) -> ControlFlow<()> {
        let side = self.board.side();
        if self.board.threats(side.other()) > 0 {
            let threats = Threats::of(&self.board, side.other());
            for &block in &threats.single_blocks() {
                self.try_first(block, None)?;
            }
            for &turn in &threats.double_blocks() {
                self.try_turn(turn)?;
            }
            return Continue(());
        }
        if let Some(turn) = likely_pair(self.table, &self.board, self.gains, self.keys) {
            self.try_turn(turn)?;
        }
        let points = best_points(self.gains, side, self.keys.width);
        for rank in 1..points.len() {
            self.try_first(points[rank - 1], Some(&points[rank..]))?;
        }
        Continue(())
    }

    fn try_turn(&mut self, turn: Turn) -> ControlFlow<()> {
        let (first, second) = turn.points();
        self.try_first(first, Some(second.as_slice()))
    }

    /// Tries `first` with each of `seconds`, or else with the points that are best once it is played.
    #[inline(never)]
    fn try_first(&mut self, first: Point, seconds: Option<&[Point]>) -> ControlFlow<()> {
        let side = self.board.side();
        let mut between = *self.gains;
        between.add(self.table, &self.board, first, side);
        let before = self.board.place(first, side);
        self.best.played += 1;
        let flow = with_best_instructions!(self.try_seconds(first, &between, seconds));
        self.board.lift(first, side, before);
        flow
    }

    #[inline(always)]
    fn try_seconds(
        &mut self,
        first: Point,
        between: &Gains,
        seconds: Option<&[Point]>,
    ) -> ControlFlow<()> {
        let best;
        let seconds = match seconds {
            Some(seconds) => seconds,
            None => {
                best = best_points(between, self.board.side(), self.keys.width);
                &best
            }
        };
        let replies = match seconds {
            [_] => None,
            _ => Replies::find(self.table, &self.board, between, self.keys.width),
        };
        for &second in seconds {
            // A closure would miss the best instructions.
            let bound = match &replies {
                Some(replies) => replies.bound(self.table, &self.board, between, second),
                None => None,
            };
            let score = match bound {
                Some(bound) if bound <= self.alpha => Score::estimate(bound),
                _ => self.score_after(between, second),
            };
            if score.value > self.best.score.value {
                self.best_branch = Turn::new(first, second).branch();
                self.alpha = self.alpha.max(score.value);
            }
            if self.best.is_cut_by(score) {
                return Break(());
            }
        }
        Continue(())
    }

    /// The mover's score if it ends its turn on `second`.
    #[inline(always)]
    fn score_after(&mut self, between: &Gains, second: Point) -> Score {
        let side = self.board.side();
        let mut gains = *between;
        gains.add(self.table, &self.board, second, side);
        let before = self.board.place(second, side);
        self.best.played += 1;
        let reply = match terminal_value(&self.board) {
            Some(value) => Score::certain(value),
            None => {
                let leaves = Leaves { table: self.table, board: &self.board, gains: &gains };
                let reply = leaves.best(self.keys, -self.alpha, &mut self.scratch);
                self.best.leaves += reply.leaves;
                reply.score
            }
        };
        self.board.lift(second, side, before);
        -reply
    }
}

#[inline(always)]
fn best_points(gains: &Gains, side: Side, count: usize) -> Points {
    let mut points = Points::new();
    for ranked in gains.best_points(side, count) {
        points.push(ranked.point());
    }
    points
}

/// The opponent's best points against a turn's first stone alone.
struct Replies {
    /// The point that stops that stone's threats, if it makes any.
    block: Option<Point>,
    /// The best points, once the block is played.
    points: ArrayVec<Ranked, REPLY_POINTS>,
}

impl Replies {
    #[inline(always)]
    fn find(table: &WindowTable, board: &Board, gains: &Gains, width: usize) -> Option<Self> {
        let opponent = board.side().other();
        let mut replies = Self { block: None, points: ArrayVec::new() };
        let mut after;
        let mut gains = gains;
        if board.threats(board.side()) > 0 {
            let block = *Threats::of(board, board.side()).single_blocks().first()?;
            after = *gains;
            after.add(table, board, block, opponent);
            gains = &after;
            replies.block = Some(block);
        } else if width < LEAST_WIDTH {
            return None;
        }
        for ranked in gains.best_points(opponent, REPLY_POINTS) {
            replies.points.push(ranked);
        }
        Some(replies)
    }

    /// The most that the mover's turn is worth if it ends on `second`, unless that spoils the replies.
    #[inline(always)]
    fn bound(
        &self,
        table: &WindowTable,
        board: &Board,
        gains: &Gains,
        second: Point,
    ) -> Option<Value> {
        let side = board.side();
        if board.count_through(second, pure(side, 3)) > 0 {
            return None;
        }
        // A point that shares no window with `second` keeps its gain.
        let is_apart = |point: Point| second.is_apart_from(point);
        let mut apart = 0_u32;
        for (index, ranked) in self.points.iter().enumerate() {
            apart |= u32::from(is_apart(ranked.point())) << index;
        }
        let best = self.points.get(apart.trailing_zeros() as usize)?;
        let other_gain = match self.block {
            Some(block) => is_apart(block).then(|| gains.gain(block, side.other()))?,
            None => {
                let next = self.points.get((apart & (apart - 1)).trailing_zeros() as usize)?;
                let shared = board.shared_windows(best.point(), next.point());
                next.gain() + table.pair_bonus(&shared, side.other()).min(0)
            }
        };
        let balance = gains.balance(side.other()) + table.other_balance(board, second, side);
        Some(-clamped(balance + best.gain() + other_gain))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::{Position, styles_of};
    use crate::games::connect6::board::Connect6;
    use crate::games::connect6::tree::Connect6Tree;
    use crate::random::generator;
    use crate::search::{Frontier, INFINITE, Tree};

    /// Visits the positions of loosely played games, for each style and with widths on both sides of
    /// [`LEAST_WIDTH`].
    fn for_each_tree(mut visit: impl FnMut(&Connect6Tree, TreeKeys)) {
        for (seed, style) in (0..).zip(styles_of::<Connect6>()) {
            let mut random = generator(&[seed]);
            for width in [3, LEAST_WIDTH] {
                let keys = TreeKeys { width, selective: false, exhaustive: None };
                let mut position = Connect6::read("JJ").unwrap();
                for _ in 0..12 {
                    let tree = position.own_tree(&style, keys);
                    if tree.terminal_value().is_some() {
                        break;
                    }
                    visit(&tree, keys);
                    let turns = tree.best_first();
                    let choice = random.random_range(0..turns.len().min(20) as u32);
                    position.play(turns[choice as usize].branch());
                }
            }
        }
    }

    fn value_after(tree: &Connect6Tree, branch: Branch) -> Value {
        let mut child = tree.clone();
        child.play(branch);
        let best_reply = || child.clone().best_leaf(INFINITE, &mut Vec::new()).score.value;
        -child.terminal_value().unwrap_or_else(best_reply)
    }

    #[test]
    fn the_value_and_the_turn_are_those_of_playing_every_candidate() {
        for_each_tree(|tree, _| {
            let values = tree.best_first().into_iter().map(|turn| value_after(tree, turn.branch()));
            let value = values.max().unwrap();
            let search =
                |alpha, beta| tree.search_depth_2(alpha, beta, &mut Frontier::new(false)).unwrap();
            for (alpha, beta) in [(-INFINITE, INFINITE), (value - 1, value)] {
                let (branch, best) = search(alpha, beta);
                assert_eq!([best.score.value, value_after(tree, branch)], [value; 2]);
            }
            let (_, below) = search(value + 50, value + 51);
            assert!((value..=value + 50).contains(&below.score.value));
        });
    }

    #[test]
    fn no_turn_is_worth_more_than_its_bound() {
        let mut bounds = [0; 2];
        for_each_tree(|tree, keys| {
            let Leaves { table, board, gains } = tree.leaves();
            if board.threats(board.side().other()) > 0 {
                return;
            }
            for candidate in tree.best_first() {
                let (first, second) = Turn::from_branch(candidate.branch()).points();
                let mut board = board.clone();
                let mut gains = *gains;
                gains.add(table, &board, first, board.side());
                board.place(first, board.side());
                if let Some(replies) = Replies::find(table, &board, &gains, keys.width)
                    && let Some(bound) = replies.bound(table, &board, &gains, second.unwrap())
                {
                    assert!(value_after(tree, candidate.branch()) <= bound);
                    bounds[usize::from(replies.block.is_some())] += 1;
                }
            }
        });
        assert!(bounds.iter().all(|&count| count > 50), "{bounds:?}");
    }
}
