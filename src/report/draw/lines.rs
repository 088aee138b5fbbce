//! Charts of one quantity against another.

use super::figure::{Anchor, MARGIN, WIDTH};
use super::font::{BODY, SMALL};
use super::{Axis, Colour, Figure, Key};

const PLOT_HEIGHT: f64 = 270.0;
/// The most room that the series at one tick are spread over.
const SPREAD: f64 = 36.0;

/// Points that belong together.
pub struct Series {
    /// Its name in the legend.
    pub label: String,
    pub key: Key,
    pub points: Vec<(f64, f64)>,
    /// Error bars, each as an x with the lowest and the highest y.
    pub intervals: Vec<(f64, f64, f64)>,
}

pub struct Lines {
    pub title: String,
    pub subtitle: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

impl Series {
    pub fn new(label: impl Into<String>, key: Key, points: Vec<(f64, f64)>) -> Self {
        Self { label: label.into(), key, points, intervals: Vec::new() }
    }

    /// Every x in `series`.
    pub fn xs(series: &[Self]) -> impl Iterator<Item = f64> {
        series.iter().flat_map(|series| series.points.iter().map(|point| point.0))
    }

    /// Every y in `series`, with the ends of the error bars.
    pub fn ys(series: &[Self]) -> impl Iterator<Item = f64> {
        series.iter().flat_map(|series| {
            let ends = series.intervals.iter().flat_map(|&(_, low, high)| [low, high]);
            series.points.iter().map(|point| point.1).chain(ends)
        })
    }
}

impl Lines {
    pub fn figure(&self) -> Figure {
        let longest = BODY.widest(self.series.iter().map(|series| &series.label));
        let mut figure = Figure::new(&self.title, &self.subtitle, WIDTH.max(longest + 64.0));
        let left = MARGIN + 30.0 + SMALL.widest(self.y.ticks.iter().map(|(_, text)| text));
        let (across, up) =
            ((left, figure.width - 2.0 * MARGIN), (figure.height + PLOT_HEIGHT, figure.height));
        figure.height = up.0;

        for (value, text) in &self.y.ticks {
            let y = self.y.place(*value, up);
            figure.rule((across.0, y), (across.1, y), 0.7, Colour::FAINT);
            figure.rule((left - 4.0, y), (left, y), 0.7, Colour::MUTED);
            figure.text(text, (left - 8.0, y), Anchor::End, SMALL);
        }
        figure.text(&self.y.title, (MARGIN + 6.0, up.0.midpoint(up.1)), Anchor::UpwardMiddle, BODY);
        figure.height += figure.bottom_axis(&self.x, across, up.1);
        figure.rule((left, up.0), (left, up.1), 0.7, Colour::MUTED);

        for (series, shift) in self.series.iter().zip(self.shifts()) {
            let place = |x: f64, y: f64| (self.x.place(x, across) + shift, self.y.place(y, up));
            for &(x, low, high) in &series.intervals {
                let (ends, colour) = ([place(x, low), place(x, high)], series.key.colour());
                figure.rule(ends[0], ends[1], 1.0, colour);
                for (x, y) in ends {
                    figure.rule((x - 4.0, y), (x + 4.0, y), 1.0, colour);
                }
            }
            let points: Vec<_> = series.points.iter().map(|&(x, y)| place(x, y)).collect();
            figure.trace(series.key, &points);
            points.iter().for_each(|&point| figure.mark(series.key, point));
        }
        let entry = |series: &Series| (series.key, series.label.clone());
        figure.finish(&self.series.iter().map(entry).collect::<Vec<_>>())
    }

    /// How far to move each series sideways, so that error bars at one tick do not hide each other.
    fn shifts(&self) -> impl Iterator<Item = f64> {
        let moves = |series: &Series| self.x.discrete && !series.intervals.is_empty();
        let count = self.series.iter().filter(|series| moves(series)).count() as f64;
        let (step, mut place) = ((SPREAD / count).min(10.0), -(count + 1.0) / 2.0);
        self.series.iter().map(move |series| {
            place += f64::from(moves(series));
            if moves(series) { place * step } else { 0.0 }
        })
    }
}
