//! The board as two words, seen by the side to move.

use crate::game::Side;

/// A position of Linja. Its [`Game`](crate::Game) methods play it, and red is the first side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Linja {
    pub(super) rows: Rows,
    pub(super) side: Side,
}

/// One side's pieces: a byte for each row, the mover's home row lowest.
pub type Counts = u64;

/// The pieces of each colour.
pub const PIECES: u32 = 12;
/// The most pieces on a row between the two end rows.
pub const ROW_CAPACITY: u32 = 6;
/// The row that the mover heads for.
pub const TARGET: u32 = 7;

/// The lowest bit of every row.
pub const EACH_ROW: u64 = 0x0101_0101_0101_0101;
const INNER_ROWS: u64 = 0x0001_0101_0101_0100;
const POINTS: Weights = Weights::new([0, 0, 0, 0, 1, 2, 3, 5]);

/// A worth for a piece on each row, from its home row to its target row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Weights(u64);

impl Weights {
    /// Packs the weights. None may pass 21, so that twelve pieces' total fits in a byte.
    pub const fn new(by_row: [u8; 8]) -> Self {
        Self(u64::from_be_bytes(by_row))
    }

    /// The total worth of `counts`. One multiplication sums all rows into the top byte.
    #[inline]
    pub fn total(self, counts: Counts) -> i32 {
        (counts.wrapping_mul(self.0) >> 56) as i32
    }
}

/// The pieces on `row`.
#[inline]
pub fn count(counts: Counts, row: u32) -> u32 {
    u32::from((counts >> (8 * row)) as u8)
}

/// The pieces on all rows.
#[inline]
pub fn sum(counts: Counts) -> u32 {
    count(counts.wrapping_mul(EACH_ROW), TARGET)
}

/// The lowest bit of every row that has a piece.
#[inline]
pub fn occupied(counts: Counts) -> u64 {
    (counts + 0x7f * EACH_ROW) >> 7 & EACH_ROW
}

/// The lowest bit of every row on which no step may end.
#[inline]
pub fn full(both_sides: Counts) -> u64 {
    (both_sides + 2 * EACH_ROW) >> 3 & INNER_ROWS
}

/// One side's pieces in half the bits.
#[inline]
pub fn pack(counts: Counts) -> u32 {
    (counts | counts >> 28) as u32
}

/// One side's pieces, from what [`pack`] gave.
#[inline]
pub fn unpack(packed: u32) -> Counts {
    u64::from(packed & 0x0f0f_0f0f) | u64::from(packed & 0xf0f0_f0f0) << 28
}

/// Both sides' pieces. The mover's go up the rows, and the opponent's come down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rows {
    /// The mover's pieces.
    pub own: Counts,
    /// The opponent's pieces, on the mover's numbering of the rows.
    pub other: Counts,
}

impl Rows {
    /// The starting position, which looks the same to both sides.
    pub const START: Self = Self { own: 0x0001_0101_0101_0106, other: 0x0601_0101_0101_0100 };

    /// The board as the opponent sees it once the mover's pieces stand as in `own`.
    #[inline]
    pub fn after(self, own: Counts) -> Self {
        Self { own: self.other.swap_bytes(), other: own.swap_bytes() }
    }

    /// The board as the opponent sees it now.
    #[inline]
    pub fn flipped(self) -> Self {
        self.after(self.own)
    }

    /// The rows on which a piece of the mover's has yet to pass some piece of the opponent's.
    #[inline]
    pub fn contested(self) -> u64 {
        u64::MAX >> (self.other.leading_zeros() & !7)
    }

    /// Whether the sides have passed each other, or block each other.
    #[inline]
    pub fn is_over(self) -> bool {
        self.own & self.contested() == 0 || self.is_deadlocked()
    }

    #[inline]
    fn is_deadlocked(self) -> bool {
        let full = full(self.own + self.other);
        full != 0 && occupied(self.own) << 8 & !full == 0 && occupied(self.other) >> 8 & !full == 0
    }

    /// The mover's points.
    #[inline]
    pub fn points(self) -> i32 {
        POINTS.total(self.own)
    }

    /// The mover's points minus the opponent's.
    #[inline]
    pub fn margin(self) -> i32 {
        self.points() - self.flipped().points()
    }

    /// A number that no other board has.
    #[inline]
    pub fn code(self) -> u64 {
        u64::from(pack(self.own)) << 32 | u64::from(pack(self.other))
    }
}
