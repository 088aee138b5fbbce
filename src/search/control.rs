//! What the threads of one search share.

use std::time::Duration;

use super::cores::Core;
use super::limits::{Limits, Stop};
use super::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use super::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

/// Nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 512;
/// Under a time limit, nodes that are slow get a look at the clock about this often.
const POLL_TIME: Duration = Duration::from_millis(1);

/// Keeps a value on cache lines of its own, so that writing it does not slow its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub struct Padded<T>(pub T);

/// Applies the limits, and tells threads when to drop their work.
pub struct Control<'a> {
    pub limits: Limits,
    stop: &'a Stop,
    /// Whether the limits apply yet. They wait until depth 1 is done, so that there is always a turn.
    is_armed: AtomicBool,
    is_halted: AtomicBool,
    /// A number that changes whenever any work becomes needless. Threads watch this one word.
    epoch: Padded<AtomicU32>,
    /// All threads' nodes, which are counted only under a node limit, and then in batches.
    nodes: Padded<AtomicU64>,
}

impl<'a> Control<'a> {
    pub fn new(limits: Limits, stop: &'a Stop) -> Self {
        Self {
            limits,
            stop,
            is_armed: AtomicBool::new(false),
            is_halted: AtomicBool::new(false),
            epoch: Padded::default(),
            nodes: Padded::default(),
        }
    }

    /// Lets the limits end the search from now on.
    pub fn arm(&self) {
        self.is_armed.store(true, Relaxed);
    }

    /// Ends the search on every thread.
    pub fn halt(&self) {
        self.is_halted.store(true, Relaxed);
        self.announce();
    }

    pub fn is_halted(&self) -> bool {
        self.is_halted.load(Relaxed)
    }

    /// Makes every thread check whether its work is still needed.
    pub fn announce(&self) {
        self.epoch.0.fetch_add(1, Release);
    }

    #[inline]
    pub fn epoch(&self) -> u32 {
        self.epoch.0.load(Acquire)
    }

    /// Counts the `new_nodes` among a thread's `own_nodes`, halts at a limit, and says after how many
    /// nodes to call again. A node limit for each simulated core is used up by idle time too.
    pub fn poll(&self, core: &Core, new_nodes: u64, own_nodes: u64) -> u64 {
        let count = || self.nodes.0.fetch_add(new_nodes, Relaxed) + new_nodes;
        let own = || core.clock_in_nodes().filter(|_| !self.limits.nodes_are_shared);
        let left = |limit: u64| limit.saturating_sub(own().unwrap_or_else(count));
        let nodes_left = self.limits.nodes.map_or(u64::MAX, left);
        let mut is_late = false;
        let mut interval = POLL_INTERVAL;
        if let Some(time) = self.limits.time {
            let now = core.now();
            is_late = now >= time;
            if !core.is_simulated() {
                let nodes_in_poll_time = own_nodes as f64 * POLL_TIME.div_duration_f64(now);
                interval = (nodes_in_poll_time as u64).clamp(1, POLL_INTERVAL);
            }
        }
        if (nodes_left == 0 || is_late || self.stop.is_requested()) && self.is_armed.load(Relaxed) {
            self.halt();
        }
        nodes_left.min(interval)
    }
}

/// Halts the search when dropped, so that a thread that ends or panics leaves none waiting.
pub struct HaltOnDrop<'a>(pub &'a Control<'a>);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
