//! Which kinds of branch have caused cut-offs lately.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

const SLOT_BITS: u32 = 12;
const CEILING: i32 = 1 << 10;
/// Threads that order branches alike search fewer nodes between them, but many would fight over
/// the cache lines of one history. So they share one in small teams.
pub const TEAM: usize = 4;

/// A score for each [`Tree::likeness`](super::Tree::likeness), from `-CEILING` to `CEILING`.
/// A change that is lost in a race only costs a little order.
pub struct History(Box<[AtomicI16; 1 << SLOT_BITS]>);

impl History {
    pub fn new() -> Self {
        Self(Box::new([const { AtomicI16::new(0) }; _]))
    }

    #[inline]
    fn slot(&self, likeness: u64) -> &AtomicI16 {
        &self.0[(likeness.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize]
    }

    #[inline]
    pub fn score(&self, likeness: u64) -> i32 {
        self.slot(likeness).load(Relaxed).into()
    }

    /// Notes a branch that cut at `depth`.
    #[inline]
    pub fn credit(&self, likeness: u64, depth: u8) {
        self.adjust(likeness, 32 * i32::from(depth));
    }

    /// Notes a branch that was tried in vain before another cut.
    #[inline]
    pub fn debit(&self, likeness: u64, depth: u8) {
        self.adjust(likeness, -16 * i32::from(depth));
    }

    /// Moves a score toward the ceiling or the floor, by less the nearer it is.
    #[inline]
    fn adjust(&self, likeness: u64, change: i32) {
        let (change, score) = (change.clamp(-CEILING, CEILING), self.score(likeness));
        let step = change - score * change.abs() / CEILING;
        // A needless write would take the cache line from the rest of the team.
        if step != 0 {
            self.slot(likeness).store((score + step) as i16, Relaxed);
        }
    }
}
