//! The limits and threads of a search that runs before the main one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::cores::{Core, Cores};
use super::limits::{SearchCost, Stop};
use super::tree::WorkTimes;

/// Nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 128;
/// What such a search's nodes cost on simulated cores.
const WORK_TIMES: WorkTimes = WorkTimes { node: 250, inner_node: 0, copy: 0 };

/// Nodes and time to spend, on one thread or on each of several.
#[derive(Clone)]
pub struct NodeBudget<'a> {
    spent: u64,
    limit: u64,
    deadline: Option<Instant>,
    stop: Option<Stop>,
    /// The threads that [`NodeBudget::on_each_thread`] uses, if there are several.
    cores: Option<&'a Cores>,
    /// If this is the budget of one of several threads, its core and the flag that ends them all.
    thread: Option<(Core<'a>, &'a AtomicBool)>,
    /// What the calls of [`NodeBudget::on_each_thread`] have cost.
    threads_cost: SearchCost,
    /// The part of `spent` that stands for `threads_cost`.
    spent_by_threads: u64,
}

impl<'a> NodeBudget<'a> {
    /// A budget of so many nodes, unless the `deadline` or `stop` comes first.
    pub fn new(nodes: u64, deadline: Option<Instant>, stop: Stop) -> Self {
        Self { deadline, stop: Some(stop), ..Self::nodes(nodes) }
    }

    /// A budget of so many nodes, with no other limit.
    #[inline]
    pub fn nodes(limit: u64) -> Self {
        Self {
            spent: 0,
            limit,
            deadline: None,
            stop: None,
            cores: None,
            thread: None,
            threads_cost: SearchCost::default(),
            spent_by_threads: 0,
        }
    }

    /// This budget, to be spent on `cores`. Real threads share its nodes, and simulated cores each
    /// have them.
    pub(super) fn on(self, cores: &'a Cores) -> Self {
        Self { cores: (cores.count() > 1).then_some(cores), ..self }
    }

    /// Counts a node.
    #[inline]
    pub fn spend(&mut self) {
        self.spent += 1;
        if self.spent.is_multiple_of(POLL_INTERVAL) {
            self.poll();
        }
    }

    #[cold]
    fn poll(&mut self) {
        let is_ended = self.thread.is_some_and(|(core, is_ended)| {
            core.charge_nodes(self.spent, 0);
            is_ended.load(Relaxed)
        });
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_ended || is_late || self.stop.as_ref().is_some_and(Stop::is_requested) {
            self.limit = 0;
        }
    }

    /// How much of the limit is used.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// What all threads have cost so far.
    pub fn cost(&self) -> SearchCost {
        let nodes = self.threads_cost.nodes + self.spent - self.spent_by_threads;
        SearchCost { nodes, ..self.threads_cost }
    }

    /// Whether the search should give up.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.spent >= self.limit
    }

    /// Lets `work` spend one part in `parts` of what is left.
    pub fn with_share<R>(&mut self, parts: u32, work: impl FnOnce(&mut Self) -> R) -> R {
        self.poll();
        let part_of = |deadline: Instant| {
            let now = Instant::now();
            now + deadline.saturating_duration_since(now) / parts
        };
        let limit = self.spent + self.limit.saturating_sub(self.spent) / u64::from(parts);
        let mut share = Self { limit, deadline: self.deadline.map(part_of), ..self.clone() };
        let result = work(&mut share);
        self.spent = share.spent;
        self.threads_cost = share.threads_cost;
        self.spent_by_threads = share.spent_by_threads;
        result
    }

    /// How many threads [`NodeBudget::on_each_thread`] uses.
    pub fn threads(&self) -> usize {
        self.cores.map_or(1, Cores::count)
    }

    /// Runs `work` on every thread, with its number and its part of the budget.
    pub fn on_each_thread<R: Send>(
        &mut self,
        work: impl Fn(usize, &mut NodeBudget) -> R + Sync,
    ) -> Vec<R> {
        let Some(cores) = self.cores else { return vec![work(0, self)] };
        let parts = if cores.is_simulated() { 1 } else { cores.count() as u64 };
        let left = self.limit.saturating_sub(self.spent) / parts;
        let Self { deadline, ref stop, .. } = *self;
        let is_ended = AtomicBool::new(false);
        let threads = cores.run(WORK_TIMES, |core| {
            // A simulated core that wakes late has that much less to spend.
            let late = core.simulated_nanos() / WORK_TIMES.node;
            let thread = Some((core, &is_ended));
            let nodes = NodeBudget::nodes(left.saturating_sub(late));
            let mut budget = NodeBudget { deadline, stop: stop.clone(), thread, ..nodes };
            let result = work(core.id, &mut budget);
            core.charge_nodes(budget.spent, 0);
            (result, budget.spent)
        });
        let mut spent = threads.iter().map(|thread| thread.result.1).sum();
        let mut cost = SearchCost { nodes: spent, ..SearchCost::default() };
        let end = threads.iter().map(|thread| thread.ended).max().unwrap_or_default();
        if cores.is_simulated() {
            spent = end.as_nanos() as u64 / WORK_TIMES.node;
        } else {
            cost.waited = end - threads[0].ended;
            cost.helper_cpu = threads.iter().map(|thread| thread.helper_cpu).sum();
            cost.helper_busy = threads[1..].iter().map(|thread| thread.ended - thread.began).sum();
        }
        self.spent += spent;
        self.threads_cost = cost.after(self.threads_cost);
        self.spent_by_threads += spent;
        self.poll();
        threads.into_iter().map(|thread| thread.result.0).collect()
    }

    /// Ends the work of the other threads in this call of [`NodeBudget::on_each_thread`].
    pub fn end_other_threads(&self) {
        if let Some((core, is_ended)) = self.thread {
            core.charge_nodes(self.spent, 0);
            is_ended.store(true, Relaxed);
        }
    }
}
