//! Which kinds of branch have caused cut-offs. This orders branches, and never changes a value.

const SLOT_BITS: u32 = 12;
const CEILING: i32 = 1 << 10;

/// A score for each [`Tree::likeness`](super::Tree::likeness), from `-CEILING` to `CEILING`.
pub struct History(Box<[i16; 1 << SLOT_BITS]>);

impl History {
    pub fn new() -> Self {
        Self(Box::new([0; 1 << SLOT_BITS]))
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline]
    fn slot(likeness: u64) -> usize {
        (likeness.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
    }

    #[inline]
    pub fn score(&self, likeness: u64) -> i32 {
        i32::from(self.0[Self::slot(likeness)])
    }

    /// Moves a score toward the ceiling, or for a negative `change` toward the floor.
    #[inline]
    pub fn adjust(&mut self, likeness: u64, change: i32) {
        let score = &mut self.0[Self::slot(likeness)];
        *score += (change - i32::from(*score) * change.abs() / CEILING) as i16;
    }
}
