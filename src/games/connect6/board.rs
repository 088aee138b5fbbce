//! The stones, with window counts, threats and a hash that are kept up as stones come and go.

use std::sync::LazyLock;

use super::geometry::{self, POINTS, Point, SIX, SLOTS};
use super::turn::Turn;
use crate::game::Side;
use crate::random::mix;

/// A window's stones: black's count in the low four bits, and white's in the high four.
pub type Window = u8;

/// A window that is not on the board. Both counts stay above zero, as if both sides had a stone there.
const DEAD: Window = 0x88;
/// The lowest bit of each of six neighbouring windows.
const SIX_WINDOWS: u64 = 0x0101_0101_0101;

/// A window with `stones` stones of `side` and none of the opponent's.
#[inline]
pub const fn pure(side: Side, stones: u8) -> Window {
    stones << (4 * side as u8)
}

/// For each of six neighbouring windows, a byte that is 1 if it is `window`.
#[inline]
fn matches(six: u64, window: Window) -> u64 {
    const LOW_BITS: u64 = 0x7f * SIX_WINDOWS;
    let difference = six ^ (u64::from(window) * SIX_WINDOWS);
    !(((difference & LOW_BITS) + LOW_BITS) | difference) >> 7 & SIX_WINDOWS
}

/// What a stone changes besides its windows, and so what it takes to lift it again.
#[derive(Debug, Clone, Copy, Default)]
pub struct Summary {
    hash: u64,
    stones: u16,
    threats: [u16; 2],
    winner: Option<Side>,
}

impl Summary {
    /// Whose stone comes next: one black, then two of each in turn.
    #[inline]
    pub fn side(self) -> Side {
        if (self.stones + 1) & 2 == 0 { Side::First } else { Side::Second }
    }
}

/// A position of Connect6. Its [`Game`](crate::Game) methods play it, and black is the first side.
#[derive(Debug, Clone)]
pub struct Connect6 {
    pub(super) board: Board,
    /// The turns from the empty board.
    pub(super) turns: Vec<Turn>,
}

impl Connect6 {
    /// The position with the `board` of a game that is not over. A search keeps no record, so the
    /// turns are one of the orders that lead there.
    pub(super) fn with_board(board: &Board) -> Self {
        let stones = |side| Point::all().filter(move |&point| board.stone(point) == Some(side));
        let mut sides = [stones(Side::First), stones(Side::Second)];
        let mut turns = Vec::with_capacity(board.stones() / 2 + 1);
        turns.extend(sides[0].next().map(Turn::single));
        while let [Some(one), Some(other)] = [(); 2].map(|()| sides[turns.len() % 2].next()) {
            turns.push(Turn::new(one, other));
        }
        Self { board: board.clone(), turns }
    }
}

/// A board with any stones on it.
#[derive(Debug, Clone)]
pub struct Board {
    cells: [Option<Side>; POINTS],
    windows: [Window; SLOTS],
    summary: Summary,
}

impl Board {
    pub fn empty() -> Self {
        static EMPTY: LazyLock<Board> = LazyLock::new(|| Board {
            cells: [None; POINTS],
            windows: std::array::from_fn(|slot| if geometry::is_window(slot) { 0 } else { DEAD }),
            summary: Summary::default(),
        });
        EMPTY.clone()
    }

    #[inline]
    pub fn stone(&self, point: Point) -> Option<Side> {
        self.cells[point.index()]
    }

    #[inline]
    pub fn is_free(&self, point: Point) -> bool {
        self.stone(point).is_none()
    }

    pub fn free_points(&self) -> impl Iterator<Item = Point> {
        Point::all().filter(|&point| self.is_free(point))
    }

    /// The free points of a window, in its order.
    #[inline]
    pub fn free_points_in(&self, window: usize) -> impl Iterator<Item = Point> {
        let mut free = self.free_bits(window);
        std::iter::from_fn(move || {
            let step = free.trailing_zeros() as usize;
            free &= free.checked_sub(1)?;
            Some(Point::in_slot(window + step))
        })
    }

    /// A bit for each free point of a window, from the lowest for its first point.
    #[inline]
    pub fn free_bits(&self, window: usize) -> u8 {
        let mut free = 0;
        for (step, &point) in geometry::window_points(window).iter().enumerate() {
            free |= u8::from(self.is_free(point)) << step;
        }
        free
    }

    #[inline]
    pub fn stones(&self) -> usize {
        self.summary.stones.into()
    }

    /// Whose stone comes next.
    #[inline]
    pub fn side(&self) -> Side {
        self.summary.side()
    }

    #[inline]
    pub fn hash(&self) -> u64 {
        self.summary.hash
    }

    /// The hash once the mover has played `turn`.
    #[inline]
    pub fn hash_after(&self, turn: Turn) -> u64 {
        let mut hash = self.hash();
        for point in turn.stones() {
            hash ^= stone_key(point, self.side());
        }
        hash
    }

    /// The hash of the board's image under one of its eight symmetries.
    pub fn mirrored_hash(&self, symmetry: usize) -> u64 {
        let keys = Point::all()
            .filter_map(|point| Some(stone_key(point.mirrored(symmetry), self.stone(point)?)));
        keys.fold(0, |hash, key| hash ^ key)
    }

    /// The side that has six in a line.
    #[inline]
    pub fn winner(&self) -> Option<Side> {
        self.summary.winner
    }

    /// The points of every six in a line. Those of a longer line come more than once.
    pub fn winning_points(&self) -> impl Iterator<Item = Point> {
        let sixes = |side| memchr::memchr_iter(pure(side, SIX as u8), &self.windows);
        self.winner().into_iter().flat_map(sixes).flat_map(geometry::window_points)
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.winner().is_some() || self.stones() == POINTS
    }

    /// The number of windows with four or more stones of `side` and none of the opponent's.
    #[inline]
    pub fn threats(&self, side: Side) -> u32 {
        self.summary.threats[side.index()].into()
    }

    /// Every slot's window.
    #[inline]
    pub fn windows(&self) -> &[Window; SLOTS] {
        &self.windows
    }

    /// For 1 to 6 stones: how many windows hold so many of `side`'s, and none of the opponent's.
    pub fn window_counts(&self, side: Side) -> [i32; SIX] {
        let count = |window| memchr::memchr_iter(window, &self.windows).count() as i32;
        std::array::from_fn(|index| count(pure(side, index as u8 + 1)))
    }

    /// The windows from `first`, a byte each. The lowest six are those through one point.
    #[inline]
    pub fn six_windows(&self, first: usize) -> u64 {
        u64::from_le_bytes(
            *self.windows[first..].first_chunk().expect("the margins are wide enough"),
        )
    }

    /// How many windows through `point` are `window`.
    #[inline(always)]
    pub fn count_through(&self, point: Point, window: Window) -> u32 {
        self.count_matches(point, 0, window)
    }

    /// How many windows through `point` hold four or five stones of `side` and no other.
    #[inline(always)]
    fn count_threats_through(&self, point: Point, side: Side) -> u32 {
        self.count_matches(point, pure(side, 1), pure(side, 5))
    }

    #[inline(always)]
    fn count_matches(&self, point: Point, set_bits: Window, window: Window) -> u32 {
        let mut counts = 0;
        for first in point.first_windows() {
            let six = self.six_windows(first) | (u64::from(set_bits) * SIX_WINDOWS);
            counts += matches(six, window);
        }
        // Summing by multiplication needs no instruction that older processors lack.
        u32::from((counts.wrapping_mul(SIX_WINDOWS) >> 40) as u8)
    }

    /// Visits the windows through `point` that hold four or five stones of `side` and no other.
    #[inline]
    pub fn for_each_threat_through(&self, point: Point, side: Side, visit: impl FnMut(usize)) {
        self.for_each_match(point, pure(side, 1), pure(side, 5), visit);
    }

    /// Visits the windows through `point` that are `window`.
    #[inline]
    pub fn for_each_through(&self, point: Point, window: Window, visit: impl FnMut(usize)) {
        self.for_each_match(point, 0, window, visit);
    }

    #[inline(always)]
    fn for_each_match(
        &self,
        point: Point,
        set_bits: Window,
        window: Window,
        mut visit: impl FnMut(usize),
    ) {
        for first in point.first_windows() {
            let six = self.six_windows(first) | (u64::from(set_bits) * SIX_WINDOWS);
            let mut found = matches(six, window);
            while found != 0 {
                visit(first + found.trailing_zeros() as usize / 8);
                found &= found - 1;
            }
        }
    }

    /// The windows that hold both of two different points, padded with dead ones. Whether two
    /// points are in line is too hard to predict for a branch to pay.
    #[inline(always)]
    pub fn shared_windows(&self, one: Point, other: Point) -> [Window; SIX - 1] {
        let shared = one.shared_windows(other);
        let padding = (u64::from(DEAD) * SIX_WINDOWS) << (8 * shared.len());
        let [windows @ .., _, _, _] = (self.six_windows(shared.start) | padding).to_le_bytes();
        windows
    }

    /// Puts a stone on a free point.
    #[inline]
    pub fn place(&mut self, point: Point, side: Side) -> Summary {
        debug_assert!(self.is_free(point));
        let before = self.summary;
        let own = side.index();
        let other = side.other().index();
        if before.threats[own] > 0 && self.count_through(point, pure(side, 5)) > 0 {
            self.summary.winner = Some(side);
        }
        if before.threats[other] > 0 {
            self.summary.threats[other] -= self.count_threats_through(point, side.other()) as u16;
        }
        self.summary.threats[own] += self.count_through(point, pure(side, 3)) as u16;
        self.summary.hash ^= stone_key(point, side);
        self.summary.stones += 1;
        self.cells[point.index()] = Some(side);
        self.add_to_windows(point, u64::from(pure(side, 1)) * SIX_WINDOWS);
        before
    }

    /// Lifts the stone placed last, given what [`Board::place`] returned.
    #[inline]
    pub fn lift(&mut self, point: Point, side: Side, before: Summary) {
        self.summary = before;
        self.cells[point.index()] = None;
        self.add_to_windows(point, (u64::from(pure(side, 1)) * SIX_WINDOWS).wrapping_neg());
    }

    #[inline(always)]
    fn add_to_windows(&mut self, point: Point, change: u64) {
        for first in point.first_windows() {
            let changed = self.six_windows(first).wrapping_add(change);
            let eight = self.windows[first..].first_chunk_mut();
            *eight.expect("the margins are wide enough") = changed.to_le_bytes();
        }
    }
}

#[inline]
fn stone_key(point: Point, side: Side) -> u64 {
    mix((2 * point.index() + side.index()) as u64)
}
