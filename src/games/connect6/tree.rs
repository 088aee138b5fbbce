//! Connect6 as the search sees it.

use super::board::{Board, Summary, pure};
use super::gains::Gains;
use super::geometry::{POINTS, Point};
use super::ranking::Ranked;
use super::styles;
use super::threats::{Blockers, Threats, is_unstoppable, winning_turn};
use super::turn::Turn;
use crate::games::{Side, TreeKeys};
use crate::search::{BestLeaf, Branch, Candidate, MAX_EVALUATION, Score, Tree, Value};

/// A win is worth this, less the number of the turn that makes six.
const WIN: Value = 30_000;

/// The most candidate points.
const MAX_WIDTH: usize = 64;

/// The value of a win `turns` turns after the last one played on a board of `stones` stones.
#[inline]
pub fn win_value(stones: usize, turns: Value) -> Value {
    WIN - (stones / 2 + 1) as Value - turns
}

/// A position, a style's evaluation and a player's width.
#[derive(Debug, Clone)]
pub struct Connect6Tree {
    board: Board,
    gains: Gains,
    keys: TreeKeys,
}

impl Connect6Tree {
    pub fn new(position: &Board, keys: TreeKeys) -> Self {
        let gains = Gains::new(styles::table(keys.style));
        let mut tree = Self { board: Board::empty(), gains, keys };
        for point in Point::all() {
            if let Some(side) = position.stone(point) {
                tree.place(point, side);
            }
        }
        tree
    }

    #[inline]
    fn place(&mut self, point: Point, side: Side) -> Summary {
        self.gains.add(&self.board, point, side);
        self.board.place(point, side)
    }

    #[inline]
    fn lift(&mut self, point: Point, side: Side, before: Summary) {
        self.board.lift(point, side, before);
        self.gains.remove(&self.board, point, side);
    }

    /// The candidates of a side that must stop threats.
    fn list_blocks(&mut self, side: Side, list: &mut Vec<Candidate>) {
        let threats = Threats::of(&self.board, side.other());
        let start = list.len();
        let mut add = |turn: Turn, priority: Value| {
            if list[start..].iter().all(|listed| listed.branch() != turn.branch()) {
                list.push(Candidate::new(turn.branch(), priority));
            }
        };
        for turn in threats.double_blocks() {
            add(turn, turn.stones().map(|point| self.gains.gain(point, side)).sum());
        }
        for block in threats.single_blocks() {
            let gain = self.gains.gain(block, side);
            let before = self.place(block, side);
            for free in self.gains.best_points(side).take(self.keys.width) {
                add(Turn::new(block, free.point()), gain + free.gain());
            }
            self.lift(block, side, before);
        }
        if list.len() == start {
            list.push(Candidate::new(threats.last_stand().branch(), 0));
        }
    }

    /// Every turn that does not lose at once, or one that does if there is no other.
    fn list_every_reply(&self, side: Side, list: &mut Vec<Candidate>) {
        let replies = Threats::of(&self.board, side.other()).replies(&self.board);
        list.extend(replies.into_iter().map(|turn| {
            Candidate::new(turn.branch(), turn.stones().map(|p| self.gains.gain(p, side)).sum())
        }));
    }
}

#[inline]
fn clamped(balance: Value) -> Value {
    balance.clamp(-MAX_EVALUATION, MAX_EVALUATION)
}

impl Tree for Connect6Tree {
    type Undo = (Side, Summary, Summary);

    const SPLIT_DEPTH: u8 = 2;

    #[inline]
    fn key(&self) -> u64 {
        self.board.hash()
    }

    #[inline]
    fn settled(&self) -> Option<Value> {
        let (board, stones, side) = (&self.board, self.board.stones(), self.board.side());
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

    #[inline]
    fn evaluate(&self) -> Value {
        -clamped(self.gains.balance(self.board.side().other()))
    }

    fn candidates(&mut self, list: &mut Vec<Candidate>) {
        let side = self.board.side();
        if self.board.stones() == 0 {
            list.push(Candidate::new(Turn::single(Point::CENTRE).branch(), 0));
        } else if self.board.threats(side) > 0 {
            list.extend(
                winning_turn(&self.board, side).map(|turn| Candidate::new(turn.branch(), 0)),
            );
        } else if self.keys.exhaustive == Some(side) {
            self.list_every_reply(side, list);
        } else if self.board.threats(side.other()) > 0 {
            self.list_blocks(side, list);
        } else {
            let mut points = [Ranked::default(); MAX_WIDTH];
            for (index, second) in self.gains.best_points(side).take(self.keys.width).enumerate() {
                list.extend(points[..index].iter().map(|&first| {
                    let turn = Turn::new(first.point(), second.point());
                    Candidate::new(turn.branch(), first.gain() + second.gain())
                }));
                points[index] = second;
            }
        }
    }

    fn root_bonus(&mut self, branch: Branch) -> Value {
        let side = self.board.side();
        let undo = self.play(branch);
        let blockers = if self.board.is_over() {
            Blockers::None
        } else {
            Threats::of(&self.board, side).blockers()
        };
        self.undo(branch, undo);
        styles::threat_bonus(self.keys.style, blockers)
    }

    #[inline]
    fn play(&mut self, branch: Branch) -> Self::Undo {
        let (side, (first, second)) = (self.board.side(), Turn::from_branch(branch).points());
        let before = self.place(first, side);
        (side, before, second.map_or(before, |second| self.place(second, side)))
    }

    #[inline]
    fn undo(&mut self, branch: Branch, (side, before, between): Self::Undo) {
        let (first, second) = Turn::from_branch(branch).points();
        if let Some(second) = second {
            self.lift(second, side, between);
        }
        self.lift(first, side, before);
    }

    #[inline]
    fn likeness(&self, branch: Branch) -> u64 {
        u64::from(branch) << 1 | self.board.side().index() as u64
    }

    fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
        let side = self.board.side();
        let stones = self.board.stones();
        if self.board.threats(side.other()) > 0 || stones == 0 || stones + 2 == POINTS {
            return BestLeaf::by_playing(self, beta, scratch);
        }
        let mut best = BestLeaf::new(beta);
        // Each point, with the threats that a stone there would make.
        let mut points = [(Ranked::default(), 0); MAX_WIDTH];
        for (index, second) in self.gains.best_points(side).take(self.keys.width).enumerate() {
            let second_threats = self.board.count_through(second.point(), pure(side, 3));
            for &(first, first_threats) in &points[..index] {
                let mut gain = first.gain() + second.gain();
                let mut threats = first_threats + second_threats;
                if let Some(shared) = self.board.shared_windows(first.point(), second.point()) {
                    gain += self.gains.synergy(shared, side);
                    // Alone, threats that hold both stones fall to a blocker on each side of them.
                    if threats > 0 {
                        threats += shared.iter().filter(|&&w| w == pure(side, 2)).count() as u32;
                    }
                }
                let leaf = if threats > 2 && wins(&self.board, first.point(), second.point()) {
                    Score::certain(win_value(stones, 3))
                } else {
                    Score::estimate(clamped(self.gains.balance(side) + gain))
                };
                if best.is_cut_by(leaf) {
                    return best;
                }
            }
            points[index] = (second, second_threats);
        }
        best
    }
}

/// Whether stones of the mover's on both points make threats that cannot be stopped.
fn wins(board: &Board, first: Point, second: Point) -> bool {
    let (side, mut board) = (board.side(), board.clone());
    board.place(first, side);
    board.place(second, side);
    is_unstoppable(&board, side)
}
