//! The formulas for Elo, normalised Elo and the likelihood of superiority.

use super::estimate::{ELO_PER_LOGIT, Z_95, elo_of, normal_below};

/// Normalised Elo points in one standard deviation of a game's score.
pub(super) const ELO_PER_DEVIATION: f64 = 2.0 * ELO_PER_LOGIT;
/// From this many distinct outcomes on, the large-sample formulas cover as they should.
const LARGE: f64 = 250.0;
/// A smaller sample is padded with this many of the worst outcome, and as many of the best, before
/// its interval is taken (Agresti and Coull).
const PADDING: f64 = Z_95 * Z_95 / 2.0;
/// Scores come in steps, so at some sizes even the padded interval covers only 91%. Dividing the
/// variance by this many fewer outcomes fills those gaps.
const ALLOWANCE: f64 = 2.0;

/// Outcomes of known worth, at least one, and the amount of evidence that they are.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    /// The share of each kind of outcome, from the worst. Single games use the first three.
    shares: [f64; 5],
    kinds: usize,
    size: f64,
}

/// What an interval is made from.
struct Spread {
    mean: f64,
    deviation: f64,
    standard_error: f64,
    is_padded: bool,
}

impl Sample {
    pub fn new(counts: &[u64], distinct: u64) -> Self {
        let total = counts.iter().sum::<u64>() as f64;
        let shares = std::array::from_fn(|i| counts.get(i).map_or(0.0, |&n| n as f64 / total));
        Self { shares, kinds: counts.len(), size: distinct as f64 }
    }

    /// Each kind of outcome: its worth from 0 to 1, and its part of the evidence.
    pub fn weights(&self) -> impl Iterator<Item = (f64, f64)> {
        let weight = |kind: usize| (kind as f64 / (self.kinds - 1) as f64, self.shares[kind]);
        (0..self.kinds).map(weight).map(|(worth, share)| (worth, share * self.size))
    }

    pub fn games_each(&self) -> f64 {
        (self.kinds / 2) as f64
    }

    pub fn mean(&self) -> f64 {
        self.weights().map(|(worth, weight)| worth * weight).sum::<f64>() / self.size
    }

    pub fn is_even(&self) -> bool {
        (self.mean() - 0.5).abs() < 1e-14
    }

    pub fn varies(&self) -> bool {
        self.shares.iter().filter(|&&share| share > 0.0).count() > 1
    }

    /// The Elo and the two ends of its interval. Any of them may be infinite.
    pub fn elo(&self) -> [f64; 3] {
        let spread = self.spread();
        let value = elo_of(self.mean().clamp(0.0, 1.0));
        let [low, high] = spread.scores().map(|score| elo_of(score.clamp(0.0, 1.0)));
        if spread.is_padded {
            return [value, low, high];
        }
        // Centred on the estimate, as fastchess prints it, the interval also covers for lopsided
        // players. An end moves at most half way to zero, so that it agrees with the LOS.
        let error = (high - low) / 2.0;
        let low = if low > 0.0 { (value - error).max(low / 2.0) } else { value - error };
        let high = if high < 0.0 { (value + error).min(high / 2.0) } else { value + error };
        [value, low, high]
    }

    /// The normalised Elo and the two ends of its interval. The outcomes must vary.
    pub fn normalized_elo(&self) -> [f64; 3] {
        let scale = ELO_PER_DEVIATION / self.games_each().sqrt();
        let value = scale * (self.mean() - 0.5) / self.variance().sqrt();
        // The interval reaches as near to even as that of the score does.
        let spread = self.spread();
        let margin = (spread.mean - 0.5).abs() - Z_95 * spread.standard_error;
        let nearest = scale * margin / spread.deviation;
        let error = (Z_95 * scale / self.size.sqrt()).max(value.abs() - nearest);
        [value, value - error, value + error]
    }

    /// The likelihood of superiority, in percent.
    pub fn superiority(&self) -> f64 {
        100.0 * normal_below(self.standard_errors_ahead())
    }

    /// The size at which these shares would lie `z` standard errors from even.
    pub fn size_to_reach(&self, z: f64) -> u64 {
        let reaches =
            |size: u64| Self { size: size as f64, ..*self }.standard_errors_ahead().abs() > z;
        let mut too_few = self.size as u64;
        let mut enough = too_few + 1;
        while !reaches(enough) && enough < u64::MAX / 2 {
            (too_few, enough) = (enough, 2 * enough);
        }
        while too_few + 1 < enough {
            let middle = too_few.midpoint(enough);
            *(if reaches(middle) { &mut enough } else { &mut too_few }) = middle;
        }
        enough
    }

    fn standard_errors_ahead(&self) -> f64 {
        let spread = self.spread();
        (spread.mean - 0.5) / spread.standard_error
    }

    fn variance(&self) -> f64 {
        let mean = self.mean();
        let squares = self.weights().map(|(worth, weight)| weight * (worth - mean).powi(2));
        squares.sum::<f64>() / self.size
    }

    fn spread(&self) -> Spread {
        let plain = self.spread_over(self.size, false);
        let [low, high] = plain.scores();
        if self.size >= LARGE && self.varies() && low > 0.0 && high < 1.0 {
            return plain;
        }
        let size = self.size + 2.0 * PADDING;
        let mut shares = self.shares.map(|share| share * self.size / size);
        shares[0] += PADDING / size;
        shares[self.kinds - 1] += PADDING / size;
        Self { shares, size, ..*self }.spread_over(size - ALLOWANCE, true)
    }

    fn spread_over(&self, outcomes: f64, is_padded: bool) -> Spread {
        let deviation = self.variance().sqrt();
        let standard_error = deviation / outcomes.sqrt();
        Spread { mean: self.mean(), deviation, standard_error, is_padded }
    }
}

impl Spread {
    /// The ends of the score's interval, which may lie beyond 0 and 1.
    fn scores(&self) -> [f64; 2] {
        [-Z_95, Z_95].map(|z| self.mean + z * self.standard_error)
    }
}
