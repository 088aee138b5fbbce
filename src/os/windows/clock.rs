//! Windows's clocks.
//!
//! Windows adds to a thread's CPU time only at its clock's ticks. But it counts a thread's cycles exactly,
//! and on x86-64 those are of the time-stamp counter, whose rate is fixed.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};
use windows_sys::Win32::System::WindowsProgramming::QueryThreadCycleTime;

/// Always `None`, because Windows does not tell how long a thread has queued for a core.
pub fn queued_time() -> Option<Duration> {
    None
}

/// The longest time between two ticks.
const TICK: Duration = Duration::from_micros(15_625);
const CALIBRATION: Duration = Duration::from_micros(500);

/// The highest rate of several tries, since a try in which the thread lost its core gives too few.
static CYCLES_PER_SECOND: LazyLock<Option<f64>> = LazyLock::new(|| {
    let rate = || {
        let start = Instant::now();
        let before = cycles()?;
        while start.elapsed() < CALIBRATION {}
        Some((cycles()? - before) as f64 / start.elapsed().as_secs_f64())
    };
    (0..8).filter_map(|_| rate()).reduce(f64::max).filter(|&rate| rate > 0.0)
});

/// The CPU time that the calling thread has used.
pub fn thread_cpu_time() -> Duration {
    let exact = CYCLES_PER_SECOND.and_then(|rate| Some(cycles()? as f64 / rate));
    exact.map_or_else(time_by_ticks, Duration::from_secs_f64)
}

/// How far a reading of [`thread_cpu_time`] may lag.
pub fn cpu_clock_step() -> Duration {
    if CYCLES_PER_SECOND.is_some() { Duration::ZERO } else { TICK }
}

/// The time on a clock that cannot be set, and that goes on while the machine sleeps. On Windows,
/// the performance counter behind `Instant` is such a clock.
pub fn time_with_sleep() -> Duration {
    static FIRST_CALL: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_CALL.elapsed()
}

fn cycles() -> Option<u64> {
    let mut cycles = 0;
    // SAFETY: the handle stands for the calling thread, and the call only writes the count.
    let status = unsafe { QueryThreadCycleTime(GetCurrentThread(), &raw mut cycles) };
    (status != 0 && cfg!(target_arch = "x86_64")).then_some(cycles)
}

fn time_by_ticks() -> Duration {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle stands for the calling thread, and the call only writes the four times.
    unsafe { GetThreadTimes(GetCurrentThread(), &mut created, &mut ended, &mut kernel, &mut user) };
    let units =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * (units(kernel) + units(user)))
}
