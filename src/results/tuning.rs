//! `tuning.csv`, open for appending.

use std::path::PathBuf;

use super::folder::Folder;
use super::journal::{Journal, Lines, tidy};
use super::locked_folder::LockedFolder;
use super::rows::TuningRow;
use crate::config::Tuning;
use crate::error::Result;

/// `tuning.csv`, open for appending.
pub struct TuningJournal(Journal<TuningRow>);

impl TuningJournal {
    /// Keeps only `rows`. If another program had changed the file's columns, that file is kept
    /// under the name returned.
    pub fn open(
        locked: &LockedFolder,
        _: &Tuning,
        rows: &[TuningRow],
    ) -> Result<(Self, Option<PathBuf>)> {
        let folder = Folder::open(locked.path())?;
        let played = rows.last().map_or(0, |row| row.pairs);
        let copy = tidy(locked, || folder.rows(), |row: &TuningRow| row.pairs <= played)?;
        Ok((Self(Journal::open(locked)?), copy))
    }

    /// Appends a step.
    pub fn append(&mut self, row: &TuningRow) -> Result<()> {
        self.0.append(&Lines::of(std::slice::from_ref(row)))
    }

    /// Waits until the rows would survive a power cut.
    pub fn close(self) -> Result<()> {
        self.0.close()
    }
}
