//! The table's entries, which threads read and write without locks.
//!
//! An entry is two words. The first holds the key mixed with the second, so an entry torn by two
//! writers matches no key, in whatever order a reader sees their words. It also holds the stamp of
//! the search that wrote it.

use crate::search::sync::atomic::{AtomicU64, Ordering::Relaxed};
use crate::search::value::{Branch, Score, Value};

const STAMP_BITS: u32 = 14;
pub const LAST_STAMP: u64 = (1 << STAMP_BITS) - 1;

/// What a stored score says of the true value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    /// The value is this or more.
    Lower = 1,
    /// The value is this or less.
    Upper = 2,
    /// The value is this.
    Exact = 3,
}

/// What one search of one position found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry(u64);

impl Entry {
    /// Packs a search's result.
    #[inline]
    pub fn new(depth: u8, score: Score, bound: Bound, branch: Branch) -> Self {
        Self(
            u64::from(branch)
                | u64::from(score.value as u16) << 32
                | (bound as u64) << 48
                | u64::from(score.is_estimate) << 50
                | u64::from(depth) << 56,
        )
    }

    #[inline]
    pub fn branch(self) -> Branch {
        self.0 as Branch
    }

    #[inline]
    pub fn depth(self) -> u8 {
        (self.0 >> 56) as u8
    }

    #[inline]
    pub fn score(self) -> Score {
        Score { value: Value::from((self.0 >> 32) as i16), is_estimate: self.0 >> 50 & 1 == 1 }
    }

    /// Whether the entry gives the value, or shows that it lies outside the window.
    #[inline]
    pub fn decides(self, alpha: Value, beta: Value) -> bool {
        let has = |bound: Bound| self.0 >> 48 & bound as u64 != 0;
        let value = self.score().value;
        (has(Bound::Lower) || value <= alpha) && (has(Bound::Upper) || value >= beta)
    }

    /// The upper bits of the first word, for `key`. The bucket's index covers the bits lost.
    #[inline]
    fn check(self, key: u64) -> u64 {
        (key << STAMP_BITS ^ self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)) & !LAST_STAMP
    }
}

/// Four entries in one cache line.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Bucket(pub [[AtomicU64; 2]; 4]);

impl Bucket {
    /// The entries for `key` whose stamps are `oldest_stamp` or later.
    #[inline]
    pub fn entries(&self, key: u64, oldest_stamp: u64) -> impl Iterator<Item = Entry> {
        self.0.iter().filter_map(move |[first, second]| {
            let first = first.load(Relaxed);
            let entry = Entry(second.load(Relaxed));
            (first & !LAST_STAMP == entry.check(key) && first & LAST_STAMP >= oldest_stamp)
                .then_some(entry)
        })
    }

    /// Keeps `entry` in place of the same search's, or else of the oldest and shallowest.
    #[inline]
    pub fn store(&self, key: u64, entry: Entry, new_stamp: u64, oldest_stamp: u64) {
        let slots = &self.0;
        let mut victim = &slots[0];
        let mut least = u64::MAX;
        for slot in slots {
            let first = slot[0].load(Relaxed);
            let old = Entry(slot[1].load(Relaxed));
            let stamp = first & LAST_STAMP;
            let worth = if stamp < oldest_stamp {
                1
            } else if first & !LAST_STAMP == old.check(key) && old.depth() == entry.depth() {
                0
            } else {
                stamp << 8 | u64::from(old.depth())
            };
            if worth < least {
                victim = slot;
                least = worth;
            }
        }
        victim[0].store(entry.check(key) | new_stamp, Relaxed);
        victim[1].store(entry.0, Relaxed);
    }
}
