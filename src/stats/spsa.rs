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

/// So many steps can be under way at once without any damping.
pub const FEW_STEPS: u64 = 4;
/// Each further step under way damps this many more of the last steps.
const DAMPED_STEPS: u64 = 8;
/// At the default gains, this share of a tuning can be under way at once, up to so many pairs.
const SHARE_UNDER_WAY: f64 = 1.0 / 15.0;
const MOST_PAIRS_UNDER_WAY: f64 = 1024.0;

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

    /// How many of a tuning's `pairs` can be under way at once at little cost to this parameter. The
    /// further a win moves it, the fewer.
    pub fn most_pairs_at_once(&self, pairs: u64) -> u64 {
        let range = self.max - self.min;
        let usual_step = Self::default_step(range, false);
        let usual_gain = Self::default_rate(range, usual_step, pairs) * usual_step * usual_step;
        let caution = (usual_gain / (self.rate * self.step * self.step)).min(1.0);
        (caution * (SHARE_UNDER_WAY * pairs as f64).min(MOST_PAIRS_UNDER_WAY)).round() as u64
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

/// The share of its lead that counts in step `number` of `steps`, if `steps_at_once` are under way.
///
/// Late results make the values swing about the best ones. So the gain falls evenly toward zero in
/// the last steps, which lets them settle.
pub fn damping([number, steps]: [u64; 2], steps_at_once: u64) -> f64 {
    ((steps + 1 - number) as f64 / damped_steps(steps_at_once).max(1) as f64).min(1.0)
}

/// How many of the last steps have [`damping`].
pub fn damped_steps(steps_at_once: u64) -> u64 {
    DAMPED_STEPS * steps_at_once.saturating_sub(FEW_STEPS)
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
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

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

    /// An engine whose strength peaks where all of its `options` are 70, as that of the tests'
    /// `peak.sh` does. Each option costs `drop` Elo at its start of 20.
    #[derive(Debug, Clone, Copy)]
    struct Peak {
        options: usize,
        drop: f64,
    }

    impl Peak {
        /// The Elo that these values cost.
        fn loss(self, values: &[f64]) -> f64 {
            values.iter().map(|value| self.drop * ((value - 70.0) / 50.0).powi(2)).sum()
        }

        /// The values after tuning with that many `pairs`, `pairs_per_step` and `steps_at_once`.
        fn tune(
            self,
            parameter: Parameter,
            [pairs, per_step, at_once]: [u64; 3],
            seed: u64,
        ) -> Vec<f64> {
            let parameters = vec![parameter; self.options];
            let steps = pairs / per_step;
            let mut random = generator(&[seed]);
            let mut path = vec![vec![parameter.start; self.options]];
            for number in 1..=steps {
                let centre = &path[number.saturating_sub(at_once) as usize];
                let step = Perturbation::new(&parameters, centre, [number, steps], &mut random);
                let [plus, minus] = step.sides.each_ref().map(|values| self.loss(values));
                let chance = 1.0 / (1.0 + 10_f64.powf((plus - minus) / 400.0));
                let game = |_| if random.random_bool(chance) { 1.0 } else { -1.0 };
                let lead =
                    (0..2 * per_step).map(game).sum::<f64>() * damping([number, steps], at_once);
                path.push(step.update(&parameters, &path[path.len() - 1], lead));
            }
            path.pop().unwrap()
        }
    }

    fn with_default_rate(step: f64, pairs: u64) -> Parameter {
        Parameter { step, rate: Parameter::default_rate(100.0, step, pairs), ..REAL }
    }

    #[test]
    fn the_defaults_find_a_peak_half_the_range_away() {
        for step in [Parameter::default_step(100.0, false), 8.0] {
            let parameter = with_default_rate(step, 4000);
            let sizes = [4000, 8, parameter.most_pairs_at_once(4000) / 8];
            for drop in [100.0, 400.0] {
                let end = |seed| Peak { options: 1, drop }.tune(parameter, sizes, seed)[0];
                let near = (0..20).filter(|&seed| (end(seed) - 70.0).abs() < 10.0);
                assert!(near.count() >= 18, "step {step}, {drop} Elo");
            }
        }
    }

    #[test]
    fn only_more_than_a_few_steps_at_once_damp_the_last_steps() {
        assert_eq!([1, 500].map(|number| damping([number, 500], FEW_STEPS)), [1.0; 2]);
        assert_eq!(
            [1, 401, 451, 500].map(|number| damping([number, 500], 29)),
            [1.0, 0.5, 0.25, 0.005]
        );
    }

    /// The percentage of 512 cores' time that a tuning uses, if a game takes from 70 to 130 seconds.
    fn busy_percent([pairs, per_step, at_once]: [u64; 3]) -> u64 {
        let mut random = generator(&[1]);
        let mut cores_free_at = BinaryHeap::from([Reverse(0_u64); 512]);
        let mut steps_done_at = vec![0];
        let mut used = 0;
        for number in 1..=pairs / per_step {
            let ready = steps_done_at[number.saturating_sub(at_once) as usize];
            let mut done = steps_done_at[number as usize - 1];
            for _ in 0..2 * per_step {
                let length = random.random_range(70..=130);
                let end = cores_free_at.pop().unwrap().0.max(ready) + length;
                cores_free_at.push(Reverse(end));
                done = done.max(end);
                used += length;
            }
            steps_done_at.push(done);
        }
        100 * used / (512 * steps_done_at.pop().unwrap())
    }

    /// `cargo test --lib spsa -- --include-ignored --nocapture` prints the Elo that each leaves unfound.
    #[test]
    #[ignore = "plays a hundred million games"]
    fn the_default_steps_at_once_cost_little_and_larger_steps_or_staler_values_more() {
        let engines = [(1, 100.0), (1, 400.0), (1, 800.0), (8, 10.0), (8, 100.0)];
        for (pairs, trials) in [(4000, 100), (8000, 50), (16_000, 25)] {
            let parameter = with_default_rate(Parameter::default_step(100.0, false), pairs);
            let usual = parameter.most_pairs_at_once(pairs) / 8;
            let sizes = [(8, 4), (8, usual), (2 * usual, 4), (8, 2 * usual), (8, 4 * usual)];
            let [few, default, larger, _, stalest] = sizes.map(|(per_step, at_once)| {
                let sizes = [pairs, per_step, at_once];
                let losses = engines.map(|(options, drop)| {
                    let peak = Peak { options, drop };
                    let loss = |seed| peak.loss(&peak.tune(parameter, sizes, seed));
                    (0..trials).map(loss).sum::<f64>() / trials as f64
                });
                let busy = busy_percent(sizes);
                println!(
                    "{pairs} pairs, {at_once} steps of {per_step}: {losses:.1?}, {busy}% busy"
                );
                losses.iter().sum::<f64>()
            });
            assert!(default < few + 10.0 && larger > 2.0 * default && stalest > 2.0 * default);
            assert!(pairs == 4000 || busy_percent([pairs, 8, usual]) >= 95);
        }
    }
}
