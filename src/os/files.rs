//! Naming, reading, replacing, removing, syncing and locking files.

use std::ffi::OsString;
use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempPath;

use super::platform::files::{change_marks, copy_owner, is_unsupported, wait_until_closed};
pub use super::platform::files::{
    create_program, free_space, is_at, is_held_open, lock_folder, make_link, read_at, real_path,
    size_limit, sync, sync_folder,
};

/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;
/// How many random letters and digits end the name of a temporary file.
const RANDOM_LETTERS: usize = 6;

/// `path` with `/` between its parts, which every platform reads.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Whether `text` is a path whose backslash TOML has read as an escape, as in `"bots\new.exe"`.
/// Windows allows no control character in a file's name.
pub fn is_misread_path(text: &str) -> bool {
    cfg!(windows) && text.contains(char::is_control)
}

/// The metadata that changes whenever a file is written or replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
    /// What the platform adds, since a copy can keep the length and the time of modification.
    marks: [u64; 3],
}

impl FileStamp {
    /// The stamp of the file that `path` names after any links, if there is one.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self {
            length: file.len(),
            modified: file.modified().ok(),
            marks: change_marks(&file),
        })
    }
}

/// A file's new contents, which replace the old ones all at once or not at all.
///
/// The file keeps its mode, and a symbolic link is written through.
pub struct Replacement {
    file: BufWriter<File>,
    /// Where the new contents are until the commit. Dropping it removes the file.
    temporary: TempPath,
    target: PathBuf,
}

impl Replacement {
    /// Starts on the new contents. Nothing changes until [`Replacement::commit`].
    pub fn open(path: &Path) -> io::Result<Self> {
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let target = follow_links(path)?;
        let mut prefix = OsString::from(".");
        prefix.push(target.file_name().ok_or(ErrorKind::IsADirectory)?);
        prefix.push(".");
        let (file, temporary) = tempfile::Builder::new()
            .prefix(&prefix)
            .rand_bytes(RANDOM_LETTERS)
            .make_in(folder_of(&target), |path| File::create_new(path))?
            .into_parts();
        if let Some(old) = old {
            // Some file systems have no owners or modes.
            let _ = copy_owner(&old, &file);
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), temporary, target })
    }

    /// Puts the new contents in place, and waits until they would survive a power cut. Close
    /// the old file first: on Windows, not every file system replaces one that is open.
    pub fn commit(self) -> io::Result<()> {
        sync(&self.file.into_inner()?)?;
        wait_until_closed(&self.target)?;
        self.temporary.persist(&self.target)?;
        sync_folder(folder_of(&self.target))
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Creates or replaces a file through a [`Replacement`].
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = Replacement::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Fails if [`replace_file`] would, once the missing folders were created. It leaves nothing behind.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let target = follow_links(path)?;
    let first_to_create = target.ancestors().find(|path| folder_of(path).exists());
    Replacement::open(first_to_create.unwrap_or(&target)).map(drop)
}

/// Removes the regular file at `path`, if any. A symbolic link stays, to be written through again.
pub fn remove_file(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(found) if found.is_file() || found.is_dir() => {
            wait_until_closed(path)?;
            fs::remove_file(follow_links(path)?)
        }
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        _ => Ok(()),
    }
}

/// Files that were removed to be written anew. Those that are back get their modes when this drops.
#[derive(Debug, Default)]
pub struct RemovedFiles(Vec<(PathBuf, Permissions)>);

impl RemovedFiles {
    /// Does [`remove_file`], and notes the file's mode.
    pub fn remove(&mut self, path: &Path) -> io::Result<()> {
        if let Ok(found) = path.metadata() {
            self.0.push((path.into(), found.permissions()));
        }
        remove_file(path)
    }
}

impl Drop for RemovedFiles {
    fn drop(&mut self) {
        for (path, mode) in self.0.drain(..).filter(|(path, _)| path.is_file()) {
            // Some file systems have no modes.
            let _ = fs::set_permissions(path, mode);
        }
    }
}

/// The file that `path` names after any symbolic links. It need not exist.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Removes what killed processes left in `folder` of the [`Replacement`]s of files whose names
/// pass `is_own`. The caller holds a lock that keeps other writers of those files away.
pub fn remove_stale_temporaries(folder: &Path, is_own: impl Fn(&str) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().and_then(replaced_by).is_some_and(&is_own) {
            // One that stays only takes up room.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// `NAME`, if `temporary` is `.NAME.` and six random letters and digits.
fn replaced_by(temporary: &str) -> Option<&str> {
    let (name, suffix) = temporary.strip_prefix('.')?.rsplit_once('.')?;
    let all = |test: fn(&u8) -> bool| suffix.as_bytes().iter().all(test);
    // `backup` or a date is more likely a person's choice.
    let is_chosen = all(u8::is_ascii_lowercase) || all(u8::is_ascii_digit);
    (suffix.len() == RANDOM_LETTERS && all(u8::is_ascii_alphanumeric) && !is_chosen).then_some(name)
}

/// What came of asking for a file's lock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lock {
    /// This process has the lock until the file is closed.
    Taken,
    /// Another process has the lock.
    Busy,
    /// The file system has no locks, as on some clusters.
    Unsupported,
}

/// Opens or creates a file that is only there to be locked.
pub fn open_lock_file(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

/// Asks for the exclusive lock on `file`, without waiting.
pub fn try_lock(file: &File) -> io::Result<Lock> {
    match file.try_lock() {
        Ok(()) => Ok(Lock::Taken),
        Err(TryLockError::WouldBlock) => Ok(Lock::Busy),
        Err(TryLockError::Error(cause)) if is_unsupported(&cause) => Ok(Lock::Unsupported),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

/// The files that `pattern` matches from `folder`, each with its path from there.
pub fn files_matching(folder: &Path, pattern: &str) -> Vec<(String, PathBuf)> {
    let without_dots = |path: &Path| -> PathBuf {
        path.components().filter(|&part| part != Component::CurDir).collect()
    };
    let folder = without_dots(folder);
    // A file's own name may hold brackets.
    let literal = folder.join(pattern).is_file().then(|| glob::Pattern::escape(pattern));
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy()))
        .join(literal.as_deref().unwrap_or(pattern));
    let paths = glob::glob(&whole.to_string_lossy()).into_iter().flatten().flatten();
    let files = paths.filter(|path| path.is_file()).map(|file| without_dots(&file));
    files.map(|file| (portable(file.strip_prefix(&folder).unwrap_or(&file)), file)).collect()
}
