//! The sequential probability ratio test, with each hypothesis fitted by maximum likelihood.

use serde::{Deserialize, Serialize};

use super::Outcomes;
use super::estimate::ELO_PER_LOGIT;
use super::outcomes::least_decisive;
use super::sample::{ELO_PER_DEVIATION, Sample};
use crate::named::named_enum;

/// Stands in for a count of zero, so that a hypothesis can put weight on an unseen outcome.
const UNSEEN: f64 = 0.001;

named_enum! {
    /// The scale of the two hypotheses.
    pub enum Model as "model" {
        /// Normalised Elo: a test takes about as long whatever the share of draws.
        Normalized = "normalized",
        /// Ordinary Elo.
        Logistic = "logistic",
    }
}

named_enum! {
    /// Where a test stands.
    pub enum Verdict as "verdict" {
        /// `elo1` is accepted.
        H1 = "h1",
        /// `elo0` is accepted.
        H0 = "h0",
        /// More games are needed.
        Undecided = "undecided",
    }
}

/// A test of whether a player's lead is `elo0` or `elo1`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sprt {
    /// The lead under the null hypothesis.
    pub elo0: f64,
    /// The lead under the alternative.
    pub elo1: f64,
    /// The chance of accepting `elo1` when `elo0` is true.
    pub alpha: f64,
    /// The chance of accepting `elo0` when `elo1` is true.
    pub beta: f64,
    /// The scale of `elo0` and `elo1`.
    pub model: Model,
}

impl Default for Sprt {
    fn default() -> Self {
        Self { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05, model: Model::Normalized }
    }
}

impl Sprt {
    /// Says what is wrong with the test, if anything. The other methods need a test that passes.
    pub fn check(&self) -> Result<(), String> {
        // Beyond these the fit of a hypothesis may not converge.
        let limit = match self.model {
            Model::Normalized => 200.0,
            Model::Logistic => 1000.0,
        };
        for (key, elo) in [("elo0", self.elo0), ("elo1", self.elo1)] {
            if !(-limit..=limit).contains(&elo) {
                let model = self.model;
                return Err(format!(
                    "`{key}` must be from -{limit} to {limit} in the {model} model"
                ));
            }
        }
        if self.elo0 >= self.elo1 {
            return Err("`elo0` must be less than `elo1`".into());
        }
        for (key, rate) in [("alpha", self.alpha), ("beta", self.beta)] {
            if !(rate > 0.0 && rate < 0.5) {
                return Err(format!("`{key}` must be above 0 and below 0.5"));
            }
        }
        Ok(())
    }

    /// The log-likelihood ratios at which `elo0` and `elo1` are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The log-likelihood ratio of these outcomes. Disputed games go against whichever hypothesis
    /// leads, so a verdict holds whoever won them.
    pub fn llr(&self, outcomes: &Outcomes) -> f64 {
        match outcomes.extremes() {
            None => 0.0,
            Some([sample, _]) if !outcomes.has_disputes() => self.llr_of(&sample),
            Some(samples) => least_decisive(samples.map(|sample| self.llr_of(&sample)), 0.0),
        }
    }

    /// Where the test stands at this log-likelihood ratio.
    pub fn verdict_at(&self, llr: f64) -> Verdict {
        match self.bounds() {
            (_, upper) if llr >= upper => Verdict::H1,
            (lower, _) if llr <= lower => Verdict::H0,
            _ => Verdict::Undecided,
        }
    }

    fn llr_of(&self, sample: &Sample) -> f64 {
        let (worths, counts): (Vec<f64>, Vec<f64>) =
            sample.weights().map(|(worth, count)| (worth, count.max(UNSEEN))).unzip();
        let total: f64 = counts.iter().sum();
        let shares: Vec<f64> = counts.iter().map(|count| count / total).collect();
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Logistic => fit_mean(&shares, &worths, elo),
            Model::Normalized => {
                fit_t_value(&shares, &worths, elo * sample.games_each().sqrt() / ELO_PER_DEVIATION)
            }
        });
        (0..counts.len()).map(|i| counts[i] * (alternative[i] / null[i]).ln()).sum()
    }
}

/// The likeliest distribution whose mean score is that of a lead of `elo`.
fn fit_mean(shares: &[f64], worths: &[f64], elo: f64) -> Vec<f64> {
    let score = 1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp());
    tilt(shares, &worths.iter().map(|worth| worth - score).collect::<Vec<_>>())
}

/// The likeliest distribution whose mean is `t` standard deviations above one half.
fn fit_t_value(shares: &[f64], worths: &[f64], t: f64) -> Vec<f64> {
    let mut fit = vec![1.0 / shares.len() as f64; shares.len()];
    for _ in 0..100 {
        let mean: f64 = fit.iter().zip(worths).map(|(q, worth)| q * worth).sum();
        let variance: f64 = fit.iter().zip(worths).map(|(q, w)| q * (w - mean).powi(2)).sum();
        let gap = |worth: &f64| {
            worth - 0.5 - 0.5 * t * variance.sqrt() * (1.0 + (worth - mean).powi(2) / variance)
        };
        let next = tilt(shares, &worths.iter().map(gap).collect::<Vec<_>>());
        let settled = next.iter().zip(&fit).all(|(new, old)| (new - old).abs() < 1e-10);
        fit = next;
        if settled {
            break;
        }
    }
    fit
}

/// The likeliest distribution, given the observed `shares`, under which `gaps` average zero.
fn tilt(shares: &[f64], gaps: &[f64]) -> Vec<f64> {
    // Between these two poles every weight is positive and the mean gap falls steadily.
    let mut low = -1.0 / gaps.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let mut high = -1.0 / gaps.iter().copied().fold(-f64::MIN_POSITIVE, f64::min);
    let mut theta = 0.0;
    for _ in 0..200 {
        let mut mean = 0.0;
        let mut slope = 0.0;
        for (share, gap) in shares.iter().zip(gaps) {
            let term = gap / (1.0 + theta * gap);
            mean += share * term;
            slope += share * term * term;
        }
        let newton = theta + mean / slope;
        if mean.abs() < 1e-15 || newton == theta {
            break;
        }
        *(if mean > 0.0 { &mut low } else { &mut high }) = theta;
        theta = if low < newton && newton < high { newton } else { low.midpoint(high) };
    }
    shares.iter().zip(gaps).map(|(share, gap)| share / (1.0 + theta * gap)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_agree_with_fastchess() {
        let cases = [
            (Outcomes::games([36027, 68692, 36433]), Model::Normalized, 0.0, 2.0, 0.9233),
            (Outcomes::games([0, 0, 4250]), Model::Normalized, 0.0, 10.0, 120.55),
            (Outcomes::pairs([365, 16618, 36229, 16974, 390]), Model::Normalized, 0.0, 2.0, 2.2504),
            (Outcomes::pairs([223, 9863, 21279, 10037, 246]), Model::Logistic, 0.5, 2.5, -3.0741),
        ];
        for (outcomes, model, elo0, elo1, expected) in cases {
            let llr = Sprt { elo0, elo1, alpha: 0.05, beta: 0.05, model }.llr(&outcomes);
            assert!((llr / expected - 1.0).abs() < 1e-4, "{outcomes:?}: {llr}");
        }
    }
}
