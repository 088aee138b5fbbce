//! Connect6 as `expert` searches it.

use std::any::Any;

use super::lines::Changes;
use super::network::Network;
use super::selectivity::Selectivity;
use super::state::{State, Sums};
use super::turns::{Breadth, TurnList, firsts};
use crate::game::TreeKeys;
use crate::games::connect6::board::{Board, Connect6, Summary};
use crate::games::connect6::candidates::only_turn;
use crate::games::connect6::geometry::Point;
use crate::games::connect6::leaves::terminal_value;
use crate::games::connect6::threats::{Threats, blockers_needed};
use crate::games::connect6::turn::Turn;
use crate::games::instructions::with_best_instructions;
use crate::search::{BestLeaf, Branch, Candidate, Hooks, Tree, Value, WorkTimes};

/// A position, the network and a player's keys.
pub struct ExpertTree {
    state: State,
    /// The sums at the start and after each turn since.
    sums_by_turn: Vec<Sums>,
    /// What it takes to lift each stone that was placed since the start.
    placed: Vec<(Changes, Summary)>,
    network: &'static Network,
    selectivity: Selectivity,
    keys: TreeKeys,
}

impl ExpertTree {
    pub fn new(
        network: &'static Network,
        selectivity: Selectivity,
        board: &Board,
        keys: TreeKeys,
    ) -> Self {
        let state = State::of(board);
        let sums_by_turn = vec![Sums::of(network, &state)];
        Self { state, sums_by_turn, placed: Vec::new(), network, selectivity, keys }
    }

    #[inline(always)]
    fn sums(&self) -> &Sums {
        &self.sums_by_turn[self.sums_by_turn.len() - 1]
    }

    #[inline(always)]
    fn board(&self) -> &Board {
        &self.state.board
    }

    #[inline(always)]
    fn place(&mut self, point: Point) {
        let changes = self.state.changes(point);
        let turns = self.sums_by_turn.len() - 1;
        self.sums_by_turn[turns].add(self.network, &self.state, &changes);
        let before = self.state.place(&changes);
        self.placed.push((changes, before));
    }

    #[inline(always)]
    fn list_turns(&self, list: &mut Vec<Candidate>) {
        let breadth = self.breadth();
        let mut turns =
            TurnList::new(self.network, self.sums(), self.board().side(), breadth, list);
        for &first in &firsts(self.board(), self.sums(), breadth) {
            turns.extend(first, &self.state.changes(first.point));
        }
    }

    /// Values the turns within `breadth` until one is worth `beta`. It leaves them on `list`.
    #[inline(always)]
    fn best_turn(&mut self, breadth: Breadth, beta: Value, list: &mut Vec<Candidate>) -> BestLeaf {
        let Self { ref mut state, ref sums_by_turn, network, .. } = *self;
        let sums = &sums_by_turn[sums_by_turn.len() - 1];
        let mut best = BestLeaf::new(beta);
        let mut turns = TurnList::new(network, sums, state.board.side(), breadth, list);
        for &first in &firsts(&state.board, sums, breadth) {
            let changes = state.changes(first.point);
            let listed = turns.extend(first, &changes);
            if listed.is_empty() {
                continue;
            }
            let pooled = state.pooled_after(network, &sums.pooled, &changes);
            let before = state.place(&changes);
            for turn in listed {
                let second = Turn::from_branch(turn.branch()).other_than(first.point);
                if best.is_cut_by(state.score_after(network, &pooled, second)) {
                    break;
                }
            }
            state.lift(&changes, before);
            if best.score.value >= beta {
                break;
            }
        }
        best
    }

    #[inline]
    fn breadth(&self) -> Breadth {
        Breadth {
            stones: self.keys.width,
            spread: if self.keys.selective { self.selectivity.spread } else { Value::MAX },
        }
    }
}

/// A clone has only the latest sums, which makes it cheap to hand to another thread.
impl Clone for ExpertTree {
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            sums_by_turn: vec![*self.sums()],
            placed: Vec::new(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.network = source.network;
        self.selectivity = source.selectivity;
        self.keys = source.keys;
        self.state.clone_from(&source.state);
        self.sums_by_turn.clear();
        self.sums_by_turn.push(*source.sums());
        self.placed.clear();
    }
}

impl Tree for ExpertTree {
    type Undo = ();

    const SPLIT_DEPTH: u8 = 3;
    const WORK_TIMES: WorkTimes = WorkTimes { node: 1600, inner_node: 1400, copy: 2800 };

    fn selective_hooks(&self) -> Hooks {
        self.selectivity.idea().into_hooks()
    }

    fn position(&self) -> Box<dyn Any> {
        Box::new(Connect6::with_board(self.board()))
    }

    #[inline]
    fn key(&self) -> u64 {
        self.board().hash()
    }

    #[inline]
    fn key_after(&self, branch: Branch) -> u64 {
        self.board().hash_after(Turn::from_branch(branch))
    }

    #[inline]
    fn terminal_value(&self) -> Option<Value> {
        terminal_value(self.board())
    }

    /// The few turns that block with both stones cost little to search, and an attack is often decided
    /// just after them.
    #[inline]
    fn extension(&self, depth: u8) -> u8 {
        let applies = self.keys.selective && (1..=self.selectivity.forced_depth).contains(&depth);
        u8::from(applies && !self.board().is_over() && blockers_needed(self.board()) == 2)
    }

    fn evaluate(&self) -> Value {
        with_best_instructions!(self.state.evaluate(self.network, &self.sums().pooled))
    }

    fn candidates(&self, list: &mut Vec<Candidate>) {
        let board = self.board();
        let side = self.board().side();
        if let Some(turn) = only_turn(board) {
            list.push(Candidate::new(turn.branch(), 0));
        } else if self.keys.exhaustive == Some(side) {
            let logits =
                |turn: Turn| turn.stones().map(|point| self.sums().logits[0].of(point, side)).sum();
            let replies = Threats::of(board, side.other()).replies(board);
            list.extend(
                replies.into_iter().map(|reply| Candidate::new(reply.branch(), logits(reply))),
            );
        } else {
            with_best_instructions!(self.list_turns(list));
        }
    }

    fn root_bonus(&mut self, _branch: Branch) -> Value {
        0
    }

    fn play(&mut self, branch: Branch) {
        self.sums_by_turn.extend_from_within(self.sums_by_turn.len() - 1..);
        for point in Turn::from_branch(branch).stones() {
            with_best_instructions!(self.place(point));
        }
    }

    #[inline]
    fn undo(&mut self, branch: Branch, (): ()) {
        let kept = self.placed.len() - Turn::from_branch(branch).stones().count();
        for (changes, before) in self.placed[kept..].iter().rev() {
            self.state.lift(changes, *before);
        }
        self.placed.truncate(kept);
        self.sums_by_turn.truncate(self.sums_by_turn.len() - 1);
    }

    #[inline]
    fn history_key(&self, branch: Branch) -> u64 {
        u64::from(branch) << 1 | self.board().side().index() as u64
    }

    #[inline]
    fn order_score(&self, candidate: Candidate, history: i32) -> i32 {
        candidate.priority() + history * self.selectivity.history_weight / 100
    }

    fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
        if self.board().stones() == 0 || self.keys.exhaustive.is_some() {
            return BestLeaf::by_playing(self, beta, scratch);
        }
        let start = scratch.len();
        let breadth = if self.keys.selective { self.selectivity.leaves } else { self.breadth() };
        let mut best = with_best_instructions!(self.best_turn(breadth, beta, scratch));
        scratch.truncate(start);
        best.score.is_estimate |= self.keys.selective && best.score.value < beta;
        best
    }
}
