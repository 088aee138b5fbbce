//! What only Linux has among the Unix systems: affinity, cgroups, Landlock and the times of others'
//! threads.

use std::io;
use std::process::{Child, Command};

use crate::os::{Confinement, ThreadTime};

/// No cores, so that `max_cores` is refused.
pub fn allowed_cores() -> Vec<usize> {
    Vec::new()
}

pub fn spawn(mut command: Command, _cores: Option<&[usize]>) -> io::Result<Child> {
    command.spawn()
}

pub fn sandbox_gaps() -> Vec<&'static str> {
    vec!["reading and changing your files", "using the network", "signalling other processes"]
}

pub fn confine(_command: &mut Command, _confinement: &Confinement) -> io::Result<()> {
    Ok(())
}

pub fn move_to(_cores: &[usize], _process: u32) {}

pub fn memory_allowance() -> Option<u64> {
    None
}

pub fn thread_times(_process: u32) -> Vec<(u32, ThreadTime)> {
    Vec::new()
}

pub fn queued_time() -> Option<std::time::Duration> {
    None
}
