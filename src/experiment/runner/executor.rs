//! Where tasks are carried out. The local executor tries again those that the machine disturbs.

use std::collections::BTreeSet;
use std::path::Path;

use parking_lot::Mutex;

use super::progress::Console;
use super::task::{Attempted, Job, Notes, Task};
use crate::error::Result;
use crate::experiment::seat::Seat;
use crate::results::ErrorLog;
use crate::search::Stop;

/// How often a task is tried. On a machine that is always busy or paused, a run must still end.
const MAX_TRIES: u32 = 4;

/// A place where tasks are carried out.
pub trait Executor<T: Task>: Sync {
    /// How many threads call [`Executor::work`].
    fn jobs(&self) -> usize;

    /// Carries out tasks from `queue` until it has no more, or until `halt` is requested.
    fn work(&self, queue: &dyn Queue<T>, halt: &Stop) -> Result<()>;
}

/// The runner, as an executor sees it.
pub trait Queue<T: Task> {
    /// Waits for the next task, unless the run is ending.
    fn take(&self) -> Result<Option<T>>;

    /// Hands in the outcome of a task that was taken.
    fn finish(&self, outcome: T::Outcome);
}

/// The executor that runs tasks on this process's threads.
pub struct Local {
    jobs: usize,
    errors: ErrorLog,
    console: Console,
    notes: Mutex<Notes>,
    /// Why tasks were tried again. Each cause is shown once.
    disturbances: Mutex<BTreeSet<String>>,
}

impl Local {
    pub fn new(jobs: usize, folder: &Path, console: Console) -> Self {
        let errors = ErrorLog::new(folder);
        Self { jobs, errors, console, notes: Mutex::default(), disturbances: Mutex::default() }
    }

    /// The warnings that the report should repeat.
    pub fn into_warnings(self) -> BTreeSet<String> {
        self.notes.into_inner().into_warnings()
    }

    fn carry_out<T: Task>(&self, task: &T, job: &mut Job<'_>) -> Result<T::Outcome> {
        let mut tries = 0;
        loop {
            tries += 1;
            match task.attempt(job, tries >= MAX_TRIES)? {
                Attempted::Done(outcome) => return Ok(outcome),
                Attempted::Disturbed(warning) => {
                    if self.disturbances.lock().insert(warning.clone()) {
                        self.console.warn(&warning);
                    }
                }
            }
        }
    }
}

impl<T: Task> Executor<T> for Local {
    fn jobs(&self) -> usize {
        self.jobs
    }

    fn work(&self, queue: &dyn Queue<T>, halt: &Stop) -> Result<()> {
        let seats = [Seat::new(halt.clone()), Seat::new(halt.clone())];
        let mut job = Job { seats, halt, errors: &self.errors, notes: &self.notes };
        while let Some(task) = queue.take()? {
            queue.finish(self.carry_out(&task, &mut job)?);
        }
        Ok(())
    }
}
