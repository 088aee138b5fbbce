//! Leaves, and the quiescence search that follows noisy turns beyond them.

use crate::search::node::Node;
use crate::search::tree::Tree;
use crate::search::value::{Score, Value};
use crate::search::worker::Worker;

impl<T: Tree> Worker<'_, T> {
    /// The score of the position on the board, where the depth has run out.
    #[inline]
    pub fn leaf(&mut self, alpha: Value, beta: Value) -> Option<Score> {
        let depth = self.tree.quiescence_depth();
        if depth > 0 && self.shared.method.quiescence {
            return self.quiesce(depth, alpha, beta);
        }
        Some(self.tree.leaf())
    }

    /// The better of the evaluation and the noisy turns, up to `depth` of them in a row. It prunes
    /// under every algorithm and leaves the table alone, so all find the same value.
    fn quiesce(&mut self, depth: u8, alpha: Value, beta: Value) -> Option<Score> {
        let standing = self.tree.leaf();
        let is_over = !standing.is_estimate;
        if is_over || depth == 0 || standing.value >= beta || self.tree.is_roll() {
            return Some(standing);
        }
        self.proceed()?;
        let mut node = Node::new(depth, false, alpha.max(standing.value), beta);
        node.score = standing;
        let start = self.stack.len();
        self.tree.noisy_candidates(&mut self.stack);
        if self.shared.method.ordering {
            self.stack[start..].sort_unstable_by(|left, right| right.cmp(left));
        }
        let outcome = self.try_noisy(&mut node, start);
        self.stack.truncate(start);
        outcome.map(|()| node.score)
    }

    /// Searches the candidates on the stack from `start` until one cuts.
    fn try_noisy(&mut self, node: &mut Node, start: usize) -> Option<()> {
        for index in start..self.stack.len() {
            let candidate = self.stack[index];
            self.nodes += 1;
            let undo = self.tree.play(candidate.branch());
            let score = self.for_parent(node.alpha, node.beta, |worker, alpha, beta| {
                worker.quiesce(node.depth - 1, alpha, beta)
            });
            self.tree.undo(candidate.branch(), undo);
            node.record(candidate, score?);
            if node.is_cut() {
                break;
            }
        }
        Some(())
    }
}
