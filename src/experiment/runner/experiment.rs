//! What the runner asks of an experiment, and how one is resumed.

use super::log::{Entry, Logged, repair};
use super::progress::{Console, Status};
use super::task::Task;
use crate::error::{Error, Result};
use crate::results::{Folder, LockedFolder};

/// A tournament, a scaling experiment or a tuning. It never waits, stores or retries.
pub trait Experiment: Send {
    type Task: Task;
    type Row: Logged;

    /// What to do next. No task is given twice, and none whose row has been recorded.
    fn next(&mut self) -> Result<Next<Self::Task>>;

    /// The entries of the log that a task's outcome completes. Each is then recorded, in order.
    fn entries(&mut self, outcome: Outcome<Self>) -> Vec<Entry<Self::Row>>;

    /// Takes in a row, or refuses one that cannot be its own. Resuming is replaying the log through this.
    fn record(&mut self, row: &Self::Row) -> Result<()>;

    /// Whether the recorded rows are all that it needs. Tasks under way are then given up.
    fn is_done(&self) -> bool;

    fn status(&self) -> Status;
}

pub type Outcome<E> = <<E as Experiment>::Task as Task>::Outcome;

/// The answer to "what next?".
pub enum Next<T> {
    Task(T),
    /// What comes next depends on tasks that are under way.
    Wait,
    /// Everything has been given out.
    Done,
}

/// Makes a replayed log fit for appending, by removing what the replay passed over.
pub type Repair = Box<dyn FnOnce(&Folder, &LockedFolder, Console) -> Result<()>>;

/// Records every whole entry of `folder` in `experiment`. It writes nothing.
pub fn replay<E: Experiment>(experiment: &mut E, folder: &Folder) -> Result<Repair> {
    let (rows, whole) = E::Row::stored(folder)?;
    let name_the_file = |error| match error {
        Error::Input(cause) => folder.refusal::<E::Row>(cause),
        other => other,
    };
    for row in rows {
        let row = row?;
        if whole.has(row.number()) {
            experiment.record(&row).map_err(name_the_file)?;
        }
    }
    Ok(Box::new(move |folder, locked, console| repair::<E::Row>(&whole, folder, locked, console)))
}
