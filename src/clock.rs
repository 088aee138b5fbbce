//! Wall and CPU time.

use std::num::NonZero;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// The cores that this process may use, after its affinity mask and cgroup quota.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// A duration in decimal milliseconds.
pub fn millis(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

/// The CPU time that the calling thread has used, which other threads do not affect.
pub fn thread_cpu() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// Measures wall time and the calling thread's CPU time together.
pub struct Stopwatch {
    wall: Instant,
    cpu: Duration,
}

impl Stopwatch {
    /// Starts both clocks. The wall interval encloses the CPU interval.
    pub fn start() -> Self {
        let wall = Instant::now();
        Self { wall, cpu: thread_cpu() }
    }

    /// The wall time and the CPU time so far. Call it on the thread that started it.
    pub fn read(&self) -> (Duration, Duration) {
        let cpu = thread_cpu().saturating_sub(self.cpu);
        (self.wall.elapsed(), cpu)
    }
}
