//! Tree parallelism: a UCT tree that any number of threads grow at once, without locks.
//!
//! A playout counts as a loss from the moment it passes a node until its result is known. This
//! *virtual loss* steers the other threads to other branches.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU32, AtomicUsize};

use crate::search::value::{Branch, Candidate};

/// Nodes are allocated this many at a time, and never move.
const CHUNK: usize = 1 << 12;
/// Room beyond the capacity, for the last children that are added.
const SPARE_NODES: usize = 1 << 16;
/// The `first_child` of a node whose children a thread is adding.
const CLAIMED: u32 = u32::MAX;

/// What the playouts through one branch came to, for the side that takes it.
#[derive(Default)]
pub struct UctNode {
    branch: AtomicU32,
    visits: AtomicU32,
    wins_minus_losses: AtomicI32,
    first_child: AtomicU32,
    children: AtomicU32,
}

impl UctNode {
    pub fn branch(&self) -> Branch {
        self.branch.load(Relaxed)
    }

    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    pub fn wins_minus_losses(&self) -> i32 {
        self.wins_minus_losses.load(Relaxed)
    }

    /// The indices of the node's children.
    pub fn children(&self) -> Range<usize> {
        let count = self.children.load(Acquire) as usize;
        let first = self.first_child.load(Relaxed) as usize;
        first..first + count
    }

    /// Counts a playout as a virtual loss, and gives the visits before it.
    pub fn begin_playout(&self) -> u32 {
        self.wins_minus_losses.fetch_sub(1, Relaxed);
        self.visits.fetch_add(1, Relaxed)
    }

    /// Replaces a virtual loss by the `result`: 1, 0 or -1.
    pub fn end_playout(&self, result: i32) {
        self.wins_minus_losses.fetch_add(result + 1, Relaxed);
    }
}

/// The nodes of a UCT tree. The root has index 0.
pub struct UctTree {
    chunks: Box<[OnceLock<Box<[UctNode]>>]>,
    len: AtomicUsize,
    capacity: usize,
}

impl UctTree {
    /// A root with these `candidates`, which stops growing at about `bytes`.
    pub fn new(candidates: &[Candidate], bytes: usize) -> Self {
        let capacity = bytes / size_of::<UctNode>();
        let chunks = (0..(capacity + SPARE_NODES).div_ceil(CHUNK)).map(|_| OnceLock::new());
        let tree = Self { chunks: chunks.collect(), len: AtomicUsize::new(1), capacity };
        tree.expand(tree.node(0), candidates);
        tree
    }

    #[inline]
    pub fn node(&self, index: usize) -> &UctNode {
        let allocate = || (0..CHUNK).map(|_| UctNode::default()).collect();
        &self.chunks[index / CHUNK].get_or_init(allocate)[index % CHUNK]
    }

    pub fn is_full(&self) -> bool {
        self.len.load(Relaxed) >= self.capacity
    }

    /// Gives `parent` its children, unless another thread has begun to, or they do not fit.
    pub fn expand(&self, parent: &UctNode, candidates: &[Candidate]) {
        if parent.first_child.compare_exchange(0, CLAIMED, Relaxed, Relaxed).is_err() {
            return;
        }
        let first = self.len.fetch_add(candidates.len(), Relaxed);
        if first + candidates.len() > self.chunks.len() * CHUNK {
            return;
        }
        for (index, candidate) in (first..).zip(candidates) {
            self.node(index).branch.store(candidate.branch(), Relaxed);
        }
        parent.first_child.store(first as u32, Relaxed);
        parent.children.store(candidates.len() as u32, Release);
    }
}
