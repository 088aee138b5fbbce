//! What each style thinks a window is worth.

use super::board::Board;
use crate::search::{MAX_EVALUATION, Value};

/// The greatest weight of a window. A point's 24 windows then gain less than 15 bits hold.
const MAX_WEIGHT: i32 = 1300;
/// The most that [`Tree::root_bonus`](crate::search::Tree::root_bonus) may be.
const MAX_BONUS: i32 = 2000;

/// The default weights, which were tuned by SPSA in self-play.
pub const NEUTRAL: &[(&str, i32)] = &[
    ("waiting1", 1),
    ("waiting2", 22),
    ("waiting3", 90),
    ("waiting4", 550),
    ("moving1", 7),
    ("moving2", 52),
    ("moving3", 143),
    ("moving4", 143),
    ("threat_bonus", 0),
];

pub const STYLES: &[(&str, &[i32])] = &[
    ("alex", &[6, 16, 24, 24, 8, 30, 70, 70, -200]),
    ("drake", &[3, 14, 36, 60, 3, 14, 36, 60, 0]),
    ("kira", &[1, 8, 40, 160, 1, 6, 24, 60, 400]),
];

/// A style's weights. A window has 1, 2, 3 or more stones of one side and none of the other.
#[derive(Debug, Clone, Copy)]
pub struct WindowWeights {
    /// A window's worth to the side that has just moved.
    waiting: [Value; 4],
    /// A window's worth to the side about to move.
    moving: [Value; 4],
    /// What is added at the root for a turn that makes a threat.
    pub threat_bonus: Value,
}

impl WindowWeights {
    /// Takes weights that [`check`] has passed, in the order of [`NEUTRAL`].
    pub fn new(weights: &[i32]) -> Self {
        let four = |first: usize| std::array::from_fn(|index| weights[first + index]);
        Self { waiting: four(0), moving: four(4), threat_bonus: weights[8] }
    }

    /// The worth of a window with so many `stones` to the side that has just moved.
    pub fn waiting(&self, stones: usize) -> Value {
        self.waiting[stones.min(4) - 1]
    }

    /// The worth of a window with so many `stones` to the side about to move.
    pub fn moving(&self, stones: usize) -> Value {
        self.moving[stones.min(4) - 1]
    }

    /// The evaluation for the side to move, counted afresh. A search keeps it up stone by stone.
    pub fn evaluate(&self, board: &Board) -> Value {
        let [own, other] =
            [board.side(), board.side().other()].map(|side| board.window_counts(side));
        let worth = |stones: usize| {
            own[stones - 1] * self.moving(stones) - other[stones - 1] * self.waiting(stones)
        };
        (1..=own.len()).map(worth).sum::<Value>().clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

/// Refuses weights for which a stone's gain could be negative, or overflow.
pub fn check(weights: &[i32]) -> Result<(), String> {
    for (index, (&(name, _), &weight)) in NEUTRAL.iter().zip(weights).enumerate() {
        let (least, most) = if index < 8 { (0, MAX_WEIGHT) } else { (-MAX_BONUS, MAX_BONUS) };
        if !(least..=most).contains(&weight) {
            return Err(format!("`{name}` must be from {least} to {most}, not {weight}"));
        }
        if (1..4).contains(&index) && weight < weights[index - 1] {
            return Err(format!(
                "`{name}` is {weight} and `{}` is {}, but a side's own stone must not lower the \
                 worth of its window",
                NEUTRAL[index - 1].0,
                weights[index - 1]
            ));
        }
    }
    Ok(())
}
