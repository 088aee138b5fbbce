//! Simultaneous perturbation stochastic approximation, with the gains that OpenBench uses.

// Not the system's functions, whose last bit differs between platforms.
use libm::{log10, pow};
use rand::RngExt;

use crate::random::Generator;

/// How quickly the learning rate and the perturbation shrink: Spall's α and γ.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// Spall's A, which damps the first steps, as a share of all the steps.
const STABILITY: f64 = 0.1;
/// With a smaller perturbation, both sides of a whole number would mostly round alike.
const LEAST_WHOLE_STEP: f64 = 0.5;
/// The default perturbation, as a share of the range.
const STEP_SHARE: f64 = 1.0 / 6.0;

/// A number to tune.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Parameter {
    /// The value before the first step.
    pub start: f64,
    /// The least that the value may be.
    pub min: f64,
    /// The most that the value may be.
    pub max: f64,
    /// The perturbation at the last step.
    pub step: f64,
    /// At the last step, a game won moves the value by this share of `step`.
    pub rate: f64,
    /// Whether a player is given only whole numbers.
    pub is_whole: bool,
}

impl Parameter {
    /// The default `step` for a range of this width.
    pub fn default_step(range: f64, is_whole: bool) -> f64 {
        significant(range * STEP_SHARE, 3).max(if is_whole { LEAST_WHOLE_STEP } else { 0.0 })
    }

    /// The default `rate`. More pairs allow a lower one, which leaves less noise in the result. A
    /// small step sees less of the slope, and needs a higher one.
    pub fn default_rate(range: f64, step: f64, pairs: u64) -> f64 {
        let for_step = pow(range * STEP_SHARE / step, 1.5).min(5.0);
        significant(0.4 * for_step / (pairs.max(100) as f64).sqrt(), 2)
    }

    /// `value` as a player is given it when tuning ends.
    pub fn rounded(&self, value: f64) -> f64 {
        if self.is_whole {
            return value.round();
        }
        let decimals = (4.0 - log10(self.max - self.min).floor()).max(0.0) as usize;
        self.clip(format!("{value:.decimals$}").parse().unwrap_or(value))
    }

    fn clip(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }
}

fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The two sets of values that play each other in one step.
#[derive(Debug, Clone, PartialEq)]
pub struct Perturbation {
    /// The values with the perturbation added, and with it subtracted.
    pub sides: [Vec<f64>; 2],
    /// How far each parameter moves for a game that the first side wins.
    gains: Vec<f64>,
}

impl Perturbation {
    /// The perturbation of `values` in step `number` of `steps`, counted from 1.
    pub fn new(
        parameters: &[Parameter],
        values: &[f64],
        [number, steps]: [u64; 2],
        generator: &mut Generator,
    ) -> Self {
        // The letters are those of Spall's formulas.
        let k = number as f64;
        let n = steps as f64;
        let mut perturbation = Self { sides: Default::default(), gains: Vec::new() };
        for (parameter, value) in parameters.iter().zip(values) {
            let Parameter { step, rate, is_whole, .. } = *parameter;
            let least = if is_whole { LEAST_WHOLE_STEP } else { 0.0 };
            let c = (step * pow(n / k, GAMMA)).max(least);
            let a = rate * step * step * pow((STABILITY * n + n) / (STABILITY * n + k), ALPHA);
            let sign = if generator.random() { 1.0 } else { -1.0 };
            // Rounding at random keeps the mean, so that a move of less than 1 still counts.
            let offset: f64 = generator.random();
            for (side, shift) in perturbation.sides.iter_mut().zip([sign * c, -sign * c]) {
                let moved = value + shift;
                let moved = if is_whole { (moved + offset).floor() } else { moved };
                side.push(parameter.rounded(parameter.clip(moved)));
            }
            perturbation.gains.push(sign * a / c);
        }
        perturbation
    }

    /// `values` after the first side has won `lead` more games than it has lost.
    pub fn update(&self, parameters: &[Parameter], values: &[f64], lead: f64) -> Vec<f64> {
        let moved = values.iter().zip(&self.gains).map(|(value, gain)| value + gain * lead);
        parameters.iter().zip(moved).map(|(parameter, value)| parameter.clip(value)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::generator;

    const REAL: Parameter =
        Parameter { start: 20.0, min: 0.0, max: 100.0, step: 5.0, rate: 0.02, is_whole: false };

    #[test]
    fn the_gains_follow_the_published_formulas() {
        // c = 5 × 1000^0.101, and a = 0.02 × 5² × (1100 / 101)^0.602.
        for (number, c, a) in [(1, 10.0455, 2.1052), (1000, 5.0, 0.5)] {
            let it = Perturbation::new(&[REAL], &[50.0], [number, 1000], &mut generator(&[1]));
            let shift = it.sides[0][0] - 50.0;
            assert!((shift.abs() - c).abs() < 0.01 && (it.sides[1][0] - 50.0 + shift).abs() < 0.01);
            let moved = it.update(&[REAL], &[50.0], 3.0)[0] - 50.0;
            assert!((moved - 3.0 * a / c * shift.signum()).abs() < 1e-3, "{moved}");
        }
    }

    #[test]
    fn whole_numbers_are_rounded_without_bias_and_stay_in_range() {
        let whole = Parameter { max: 9.0, step: 0.1, is_whole: true, ..REAL };
        let (mut random, mut sum) = (generator(&[2]), 0.0);
        for _ in 0..4000 {
            let it = Perturbation::new(&[whole; 2], &[4.3, 9.0], [9, 9], &mut random);
            let [plus, minus] = &it.sides;
            assert_eq!((plus[0].fract(), (plus[0] - minus[0]).abs()), (0.0, 1.0));
            assert!(plus[1].max(minus[1]) == 9.0);
            assert!(
                it.update(&[whole; 2], &[4.3, 9.0], 1e9).iter().all(|x| (0.0..=9.0).contains(x))
            );
            sum += plus[0] + minus[0];
        }
        assert!((sum / 8000.0 - 4.3).abs() < 0.03, "{sum}");
    }

    /// Where 4,000 pairs end, if strength peaks at 70 and is `drop` Elo lower at the start.
    fn simulate(step: f64, drop: f64, seed: u64) -> f64 {
        let parameters =
            [Parameter { step, rate: Parameter::default_rate(100.0, step, 4000), ..REAL }];
        let (mut random, mut values) = (generator(&[seed]), vec![REAL.start]);
        for number in 1..=500 {
            let it = Perturbation::new(&parameters, &values, [number, 500], &mut random);
            let [plus, minus] = it.sides.each_ref().map(|x| -drop * ((x[0] - 70.0) / 50.0).powi(2));
            let chance = 1.0 / (1.0 + 10_f64.powf((minus - plus) / 400.0));
            let lead = (0..16).map(|_| if random.random_bool(chance) { 1.0 } else { -1.0 }).sum();
            values = it.update(&parameters, &values, lead);
        }
        values[0]
    }

    #[test]
    fn the_defaults_find_a_peak_half_the_range_away() {
        for step in [Parameter::default_step(100.0, false), 8.0] {
            for drop in [100.0, 400.0] {
                let near = (0..20).filter(|&seed| (simulate(step, drop, seed) - 70.0).abs() < 10.0);
                assert!(near.count() >= 18, "step {step}, {drop} Elo");
            }
        }
    }
}
