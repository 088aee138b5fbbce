//! Threats: how to complete one, and what it takes to stop them all.

use arrayvec::ArrayVec;

use super::board::{Board, pure};
use super::geometry::{Point, SIX, window_points};
use super::turn::Turn;
use crate::game::Side;

/// Two stones meet at most this many windows.
const MOST_STOPPABLE: usize = 48;

/// The free points of one threat: two, or the same one twice.
type Gap = [Point; 2];

/// The fewest stones that stop all of a side's threats.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blockers {
    None,
    One,
    Two,
    /// More than a turn has.
    TooMany,
}

/// The windows that are threats of `side`.
#[inline(always)]
fn threat_windows(board: &Board, side: Side) -> impl Iterator<Item = usize> {
    let windows = memchr::memchr2_iter(pure(side, 4), pure(side, 5), board.windows());
    windows.take(board.threats(side) as usize)
}

#[inline]
fn gap(board: &Board, threat: usize) -> Gap {
    gap_among(threat, |point| board.is_free(point))
}

#[inline]
fn gap_among(threat: usize, is_free: impl Fn(Point) -> bool) -> Gap {
    let points = window_points(threat);
    let free = (0..SIX).fold(0_u8, |free, index| free | u8::from(is_free(points[index])) << index);
    [free.trailing_zeros(), free.ilog2()].map(|index| points[index as usize])
}

/// A turn that gives `side` six in a line, with one stone if one is enough.
pub fn winning_turn(board: &Board, side: Side) -> Option<Turn> {
    let gaps = threat_windows(board, side).map(|window| gap(board, window));
    gaps.min_by_key(|[first, last]| first != last).map(|[first, last]| Turn::new(first, last))
}

/// One side's threats.
pub struct Threats {
    gaps: ArrayVec<Gap, { MOST_STOPPABLE + 1 }>,
}

impl Threats {
    /// The threats of `side`, in a game that is not over.
    #[inline]
    pub fn of(board: &Board, side: Side) -> Self {
        let mut gaps = ArrayVec::new();
        for window in threat_windows(board, side).take(MOST_STOPPABLE + 1) {
            gaps.push(gap(board, window));
        }
        Self { gaps }
    }

    /// The threats of a `side` that had none before it played `turn`. This is quicker than
    /// [`Threats::of`], but a threat may come twice.
    #[inline]
    pub fn made_by(board: &Board, side: Side, turn: Turn) -> Self {
        let mut gaps = ArrayVec::new();
        for point in turn.stones() {
            board.for_each_threat_through(point, side, |window| gaps.push(gap(board, window)));
        }
        Self { gaps }
    }

    /// The first threat that none of `stones` stops.
    #[inline]
    fn first_open(&self, stones: Gap) -> Option<Gap> {
        let is_open = |gap: &Gap| !gap.contains(&stones[0]) && !gap.contains(&stones[1]);
        self.gaps.iter().copied().find(is_open)
    }

    /// The threats' free points, some more than once.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.gaps.iter().flatten().copied()
    }

    /// The points at which one stone stops every threat. There must be a threat.
    #[inline(always)]
    pub fn single_blocks(&self) -> ArrayVec<Point, 2> {
        let mut blocks = distinct(self.gaps[0]);
        blocks.retain(|&mut point| self.first_open([point; 2]).is_none());
        blocks
    }

    /// The turns that stop every threat and need both stones for it; one may come twice.
    #[inline(always)]
    pub fn double_blocks(&self) -> ArrayVec<Turn, 4> {
        let mut blocks = ArrayVec::new();
        for first in distinct(self.gaps[0]) {
            let Some(open) = self.first_open([first; 2]) else { continue };
            for second in distinct(open) {
                let is_needed = || self.first_open([second; 2]).is_some();
                if self.first_open([first, second]).is_none() && is_needed() {
                    blocks.push(Turn::new(first, second));
                }
            }
        }
        blocks
    }

    /// A turn that stops some of the threats, for a side that cannot stop them all.
    pub fn partial_block(&self) -> Turn {
        let [first, other] = self.gaps[0];
        Turn::new(first, self.first_open([first; 2]).map_or(other, |gap| gap[0]))
    }

    /// Every turn of two stones that stops all the threats, or else one that stops some.
    pub fn replies(&self, board: &Board) -> Vec<Turn> {
        let free: Vec<Point> = board.free_points().collect();
        if self.gaps.is_empty() {
            return Turn::pairs(&free).collect();
        }
        let mut replies: Vec<Turn> = self.double_blocks().to_vec();
        for block in self.single_blocks() {
            let spares = free.iter().filter(|&&point| point != block);
            replies.extend(spares.map(|&spare| Turn::new(block, spare)));
        }
        replies.sort_unstable();
        replies.dedup();
        if replies.is_empty() { vec![self.partial_block()] } else { replies }
    }

    /// Whether no two stones stop all the threats.
    #[inline]
    fn is_unstoppable(&self) -> bool {
        let leaves_too_many = |first: Point| {
            self.first_open([first; 2]).is_some_and(|gap| {
                gap.iter().all(|&second| self.first_open([first, second]).is_some())
            })
        };
        self.gaps.first().is_some_and(|gap| gap.iter().all(|&first| leaves_too_many(first)))
    }

    /// How many stones it takes to stop all the threats.
    pub fn blockers(&self) -> Blockers {
        if self.gaps.is_empty() {
            Blockers::None
        } else if !self.single_blocks().is_empty() {
            Blockers::One
        } else if self.is_unstoppable() {
            Blockers::TooMany
        } else {
            Blockers::Two
        }
    }
}

#[inline(always)]
fn distinct(gap: Gap) -> ArrayVec<Point, 2> {
    let mut points = ArrayVec::from(gap);
    points.truncate(if gap[0] == gap[1] { 1 } else { 2 });
    points
}

/// How many of its two stones the mover must spend on blocking.
#[inline(always)]
pub fn blockers_needed(board: &Board) -> usize {
    match board.threats(board.side().other()) {
        count @ (0 | 1) => count as usize,
        _ => 1 + usize::from(Threats::of(board, board.side().other()).single_blocks().is_empty()),
    }
}

/// Whether no turn stops all the threats of `side`.
#[inline]
pub fn is_unstoppable(board: &Board, side: Side) -> bool {
    board.threats(side) > 2 && Threats::of(board, side).is_unstoppable()
}

/// Whether two stones of the mover's, who has no threat yet, would make threats that no turn stops.
#[inline(never)]
pub fn makes_unstoppable(board: &Board, first: Point, second: Point) -> bool {
    let side = board.side();
    let stays_free = |point| board.is_free(point) & (point != first) & (point != second);
    let mut windows: ArrayVec<usize, MOST_STOPPABLE> = ArrayVec::new();
    board.for_each_through(first, pure(side, 3), |window| windows.push(window));
    board.for_each_through(second, pure(side, 3), |window| windows.push(window));
    let shared = first.shared_windows(second);
    windows.extend(shared.filter(|&window| board.windows()[window] == pure(side, 2)));
    // Threats that all hold one point fall to a blocker on each side of it.
    if windows.iter().max().zip(windows.iter().min()).is_none_or(|(last, first)| last - first < SIX)
    {
        return false;
    }
    let gaps = windows.iter().map(|&window| gap_among(window, stays_free)).collect();
    Threats { gaps }.is_unstoppable()
}
