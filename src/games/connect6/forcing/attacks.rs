//! Turns that are likely to make threats. The prover plays each to see what it really makes.

use arrayvec::ArrayVec;

use crate::game::Side;
use crate::games::connect6::board::{Board, pure};
use crate::games::connect6::geometry::{POINTS, Point, direction_of, window_points};
use crate::games::connect6::threats::Threats;
use crate::games::connect6::turn::Turn;

/// Positions with more material than these are won long before the rest matters.
const MOST_MAKERS: usize = 32;
const MOST_TWOS: usize = 96;
/// How many places are tried for a stone that no threat needs.
const SPARE_PLACES: usize = 3;

/// What one side has to make threats from.
pub struct Material<'a> {
    board: &'a Board,
    side: Side,
    /// The points at which one stone makes a threat.
    makers: ArrayVec<Point, MOST_MAKERS>,
    /// For each point, the threats that a stone there makes: two bits, up to 3, for each direction.
    threats: [u8; POINTS],
    /// The windows with two stones, where two more make a threat.
    twos: ArrayVec<u16, MOST_TWOS>,
}

impl<'a> Material<'a> {
    #[inline]
    pub fn of(board: &'a Board, side: Side) -> Self {
        let mut material =
            Self { board, side, makers: ArrayVec::new(), threats: [0; _], twos: ArrayVec::new() };
        for window in memchr::memchr2_iter(pure(side, 2), pure(side, 3), board.windows()) {
            if board.windows()[window] == pure(side, 2) {
                let _ = material.twos.try_push(window as u16);
                continue;
            }
            let shift = 2 * direction_of(window);
            for point in board.free_points_in(window) {
                let threats = &mut material.threats[point.index()];
                if *threats == 0 {
                    let _ = material.makers.try_push(point);
                }
                *threats += u8::from(*threats >> shift & 3 < 3) << shift;
            }
        }
        material
    }

    /// Calls `add` with turns that may take two stones to stop, some more than once.
    #[inline]
    pub fn doubles(&self, mut add: impl FnMut(Turn)) {
        for (index, &maker) in self.makers.iter().enumerate() {
            for &other in &self.makers[..index] {
                add(Turn::new(maker, other));
            }
        }
        for window in self.twos() {
            let points = window_points(window);
            let free = || self.board.free_points_in(window);
            // Four in a row, with two free points at each end.
            if self.board.windows()[window + 2] == pure(self.side, 2)
                && points[..2].iter().all(|&point| self.board.is_free(point))
                && let [_, _, first, second] = free().collect::<ArrayVec<_, 6>>()[..]
            {
                add(Turn::new(first, second));
            }
            // A stone that makes a threat across this window, and helps to make one in it.
            let across = !(3 << (2 * direction_of(window)));
            for maker in
                points.into_iter().filter(|point| self.threats[point.index()] & across != 0)
            {
                free()
                    .filter(|&other| other != maker)
                    .for_each(|other| add(Turn::new(maker, other)));
            }
        }
        let mut strong = self.makers.iter().filter(|&&maker| self.doubles_alone(maker)).peekable();
        if strong.peek().is_some() {
            let spares = self.spares();
            for &maker in strong {
                for &spare in &spares {
                    add(Turn::new(maker, spare));
                }
            }
        }
    }

    /// Calls `add` with turns that make a threat and build more.
    pub fn singles(&self, mut add: impl FnMut(Turn)) {
        for spare in self.spares() {
            for &maker in &self.makers {
                add(Turn::new(maker, spare));
            }
        }
        for window in self.twos() {
            let free: ArrayVec<_, 6> = self.board.free_points_in(window).collect();
            Turn::pairs(&free).for_each(&mut add);
        }
    }

    /// Calls `add` with turns that stop the opponent's threats, and may make some too.
    pub fn blocks(&self, mut add: impl FnMut(Turn)) {
        let threats = Threats::of(self.board, self.side.other());
        threats.double_blocks().into_iter().for_each(&mut add);
        for block in threats.single_blocks() {
            let twos = self.twos().filter(|&window| window_points(window).contains(&block));
            let partners = twos.flat_map(|window| self.board.free_points_in(window));
            let spares =
                if self.threats[block.index()] > 0 { self.spares() } else { ArrayVec::new() };
            for other in partners.chain(self.makers.iter().copied()).chain(spares) {
                if other != block {
                    add(Turn::new(block, other));
                }
            }
        }
    }

    #[inline]
    fn twos(&self) -> impl Iterator<Item = usize> {
        self.twos.iter().map(|&window| usize::from(window))
    }

    /// Whether one stone makes threats in two directions, or an open four in one.
    #[inline]
    fn doubles_alone(&self, point: Point) -> bool {
        let threats = self.threats[point.index()];
        let low = threats & 0x55;
        let high = threats >> 1 & 0x55;
        low & high != 0 || (low | high).count_ones() > 1
    }

    /// The points, other than makers, at which a stone prepares the most threats.
    fn spares(&self) -> ArrayVec<Point, SPARE_PLACES> {
        let mut points: ArrayVec<(u32, Point), { 4 * MOST_TWOS }> = ArrayVec::new();
        let mut is_seen = self.threats;
        for point in self.twos().flat_map(|window| self.board.free_points_in(window)) {
            if std::mem::replace(&mut is_seen[point.index()], 1) == 0 {
                let count = |stones| self.board.count_through(point, pure(self.side, stones));
                points.push((u32::MAX - 4 * count(2) - count(1), point));
            }
        }
        points.sort_unstable();
        points.iter().take(SPARE_PLACES).map(|&(_, point)| point).collect()
    }
}
