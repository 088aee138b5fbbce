//! A results folder that is locked for writing.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::backup;
use super::csv_file::RowWriter;
use super::error_log::ErrorOutput;
use super::manifest::Manifest;
use super::own_files::{
    CLOSING_MATCH, ERROR_LOG, EXCHANGE_LOG, Purpose, TUNED_FILE, check_room, files_of_rows,
    is_run_file, own_files,
};
use super::rows::Row;
use super::watch::Watch;
use crate::config::StoredPlan;
use crate::error::{Error, Result};
use crate::os::files::{self, Lock, RemovedFiles, Replacement};

/// A file and not the folder itself, because NFS locks only what is open for writing.
const LOCK_FILE: &str = ".lock";

/// A results folder that no other process may write to while this value lives.
#[derive(Debug)]
pub struct LockedFolder {
    path: PathBuf,
    removed: Mutex<RemovedFiles>,
    watch: Watch,
    _lock: File,
}

impl LockedFolder {
    /// Creates and locks the folder. It is refused if a run of `plan` would write over a file that
    /// is not plybench's.
    pub fn take(path: &Path, plan: &StoredPlan) -> Result<Self> {
        Self::take_under(Watch::default(), path, plan)
    }

    /// Creates and locks the folder of the closing match, which is watched together with this one.
    pub fn take_closing_match(&self, plan: &StoredPlan) -> Result<Self> {
        self.watch.check()?;
        Self::take_under(self.watch.clone(), &self.path.join(CLOSING_MATCH), plan)
    }

    fn take_under(watch: Watch, path: &Path, plan: &StoredPlan) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::Input(format!("{} is a file, not a folder", path.display())));
        }
        fs::create_dir_all(path).map_err(|cause| Error::io("create", path, &cause))?;
        let locked =
            Self { path: path.into(), removed: Mutex::default(), watch, _lock: lock(path)? };
        if locked.holds_run() {
            backup::roll_back(path)?;
        }
        check_room(path, plan)?;
        files::remove_stale_temporaries(path, is_run_file);
        if locked.holds_run() {
            for name in files_of_rows(plan).chain([Manifest::FILE]) {
                locked.watch.change(&path.join(name), || Ok(()))?;
            }
        }
        Ok(locked)
    }

    /// What tells whether the run's files are still as plybench left them.
    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a run has been started in the folder.
    pub fn holds_run(&self) -> bool {
        Manifest::is_in(&self.path)
    }

    /// Removes the rows and the report. `run.toml` stays until it is replaced, so that the folder
    /// is known as plybench's even if this is cut short.
    pub fn clear(&self) -> Result<()> {
        self.remove(&[Purpose::Report, Purpose::Players, Purpose::Run])
    }

    /// Removes the report, which new rows would make wrong.
    pub fn clear_report(&self) -> Result<()> {
        self.remove(&[Purpose::Report])
    }

    /// Removes the report, and all that depends on who the players are.
    pub fn clear_rows(&self) -> Result<()> {
        self.remove(&[Purpose::Report, Purpose::Players])
    }

    fn remove(&self, purposes: &[Purpose]) -> Result<()> {
        let mut removed = self.removed.lock();
        for path in own_files(&self.path, purposes) {
            let failed = |cause| Error::io("remove", &path, &cause);
            self.watch.change(&path, || removed.remove(&path).map_err(failed))?;
        }
        Ok(())
    }

    /// Writes `run.toml`.
    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write(Manifest::FILE, &manifest.text()?)
    }

    /// Writes `tuned.toml`.
    pub fn write_tuned(&self, config: &str) -> Result<()> {
        self.write(TUNED_FILE, config)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path.join(name);
        let failed = |cause| Error::io("write", &path, &cause);
        self.watch.change(&path, || files::replace_file(&path, text.as_bytes()).map_err(failed))
    }

    /// Puts these outputs of failed starts in `engine-errors.log`, in the place of earlier ones.
    pub fn replace_start_errors(&self, outputs: &[ErrorOutput]) -> Result<()> {
        let (earlier, of_games): (Vec<_>, Vec<_>) = ErrorOutput::read_all(&self.path)
            .unwrap_or_default()
            .into_iter()
            .partition(|output| output.game_id == ErrorOutput::START);
        if earlier.is_empty() && outputs.is_empty() {
            return Ok(());
        }
        self.write_error_log(outputs.iter().cloned().chain(of_games))
    }

    /// Writes `engine-errors.log`, unless that would only create an empty file.
    pub fn write_error_log(&self, outputs: impl Iterator<Item = ErrorOutput>) -> Result<()> {
        let path = self.path.join(ERROR_LOG);
        let entries: Vec<u8> = outputs.flat_map(|output| output.entry()).collect();
        if entries.is_empty() && !path.exists() {
            return Ok(());
        }
        files::replace_file(&path, &entries).map_err(|cause| Error::io("write", &path, &cause))
    }

    /// Copies `engines.log` from the folder `source`, if that has one, with each line edited.
    pub fn copy_exchange_log(&self, source: &Path, edit: &dyn Fn(&str) -> String) -> Result<()> {
        let source = source.join(EXCHANGE_LOG);
        if !source.exists() {
            return Ok(());
        }
        let path = self.path.join(EXCHANGE_LOG);
        let copy = || -> io::Result<()> {
            let mut file = Replacement::open(&path)?;
            for line in BufReader::new(File::open(&source)?).split(b'\n') {
                writeln!(file, "{}", edit(&String::from_utf8_lossy(&line?)))?;
            }
            file.commit()
        };
        copy().map_err(|cause| Error::io("write", &path, &cause))
    }

    /// Replaces one of the CSV files with these rows.
    pub fn write_rows<R: Row>(&self, rows: impl IntoIterator<Item = Result<R>>) -> Result<()> {
        self.replace_rows(&mut rows.into_iter())
    }

    /// The iterator's type is erased, so that this is compiled once for each kind of row.
    fn replace_rows<R: Row>(&self, rows: &mut dyn Iterator<Item = Result<R>>) -> Result<()> {
        let path = self.path.join(R::FILE);
        let failed = |cause| Error::io("write", &path, &cause);
        let mut file = Replacement::open(&path).map_err(failed)?;
        file.write_all(&R::columns(&self.path)?.header()).map_err(failed)?;
        let mut writer = RowWriter::new(file);
        for row in rows {
            row?.write(&mut writer).map_err(failed)?;
        }
        let file = writer.finish().map_err(failed)?;
        self.watch.change(&path, || file.commit().map_err(failed))
    }
}

impl Drop for LockedFolder {
    fn drop(&mut self) {
        let path = self.path.join(LOCK_FILE);
        // A file of that name with anything in it is somebody else's.
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            // A lock file that stays behind does no harm.
            let _ = fs::remove_file(path);
        }
    }
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK_FILE);
    let failed = |cause| Error::io("lock", &path, &cause);
    loop {
        let file = files::open_lock_file(&path).map_err(failed)?;
        // Some cluster file systems have no locks, and a run is still wanted there.
        if files::try_lock(&file).map_err(failed)? == Lock::Busy {
            let folder = folder.display();
            return Err(Error::Input(format!("another plybench process is using {folder}")));
        }
        // The last owner may have removed the file between the opening and the locking.
        if files::is_at(&file, &path).map_err(failed)? {
            return Ok(file);
        }
    }
}
