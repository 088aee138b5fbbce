//! Windows.

mod clock;
pub mod files;
mod job;
mod pipes;
mod programs;
mod system;

pub use clock::{cpu_clock_step, queued_time, thread_cpu_time, time_with_sleep};
pub use job::{CpuMeter, Group, Janitor, allowed_cores, confine, sandbox_gaps};
pub use pipes::{Pipes, wait_until_readable};
pub use programs::{exit_of, is_executable, line_end_problem, program_at};
pub use system::{
    continuations, memory_allowance, on_stop_signal, raise_descriptor_limit, run_main,
};
