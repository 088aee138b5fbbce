//! What depends on the platform. `unix` and `windows` give the same items to the other files.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

mod busy;
mod clock;
pub mod files;
mod limits;
mod machine;
mod pause;
mod process;
mod sandbox;
mod shell;

#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;

pub use busy::BusyMeter;
pub use clock::{Stopwatch, millis};
pub use files::{is_misread_path, portable};
pub use limits::ResourceLimits;
pub use machine::{Machine, available_memory, cores, prefer_huge_pages};
pub use pause::PauseWatch;
pub use platform::{
    CpuMeter, Pipes, confine, is_executable, line_end_problem, on_stop_signal, program_at,
    queued_time, raise_descriptor_limit, run_main, sandbox_gaps, wait_until_readable,
};
pub use process::Process;
pub use sandbox::{Confinement, Scratch, private_variables};
pub use shell::{shell_command, shell_word};

/// The stack size of a thread that searches. It is what Linux gives a main thread, and far more
/// than the deepest search needs.
pub const STACK_BYTES: usize = 8 << 20;

/// How a process ended.
pub struct Exit {
    /// What happened, as a sentence without its subject.
    description: String,
    /// Whether the process was asked to stop, as by Ctrl-C or a shutdown.
    was_asked_to_stop: bool,
}

/// How one thread has spent the time in which it had work to do.
#[derive(Debug, Clone, Copy, Default)]
pub struct ThreadTime {
    running: std::time::Duration,
    /// The time that the thread was ready to run, but had no core.
    queued: std::time::Duration,
}
