//! Charts with a labelled row for each thing compared: bars, stacked bars and intervals.

use std::collections::BTreeSet;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, MARGIN, Options, WIDTH};
use super::colour::Colour;
use super::font::{BODY, SMALL};
use super::key::{Key, Marker};
use crate::report::words::{fixed, with_minus};
use crate::stats::Estimate;

const MIN_PLOT_WIDTH: f64 = 140.0;
/// The least and the most room for a row's label beside its bars.
const LABEL_ROOM: [f64; 2] = [140.0, 280.0];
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
        SMALL.widest(self.marks.iter().map(|(_, text)| text)) + 2.5 * GAP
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
    pub(super) fn lay_out(&self, options: Options, width: f64) -> Canvas {
        let is_narrow = width < WIDTH;
        // On a phone the panels stand one below the other.
        let groups: Vec<&[Panel]> =
            self.panels.chunks(if is_narrow { 1 } else { self.panels.len().max(1) }).collect();
        let least_width = |panels: &&[Panel]| -> f64 {
            panels.iter().map(|panel| MIN_PLOT_WIDTH + panel.text_width()).sum()
        };
        let plots = groups.iter().map(least_width).fold(0.0, f64::max);
        let spare = width - plots - MARGIN - GAP;
        let are_above = is_narrow && BODY.widest(&self.rows) > spare;
        let room = if are_above {
            width - 2.0 * MARGIN
        } else {
            spare.clamp(LABEL_ROOM[0], LABEL_ROOM[1])
        };
        let lines: Vec<_> = self.rows.iter().map(|label| BODY.wrap(label, room)).collect();
        let beside = if are_above { GAP / 2.0 } else { BODY.widest(lines.iter().flatten()) + GAP };
        let labels = Labels { lines, are_above, left: MARGIN + beside };

        let mut canvas = Canvas::new([&self.title, &self.subtitle], width, options);
        canvas.width = width.max(labels.left + plots);
        canvas.reserve_hatchings(self.legend.iter().map(|(key, _)| key.colour()));
        canvas.reserve_hatchings(self.colours());
        for (index, panels) in groups.into_iter().enumerate() {
            canvas.height += if index > 0 { MARGIN } else { 0.0 };
            draw_panels(&mut canvas, panels, &labels);
        }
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

/// The rows' labels, broken into lines.
struct Labels {
    lines: Vec<Vec<String>>,
    /// Whether each stands above its row, and not at its left.
    are_above: bool,
    /// Where the first plot starts.
    left: f64,
}

/// Adds `panels` side by side, with the rows' labels.
fn draw_panels(canvas: &mut Canvas, panels: &[Panel], labels: &Labels) {
    let top = canvas.height;
    let pitch = if labels.lines.len() > 12 || labels.are_above { 19.0 } else { 28.0 };
    // For each row, the height of the middle of its label and of its marks.
    let mut middles = Vec::new();
    for lines in &labels.lines {
        let label_height = lines.len() as f64 * BODY.leading() + 4.0;
        let height =
            if labels.are_above { label_height + pitch + 2.0 } else { label_height.max(pitch) };
        middles.push(match labels.are_above {
            true => [label_height / 2.0 + 5.0, height - pitch / 2.0].map(|y| canvas.height + y),
            false => [canvas.height + height / 2.0; 2],
        });
        canvas.height += height;
    }
    canvas.height += 3.0;

    let texts: f64 = panels.iter().map(Panel::text_width).sum();
    let plot_width = (canvas.width - labels.left - texts) / panels.len() as f64;
    let mut start = labels.left;
    let mut below = 0.0;
    for panel in panels {
        let axis = panel.axis(plot_width);
        let span = (start, start + plot_width);
        below = canvas.bottom_axis(&axis, span, top).max(below);
        let x = |value| axis.place(value, span);
        canvas.rule((x(0.0), top), (x(0.0), canvas.height), 0.7, Colour::MUTED);
        for ((mark, text), &[_, y]) in panel.marks.iter().zip(&middles) {
            let end = match mark {
                Mark::Bar(parts) => bar(canvas, parts, x, y, 0.33 * pitch),
                Mark::Interval(estimate, colour) => {
                    let colour = if canvas.greyscale { Colour::INK } else { *colour };
                    interval(canvas, estimate, colour, x, y);
                    span.1 + 3.0
                }
            };
            canvas.clear((end + 5.0, y), SMALL.width(text), 14.0);
            canvas.text(text, (end + 5.0, y), Anchor::Start, SMALL);
        }
        start = span.1 + panel.text_width();
    }
    for (lines, &[y, _]) in labels.lines.iter().zip(&middles) {
        if labels.are_above {
            canvas.clear((MARGIN, y), BODY.widest(lines), lines.len() as f64 * BODY.leading());
            canvas.lines(lines, (MARGIN, y), Anchor::Start, BODY);
        } else {
            canvas.lines(lines, (labels.left - GAP, y), Anchor::End, BODY);
        }
    }
    canvas.height += below;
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
        let text = with_minus(&fixed(length, decimals));
        let room = x(*end + length) - x(*end);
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
