//! A tree whose value is a result that one side can count on.

use super::tree::{Tree, WorkTimes};
use super::value::{Branch, Candidate, Value};

/// Values every unfinished position as lost for one side, the prover, and every finished one as
/// 1, 0 or -1. If the tree gives the other side every reply, the prover is sure of its value. The tree
/// must have no rolls.
#[derive(Clone)]
pub struct PessimisticTree<T> {
    tree: T,
    prover_moves: bool,
}

impl<T> PessimisticTree<T> {
    /// Wraps `tree`. The prover is the side to move if `prover_moves`, and else its opponent.
    pub fn new(tree: T, prover_moves: bool) -> Self {
        Self { tree, prover_moves }
    }
}

impl<T: Tree> Tree for PessimisticTree<T> {
    type Undo = T::Undo;

    const SPLIT_DEPTH: u8 = T::SPLIT_DEPTH;
    const WORK_TIMES: WorkTimes = T::WORK_TIMES;

    fn key(&self) -> u64 {
        if self.prover_moves { self.tree.key() } else { !self.tree.key() }
    }

    fn key_after(&self, branch: Branch) -> u64 {
        let key = self.tree.key_after(branch);
        if self.prover_moves { !key } else { key }
    }

    fn terminal_value(&self) -> Option<Value> {
        self.tree.terminal_value().map(Value::signum)
    }

    fn evaluate(&self) -> Value {
        if self.prover_moves { -1 } else { 1 }
    }

    fn candidates(&self, list: &mut Vec<Candidate>) {
        self.tree.candidates(list);
    }

    fn root_bonus(&mut self, _branch: Branch) -> Value {
        0
    }

    fn play(&mut self, branch: Branch) -> T::Undo {
        let undo = self.tree.play(branch);
        self.prover_moves ^= !self.tree.moves_again();
        undo
    }

    fn moves_again(&self) -> bool {
        self.tree.moves_again()
    }

    fn undo(&mut self, branch: Branch, undo: T::Undo) {
        self.prover_moves ^= !self.tree.moves_again();
        self.tree.undo(branch, undo);
    }

    fn history_key(&self, branch: Branch) -> u64 {
        self.tree.history_key(branch)
    }
}
