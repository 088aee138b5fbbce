//! The one thread that starts processes, and that lives as long as plybench.
//!
//! Linux sends a parent-death signal when the *thread* that started a process ends. An engine
//! under `bwrap --die-with-parent` would otherwise be killed with the job that first needed it.

use std::process::{Child, Command};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{io, thread};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// How often, and how far apart, a program is tried that is open for writing.
const BUSY_TRIES: u32 = 100;
const BUSY_WAIT: Duration = Duration::from_millis(10);

struct Order {
    command: Command,
    cores: Option<CpuSet>,
    reply: Sender<io::Result<Child>>,
}

static ORDERS: LazyLock<Sender<Order>> = LazyLock::new(|| {
    let (sender, orders) = mpsc::channel::<Order>();
    // If there is no thread, the receiver is dropped and every order fails.
    let _ = thread::Builder::new().spawn(move || {
        for Order { command, cores, reply } in orders {
            let _ = reply.send(spawn_here(command, cores));
        }
    });
    sender
});

/// Starts `command`, held to any `cores`.
pub fn spawn(command: Command, cores: Option<CpuSet>) -> io::Result<Child> {
    let (reply, answer) = mpsc::channel();
    let _ = ORDERS.send(Order { command, cores, reply });
    answer.recv().map_err(|_| io::Error::other("the system refused a thread to start it from"))?
}

/// A child inherits the cores of the thread that starts it.
fn spawn_here(mut command: Command, cores: Option<CpuSet>) -> io::Result<Child> {
    let Some(cores) = cores else { return spawn_when_free(&mut command) };
    let before = sched_getaffinity(None)?;
    sched_setaffinity(None, &cores)?;
    let child = spawn_when_free(&mut command);
    // Cores that the thread has had before are not refused.
    let _ = sched_setaffinity(None, &before);
    child
}

/// A child that was forked while a program was being copied holds that file open for a moment.
fn spawn_when_free(command: &mut Command) -> io::Result<Child> {
    for _ in 1..BUSY_TRIES {
        match command.spawn() {
            Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(BUSY_WAIT)
            }
            outcome => return outcome,
        }
    }
    command.spawn()
}
