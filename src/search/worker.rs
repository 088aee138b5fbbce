//! One thread's part in a search.

use std::time::Duration;

use super::control::{Control, Padded};
use super::cores::Core;
use super::frontier::Frontier;
use super::history::History;
use super::hooks::Hooks;
use super::method::{Algorithm, Method, Scheme};
use super::parallel::in_progress::InProgress;
use super::parallel::split_point::Job;
use super::parallel::split_queue::SplitQueue;
use super::shape::Shape;
use super::table::Table;
use super::tree::{Preview, Tree};
use super::value::Candidate;

/// What every worker of one search can see.
pub struct Shared<'a, T> {
    pub method: Method,
    pub hooks: Hooks,
    pub control: Control<'a>,
    pub table: Option<&'a Table>,
    /// Where each worker publishes its split points.
    pub queues: Vec<Padded<SplitQueue<T>>>,
    pub in_progress: InProgress,
}

impl<'a, T> Shared<'a, T> {
    pub fn new(
        method: Method,
        hooks: Hooks,
        control: Control<'a>,
        table: Option<&'a Table>,
    ) -> Self {
        let queues = (0..method.threads).map(|_| Padded::default()).collect();
        let deferring = if method.scheme == Scheme::Abdada { method.threads } else { 0 };
        Self { method, hooks, control, table, queues, in_progress: InProgress::new(deferring) }
    }
}

/// A thread's own board and counters. The algorithms and the schemes add its methods.
pub struct Worker<'a, T> {
    pub core: Core<'a>,
    pub shared: &'a Shared<'a, T>,
    pub tree: T,
    /// The candidates of every node on the current path, so that no node allocates.
    pub stack: Vec<Candidate>,
    pub history: History<'a>,
    pub frontier: Frontier,
    /// The previews of the node that is being ordered.
    pub previews: Vec<Preview>,
    pub shape: Shape,
    /// The worker's job at the innermost shared node that it is searching under.
    pub job: Option<Job<T>>,
    /// The least depth at which inner nodes are shared.
    pub split_depth: u8,
    /// Whether the search has any hook.
    pub has_hooks: bool,
    /// The greatest depth, up to 2, at which the tree's own quick searches stand in for the general one.
    pub quick_depth: u8,
    /// How often hooks may still extend the current line.
    pub extensions_left: u8,
    /// How many split points of its own the worker is under.
    pub nesting: u32,
    /// When the worker next looks for work with less risk.
    pub next_look: Duration,
    pub nodes: u64,
    /// Nodes that could have been searched beside others, given enough threads.
    pub parallel_nodes: u64,
    /// Time spent with nothing to search.
    pub idle: Duration,
    /// The node count at the last check of the limits.
    polled_nodes: u64,
    /// The node count at which the limits are next checked.
    next_check: u64,
    /// A simulated core polls at every inner node, and a real one only to check the limits.
    next_poll: u64,
    seen_epoch: u32,
}

impl<'a, T: Tree> Worker<'a, T> {
    pub fn new(core: Core<'a>, shared: &'a Shared<'a, T>, tree: T, history: History<'a>) -> Self {
        let splits = matches!(shared.method.scheme, Scheme::Ybw | Scheme::Abdada);
        let quiesces = shared.method.quiescence && tree.quiescence_depth() > 0;
        let is_minimax = shared.method.algorithm == Algorithm::Minimax;
        let quick_depth = if is_minimax || quiesces || shared.hooks.looks_below(1) {
            0
        } else if shared.hooks.looks_below(2) || !shared.method.ordering {
            1
        } else {
            2
        };
        let learns = shared.table.is_some() && shared.method.ordering && shared.method.history;
        Self {
            core,
            shared,
            tree,
            stack: Vec::with_capacity(4096),
            history,
            frontier: Frontier::new(learns),
            previews: Vec::new(),
            shape: Shape::new(T::WORK_TIMES),
            job: None,
            split_depth: if splits { T::SPLIT_DEPTH } else { u8::MAX },
            has_hooks: !shared.hooks.is_empty(),
            quick_depth,
            extensions_left: 0,
            nesting: 0,
            next_look: Duration::ZERO,
            nodes: 0,
            parallel_nodes: 0,
            idle: Duration::ZERO,
            polled_nodes: 0,
            next_check: 0,
            next_poll: 0,
            seen_epoch: 0,
        }
    }

    #[inline]
    pub fn algorithm(&self) -> Algorithm {
        self.shared.method.algorithm
    }

    /// `None` if a limit was reached, or a result above made the current work needless.
    #[inline]
    pub fn proceed(&mut self) -> Option<()> {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        let epoch = self.shared.control.epoch();
        if epoch != self.seen_epoch {
            return self.notice(epoch);
        }
        Some(())
    }

    /// Some work has become needless since `seen_epoch`; `None` if it is this worker's.
    #[cold]
    fn notice(&mut self, epoch: u32) -> Option<()> {
        if self.is_cancelled() {
            return None;
        }
        // The epoch's cache line, and that of a split point above.
        self.core.charge_transfers(2);
        self.seen_epoch = epoch;
        Some(())
    }

    #[cold]
    fn poll(&mut self) {
        self.core.charge_nodes(self.nodes, 1);
        if self.nodes >= self.next_check {
            self.check_limits();
            self.history.merge_if_due(&self.core);
            // One thread reads no clock, so that its search repeats.
            if T::ADAPTS && self.shared.method.threads > 1 {
                self.shape.note_time(self.core.now().saturating_sub(self.idle), self.nodes);
            }
        }
    }

    /// Halts the search if a limit is reached.
    pub fn check_limits(&mut self) {
        let new_nodes = self.nodes - self.polled_nodes;
        self.next_check = self.nodes + self.shared.control.poll(&self.core, new_nodes, self.nodes);
        self.next_poll = if self.core.is_simulated() { 0 } else { self.next_check };
        self.polled_nodes = self.nodes;
    }

    pub fn is_cancelled(&self) -> bool {
        self.shared.control.is_halted() || self.job.as_ref().is_some_and(Job::is_aborted)
    }
}
