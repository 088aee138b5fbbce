//! The program's own process.

use std::{panic, thread};

use super::clock::cpu_clock_step;
use crate::os::STACK_BYTES;

/// Runs the program's `work` on a stack that is fit for searching. The main thread has only 1 MiB.
pub fn run_main<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // Calibrating the clock belongs here, and not in the first timed turn.
    cpu_clock_step();
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.expect("a process that has just started can start a thread");
        thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// Calls `handler` on Ctrl-C and Ctrl-Break. Call it at most once.
pub fn on_stop_signal(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(handler)
}

/// Always 0, because Windows does not tell a process that it was suspended.
pub fn continuations() -> u64 {
    0
}

/// Always `None`, because Windows has no cgroups.
pub fn memory_allowance() -> Option<u64> {
    None
}

/// The most handles that a process can have.
pub fn raise_descriptor_limit() -> u64 {
    1 << 24
}
