//! The one run loop. An [`Experiment`] says what to do next, an [`Executor`] does it, and the
//! runner owns all between them: stopping, progress and the log.

mod executor;
mod experiment;
mod log;
mod progress;
mod task;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

pub use executor::{Executor, Local, Queue};
pub use experiment::{Experiment, Next, Repair, replay};
pub use log::{Entry, FAULT_DELAY, Logged, WholeEntries};
pub use progress::{Console, Status};
pub use task::{Attempted, Job, Notes, Task};

use crate::error::{Error, Result};
use crate::os::STACK_BYTES;
use crate::results::LockedFolder;
use crate::search::Stop;
use experiment::Outcome;
use log::Log;

/// How often progress is drawn and Ctrl-C is passed on to the jobs.
const TICK: Duration = Duration::from_millis(100);

/// Runs experiments into one folder.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub folder: &'a LockedFolder,
    pub console: Console,
    /// Requested by Ctrl-C.
    pub stop: &'a Stop,
}

impl Runner<'_> {
    /// Carries `experiment` to its end. The folder's log must have been [replayed](replay) into it.
    pub fn run<E: Experiment>(
        self,
        experiment: &mut E,
        executor: &impl Executor<E::Task>,
    ) -> Result<()> {
        let mut progress = self.console.progress(&experiment.status());
        let log = Log::open(self.folder)?;
        let shared = Shared {
            state: Mutex::new(State { experiment, log, under_way: 0, failure: None }),
            changed: Condvar::new(),
            halt: Stop::default(),
        };
        let mut tick = || {
            if self.stop.is_requested() {
                shared.fail(Error::Interrupted);
            }
            progress.show(&shared.tick());
        };

        in_jobs(&shared, executor, &mut tick);
        while shared.has_entries_to_store() {
            thread::sleep(TICK);
            tick();
        }

        let state = shared.state.into_inner();
        if let Some(error) = state.failure {
            return Err(error);
        }
        progress.finish(&state.experiment.status());
        state.log.close()
    }
}

/// Lets `executor` work to its end, and calls `tick` meanwhile.
///
/// Jobs are plain threads: a rayon worker that waits for its search would take up another game,
/// and spoil the times of both.
fn in_jobs<E: Experiment>(
    shared: &Shared<'_, E>,
    executor: &impl Executor<E::Task>,
    tick: &mut impl FnMut(),
) {
    // Nothing is sent. The channel closes when the last job drops its end, even by a panic.
    let (alive, all_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        for alive in vec![alive; executor.jobs()] {
            let job = move || {
                let _alive = alive;
                match executor.work(shared, &shared.halt) {
                    // A task that was given up is no failure.
                    Err(error) if !shared.halt.is_requested() => shared.fail(error),
                    _ => {}
                }
            };
            let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job);
            if let Err(cause) = started {
                let jobs = executor.jobs();
                shared.fail(Error::Failure(format!("cannot start {jobs} jobs: {cause}")));
            }
        }
        while all_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            tick();
        }
    });
}

/// What the jobs share.
struct Shared<'a, E: Experiment> {
    state: Mutex<State<'a, E>>,
    /// Wakes the jobs that wait for a task.
    changed: Condvar,
    /// Ends the tasks under way: on a failure, on Ctrl-C, or when the experiment is done early.
    halt: Stop,
}

struct State<'a, E: Experiment> {
    experiment: &'a mut E,
    log: Log<E::Row>,
    under_way: usize,
    /// After a failure nothing more is stored, since a row may depend on one that was lost.
    failure: Option<Error>,
}

impl<E: Experiment> Shared<'_, E> {
    /// Ends the run with `error`, unless it has already failed.
    fn fail(&self, error: Error) {
        self.unless_failed(|_| Err(error));
    }

    /// Does `work` unless the run has failed, and ends the run if that fails.
    fn unless_failed(&self, work: impl FnOnce(&mut State<'_, E>) -> Result<()>) {
        let mut state = self.state.lock();
        if state.failure.is_none()
            && let Err(error) = work(&mut state)
        {
            state.failure = Some(error);
            self.halt.request();
        }
        self.changed.notify_all();
    }

    fn tick(&self) -> Status {
        self.unless_failed(|state| state.log.store_due());
        self.state.lock().experiment.status()
    }

    fn has_entries_to_store(&self) -> bool {
        let state = self.state.lock();
        state.failure.is_none() && state.log.is_holding_entries()
    }
}

impl<E: Experiment> Queue<E::Task> for Shared<'_, E> {
    fn take(&self) -> Result<Option<E::Task>> {
        let mut state = self.state.lock();
        while !self.halt.is_requested() && !state.experiment.is_done() {
            match state.experiment.next()? {
                Next::Task(task) => {
                    state.under_way += 1;
                    return Ok(Some(task));
                }
                Next::Wait => self.changed.wait(&mut state),
                Next::Done => break,
            }
        }
        Ok(None)
    }

    fn try_take(&self) -> Result<Option<E::Task>> {
        let mut state = self.state.lock();
        if self.halt.is_requested() || state.experiment.is_done() {
            return Ok(None);
        }
        let Next::Task(task) = state.experiment.next()? else { return Ok(None) };
        state.under_way += 1;
        Ok(Some(task))
    }

    fn is_over(&self) -> bool {
        self.halt.is_requested() || self.state.lock().experiment.is_done()
    }

    fn finish(&self, outcome: Outcome<E>) {
        self.unless_failed(|state| {
            state.under_way -= 1;
            if state.experiment.is_done() {
                return Ok(());
            }
            for entry in state.experiment.entries(outcome) {
                state.experiment.record(&entry.row)?;
                state.log.append(entry)?;
            }
            if state.experiment.is_done() && state.under_way > 0 {
                self.halt.request();
            }
            Ok(())
        });
    }
}
