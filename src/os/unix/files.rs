//! What Unix does its own way with files.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, fchown, symlink};
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit};

/// Linux's own `ENOTSUPP`. It is meant to stay in the kernel, but Cray's DVS and NFS let it out.
const KERNEL_NOT_SUPPORTED: i32 = 524;

/// The ways in which file systems say that they cannot lock or sync. None means that data was lost.
const NOT_SUPPORTED: [i32; 7] = [
    libc::ENOSYS,
    libc::ENOTSUP,
    libc::EOPNOTSUPP,
    libc::ENOLCK,
    libc::ENOTTY,
    libc::EINVAL,
    KERNEL_NOT_SUPPORTED,
];

/// Creates a file that its owner may run. An archive from Windows does not say which are programs.
pub fn create_program(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o700).open(path)
}

/// Makes a symbolic link at `place`.
pub fn make_link(target: &Path, place: &Path) -> io::Result<()> {
    symlink(target, place)
}

/// `path` from the root, as a process that works in it would give it.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// Whether `path` names the open `file`, and not one that has taken its place.
pub fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let open = file.metadata()?.ino();
    Ok(path.metadata().is_ok_and(|named| named.ino() == open))
}

/// The file's number, and the time at which it or its metadata last changed.
pub fn change_marks(file: &Metadata) -> [u64; 3] {
    [file.ino(), file.ctime() as u64, file.ctime_nsec() as u64]
}

/// Fills `buffer` from `offset`, and leaves the file's position as it is.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// Waits for the exclusive lock on `folder`, which lasts as long as the returned file.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let folder = File::open(folder)?;
    folder.lock().map(|()| folder)
}

/// Waits until the contents of `file` would survive a power cut, if its file system can do that.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = match file.sync_data() {
        // On macOS that call also flushes the drive's cache. SMB shares do only a plain `fsync`.
        Err(cause) if is_unsupported(&cause) => rustix::fs::fsync(file).map_err(io::Error::from),
        synced => synced,
    };
    match synced {
        Err(cause) if is_unsupported(&cause) => Ok(()),
        synced => synced,
    }
}

/// Waits until the names in `folder` would survive a power cut, if its file system can do that.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // A folder may be writable and not readable. Some systems sync only what is open for writing.
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => Ok(()),
        Err(cause) if is_unsupported(&cause) || cause.raw_os_error() == Some(libc::EBADF) => Ok(()),
        synced => synced,
    }
}

/// Gives `file` the owner and the group of the `old` file that it will replace.
pub fn copy_owner(old: &Metadata, file: &File) -> io::Result<()> {
    fchown(file, Some(old.uid()), Some(old.gid()))
}

/// Returns at once, because Unix replaces or removes a file that is open.
pub fn wait_until_closed(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Whether `error` comes from a file that another program has open, which Unix never minds.
pub fn is_held_open(_error: &io::Error) -> bool {
    false
}

/// Whether `error`, from a lock or a sync, says that the file system lacks that operation.
pub fn is_unsupported(error: &io::Error) -> bool {
    error.raw_os_error().is_some_and(|code| NOT_SUPPORTED.contains(&code))
}

/// The bytes that can still be written in `folder`, if the system tells.
pub fn free_space(folder: &Path) -> Option<u64> {
    rustix::fs::statvfs(folder).ok().map(|disk| disk.f_bavail * disk.f_frsize)
}

/// The size of the largest file that `ulimit -f` allows, if it sets one.
pub fn size_limit() -> Option<u64> {
    getrlimit(Resource::Fsize).current
}
