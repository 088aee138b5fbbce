//! How much sooner one search finishes than another, with a bootstrap interval.

use rand::RngExt;

use super::estimate::{TAIL, normal_below, t_95};
use super::{Estimate, Mean};
use crate::random::{Generator, generator};

const RESAMPLES: usize = 2000;
/// hyperfine's threshold, in median absolute deviations: ten standard deviations of normal noise.
const OUTLIER_DEVIATIONS: f64 = 10.0 * 1.4826;
/// A time within this share of the median is no outlier, however steady the others are.
const LEAST_OUTLIER_SHARE: f64 = 0.25;

/// The repeated times of two searches of one position. Neither is empty, and all are positive.
#[derive(Debug, Clone)]
pub struct Timings {
    /// The times to compare with.
    pub baseline: Vec<f64>,
    /// The times whose speed-up is wanted.
    pub candidate: Vec<f64>,
}

/// The middle of `values`, which must not be empty. They are left sorted.
pub fn median(values: &mut [f64]) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The geometric mean, if there are values and all are positive.
pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut logarithms = Mean::default();
    for value in values {
        logarithms.add(Some(value.ln()));
    }
    logarithms.get().map(f64::exp)
}

/// The geometric mean over positions of the ratio of median times. Its interval resamples the
/// positions, and then the repeats within each; the same times always give the same interval.
pub fn speedup(positions: &[Timings]) -> Estimate {
    let ratio = |times: &Timings| {
        median(&mut times.baseline.clone()) / median(&mut times.candidate.clone())
    };
    let value = geometric_mean(positions.iter().map(ratio));
    let nothing_varies =
        matches!(positions, [one] if one.baseline.len().min(one.candidate.len()) < 2);
    if value.is_none() || nothing_varies {
        return Estimate { value, low: None, high: None };
    }

    let mut random = generator(&[positions.len() as u64]);
    let mut scratch = Vec::new();
    let mut resample = |_| {
        geometric_mean(positions.iter().map(|_| {
            let drawn = &positions[random.random_range(0..positions.len() as u32) as usize];
            resampled_median(&drawn.baseline, &mut scratch, &mut random)
                / resampled_median(&drawn.candidate, &mut scratch, &mut random)
        }))
    };
    let mut means: Vec<f64> = (0..RESAMPLES).filter_map(&mut resample).collect();
    means.sort_unstable_by(f64::total_cmp);
    let cut = (tail(positions.len()) * means.len() as f64) as usize;
    Estimate { value, low: means.get(cut).copied(), high: means.iter().rev().nth(cut).copied() }
}

/// How many times are outliers by their modified z-score. Each list holds the positive times of one
/// search. A search has few repeats, so deviations are taken relative to its median, and pooled.
pub fn count_outliers(searches: &[Vec<f64>]) -> usize {
    let mut deviations = Vec::new();
    for times in searches.iter().filter(|times| times.len() > 1) {
        let middle = median(&mut times.clone());
        deviations.extend(times.iter().map(|time| (time / middle - 1.0).abs()));
    }
    if deviations.is_empty() {
        return 0;
    }
    let threshold = (OUTLIER_DEVIATIONS * median(&mut deviations)).max(LEAST_OUTLIER_SHARE);
    deviations.iter().filter(|&&deviation| deviation > threshold).count()
}

fn resampled_median(times: &[f64], scratch: &mut Vec<f64>, random: &mut Generator) -> f64 {
    scratch.clear();
    scratch
        .extend(times.iter().map(|_| times[random.random_range(0..times.len() as u32) as usize]));
    median(scratch)
}

/// The share to cut from each end. Plain percentiles are too narrow for few positions, so they are
/// widened as Student's t widens the normal curve.
fn tail(positions: usize) -> f64 {
    let count = positions as f64;
    if positions < 2 {
        return TAIL;
    }
    normal_below(-(count / (count - 1.0)).sqrt() * t_95(count - 1.0))
}
