//! The free points in order of gain, found one at a time: most nodes need only the first two.
//!
//! The points are dealt into lanes, and the best of each lane is kept. Taking the best of all means
//! looking through only its own lane again. No step branches on the data.

use super::gains::{FREE, PADDED_POINTS};
use super::geometry::{POINTS, Point};
use crate::games::Side;
use crate::search::Value;

const LANES: usize = 32;
const ROWS: usize = POINTS.div_ceil(LANES);
const INDEX_BITS: u32 = 14;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;

/// A point and its gain. Of equal gains, the point nearer the centre is the greater.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ranked(u32);

impl Ranked {
    #[inline]
    pub fn point(self) -> Point {
        Point::from_index((!self.0 & INDEX_MASK) as usize)
    }

    #[inline]
    pub fn gain(self) -> Value {
        Value::from((self.0 >> INDEX_BITS) as u16 & !FREE)
    }

    /// Small positive floats order as their bits do, and every x86-64 and ARM processor has a
    /// vector maximum for floats, but not for 32-bit integers.
    #[inline]
    fn max(self, other: Self) -> Self {
        let (a, b) = (f32::from_bits(self.0), f32::from_bits(other.0));
        Self(if a > b { a } else { b }.to_bits())
    }
}

/// Yields the free points, best first.
pub struct Ranking<'a> {
    gains: &'a [u32; PADDED_POINTS],
    shift: usize,
    lane_bests: [Ranked; LANES],
    last: Option<Ranked>,
}

impl<'a> Ranking<'a> {
    /// Ranks by the half of each word in `gains` that is `side`'s.
    #[inline]
    pub fn new(gains: &'a [u32; PADDED_POINTS], side: Side) -> Self {
        let mut ranking =
            Self { gains, shift: 16 * side.index(), lane_bests: [Ranked(0); LANES], last: None };
        for row in 0..ROWS {
            for lane in 0..LANES {
                ranking.lane_bests[lane] =
                    ranking.lane_bests[lane].max(ranking.at(row * LANES + lane));
            }
        }
        ranking
    }

    #[inline]
    fn at(&self, index: usize) -> Ranked {
        Ranked(
            (self.gains[index] >> self.shift & 0xffff) << INDEX_BITS | (INDEX_MASK - index as u32),
        )
    }
}

impl Iterator for Ranking<'_> {
    type Item = Ranked;

    #[inline]
    fn next(&mut self) -> Option<Ranked> {
        if let Some(last) = self.last {
            let lane = last.point().index() % LANES;
            // Those already taken wrap round to the greatest distances.
            let below = |row: usize| (last.0 - 1).wrapping_sub(self.at(row * LANES + lane).0);
            self.lane_bests[lane] =
                Ranked(last.0 - 1 - (0..ROWS).map(below).fold(last.0 - 1, u32::min));
        }
        let mut bests: [Ranked; 4] = std::array::from_fn(|lane| self.lane_bests[lane]);
        for four in self.lane_bests.as_chunks::<4>().0 {
            bests = std::array::from_fn(|lane| bests[lane].max(four[lane]));
        }
        let best = bests[0].max(bests[2]).max(bests[1].max(bests[3]));
        self.last = (best.0 >> INDEX_BITS >= u32::from(FREE)).then_some(best);
        self.last
    }
}
