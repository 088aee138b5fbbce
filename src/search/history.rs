//! Which kinds of branch have caused cut-offs. This orders branches, and never changes a value.

const SLOT_BITS: u32 = 12;
const CEILING: i32 = 1 << 10;

/// What is known of each [`Tree::likeness`](super::Tree::likeness).
pub struct History {
    /// From `-CEILING` to `CEILING`.
    scores: [i16; 1 << SLOT_BITS],
}

impl History {
    pub fn new() -> Self {
        Self { scores: [0; _] }
    }

    #[inline]
    fn slot(likeness: u64) -> usize {
        (likeness.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
    }

    #[inline]
    pub fn score(&self, likeness: u64) -> i32 {
        i32::from(self.scores[Self::slot(likeness)])
    }

    /// Notes a branch that cut at `depth`.
    #[inline]
    pub fn credit(&mut self, likeness: u64, depth: u8) {
        self.adjust(likeness, 32 * i32::from(depth));
    }

    /// Notes a branch that was tried in vain before another cut.
    #[inline]
    pub fn debit(&mut self, likeness: u64, depth: u8) {
        self.adjust(likeness, -16 * i32::from(depth));
    }

    /// Moves a score toward the ceiling or the floor, by less the nearer it is.
    #[inline]
    fn adjust(&mut self, likeness: u64, change: i32) {
        let change = change.clamp(-CEILING, CEILING);
        let score = &mut self.scores[Self::slot(likeness)];
        *score += (change - i32::from(*score) * change.abs() / CEILING) as i16;
    }
}
