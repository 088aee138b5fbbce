//! A node whose remaining branches any worker may take.

use std::sync::Arc;
use std::{iter, ptr};

use super::risk::{NodeType, Risk, size_penalty};
use crate::search::cores::{Core, lock};
use crate::search::node::Node;
use crate::search::simulation::CacheLine;
use crate::search::sync::Mutex;
use crate::search::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use crate::search::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, AtomicUsize};
use crate::search::value::{Candidate, Score};

/// A worker's job of searching one branch of a split point.
#[derive(Clone)]
pub struct Job<T> {
    pub split: Arc<SplitPoint<T>>,
    pub index: usize,
    /// The split point's round when the job began.
    pub round: u32,
}

impl<T> Job<T> {
    /// Whether the branch is needless, or must begin again with a narrower window.
    pub fn is_aborted(&self) -> bool {
        self.split.round.load(Acquire) != self.round || self.split.is_aborted()
    }
}

/// A node whose remaining branches any worker may take.
pub struct SplitPoint<T> {
    pub tree: T,
    pub depth: u8,
    node_type: NodeType,
    /// The branches that were searched before the node was published.
    tried: usize,
    /// Each branch, and while it is in progress the risk that it puts on the others.
    branches: Box<[(Candidate, AtomicI32)]>,
    pub parent: Option<Job<T>>,
    /// The node's part of the whole tree, which spans all `u64` in the order of a serial search.
    span: (u64, u64),
    size_penalty: Risk,
    node: Mutex<Node>,
    taken: AtomicUsize,
    finished: AtomicUsize,
    /// The sum of the risks of the branches in progress.
    risk: AtomicI32,
    /// How often the branches in progress were told to begin again.
    round: AtomicU32,
    is_cut: AtomicBool,
    line: CacheLine,
}

impl<T> SplitPoint<T> {
    /// A split point for `candidates`. `height` is how far `node` is above the smallest shared nodes.
    pub fn new(
        tree: T,
        node: Node,
        node_type: NodeType,
        height: u8,
        candidates: &[Candidate],
        parent: Option<Job<T>>,
    ) -> Self {
        Self {
            tree,
            depth: node.depth,
            node_type,
            tried: node.tried as usize,
            branches: candidates.iter().map(|&candidate| (candidate, AtomicI32::new(0))).collect(),
            span: parent.as_ref().map_or((0, u64::MAX), |job| job.split.span_of(job.index)),
            parent,
            size_penalty: size_penalty(height),
            node: Mutex::new(node),
            taken: AtomicUsize::new(0),
            finished: AtomicUsize::new(0),
            risk: AtomicI32::new(0),
            round: AtomicU32::new(0),
            is_cut: AtomicBool::new(false),
            line: CacheLine::default(),
        }
    }

    fn span_of(&self, index: usize) -> (u64, u64) {
        let (start, end) = self.span;
        let width = (end - start) / (self.branches.len() as u64 + 1);
        (start + width * index as u64, start + width * (index as u64 + 1))
    }

    /// The jobs that this split point lies under, the nearest first.
    fn ancestors(&self) -> impl Iterator<Item = &Job<T>> {
        iter::successors(self.parent.as_ref(), |job| job.split.parent.as_ref())
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.ancestors().any(|job| ptr::eq(&*job.split, other))
    }

    /// Whether a serial search would finish this node no later than `other`.
    pub fn precedes(&self, other: &Self) -> bool {
        self.span.1 <= other.span.1
    }

    /// Whether a result here or above has made this node's branches needless.
    pub fn is_aborted(&self) -> bool {
        self.is_cut.load(Acquire) || self.parent.as_ref().is_some_and(Job::is_aborted)
    }

    pub fn is_done(&self) -> bool {
        self.finished.load(Acquire) == self.branches.len() || self.is_cut.load(Acquire)
    }

    /// The risk of the next branch, if there is one: that of every other branch in progress, here
    /// and in the split points above, and a penalty for being small.
    pub fn next_risk(&self, core: &Core) -> Option<Risk> {
        if !self.has_branch(core) {
            return None;
        }
        let above = self.ancestors().map(|Job { split, index, .. }| {
            core.charge_read(&split.line);
            split.risk.load(Relaxed) - split.branches[*index].1.load(Relaxed)
        });
        Some(above.sum::<Risk>() + self.risk.load(Relaxed) + self.size_penalty)
    }

    /// Whether a branch is left to take.
    pub fn has_branch(&self, core: &Core) -> bool {
        core.charge_read(&self.line);
        self.taken.load(Relaxed) < self.branches.len() && !self.is_aborted()
    }

    /// The index of the next branch that nobody has taken.
    pub fn take(&self, core: &Core) -> Option<usize> {
        core.charge_write(&self.line);
        Some(self.taken.fetch_add(1, AcqRel)).filter(|&index| index < self.branches.len())
    }

    /// Begins a branch that was taken, or begins it again. Gives the node as it stands, and its round.
    pub fn begin(&self, index: usize) -> (Candidate, Node, u32) {
        let (candidate, slot) = &self.branches[index];
        let risk = self.node_type.branch_risk(self.tried + index);
        self.risk.fetch_add(risk - slot.swap(risk, Relaxed), Relaxed);
        let node = lock(&self.node);
        (*candidate, *node, self.round.load(Acquire))
    }

    pub fn node(&self) -> Node {
        *lock(&self.node)
    }

    /// Tells the split point above how many of this node's branches have failed to cut.
    pub fn report_progress(&self, core: &Core) {
        let Some(Job { split: parent, index, .. }) = &self.parent else { return };
        let failed = self.tried + self.finished.load(Relaxed);
        let risk = match self.node_type {
            NodeType::Pv => NodeType::RESEARCH_RISK,
            _ if parent.depth != self.depth + 1 || failed == 0 => return,
            _ => parent.node_type.unrefuted_risk(parent.tried + index, failed),
        };
        core.charge_write(&parent.line);
        // A risk of zero marks a branch that has ended meanwhile.
        let replace = |old: Risk| (old != 0).then_some(risk);
        if let Ok(old) = parent.branches[*index].1.fetch_update(Relaxed, Relaxed, replace) {
            parent.risk.fetch_add(risk - old, Relaxed);
        }
    }

    /// Records a branch's result, and says whether that has made other workers' jobs needless.
    /// If the node `restarts`, a rise in alpha does.
    pub fn record(&self, core: &Core, index: usize, score: Score, restarts: bool) -> bool {
        core.charge_write(&self.line);
        let (candidate, slot) = &self.branches[index];
        self.risk.fetch_sub(slot.swap(0, Relaxed), Relaxed);
        let mut node = lock(&self.node);
        if node.is_cut() {
            return false;
        }
        let raises_alpha = score.value > node.alpha;
        node.record(*candidate, score);
        let finished = self.finished.fetch_add(1, AcqRel) + 1;
        if node.is_cut() {
            self.is_cut.store(true, Release);
            // Closing the node tells whether anyone is still at work on it.
            return self.taken.swap(self.branches.len(), AcqRel) > finished;
        }
        if restarts && raises_alpha {
            self.round.fetch_add(1, Release);
        }
        drop(node);
        // Only when the count has doubled, since many workers read the split point above.
        if finished.is_power_of_two() && self.node_type != NodeType::Pv {
            self.report_progress(core);
        }
        restarts && raises_alpha
    }
}
