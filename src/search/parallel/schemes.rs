//! How each parallel scheme of the exact searches goes through a node's branches.

use std::ops::Range;

use super::risk::NodeType;
use crate::search::algorithms::ordering::KNOWN_CUT;
use crate::search::method::Scheme;
use crate::search::node::Node;
use crate::search::table::Probe;
use crate::search::tree::Tree;
use crate::search::value::{Branch, Candidate};
use crate::search::worker::Worker;

/// In a tree that the search adapts to, a node is shared with an idle thread if a branch takes this
/// many nanoseconds. Finding and taking work costs a thread a few thousand.
const SMALL_BRANCH: f32 = 8_000.0;
/// Such a node is shared unasked if a branch takes this many nanoseconds.
const LARGE_BRANCH: f32 = 30_000.0;

impl<T: Tree> Worker<'_, T> {
    /// Root splitting searches all the root's branches side by side, the first included. Each is a
    /// task on its own copy of the board.
    pub fn split_root(&mut self, root: &mut Node, candidates: &[Candidate]) -> Option<()> {
        self.share(root, self.split_point(root, candidates))
    }

    /// Young brothers wait until a node's first branch is searched. This then searches the other
    /// candidates on the stack until one cuts, together with any threads that are idle.
    pub fn try_younger_siblings(&mut self, node: &mut Node, range: Range<usize>) -> Option<()> {
        for index in range.clone() {
            if self.shares(node) && index + 1 < range.end {
                return self.share(node, self.split_point(node, &self.stack[index..range.end]));
            }
            self.try_branch(node, self.stack[index])?;
            if node.is_cut() {
                break;
            }
        }
        Some(())
    }

    /// Whether to publish the rest of `node`. The smallest nodes are many, and wanted only when all
    /// others are taken, so they wait to be asked for. A single worker publishes them all, since that
    /// measures the critical path.
    #[inline]
    fn shares(&self, node: &Node) -> bool {
        let queues = &self.shared.queues;
        let is_large = if T::ADAPTS {
            self.shape.branch_nanos(node.depth) >= LARGE_BRANCH
        } else {
            node.depth > self.split_depth
        };
        is_large || queues.len() == 1 || queues[self.core.id].0.is_asked()
    }

    /// Whether a node of at least the split depth is large enough to share at all.
    #[inline]
    pub fn may_share(&self, node: &Node) -> bool {
        !T::ADAPTS || self.shape.branch_nanos(node.depth) >= SMALL_BRANCH
    }

    /// Whether young brothers need not wait at `node`, because it is large and no branch is expected
    /// to cut. A narrow tree has too little other work for many threads.
    #[inline]
    pub fn shares_eldest(&self, node: &Node) -> bool {
        let method = &self.shared.method;
        method.scheme == Scheme::Ybw
            && method.threads > 1
            && self.shape.branch_nanos(node.depth) >= LARGE_BRANCH
            && node.alpha + 1 == node.beta
            && self.shared.table.is_some()
            && !self.has_hooks
            && self.node_type(node) == NodeType::All
    }

    /// Searches all the branches of `node` together with any threads that are idle, `hint` first.
    #[inline(never)]
    pub fn try_all_siblings(&mut self, node: &mut Node, hint: Option<Branch>) -> Option<()> {
        let start = self.stack.len();
        self.list_candidates(node, None);
        let listed = &mut self.stack[start..];
        listed.sort_unstable_by(|left, right| right.cmp(left));
        let outcome = if listed.len() == 1 || listed[0].priority() == KNOWN_CUT {
            self.try_listed(node, start)
        } else {
            if let Some(index) = listed.iter().position(|listed| Some(listed.branch()) == hint) {
                listed[..=index].rotate_right(1);
            }
            self.share(node, self.split_point(node, &self.stack[start..]))
        };
        if node.is_cut() {
            self.update_history(node, start);
        }
        self.stack.truncate(start);
        outcome
    }

    /// In Lazy SMP every thread searches the whole tree, and they share only the table. Each thread
    /// starts the root's later branches at a different one, and finds the others' results there.
    pub fn try_staggered(&mut self, root: &mut Node, candidates: &[Candidate]) -> Option<()> {
        let first = candidates.len() * self.core.id / self.shared.method.threads;
        let (earlier, later) = candidates.split_at(first);
        self.try_each(root, later.iter().chain(earlier))
    }

    /// In simplified ABDADA every thread searches the whole tree. This searches the later branches
    /// of `node`, and puts off those that another thread is in. By the time it returns to them,
    /// their results are mostly in the table.
    pub fn try_deferring(&mut self, node: &mut Node, candidates: &[Candidate]) -> Option<()> {
        let in_progress = &self.shared.in_progress;
        let mut deferred = Vec::new();
        for &candidate in candidates {
            if node.is_cut() || self.is_cut_elsewhere(node, candidates) {
                return Some(());
            }
            let key = self.tree.key_after(candidate.branch());
            if in_progress.contains(&self.core, key, node.depth) {
                deferred.push(candidate);
                continue;
            }
            let is_inserted = in_progress.insert(&self.core, key, node.depth);
            let outcome = self.try_branch(node, candidate);
            if is_inserted {
                in_progress.remove(&self.core, key, node.depth);
            }
            outcome?;
        }
        for candidate in deferred {
            if node.is_cut() || self.is_cut_elsewhere(node, candidates) {
                break;
            }
            self.try_branch(node, candidate)?;
        }
        Some(())
    }

    /// Takes over the cut-off that another thread has stored for `node`, if there is one.
    fn is_cut_elsewhere(&self, node: &mut Node, candidates: &[Candidate]) -> bool {
        let Some(table) = self.shared.table.filter(|_| !node.is_root) else { return false };
        let key = self.tree.key();
        if let Probe::Answer(score) = table.probe(key, node.depth, node.beta - 1, node.beta)
            && score.value >= node.beta
            && let Some(branch) = table.best_branch(key)
            && let Some(&candidate) = candidates.iter().find(|listed| listed.branch() == branch)
        {
            node.record(candidate, score);
        }
        node.is_cut()
    }
}
