//! A range of values with round ticks.

use super::canvas::{Anchor, Canvas, LINE_HEIGHT};
use super::colour::Colour;
use super::font::{BODY, SMALL};
use crate::report::words::{fixed, si, with_minus};

/// The longest line of a label that reads upward.
const MAX_UPWARD_WIDTH: f64 = 170.0;
/// The least room between two labels.
const LABEL_GAP: f64 = 6.0;

/// Maps values to places along one side of a chart.
#[derive(Debug, Clone)]
pub struct Axis {
    pub(super) title: String,
    pub(super) ticks: Vec<(f64, String)>,
    low: f64,
    high: f64,
    logarithmic: bool,
    /// Whether data lie only at the ticks.
    pub(super) discrete: bool,
}

impl Axis {
    /// An axis that holds zero and every one of `values`, in about `steps` steps.
    pub fn linear(title: &str, values: impl IntoIterator<Item = f64>, steps: u32) -> Self {
        Self::spanning(title, values.into_iter().chain([0.0]), steps)
    }

    /// An axis that holds every one of `values`, but need not hold zero, in about `steps` steps.
    pub fn spanning(title: &str, values: impl IntoIterator<Item = f64>, steps: u32) -> Self {
        let (low, high) = extent(values.into_iter());
        let high = if high > low { high } else { low + low.abs().max(1.0) };
        let rough = (high - low) / f64::from(steps);
        let power = 10_f64.powf(rough.log10().floor());
        let multiple = [1.0, 2.0, 5.0].into_iter().find(|m| m * power >= rough * (1.0 - 1e-9));
        let step = power * multiple.unwrap_or(10.0);
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let tick = |index: i64| {
            let value = index as f64 * step;
            let text = if step >= 5000.0 && step * 100.0 >= value.abs() {
                si(value)
            } else {
                fixed(value, decimals)
            };
            (value, with_minus(&text))
        };
        let ticks = (first as i64..=last as i64).map(tick).collect();
        Self {
            title: title.into(),
            ticks,
            low: first * step,
            high: last * step,
            logarithmic: false,
            discrete: false,
        }
    }

    /// An axis from one power of `base` to another that holds all the positive `values`.
    pub fn logarithmic(title: &str, base: f64, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values.into_iter().map(|value| value.log(base)));
        let first = (low + 1e-9).floor() as i32;
        let last = ((high - 1e-9).ceil() as i32).max(first + 1);
        let ticks = (first..=last).map(|power| base.powi(power)).map(|value| (value, si(value)));
        let [low, high] = [first, last].map(|power| base.powi(power).log10());
        Self {
            title: title.into(),
            ticks: ticks.collect(),
            low,
            high,
            logarithmic: true,
            discrete: false,
        }
    }

    /// An axis with a tick at each of the `values`, and a little room at both ends.
    pub fn at(title: &str, values: impl IntoIterator<Item = f64>, logarithmic: bool) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let (low, high) = extent(values.iter().map(|&x| if logarithmic { x.log10() } else { x }));
        let room = if high > low { (high - low) * 0.06 } else { 1.0 };
        // Adding zero makes a negative zero positive.
        let text = |value: f64| match si(value) {
            short if value.abs() >= 1e4 => short,
            _ => (value + 0.0).to_string(),
        };
        let ticks = values.into_iter().map(|value| (value, with_minus(&text(value)))).collect();
        Self {
            title: title.into(),
            ticks,
            low: low - room,
            high: high + room,
            logarithmic,
            discrete: true,
        }
    }

    /// [`Axis::at`] with a text for each value. They are in ascending order.
    pub fn labelled(
        title: &str,
        ticks: impl IntoIterator<Item = (f64, String)>,
        logarithmic: bool,
    ) -> Self {
        let ticks: Vec<_> = ticks.into_iter().collect();
        let axis = Self::at(title, ticks.iter().map(|&(value, _)| value), logarithmic);
        Self { ticks, ..axis }
    }

    /// An axis of things that are not numbers. The first of `names` stands at 0, the next at 1.
    pub fn named(title: &str, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<(f64, String)> = (0..).map(f64::from).zip(names).collect();
        let (low, high) = (-0.5, ticks.len() as f64 - 0.5);
        Self { title: title.into(), ticks, low, high, logarithmic: false, discrete: true }
    }

    /// Ends a linear axis at these values, and not at the ticks beyond them.
    pub(super) fn within(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values.into_iter().chain([0.0]));
        if high > low {
            self.ticks.retain(|(value, _)| (low - 1e-9..=high + 1e-9).contains(value));
            (self.low, self.high) = (low, high);
        }
        self
    }

    /// Drops the ticks between whole numbers, for an axis that counts things.
    pub fn whole(mut self) -> Self {
        self.ticks.retain(|(value, _)| (value - value.round()).abs() < 1e-9);
        for (_, text) in &mut self.ticks {
            *text = text.trim_end_matches(".0").into();
        }
        self
    }

    /// Where `value` lies when the axis runs from `start` to `end`.
    pub(super) fn place(&self, value: f64, (start, end): (f64, f64)) -> f64 {
        let value = if self.logarithmic { value.log10() } else { value };
        let share = (value - self.low) / (self.high - self.low);
        start + if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) } * (end - start)
    }
}

/// The least and the greatest of the finite `values`; zeros if there are none.
fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let finite = values.filter(|value| value.is_finite()).map(|value| (value, value));
    finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

impl Canvas {
    /// Draws `axis` from `span.0` to `span.1` along the chart's lower edge, with grid lines up to
    /// `top`, and returns the height that its labels take.
    pub(super) fn bottom_axis(&mut self, axis: &Axis, span: (f64, f64), top: f64) -> f64 {
        let bottom = self.height;
        let places: Vec<f64> =
            axis.ticks.iter().map(|&(value, _)| axis.place(value, span)).collect();
        let pitch = places.windows(2).map(|pair| pair[1] - pair[0]).fold(span.1 - span.0, f64::min);
        // Where the ticks are the data, each needs its label. Elsewhere some may go without.
        let widest = SMALL.widest(axis.ticks.iter().map(|(_, text)| text));
        let is_upward = axis.discrete && widest + LABEL_GAP > pitch && widest > 2.0 * SMALL.size;
        let mut taken = f64::NEG_INFINITY;
        let mut labels_height = SMALL.size;
        for (&x, (_, text)) in places.iter().zip(&axis.ticks) {
            self.rule((x, top), (x, bottom), 0.7, Colour::FAINT);
            let lines =
                if is_upward { SMALL.wrap(text, MAX_UPWARD_WIDTH) } else { vec![text.clone()] };
            let half = match is_upward {
                true => (lines.len() as f64 * SMALL.leading() - LABEL_GAP - 3.0) / 2.0,
                false => SMALL.width(text) / 2.0,
            };
            if x - half <= taken + LABEL_GAP {
                continue;
            }
            taken = x + half;
            self.rule((x, bottom), (x, bottom + 4.0), 0.7, Colour::MUTED);
            if is_upward {
                self.lines(&lines, (x, bottom + 8.0), Anchor::UpwardEnd, SMALL);
                labels_height = labels_height.max(SMALL.widest(&lines));
            } else {
                self.text(text, (x, bottom + 14.0), Anchor::Middle, SMALL);
            }
        }
        self.rule((span.0, bottom), (span.1, bottom), 0.7, Colour::MUTED);
        let mut height = labels_height + 15.0;
        for line in BODY.wrap(&axis.title, span.1 - span.0 + 24.0) {
            self.text(
                &line,
                (span.0.midpoint(span.1), bottom + height + 8.0),
                Anchor::Middle,
                BODY,
            );
            height += LINE_HEIGHT;
        }
        height
    }
}
