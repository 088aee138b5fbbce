//! The cores that a search runs on: real threads, or simulated ones.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::simulation::{CacheLine, MAX_SIMULATED_CORES, Simulator, VirtualCore, cost};
use super::tree::WorkTimes;
use crate::error::{Error, Result};
use crate::os::{STACK_BYTES, Stopwatch};

/// An idle thread spins for this long, then yields its core until `YIELD_TIME`, and then sleeps.
const SPIN_TIME: Duration = Duration::from_micros(20);
const YIELD_TIME: Duration = Duration::from_millis(2);
const SLEEP_TIME: Duration = Duration::from_micros(100);

/// Locks a mutex that search threads share. These are the standard library's, which loom can stand
/// in for. A thread that panics halts the search, so what it leaves behind is not used.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A number of cores, kept from search to search.
pub struct Cores {
    count: usize,
    simulator: Option<Simulator>,
    /// Every real thread but the caller's, which works too.
    helpers: Option<ThreadPool>,
}

/// What one core's work gave, and what it took.
pub struct Finished<R> {
    pub result: R,
    /// The time from the start of all cores to this one's start.
    pub began: Duration,
    /// The time from the start of all cores to this one's end.
    pub ended: Duration,
    /// The CPU time of a real thread other than the caller's.
    pub helper_cpu: Duration,
}

impl Cores {
    pub fn new(count: usize, is_simulated: bool) -> Result<Self> {
        if is_simulated && count > MAX_SIMULATED_CORES {
            let message = format!("at most {MAX_SIMULATED_CORES} cores can be simulated");
            return Err(Error::Input(message));
        }
        let mut helpers = None;
        if count > 1 && !is_simulated {
            let pool = ThreadPoolBuilder::new().num_threads(count - 1).stack_size(STACK_BYTES);
            let pool = pool.build().map_err(|cause| {
                Error::Failure(format!("cannot start {count} search threads: {cause}"))
            })?;
            // Starting up belongs here, and not in the first timed search.
            pool.broadcast(|_| ());
            helpers = Some(pool);
        }
        let simulator = is_simulated.then(|| Simulator::new(count, STACK_BYTES)).transpose();
        let simulator = simulator
            .map_err(|cause| Error::Failure(format!("cannot simulate {count} cores: {cause}")))?;
        Ok(Self { count, simulator, helpers })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn is_simulated(&self) -> bool {
        self.simulator.is_some()
    }

    /// Runs `work` on every core, the first on the caller's thread, and gives the results in order.
    /// Simulated cores charge `times` for it.
    pub fn run<R: Send>(
        &self,
        times: WorkTimes,
        work: impl Fn(Core) -> R + Sync,
    ) -> Vec<Finished<R>> {
        let started = Instant::now();
        let run = |id: usize, simulated: Option<&VirtualCore>| {
            let core = Core { id, started, simulated };
            let stopwatch = (id > 0 && simulated.is_none()).then(Stopwatch::start);
            let began = core.now();
            let result = work(core);
            let helper_cpu = stopwatch.map_or(Duration::ZERO, |stopwatch| stopwatch.read().1);
            Finished { result, began, ended: core.now(), helper_cpu }
        };
        if let Some(simulator) = &self.simulator {
            return simulator.run(times, |id, core| run(id, Some(core)));
        }
        let Some(pool) = &self.helpers else { return vec![run(0, None)] };
        let mut others: Vec<_> = (1..self.count).map(|_| None).collect();
        let first = pool.in_place_scope(|scope| {
            for (id, slot) in (1..).zip(&mut others) {
                let run = &run;
                scope.spawn(move |_| *slot = Some(run(id, None)));
            }
            run(0, None)
        });
        [first].into_iter().chain(others.into_iter().flatten()).collect()
    }
}

/// The core that a piece of work runs on.
///
/// Its `charge` methods advance a simulated core's clock, and do nothing on a real one. All but
/// `charge_read` let other simulated cores run, so no lock may be held across them.
#[derive(Clone, Copy)]
pub struct Core<'a> {
    pub id: usize,
    started: Instant,
    simulated: Option<&'a VirtualCore<'a>>,
}

impl Core<'_> {
    #[inline]
    pub fn is_simulated(&self) -> bool {
        self.simulated.is_some()
    }

    /// The time since the cores were started.
    pub fn now(&self) -> Duration {
        match self.simulated {
            Some(core) => Duration::from_nanos(core.clock()),
            None => self.started.elapsed(),
        }
    }

    /// A simulated core's clock, and 0 on a real one.
    pub fn simulated_nanos(&self) -> u64 {
        self.simulated.map_or(0, VirtualCore::clock)
    }

    /// A simulated core's time, as the nodes that one core visits in it.
    pub fn clock_in_nodes(&self) -> Option<u64> {
        self.simulated.map(VirtualCore::clock_in_nodes)
    }

    /// Waits a little, and longer once it has `waited` long.
    pub fn pause(&self, waited: Duration) {
        let stage = usize::from(waited >= SPIN_TIME) + usize::from(waited >= YIELD_TIME);
        match (self.simulated, stage) {
            (Some(core), _) => core.spend([cost::SPIN, cost::YIELD, cost::SLEEP][stage]),
            (None, 0) => hint::spin_loop(),
            (None, 1) => thread::yield_now(),
            (None, _) => thread::sleep(SLEEP_TIME),
        }
    }

    /// Charges for this core's nodes up to a total of `nodes`, of which `inner` are new inner nodes.
    #[inline]
    pub fn charge_nodes(&self, nodes: u64, inner: u64) {
        if let Some(core) = self.simulated {
            core.visit(nodes, inner);
        }
    }

    /// Charges for copying a position to or from a split point.
    #[inline]
    pub fn charge_copy(&self) {
        if let Some(core) = self.simulated {
            core.copy_position();
        }
    }

    /// Charges for taking a split point's branch and recording its result, beyond the cache lines moved.
    #[inline]
    pub fn charge_job(&self) {
        if let Some(core) = self.simulated {
            core.spend(cost::JOB);
        }
    }

    /// Charges for merging a thread's history with the common one.
    #[inline]
    pub fn charge_merge(&self) {
        if let Some(core) = self.simulated {
            core.spend(cost::MERGE);
        }
    }

    /// Charges for so many cache lines that other cores have written.
    #[inline]
    pub fn charge_transfers(&self, lines: u64) {
        if let Some(core) = self.simulated {
            core.transfer(lines);
        }
    }

    /// Charges for reading shared data.
    #[inline]
    pub fn charge_read(&self, line: &CacheLine) {
        if let Some(core) = self.simulated {
            core.read(line);
        }
    }

    /// Charges for locking or writing shared data.
    #[inline]
    pub fn charge_write(&self, line: &CacheLine) {
        if let Some(core) = self.simulated {
            core.write(line);
        }
    }
}
