//! Charts of one quantity against another.

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, MARGIN, Options, Point};
use super::colour::Colour;
use super::font::{BODY, SMALL};
use super::key::{Key, Pen};
use crate::stats::Estimate;

const PLOT_HEIGHT: f64 = 270.0;
/// The most room that the series at one tick are spread over.
const SPREAD: f64 = 36.0;

/// Points that belong together.
#[derive(Clone)]
pub struct Series {
    /// The name in the legend. A series with none is left out of it.
    pub label: String,
    pub key: Key,
    pub points: Vec<(f64, f64)>,
    /// Error bars, each as an x with the lowest and the highest y. An infinite end is an arrow.
    pub intervals: Vec<(f64, f64, f64)>,
    /// A text beside each point, or none.
    pub point_labels: Vec<String>,
}

/// Series on one pair of axes. [`Series::xs`] and [`Series::ys`] give what each axis must hold.
#[derive(Clone)]
pub struct Lines {
    pub title: String,
    pub subtitle: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

impl Series {
    pub fn new(label: impl Into<String>, key: Key, points: Vec<(f64, f64)>) -> Self {
        Self { label: label.into(), key, points, intervals: Vec::new(), point_labels: Vec::new() }
    }

    /// A point for each estimate that has a value, and an error bar for each that has a bound.
    pub fn estimated(
        label: impl Into<String>,
        key: Key,
        estimates: impl IntoIterator<Item = (f64, Estimate)>,
    ) -> Self {
        let mut series = Self::new(label, key, Vec::new());
        for (x, Estimate { value, low, high }) in estimates {
            series.points.extend(value.map(|y| (x, y)));
            if low.or(high).is_some() {
                series.intervals.push((
                    x,
                    low.unwrap_or(f64::NEG_INFINITY),
                    high.unwrap_or(f64::INFINITY),
                ));
            }
        }
        series
    }

    /// Writes each of `labels` beside the point at the same place in the series.
    pub fn with_point_labels(self, labels: Vec<String>) -> Self {
        Self { point_labels: labels, ..self }
    }

    /// Cuts the error bars off at the least and the greatest y that is possible.
    pub fn within(mut self, least: f64, greatest: f64) -> Self {
        for (_, low, high) in &mut self.intervals {
            (*low, *high) = (low.max(least), high.min(greatest));
        }
        self
    }

    /// Every x in `series`.
    pub fn xs(series: &[Self]) -> impl Iterator<Item = f64> {
        series.iter().flat_map(|series| {
            series
                .points
                .iter()
                .map(|point| point.0)
                .chain(series.intervals.iter().map(|bar| bar.0))
        })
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
    pub(super) fn lay_out(&self, options: Options, width: f64) -> Canvas {
        let mut canvas = Canvas::new([&self.title, &self.subtitle], width, options);
        let title = BODY.wrap(&self.y.title, PLOT_HEIGHT + 2.0 * MARGIN);
        let title_width = title.len() as f64 * BODY.leading();
        let ticks_width = SMALL.widest(self.y.ticks.iter().map(|(_, text)| text));
        let left = MARGIN + title_width + 15.0 + ticks_width;
        let across = (left, width - 2.0 * MARGIN);
        let up = (canvas.height + PLOT_HEIGHT, canvas.height);
        canvas.height = up.0;

        for (value, text) in &self.y.ticks {
            let y = self.y.place(*value, up);
            canvas.rule((across.0, y), (across.1, y), 0.7, Colour::FAINT);
            canvas.rule((left - 4.0, y), (left, y), 0.7, Colour::MUTED);
            canvas.text(text, (left - 8.0, y), Anchor::End, SMALL);
        }
        let middle = (MARGIN + title_width / 2.0 - 1.5, up.0.midpoint(up.1));
        canvas.lines(&title, middle, Anchor::UpwardMiddle, BODY);
        canvas.height += canvas.bottom_axis(&self.x, across, up.1);
        canvas.rule((left, up.0), (left, up.1), 0.7, Colour::MUTED);

        let keys = self.series.iter().map(|series| series.key);
        let pens =
            if options.greyscale { Pen::in_greyscale(keys) } else { keys.map(Pen::from).collect() };
        let mut labels = Vec::new();
        for ((series, &pen), shift) in self.series.iter().zip(&pens).zip(self.shifts()) {
            let place = |x: f64, y: f64| (self.x.place(x, across) + shift, self.y.place(y, up));
            let colour = pen.key.colour();
            for &(x, low, high) in &series.intervals {
                canvas.rule(place(x, low), place(x, high), 1.0, colour);
                for end in [low, high] {
                    let (x, y) = place(x, end);
                    match end.is_finite() {
                        true => canvas.rule((x - 4.0, y), (x + 4.0, y), 1.0, colour),
                        false => canvas.arrowhead((x, y), (0.0, 6.0 * end.signum()), 1.0, colour),
                    }
                }
            }
            let points: Vec<_> = series.points.iter().map(|&(x, y)| place(x, y)).collect();
            canvas.trace(pen, &points);
            labels.extend(points.iter().copied().zip(&series.point_labels));
            for point in points {
                canvas.mark(pen.key, point);
            }
        }
        label_points(&mut canvas, &labels);
        let legend = pens.into_iter().zip(self.series.iter().map(|series| series.label.as_str()));
        canvas.finish(legend.filter(|(_, label)| !label.is_empty()))
    }

    /// How far to move each series sideways, so that error bars at one tick do not hide each other.
    /// None moves beside a series with no bars, such as the ideal line, which it could seem to pass.
    fn shifts(&self) -> impl Iterator<Item = f64> {
        let moves =
            self.x.discrete && self.series.iter().all(|series| !series.intervals.is_empty());
        let count = self.series.len() as f64;
        let step = if moves { (SPREAD / count).min(10.0) } else { 0.0 };
        (0..self.series.len()).map(move |index| (index as f64 - (count - 1.0) / 2.0) * step)
    }
}

/// Writes each label at the first corner of its point where it covers no other label or point.
fn label_points(canvas: &mut Canvas, labels: &[(Point, &String)]) {
    // The middle of each thing that is in the way, and half of its width and height.
    let mut taken: Vec<[Point; 2]> = labels.iter().map(|&(point, _)| [point, (4.0, 4.0)]).collect();
    for &((x, y), label) in labels {
        let lines = SMALL.wrap(label, canvas.width / 3.0);
        let half = (SMALL.widest(&lines) / 2.0, lines.len() as f64 * SMALL.leading() / 2.0);
        let corners = [(1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (-1.0, 1.0)]
            .map(|(right, down)| (x + right * (half.0 + 5.0), y + down * (half.1 + 1.0)));
        let mut inside =
            corners.into_iter().filter(|&(x, _)| (half.0..canvas.width - half.0).contains(&x));
        let is_free = |&(x, y): &Point| {
            taken.iter().all(|[middle, other]| {
                (x - middle.0).abs() > half.0 + other.0 || (y - middle.1).abs() > half.1 + other.1
            })
        };
        let middle = inside.clone().find(is_free).or(inside.next()).unwrap_or((x, y));
        taken.push([middle, half]);
        canvas.lines(&lines, middle, Anchor::Middle, SMALL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn series_are_set_apart_but_not_beside_an_ideal_line() {
        let plain = || Series::new("", Key::Line(Colour::MUTED, None), vec![(2.0, 1.9)]);
        let with_bar = || Series { intervals: vec![(2.0, 1.8, 2.0)], ..plain() };
        let shifts = |series| {
            let axis = || Axis::at("", [1.0, 2.0], true);
            let (title, subtitle) = Default::default();
            Lines { title, subtitle, x: axis(), y: axis(), series }.shifts().collect::<Vec<_>>()
        };
        assert_eq!(shifts(vec![with_bar(), with_bar()]), [-5.0, 5.0]);
        assert_eq!(shifts(vec![plain(), with_bar(), with_bar()]), [0.0; 3]);
    }
}
