//! Holds a process and its descendants to a number of cores and an amount of memory.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, process};

use parking_lot::Mutex;

use super::platform::{Group, allowed_cores};

/// How often memory is measured.
const MEMORY_INTERVAL: Duration = Duration::from_millis(50);

/// The cores that plybench may use.
static ALLOWED_CORES: LazyLock<Vec<usize>> = LazyLock::new(allowed_cores);
/// How many leases each core has.
static LEASES: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

/// What a process and its descendants may use together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ResourceLimits {
    /// Resident memory, in MiB.
    pub memory_mb: Option<u64>,
    /// Logical cores.
    pub cores: Option<usize>,
}

/// The cores that one process and its descendants are held to.
pub struct Cores(Vec<usize>);

/// Marks cores as in use, so that other busy processes are moved to different ones.
pub struct CoreLease(Vec<usize>);

impl Cores {
    /// The next `count` cores in rotation, if the system lets a process be held to them. Each run
    /// of plybench starts at a different core.
    pub fn new(count: usize) -> Option<Self> {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let allowed = &*ALLOWED_CORES;
        let count = count.min(allowed.len());
        let first = NEXT.fetch_add(count, Relaxed) + process::id() as usize;
        let cores = (first..first + count).map(|index| allowed[index % allowed.len()]);
        (count > 0).then(|| Self(cores.collect()))
    }

    /// The system's numbers for the cores.
    pub fn numbers(&self) -> &[usize] {
        &self.0
    }

    /// Changes to the cores with the fewest leases. Among equals it keeps the cores that it has,
    /// whose caches are warm.
    pub fn lease(&mut self) -> CoreLease {
        let mut leases = LEASES.lock();
        let mut cores = ALLOWED_CORES.clone();
        cores.sort_by_key(|core| (leases.get(core).copied().unwrap_or(0), !self.0.contains(core)));
        cores.truncate(self.0.len());
        for &core in &cores {
            *leases.entry(core).or_default() += 1;
        }
        self.0.clone_from(&cores);
        CoreLease(cores)
    }
}

impl Drop for CoreLease {
    fn drop(&mut self) {
        let mut leases = LEASES.lock();
        for &core in &self.0 {
            leases.entry(core).and_modify(|count| *count -= 1);
        }
    }
}

/// Watches the memory of a process and its descendants from a thread, until it is dropped.
///
/// It measures resident memory, because a limit on address space would stop Java, Go and any
/// program that reserves more than it uses.
pub struct MemoryLimit {
    watched: Arc<Watched>,
    /// The thread ends when the sender is dropped.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

struct Watched {
    group: Arc<Group>,
    limit_mb: u64,
    /// The first reading above the limit.
    excess_mb: OnceLock<u64>,
}

impl MemoryLimit {
    /// Kills `group` once it uses more than `limit_mb` MiB.
    pub fn watch(group: Arc<Group>, limit_mb: u64) -> io::Result<Self> {
        let watched = Arc::new(Watched { group, limit_mb, excess_mb: OnceLock::new() });
        let shared = Arc::clone(&watched);
        let (sender, receiver) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            while receiver.recv_timeout(MEMORY_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                shared.check();
            }
        })?;
        Ok(Self { watched, thread: Some((sender, thread)) })
    }

    /// Takes a reading now. If the processes have been killed for their memory, it says so in a
    /// sentence without its subject.
    pub fn check(&self) -> Option<String> {
        let used_mb = self.watched.check()?;
        let limit_mb = self.watched.limit_mb;
        Some(format!(
            "was killed for using {used_mb} MiB of memory, more than `max_memory_mb` ({limit_mb})"
        ))
    }
}

impl Watched {
    fn check(&self) -> Option<u64> {
        let used_mb = self.group.resident_kb().div_ceil(1024);
        if used_mb > self.limit_mb && self.excess_mb.set(used_mb).is_ok() {
            self.group.kill_with_daemons();
        }
        self.excess_mb.get().copied()
    }
}

impl Drop for MemoryLimit {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            let _ = thread.join();
        }
        // A daemon that stayed could hold memory for the engine's next process, outside its limit.
        self.watched.group.kill_with_daemons();
    }
}
