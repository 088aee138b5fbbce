//! Wall and CPU time.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::platform::{cpu_clock_step, thread_cpu_time};

/// A duration in decimal milliseconds.
pub fn millis(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

/// A thread cannot have lost its core for long between two readings that are this close.
const SHORT_GAP: Duration = Duration::from_micros(20);

thread_local! {
    /// This thread's last reading of both clocks.
    static LAST: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

/// The time now, and the CPU time that the calling thread has used, which others do not affect.
///
/// The CPU clock needs a system call, which costs as much as a random player's whole turn. So a
/// reading that follows the last at once is carried forward from it by the wall clock.
fn read_clocks() -> (Instant, Duration) {
    let now = Instant::now();
    let reading = match LAST.get() {
        Some((then, cpu)) if now - then < SHORT_GAP && cpu_clock_step().is_zero() => {
            (now, cpu + (now - then))
        }
        _ => {
            let cpu = thread_cpu_time();
            (Instant::now(), cpu)
        }
    };
    LAST.set(Some(reading));
    reading
}

/// Measures wall time and the calling thread's CPU time together.
pub struct Stopwatch {
    wall: Instant,
    cpu: Duration,
}

impl Stopwatch {
    /// Starts both clocks.
    pub fn start() -> Self {
        let (wall, cpu) = read_clocks();
        Self { wall, cpu }
    }

    /// The wall time and the CPU time so far. Call it on the thread that started the stopwatch.
    pub fn read(&self) -> (Duration, Duration) {
        let (now, cpu) = read_clocks();
        let wall = now - self.wall;
        // A clock that moves in steps is right only in sums, so no step may be cut off.
        (wall, cpu.saturating_sub(self.cpu).min(wall + cpu_clock_step()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_cpu_time_and_sleep_is_not() {
        let exact = thread_cpu_time;
        let before = exact();
        let stopwatch = Stopwatch::start();
        let work = Duration::from_millis(10);
        while exact() - before < work {
            stopwatch.read();
        }
        std::thread::sleep(10 * work);
        let (wall, cpu) = stopwatch.read();
        assert!(wall >= 10 * work);
        assert!(cpu.abs_diff(exact() - before) < work / 2 + cpu_clock_step(), "{cpu:?}");
    }
}
