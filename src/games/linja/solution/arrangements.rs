//! Every way that one side's pieces can stand, in the order that they are solved.

use std::ops::Range;

use super::lanes::LANES;
use crate::games::linja::rows::{self, Counts, PIECES, ROW_CAPACITY, Rows, TARGET, Weights};

const ROWS_TO_GO: Weights = Weights::new([7, 6, 5, 4, 3, 2, 1, 0]);

/// The positions that a table holds. No turn leads out of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Each side has at least half of its pieces on its target row.
    Endgames,
    /// No piece stands behind where it starts.
    Whole,
}

impl Scope {
    /// The smallest scope that holds the board.
    pub fn of(rows: Rows) -> Option<Self> {
        [Self::Endgames, Self::Whole]
            .into_iter()
            .find(|scope| scope.holds(rows.own) && scope.holds(rows.flipped().own))
    }

    fn holds(self, counts: Counts) -> bool {
        let up_to_each_row = |counts: Counts| counts.wrapping_mul(rows::EACH_ROW).to_le_bytes();
        match self {
            Self::Endgames => rows::count(counts, TARGET) >= PIECES / 2,
            Self::Whole => (up_to_each_row(counts).into_iter())
                .zip(up_to_each_row(Rows::START.own))
                .all(|(now, at_start)| now <= at_start),
        }
    }
}

/// The rows that a side's pieces have yet to go, in all. Every step lowers it.
pub fn level(counts: Counts) -> usize {
    ROWS_TO_GO.total(counts) as usize
}

/// Whether two sides, each on its own numbering of the rows, overfill no row.
#[inline]
pub fn fit_together(one: Counts, other: Counts) -> bool {
    // With one added, a row of seven to twelve pieces has its fourth bit set.
    (one + other.swap_bytes() + rows::EACH_ROW) & 0x0008_0808_0808_0800 == 0
}

/// The arrangements of a scope by level, each level cut into strips of up to [`LANES`].
pub struct Arrangements {
    levels: Vec<Vec<Counts>>,
    /// The number of strips before each level, and at the end of all strips.
    strips_before: Vec<usize>,
}

impl Arrangements {
    pub fn new(scope: Scope) -> Self {
        let mut levels = Vec::new();
        fill_rows(TARGET, PIECES, 0, &mut |counts| {
            if scope.holds(counts) {
                levels.resize(levels.len().max(level(counts) + 1), Vec::new());
                levels[level(counts)].push(counts);
            }
        });
        let mut strips_before = vec![0];
        for (index, level) in levels.iter().enumerate() {
            strips_before.push(strips_before[index] + level.len().div_ceil(LANES));
        }
        Self { levels, strips_before }
    }

    /// The arrangements of each level, ascending.
    pub fn levels(&self) -> &[Vec<Counts>] {
        &self.levels
    }

    /// The place of an arrangement in its level.
    pub fn place(&self, counts: Counts) -> Option<usize> {
        self.levels.get(level(counts))?.binary_search(&counts).ok()
    }

    /// The numbers of a level's strips.
    pub fn strips_of(&self, level: usize) -> Range<usize> {
        self.strips_before[level]..self.strips_before[level + 1]
    }

    pub fn strip_count(&self) -> usize {
        self.strips_before[self.levels.len()]
    }

    /// The number of an arrangement's strip, the strip, and the arrangement's lane in it.
    pub fn locate(&self, counts: Counts) -> Option<(usize, &[Counts], usize)> {
        let place = self.place(counts)?;
        let strip = self.levels[level(counts)].chunks(LANES).nth(place / LANES)?;
        Some((self.strips_before[level(counts)] + place / LANES, strip, place % LANES))
    }

    /// The number of ordered pairs that [`fit_together`], found without trying them all.
    pub fn pair_count(&self) -> u64 {
        const BASE: usize = ROW_CAPACITY as usize + 1;
        let inner_rows = |counts: Counts| {
            (1..TARGET).fold(0, |number, row| number * BASE + rows::count(counts, row) as usize)
        };
        let all = || self.levels.iter().flatten().copied();
        // For each filling of the inner rows, the arrangements with no more on any of them.
        let mut within = vec![0_u32; BASE.pow(TARGET - 1)];
        for counts in all() {
            within[inner_rows(counts)] += 1;
        }
        for stride in (0..TARGET - 1).map(|row| BASE.pow(row)) {
            for block in within.chunks_mut(stride * BASE) {
                for index in stride..block.len() {
                    block[index] += block[index - stride];
                }
            }
        }
        let room_beside = |counts: Counts| within.len() - 1 - inner_rows(counts.swap_bytes());
        all().map(|counts| u64::from(within[room_beside(counts)])).sum()
    }
}

/// Shows `visit`, ascending, every way to add `pieces` to `placed` on `row` and below.
fn fill_rows(row: u32, pieces: u32, placed: Counts, visit: &mut impl FnMut(Counts)) {
    if row == 0 {
        return visit(placed + u64::from(pieces));
    }
    let most = if row == TARGET { pieces } else { pieces.min(ROW_CAPACITY) };
    for count in 0..=most {
        fill_rows(row - 1, pieces - count, placed + (u64::from(count) << (8 * row)), visit);
    }
}
