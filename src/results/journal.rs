//! Files that grow as a run goes on. A CSV file never holds a part of a row for long.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use super::csv_file::{FileStart, RowWriter, Rows, lines, whole_lines_length};
use super::locked_folder::LockedFolder;
use super::rows::Row;
use super::watch::Watch;
use crate::error::{Error, Result};
use crate::os::files;

/// Rows as text. Making it is the slow part of writing them, and needs no lock.
pub struct Lines<R>(Vec<u8>, PhantomData<R>);

impl<R: Row> Lines<R> {
    /// The lines of these rows.
    pub fn of(rows: &[R]) -> Self {
        Self(lines(|writer| rows.iter().try_for_each(|row| row.write(writer))), PhantomData)
    }

    /// The lines, for [`Rows::of_text`].
    pub fn into_text(self) -> String {
        String::from_utf8(self.0).expect("every cell is text")
    }
}

/// A CSV file, open for appending.
pub struct Journal<R> {
    path: PathBuf,
    file: File,
    length: u64,
    watch: Watch,
    row: PhantomData<R>,
}

impl<R: Row> Journal<R> {
    /// Opens the file, creating it or cutting off a torn last line if need be.
    /// Unless the file is new, [`tidy`] must have passed it.
    pub fn open(locked: &LockedFolder) -> Result<Self> {
        let path = locked.path().join(R::FILE);
        let watch = locked.watch().clone();
        let failed = |cause| Error::io("write", &path, &cause);
        watch.change(&path, || cut_torn_line(&path).map_err(failed))?;
        // In any other mode, a write after another program's cut would fill the gap with zeros.
        let file = File::options().read(true).append(true).open(&path).map_err(failed)?;
        let length = file.metadata().map_err(failed)?.len();
        let mut journal = Self { path, file, length, watch, row: PhantomData };
        if length == 0 {
            journal.append(&Lines(R::columns(locked.path())?.header(), PhantomData))?;
        }
        Ok(journal)
    }

    /// Appends all of the lines, or none.
    pub fn append(&mut self, lines: &Lines<R>) -> Result<()> {
        // Rows after a cut would have no header, or begin in the middle of a line.
        if self.file.seek(SeekFrom::End(0)).ok() != Some(self.length) {
            self.watch.check()?;
        }
        self.watch.extend(&self.path, || {
            if let Err(cause) = self.file.write_all(&lines.0) {
                // If even this fails, the next run's recovery removes the torn line.
                let _ = cut(&self.path, self.length);
                return Err(Error::io("write", &self.path, &cause));
            }
            self.length += lines.0.len() as u64;
            Ok(self.length)
        })
    }

    /// Removes the lines that were appended last.
    pub fn take_back(&mut self, lines: &Lines<R>) {
        self.length -= lines.0.len() as u64;
        let failed = |cause| Error::io("write", &self.path, &cause);
        // If this fails, the next run's recovery removes them.
        let _ = self.watch.change(&self.path, || cut(&self.path, self.length).map_err(failed));
    }

    /// Waits until the rows would survive a power cut.
    pub fn close(self) -> Result<()> {
        files::sync(&self.file).map_err(|cause| Error::io("write", &self.path, &cause))?;
        self.watch.check()
    }
}

/// Shortens the file at `path`. Windows cannot do that through a file that is open for appending.
fn cut(path: &Path, length: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(length)
}

/// Leaves only whole lines in the file at `path`, which is created if it is missing.
fn cut_torn_line(path: &Path) -> io::Result<()> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.set_len(whole_lines_length(&file)?)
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
