//! Connect6 as the search sees it.

use arrayvec::ArrayVec;

use super::board::{Board, Summary, pure};
use super::candidates::{Lister, MAX_WIDTH};
use super::gains::Gains;
use super::geometry::{POINTS, Point};
use super::styles;
use super::threats::{Blockers, Threats, is_unstoppable, winning_turn};
use super::turn::Turn;
use crate::games::{Side, TreeKeys};
use crate::search::{BestLeaf, Branch, Candidate, MAX_EVALUATION, Score, Tree, Value};

/// A win is worth this, less the number of the turn that makes six.
const WIN: Value = 30_000;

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

    /// How many places are tried for the stone that a single threat leaves to spare.
    #[inline]
    fn spare_width(&self) -> usize {
        if self.keys.selective { self.keys.width / 2 } else { self.keys.width }
    }

    /// A stone of the mover's on a free point, before it is played.
    #[inline(always)]
    fn stone(&self, point: Point) -> Stone {
        let side = self.board.side();
        let threats = self.board.count_through(point, pure(side, 3));
        Stone { point, gain: self.gains.gain(point, side), threats }
    }

    /// The mover's score after two stones that leave the opponent no threat, and the board not
    /// full. It seldom has to play them.
    #[inline(always)]
    fn leaf_after(&self, first: Stone, second: Stone) -> Score {
        let side = self.board.side();
        let (mut gain, mut threats) = (first.gain + second.gain, first.threats + second.threats);
        if let Some(shared) = self.board.shared_windows(first.point, second.point) {
            gain += self.gains.synergy(shared, side);
            // Alone, threats that hold both stones fall to a blocker on each side of them.
            if threats > 0 {
                threats += shared.iter().filter(|&&window| window == pure(side, 2)).count() as u32;
            }
        }
        if threats > 2 && wins(&self.board, first.point, second.point) {
            return Score::certain(win_value(self.board.stones(), 3));
        }
        Score::estimate(clamped(self.gains.balance(side) + gain))
    }
}

/// A point, with what a stone there gains and the threats that it makes.
#[derive(Clone, Copy)]
struct Stone {
    point: Point,
    gain: Value,
    threats: u32,
}

#[inline]
fn clamped(balance: Value) -> Value {
    balance.clamp(-MAX_EVALUATION, MAX_EVALUATION)
}

impl Tree for Connect6Tree {
    type Undo = (Side, Summary, Summary);

    const SPLIT_DEPTH: u8 = 3;
    const RANKS_WELL: bool = true;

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

    fn candidates(&self, list: &mut Vec<Candidate>) {
        let (board, side) = (&self.board, self.board.side());
        let TreeKeys { width, selective, exhaustive, .. } = self.keys;
        let only = match board.stones() {
            0 => Some(Turn::single(Point::CENTRE)),
            _ if board.threats(side) > 0 => winning_turn(board, side),
            _ => None,
        };
        if let Some(turn) = only {
            return list.push(Candidate::new(turn.branch(), 0));
        }
        let lister = Lister::new(board, &self.gains, list);
        if exhaustive == Some(side) {
            lister.every_reply();
        } else if board.threats(side.other()) > 0 {
            lister.blocks(self.spare_width());
        } else if selective {
            lister.stone_by_stone(width);
        } else {
            lister.pairs(width);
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
        let (side, stones) = (self.board.side(), self.board.stones());
        if stones == 0 || stones + 2 == POINTS {
            return BestLeaf::by_playing(self, beta, scratch);
        }
        let mut best = BestLeaf::new(beta);
        if self.board.threats(side.other()) > 0 {
            let start = scratch.len();
            Lister::new(&self.board, &self.gains, scratch).blocks(self.spare_width());
            for candidate in scratch.drain(start..) {
                let (first, second) = Turn::from_branch(candidate.branch()).points();
                let [first, second] = [first, second.unwrap_or(first)].map(|p| self.stone(p));
                if best.is_cut_by(self.leaf_after(first, second)) {
                    break;
                }
            }
            return best;
        }
        let mut firsts: ArrayVec<Stone, MAX_WIDTH> = ArrayVec::new();
        for second in self.gains.best_points(side).take(self.keys.width) {
            let second = self.stone(second.point());
            if firsts.iter().any(|&first| best.is_cut_by(self.leaf_after(first, second))) {
                break;
            }
            firsts.push(second);
        }
        best
    }
}

/// Whether stones of the mover's on both points make threats that cannot be stopped.
#[inline(never)]
fn wins(board: &Board, first: Point, second: Point) -> bool {
    let (side, mut board) = (board.side(), board.clone());
    board.place(first, side);
    board.place(second, side);
    Threats::made_by(&board, side, Turn::new(first, second)).blockers() == Blockers::TooMany
}
