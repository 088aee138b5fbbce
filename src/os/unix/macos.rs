//! What macOS tells of other processes, through libproc.

use std::mem;
use std::sync::LazyLock;
use std::time::Duration;

pub use super::not_linux::*;

/// The most processes that one listing finds.
const MAX_LISTED: usize = 1024;

/// A libproc call that lists the ids of the processes that are related to one.
type Listing = unsafe extern "C" fn(libc::pid_t, *mut libc::c_void, libc::c_int) -> libc::c_int;

/// The living children of `process`.
pub fn children(process: u32) -> Vec<u32> {
    list(libc::proc_listchildpids, process)
}

fn list(listing: Listing, process: u32) -> Vec<u32> {
    let mut ids = vec![0_u32; MAX_LISTED];
    let bytes = size_of_val(&*ids) as libc::c_int;
    // SAFETY: the call writes at most `bytes` of 32-bit ids. It returns their number, not their size.
    let count = unsafe { listing(process as i32, ids.as_mut_ptr().cast(), bytes) };
    ids.truncate(count.max(0) as usize);
    ids
}

/// The descendants of a group's leader that have lost their parents. macOS shows only those that
/// are still in the group.
pub struct Orphans {
    group: u32,
}

impl Orphans {
    pub fn of(group: u32, _mark: String) -> Self {
        Self { group }
    }

    /// The members of the group, among which are its orphans.
    pub fn living(&self) -> Vec<u32> {
        list(libc::proc_listpgrppids, self.group)
    }

    /// Zero, because the system waits for orphans itself, and their CPU time is then lost.
    pub fn ended_time(&self) -> Duration {
        Duration::ZERO
    }
}

/// The resident memory of `process`, now and at its peak. macOS keeps no such peak.
pub fn resident_and_peak_kb(process: u32) -> (u64, u64) {
    (usage(process).map_or(0, |usage| usage.ri_resident_size >> 10), 0)
}

/// The CPU clock of one process.
pub struct CpuClock(u32);

impl CpuClock {
    pub fn of(process: u32) -> Option<Self> {
        usage(process).map(|_| Self(process))
    }

    /// The process's CPU time, or `None` once it is gone.
    pub fn read(&self) -> Option<Duration> {
        usage(self.0).and_then(|usage| duration_of(usage.ri_user_time + usage.ri_system_time))
    }
}

/// The CPU time of the children that `process` has waited for.
pub fn ended_children_time(process: u32) -> Option<Duration> {
    let usage = usage(process)?;
    duration_of(usage.ri_child_user_time + usage.ri_child_system_time)
}

fn usage(process: u32) -> Option<libc::rusage_info_v2> {
    // SAFETY: all zeros is a valid value, and the call writes only the version that it is told of.
    // Despite its declared type, the last argument points to the structure itself.
    unsafe {
        let mut usage: libc::rusage_info_v2 = mem::zeroed();
        let status =
            libc::proc_pid_rusage(process as i32, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        (status == 0).then_some(usage)
    }
}

/// The kernel counts in ticks of its timer, which are nanoseconds only on Intel processors.
fn duration_of(ticks: u64) -> Option<Duration> {
    // Not `mach_timebase_info`, which under Rosetta gives Intel's rate for Apple's ticks.
    static TICKS_PER_SECOND: LazyLock<u64> = LazyLock::new(|| {
        let name = c"hw.tbfrequency";
        let mut rate = 0_u64;
        let mut size = size_of_val(&rate);
        let answer = (&raw mut rate).cast();
        // SAFETY: the name ends in a zero, and the call writes at most `size` bytes to `rate`.
        unsafe {
            libc::sysctlbyname(name.as_ptr(), answer, &raw mut size, std::ptr::null_mut(), 0)
        };
        rate
    });
    let nanos = (u128::from(ticks) * 1_000_000_000).checked_div(u128::from(*TICKS_PER_SECOND))?;
    Some(Duration::from_nanos(nanos as u64))
}
