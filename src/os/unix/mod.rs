//! Linux, macOS and the other Unix systems. `kernel` is what differs between them.

pub mod files;
mod group;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "other.rs")]
mod kernel;
#[cfg(not(target_os = "linux"))]
mod not_linux;
mod pipes;
mod process_tree;
mod programs;
mod system;

pub use group::{Group, Janitor, exit_of};
pub use kernel::{allowed_cores, confine, memory_allowance, queued_time, sandbox_gaps};
pub use pipes::{Pipes, wait_until_readable};
pub use process_tree::CpuMeter;
pub use programs::{is_executable, line_end_problem, program_at};
pub use system::{
    continuations, cpu_clock_step, on_stop_signal, raise_descriptor_limit, run_main,
    thread_cpu_time, time_with_sleep,
};
