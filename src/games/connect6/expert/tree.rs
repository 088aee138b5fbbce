//! Connect6 as `expert` searches it.

use std::any::Any;
use std::ops::ControlFlow::{Break, Continue};

use super::network::Network;
use super::state::State;
use super::turns::{self, Breadth};
use crate::game::TreeKeys;
use crate::games::connect6::board::{Board, Connect6};
use crate::games::connect6::candidates::only_turn;
use crate::games::connect6::leaves::terminal_value;
use crate::games::connect6::selective;
use crate::games::connect6::threats::Threats;
use crate::games::connect6::turn::Turn;
use crate::games::instructions::with_best_instructions;
use crate::search::{BestLeaf, Branch, Candidate, Hooks, Score, Tree, Value, WorkTimes};

// A selective search's constants, which SPSA tuned together.

/// How far a turn's priority may be below the best.
const SPREAD: Value = 2300;
/// The turns that are valued just before the horizon.
const LEAF_BREADTH: Breadth = Breadth { stones: 4, spread: 650 };

/// A position, the network and a player's width.
pub struct ExpertTree {
    /// The state at the start and after each turn since.
    states: Vec<State>,
    network: &'static Network,
    keys: TreeKeys,
}

impl ExpertTree {
    pub fn new(network: &'static Network, board: &Board, keys: TreeKeys) -> Self {
        Self { states: vec![State::of(network, board)], network, keys }
    }

    #[inline(always)]
    fn state(&self) -> &State {
        &self.states[self.states.len() - 1]
    }

    #[inline(always)]
    fn board(&self) -> &Board {
        &self.state().board
    }

    fn breadth(&self) -> Breadth {
        Breadth {
            stones: self.keys.width,
            spread: if self.keys.selective { SPREAD } else { Value::MAX },
        }
    }
}

/// A clone has only the latest state, which makes it cheap to hand to another thread.
impl Clone for ExpertTree {
    fn clone(&self) -> Self {
        Self { states: vec![self.state().clone()], ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.network = source.network;
        self.keys = source.keys;
        self.states.clear();
        self.states.push(source.state().clone());
    }
}

impl Tree for ExpertTree {
    type Undo = ();

    const SPLIT_DEPTH: u8 = 3;
    const WORK_TIMES: WorkTimes = WorkTimes { node: 1600, inner_node: 1400, copy: 2800 };

    fn selective_hooks(&self) -> Hooks {
        selective::for_expert().into_hooks()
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

    fn evaluate(&self) -> Value {
        with_best_instructions!(self.state().evaluate(self.network))
    }

    fn candidates(&self, list: &mut Vec<Candidate>) {
        let board = self.board();
        let side = self.board().side();
        if let Some(turn) = only_turn(board) {
            list.push(Candidate::new(turn.branch(), 0));
        } else if self.keys.exhaustive == Some(side) {
            let logits = |turn: Turn| turn.stones().map(|point| self.state().logit(0, point)).sum();
            let replies = Threats::of(board, side.other()).replies(board);
            list.extend(
                replies.into_iter().map(|reply| Candidate::new(reply.branch(), logits(reply))),
            );
        } else {
            let state = self.state();
            let breadth = self.breadth();
            let _ = with_best_instructions!(turns::list::<false>(
                self.network,
                state,
                breadth,
                list,
                |_, _| Continue(())
            ));
        }
    }

    fn root_bonus(&mut self, _branch: Branch) -> Value {
        0
    }

    fn play(&mut self, branch: Branch) {
        let last = self.states.len() - 1;
        let (first, second) = Turn::from_branch(branch).points();
        self.states.extend_from_within(last..);
        let state = &mut self.states[last + 1];
        for point in [Some(first), second].into_iter().flatten() {
            with_best_instructions!(state.place::<true>(self.network, point));
        }
    }

    #[inline]
    fn undo(&mut self, _branch: Branch, (): ()) {
        self.states.truncate(self.states.len() - 1);
    }

    #[inline]
    fn history_key(&self, branch: Branch) -> u64 {
        u64::from(branch) << 1 | self.board().side().index() as u64
    }

    #[inline]
    fn order_score(&self, candidate: Candidate, history: i32) -> i32 {
        candidate.priority() + history * 3 / 8
    }

    fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
        if self.board().stones() == 0 || self.keys.exhaustive.is_some() {
            return BestLeaf::by_playing(self, beta, scratch);
        }
        let mut best = BestLeaf::new(beta);
        let start = scratch.len();
        let breadth = if self.keys.selective { LEAF_BREADTH } else { self.breadth() };
        let _ = with_best_instructions!(turns::list::<true>(
            self.network,
            self.state(),
            breadth,
            scratch,
            #[inline(always)]
            |after, second| {
                let leaf: Score = after.score_after(self.network, second);
                if best.is_cut_by(leaf) { Break(()) } else { Continue(()) }
            }
        ));
        scratch.truncate(start);
        best.score.is_estimate |= self.keys.selective && best.score.value < beta;
        best
    }
}
