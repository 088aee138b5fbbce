//! What ends a search, and what a search has cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// The deepest search, in turns.
pub const MAX_DEPTH: u8 = 100;

/// The limits of a search, which ends at the first that it reaches. Depth 1 is always finished, so
/// that there is a turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Limits {
    /// Turns to look ahead, from 1 to `MAX_DEPTH`.
    pub depth: Option<u8>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Whether simulated cores share `nodes`, as real threads do, and do not each get as many.
    pub nodes_are_shared: bool,
    /// Wall time after which the search is cut short.
    pub time: Option<Duration>,
    /// Wall time after which no deeper iteration starts.
    pub soft_time: Option<Duration>,
}

impl Limits {
    /// A depth limit alone.
    pub fn depth(depth: u8) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// What is left of the limits once `spent` has passed.
    pub fn after(self, spent: Duration) -> Self {
        let left = |time: Duration| time.saturating_sub(spent);
        Self { time: self.time.map(left), soft_time: self.soft_time.map(left), ..self }
    }

    /// Whether the search may be cut short, and so has to deepen step by step.
    pub(super) fn can_cut_short(&self) -> bool {
        self.nodes.is_some() || self.time.is_some()
    }
}

/// The shared stop flag, which ends searches from outside, within a millisecond or so.
#[derive(Debug, Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Ends every search that holds a clone of this flag.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lets searches run again.
    pub fn withdraw(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Waits for `time`, unless a stop is requested first.
    pub(crate) fn sleep(&self, time: Duration) -> Result<()> {
        let start = Instant::now();
        while !self.is_requested() {
            let Some(left) = time.checked_sub(start.elapsed()) else { return Ok(()) };
            thread::sleep(left.min(Duration::from_millis(10)));
        }
        Err(Error::Interrupted)
    }

    /// Whether [`Stop::request`] was called.
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What a search cost, over all its threads and iterations.
#[derive(Debug, Clone, Copy, Default)]
pub struct SearchCost {
    /// Positions visited, leaves included.
    pub nodes: u64,
    /// The longest chain of nodes that had to be searched one after another. It is measured when
    /// `root` or `ybw` runs on one thread.
    pub critical_nodes: Option<u64>,
    /// The CPU time of the threads other than the caller's.
    pub helper_cpu: Duration,
    /// The time that the other threads spent searching.
    pub helper_busy: Duration,
    /// The time that the caller's thread spent waiting for the others.
    pub waited: Duration,
    /// What the search took on simulated cores. The real times are then zero.
    pub simulated: Option<SimulatedTime>,
}

impl SearchCost {
    /// This cost together with that of an `earlier` search.
    pub fn after(self, earlier: Self) -> Self {
        Self {
            nodes: self.nodes + earlier.nodes,
            critical_nodes: self.critical_nodes.map(|nodes| nodes + earlier.nodes),
            helper_cpu: self.helper_cpu + earlier.helper_cpu,
            helper_busy: self.helper_busy + earlier.helper_busy,
            waited: self.waited + earlier.waited,
            simulated: self.simulated,
        }
    }
}

/// What a search took on simulated cores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SimulatedTime {
    /// The time from the start until the last core had ended.
    pub elapsed: Duration,
    /// The time that the cores were not idle, summed.
    pub busy: Duration,
}
