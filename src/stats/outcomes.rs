//! What the outcomes of one match say about the difference in strength.

use statrs::distribution::{ContinuousCDF, Normal};

use super::{ELO_PER_LOGIT, Z_95};

/// Normalised Elo points in one standard deviation of a game's score.
pub(super) const ELO_PER_DEVIATION: f64 = 2.0 * ELO_PER_LOGIT;

/// One player's independent outcomes against another, counted from the worst to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcomes {
    /// Losses, draws and wins.
    Games([u64; 3]),
    /// Pairs of games from one opening with colours swapped, worth 0, ½, 1, 1½ and 2 points.
    Pairs([u64; 5]),
}

/// A figure in Elo points, at 95% confidence.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Estimate {
    /// The value, and half the width of its interval where the data give one.
    About(f64, Option<f64>),
    /// A perfect score has no finite estimate, only this lower bound.
    AtLeast(f64),
    /// Likewise a score of zero.
    AtMost(f64),
}

impl Outcomes {
    pub(super) fn counts(&self) -> &[u64] {
        match self {
            Self::Games(counts) => counts,
            Self::Pairs(counts) => counts,
        }
    }

    pub(super) fn games_each(&self) -> f64 {
        (self.counts().len() / 2) as f64
    }

    /// The share of the points, from 0 to 1, that the outcome at `index` is worth.
    pub(super) fn worth(&self, index: usize) -> f64 {
        index as f64 / (self.counts().len() - 1) as f64
    }

    /// How many outcomes there are.
    pub fn total(&self) -> u64 {
        self.counts().iter().sum()
    }
}
