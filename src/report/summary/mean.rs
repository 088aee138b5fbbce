//! A running mean.

/// A ratio of sums that counts only what was measured.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    pub fn add(&mut self, value: Option<f64>) {
        self.add_ratio(value, Some(1.0));
    }

    pub fn add_ratio(&mut self, above: Option<f64>, below: Option<f64>) {
        if let (Some(above), Some(below)) = (above, below) {
            self.sum += above;
            self.weight += below;
        }
    }

    /// Weighting a share of time by that time gives the ratio of the sums behind it.
    pub fn add_share(&mut self, share: Option<f64>, time: Option<f64>) {
        self.add_ratio(share.zip(time).map(|(share, time)| share * time), time);
    }

    pub fn merge(&mut self, other: Self) {
        self.add_ratio(Some(other.sum), Some(other.weight));
    }

    pub fn get(self) -> Option<f64> {
        Some(self.sum / self.weight).filter(|mean| mean.is_finite())
    }
}
