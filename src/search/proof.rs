//! A tree whose value is a result that one side can count on.

use super::tree::{Branch, Candidate, Tree, Value};

/// Values every unfinished position as lost for one side, the claimant, and every finished one as
/// 1, 0 or -1. If the tree gives the other side every reply, the claimant is sure of its value.
#[derive(Clone)]
pub struct Doubter<T> {
    tree: T,
    claimant_moves: bool,
}

impl<T> Doubter<T> {
    /// Doubts the side to move if `claimant_moves`, and else its opponent.
    pub fn new(tree: T, claimant_moves: bool) -> Self {
        Self { tree, claimant_moves }
    }
}

impl<T: Tree> Tree for Doubter<T> {
    type Undo = T::Undo;

    const SPLIT_DEPTH: u8 = T::SPLIT_DEPTH;

    fn key(&self) -> u64 {
        if self.claimant_moves { self.tree.key() } else { !self.tree.key() }
    }

    fn key_after(&self, branch: Branch) -> u64 {
        let key = self.tree.key_after(branch);
        if self.claimant_moves { !key } else { key }
    }

    fn settled(&self) -> Option<Value> {
        self.tree.settled().map(Value::signum)
    }

    fn evaluate(&self) -> Value {
        if self.claimant_moves { -1 } else { 1 }
    }

    fn candidates(&self, list: &mut Vec<Candidate>) {
        self.tree.candidates(list);
    }

    fn root_bonus(&mut self, _branch: Branch) -> Value {
        0
    }

    fn play(&mut self, branch: Branch) -> T::Undo {
        self.claimant_moves = !self.claimant_moves;
        self.tree.play(branch)
    }

    fn undo(&mut self, branch: Branch, undo: T::Undo) {
        self.claimant_moves = !self.claimant_moves;
        self.tree.undo(branch, undo);
    }

    fn likeness(&self, branch: Branch) -> u64 {
        self.tree.likeness(branch)
    }
}
