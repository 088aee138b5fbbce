//! Which kinds of branch have caused cut-offs lately.
//!
//! Threads that learn from each other's cut-offs search fewer nodes, but writing to one history
//! would move its cache lines between them all the time. So each has a copy, and now and then adds
//! its changes to the common history and copies that.

use std::sync::Mutex;

use super::cores::{Core, lock};

const SLOT_BITS: u32 = 12;
const CEILING: i32 = 1 << 10;
/// A thread merges once it has made so many changes.
const MERGE_INTERVAL: usize = 64;

/// A score for each [`Tree::history_key`](super::Tree::history_key), from `-CEILING` to `CEILING`.
#[derive(Clone)]
pub struct Scores([i16; 1 << SLOT_BITS]);

impl Scores {
    pub const ZERO: Self = Self([0; _]);

    /// Moves a score toward the ceiling or the floor, by less the nearer it is.
    #[inline]
    fn adjust(&mut self, slot: usize, change: i32) {
        let score = i32::from(self.0[slot]);
        self.0[slot] = (score + change - score * change.abs() / CEILING) as i16;
    }
}

/// One thread's copy of the history.
pub struct History<'a> {
    scores: Box<Scores>,
    common: &'a Mutex<Scores>,
    /// The slots and changes since the last merge, if there are other threads.
    unmerged: Option<Vec<(u16, i16)>>,
}

#[inline]
fn slot(history_key: u64) -> usize {
    (history_key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

impl<'a> History<'a> {
    pub fn new(common: &'a Mutex<Scores>, threads: usize) -> Self {
        let scores = Box::new(lock(common).clone());
        Self { scores, common, unmerged: (threads > 1).then(Vec::new) }
    }

    #[inline]
    pub fn score(&self, history_key: u64) -> i32 {
        self.scores.0[slot(history_key)].into()
    }

    /// Notes a branch that cut at `depth`.
    #[inline]
    pub fn reward(&mut self, history_key: u64, depth: u8) {
        self.adjust(history_key, 32 * i32::from(depth));
    }

    /// Notes a branch that was tried in vain before another cut.
    #[inline]
    pub fn penalise(&mut self, history_key: u64, depth: u8) {
        self.adjust(history_key, -16 * i32::from(depth));
    }

    #[inline]
    fn adjust(&mut self, history_key: u64, change: i32) {
        let slot = slot(history_key);
        let change = change.clamp(-CEILING, CEILING);
        self.scores.adjust(slot, change);
        if let Some(unmerged) = &mut self.unmerged {
            unmerged.push((slot as u16, change as i16));
        }
    }

    /// Merges with the common history if enough has changed, and no other thread is doing so.
    pub fn merge_if_due(&mut self, core: &Core) {
        let Some(unmerged) = &mut self.unmerged else { return };
        if unmerged.len() < MERGE_INTERVAL {
            return;
        }
        let Ok(mut common) = self.common.try_lock() else { return };
        for (slot, change) in unmerged.drain(..) {
            common.adjust(slot.into(), change.into());
        }
        self.scores.0 = common.0;
        drop(common);
        core.charge_merge();
    }

    /// Keeps this copy for the next search.
    pub fn keep(&self) {
        lock(self.common).0 = self.scores.0;
    }
}
