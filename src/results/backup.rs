//! A copy of a run, which lets a change of several files take effect wholly or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::own_files::{Purpose, own_files};
use crate::error::{Error, Result};
use crate::os::files::{Replacement, remove_file, sync_folder};

/// The copy's name while it is being made or removed.
const PARTIAL: &str = ".amending-partial";
/// The copy's name while the run is being changed. Whoever next locks the folder undoes that change.
const PENDING: &str = ".amending";
/// The copy's name afterwards, before a number.
const KEPT: &str = "before-amend-";

/// The copy of a run that is being changed.
pub struct Backup {
    folder: PathBuf,
    /// Where the copy is now. It is a results folder itself.
    pub path: PathBuf,
    /// Where [`Backup::commit`] puts the copy.
    pub kept_as: PathBuf,
}

impl Backup {
    /// Copies the run in `folder`, which the caller has locked.
    pub fn make(folder: &Path) -> Result<Self> {
        let partial = folder.join(PARTIAL);
        let path = folder.join(PENDING);
        fs::create_dir(&partial).map_err(|cause| Error::io("create", &partial, &cause))?;
        copy_run(folder, &partial)?;
        rename(&partial, &path)?;
        // The numbers give the order, so that of a removed copy is not used again.
        let last = numbered_copies(folder).into_keys().max().unwrap_or(0);
        let kept_as = folder.join(format!("{KEPT}{}", u64::from(last) + 1));
        Ok(Self { folder: folder.into(), path, kept_as })
    }

    /// The copies that changes have left in `folder`, the oldest first.
    pub fn kept_in(folder: &Path) -> Vec<PathBuf> {
        numbered_copies(folder).into_values().collect()
    }

    /// Makes the change final.
    pub fn commit(self) -> Result<()> {
        rename(&self.path, &self.kept_as)?;
        // The rename must be on disk before any new game is, or a power cut would undo those too.
        sync_folder(&self.folder).map_err(|cause| Error::io("write", &self.folder, &cause))
    }
}

/// Puts back the run in `folder` if a change of it was cut short.
pub(super) fn roll_back(folder: &Path) -> Result<()> {
    let partial = folder.join(PARTIAL);
    let pending = folder.join(PENDING);
    if pending.exists() {
        // The rows go first, so that none is ever read under the wrong `run.toml`.
        for file in own_files(folder, &[Purpose::Players]) {
            remove_file(&file).map_err(|cause| Error::io("remove", &file, &cause))?;
        }
        copy_run(&pending, folder)?;
        rename(&pending, &partial)?;
    }
    if partial.exists() {
        fs::remove_dir_all(&partial).map_err(|cause| Error::io("remove", &partial, &cause))?;
    }
    Ok(())
}

fn numbered_copies(folder: &Path) -> BTreeMap<u32, PathBuf> {
    let numbered = |entry: fs::DirEntry| {
        let number = entry.file_name().to_str()?.strip_prefix(KEPT)?.parse().ok()?;
        Some((number, entry.path()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(numbered).collect()
}

fn copy_run(from: &Path, to: &Path) -> Result<()> {
    // `games.csv` comes last, since its rows are what makes the others count.
    let mut files = own_files(from, &[Purpose::Players]);
    files.push(from.join(Manifest::FILE));
    for file in files.into_iter().rev().filter(|file| file.exists()) {
        let target = to.join(file.file_name().unwrap_or_default());
        let copy = || {
            let mut replacement = Replacement::open(&target)?;
            io::copy(&mut File::open(&file)?, &mut replacement)?;
            replacement.commit()
        };
        copy().map_err(|cause| Error::io("write", &target, &cause))?;
    }
    Ok(())
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| Error::io("create", to, &cause))
}
