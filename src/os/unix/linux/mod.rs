//! What Linux tells of other processes, and how they are started and held to cores.

mod cgroup;
mod launcher;
mod orphans;
mod sandbox;

use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, io};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

pub use cgroup::memory_allowance;
pub use orphans::Orphans;
pub use sandbox::{confine, sandbox_gaps};

use crate::os::ThreadTime;

/// The living children of `process`.
pub fn children(process: u32) -> Vec<u32> {
    threads(process).filter_map(|thread| orphans::children_of(process, thread)).flatten().collect()
}

fn threads(process: u32) -> impl Iterator<Item = u32> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The id and the times of each thread of `process`.
pub fn thread_times(process: u32) -> Vec<(u32, ThreadTime)> {
    let times_of = |thread| Some((thread, schedstat(&format!("{process}/task/{thread}"))?));
    threads(process).filter_map(times_of).collect()
}

/// How long the calling thread has queued for a core since it began.
pub fn queued_time() -> Option<Duration> {
    Some(schedstat("thread-self")?.queued)
}

/// A thread's `schedstat` begins with its nanoseconds on a core, and those in a queue for one.
fn schedstat(thread: &str) -> Option<ThreadTime> {
    let text = fs::read_to_string(format!("/proc/{thread}/schedstat")).ok()?;
    let mut fields = text.split_whitespace();
    let mut next_time = || fields.next()?.parse().ok().map(Duration::from_nanos);
    Some(ThreadTime { running: next_time()?, queued: next_time()? })
}

/// The resident memory of `process`, now and at its peak.
pub fn resident_and_peak_kb(process: u32) -> (u64, u64) {
    let status = fs::read(format!("/proc/{process}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let field = |name: &str| -> Option<u64> {
        let line = status.lines().find_map(|line| line.strip_prefix(name))?;
        line.split_whitespace().next()?.parse().ok()
    };
    (field("VmRSS:").unwrap_or(0), field("VmHWM:").unwrap_or(0))
}

/// The CPU clock of one process.
pub struct CpuClock(libc::clockid_t);

impl CpuClock {
    pub fn of(process: u32) -> Option<Self> {
        let mut clock = 0;
        // SAFETY: the call only writes a clock's id through the pointer, which is valid.
        let status = unsafe { libc::clock_getcpuclockid(process.try_into().ok()?, &raw mut clock) };
        (status == 0).then_some(Self(clock))
    }

    /// The process's CPU time, or `None` once it is gone.
    pub fn read(&self) -> Option<Duration> {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call only writes a time through the pointer, which is valid.
        let status = unsafe { libc::clock_gettime(self.0, &raw mut time) };
        (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// The CPU time of the children that `process` has waited for. It is `cutime` and `cstime` in
/// proc_pid_stat(5), the 14th and 15th fields after the program's name.
pub fn ended_children_time(process: u32) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    let ticks: u64 = fields.map(|field| field.parse::<u64>().ok()).sum::<Option<_>>()?;
    Some(Duration::from_micros(ticks * 1_000_000 / rustix::param::clock_ticks_per_second()))
}

/// The cores that the calling thread may use.
pub fn allowed_cores() -> Vec<usize> {
    let set = sched_getaffinity(None).unwrap_or_default();
    (0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect()
}

/// Starts `command`, held to any `cores`.
pub fn spawn(command: Command, cores: Option<&[usize]>) -> io::Result<Child> {
    orphans::adopt_from_now_on();
    launcher::spawn(command, cores.map(set_of))
}

/// Holds every thread of `process` to `cores`.
pub fn move_to(cores: &[usize], process: u32) {
    for thread in threads(process).filter_map(|id| Pid::from_raw(id.cast_signed())) {
        // It may have ended since it was listed.
        let _ = sched_setaffinity(Some(thread), &set_of(cores));
    }
}

fn set_of(cores: &[usize]) -> CpuSet {
    let mut set = CpuSet::new();
    for &core in cores {
        set.set(core);
    }
    set
}
