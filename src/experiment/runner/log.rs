//! The log of an experiment: a CSV file of rows, and perhaps one of their details.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::progress::Console;
use crate::error::Result;
use crate::results::{Folder, Journal, Lines, LockedFolder, Row, Watch, tidy};

/// How long a fault waits to be stored. A shutdown may reach an engine before it reaches plybench.
pub const FAULT_DELAY: Duration = Duration::from_secs(1);

/// The row type of an experiment's log.
pub trait Logged: Row + Send + 'static {
    /// Rows of a second file that belong to a row, as turns belong to a game. It is `Self` in a log
    /// that has one file.
    type Detail: Row + Send + 'static;

    /// The stored rows, in an order in which they can be recorded, and which entries a crash has left
    /// whole.
    fn stored(folder: &Folder) -> Result<(impl Iterator<Item = Result<Self>>, WholeEntries)>;

    /// The number by which [`WholeEntries`] knows the row.
    fn number(&self) -> u64 {
        0
    }

    /// The number by which [`WholeEntries`] knows a detail.
    fn number_of(_detail: &Self::Detail) -> u64 {
        0
    }
}

/// What one finished piece of work adds to the log.
pub struct Entry<R: Logged> {
    pub row: R,
    pub details: Vec<R::Detail>,
    /// Whether a player failed in it, which a shutdown under way may have caused.
    pub has_fault: bool,
}

/// The numbers of the entries that are on disk with all their parts.
pub struct WholeEntries {
    last: u64,
    /// Entries whose row or some of whose details are missing.
    pub torn: HashSet<u64>,
    /// How many of the torn entries have a row, as after a power cut.
    pub damaged: usize,
}

impl WholeEntries {
    pub fn all() -> Self {
        Self::up_to(u64::MAX)
    }

    pub fn up_to(last: u64) -> Self {
        Self { last, torn: HashSet::new(), damaged: 0 }
    }

    pub fn has(&self, number: u64) -> bool {
        number <= self.last && !self.torn.contains(&number)
    }
}

/// Removes from the log's files all that is not of a `whole` entry.
pub fn repair<R: Logged>(
    whole: &WholeEntries,
    folder: &Folder,
    locked: &LockedFolder,
    console: Console,
) -> Result<()> {
    if whole.damaged > 0 {
        let count = whole.damaged;
        console.warn(&format!("games that lack some of their turns are played again: {count}"));
    }
    let mut copies: Vec<PathBuf> = Vec::new();
    copies.extend(tidy(locked, || folder.rows(), |row: &R| whole.has(row.number()))?);
    if has_details::<R>() {
        copies.extend(tidy(locked, || folder.rows(), |detail| whole.has(R::number_of(detail)))?);
    }
    for copy in copies {
        console.warn(&format!("another program saved a file; it is kept as {}", copy.display()));
    }
    Ok(())
}

fn has_details<R: Logged>() -> bool {
    R::Detail::FILE != R::FILE
}

/// A log that is open for appending.
pub struct Log<R: Logged> {
    rows: Journal<R>,
    details: Option<Journal<R::Detail>>,
    /// A fault that may not be stored yet, and all later entries, since they may depend on it.
    /// Each has the time from which it may be stored.
    held: VecDeque<(Instant, Entry<R>)>,
    watch: Watch,
}

impl<R: Logged> Log<R> {
    pub fn open(locked: &LockedFolder) -> Result<Self> {
        let details = has_details::<R>().then(|| Journal::open(locked)).transpose()?;
        let watch = locked.watch().clone();
        Ok(Self { rows: Journal::open(locked)?, details, held: VecDeque::new(), watch })
    }

    pub fn append(&mut self, entry: Entry<R>) -> Result<()> {
        if !entry.has_fault && self.held.is_empty() {
            return self.store(entry);
        }
        let delay = if entry.has_fault { FAULT_DELAY } else { Duration::ZERO };
        self.held.push_back((Instant::now() + delay, entry));
        Ok(())
    }

    /// Stores the held entries that have waited long enough. It fails if a file of the run has been
    /// lost, so it is called often, even while no entry comes.
    pub fn store_due(&mut self) -> Result<()> {
        self.watch.check()?;
        let now = Instant::now();
        while let Some((_, entry)) = self.held.pop_front_if(|(due, _)| *due <= now) {
            self.store(entry)?;
        }
        Ok(())
    }

    pub fn is_holding_entries(&self) -> bool {
        !self.held.is_empty()
    }

    /// Waits until the rows would survive a power cut.
    pub fn close(self) -> Result<()> {
        if let Some(details) = self.details {
            details.close()?;
        }
        self.rows.close()
    }

    /// Writes the details and then the row, which is what makes the entry count.
    fn store(&mut self, entry: Entry<R>) -> Result<()> {
        let row = Lines::of(&[entry.row]);
        let Some(journal) = &mut self.details else { return self.rows.append(&row) };
        let details = Lines::of(&entry.details);
        journal.append(&details)?;
        self.rows.append(&row).inspect_err(|_| journal.take_back(&details))
    }
}
