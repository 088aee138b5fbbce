//! Connect6 as the search sees it.

use std::any::Any;
use std::sync::Arc;

use super::board::{Board, Connect6, Summary};
use super::candidates::{CandidateGenerator, likely_pair};
use super::gains::{Gains, WindowTable};
use super::geometry::{POINTS, Point};
use super::leaves::{Leaves, clamped, terminal_value};
use super::selective;
use super::styles::WindowWeights;
use super::turn::Turn;
use super::twigs::Twigs;
use crate::game::{Side, Style, TreeKeys};
use crate::games::instructions::with_best_instructions;
use crate::search::{BestLeaf, Branch, Candidate, Frontier, Hooks, Tree, Value, WorkTimes};

/// A position, a style's evaluation and a player's width.
#[derive(Debug)]
pub struct Connect6Tree {
    board: Board,
    /// The gains at the start and after each turn since. A copy costs less than taking a turn's
    /// stones out.
    gains_by_turn: Vec<Gains>,
    table: Arc<WindowTable>,
    threat_bonus: Value,
    keys: TreeKeys,
}

impl Connect6Tree {
    pub(super) fn new(position: &Board, style: &Style, keys: TreeKeys) -> Self {
        let table = style.tables(|weights| WindowTable::new(WindowWeights::new(weights)));
        let threat_bonus = WindowWeights::new(style.weights()).threat_bonus;
        let gains_by_turn = vec![Gains::new(&table)];
        let mut tree = Self { board: Board::empty(), gains_by_turn, table, threat_bonus, keys };
        for point in Point::all() {
            if let Some(side) = position.stone(point) {
                tree.place(point, side);
            }
        }
        tree
    }

    #[inline]
    fn gains(&self) -> &Gains {
        &self.gains_by_turn[self.gains_by_turn.len() - 1]
    }

    #[inline]
    pub(super) fn leaves(&self) -> Leaves<'_> {
        Leaves { table: &self.table, board: &self.board, gains: self.gains() }
    }

    #[inline]
    fn place(&mut self, point: Point, side: Side) -> Summary {
        let turns = self.gains_by_turn.len() - 1;
        self.gains_by_turn[turns].add(&self.table, &self.board, point, side);
        self.board.place(point, side)
    }
}

/// A clone has only the latest gains, which makes it cheap to hand to another thread.
impl Clone for Connect6Tree {
    fn clone(&self) -> Self {
        let board = self.board.clone();
        let table = self.table.clone();
        Self { board, table, gains_by_turn: vec![*self.gains()], ..*self }
    }

    /// Keeps the memory, which UCT would otherwise have to get again for every playout.
    fn clone_from(&mut self, source: &Self) {
        self.board.clone_from(&source.board);
        self.keys = source.keys;
        self.threat_bonus = source.threat_bonus;
        // Threads would take turns at the count of references.
        if !Arc::ptr_eq(&self.table, &source.table) {
            self.table = source.table.clone();
        }
        self.gains_by_turn.clear();
        self.gains_by_turn.push(*source.gains());
    }
}

impl Tree for Connect6Tree {
    type Undo = (Side, Summary, Summary);

    const SPLIT_DEPTH: u8 = 3;
    const WORK_TIMES: WorkTimes = WorkTimes { node: 78, inner_node: 530, copy: 1200 };
    const DEEPENING_STRIDE: u8 = 2;
    const GUESS_DEPTH: u8 = 3;

    fn selective_hooks(&self) -> Hooks {
        selective::idea().into_hooks()
    }

    fn position(&self) -> Box<dyn Any> {
        Box::new(Connect6::with_board(&self.board))
    }

    #[inline]
    fn key(&self) -> u64 {
        self.board.hash()
    }

    #[inline]
    fn key_after(&self, branch: Branch) -> u64 {
        self.board.hash_after(Turn::from_branch(branch))
    }

    #[inline]
    fn terminal_value(&self) -> Option<Value> {
        terminal_value(&self.board)
    }

    #[inline]
    fn evaluate(&self) -> Value {
        -clamped(self.gains().balance(self.board.side().other()))
    }

    #[inline]
    fn candidates(&self, list: &mut Vec<Candidate>) {
        with_best_instructions!(
            CandidateGenerator::new(&self.table, &self.board, self.gains(), list).list(self.keys)
        );
    }

    #[inline]
    fn guess(&self) -> Option<Branch> {
        with_best_instructions!(likely_pair(&self.table, &self.board, self.gains(), self.keys))
            .map(Turn::branch)
    }

    fn root_bonus(&mut self, branch: Branch) -> Value {
        let side = self.board.side();
        let undo = self.play(branch);
        let makes_threat = !self.board.is_over() && self.board.threats(side) > 0;
        self.undo(branch, undo);
        if makes_threat { self.threat_bonus } else { 0 }
    }

    #[inline]
    fn play(&mut self, branch: Branch) -> Self::Undo {
        let side = self.board.side();
        let (first, second) = Turn::from_branch(branch).points();
        self.gains_by_turn.extend_from_within(self.gains_by_turn.len() - 1..);
        let before = self.place(first, side);
        (side, before, second.map_or(before, |second| self.place(second, side)))
    }

    #[inline]
    fn undo(&mut self, branch: Branch, (side, before, between): Self::Undo) {
        let (first, second) = Turn::from_branch(branch).points();
        if let Some(second) = second {
            self.board.lift(second, side, between);
        }
        self.board.lift(first, side, before);
        self.gains_by_turn.pop();
    }

    #[inline]
    fn history_key(&self, branch: Branch) -> u64 {
        u64::from(branch) << 1 | self.board.side().index() as u64
    }

    /// What both stones gain together, with history to settle close calls. A selective search's
    /// priorities hold that gain already, and its strength was tuned with history in full.
    #[inline]
    fn order_score(&self, candidate: Candidate, history: i32) -> i32 {
        match Turn::from_branch(candidate.branch()).points() {
            (first, Some(second)) if !self.keys.selective => {
                self.gains().joint_gain(&self.table, &self.board, first, second) + history / 8
            }
            _ => candidate.priority() + history,
        }
    }

    #[inline]
    fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
        let stones = self.board.stones();
        if stones == 0 || stones + 2 == POINTS {
            return BestLeaf::by_playing(self, beta, scratch);
        }
        self.leaves().best(self.keys, beta, scratch)
    }

    #[inline]
    fn search_depth_2(
        &self,
        alpha: Value,
        beta: Value,
        _frontier: &mut Frontier,
    ) -> Option<(Branch, BestLeaf)> {
        let lists_pairs = !self.keys.selective
            && self.keys.exhaustive.is_none()
            && (1..POINTS - 4).contains(&self.board.stones());
        lists_pairs.then(|| Twigs::search(self.leaves(), self.keys, alpha, beta))
    }
}
