//! What each style likes in a position, and in the steps of a turn.

use super::rows::{Counts, PIECES, Rows, TARGET, Weights};
use super::turns::Steps;
use crate::search::{MAX_EVALUATION, Value};

/// The search's values in one point of the score.
pub const POINT: Value = 100;
/// The search's values in one unit of a weight, which is a quarter point.
pub const WEIGHT_UNIT: Value = POINT / 4;
/// The most by which two weights may differ, so that a step's gain and a bias fit in seven bits.
pub const MAX_SPREAD: Value = 63;
const _: () = assert!(WEIGHT_UNIT * MAX_SPREAD * PIECES as Value <= MAX_EVALUATION);

/// What a piece on each row is worth, from its home row: just what it scores.
pub const NEUTRAL: &[(&str, i32)] = &[
    ("row1", 0),
    ("row2", 0),
    ("row3", 0),
    ("row4", 0),
    ("row5", 4),
    ("row6", 8),
    ("row7", 12),
    ("row8", 20),
];

/// The weights of the named styles. Each agrees with the score on the first and the last row.
pub const STYLES: &[(&str, &[i32])] = &[
    // The first rows gain most, so rear pieces move.
    ("alex", &[0, 5, 9, 12, 15, 17, 19, 20]),
    // Every row gains about the same, so long steps count, and rear pieces waste none of one.
    ("drake", &[0, 3, 6, 9, 11, 14, 17, 20]),
    // The last rows gain most, so front pieces move.
    ("kira", &[0, 0, 1, 2, 4, 7, 12, 20]),
];

/// Refuses weights that lie too far apart.
pub fn check(weights: &[i32]) -> Result<(), String> {
    let named = || NEUTRAL.iter().map(|&(name, _)| name).zip(weights.iter().copied());
    let lowest = named().min_by_key(|&(_, weight)| weight);
    let highest = named().max_by_key(|&(_, weight)| weight);
    if let Some(((low, least), (high, most))) = lowest.zip(highest)
        && most.abs_diff(least) > MAX_SPREAD as u32
    {
        return Err(format!(
            "`{high}` is {most} and `{low}` is {least}, but the evaluation would overflow if two \
             weights differed by more than {MAX_SPREAD}"
        ));
    }
    Ok(())
}

/// A style's weights less the lowest of them, which changes no evaluation: both sides always have
/// twelve pieces. Each is split in two, since a total must fit in a byte.
#[derive(Debug, Clone, Copy)]
pub struct RowWeights {
    units: Weights,
    sixteens: Weights,
}

impl RowWeights {
    /// Packs weights that [`check`] has passed.
    pub fn new(weights: &[i32]) -> Self {
        let least = weights.iter().copied().min().unwrap_or(0);
        let weight = |row: usize| weights[row].abs_diff(least) as u8;
        Self {
            units: Weights::new(std::array::from_fn(|row| weight(row) % 16)),
            sixteens: Weights::new(std::array::from_fn(|row| weight(row) / 16)),
        }
    }

    /// The total weight of one side's pieces.
    #[inline]
    pub fn total(self, counts: Counts) -> Value {
        self.units.total(counts) + 16 * self.sixteens.total(counts)
    }

    /// The evaluation, for the side to move.
    #[inline]
    pub fn evaluate(self, Rows { own, other }: Rows) -> Value {
        WEIGHT_UNIT * (self.total(own) - self.total(other.swap_bytes()))
    }
}

/// How well the steps suit the named style. It is less than [`WEIGHT_UNIT`], so it only breaks ties.
pub fn style_bonus(style: &str, steps: Steps) -> Value {
    let last_start = TARGET - 1;
    let mut liked = 0;
    let mut most = 0;
    for (index, step) in steps.iter().enumerate() {
        let likes_front = match style {
            "alex" => false,
            "drake" => index % 2 == 0,
            "kira" => true,
            _ => return 0,
        };
        liked += if likes_front { step.from } else { last_start - step.from };
        most += last_start;
    }
    (WEIGHT_UNIT - 1) * liked as Value / most.max(1) as Value
}
