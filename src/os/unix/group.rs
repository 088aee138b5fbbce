//! A process group, which is killed however plybench ends.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::kernel::{self, Orphans};
use super::process_tree::{CpuMeter, ProcessTree};
use super::programs::{explain_failure, explain_limit};
use super::system::raise_descriptor_limit;
use crate::os::{Exit, ThreadTime};

/// An environment variable with a different value in each group. A descendant that has left the
/// group and lost its parent is known by it.
const MARK: &str = "PLYBENCH_GROUP";

/// Reads a process group's number, and then lists of descendants, which may leave the group. When
/// its input closes, which it does however plybench ends, it kills the group and the last list.
/// A parent-death signal would miss the process's own children. If the last line is `warn`, it
/// first asks the group to stop, and gives it 5 s.
const WATCHDOG: &str = r#"trap '' HUP INT TERM; read -r group || exit
others=; while read -r list; do others=$list; done
if [ "$others" = warn ]; then kill -s TERM -- "-$group" || exit; sleep 5; others=; fi
kill -s KILL -- "-$group" $others"#;

/// Removes the folder in its argument when its input closes. It tries twice, since a process that
/// is being killed may still write there.
const JANITOR: &str = r#"trap '' HUP INT TERM; read -r nothing; [ -e "$1" ] || exit
remove() { chmod -R u+rwx "$1"; rm -rf "$1"; }; remove "$1" || { sleep 1; remove "$1"; }"#;

/// A process and its descendants.
pub struct Group {
    leader: Pid,
    tree: Arc<ProcessTree>,
    watchdog: Watchdog,
    /// The leader's descendants when the group was last suspended.
    suspended: Mutex<Vec<Pid>>,
}

impl Group {
    /// Whether [`Group::resident_kb`] works.
    pub const REPORTS_MEMORY: bool = cfg!(any(target_os = "linux", target_os = "macos"));

    /// Starts `command` as the leader of a new group, held to any `cores`.
    pub fn spawn(mut command: Command, cores: Option<&[usize]>) -> Result<(Child, Self), String> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        raise_descriptor_limit();
        let watchdog = Watchdog::start()?;
        let program = PathBuf::from(command.get_program());
        let mark = format!("{}-{}", process::id(), STARTED.fetch_add(1, Relaxed));
        command.process_group(0).env(MARK, &mark);
        let child =
            kernel::spawn(command, cores).map_err(|cause| explain_failure(&program, &cause))?;
        let leader = Pid::from_child(&child);
        watchdog.tell(&[leader]);
        let orphans = Orphans::of(child.id(), format!("{MARK}={mark}"));
        let tree = Arc::new(ProcessTree::new(child.id(), orphans));
        Ok((child, Self { leader, tree, watchdog, suspended: Mutex::default() }))
    }

    /// Kills the processes that are still in the group. A daemon that has left it is spared,
    /// because other engines may share it, as they do ssh's master connection.
    pub fn kill(&self) {
        let _ = kill_process_group(self.leader, Signal::KILL);
    }

    /// Kills the group, and also the descendants that have left it.
    pub fn kill_with_daemons(&self) {
        let descendants = self.descendants();
        self.kill();
        signal_each(&descendants, Signal::KILL);
    }

    /// Keeps all the processes from running until [`Group::resume`]. Any descendant may leave the
    /// group, so the watchdog learns of them, and none stays stopped if plybench is killed.
    pub fn suspend(&self) {
        let _ = kill_process_group(self.leader, Signal::STOP);
        let descendants = self.descendants();
        let mut suspended = self.suspended.lock();
        if *suspended != descendants {
            self.watchdog.tell(&descendants);
            *suspended = descendants;
        }
        signal_each(&suspended, Signal::STOP);
    }

    /// Lets the processes run again.
    pub fn resume(&self) {
        signal_each(&self.suspended.lock(), Signal::CONT);
        let _ = kill_process_group(self.leader, Signal::CONT);
    }

    fn descendants(&self) -> Vec<Pid> {
        let processes = self.tree.processes().into_iter();
        let processes = processes.filter_map(|id| Pid::from_raw(id.cast_signed()));
        processes.filter(|&process| process != self.leader).collect()
    }

    /// Sends SIGTERM to the processes that are still in the group.
    pub fn ask_to_stop(&self) {
        let _ = kill_process_group(self.leader, Signal::TERM);
    }

    /// Has the group asked to stop before it is killed, should plybench end first.
    pub fn warn_before_killing(&self) {
        self.watchdog.tell_line("warn");
    }

    /// Holds all the processes to `cores`.
    pub fn move_to(&self, cores: &[usize]) {
        for process in self.tree.processes() {
            kernel::move_to(cores, process);
        }
    }

    /// The resident memory of all the processes in KiB, or the peak of one of them if that is more.
    /// The peak shows a short rise between two readings.
    pub fn resident_kb(&self) -> u64 {
        let mut total = 0;
        let mut highest_peak = 0;
        for process in self.tree.processes() {
            let (now, peak) = kernel::resident_and_peak_kb(process);
            total += now;
            highest_peak = highest_peak.max(peak);
        }
        total.max(highest_peak)
    }

    /// The id and the times of every living thread, if the system tells.
    pub fn thread_times(&self) -> Vec<(u32, ThreadTime)> {
        self.tree.processes().into_iter().flat_map(kernel::thread_times).collect()
    }

    /// A meter for the CPU time of all the processes.
    pub fn cpu_meter(&self) -> CpuMeter {
        CpuMeter::new(Arc::clone(&self.tree))
    }
}

fn signal_each(processes: &[Pid], signal: Signal) {
    for &process in processes {
        // It may have ended since it was listed.
        let _ = kill_process(process, signal);
    }
}

/// Starts a shell that runs `script` out of the reach of Ctrl-C, with a pipe for its input.
fn start_shell(script: &str, argument: &Path) -> io::Result<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script, "sh"]).arg(argument).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    kernel::spawn(shell, None)
}

/// A shell that runs [`WATCHDOG`].
struct Watchdog(Child);

impl Watchdog {
    fn start() -> Result<Self, String> {
        start_shell(WATCHDOG, Path::new("")).map(Self).map_err(|cause| {
            format!("cannot run /bin/sh as its watchdog: {}", explain_limit(&cause))
        })
    }

    fn tell(&self, ids: &[Pid]) {
        let ids: Vec<String> = ids.iter().map(|id| id.as_raw_pid().to_string()).collect();
        self.tell_line(&ids.join(" "));
    }

    fn tell_line(&self, line: &str) {
        if let Some(mut input) = self.0.stdin.as_ref() {
            // It fails only if a shutdown has ended the watchdog before its `trap`.
            let _ = input.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A shell that removes a folder once this is dropped, or plybench is killed.
pub struct Janitor(Child);

impl Janitor {
    pub fn start(folder: &Path) -> io::Result<Self> {
        start_shell(JANITOR, folder).map(Self)
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        // Waiting closes its input.
        let _ = self.0.wait();
    }
}

/// How `child` ended, if it has.
pub fn exit_of(child: &Child) -> Option<Exit> {
    // It is left unreaped, so that no other process can take its group's number.
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let status = waitid(WaitId::Pid(Pid::from_child(child)), options).ok()??;
    let (description, signal) = match (status.exit_status(), status.terminating_signal()) {
        // A shell reports a signal as 128 more.
        (Some(code), _) => (format!("exited with status {code}"), code - 128),
        (_, signal) => {
            let signal = signal.unwrap_or_default();
            (format!("was killed by signal {signal}"), signal)
        }
    };
    let requests = [Signal::HUP, Signal::INT, Signal::TERM].map(Signal::as_raw);
    Some(Exit { description, was_asked_to_stop: requests.contains(&signal) })
}
