//! Whether the machine has the disk and the memory for solving.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

use crate::error::{Error, Result};

/// A size in words.
pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1_000_000))
}

/// `length` copies of `value`, or an error where `vec!` would abort.
pub fn allocate<T: Clone>(length: usize, value: T) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length).map_err(|_| {
        Error::Failure("too little memory to solve Linja: the system refused to give more".into())
    })?;
    items.resize(length, value);
    Ok(items)
}

/// Refuses work that is sure not to fit. What the system does not tell is taken to be enough.
pub fn check(folder: &Path, disk: u64, memory: u64) -> Result<()> {
    let free_disk = rustix::fs::statvfs(folder).ok().map(|disk| disk.f_bavail * disk.f_frsize);
    if let Some(free) = free_disk.filter(|&free| free < disk) {
        return Err(Error::Failure(format!(
            "too little disk to solve Linja: it needs {}, and {} has {} free; \
             set PLYBENCH_CACHE to a folder with more room",
            megabytes(disk),
            folder.display(),
            megabytes(free)
        )));
    }
    // Going past this limit would kill the process without a word.
    if let Some(limit) = getrlimit(Resource::Fsize).current.filter(|&limit| limit < disk) {
        return Err(Error::Failure(format!(
            "too little disk to solve Linja: it needs a file of {}, and `ulimit -f` allows {}",
            megabytes(disk),
            megabytes(limit)
        )));
    }
    match free_memory().filter(|&free| free < memory) {
        Some(free) => Err(Error::Failure(format!(
            "too little memory to solve Linja: it needs {}, and {} are available",
            megabytes(memory),
            megabytes(free)
        ))),
        None => Ok(()),
    }
}

/// Linux grants memory that it lacks and kills the process later, so it is asked beforehand.
fn free_memory() -> Option<u64> {
    let number_after = |path: &Path, label: &str| -> Option<u64> {
        fs::read_to_string(path).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    };
    let machine = number_after(Path::new("/proc/meminfo"), "MemAvailable:").map(|kib| kib * 1024);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let limits = Path::new(group).ancestors().filter_map(|group| {
        number_after(&Path::new("/sys/fs/cgroup").join(group).join("memory.max"), "")
    });
    limits.chain(machine).min()
}
