//! Where tasks are carried out. The local executor tries again those that the machine disturbs.

use std::collections::BTreeSet;

use parking_lot::Mutex;

use super::progress::Console;
use super::task::{Attempted, ErrorSink, Job, Notes, Task};
use crate::error::Result;
use crate::experiment::seat::Seat;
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

    /// The next task, if there is one now.
    fn try_take(&self) -> Result<Option<T>>;

    /// Whether no outcome is wanted any more, not even of a task that was taken.
    fn is_over(&self) -> bool;

    /// Hands in the outcome of a task that was taken.
    fn finish(&self, outcome: T::Outcome);
}

/// The executor that runs tasks on this process's threads.
pub struct Local<'a> {
    jobs: usize,
    errors: ErrorSink<'a>,
    console: Console,
    notes: Mutex<Notes>,
    /// Why tasks were tried again. Each cause is shown once.
    disturbances: Mutex<BTreeSet<String>>,
}

impl<'a> Local<'a> {
    pub fn new(jobs: usize, errors: ErrorSink<'a>, console: Console) -> Self {
        Self { jobs, errors, console, notes: Mutex::default(), disturbances: Mutex::default() }
    }

    /// What the jobs have noticed since the last call.
    pub fn take_notes(&self) -> Notes {
        std::mem::take(&mut self.notes.lock())
    }

    /// A job with empty seats, for one thread.
    pub fn job<'b>(&'b self, halt: &'b Stop) -> Job<'b> {
        let seats = [Seat::new(halt.clone()), Seat::new(halt.clone())];
        Job { seats, halt, errors: self.errors, notes: &self.notes }
    }

    pub fn carry_out<T: Task>(&self, task: &T, job: &mut Job<'_>) -> Result<T::Outcome> {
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

impl<T: Task> Executor<T> for Local<'_> {
    fn jobs(&self) -> usize {
        self.jobs
    }

    fn work(&self, queue: &dyn Queue<T>, halt: &Stop) -> Result<()> {
        let mut job = self.job(halt);
        while let Some(task) = queue.take()? {
            queue.finish(self.carry_out(&task, &mut job)?);
        }
        Ok(())
    }
}
