//! A job object: a process and its descendants, which Windows kills however plybench ends.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_AFFINITY,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess, GetProcessAffinityMask,
    OpenProcess, OpenThread, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_READ, ResumeThread,
    THREAD_SUSPEND_RESUME,
};

use super::programs::explain_failure;
use crate::os::{Confinement, ThreadTime};

/// The most processes of a job whose memory is counted.
const MAX_PROCESSES: usize = 1024;

/// A process and its descendants.
pub struct Group(Arc<OwnedHandle>);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

impl Group {
    /// Whether [`Group::resident_kb`] works.
    pub const REPORTS_MEMORY: bool = true;

    /// Starts `command` in a new job, held to any `cores`.
    pub fn spawn(mut command: Command, cores: Option<&[usize]>) -> Result<(Child, Self), String> {
        let no_job = |cause: io::Error| format!("cannot put it in a job object: {cause}");
        // SAFETY: both arguments may be null, and the new handle is ours. No child inherits it.
        let job = unsafe { owned(CreateJobObjectW(null(), null())) };
        let group = Self(Arc::new(job.map_err(no_job)?));
        group.set_limits(cores).map_err(no_job)?;
        // Suspended, so that it starts no child outside the job. In its own group it gets no Ctrl-C.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let mut child = command.spawn().map_err(|cause| explain_failure(&cause))?;
        // SAFETY: both handles are open.
        let status = unsafe { AssignProcessToJobObject(group.handle(), child.as_raw_handle()) };
        if let Err(cause) = checked(status).and_then(|()| resume(child.id())) {
            let _ = child.kill();
            let _ = child.wait();
            return Err(no_job(cause));
        }
        Ok((child, group))
    }

    /// Kills all the processes, unless they have ended already.
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.handle(), 1) };
    }

    /// Does [`Group::kill`], since no process can leave the job.
    pub fn kill_with_daemons(&self) {
        self.kill();
    }

    /// Does nothing, because Windows has no documented way to suspend a job.
    pub fn suspend(&self) {}

    /// Does nothing, as [`Group::suspend`] does.
    pub fn resume(&self) {}

    /// Kills the processes, because Windows has no way to ask one that has no window.
    pub fn ask_to_stop(&self) {
        self.kill();
    }

    /// Does nothing: Windows ends a job as soon as plybench ends.
    pub fn warn_before_killing(&self) {}

    /// Holds all the processes to `cores`.
    pub fn move_to(&self, cores: &[usize]) {
        // If it fails, they keep as many cores as before.
        let _ = self.set_limits(Some(cores));
    }

    /// The working sets of all the processes in KiB, or the peak of one of them if that is more.
    pub fn resident_kb(&self) -> u64 {
        let mut list = ProcessIds { assigned: 0, listed: 0, ids: [0; MAX_PROCESSES] };
        // SAFETY: `ProcessIds` is what that class writes. A list that is too long is cut short.
        let _ = unsafe { query(&self.0, JobObjectBasicProcessIdList, &mut list) };
        let mut total = 0;
        let mut peak = 0;
        for memory in list.ids.iter().take(list.listed as usize).filter_map(|&id| memory_of(id)) {
            total += memory.WorkingSetSize;
            peak = peak.max(memory.PeakWorkingSetSize);
        }
        total.max(peak) as u64 >> 10
    }

    /// Always empty, because Windows does not tell how long a thread has queued for a core.
    pub fn thread_times(&self) -> Vec<(u32, ThreadTime)> {
        Vec::new()
    }

    /// A meter for the CPU time of all the processes.
    pub fn cpu_meter(&self) -> CpuMeter {
        CpuMeter(Arc::clone(&self.0))
    }

    fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }

    fn set_limits(&self, cores: Option<&[usize]>) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        // Without the second, a process that crashes would wait behind a dialog.
        basic.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(cores) = cores {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_AFFINITY;
            basic.Affinity = cores.iter().map(|core| 1 << core).sum();
        }
        let class = JobObjectExtendedLimitInformation;
        let size = size_of_val(&limits) as u32;
        // SAFETY: the handle is open, and the call only reads `limits`, which is of that class.
        checked(unsafe {
            SetInformationJobObject(self.handle(), class, (&raw const limits).cast(), size)
        })
    }
}

/// Reads the CPU time of a job's processes, living and ended, in steps of a clock tick.
pub struct CpuMeter(Arc<OwnedHandle>);

impl CpuMeter {
    /// Does nothing, because the job knows its processes itself.
    pub fn refresh(&mut self) {}

    /// The CPU time of all the processes so far, once any has been counted. Wine counts none.
    pub fn read(&mut self) -> Option<Duration> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: that is what the class writes.
        unsafe { query(&self.0, JobObjectBasicAccountingInformation, &mut account) }.ok()?;
        let units = (account.TotalUserTime + account.TotalKernelTime) as u64;
        (units > 0).then(|| Duration::from_nanos(100 * units))
    }
}

/// Nothing: on Windows the temporary folders of a plybench that is killed stay.
pub struct Janitor;

impl Janitor {
    pub fn start(_folder: &Path) -> io::Result<Self> {
        Ok(Self)
    }
}

/// What Windows cannot keep a confined process from doing.
pub fn sandbox_gaps() -> Vec<&'static str> {
    vec![
        "reading and changing your files",
        "using the network",
        "ending other processes",
        "thinking on its opponent's time",
    ]
}

/// Does nothing. See [`sandbox_gaps`].
pub fn confine(_command: &mut Command, _confinement: &Confinement) -> io::Result<()> {
    Ok(())
}

/// The cores that this process may use, within its processor group.
pub fn allowed_cores() -> Vec<usize> {
    let mut own = 0;
    let mut all = 0;
    // SAFETY: the handle stands for this process, and the call only writes the two masks.
    unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut own, &mut all) };
    (0..usize::BITS as usize).filter(|core| own >> core & 1 == 1).collect()
}

/// Starts the one thread of a suspended `process`. The standard library keeps its handle to itself.
fn resume(process: u32) -> io::Result<()> {
    let size = size_of::<THREADENTRY32>() as u32;
    let mut thread = THREADENTRY32 { dwSize: size, ..Default::default() };
    // SAFETY: both new handles are ours, and the calls write only `thread`, whose size it holds.
    unsafe {
        let threads = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        checked(Thread32First(threads.as_raw_handle(), &mut thread))?;
        while thread.th32OwnerProcessID != process {
            checked(Thread32Next(threads.as_raw_handle(), &mut thread))?;
        }
        let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, 0, thread.th32ThreadID))?;
        checked((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
    }
}

fn memory_of(process: usize) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut memory = PROCESS_MEMORY_COUNTERS::default();
    let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ;
    let size = size_of_val(&memory);
    // SAFETY: the new handle is ours, and the call writes at most `size` bytes.
    let status = unsafe {
        let process = owned(OpenProcess(access, 0, process as u32)).ok()?;
        K32GetProcessMemoryInfo(process.as_raw_handle(), &mut memory, size as u32)
    };
    (status != 0).then_some(memory)
}

/// # Safety
///
/// `T` must be the structure that `class` stands for.
unsafe fn query<T>(job: &OwnedHandle, class: JOBOBJECTINFOCLASS, into: &mut T) -> io::Result<()> {
    let into = std::ptr::from_mut(into).cast();
    let size = size_of::<T>() as u32;
    // SAFETY: the handle is open, and the call writes at most `size` bytes of a `T`.
    checked(unsafe {
        QueryInformationJobObject(job.as_raw_handle(), class, into, size, null_mut())
    })
}

/// # Safety
///
/// `handle` must be what a call has just returned: a new handle, or its mark of failure.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn checked(status: i32) -> io::Result<()> {
    if status == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
