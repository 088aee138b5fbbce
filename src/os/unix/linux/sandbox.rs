//! Holds a process and its descendants to a [`Confinement`], through Landlock.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::os::Confinement;

/// The newest version of Landlock whose rights are known here. An older kernel enforces fewer.
const NEWEST: ABI = ABI::V10;

/// The largest file that a confined process may write, so that a runaway log cannot fill the disk.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// What each version of Landlock was the first to prevent.
const PREVENTED_SINCE: [(i64, &str); 6] = [
    (1, "reading and changing your files"),
    (3, "emptying your files"),
    (4, "connecting over TCP"),
    (6, "signalling other processes"),
    (9, "connecting to local sockets"),
    (10, "sending over UDP"),
];

/// The devices that any program may use, and those of graphics cards.
const DEVICES: [&str; 8] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/nvidia*",
    "/dev/dri",
    "/dev/kfd",
];

/// Where the C library keeps semaphores, without which Python's `multiprocessing` cannot start.
const SHARED_MEMORY: &str = "/dev/shm";

/// What this kernel cannot keep a confined process from doing.
pub fn sandbox_gaps() -> Vec<&'static str> {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory. It returns -1 if there is no Landlock.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_FOR_VERSION)
    };
    let gaps = PREVENTED_SINCE.iter().filter(|&&(since, _)| since > version as _);
    gaps.map(|&(_, deed)| deed).collect()
}

/// Makes `command` confine itself before its program starts, as far as the kernel can.
pub fn confine(command: &mut Command, confinement: &Confinement) -> io::Result<()> {
    command.env("HOME", confinement.make_home()?);
    let ruleset = ruleset_for(confinement).map_err(io::Error::other)?;
    let most = getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX).min(MAX_FILE_BYTES);
    let restrict = move || {
        setrlimit(Resource::Fsize, Rlimit { current: Some(most), maximum: Some(most) })?;
        let Some(ruleset) = &ruleset else { return Ok(()) };
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: the call takes no pointer, and the descriptor is open.
        match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
    // SAFETY: `restrict` only makes system calls, and so neither allocates nor locks after the fork.
    unsafe { command.pre_exec(restrict) };
    Ok(())
}

/// The kernel's form of `confinement`, unless it has no Landlock.
fn ruleset_for(confinement: &Confinement) -> Result<Option<OwnedFd>, RulesetError> {
    use AccessFs::{IoctlDev, MakeBlock, MakeChar, MakeReg, ReadDir, ReadFile};
    use AccessFs::{RemoveFile, Truncate, WriteFile};

    let all = AccessFs::from_all(NEWEST);
    let devices = DEVICES.iter().flat_map(|pattern| glob::glob(pattern)).flatten().flatten();
    // If the class or the results lie there, nothing beside them may be written either.
    let mut shared_memory = confinement.without_hidden(&[SHARED_MEMORY.into()]);
    shared_memory.retain(|path| path.ends_with("shm"));
    let grants: [(Vec<PathBuf>, BitFlags<AccessFs>); 5] = [
        (confinement.without_hidden(&confinement.readable), AccessFs::from_read(NEWEST)),
        (confinement.listable.clone(), ReadDir.into()),
        (vec![confinement.writable.clone()], all & !(MakeBlock | MakeChar)),
        (devices.collect(), ReadFile | WriteFile | Truncate | IoctlDev),
        (shared_memory, ReadFile | WriteFile | Truncate | MakeReg | RemoveFile),
    ];
    let mut ruleset = Ruleset::default()
        .handle_access(all)?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?;
    for (paths, rights) in grants {
        ruleset = ruleset.add_rules(path_beneath_rules(paths, rights))?;
    }
    Ok(ruleset.into())
}
