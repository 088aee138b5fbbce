//! Sharing a node's branches among threads.
//!
//! A worker lays each node that may be shared on its own desk, and goes on searching it. A worker
//! with nothing to do takes branches from the deepest node on any desk. Nothing is global: locks
//! belong to one desk or one node, and are held for a few instructions.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, iter, mem, thread};

use super::node::Node;
use super::tree::{Candidate, Tree};
use super::worker::Worker;

/// An idle worker spins, then yields its core, and after this long sleeps between looks.
const PATIENCE: Duration = Duration::from_millis(2);
const SPIN_TIME: Duration = Duration::from_micros(20);
const NAP: Duration = Duration::from_micros(100);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A node whose remaining branches any worker may take.
pub struct Split<T> {
    tree: T,
    depth: u8,
    candidates: Vec<Candidate>,
    parent: Option<Arc<Split<T>>>,
    node: Mutex<Node>,
    taken: AtomicUsize,
    finished: AtomicUsize,
    is_cut: AtomicBool,
}

impl<T> Split<T> {
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether a cut-off here or above has made its branches needless.
    pub fn is_moot(&self) -> bool {
        self.lineage().any(|split| split.is_cut.load(Acquire))
    }

    fn has_work(&self) -> bool {
        self.taken.load(Relaxed) < self.candidates.len() && !self.is_moot()
    }

    fn is_done(&self) -> bool {
        self.finished.load(Acquire) == self.candidates.len() || self.is_cut.load(Acquire)
    }
}

/// One worker's shared nodes, outermost first.
pub struct Desk<T> {
    splits: Mutex<Vec<Arc<Split<T>>>>,
    /// How many nodes were ever laid here, so that idle workers need not lock to see no change.
    offers: AtomicUsize,
}

impl<T> Default for Desk<T> {
    fn default() -> Self {
        Self { splits: Mutex::default(), offers: AtomicUsize::new(0) }
    }
}

impl<T: Tree> Worker<'_, T> {
    /// Searches `candidates` of `node` together with whoever is idle.
    #[inline(never)]
    pub fn share(&mut self, node: &mut Node, candidates: Vec<Candidate>) -> Option<()> {
        let split = Arc::new(Split {
            tree: self.tree.clone(),
            depth: node.depth,
            candidates,
            parent: self.split.clone(),
            node: Mutex::new(*node),
            taken: AtomicUsize::new(0),
            finished: AtomicUsize::new(0),
            is_cut: AtomicBool::new(false),
        });
        let desk = &self.shared.desks[self.id].0;
        lock(&desk.splits).push(Arc::clone(&split));
        desk.offers.fetch_add(1, Release);
        self.take_branches(&split);
        lock(&desk.splits).pop();

        // The owner helps only below its own node, so it is free as soon as that is done.
        self.help(Some(&split));
        *node = *lock(&split.node);
        split.is_done().then_some(())
    }

    /// Searches branches of `split`, whose position is on this worker's board, until none is left.
    fn take_branches(&mut self, split: &Arc<Split<T>>) {
        let outer = self.split.replace(Arc::clone(split));
        let (mut total_path, mut longest_path) = (0, 0);
        while let Some(&candidate) = split.candidates.get(split.taken.fetch_add(1, AcqRel)) {
            let node = *lock(&split.node);
            if node.is_cut() || self.is_cancelled() {
                break;
            }
            let path_before = self.nodes - self.parallel_nodes;
            let Some(score) = self.score_branch(&node, candidate) else { break };
            let path = self.nodes - self.parallel_nodes - path_before;
            (total_path, longest_path) = (total_path + path, longest_path.max(path));

            let mut node = lock(&split.node);
            if node.is_cut() {
                break;
            }
            node.record(candidate, score);
            let finished = split.finished.fetch_add(1, AcqRel) + 1;
            if node.is_cut() {
                split.is_cut.store(true, Release);
                // Closing the node tells whether anyone is still at work on it.
                if split.taken.swap(split.candidates.len(), AcqRel) > finished {
                    self.shared.control.announce();
                }
            }
        }
        self.parallel_nodes += total_path - longest_path;
        self.split = outer;
    }

    /// Searches other workers' branches: until `awaited` is done, or else until the search ends.
    pub fn help(&mut self, awaited: Option<&Split<T>>) {
        let is_over = |worker: &Self| awaited.is_some_and(Split::is_done) || worker.is_cancelled();
        while !is_over(self) {
            let idle_since = Instant::now();
            let mut seen_offers = None;
            let found = loop {
                let desks = self.shared.desks.iter();
                let offers: usize = desks.map(|desk| desk.0.offers.load(Acquire)).sum();
                if seen_offers.replace(offers) != Some(offers)
                    && let Some(split) = self.find_work(awaited)
                {
                    break Some(split);
                }
                if is_over(self) {
                    break None;
                }
                pause(idle_since.elapsed());
            };
            self.idle += idle_since.elapsed();
            if let Some(split) = found {
                let own_tree = mem::replace(&mut self.tree, split.tree.clone());
                self.take_branches(&split);
                self.tree = own_tree;
            }
        }
    }

    /// The deepest node with branches left, below `ancestor` if there is one.
    fn find_work(&self, ancestor: Option<&Split<T>>) -> Option<Arc<Split<T>>> {
        let is_wanted = |split: &&Arc<Split<T>>| {
            split.has_work()
                && ancestor
                    .is_none_or(|ancestor| split.lineage().any(|s| std::ptr::eq(s, ancestor)))
        };
        // Starting from a neighbour spreads the workers over equally deep nodes.
        let desks = &self.shared.desks;
        (1..desks.len())
            .map(|step| &desks[(self.id + step) % desks.len()].0)
            .filter_map(|desk| lock(&desk.splits).iter().find(is_wanted).cloned())
            .max_by_key(|split| split.depth)
    }
}

fn pause(waited: Duration) {
    if waited < SPIN_TIME {
        hint::spin_loop();
    } else if waited < PATIENCE {
        thread::yield_now();
    } else {
        thread::sleep(NAP);
    }
}
