//! A byte for each of many opponents, in plain loops that the compiler turns into vector code.

use std::ops::{BitAnd, BitOr};

/// The opponents that are handled at once: a cache line of them.
pub const LANES: usize = 64;

/// This is added to a margin, which is within 60 of zero, so that 0 is left to mean "no turn".
const BIAS: i32 = 64;

/// A margin as a byte. A better margin is a larger byte.
pub fn encode(margin: i32) -> u8 {
    (margin + BIAS) as u8
}

/// The margin in a byte that [`encode`] gave.
pub fn decode(byte: u8) -> i32 {
    i32::from(byte) - BIAS
}

/// Encoded margins, or a mask whose bytes have all bits set or none.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct Lanes(pub [u8; LANES]);

impl Lanes {
    /// No margin, or an empty mask.
    pub const NONE: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn zip(mut self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |left, right| if left > right { left } else { right })
    }

    /// These lanes, emptied where `mask` is set.
    #[inline(always)]
    pub fn except(self, mask: Self) -> Self {
        self.zip(mask, |byte, mask| byte & !mask)
    }

    /// These margins, and those of `fallback` where there is none.
    #[inline(always)]
    pub fn or_else(self, fallback: Self) -> Self {
        self.zip(fallback, |byte, fallback| if byte == 0 { fallback } else { byte })
    }

    /// The margins as the other side sees them.
    #[inline(always)]
    pub fn negated(self) -> Self {
        self.zip(self, |byte, _| if byte == 0 { 0 } else { (2 * BIAS as u8).wrapping_sub(byte) })
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, byte| any | byte) == 0
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |left, right| left & right)
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |left, right| left | right)
    }
}
