//! Charts with a labelled row for each thing compared: bars, stacked bars and intervals.

use std::collections::BTreeSet;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, MARGIN, Options, WIDTH};
use super::colour::Colour;
use super::font::{BODY, SMALL};
use super::key::{Key, Marker};
use crate::report::words::fixed;
use crate::stats::Estimate;

const MIN_PLOT_WIDTH: f64 = 140.0;
const GAP: f64 = 8.0;

/// What one row shows in one panel.
#[derive(Debug, Clone)]
pub enum Mark {
    /// Lengths laid end to end from zero, the negative ones to the left. A plain bar has one.
    Bar(Vec<(f64, Colour)>),
    /// A point with its error bar. An open end becomes an arrow.
    Interval(Estimate, Colour),
}

/// One measure of every row.
#[derive(Clone)]
pub struct Panel {
    /// The measure's name and unit.
    pub measure: String,
    /// Each row's mark, and the figure printed beside it.
    pub marks: Vec<(Mark, String)>,
    /// A value that the axis must reach, such as 100%.
    pub reach: f64,
}

/// Panels side by side that share their rows.
#[derive(Clone)]
pub struct Bars {
    pub title: String,
    pub subtitle: String,
    pub rows: Vec<String>,
    pub panels: Vec<Panel>,
    pub legend: Vec<(Key, String)>,
}

impl Mark {
    fn extremes(&self) -> [f64; 2] {
        match self {
            Self::Bar(parts) => [f64::min, f64::max]
                .map(|side| parts.iter().map(|(length, _)| side(*length, 0.0)).sum()),
            Self::Interval(estimate, _) => {
                [estimate.low, estimate.high].map(|end| end.or(estimate.value).unwrap_or(0.0))
            }
        }
    }
}

impl Panel {
    fn text_width(&self) -> f64 {
        SMALL.widest(self.marks.iter().map(|(_, text)| text)) + 2.0 * GAP
    }

    fn axis(&self, width: f64) -> Axis {
        // An arrow needs room beyond the bound that it starts from.
        let extremes = self.marks.iter().flat_map(|(mark, _)| match mark {
            Mark::Interval(Estimate { low: Some(end), high: None, .. }, _) => {
                [*end, end.abs().max(mark.extremes()[1]) * 1.3 + 1.0]
            }
            Mark::Interval(Estimate { low: None, high: Some(end), .. }, _) => {
                [*end, (-end.abs()).min(mark.extremes()[0]) * 1.3 - 1.0]
            }
            _ => mark.extremes(),
        });
        let values: Vec<f64> = extremes.chain([self.reach]).collect();
        let steps = (width / 50.0).clamp(4.0, 8.0) as u32;
        let axis = Axis::linear(&self.measure, values.clone(), steps);
        let has_bars = self.marks.iter().any(|(mark, _)| matches!(mark, Mark::Bar(_)));
        // A sliver beyond zero or beyond the reach should not cost a whole step of the axis.
        if has_bars && self.reach > 0.0 { axis.within(values) } else { axis }
    }
}

impl Bars {
    pub(super) fn lay_out(&self, options: Options) -> Canvas {
        let left = MARGIN + BODY.widest(&self.rows) + GAP;
        let texts: f64 = self.panels.iter().map(Panel::text_width).sum();
        let count = self.panels.len() as f64;
        let plot_width = ((WIDTH - left - texts - GAP) / count).max(MIN_PLOT_WIDTH);
        let width = left + texts + count * plot_width + GAP;
        let mut canvas = Canvas::new([&self.title, &self.subtitle], width, options);
        canvas.reserve_hatchings(self.legend.iter().map(|(key, _)| key.colour()));
        canvas.reserve_hatchings(self.colours());

        let (top, pitch) = (canvas.height, if self.rows.len() > 12 { 19.0 } else { 28.0 });
        let middle = |row: usize| top + (row as f64 + 0.5) * pitch;
        for (row, label) in self.rows.iter().enumerate() {
            canvas.text(label, (left - GAP, middle(row)), Anchor::End, BODY);
        }
        canvas.height += self.rows.len() as f64 * pitch + 3.0;

        let (mut start, mut below) = (left, 0.0);
        for panel in &self.panels {
            let (axis, span) = (panel.axis(plot_width), (start, start + plot_width));
            below = canvas.bottom_axis(&axis, span, top).max(below);
            let x = |value| axis.place(value, span);
            canvas.rule((x(0.0), top), (x(0.0), canvas.height), 0.7, Colour::MUTED);
            for (row, (mark, text)) in panel.marks.iter().enumerate() {
                let y = middle(row);
                let end = match mark {
                    Mark::Bar(parts) => bar(&mut canvas, parts, x, y, 0.33 * pitch),
                    Mark::Interval(estimate, colour) => {
                        let colour = if options.greyscale { Colour::INK } else { *colour };
                        interval(&mut canvas, estimate, colour, x, y);
                        span.1 + 3.0
                    }
                };
                // No grid line runs through the figure.
                let corner = (end + 7.0 + SMALL.width(text), y + 7.0);
                canvas.rectangle((end + 3.0, y - 7.0), corner, Colour::WHITE);
                canvas.text(text, (end + 5.0, y), Anchor::Start, SMALL);
            }
            start = span.1 + panel.text_width();
        }
        canvas.height += below;
        canvas.finish(self.legend.iter().map(|(key, label)| ((*key).into(), label.as_str())))
    }

    /// The bars' colours, in an order that is the same in every chart of the same things.
    fn colours(&self) -> BTreeSet<Colour> {
        let marks = self.panels.iter().flat_map(|panel| &panel.marks);
        let parts = marks.flat_map(|(mark, _)| match mark {
            Mark::Bar(parts) => &parts[..],
            Mark::Interval(..) => &[],
        });
        parts.map(|&(_, colour)| colour).collect()
    }
}

/// Writes each part's length in a stacked bar where it fits, and returns the bar's right end.
fn bar(
    canvas: &mut Canvas,
    parts: &[(f64, Colour)],
    x: impl Fn(f64) -> f64,
    y: f64,
    half: f64,
) -> f64 {
    let mut ends = [0.0; 2];
    let decimals = usize::from(parts.iter().map(|(length, _)| length.abs()).sum::<f64>() < 20.0);
    for &(length, colour) in parts.iter().filter(|(length, _)| *length != 0.0) {
        let end = &mut ends[usize::from(length > 0.0)];
        canvas.area((x(*end), y - half), (x(*end + length), y + half), colour);
        let (text, room) = (fixed(length, decimals).replace('-', "−"), x(*end + length) - x(*end));
        if parts.len() > 1 && SMALL.width(&text) + 6.0 < room.abs() {
            canvas.text_on(&text, (x(*end) + room / 2.0, y), SMALL, colour);
        }
        *end += length;
    }
    x(ends[1])
}

fn interval(
    canvas: &mut Canvas,
    estimate: &Estimate,
    colour: Colour,
    x: impl Fn(f64) -> f64,
    y: f64,
) {
    if estimate.low.or(estimate.high).is_some() {
        let ends = [(estimate.low, f64::MIN, 6.0), (estimate.high, f64::MAX, -6.0)];
        let [left, right] = ends.map(|(end, edge, barb)| {
            let at = x(end.unwrap_or(edge));
            if end.is_some() {
                canvas.rule((at, y - 4.0), (at, y + 4.0), 2.0, colour);
            } else {
                canvas.arrowhead((at, y), (barb, 0.0), 2.0, colour);
            }
            at
        });
        canvas.rule((left, y), (right, y), 2.0, colour);
    }
    if let Some(value) = estimate.value {
        canvas.mark(Key::Point(colour, Marker(0)), (x(value), y));
    }
}
