//! What the outcomes of one match say about the difference in strength.

use statrs::distribution::{Binomial, Discrete, DiscreteCDF};

use super::Estimate;
use super::estimate::{ELO_PER_LOGIT, TAIL, Z_95, elo_of, least_chance, normal_below};

/// Normalised Elo points in one standard deviation of a game's score.
pub(super) const ELO_PER_DEVIATION: f64 = 2.0 * ELO_PER_LOGIT;
/// With fewer outcomes than this, a pairing's intervals cover noticeably less than they claim.
pub const SOUND_OUTCOMES: u64 = 30;
/// With more uneven outcomes than this, the normal curve stands in for the exact test.
const MAX_EXACT: u64 = 400;

/// One player's independent outcomes against another, counted from the worst to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcomes {
    /// Losses, draws and wins.
    Games([u64; 3]),
    /// Pairs of games from one opening with colours swapped, worth 0, ½, 1, 1½ and 2 points.
    Pairs([u64; 5]),
}

/// What may be claimed about the player whose outcomes these are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    /// The player is the stronger.
    Ahead,
    /// The opponent is the stronger.
    Behind,
    /// The score is uneven, but may be luck.
    Unclear {
        /// About how many more games would settle it, if the score stayed as it is.
        more_games: u64,
    },
    /// The score is exactly even, or there is none.
    Level,
}

impl Outcomes {
    /// The counts, from the worst outcome to the best.
    pub fn counts(&self) -> &[u64] {
        match self {
            Self::Games(counts) => counts,
            Self::Pairs(counts) => counts,
        }
    }

    /// How many games make one outcome.
    pub fn games_each(&self) -> u64 {
        self.counts().len() as u64 / 2
    }

    /// How many outcomes there are.
    pub fn total(&self) -> u64 {
        self.counts().iter().sum()
    }

    /// The same outcomes as the opponent sees them.
    pub fn reversed(mut self) -> Self {
        match &mut self {
            Self::Games(counts) => counts.reverse(),
            Self::Pairs(counts) => counts.reverse(),
        }
        self
    }

    /// The player's share of the points, from 0 to 1.
    pub fn score(&self) -> Option<f64> {
        (self.total() > 0).then(|| self.mean_of(|worth| worth))
    }

    /// Whether the outcomes differ at all. If not, their variance says nothing about luck.
    pub fn vary(&self) -> bool {
        self.counts().iter().filter(|&&count| count > 0).count() > 1
    }

    /// The player's lead in Elo.
    pub fn elo(&self) -> Estimate {
        let Some(score) = self.score() else { return Estimate::default() };
        let (low, high) = match self.deviation() {
            Some(deviation) => {
                let margin = Z_95 * deviation / (self.total() as f64).sqrt();
                (score - margin, score + margin)
            }
            // The outcomes not yet seen could all be the worst, or all the best.
            None => {
                let seen = least_chance(self.total() as f64);
                (score * seen, 1.0 - (1.0 - score) * seen)
            }
        };
        Estimate::between(elo_of(score), elo_of(low), elo_of(high))
    }

    /// The player's lead in normalised Elo.
    pub fn normalized_elo(&self) -> Estimate {
        let (Some(score), Some(deviation)) = (self.score(), self.deviation()) else {
            return Estimate::default();
        };
        let scale = ELO_PER_DEVIATION / (self.games_each() as f64).sqrt();
        let error = Z_95 * scale / (self.total() as f64).sqrt();
        Estimate::around(scale * (score - 0.5) / deviation, error)
    }

    /// The likelihood that the player is the stronger, in percent.
    pub fn superiority(&self) -> Option<f64> {
        let standard_error = self.deviation()? / (self.total() as f64).sqrt();
        Some(100.0 * normal_below((self.score()? - 0.5) / standard_error))
    }

    /// Who is ahead. The interval of [`Outcomes::elo`] is too narrow after a handful of games, so a
    /// claim must also pass an exact test.
    pub fn lead(&self) -> Lead {
        let (narrow, wide, margin) = self.swings();
        if margin == 0 {
            return Lead::Level;
        }
        let elo = self.elo();
        let excludes_zero = elo.low.is_some_and(|x| x > 0.0) || elo.high.is_some_and(|x| x < 0.0);
        if excludes_zero && chance_of_margin(narrow, wide, margin.unsigned_abs()) <= TAIL {
            return if margin > 0 { Lead::Ahead } else { Lead::Behind };
        }
        let growth = Z_95.powi(2) * (narrow + 4 * wide) as f64 / (margin as f64).powi(2);
        // An exact test needs about two more uneven outcomes than the normal curve does.
        let growth = growth.max(1.0) + 2.0 / (narrow + wide) as f64;
        let more = (self.total() as f64 * (growth - 1.0)).ceil() as u64;
        Lead::Unclear { more_games: more.saturating_mul(self.games_each()) }
    }

    /// The share of the points, from 0 to 1, that the outcome at `index` is worth.
    pub(super) fn worth(&self, index: usize) -> f64 {
        index as f64 / (self.counts().len() - 1) as f64
    }

    fn mean_of(&self, figure: impl Fn(f64) -> f64) -> f64 {
        let terms = self.counts().iter().enumerate();
        terms.map(|(i, &n)| n as f64 * figure(self.worth(i))).sum::<f64>() / self.total() as f64
    }

    fn deviation(&self) -> Option<f64> {
        let score = self.score()?;
        self.vary().then(|| self.mean_of(|worth| (worth - score).powi(2)).sqrt())
    }

    /// How many outcomes are one step from even, how many are two, and the sum of all the steps.
    fn swings(&self) -> (u64, u64, i64) {
        let [lost_wide, lost, _, won, won_wide] = match *self {
            Self::Games([losses, draws, wins]) => [0, losses, draws, wins, 0],
            Self::Pairs(counts) => counts,
        };
        let margin = (won + 2 * won_wide) as i64 - (lost + 2 * lost_wide) as i64;
        (lost + won, lost_wide + won_wide, margin)
    }
}

/// The chance that `narrow` steps of one and `wide` steps of two, each up or down by the toss of a
/// coin, add up to `margin` or more.
fn chance_of_margin(narrow: u64, wide: u64, margin: u64) -> f64 {
    match (Binomial::new(0.5, narrow), Binomial::new(0.5, wide)) {
        (Ok(narrow_ups), Ok(wide_ups)) if narrow + wide <= MAX_EXACT => {
            let rise = (margin + narrow + 2 * wide) / 2;
            let chance = |ups: u64| match rise.saturating_sub(2 * ups) {
                0 => 1.0,
                missing => narrow_ups.sf(missing - 1),
            };
            (0..=wide).map(|ups| wide_ups.pmf(ups) * chance(ups)).sum()
        }
        _ => normal_below(-(margin as f64) / ((narrow + 4 * wide) as f64).sqrt()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exact_test_agrees_with_counting_every_toss() {
        for (narrow, wide) in [(0, 5), (6, 0), (3, 4), (1, 1)] {
            let sum = |tosses: u64| -> i64 {
                let step = |i| if i < narrow { 1 } else { 2 } * ((tosses >> i & 1) as i64 * 2 - 1);
                (0..narrow + wide).map(step).sum()
            };
            let sums: Vec<i64> = (0..1 << (narrow + wide)).map(sum).collect();
            for &margin in sums.iter().filter(|&&margin| margin > 0) {
                let counted = sums.iter().filter(|&&sum| sum >= margin).count() as f64;
                let chance = chance_of_margin(narrow, wide, margin as u64);
                assert!((chance - counted / sums.len() as f64).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn a_clean_sweep_counts_from_the_sixth_pair() {
        assert_eq!(Outcomes::Pairs([0, 0, 0, 0, 3]).lead(), Lead::Unclear { more_games: 6 });
        assert_eq!(Outcomes::Pairs([0, 0, 0, 0, 6]).lead(), Lead::Ahead);
        assert_eq!(Outcomes::Pairs([6, 0, 0, 0, 0]).lead(), Lead::Behind);
    }
}
