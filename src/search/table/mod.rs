//! The transposition table, which threads share without locks.
//!
//! It is emptied by moving the oldest valid stamp, and not by writing to memory.

mod bucket;

use std::io;

use memmap2::{MmapMut, MmapRaw};

pub use self::bucket::{Bound, Entry};
use self::bucket::{Bucket, LAST_STAMP};
use super::value::{Branch, Score, Value};
use crate::os::prefer_huge_pages;

const HUGE_PAGE: usize = 2 << 20;

/// What the table knows of a position.
pub enum Probe {
    /// A score that makes the position's search needless.
    Answer(Score),
    /// At most the branch that was best before.
    Hint(Option<Branch>),
}

/// A fixed-size table of searched positions.
pub struct Table {
    /// The mapping is raw, because threads write to it through shared references.
    memory: MmapRaw,
    offset: usize,
    buckets: usize,
    stamp: u64,
    oldest_stamp: u64,
    /// Whether a deeper entry may answer a shallower question, which leaves minimax's tree.
    takes_deeper: bool,
}

impl Table {
    /// An empty table of `megabytes` MiB, at least 1.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let bytes = megabytes.checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?;
        let memory = MmapRaw::from(MmapMut::map_anon(bytes + HUGE_PAGE)?);
        prefer_huge_pages(&memory);
        let offset = memory.as_ptr().align_offset(HUGE_PAGE);
        let buckets = bytes / size_of::<Bucket>();
        let mut table =
            Self { memory, offset, buckets, stamp: 1, oldest_stamp: 1, takes_deeper: false };
        // Page faults belong here, and not in the first timed search.
        table.wipe();
        Ok(table)
    }

    /// The size in MiB.
    pub fn megabytes(&self) -> usize {
        (self.buckets * size_of::<Bucket>()) >> 20
    }

    /// Forgets everything. The table then behaves exactly as a new one.
    pub fn clear(&mut self) {
        if self.stamp > LAST_STAMP / 2 {
            self.wipe();
        }
        self.stamp += 1;
        self.oldest_stamp = self.stamp;
    }

    /// Makes the entries so far the first to be replaced.
    pub fn begin_search(&mut self, takes_deeper: bool) {
        self.stamp = LAST_STAMP.min(self.stamp + 1);
        self.takes_deeper = takes_deeper;
    }

    fn wipe(&mut self) {
        // SAFETY: the mapping holds that many buckets, and `&mut self` rules out any other access.
        unsafe { self.first_bucket().write_bytes(0, self.buckets) };
        self.stamp = 1;
        self.oldest_stamp = 1;
    }

    #[inline]
    fn first_bucket(&self) -> *mut Bucket {
        self.memory.as_mut_ptr().wrapping_add(self.offset).cast()
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        let index = ((u128::from(key) * self.buckets as u128) >> 64) as usize;
        // SAFETY: `index < buckets`, and the writable mapping holds that many aligned buckets from
        // `offset`. Any bytes are valid atomics, and only `&mut self` touches them otherwise.
        // A mapping is the only way to ask the system for huge pages.
        unsafe { &*self.first_bucket().add(index) }
    }

    /// Starts to fetch what a probe of `key` will read.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing. It makes a search
        // with many transpositions 8% faster.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(self.bucket(key)).cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        std::hint::black_box(self.bucket(key).0[0][0].load(std::sync::atomic::Ordering::Relaxed));
    }

    #[inline]
    fn entries(&self, key: u64) -> impl Iterator<Item = Entry> {
        self.bucket(key).entries(key, self.oldest_stamp)
    }

    /// Looks up a search of `depth` with the window `alpha..beta`.
    #[inline]
    pub fn probe(&self, key: u64, depth: u8, alpha: Value, beta: Value) -> Probe {
        let mut deepest: Option<Entry> = None;
        for entry in self.entries(key) {
            let applies = entry.depth() == depth
                || if entry.depth() < depth {
                    !entry.score().is_estimate
                } else {
                    self.takes_deeper
                };
            if applies && entry.decides(alpha, beta) {
                return Probe::Answer(entry.score());
            }
            if deepest.is_none_or(|deepest| entry.depth() > deepest.depth()) {
                deepest = Some(entry);
            }
        }
        Probe::Hint(deepest.map(Entry::branch))
    }

    /// The best branch of the deepest search of a position.
    pub fn best_branch(&self, key: u64) -> Option<Branch> {
        self.entries(key).max_by_key(|entry| entry.depth()).map(Entry::branch)
    }

    /// Keeps `entry`, in place of the one in its bucket that is worth least.
    #[inline]
    pub fn store(&self, key: u64, entry: Entry) {
        self.bucket(key).store(key, entry, self.stamp, self.oldest_stamp);
    }
}
