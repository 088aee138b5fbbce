//! The free points in order of gain, found one at a time: most nodes need only the first two.
//!
//! The points are dealt into lanes, and the best of each lane is kept. Taking the best of all means
//! looking through only its own lane again. No step branches on the data.

use super::gains::FREE;
use super::geometry::{POINTS, Point};
use crate::games::Side;
use crate::search::Value;

const LANES: usize = 32;
const ROWS: usize = POINTS.div_ceil(LANES);
const LABEL_BITS: u32 = 14;
const LABEL_MASK: u32 = (1 << LABEL_BITS) - 1;

/// The low bits of each cell's [`Ranked`]: its point, counted down, and then its lane.
static LABELS: [u32; ROWS * LANES] = {
    let (mut labels, mut index) = ([0; _], 0);
    while index < POINTS {
        let cell = Point::from_index(index).cell();
        labels[cell] = ((POINTS - index) * LANES + cell % LANES) as u32;
        index += 1;
    }
    labels
};

/// A point and its gain. Of equal gains, the point nearer the centre is the greater.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ranked(u32);

impl Ranked {
    #[inline(always)]
    pub fn point(self) -> Point {
        Point::from_index(POINTS - (self.0 & LABEL_MASK) as usize / LANES)
    }

    #[inline(always)]
    pub fn gain(self) -> Value {
        Value::from((self.0 >> LABEL_BITS) as u16 & !FREE)
    }

    /// Small positive floats order as their bits do, and every x86-64 and ARM processor has a
    /// vector maximum for floats, but not for 32-bit integers.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        let (a, b) = (f32::from_bits(self.0), f32::from_bits(other.0));
        Self(if a > b { a } else { b }.to_bits())
    }
}

/// Yields the free points, best first. Call `next` directly: an adapter such as `take` may not be
/// inlined, and would then miss the best instructions.
pub struct Ranking<'a> {
    gains: &'a [u32; ROWS * LANES],
    shift: usize,
    lane_bests: [Ranked; LANES],
    last: Option<Ranked>,
}

impl<'a> Ranking<'a> {
    /// Ranks by the half of each word in `gains` that is `side`'s.
    #[inline(always)]
    pub fn new(gains: &'a [u32; ROWS * LANES], side: Side) -> Self {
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

    #[inline(always)]
    fn at(&self, index: usize) -> Ranked {
        Ranked((self.gains[index] >> self.shift & 0xffff) << LABEL_BITS | LABELS[index])
    }
}

impl Iterator for Ranking<'_> {
    type Item = Ranked;

    #[inline(always)]
    fn next(&mut self) -> Option<Ranked> {
        if let Some(last) = self.last {
            let lane = last.0 as usize % LANES;
            // Those already taken wrap round to the greatest distances.
            let below = |row: usize| (last.0 - 1).wrapping_sub(self.at(row * LANES + lane).0);
            let mut gap = last.0 - 1;
            for row in 0..ROWS {
                gap = gap.min(below(row));
            }
            // Writing one lane would stall the wide reads that follow.
            for best in &mut self.lane_bests {
                best.0 -= if best.0 == last.0 { gap + 1 } else { 0 };
            }
        }
        let best = Ranked(self.lane_bests.iter().fold(0, |best, lane| best.max(lane.0)));
        self.last = (best.0 >> LABEL_BITS >= u32::from(FREE)).then_some(best);
        self.last
    }
}
