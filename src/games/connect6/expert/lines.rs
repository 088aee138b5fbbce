//! The network's inputs: a class for each free point in each direction.
//!
//! A side's *shape* there sums up the windows through the point that hold only its stones. A
//! *class* is black's shape and white's. Both are the same under the board's symmetries.

use crate::game::Side;
use crate::games::connect6::board::{Board, pure};
use crate::games::connect6::geometry::{Point, SIX, SLOTS};

/// The number of shapes, of which 0 is that of no stones.
pub const SHAPES: usize = 32;
/// The number of classes of free points.
pub const CLASSES: usize = SHAPES * SHAPES;

/// Black's shape times [`SHAPES`] plus white's, or [`TAKEN`].
pub type Class = u16;
/// The class of a point with a stone on it.
pub const TAKEN: Class = CLASSES as Class;

/// A window's part in a sum that counts, in base 7, the windows with 1, 2, 3 and more stones. The
/// low half is black's and the high half white's.
static DIGITS: [u32; 256] = {
    let mut digits = [0; 256];
    let mut stones = 1;
    while stones <= SIX as u8 {
        let digit = 7_u32.pow(if stones < 4 { stones as u32 - 1 } else { 3 });
        digits[pure(Side::First, stones) as usize] = digit;
        digits[pure(Side::Second, stones) as usize] = digit << 16;
        stones += 1;
    }
    digits
};

/// The shape for each of one side's sums of [`DIGITS`]. It tells how many windows have the most
/// stones, and how many have one fewer.
static SHAPE_OF: [u8; 4096] = {
    const fn at_most(count: usize, most: usize) -> usize {
        if count < most { count } else { most }
    }
    let mut shapes = [0; _];
    let mut sum = 0;
    while sum < 7 * 7 * 7 * 7 {
        let ones = sum % 7;
        let twos = sum / 7 % 7;
        let threes = sum / 49 % 7;
        let fours = sum / 343;
        shapes[sum] = if fours > 0 {
            28 + 2 * at_most(fours - 1, 1) + at_most(threes, 1)
        } else if threes > 0 {
            19 + 3 * at_most(threes - 1, 2) + at_most(twos, 2)
        } else if twos > 0 {
            7 + 3 * at_most(twos - 1, 3) + at_most(ones, 2)
        } else {
            ones
        } as u8;
        sum += 1;
    }
    shapes
};

#[inline(always)]
fn class_of(sum: u32) -> Class {
    let shape = |sum: u32| Class::from(SHAPE_OF[sum as usize % SHAPE_OF.len()]);
    shape(sum) * SHAPES as Class + shape(sum >> 16)
}

/// `class` with the colours exchanged.
pub fn swapped(class: usize) -> usize {
    class % SHAPES * SHAPES + class / SHAPES
}

/// The class in every slot.
#[derive(Clone, Copy)]
pub struct Lines([Class; SLOTS]);

/// A slot whose class a stone changes.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub slot: u16,
    pub class: Class,
}

/// Room for all that one stone changes.
pub type Changes = [Change; 4 * 2 * (SIX - 1) + 1];

impl Lines {
    /// The classes on `board`, found afresh.
    pub fn of(board: &Board) -> Self {
        let mut lines = Self([0; SLOTS]);
        let mut sum = 0;
        let digit = |slot: usize| DIGITS[usize::from(board.windows()[slot])];
        for slot in SIX..SLOTS {
            sum = sum + digit(slot) - digit(slot - SIX);
            lines.0[slot] = class_of(sum);
        }
        for taken in Point::all().filter(|&point| !board.is_free(point)) {
            lines.apply(taken, &[]);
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

    /// What the mover's stone on `point` would change at other free points. None comes twice.
    #[inline(always)]
    pub fn changes<'a>(&self, board: &Board, point: Point, room: &'a mut Changes) -> &'a [Change] {
        const REACH: usize = SIX - 1;
        let stone = (u128::from(pure(board.side(), 1)) * 0x0101_0101_0101) << (8 * REACH);
        let mut count = 0;
        for first in point.first_windows() {
            let around = board.windows()[first - REACH..].first_chunk();
            let around = u128::from_le_bytes(*around.expect("the margins are wide enough"));
            let windows = (around + stone).to_le_bytes();
            let digit = |index: usize| DIGITS[usize::from(windows[index])];
            let classes = &self.0[first..][..=2 * REACH];
            let mut sum = digit(0) + digit(1) + digit(2) + digit(3) + digit(4);
            for (step, &old) in classes.iter().enumerate() {
                sum += digit(step + REACH);
                // Which classes change is too hard to predict for a branch to pay.
                let class = class_of(sum);
                room[count] = Change { slot: (first + step) as u16, class };
                count += usize::from((step != REACH) & (old != class) & (old != TAKEN));
                sum -= digit(step);
            }
        }
        &room[..count]
    }

    /// Puts a stone on `point`, given its [`Lines::changes`].
    #[inline(always)]
    pub fn apply(&mut self, point: Point, changes: &[Change]) {
        for change in changes {
            self.0[usize::from(change.slot)] = change.class;
        }
        for slot in point.slots() {
            self.0[slot] = TAKEN;
        }
    }
}
