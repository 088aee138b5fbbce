//! Which branches go first. The order changes the work, and never an exact search's result.

use crate::search::method::Algorithm;
use crate::search::node::Node;
use crate::search::table::{Probe, Table};
use crate::search::tree::{Branch, Candidate, Tree};
use crate::search::worker::Worker;

/// The priority of a branch that the table shows to cut: above any other.
const KNOWN_CUT: i32 = 1 << 30;
/// The priority added for a branch that was searched before, since much below it is in the table too.
const SEEN_BONUS: i32 = 500;

impl<T: Tree> Worker<'_, T> {
    /// A branch to try before any is listed. Just above the horizon a list costs more than a wrong
    /// guess does.
    #[inline]
    pub fn guess(&self, node: &Node) -> Option<Branch> {
        let pays = node.depth == 2 && self.algorithm() != Algorithm::Minimax;
        if pays { self.tree.guess() } else { None }
    }

    /// Puts the candidates of `node` on the stack with their priorities, leaving out a branch that
    /// has been `searched` already.
    pub fn list_candidates(&mut self, node: &Node, searched: Option<Branch>) {
        let start = self.stack.len();
        self.tree.candidates(&mut self.stack);
        let listed = &self.stack[start..];
        let index_of = |branch| listed.iter().position(|candidate| candidate.branch() == branch);
        if let Some(index) = searched.and_then(index_of) {
            self.stack.swap_remove(start + index);
        }
        let Some(table) = self.shared.table else { return };
        for candidate in &mut self.stack[start..] {
            let learnt = self.history.score(self.tree.history_key(candidate.branch()));
            *candidate =
                Candidate::new(candidate.branch(), self.tree.order_score(*candidate, learnt));
        }
        // The table holds no search of depth 1.
        if T::TRANSPOSES_OFTEN && node.depth > 2 {
            favour_known(&self.tree, table, node, &mut self.stack[start..]);
        }
    }

    /// Rewards the branch that cut, and penalises those listed from `start` that came before it.
    #[inline]
    pub fn update_history(&mut self, node: &Node, start: usize) {
        let learns = self.shared.table.is_some() && node.depth >= T::HISTORY_DEPTH;
        let Some(best) = node.best.filter(|_| learns) else { return };
        self.history.reward(self.tree.history_key(best.branch()), node.depth);
        for failed in self.stack[start..].iter().take_while(|&&candidate| candidate != best) {
            self.history.penalise(self.tree.history_key(failed.branch()), node.depth);
        }
    }
}

/// Raises the priority of the candidates that lead to positions in the table.
fn favour_known<T: Tree>(tree: &T, table: &Table, node: &Node, candidates: &mut [Candidate]) {
    for candidate in candidates.iter() {
        table.prefetch(tree.key_after(candidate.branch()));
    }
    for candidate in candidates {
        let branch = candidate.branch();
        match table.probe(tree.key_after(branch), node.depth - 1, -node.beta, -node.alpha) {
            Probe::Answer(reply) if -reply.value >= node.beta => {
                *candidate = Candidate::new(branch, KNOWN_CUT);
                return;
            }
            Probe::Hint(Some(_)) => {
                *candidate = Candidate::new(branch, candidate.priority() + SEEN_BONUS);
            }
            _ => {}
        }
    }
}
