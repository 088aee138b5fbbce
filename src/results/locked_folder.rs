//! A results folder that is locked for writing.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::backup;
use super::csv_file::RowWriter;
use super::engine_log::EXCHANGE_LOG;
use super::layout::{CLOSING_MATCH, MEMORY_COPY, TUNED_FILE, TUNING_FILE, run_files};
use super::manifest::Manifest;
use super::rows::{Row, TuningFault};
use crate::error::{Error, Result};
use crate::os::files::{self, Lock, RemovedFiles, Replacement};

/// A file and not the folder itself, because NFS locks only what is open for writing.
const LOCK_FILE: &str = ".lock";

/// A results folder that no other process may write to while this value lives.
#[derive(Debug)]
pub struct LockedFolder {
    path: PathBuf,
    /// The files that a report may have left there, as far as they exist.
    report_files: fn(&Path) -> Vec<PathBuf>,
    removed: RefCell<RemovedFiles>,
    _lock: File,
}

impl LockedFolder {
    /// Creates and locks the folder. It is refused if a run would overwrite somebody else's file.
    pub fn take(path: &Path, report_files: fn(&Path) -> Vec<PathBuf>) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Error::Input(format!("{} is a file, not a folder", path.display())));
        }
        fs::create_dir_all(path).map_err(|cause| Error::io("create", path, &cause))?;
        let locked = Self {
            path: path.into(),
            report_files,
            removed: RefCell::default(),
            _lock: lock(path)?,
        };
        let own = [locked.files(), vec![path.join(Manifest::FILE)]].concat();
        match own.iter().find(|file| file.exists()).filter(|_| !Manifest::is_in(path)) {
            None => {
                let is_own =
                    |name: &str| name.starts_with(MEMORY_COPY) || own.contains(&path.join(name));
                files::remove_stale_temporaries(path, is_own);
                backup::roll_back(path).map(|()| locked)
            }
            Some(file) => Err(Error::Input(format!(
                "{} is in the way, and no run.toml shows that plybench wrote it; \
                 move it or choose another --out",
                file.display()
            ))),
        }
    }

    /// Creates and locks the folder of its closing match.
    pub fn take_closing_match(&self) -> Result<Self> {
        Self::take(&self.path.join(CLOSING_MATCH), self.report_files)
    }

    /// Writes `tuned.toml`.
    pub fn write_tuned(&self, config: &str) -> Result<()> {
        let path = self.path.join(TUNED_FILE);
        files::replace_file(&path, config.as_bytes())
            .map_err(|cause| Error::io("write", &path, &cause))
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a run has been started in it.
    pub fn holds_run(&self) -> bool {
        self.path.join(Manifest::FILE).exists()
    }

    /// Removes the rows and the report. `run.toml` stays until it is replaced, so that the folder
    /// is known as plybench's even if this is cut short.
    pub fn clear(&self) -> Result<()> {
        self.remove(&self.files())
    }

    /// Removes the report, which new rows would make wrong.
    pub fn clear_report(&self) -> Result<()> {
        self.remove(&(self.report_files)(&self.path))
    }

    /// Removes the report, and all that depends on who the players are.
    pub fn clear_rows(&self) -> Result<()> {
        self.clear_report()?;
        self.remove(&run_files(&self.path))
    }

    /// Writes `run.toml`.
    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        let path = self.path.join(Manifest::FILE);
        files::replace_file(&path, manifest.text()?.as_bytes())
            .map_err(|cause| Error::io("write", &path, &cause))
    }

    /// Replaces one of the CSV files with these rows.
    pub fn write_rows<R: Row>(&self, rows: impl IntoIterator<Item = Result<R>>) -> Result<()> {
        let path = self.path.join(R::FILE);
        let failed = |cause| Error::io("write", &path, &cause);
        let mut file = Replacement::open(&path).map_err(failed)?;
        file.write_all(&R::columns(&self.path)?.header()).map_err(failed)?;
        let mut writer = RowWriter::new(file);
        for row in rows {
            row?.write(&mut writer).map_err(failed)?;
        }
        writer.finish().and_then(Replacement::commit).map_err(failed)
    }

    fn remove(&self, paths: &[PathBuf]) -> Result<()> {
        let mut removed = self.removed.borrow_mut();
        paths.iter().try_for_each(|path| {
            removed.remove(path).map_err(|cause| Error::io("remove", path, &cause))
        })
    }

    fn files(&self) -> Vec<PathBuf> {
        let files_in = |folder: &Path| {
            let others = [TUNING_FILE, TuningFault::FILE, TUNED_FILE, EXCHANGE_LOG]
                .map(|name| folder.join(name));
            [(self.report_files)(folder), run_files(folder), others.into()].concat()
        };
        let (mut files, closing) = (files_in(&self.path), self.path.join(CLOSING_MATCH));
        if closing.is_dir() {
            files.extend(files_in(&closing).into_iter().chain([closing.join(Manifest::FILE)]));
        }
        files
    }
}

impl Drop for LockedFolder {
    fn drop(&mut self) {
        // A lock file that stays behind does no harm.
        let _ = fs::remove_file(self.path.join(LOCK_FILE));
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
