//! A figure with its 95% interval, and the constants that intervals share.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance that the truth lies beyond one end of an interval.
pub(super) const TAIL: f64 = 0.025;
/// The half-width of an interval, in standard errors.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;
/// Elo points in one unit of log-odds.
pub(super) const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// A figure and its 95% interval. Whatever the data leave open or infinite is `None`, so a perfect
/// score has only `low`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Estimate {
    /// The best estimate.
    pub value: Option<f64>,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
}

impl Estimate {
    /// `value`, give or take `error`.
    pub fn around(value: f64, error: f64) -> Self {
        Self::between(value, value - error, value + error)
    }

    /// Keeps those of the three numbers that are finite.
    pub fn between(value: f64, low: f64, high: f64) -> Self {
        let [value, low, high] = [value, low, high].map(|x| x.is_finite().then_some(x));
        Self { value, low, high }
    }

    /// Half the width of the interval.
    pub fn error(&self) -> Option<f64> {
        Some((self.high? - self.low?) / 2.0)
    }

    /// This estimate less an independent `other`. The interval is by the method of variance
    /// estimates recovery (MOVER), which also suits intervals that are not symmetric.
    pub fn minus(&self, other: &Self) -> Self {
        let (Some(a), Some(b)) = (self.value, other.value) else {
            // With no value to measure from, the ends are as far apart as they can be.
            let gap = |own: Option<f64>, theirs: Option<f64>| Some(own? - theirs?);
            return Self {
                value: None,
                low: gap(self.low, other.high),
                high: gap(self.high, other.low),
            };
        };
        let margin = |own: Option<f64>, theirs: Option<f64>| Some((own? - a).hypot(theirs? - b));
        Self {
            value: Some(a - b),
            low: margin(self.low, other.high).map(|margin| a - b - margin),
            high: margin(self.high, other.low).map(|margin| a - b + margin),
        }
    }

    /// This estimate over an independent `other`, if both are positive.
    pub fn over(&self, other: &Self) -> Self {
        self.map(f64::ln).minus(&other.map(f64::ln)).map(f64::exp)
    }

    /// The estimate of a rising function of this figure.
    pub fn map(&self, function: impl Fn(f64) -> f64) -> Self {
        let [value, low, high] =
            [self.value, self.low, self.high].map(|number| number.map_or(f64::NAN, &function));
        Self::between(value, low, high)
    }

    /// Whether the interval leaves out `value`.
    pub fn excludes(&self, value: f64) -> bool {
        self.low.is_some_and(|low| low > value) || self.high.is_some_and(|high| high < value)
    }

    /// This estimate over a related one, with Fieller's interval. The error of their difference gives
    /// their covariance. There is nothing unless the interval of `below` lies above zero.
    pub fn ratio(&self, below: &Self, difference_error: f64) -> Self {
        let parts = |estimate: &Self| estimate.value.zip(estimate.error());
        let Some(((a, a_error), (b, b_error))) =
            parts(self).zip(parts(below)).filter(|_| below.low > Some(0.0))
        else {
            return Self::default();
        };
        let shared = (a_error.powi(2) + b_error.powi(2) - difference_error.powi(2)) / 2.0;
        // The ratios r at which a − r·b just differs from zero.
        let square = b * b - b_error.powi(2);
        let middle = a * b - shared;
        let root = (middle * middle - square * (a * a - a_error.powi(2))).max(0.0).sqrt();
        Self::between(a / b, (middle - root) / square, (middle + root) / square)
    }
}

/// The lead in Elo that earns this share of the points.
pub fn elo_of(score: f64) -> f64 {
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}

/// The least chance that an outcome can have, given that it came up in all of `trials` trials.
pub(super) fn least_chance(trials: f64) -> f64 {
    TAIL.powf(1.0 / trials)
}

/// The chance that a standard normal variable is below `z`.
pub(super) fn normal_below(z: f64) -> f64 {
    Normal::standard().cdf(z)
}

/// What takes the place of [`Z_95`] when the standard error itself has `freedom` degrees of freedom.
pub(super) fn t_95(freedom: f64) -> f64 {
    // The quantile's search is slow and inexact where the two no longer differ.
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(student) if freedom < 10_000.0 => student.inverse_cdf(1.0 - TAIL),
        _ => Z_95,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_add_in_squares_and_an_open_end_stays_open() {
        let (a, b) = (Estimate::around(10.0, 3.0), Estimate::around(4.0, 4.0));
        assert_eq!(a.minus(&b), Estimate::around(6.0, 5.0));
        let open = a.minus(&Estimate { high: None, ..b });
        assert_eq!((open.low, open.high), (None, Some(11.0)));

        let ratio = Estimate::between(8.0, 4.0, 16.0).over(&Estimate::around(2.0, 0.0));
        let ends =
            [ratio.value, ratio.low, ratio.high].map(|end| (end.unwrap() * 1e6).round() / 1e6);
        assert_eq!(ends, [4.0, 2.0, 8.0]);
        assert_eq!(a.over(&b).high, None, "the divisor may be zero");
    }

    #[test]
    fn a_ratio_allows_for_the_error_of_both_parts() {
        let ends =
            |ratio: Estimate| [ratio.low, ratio.high].map(|end| (end.unwrap() * 1e3).round());
        let around = Estimate::around;
        let above = around(50.0, 10.0);
        assert_eq!(ends(above.ratio(&around(100.0, 0.0), 10.0)), [400.0, 600.0]);
        assert_eq!(ends(around(50.0, 0.0).ratio(&around(100.0, 20.0), 20.0)), [417.0, 625.0]);
        // One is always half the other.
        assert_eq!(ends(above.ratio(&around(100.0, 20.0), 10.0)), [500.0, 500.0]);
        assert_eq!(above.ratio(&around(100.0, 101.0), 100.0), Estimate::default());
    }
}
