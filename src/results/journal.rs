//! Files that grow as a run goes on. A CSV file never holds a part of a row for long.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use super::csv_file::{FileStart, RowWriter, Rows, lines, whole_lines_length};
use super::locked_folder::LockedFolder;
use super::own_files::ERROR_LOG;
use super::rows::{GameRow, Row};
use crate::error::{Error, Result};
use crate::os::files;
use crate::player::Termination;

/// The size at which the error log takes no more, so that a talkative engine cannot fill the disk.
const MAX_ERROR_LOG_BYTES: u64 = 1 << 20;

/// Rows as text. Making it is the slow part of writing them, and needs no lock.
pub struct Lines<R>(Vec<u8>, PhantomData<R>);

impl<R: Row> Lines<R> {
    /// The lines of these rows.
    pub fn of(rows: &[R]) -> Self {
        Self(lines(|writer| rows.iter().try_for_each(|row| row.write(writer))), PhantomData)
    }
}

/// A CSV file, open for appending.
pub struct Journal<R> {
    path: PathBuf,
    file: File,
    length: u64,
    row: PhantomData<R>,
}

impl<R: Row> Journal<R> {
    /// Opens the file, creating it or cutting off a torn last line if need be.
    /// Unless it is new, [`tidy`] must have passed it.
    pub fn open(locked: &LockedFolder) -> Result<Self> {
        let path = locked.path().join(R::FILE);
        let failed = |cause| Error::io("write", &path, &cause);
        // Not `append`, since Windows cannot shorten a file that was opened so.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(failed)?;
        let length = whole_lines_length(&file).map_err(failed)?;
        cut(&file, length).map_err(failed)?;
        let mut journal = Self { path, file, length, row: PhantomData };
        if length == 0 {
            journal.append(&Lines(R::columns(locked.path())?.header(), PhantomData))?;
        }
        Ok(journal)
    }

    /// Appends all of the lines, or none.
    pub fn append(&mut self, lines: &Lines<R>) -> Result<()> {
        self.length += lines.0.len() as u64;
        self.file.write_all(&lines.0).map_err(|cause| {
            self.take_back(lines);
            Error::io("write", &self.path, &cause)
        })
    }

    /// Removes the lines that were appended last.
    pub fn take_back(&mut self, lines: &Lines<R>) {
        self.length -= lines.0.len() as u64;
        // If even this fails, the next run's recovery removes them.
        let _ = cut(&self.file, self.length);
    }

    /// Waits until the rows would survive a power cut.
    pub fn close(self) -> Result<()> {
        files::sync(&self.file).map_err(|cause| Error::io("write", &self.path, &cause))
    }
}

/// Shortens `file` to `length`, and moves to its end.
fn cut(mut file: &File, length: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(length))?;
    file.set_len(length)
}

/// Makes a file fit for appending: only the rows to `keep`, just as plybench writes them.
///
/// `rows` reads the file. If a spreadsheet has changed its columns or separators, the changed file
/// is kept beside it under the name returned. An earlier plybench's file gains the newer columns.
pub fn tidy<R: Row>(
    locked: &LockedFolder,
    rows: impl Fn() -> Result<Rows<R>>,
    keep: impl Fn(&R) -> bool,
) -> Result<Option<PathBuf>> {
    let path = locked.path().join(R::FILE);
    if !path.exists() {
        return Ok(None);
    }
    let failed = |cause| Error::io("read", &path, &cause);
    let kept = || Ok(rows()?.filter(|row| row.as_ref().map_or(true, &keep)));

    let columns = R::columns(locked.path())?;
    let mut counter = RowWriter::new(ByteCount(columns.header().len()));
    for row in kept()? {
        row?.write(&mut counter).map_err(failed)?;
    }
    let ByteCount(length) = counter.finish().map_err(failed)?;
    let file = File::open(&path).map_err(failed)?;
    let start = FileStart::of(&file, &columns).map_err(failed)?;
    if start == FileStart::Current && whole_lines_length(&file).map_err(failed)? == length as u64 {
        return Ok(None);
    }
    drop(file);
    let copy = (start == FileStart::Edited).then(|| keep_copy(&path)).transpose()?;
    locked.write_rows(kept()?)?;
    Ok(copy)
}

/// Counts the bytes that it is given.
struct ByteCount(usize);

impl Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Copies a file that another program has saved, and returns the copy's name.
fn keep_copy(path: &Path) -> Result<PathBuf> {
    let mut names = (1..).map(|number| path.with_extension(format!("edited-{number}.csv")));
    let copy = names.find(|name: &PathBuf| !name.exists()).unwrap_or_default();
    fs::copy(path, &copy).map_err(|cause| Error::io("write", &copy, &cause))?;
    Ok(copy)
}

/// Appends the error output of the first and the second player of `game` to the log in `folder`.
pub fn log_engine_errors(folder: &Path, game: &GameRow, outputs: [Vec<u8>; 2]) {
    // Half is kept for the games that went wrong, which are those that somebody will look up.
    let is_normal = matches!(game.termination, Termination::Normal | Termination::Adjudicated);
    let room = if is_normal { MAX_ERROR_LOG_BYTES / 2 } else { MAX_ERROR_LOG_BYTES };
    for (player, output) in [&game.first, &game.second].into_iter().zip(outputs) {
        if !output.is_empty() {
            let title = format!("== game {} ({}), {player} ==\n", game.game_id, game.termination);
            let entry = [title.as_bytes(), output.trim_ascii_end(), b"\n"].concat();
            // It is only an aid, and no reason to end a run.
            let _ = append(&folder.join(ERROR_LOG), &entry, room);
        }
    }
}

fn append(path: &Path, entry: &[u8], room: u64) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    if file.metadata()?.len() + entry.len() as u64 <= room { file.write_all(entry) } else { Ok(()) }
}
