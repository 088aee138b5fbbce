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
    gap_among(threat, board.free_bits(threat))
}

/// The gap of a threat whose [`Board::free_bits`] are `free`.
#[inline]
fn gap_among(threat: usize, free: u8) -> Gap {
    let point = |step: u32| Point::in_slot(threat + step as usize);
    [point(free.trailing_zeros()), point(free.ilog2())]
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
        let is_spared = |point: Point| (point != stones[0]) & (point != stones[1]);
        self.gaps.iter().find(|gap| is_spared(gap[0]) & is_spared(gap[1])).copied()
    }

    /// The threats' free points, some more than once.
    #[inline]
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.gaps.as_flattened().iter().copied()
    }

    /// The points at which one stone stops every threat. There must be a threat.
    #[inline(always)]
    pub fn single_blocks(&self) -> ArrayVec<Point, 2> {
        let mut blocks = ArrayVec::new();
        for &point in distinct(&self.gaps[0]) {
            if self.first_open([point; 2]).is_none() {
                blocks.push(point);
            }
        }
        blocks
    }

    /// The turns that stop every threat and need both stones for it; one may come twice.
    #[inline(always)]
    pub fn double_blocks(&self) -> ArrayVec<Turn, 4> {
        let mut blocks = ArrayVec::new();
        for &first in distinct(&self.gaps[0]) {
            let Some(open) = self.first_open([first; 2]) else { continue };
            for &second in distinct(&open) {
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
    #[inline]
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
fn distinct(gap: &Gap) -> &[Point] {
    &gap[..if gap[0] == gap[1] { 1 } else { 2 }]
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
    let mut windows: ArrayVec<usize, MOST_STOPPABLE> = ArrayVec::new();
    board.for_each_through(first, pure(side, 3), |window| windows.push(window));
    board.for_each_through(second, pure(side, 3), |window| windows.push(window));
    for window in first.shared_windows(second) {
        if board.windows()[window] == pure(side, 2) {
            windows.push(window);
        }
    }
    // Threats that all hold one point fall to a blocker on each side of it.
    let is_near = |&one: &usize| windows.iter().all(|&other| one < other + SIX);
    if windows.iter().all(is_near) {
        return false;
    }
    let mut gaps = ArrayVec::new();
    for &window in &windows {
        let mut free = board.free_bits(window);
        for (step, &point) in window_points(window).iter().enumerate() {
            free &= !(u8::from((point == first) | (point == second)) << step);
        }
        gaps.push(gap_among(window, free));
    }
    Threats { gaps }.is_unstoppable()
}
