//! What Windows does its own way with files.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::thread::sleep;
use std::time::{Duration, Instant};

use same_file::Handle;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_CALL_NOT_IMPLEMENTED, ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED,
    ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_FLAG_DELETE_ON_CLOSE, GetDiskFreeSpaceExW,
};

/// Long enough for a virus scanner or an indexer to have read a new file.
const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(10);

/// Creates a file. On Windows its name says whether it is a program.
pub fn create_program(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// Makes a symbolic link at `place`, which not every account may do.
pub fn make_link(target: &Path, place: &Path) -> io::Result<()> {
    match place.with_file_name("").join(target).is_dir() {
        true => symlink_dir(target, place),
        false => symlink_file(target, place),
    }
}

/// `path` from its drive. Many programs cannot work in the form that `canonicalize` gives.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path)
}

/// Whether `path` names the open `file`, and not one that has taken its place.
pub fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let open = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|named| named == open))
}

/// Fills `buffer` from `offset`, and leaves the file's position as it is.
pub fn read_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let position = file.stream_position()?;
    file.seek(SeekFrom::Start(offset))?;
    let read = file.read_exact(buffer);
    file.seek(SeekFrom::Start(position)).and(read)
}

/// Waits for the exclusive lock on `folder`, which lasts as long as the returned file. A folder has
/// no lock of its own, so this is a file that nobody else can open, and that goes when it is closed.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    // A file that is about to go denies access.
    let is_busy = |error: &io::Error| is_held_open(error) || has_code(error, ERROR_ACCESS_DENIED);
    retry(|| options.open(folder.join(".plybench-lock")), is_busy)
}

/// Waits until the contents of `file` would survive a power cut, if its file system can do that.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(cause) if is_unsupported(&cause) => Ok(()),
        synced => synced,
    }
}

/// Does nothing, because on Windows a new file takes its rights from its folder.
pub fn copy_owner(_old: &Metadata, _file: &File) -> io::Result<()> {
    Ok(())
}

/// Returns at once, because NTFS logs a change of names before any later change.
pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Waits a little until `path` can be replaced or removed, and fails if another program keeps it open.
pub fn wait_until_closed(path: &Path) -> io::Result<()> {
    match retry(|| File::options().access_mode(DELETE).open(path), is_held_open) {
        Err(cause) if is_held_open(&cause) => Err(cause),
        _ => Ok(()),
    }
}

/// Whether `error` comes from a file that another program has open.
pub fn is_held_open(error: &io::Error) -> bool {
    has_code(error, ERROR_SHARING_VIOLATION)
}

/// Whether `error`, from a lock or a sync, says that the file system lacks that operation.
pub fn is_unsupported(error: &io::Error) -> bool {
    let codes = [ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED, ERROR_CALL_NOT_IMPLEMENTED];
    codes.into_iter().any(|code| has_code(error, code))
}

/// The bytes that can still be written in `folder`, if the system tells.
pub fn free_space(folder: &Path) -> Option<u64> {
    // A network folder's name must end in a backslash.
    let name: Vec<u16> = folder.join("").as_os_str().encode_wide().chain([0]).collect();
    let mut free = 0;
    // SAFETY: the name ends in a zero, and the call only writes the one count that is asked for.
    let status = unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut free, null_mut(), null_mut()) };
    (status != 0).then_some(free)
}

/// Always `None`, because Windows sets a process no limit on a file's size.
pub fn size_limit() -> Option<u64> {
    None
}

fn has_code(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code as i32)
}

fn retry(
    open: impl Fn() -> io::Result<File>,
    is_busy: impl Fn(&io::Error) -> bool,
) -> io::Result<File> {
    let start = Instant::now();
    loop {
        match open() {
            Err(cause) if is_busy(&cause) && start.elapsed() < PATIENCE => sleep(POLL),
            outcome => return outcome,
        }
    }
}

/// The time at which the file was created, which is new if another has taken its place.
pub fn change_marks(file: &Metadata) -> [u64; 3] {
    [file.creation_time(), 0, 0]
}
