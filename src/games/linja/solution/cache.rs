//! The folder in which solutions are kept, and solving into it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::arrangements::{Arrangements, Scope};
use super::induction::Induction;
use super::table::{Damaged, Table, Writer, file_size};
use crate::console::tell;
use crate::error::{Error, Result};
use crate::os::files::{self, Lock};
use crate::os::{available_memory, cores};
use crate::search::Stop;

const LOCK_POLL: Duration = Duration::from_millis(50);

/// How much of a cached table is checked before its first use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    /// The table's version and its size.
    Quick,
    /// Every byte.
    Thorough,
}

/// The cache folder, which need not exist yet.
pub struct Cache(PathBuf);

impl Cache {
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// `PLYBENCH_CACHE`, or else a folder in the platform's cache.
    pub fn locate() -> Result<Self> {
        let chosen = std::env::var_os("PLYBENCH_CACHE").filter(|folder| !folder.is_empty());
        let folder =
            chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("plybench")));
        folder.map(Self::at).ok_or_else(|| {
            Error::Failure("this system names no cache folder; set PLYBENCH_CACHE to one".into())
        })
    }

    pub fn path(&self, scope: Scope) -> PathBuf {
        self.0.join(match scope {
            Scope::Endgames => "linja-endgames.table",
            Scope::Whole => "linja.table",
        })
    }

    /// The table of a scope, solved first if it is missing or damaged.
    pub fn load(&self, scope: Scope, check: Check, stop: &Stop) -> Result<Table> {
        if let Some(Ok(table)) = self.open(scope, check)? {
            return Ok(table);
        }
        let lock = self.lock(stop)?;
        let path = self.path(scope);
        let failed = |cause| Error::io("write", &path, &cause);
        let target = files::follow_links(&path).map_err(failed)?;
        let mode = target.metadata().map(|old| old.permissions()).ok();
        // Another process may have solved it in the meantime.
        match self.open(scope, Check::Thorough)? {
            Some(Ok(table)) => return Ok(table),
            Some(Err(Damaged)) => {
                tell(&format!(
                    "warning: {} is damaged or from another version, and will be rebuilt",
                    path.display()
                ));
                files::remove_file(&path).map_err(|cause| Error::io("remove", &path, &cause))?;
            }
            None => {}
        }
        let partial = target.with_extension(match lock {
            // The name is fixed, so what a killed process left is overwritten and does not pile up.
            Some(_) => "partial".into(),
            None => format!("partial-{}", std::process::id()),
        });
        let solved = self.solve(scope, &partial, stop).and_then(|()| {
            if let Some(mode) = mode {
                fs::set_permissions(&partial, mode).map_err(failed)?;
            }
            fs::rename(&partial, &target).map_err(failed)
        });
        if solved.is_err() {
            let _ = fs::remove_file(&partial);
        }
        solved?;
        self.open(scope, check)?.and_then(|table| table.ok()).ok_or_else(|| self.unreliable(scope))
    }

    /// What solving takes, in words.
    pub fn cost(&self, arrangements: &Arrangements) -> String {
        format!(
            "Solving Linja's {} positions is done once. It takes under a minute on two cores, \
             {} of memory, and {} of disk in {}.",
            HumanCount(arrangements.pair_count()),
            megabytes(Induction::new(arrangements).memory()),
            megabytes(file_size(arrangements)),
            self.0.display()
        )
    }

    /// The error for a table that is damaged again as soon as it is rebuilt.
    pub fn unreliable(&self, scope: Scope) -> Error {
        Error::Failure(format!(
            "{} does not read back as it was written; set PLYBENCH_CACHE to another disk",
            self.path(scope).display()
        ))
    }

    fn open(
        &self,
        scope: Scope,
        check: Check,
    ) -> Result<Option<std::result::Result<Table, Damaged>>> {
        let path = self.path(scope);
        match Table::open(&path, scope) {
            Ok(Ok(table)) if check == Check::Thorough => Ok(Some(table.check().map(|()| table))),
            Ok(table) => Ok(Some(table)),
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(cause) => Err(Error::io("read", &path, &cause)),
        }
    }

    /// Waits until no other process is solving. The lock lasts as long as the returned file;
    /// there is none if the file system has no locks.
    fn lock(&self, stop: &Stop) -> Result<Option<File>> {
        let path = self.0.join("linja.lock");
        let file = fs::create_dir_all(&self.0)
            .and_then(|()| files::open_lock_file(&path))
            .map_err(|cause| {
                Error::Failure(format!(
                    "cannot write in {}: {cause}; set PLYBENCH_CACHE to another folder",
                    self.0.display()
                ))
            })?;
        let mut has_waited = false;
        while !stop.is_requested() {
            match files::try_lock(&file).map_err(|cause| Error::io("lock", &path, &cause))? {
                Lock::Taken => return Ok(Some(file)),
                Lock::Unsupported => return Ok(None),
                Lock::Busy if has_waited => std::thread::sleep(LOCK_POLL),
                Lock::Busy => {
                    tell("Waiting for another plybench, which is solving Linja.");
                    has_waited = true;
                }
            }
        }
        Err(Error::Interrupted)
    }

    fn solve(&self, scope: Scope, path: &Path, stop: &Stop) -> Result<()> {
        let failed = |cause: io::Error| Error::io("write", path, &cause);
        let arrangements = Arrangements::new(scope);
        let induction = Induction::new(&arrangements);
        let mut writer = Writer::create(path, &arrangements).map_err(failed)?;
        check_room(files::folder_of(path), file_size(&arrangements), induction.memory())?;
        let bar = match scope {
            // The endgames take a moment and a few megabytes, which is not worth a word.
            Scope::Endgames => ProgressBar::hidden(),
            Scope::Whole => {
                tell(&self.cost(&arrangements));
                progress_bar(arrangements.pair_count())
            }
        };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(cores()).build().map_err(|cause| {
                Error::Failure(format!("cannot start the threads that solve Linja: {cause}"))
            })?;
        pool.install(|| {
            induction.run(|tiles| {
                tiles.iter().try_for_each(|tile| writer.write(tile)).map_err(failed)?;
                bar.inc(tiles.iter().map(|tile| tile.margins.len() as u64).sum());
                if stop.is_requested() { Err(Error::Interrupted) } else { Ok(()) }
            })
        })?;
        writer.finish().map_err(failed)
    }
}

/// A bar that is drawn only on a terminal, and clears itself when dropped.
fn progress_bar(positions: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::new(positions).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Refuses work that is sure not to fit. What the system does not tell is taken to be enough.
fn check_room(folder: &Path, disk: u64, memory: u64) -> Result<()> {
    if let Some(free) = files::free_space(folder).filter(|&free| free < disk) {
        return Err(Error::Failure(format!(
            "too little disk to solve Linja: it needs {}, and {} has {} free; \
             set PLYBENCH_CACHE to a folder with more room",
            megabytes(disk),
            folder.display(),
            megabytes(free)
        )));
    }
    if let Some(limit) = files::size_limit().filter(|&limit| limit < disk) {
        return Err(Error::Failure(format!(
            "too little disk to solve Linja: it needs a file of {}, and `ulimit -f` allows {}",
            megabytes(disk),
            megabytes(limit)
        )));
    }
    // Linux grants memory that it lacks and kills the process later, so it is asked beforehand.
    match available_memory().filter(|&free| free < memory) {
        Some(free) => Err(Error::Failure(format!(
            "too little memory to solve Linja: it needs {}, and {} are available",
            megabytes(memory),
            megabytes(free)
        ))),
        None => Ok(()),
    }
}

/// A size in words.
fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1_000_000))
}
