//! The program's own process: its signals, its clocks and its limit on open files.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{LazyLock, Once};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::time::{ClockId, clock_gettime};

/// Enough open files for the most jobs, at four for each engine. Engines inherit the limit, and
/// some programs start slowly under a huge one. macOS refuses more than its `OPEN_MAX`.
const WANTED_DESCRIPTORS: u64 = if cfg!(target_os = "macos") { 10_240 } else { 32_768 };

/// Calls `handler` on Ctrl-C, SIGTERM and SIGHUP. Call it at most once.
///
/// A SIGHUP that `nohup` has switched off stays off.
pub fn on_stop_signal(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    // SAFETY: ignoring a signal installs no handler, so no code runs in signal context.
    let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore_hang_up() == libc::SIG_IGN;
    ctrlc::set_handler(handler)?;
    if was_ignored {
        ignore_hang_up();
    }
    Ok(())
}

/// Runs the program's `work`, in which `ulimit -f` is an error like a full disk, and not a signal
/// that kills without a message.
pub fn run_main<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // SAFETY: ignoring a signal installs no handler, so no code runs in signal context.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    work()
}

/// How often the process has been sent SIGCONT since the first call.
pub fn continuations() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    static HANDLER: Once = Once::new();
    extern "C" fn count(_signal: libc::c_int) {
        COUNT.fetch_add(1, SeqCst);
    }
    HANDLER.call_once(|| {
        // SAFETY: the handler only adds to an atomic, which is allowed in signal context.
        unsafe { libc::signal(libc::SIGCONT, count as *const () as libc::sighandler_t) };
    });
    COUNT.load(SeqCst)
}

/// Raises the soft limit on open files towards the hard one, on the first call, and returns it.
pub fn raise_descriptor_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let soft = current.unwrap_or(u64::MAX);
        let raised = maximum.unwrap_or(u64::MAX).min(WANTED_DESCRIPTORS).max(soft);
        match setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum }) {
            Ok(()) => raised,
            Err(_) => soft,
        }
    });
    *LIMIT
}

/// The CPU time that the calling thread has used.
pub fn thread_cpu_time() -> Duration {
    read_clock(ClockId::ThreadCPUTime)
}

/// How far a reading of [`thread_cpu_time`] may lag.
pub fn cpu_clock_step() -> Duration {
    Duration::ZERO
}

/// The time on a clock that cannot be set, and that goes on while the machine sleeps.
pub fn time_with_sleep() -> Duration {
    #[cfg(target_os = "linux")]
    let clock = ClockId::Boottime;
    // On macOS this clock counts sleep, unlike the one behind `Instant`.
    #[cfg(not(target_os = "linux"))]
    let clock = ClockId::Monotonic;
    read_clock(clock)
}

fn read_clock(clock: ClockId) -> Duration {
    Duration::try_from(clock_gettime(clock)).unwrap_or_default()
}
