//! Which branches go first. The order changes the work, and never an exact search's result.

use std::collections::HashMap;

use crate::search::method::Algorithm;
use crate::search::node::Node;
use crate::search::table::{Probe, Table};
use crate::search::tree::Tree;
use crate::search::value::{Branch, Candidate};
use crate::search::worker::Worker;

/// The priority of a branch that the table shows to cut: above any other.
pub const KNOWN_CUT: i32 = 1 << 30;
/// The priority added for a branch that was searched before, since much below it is in the table too.
const SEEN_BONUS: i32 = 500;

impl<T: Tree> Worker<'_, T> {
    /// Whether the most promising branches go first.
    #[inline]
    pub fn orders(&self) -> bool {
        self.shared.method.ordering && self.algorithm() != Algorithm::Minimax
    }

    /// Moves the root's `best` branch to the front, and keeps the others in order.
    pub fn promote(&self, candidates: &mut [Candidate], best: Candidate) {
        if self.shared.method.ordering
            && let Some(index) = candidates.iter().position(|&candidate| candidate == best)
        {
            candidates[..=index].rotate_right(1);
        }
    }

    /// Sorts the root's `candidates` as the game lists them.
    pub fn restore_listed_order(&self, candidates: &mut [Candidate]) {
        let mut listed = Vec::new();
        self.tree.candidates(&mut listed);
        let places: HashMap<_, _> = listed.iter().map(|listed| listed.branch()).zip(0..).collect();
        candidates.sort_by_key(|candidate| places.get(&candidate.branch()).unwrap_or(&usize::MAX));
    }

    /// A branch to try before any is listed. Just above the horizon a list costs more than a wrong
    /// guess does.
    #[inline]
    pub fn guess(&self, node: &Node) -> Option<Branch> {
        let pays = (2..=T::GUESS_DEPTH).contains(&node.depth)
            && self.orders()
            && !self.shared.hooks.order.has_any_at(node.depth);
        if pays { self.tree.guess() } else { None }
    }

    /// Puts the candidates of `node` on the stack with their priorities, leaving out a branch that
    /// has been `searched` already.
    pub fn list_candidates(&mut self, node: &Node, searched: Option<Branch>) {
        let start = self.stack.len();
        self.tree.candidates(&mut self.stack);
        if !self.shared.method.ordering {
            return keep_order(&mut self.stack[start..]);
        }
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
        // Nearer the horizon, previews cost as much as the search that they would shorten.
        if T::ADAPTS && (node.depth > 2 || self.has_hooks) {
            self.order_by_previews(table, node, start);
        }
        // The table holds no search of depth 1.
        if T::TRANSPOSES_OFTEN && node.depth > 2 {
            favour_known(&self.tree, table, node, &mut self.stack[start..]);
        }
    }

    /// Rewards the branch that cut, and penalises those listed from `start` that came before it.
    #[inline]
    pub fn update_history(&mut self, node: &Node, start: usize) {
        let learns = self.shared.table.is_some()
            && node.depth >= T::HISTORY_DEPTH
            && self.shared.method.history;
        let Some(best) = node.best.filter(|_| learns) else { return };
        self.history.reward(self.tree.history_key(best.branch()), node.depth);
        for failed in self.stack[start..].iter().take_while(|&&candidate| candidate != best) {
            self.history.penalise(self.tree.history_key(failed.branch()), node.depth);
        }
    }
}

/// Gives the `candidates` priorities that keep them in their present order.
pub fn keep_order(candidates: &mut [Candidate]) {
    for (place, candidate) in (0..).zip(candidates) {
        *candidate = Candidate::new(candidate.branch(), -place);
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
