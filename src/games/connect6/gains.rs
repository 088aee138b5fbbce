//! The evaluation, and what a stone on each point would add to it, both kept up stone by stone.
//!
//! A side's *balance* is the position's worth to it just after its turn: its own windows at their
//! waiting worth, less the opponent's at their moving worth. A point's *gain* for a side is exactly
//! what a stone there adds to that side's balance. So the best points are the highest gains, and a
//! leaf can be valued without placing its last stone.

use super::board::{Board, Window, pure};
use super::geometry::{CELL_STEPS, POINTS, Point, SIX, SIZE};
use super::ranking::{FREE, Ranking};
use super::styles::WindowWeights;
use crate::game::Side;
use crate::search::Value;

/// Spare cells at both ends, for lines that leave the board. Those add nothing to any cell, since
/// their windows are dead.
const MARGIN: usize = ((SIX - 1) * (SIZE + 1)).next_multiple_of(8);

/// Two 16-bit numbers, black's and white's, that one addition changes together.
type SidePair = u32;

#[inline]
fn both(number: impl Fn(Side) -> i32) -> SidePair {
    (number(Side::First) as SidePair).wrapping_add((number(Side::Second) as SidePair) << 16)
}

/// What a stone changes in one window.
#[derive(Debug, Clone, Copy, Default)]
struct Change {
    /// The change in the gain of each of the window's points.
    gain: SidePair,
    /// The part of `gain` that is for the stone's own side.
    own_gain: i16,
    /// The change in the balance of the stone's opponent.
    other_balance: i16,
}

/// A style's evaluation, tabulated by the side that places a stone and the window before it.
#[derive(Debug)]
pub struct WindowTable {
    changes: [[Change; 256]; 2],
    empty_window_gain: SidePair,
}

impl WindowTable {
    pub fn new(weights: WindowWeights) -> Self {
        let balance = |window: Window, side: Side| {
            let stones = |side| (1..=SIX).find(|&stones| window == pure(side, stones as u8));
            stones(side).map_or(0, |stones| weights.waiting(stones))
                - stones(side.other()).map_or(0, |stones| weights.moving(stones))
        };
        let with_stone = |window: Window, side| window.wrapping_add(pure(side, 1));
        let is_open = |window: Window| window & 0x88 == 0 && (window & 7) + (window >> 4) < 6;
        let gain = |window: Window, side| {
            if is_open(window) {
                balance(with_stone(window, side), side) - balance(window, side)
            } else {
                0
            }
        };
        let changes = [Side::First, Side::Second].map(|placer| {
            std::array::from_fn(|window| {
                let before = window as Window;
                let after = with_stone(window as Window, placer);
                let gain_change = |side| gain(after, side) - gain(before, side);
                let other = placer.other();
                Change {
                    gain: both(gain_change),
                    own_gain: gain_change(placer) as i16,
                    other_balance: (balance(after, other) - balance(before, other)) as i16,
                }
            })
        });
        Self { changes, empty_window_gain: both(|side| gain(0, side)) }
    }

    /// What a stone of `side` on a free point would add to the opponent's balance.
    #[inline(always)]
    pub fn other_balance(&self, board: &Board, point: Point, side: Side) -> Value {
        let changes = &self.changes[side.index()];
        let mut sum = 0;
        for first in point.first_windows() {
            for &window in &board.windows()[first..][..SIX] {
                sum += Value::from(changes[usize::from(window)].other_balance);
            }
        }
        sum
    }

    /// What stones of `side` on both points would add beyond their two gains.
    #[inline]
    pub fn pair_bonus(&self, shared_windows: &[Window], side: Side) -> Value {
        let changes = &self.changes[side.index()];
        let mut bonus = 0;
        for &window in shared_windows {
            bonus += Value::from(changes[usize::from(window)].own_gain);
        }
        bonus
    }
}

/// Both sides' balances, and their gains at every point.
#[derive(Debug, Clone, Copy)]
#[repr(C, align(32))] // so that the ranking reads whole vectors
pub struct Gains {
    cells: [SidePair; MARGIN + POINTS + MARGIN],
    balances: [Value; 2],
}

impl Gains {
    /// The gains on an empty board.
    pub fn new(table: &WindowTable) -> Self {
        let empty = Board::empty();
        let mut cells = [0; _];
        for point in Point::all() {
            let gain = empty.count_through(point, 0) * table.empty_window_gain;
            cells[MARGIN + point.cell()] = gain + both(|_| FREE.into());
        }
        Self { cells, balances: [0; 2] }
    }

    #[inline]
    pub fn balance(&self, side: Side) -> Value {
        self.balances[side.index()]
    }

    /// What a stone of `side` on a free point would add to its balance.
    #[inline]
    pub fn gain(&self, point: Point, side: Side) -> Value {
        Value::from((self.cells[MARGIN + point.cell()] >> (16 * side.index())) as u16 & !FREE)
    }

    /// Accounts for a stone that is about to be placed on `board`.
    #[inline]
    pub fn add(&mut self, table: &WindowTable, board: &Board, point: Point, side: Side) {
        self.balances[side.index()] += self.gain(point, side);
        self.balances[side.other().index()] += self.spread::<0>(table, board, point, side)
            + self.spread::<1>(table, board, point, side)
            + self.spread::<2>(table, board, point, side)
            + self.spread::<3>(table, board, point, side);
        let cell = &mut self.cells[MARGIN + point.cell()];
        *cell = cell.wrapping_sub(both(|_| FREE.into()));
    }

    /// Applies a stone's changes to the points in one line with it, and returns the change in the
    /// opponent's balance. A constant direction makes every step a fixed offset.
    #[inline(always)]
    fn spread<const DIRECTION: usize>(
        &mut self,
        table: &WindowTable,
        board: &Board,
        point: Point,
        side: Side,
    ) -> Value {
        let changes = &table.changes[side.index()];
        let first = point.first_windows()[DIRECTION];
        let step = CELL_STEPS[DIRECTION];
        // The sums of the changes in the first one, two and up to six windows.
        let mut sums: [SidePair; SIX] = [0; _];
        let mut sum: SidePair = 0;
        let mut other_balance = 0;
        for (index, &window) in board.windows()[first..][..SIX].iter().enumerate() {
            let change = changes[usize::from(window)];
            sum = sum.wrapping_add(change.gain);
            sums[index] = sum;
            other_balance += Value::from(change.other_balance);
        }
        let around: &mut [SidePair; 2 * MARGIN + 1] =
            self.cells[point.cell()..].first_chunk_mut().expect("the margins are wide enough");
        // The point `n` steps back lies in all but the last `n` windows, and the point `n` steps
        // on in all but the first `n`.
        for steps in 0..SIX {
            let cell = &mut around[MARGIN - steps * step];
            *cell = cell.wrapping_add(sums[SIX - 1 - steps]);
        }
        for steps in 1..SIX {
            let cell = &mut around[MARGIN + steps * step];
            *cell = cell.wrapping_add(sum.wrapping_sub(sums[steps - 1]));
        }
        other_balance
    }

    /// What stones of the mover's on two free points would add to its balance.
    #[inline(always)]
    pub fn joint_gain(
        &self,
        table: &WindowTable,
        board: &Board,
        first: Point,
        second: Point,
    ) -> Value {
        let side = board.side();
        let shared = board.shared_windows(first, second);
        self.gain(first, side) + self.gain(second, side) + table.pair_bonus(&shared, side)
    }

    /// Up to `count` free points, from the highest gain for `side` down.
    #[inline(always)]
    pub fn best_points(&self, side: Side, count: usize) -> Ranking<'_> {
        let cells = self.cells[MARGIN..].first_chunk().expect("the margins are wide enough");
        Ranking::new(cells, side, count)
    }
}
