//! The network's inputs: a class for each free point in each direction.
//!
//! A side's *shape* there sums up the windows through the point that hold only its stones. A
//! *class* is black's shape and white's. Both are the same under the board's symmetries.

use crate::game::Side;
use crate::games::connect6::board::{Board, Window, pure};
use crate::games::connect6::geometry::{Point, SIX, SLOTS};

/// The number of shapes, of which 0 is that of no stones.
pub const SHAPES: usize = 32;
/// The number of classes of free points.
pub const CLASSES: usize = SHAPES * SHAPES;

/// Black's shape times [`SHAPES`] plus white's, or [`TAKEN`].
pub type Class = u16;
/// The class of a point with a stone on it.
pub const TAKEN: Class = CLASSES as Class;

/// How many points on each side of a stone share a window with it.
const REACH: usize = SIX - 1;
/// The neighbouring slots that are read for a stone in each direction: all that it can change, and
/// enough more to fill a vector.
const SPAN: usize = 16;
/// The classes that are found at once. Every step is the same for all, so that it becomes vector
/// instructions.
const LANES: usize = 4 * SPAN;

/// For each lane, the sum of its number and the next five.
#[inline(always)]
fn sums_of_six(numbers: &[u8; LANES + SPAN]) -> [u8; LANES] {
    let mut sums = [0; LANES];
    for step in 0..SIX {
        for lane in 0..LANES {
            sums[lane] += numbers[lane + step];
        }
    }
    sums
}

/// For each lane, the shape of `side` at the point that lies in its window and the next five. A shape
/// tells how many windows have the most stones, and how many have one fewer.
#[inline(always)]
fn shapes(windows: &[Window; LANES], side: Side) -> [u8; LANES] {
    // Each byte holds two counts.
    let mut small = [0; LANES + SPAN];
    let mut large = [0; LANES + SPAN];
    for lane in 0..LANES {
        let holds = |stones| u8::from(windows[lane] == pure(side, stones));
        small[lane] = holds(1) | holds(2) << 4;
        large[lane] = holds(3) | (holds(4) | holds(5)) << 4;
    }
    let small = sums_of_six(&small);
    let large = sums_of_six(&large);
    let mut shapes = [0; LANES];
    for lane in 0..LANES {
        let ones = small[lane] & 15;
        let twos = small[lane] >> 4;
        let threes = large[lane] & 15;
        let fours = large[lane] >> 4;
        let by_twos = if twos > 0 { 4 + 3 * twos.min(4) + ones.min(2) } else { 0 };
        let by_threes = if threes > 0 { 16 + 3 * threes.min(3) + twos.min(2) } else { 0 };
        let by_fours = if fours > 0 { 26 + 2 * fours.min(2) + threes.min(1) } else { 0 };
        shapes[lane] = ones.max(by_twos).max(by_threes).max(by_fours);
    }
    shapes
}

/// For each lane but the last five, the class of the point that lies in its window and the next five.
#[inline(always)]
fn classes(windows: &[Window; LANES]) -> [Class; LANES] {
    let black = shapes(windows, Side::First);
    let white = shapes(windows, Side::Second);
    let mut classes = [0; LANES];
    for lane in 0..LANES {
        classes[lane] = Class::from(black[lane]) * SHAPES as Class + Class::from(white[lane]);
    }
    classes
}

/// `class` with the colours exchanged.
pub fn swapped(class: usize) -> usize {
    class % SHAPES * SHAPES + class / SHAPES
}

/// The class in every slot.
#[derive(Clone, Copy)]
pub struct Lines([Class; SLOTS]);

/// A free point's slot whose class a stone changes.
#[derive(Clone, Copy)]
pub struct Change {
    pub slot: usize,
    pub old: Class,
    pub new: Class,
}

/// The classes in line with a stone, before and after it is placed.
#[derive(Clone, Copy)]
pub struct Changes {
    /// Where the stone is placed.
    pub point: Point,
    /// The first slot in each direction.
    starts: [usize; 4],
    old: [Class; LANES],
    new: [Class; LANES],
    /// A bit for each lane of another point whose class changes.
    changed: u64,
}

impl Changes {
    /// The changes at other points than the stone's. No point comes twice.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Change> {
        let mut left = self.changed;
        std::iter::from_fn(move || {
            let lane = left.trailing_zeros() as usize % LANES;
            left &= left.checked_sub(1)?;
            let slot = self.starts[lane / SPAN] + lane % SPAN;
            Some(Change { slot, old: self.old[lane], new: self.new[lane] })
        })
    }
}

/// The lanes of a stone's own point.
const IS_STONE: [bool; LANES] = in_each_span(1 << REACH);
/// The lanes of the other points that share a window with the stone.
const IS_NEAR: [bool; LANES] = in_each_span(0b111_1101_1111);
/// The lanes of the windows that hold the stone.
const HOLDS_STONE: [bool; LANES] = in_each_span(0b11_1111 << REACH);

const fn in_each_span(bits: u16) -> [bool; LANES] {
    let mut lanes = [false; LANES];
    let mut lane = 0;
    while lane < LANES {
        lanes[lane] = bits >> (lane % SPAN) & 1 == 1;
        lane += 1;
    }
    lanes
}

impl Lines {
    /// The classes on `board`, found afresh.
    pub fn of(board: &Board) -> Self {
        let mut lines = Self([0; SLOTS]);
        for first in (0..SLOTS - REACH).step_by(LANES - REACH) {
            let first = first.min(SLOTS - LANES);
            let found = classes(board.windows()[first..].first_chunk().expect("they fit"));
            lines.0[first + REACH..first + LANES].copy_from_slice(&found[..LANES - REACH]);
        }
        for taken in Point::all().filter(|&point| !board.is_free(point)) {
            for slot in taken.slots() {
                lines.0[slot] = TAKEN;
            }
        }
        lines
    }

    #[inline(always)]
    pub fn in_slot(&self, slot: usize) -> Class {
        self.0[slot]
    }

    /// The classes of `point` in the four directions.
    #[inline(always)]
    pub fn at(&self, point: Point) -> [Class; 4] {
        let [across, down, falling, rising] = point.slots();
        [self.0[across], self.0[down], self.0[falling], self.0[rising]]
    }

    /// What the mover's stone on `point` would change.
    #[inline(always)]
    pub fn changes(&self, board: &Board, point: Point) -> Changes {
        let starts = point.first_windows();
        let mut windows = [0; LANES];
        let mut old = [0; LANES];
        for (direction, &start) in starts.iter().enumerate() {
            windows.as_chunks_mut().0[direction] = span(board.windows(), start - REACH);
            old.as_chunks_mut().0[direction] = span(&self.0, start);
        }
        let stone = pure(board.side(), 1);
        for lane in 0..LANES {
            windows[lane] += if HOLDS_STONE[lane] { stone } else { 0 };
        }
        let mut new = classes(&windows);
        let mut is_changed = [0_u8; LANES];
        for lane in 0..LANES {
            let may_change = IS_NEAR[lane] & (old[lane] != TAKEN);
            is_changed[lane] = u8::from(may_change & (old[lane] != new[lane]));
            let kept = if IS_STONE[lane] { TAKEN } else { old[lane] };
            new[lane] = if may_change { new[lane] } else { kept };
        }
        Changes { point, starts, old, new, changed: as_bits(&is_changed) }
    }

    /// Places the stone of `changes`.
    #[inline(always)]
    pub fn apply(&mut self, changes: &Changes) {
        self.write(changes.starts, &changes.new);
    }

    /// Lifts the stone that was placed last.
    #[inline(always)]
    pub fn revert(&mut self, changes: &Changes) {
        self.write(changes.starts, &changes.old);
    }

    /// A point's four slots are more than [`SPAN`] apart, so no direction overwrites another.
    #[inline(always)]
    fn write(&mut self, starts: [usize; 4], classes: &[Class; LANES]) {
        for (direction, span) in classes.as_chunks::<SPAN>().0.iter().enumerate() {
            *self.0[starts[direction]..].first_chunk_mut().expect("the margins are wide enough") =
                *span;
        }
    }
}

#[inline(always)]
fn span<T: Copy>(slots: &[T; SLOTS], start: usize) -> [T; SPAN] {
    *slots[start..].first_chunk().expect("the margins are wide enough")
}

/// Packs flags that are 0 or 1 into bits, the first lowest.
#[inline(always)]
fn as_bits(flags: &[u8; LANES]) -> u64 {
    let mut bits = 0;
    for (index, &eight) in flags.as_chunks().0.iter().enumerate() {
        // The product's top byte gathers the lowest bit of each byte.
        let byte = u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        bits |= byte << (8 * index);
    }
    bits
}
