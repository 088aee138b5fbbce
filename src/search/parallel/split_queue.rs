//! The queue in which a worker publishes its split points. There is no global lock.

use std::sync::Arc;

use super::risk::{MARGIN, Risk};
use super::split_point::SplitPoint;
use crate::search::control::Padded;
use crate::search::cores::{Core, lock};
use crate::search::simulation::CacheLine;
use crate::search::sync::Mutex;
use crate::search::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::search::sync::atomic::{AtomicBool, AtomicI32, AtomicU32};

/// The advertised risk of a queue with no branch to take.
const NO_WORK: Risk = Risk::MAX;

/// A split point with a branch to take, and that branch's risk.
pub type Offer<T> = (Risk, Arc<SplitPoint<T>>);

/// What other workers read without a lock.
struct Summary {
    /// The least risk of the queue's split points, when they were last looked at.
    risk: AtomicI32,
    /// How many split points were ever published.
    published: AtomicU32,
    is_asked: AtomicBool,
    line: CacheLine,
}

/// One worker's split points.
pub struct SplitQueue<T> {
    splits: Mutex<Vec<Arc<SplitPoint<T>>>>,
    line: CacheLine,
    summary: Padded<Summary>,
}

impl<T> Default for SplitQueue<T> {
    fn default() -> Self {
        let summary = Padded(Summary {
            risk: AtomicI32::new(NO_WORK),
            published: AtomicU32::new(0),
            is_asked: AtomicBool::new(false),
            line: CacheLine::default(),
        });
        Self { splits: Mutex::default(), line: CacheLine::default(), summary }
    }
}

impl<T> SplitQueue<T> {
    pub fn publish(&self, core: &Core, split: &Arc<SplitPoint<T>>) {
        let summary = &self.summary.0;
        core.charge_write(&self.line);
        core.charge_write(&summary.line);
        let risk = split.next_risk(core).unwrap_or(NO_WORK);
        let mut splits = lock(&self.splits);
        splits.push(Arc::clone(split));
        summary.risk.store(risk.min(summary.risk.load(Relaxed)), Relaxed);
        summary.is_asked.store(false, Relaxed);
        summary.published.fetch_add(1, Release);
    }

    /// Removes the split point that was published last.
    pub fn withdraw(&self, core: &Core) {
        core.charge_write(&self.line);
        lock(&self.splits).pop();
    }

    /// Tells the owner that a worker wants more work.
    pub fn ask(&self, core: &Core) {
        // A needless write would take the cache line from the others.
        if !self.is_asked() {
            core.charge_write(&self.summary.0.line);
            self.summary.0.is_asked.store(true, Relaxed);
        }
    }

    /// Whether a worker has asked since a split point was last published.
    #[inline]
    pub fn is_asked(&self) -> bool {
        self.summary.0.is_asked.load(Relaxed)
    }

    /// The least risk of the queue's work when it was last looked at, if it had any.
    pub fn advertised(&self, core: &Core) -> Option<Risk> {
        core.charge_read(&self.summary.0.line);
        Some(self.summary.0.risk.load(Relaxed)).filter(|&risk| risk != NO_WORK)
    }

    /// A number that changes whenever a split point is published.
    pub fn version(&self, core: &Core) -> u32 {
        core.charge_read(&self.summary.0.line);
        self.summary.0.published.load(Acquire)
    }

    /// The allowed split point that has the least risk. This also renews the advertised risk.
    pub fn best(
        &self,
        core: &Core,
        is_allowed: impl Fn(&SplitPoint<T>) -> bool,
    ) -> Option<Offer<T>> {
        core.charge_write(&self.line);
        let splits = lock(&self.splits);
        let mut least = NO_WORK;
        let mut best = None;
        for split in splits.iter() {
            let Some(risk) = split.next_risk(core) else { continue };
            least = least.min(risk);
            if best.is_none_or(|(best, _)| risk < best) && is_allowed(split) {
                best = Some((risk, split));
            }
        }
        let best = best.map(|(risk, split)| (risk, Arc::clone(split)));
        let summary = &self.summary.0;
        // A small change is not worth taking the cache line from every other worker.
        let has_changed = least.abs_diff(summary.risk.load(Relaxed)) > MARGIN as u32 / 2;
        if has_changed {
            summary.risk.store(least, Relaxed);
            drop(splits);
            core.charge_write(&summary.line);
        }
        best
    }
}
