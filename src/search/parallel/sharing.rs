//! Sharing a node's branches among threads, for `root` and `ybw`.
//!
//! A worker publishes the node as a split point in its own queue. Then it and the others take
//! branches, from there or from any split point with less risk, until the node is done.

use std::mem;
use std::sync::Arc;

use super::risk::NodeType;
use super::split_point::{Job, SplitPoint};
use crate::search::method::{Algorithm, Scheme};
use crate::search::node::Node;
use crate::search::tree::Tree;
use crate::search::value::{Candidate, Score};
use crate::search::worker::Worker;

impl<T: Tree> Worker<'_, T> {
    /// What `node`, whose position is on the board, is expected to do.
    pub fn node_type(&self, node: &Node) -> NodeType {
        let job = match (self.algorithm(), &self.job) {
            (Algorithm::Minimax, _) => return NodeType::Unpruned,
            (Algorithm::Pvs, _) if node.alpha + 1 < node.beta => return NodeType::Pv,
            (_, None) => return NodeType::Pv,
            (_, Some(job)) => job,
        };
        // A later branch is expected to fail, and the nodes in between are on their first.
        let turns = job.split.depth - node.depth;
        if self.tree.has_same_mover(&job.split.tree, turns) { NodeType::All } else { NodeType::Cut }
    }

    /// A split point for `candidates` of `node`, whose position is on the board.
    pub fn split_point(&self, node: &Node, candidates: &[Candidate]) -> Arc<SplitPoint<T>> {
        let node_type = self.node_type(node);
        let height = node.depth.saturating_sub(self.split_depth);
        let tree = self.tree.clone();
        let node = Node { extensions_left: self.extensions_left, ..*node };
        Arc::new(SplitPoint::new(tree, node, node_type, height, candidates, self.job.clone()))
    }

    /// Searches the branches of `split` together with the other workers, and updates its `node`.
    pub fn share(&mut self, node: &mut Node, split: Arc<SplitPoint<T>>) -> Option<()> {
        self.core.charge_nodes(self.nodes, 0);
        self.core.charge_copy();
        let queue = &self.shared.queues[self.core.id].0;
        split.report_progress(&self.core);
        queue.publish(&self.core, &split);
        self.nesting += 1;
        self.take_branches(Some(&split));
        self.nesting -= 1;
        queue.withdraw(&self.core);
        // This is asked first, since a node that is not done may still change.
        let is_done = split.is_done();
        *node = split.node();
        is_done.then_some(())
    }

    /// Searches branches of split points: until `own` is done, or else until the search ends.
    pub fn take_branches(&mut self, own: Option<&Arc<SplitPoint<T>>>) {
        // The split point whose position is on the board, and the board that this worker came with.
        let mut current = own.cloned();
        let mut own_tree = None;
        // With enough threads, only the longest of the branches' critical paths would take time.
        let mut total_path = 0;
        let mut longest_path = 0;
        while let Some(split) = self.next_split(own, current.as_ref()) {
            let Some(index) = split.take(&self.core) else { continue };
            if current.as_ref().is_none_or(|current| !Arc::ptr_eq(current, &split)) {
                self.core.charge_copy();
                match own_tree {
                    None => own_tree = Some(mem::replace(&mut self.tree, split.tree.clone())),
                    Some(_) => self.tree.clone_from(&split.tree),
                }
                current = Some(Arc::clone(&split));
            }
            let path_before = self.nodes - self.parallel_nodes;
            self.run_job(Job { split, index, round: 0 });
            let path = self.nodes - self.parallel_nodes - path_before;
            total_path += path;
            longest_path = longest_path.max(path);
        }
        self.parallel_nodes += total_path - longest_path;
        if let Some(tree) = own_tree {
            self.tree = tree;
        }
    }

    /// Searches one branch of the position on the board, and records its result.
    fn run_job(&mut self, job: Job<T>) {
        let outer = self.job.replace(job);
        let outer_extensions = self.extensions_left;
        let score = self.score_job();
        self.extensions_left = outer_extensions;
        self.core.charge_nodes(self.nodes, 0);
        self.core.charge_job();
        // A search against too low an alpha is the main cause of extra nodes, so a branch begins
        // again when a sibling raises it. But only a table keeps what was done of it.
        let restarts = self.shared.method.scheme == Scheme::Ybw && self.shared.table.is_some();
        if let Some((job, score)) = mem::replace(&mut self.job, outer).zip(score)
            && job.split.record(&self.core, job.index, score, restarts)
        {
            self.shared.control.announce();
        }
    }

    /// Searches the job's branch, as often as it has to begin again; `None` if it is needless.
    fn score_job(&mut self) -> Option<Score> {
        loop {
            let job = self.job.as_mut()?;
            let (candidate, node, round) = job.split.begin(job.index);
            // Not `is_cancelled`: a round that has ended since is a reason to go on, not to stop.
            if self.shared.control.is_halted() || job.split.is_aborted() {
                return None;
            }
            job.round = round;
            self.extensions_left = node.extensions_left;
            if let Some(score) = self.score_branch(&node, candidate) {
                return Some(score);
            }
        }
    }
}
