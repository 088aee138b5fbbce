//! The free points in order of gain, found one at a time: most nodes need only the first two.
//!
//! The points are dealt into lanes, and the best of each lane is kept. Taking the best of all means
//! looking through only its own lane again. No step branches on the data.

use super::geometry::{POINTS, Point};
use crate::game::Side;
use crate::search::Value;

/// A bit that is set in a point's gain while it is free, which ranks every free point above every taken one.
pub const FREE: u16 = 1 << 15;

const LANES: usize = 32;
const ROWS: usize = POINTS.div_ceil(LANES);
/// The points, and spare cells that fill the last row.
pub const CELLS: usize = ROWS * LANES;
const LABEL_BITS: u32 = 14;
const LABEL_MASK: u32 = (1 << LABEL_BITS) - 1;

/// The low bits of each cell's [`Ranked`]: its point, counted down, and then its lane.
static LABELS: [u32; CELLS] = {
    let mut labels = [0; _];
    let mut index = 0;
    while index < POINTS {
        let cell = Point::from_index(index).cell();
        labels[cell] = ((POINTS - index) * LANES + cell % LANES) as u32;
        index += 1;
    }
    labels
};

/// A point and its gain. Of equal gains, the point nearer the centre is the greater.
#[derive(Debug, Clone, Copy)]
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
}

/// Yields free points, best first. It counts them itself: an adapter such as `take` may not be
/// inlined, and would then miss the best instructions.
pub struct Ranking<'a> {
    gains: &'a [u32; CELLS],
    shift: usize,
    lane_bests: [u32; LANES],
    last: Option<u32>,
    wanted: usize,
}

impl<'a> Ranking<'a> {
    /// The best `wanted` points by the half of each word in `gains` that is `side`'s.
    #[inline(always)]
    pub fn new(gains: &'a [u32; CELLS], side: Side, wanted: usize) -> Self {
        let shift = 16 * side.index();
        let mut ranking = Self { gains, shift, lane_bests: [0; LANES], last: None, wanted };
        for row in 0..ROWS {
            for lane in 0..LANES {
                ranking.lane_bests[lane] =
                    ranking.lane_bests[lane].max(ranking.at(row * LANES + lane));
            }
        }
        ranking
    }

    #[inline(always)]
    fn at(&self, index: usize) -> u32 {
        (self.gains[index] >> self.shift & 0xffff) << LABEL_BITS | LABELS[index]
    }
}

impl Iterator for Ranking<'_> {
    type Item = Ranked;

    #[inline(always)]
    fn next(&mut self) -> Option<Ranked> {
        self.wanted = self.wanted.checked_sub(1)?;
        if let Some(last) = self.last {
            let lane = last as usize % LANES;
            // The points already taken wrap round to the greatest distances.
            let below = |row: usize| (last - 1).wrapping_sub(self.at(row * LANES + lane));
            let mut gap = last - 1;
            for row in 0..ROWS {
                gap = gap.min(below(row));
            }
            // Writing one lane would stall the wide reads that follow.
            for best in &mut self.lane_bests {
                *best -= if *best == last { gap + 1 } else { 0 };
            }
        }
        let best = self.lane_bests.iter().fold(0, |best, &lane| best.max(lane));
        self.last = (best >> LABEL_BITS >= u32::from(FREE)).then_some(best);
        self.last.map(Ranked)
    }
}
