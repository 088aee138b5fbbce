//! The executor that keeps a batch going in each slot, and plays again what a failed one had.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::Cluster;
use super::batch::Batch;
use super::launcher::Launcher;
use super::message::Brief;
use super::shared::Shared;
use crate::error::{Error, Result};
use crate::experiment::game_task::GameTask;
use crate::experiment::runner::{Executor, Notes, Queue, Runner};
use crate::results::Manifest;
use crate::search::Stop;

/// A slot that has never worked is given up after this many batches.
const MAX_FIRST_FAILURES: u32 = 5;
/// A slot that has worked is given up after this many batches in a row that finish no pair.
const MAX_LATER_FAILURES: u32 = 9;
/// The run fails if this many batches that were working fail while they have one pair.
const MAX_PAIR_FAILURES: u32 = 10;
/// The wait after a failed batch. It doubles with each further one.
const FIRST_DELAY: Duration = Duration::from_millis(100);
/// How long a batch may be silent. Each failed batch adds as much again, for a slow launcher's sake.
const PATIENCE: Duration = Duration::from_secs(15);

/// The slots of all launchers, for one experiment.
pub struct Slots<'a> {
    shared: Shared<'a>,
    started: AtomicUsize,
    given_up: AtomicUsize,
}

impl<'a> Slots<'a> {
    /// Slots that add their machines to `manifest`, and write it, before their rows.
    pub fn new(
        cluster: &'a Cluster,
        brief: Brief,
        manifest: &'a mut Manifest,
        runner: Runner<'a>,
    ) -> Self {
        Self {
            shared: Shared::new(cluster, brief, manifest, runner),
            started: AtomicUsize::new(0),
            given_up: AtomicUsize::new(0),
        }
    }

    /// What the batches have noticed besides their games.
    pub fn into_notes(self) -> Notes {
        self.shared.notes.into_inner()
    }

    /// Hands back the pairs of a batch that has failed with `cause`.
    fn put_back(&self, batch: Batch<'_, '_>, cause: &str) -> Result<()> {
        // A batch that has finished nothing counts against its slot instead.
        let counts = batch.has_delivered;
        for mut pair in batch.into_pairs().into_iter().rev() {
            pair.failures += u32::from(counts);
            if pair.failures == MAX_PAIR_FAILURES {
                return Err(Error::Failure(format!(
                    "{} was in {MAX_PAIR_FAILURES} batches that failed, the last when {cause}",
                    pair.tasks[0].name()
                )));
            }
            self.shared.pairs.lock().put_back(pair);
        }
        Ok(())
    }

    /// Leaves the games to the other slots, or fails with `cause` if none is left.
    fn give_up(&self, launcher: &Launcher, cause: &str) -> Result<()> {
        if self.given_up.fetch_add(1, Relaxed) + 1 == self.shared.cluster.batches() {
            return Err(Error::Failure(format!("no launcher works: {cause}")));
        }
        self.shared
            .warn_once(launcher, &format!("{launcher} keeps failing, so a slot of it is given up"));
        Ok(())
    }
}

impl Executor<GameTask> for Slots<'_> {
    fn jobs(&self) -> usize {
        self.shared.cluster.batches()
    }

    fn work(&self, queue: &dyn Queue<GameTask>, _: &Stop) -> Result<()> {
        let launchers = &self.shared.cluster.launchers;
        let launcher = &launchers[self.started.fetch_add(1, Relaxed) % launchers.len()];
        let mut most_failures = MAX_FIRST_FAILURES;
        let mut failures = 0;
        while !queue.is_over() {
            let mut batch = Batch::new(&self.shared, queue);
            let Some(cause) = batch.run(launcher, PATIENCE * (failures + 1))? else { break };
            if queue.is_over() {
                break;
            }
            if batch.has_delivered {
                most_failures = MAX_LATER_FAILURES;
                failures = 0;
            } else {
                failures += 1;
            }
            let cause = format!("{launcher} {cause}");
            self.put_back(batch, &cause)?;
            if failures == most_failures {
                return self.give_up(launcher, &cause);
            }
            self.shared.warn_once(launcher, &format!("a batch is started again, since {cause}"));
            let restart = Instant::now() + FIRST_DELAY * (1 << failures.saturating_sub(1));
            while Instant::now() < restart && !queue.is_over() {
                std::thread::sleep(FIRST_DELAY);
            }
        }
        Ok(())
    }
}
