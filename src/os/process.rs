//! A child process and its descendants, which never outlive plybench.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use super::busy::BusyMeter;
use super::limits::{CoreLease, Cores, MemoryLimit, ResourceLimits};
use super::platform::{CpuMeter, Group, Pipes, exit_of};
use super::sandbox::Scratch;

/// A process and its descendants, which are killed when this is dropped.
pub struct Process {
    child: Child,
    group: Arc<Group>,
    memory_limit: Option<MemoryLimit>,
    cores: Option<Cores>,
    is_suspended: bool,
    /// The process's own folder, which is removed after it has been killed.
    scratch: Option<Scratch>,
}

impl Process {
    /// Starts `program` in `folder`, or says why it cannot be started.
    pub fn spawn(
        program: &Path,
        arguments: &[String],
        folder: &Path,
        limits: ResourceLimits,
    ) -> Result<(Self, Pipes), String> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder);
        Self::start(command, limits, None)
    }

    /// Starts `command`, or says why it cannot be started. A process with a `scratch` folder shares
    /// nothing with others, so its daemons end with it too.
    pub fn start(
        mut command: Command,
        limits: ResourceLimits,
        mut scratch: Option<Scratch>,
    ) -> Result<(Self, Pipes), String> {
        if limits.memory_mb.is_some() && !Group::REPORTS_MEMORY {
            return Err("`max_memory_mb` works only on Linux, macOS and Windows".into());
        }
        let cores = limits.cores.map(|count| {
            Cores::new(count).ok_or("`max_cores` works only on Linux and Windows; leave it out")
        });
        let cores = cores.transpose()?;
        if let Some(scratch) = &mut scratch {
            scratch.note_size();
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (child, group) = Group::spawn(command, cores.as_ref().map(Cores::numbers))?;
        let group = Arc::new(group);
        let mut process =
            Self { child, group, memory_limit: None, cores, is_suspended: false, scratch };

        if let Some(limit_mb) = limits.memory_mb {
            let limit = MemoryLimit::watch(Arc::clone(&process.group), limit_mb)
                .map_err(|cause| format!("cannot watch its memory: {cause}"))?;
            process.memory_limit = Some(limit);
        }
        let Child { stdin, stdout, stderr, .. } = &mut process.child;
        let (Some(input), Some(output), Some(errors)) =
            (stdin.take(), stdout.take(), stderr.take())
        else {
            return Err("its pipes were not made".into());
        };
        let pipes = Pipes::new(input, output, errors)
            .map_err(|cause| format!("cannot set up a pipe: {cause}"))?;
        Ok((process, pipes))
    }

    /// The process's own temporary folder, if it has one.
    pub fn scratch(&self) -> Option<&Path> {
        self.scratch.as_ref().map(Scratch::path)
    }

    /// Keeps the process and its descendants from running, if the system can.
    pub fn suspend(&mut self) {
        if !std::mem::replace(&mut self.is_suspended, true) {
            self.group.suspend();
        }
    }

    /// Undoes any [`Process::suspend`].
    pub fn resume(&mut self) {
        if std::mem::take(&mut self.is_suspended) {
            self.group.resume();
        }
    }

    /// A meter for the CPU time of the process and its descendants.
    pub fn cpu_meter(&self) -> CpuMeter {
        self.group.cpu_meter()
    }

    /// Starts to measure how long the threads of the process and its descendants have work to do.
    pub fn busy_meter(&self) -> BusyMeter {
        BusyMeter::start(Arc::clone(&self.group))
    }

    /// If the process's cores are limited, moves it to those that other limited processes are
    /// using least. They count as in use until the lease is dropped.
    pub fn lease_cores(&mut self) -> Option<CoreLease> {
        let cores = self.cores.as_mut()?;
        let lease = cores.lease();
        self.group.move_to(cores.numbers());
        Some(lease)
    }

    /// The resident memory of the process and its descendants in bytes, if the system tells.
    pub fn memory(&self) -> Option<u64> {
        Group::REPORTS_MEMORY.then(|| self.group.resident_kb() << 10)
    }

    /// Measures the memory now. A process that has passed its limit is killed, and this says so.
    pub fn check_memory(&self) -> Option<String> {
        self.memory_limit.as_ref()?.check()
    }

    /// Says so if the process has written too much to its own folder.
    pub fn check_disk(&mut self) -> Option<String> {
        self.scratch.as_mut()?.check_growth()
    }

    /// How the process ended, if it has, as a sentence without its subject.
    pub fn exit(&self) -> Option<String> {
        let exit = exit_of(&self.child)?;
        Some(self.check_memory().unwrap_or(exit.description))
    }

    /// Asks the process and its descendants to stop, as a shutdown does.
    pub fn ask_to_stop(&self) {
        self.group.ask_to_stop();
    }

    /// Has the process asked to stop, and given a few seconds, if plybench ends without dropping it.
    pub fn warn_before_killing(&self) {
        self.group.warn_before_killing();
    }

    /// Whether the process has ended because it was asked to, as by Ctrl-C or a shutdown.
    pub fn was_asked_to_stop(&self) -> bool {
        exit_of(&self.child).is_some_and(|exit| exit.was_asked_to_stop)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The limit's thread must end before the group's number is free for another process.
        self.memory_limit = None;
        if self.scratch.is_some() {
            self.group.kill_with_daemons();
        }
        self.group.kill();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
