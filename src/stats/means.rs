//! Running means, and means over observations that come in related groups.

use super::estimate::{Estimate, t_95};

/// A ratio of sums that counts only what was measured.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    /// Adds a value, if there is one.
    pub fn add(&mut self, value: Option<f64>) {
        self.add_ratio(value, Some(1.0));
    }

    /// Adds to both sums, if both parts were measured.
    pub fn add_ratio(&mut self, above: Option<f64>, below: Option<f64>) {
        if let (Some(above), Some(below)) = (above, below) {
            self.sum += above;
            self.weight += below;
        }
    }

    /// Adds a share of some time. Weighting it by that time gives the ratio of the sums behind it.
    pub fn add_share(&mut self, share: Option<f64>, time: Option<f64>) {
        self.add_ratio(share.zip(time).map(|(share, time)| share * time), time);
    }

    /// Adds all the values of another mean.
    pub fn merge(&mut self, other: Self) {
        self.add_ratio(Some(other.sum), Some(other.weight));
    }

    /// The mean, unless nothing was measured.
    pub fn get(self) -> Option<f64> {
        Some(self.sum / self.weight).filter(|mean| mean.is_finite())
    }
}

/// The ratio of the groups' sums to their sizes, each group given as `[sum, size]`. The interval
/// takes only the groups to be independent, and is open until two of them differ.
pub fn grouped_mean(groups: impl Iterator<Item = [f64; 2]> + Clone) -> Estimate {
    let count = groups.clone().count() as f64;
    let total_size: f64 = groups.clone().map(|[_, size]| size).sum();
    let mean = groups.clone().map(|[sum, _]| sum).sum::<f64>() / total_size;
    let squares: f64 = groups.map(|[sum, size]| (sum - mean * size).powi(2)).sum();
    let error = (squares * count / (count - 1.0)).sqrt() / total_size;
    let varies = count > 1.0 && error > 1e-12;
    Estimate::around(mean, if varies { t_95(count - 1.0) * error } else { f64::INFINITY })
}

/// [`grouped_mean`] of amounts such as times. The interval is taken on the log scale, so that it
/// stays above zero.
pub fn positive_mean(groups: impl Iterator<Item = [f64; 2]> + Clone) -> Estimate {
    let mean = grouped_mean(groups);
    let Some(value) = mean.value.filter(|&value| value > 0.0) else { return Estimate::default() };
    let factor = mean.error().map_or(f64::NAN, |error| (error / value).exp());
    Estimate::between(value, value / factor, value * factor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeating_each_observation_within_its_group_adds_no_certainty() {
        for size in [1.0, 50.0] {
            let mean =
                grouped_mean([1.0, 2.0, 3.0, 6.0].into_iter().map(|value| [value * size, size]));
            // The textbook interval: 3.182 × √(14/3) / √4.
            assert_eq!(mean.value, Some(3.0));
            assert!((mean.error().unwrap() - 3.437).abs() < 1e-3, "{mean:?}");
        }
    }
}
