//! A picture as a list of shapes, so that one layout serves SVG, PNG and PDF.

use super::colour::Colour;
use super::font::{BODY, Font, SMALL, TITLE};
use super::key::{Hatching, Key, Marker, Pen};
use crate::report::words::plain;

pub(super) const UNITS_PER_INCH: f64 = 100.0;
/// The usual width, which fills a printed page's text block.
pub const WIDTH: f64 = 660.0;
/// The width on a phone, where a unit is then about a pixel.
pub const NARROW_WIDTH: f64 = 330.0;
pub(super) const MARGIN: f64 = 14.0;
pub(super) const LINE_HEIGHT: f64 = 16.0;
/// The distance between the lines of a hatching.
const HATCH_PITCH: f64 = 5.0;

/// Units right and down from the top left corner.
pub(super) type Point = (f64, f64);

/// How charts are drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// Leaves off the title and the subtitle, for a figure that gets a caption.
    pub bare: bool,
    /// Tells series apart by marker, dashes and hatching, with no colour.
    pub greyscale: bool,
}

/// Which part of a text stands at its point. Across the line, the point is always the middle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The middle of a text that reads upward.
    UpwardMiddle,
    /// The end of a text that reads upward.
    UpwardEnd,
}

impl Anchor {
    /// The share of the text that comes before the point.
    pub fn share_before(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle | Self::UpwardMiddle => 0.5,
            Self::End | Self::UpwardEnd => 1.0,
        }
    }

    pub fn is_upward(self) -> bool {
        matches!(self, Self::UpwardMiddle | Self::UpwardEnd)
    }
}

#[derive(Debug, Clone)]
pub(super) enum Shape {
    Rectangle(Point, Point),
    Polygon(Vec<Point>),
    Path { points: Vec<Point>, thickness: f64 },
    Text { text: String, at: Point, anchor: Anchor, font: Font },
}

/// Where a part of a chart leads when the chart stands in a page.
#[derive(Debug, Clone)]
pub struct Link {
    pub address: String,
    pub title: String,
}

/// A chart's shapes. It grows downward as they are added.
#[derive(Debug, Clone)]
pub struct Canvas {
    pub(super) title: String,
    pub(super) greyscale: bool,
    pub width: f64,
    /// The room for the title and the legend, which stays as it is when a plot widens the canvas.
    text_width: f64,
    pub height: f64,
    pub(super) shapes: Vec<(Shape, Colour)>,
    /// Each with the top left and the bottom right corner of its area.
    pub(super) links: Vec<([Point; 2], Link)>,
    /// The colours that have been given a hatching, in the order of the hatchings.
    hatched: Vec<Colour>,
}

impl Canvas {
    pub(super) fn new([title, subtitle]: [&str; 2], width: f64, options: Options) -> Self {
        let mut canvas = Self {
            title: plain(title),
            greyscale: options.greyscale,
            width,
            text_width: width - 2.0 * MARGIN,
            height: MARGIN,
            shapes: Vec::new(),
            links: Vec::new(),
            hatched: Vec::new(),
        };
        if !options.bare {
            canvas.paragraph(title, TITLE, Colour::INK);
            canvas.paragraph(subtitle, SMALL, Colour::MUTED);
            canvas.height += MARGIN;
        }
        canvas
    }

    /// Ends the chart with a legend below everything else, where it can cover no data.
    pub(super) fn finish<'a>(mut self, legend: impl Iterator<Item = (Pen, &'a str)>) -> Self {
        let mut x = f64::INFINITY;
        for (pen, label) in legend {
            let sample = match (pen.key, self.greyscale) {
                (Key::Patch(_), false) => 12.0,
                (Key::Patch(_), true) => 22.0,
                (_, false) => 26.0,
                (_, true) => 52.0,
            };
            let lines = BODY.wrap(label, self.text_width - sample - 6.0);
            let width = sample + 6.0 + BODY.widest(&lines);
            if x + width > MARGIN + self.text_width {
                x = MARGIN;
                self.height += LINE_HEIGHT + 4.0;
            }
            let y = self.height - 6.0;
            if let Key::Patch(colour) = pen.key {
                self.area((x, y - 6.0), (x + sample, y + 6.0), colour);
            }
            self.trace(pen, &[(x, y), (x + sample, y)]);
            self.mark(pen.key, (x + sample / 2.0, y));
            let more = (lines.len() - 1) as f64 * BODY.leading();
            self.lines(&lines, (x + sample + 6.0, y + more / 2.0), Anchor::Start, BODY);
            self.height += more;
            // A label of several lines has them to itself.
            x += if lines.len() > 1 { f64::INFINITY } else { width + 18.0 };
        }
        self.height += MARGIN;
        self
    }

    pub(super) fn text(&mut self, text: &str, at: Point, anchor: Anchor, font: Font) {
        self.coloured_text(text, at, anchor, font, Colour::INK);
    }

    /// Lines of text, the middle one of which is at `(x, y)`.
    pub(super) fn lines(&mut self, lines: &[String], (x, y): Point, anchor: Anchor, font: Font) {
        for (index, line) in lines.iter().enumerate() {
            let shift = (index as f64 - (lines.len() - 1) as f64 / 2.0) * font.leading();
            let at = if anchor.is_upward() { (x + shift, y) } else { (x, y + shift) };
            self.text(line, at, anchor, font);
        }
    }

    /// The white ground under every shape.
    pub(super) fn paper(&self) -> (Shape, Colour) {
        (Shape::Rectangle((0.0, 0.0), (self.width.round(), self.height.round())), Colour::WHITE)
    }

    /// A text with its middle at `at`, which can be read on an area of the colour `behind`.
    pub(super) fn text_on(&mut self, text: &str, (x, y): Point, font: Font, behind: Colour) {
        let Hatching { ground, angles } = self.hatching(behind);
        if !angles.is_empty() && !text.is_empty() {
            let (across, down) = (font.width(text) / 2.0 + 2.0, font.size / 2.0 + 1.5);
            self.rectangle((x - across, y - down), (x + across, y + down), ground);
        }
        self.coloured_text(text, (x, y), Anchor::Middle, font, ground.contrast());
    }

    pub(super) fn rectangle(&mut self, a: Point, b: Point, colour: Colour) {
        let [top_left, bottom_right] = corners(a, b);
        self.shapes.push((Shape::Rectangle(top_left, bottom_right), colour));
    }

    /// Whitens the place of a text that starts at `(x, y)`, so that no grid line runs through it.
    pub(super) fn clear(&mut self, (x, y): Point, width: f64, height: f64) {
        let corner = (x + width + 2.0, y + height / 2.0);
        self.rectangle((x - 2.0, y - height / 2.0), corner, Colour::WHITE);
    }

    /// A rectangle whose colour has a meaning, which in greyscale a hatching keeps.
    pub(super) fn area(&mut self, a: Point, b: Point, colour: Colour) {
        let Hatching { ground, angles } = self.hatching(colour);
        self.rectangle(a, b, ground);
        for ends in angles.iter().flat_map(|&angle| hatch_lines(corners(a, b), angle)) {
            self.path(ends.into(), 0.7, Colour::MUTED);
        }
        if self.greyscale {
            for corner in [(a.0, b.1), (b.0, a.1)] {
                self.rule(a, corner, 0.7, Colour::INK);
                self.rule(b, corner, 0.7, Colour::INK);
            }
        }
    }

    /// Gives the next hatchings to `colours`, so that their order does not follow the data's.
    pub(super) fn reserve_hatchings(&mut self, colours: impl IntoIterator<Item = Colour>) {
        for colour in colours {
            self.hatching(colour);
        }
    }

    /// A horizontal or vertical line.
    pub(super) fn rule(&mut self, a: Point, b: Point, thickness: f64, colour: Colour) {
        let [(left, top), (right, bottom)] = corners(a, b);
        let half = thickness / 2.0;
        self.rectangle((left - half, top - half), (right + half, bottom + half), colour);
    }

    /// The head of an arrow, whose barbs lie `back` from its `tip`.
    pub(super) fn arrowhead(&mut self, tip: Point, back: Point, thickness: f64, colour: Colour) {
        for side in [-2.0 / 3.0, 2.0 / 3.0] {
            let barb = (tip.0 + back.0 + side * back.1, tip.1 + back.1 + side * back.0);
            self.path(vec![barb, tip], thickness, colour);
        }
    }

    /// Joins `points` with the line that `pen` has, if any.
    pub(super) fn trace(&mut self, pen: Pen, points: &[Point]) {
        let (Key::Line(colour, _) | Key::Dashes(colour, _)) = pen.key else { return };
        let thickness = if pen.dashes.is_empty() { 2.0 } else { 1.7 };
        for dash in dashes(points, pen.dashes) {
            self.path(dash, thickness, colour);
        }
    }

    /// Draws the sign that `key` has at a data point, if any.
    pub(super) fn mark(&mut self, key: Key, (x, y): Point) {
        if let Key::Cross(colour) = key {
            for rise in [-7.5, 7.5] {
                self.path(vec![(x - 7.5, y - rise), (x + 7.5, y + rise)], 1.7, colour);
            }
        }
        let Some(Marker(kind)) = key.marker() else { return };
        // A circle, a square, a triangle, a diamond, and a triangle that points down.
        let (corners, radius, turn) =
            [(20, 4.3, 0.0), (4, 5.3, 0.5), (3, 5.8, 0.0), (4, 5.5, 0.0), (3, 5.8, 0.5)][kind % 5];
        let hole = (kind % 10 >= 5).then_some((0.58 * radius, Colour::WHITE));
        for (radius, colour) in [(radius, key.colour())].into_iter().chain(hole) {
            let corner = |index| {
                let angle = std::f64::consts::TAU * (f64::from(index) + turn) / f64::from(corners);
                (x + radius * angle.sin(), y - radius * angle.cos())
            };
            self.shapes.push((Shape::Polygon((0..corners).map(corner).collect()), colour));
        }
    }

    /// How an area of `colour` is filled.
    fn hatching(&mut self, colour: Colour) -> Hatching {
        if !self.greyscale {
            return Hatching { ground: colour, angles: &[] };
        }
        if !self.hatched.contains(&colour) {
            self.hatched.push(colour);
        }
        Hatching::nth(self.hatched.iter().take_while(|&&other| other != colour).count())
    }

    fn path(&mut self, points: Vec<Point>, thickness: f64, colour: Colour) {
        if points.len() > 1 {
            self.shapes.push((Shape::Path { points, thickness }, colour));
        }
    }

    fn coloured_text(&mut self, text: &str, at: Point, anchor: Anchor, font: Font, colour: Colour) {
        if !text.is_empty() {
            self.shapes.push((Shape::Text { text: plain(text), at, anchor, font }, colour));
        }
    }

    pub(super) fn paragraph(&mut self, text: &str, font: Font, colour: Colour) {
        for line in font.wrap(text, self.text_width) {
            let at = (MARGIN, self.height + font.size / 2.0);
            self.coloured_text(&line, at, Anchor::Start, font, colour);
            self.height += font.size * 1.4;
        }
    }
}

/// The top left and the bottom right corner of a rectangle.
fn corners(a: Point, b: Point) -> [Point; 2] {
    [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))]
}

/// The dashes of a line through `points`. The `pattern` carries on round its corners.
fn dashes(points: &[Point], pattern: &[f64]) -> Vec<Vec<Point>> {
    let (Some(&start), Some(&first)) = (points.first(), pattern.first()) else {
        return vec![points.to_vec()];
    };
    // Dashes and gaps in turn.
    let mut parts = Vec::new();
    let mut part = vec![start];
    let mut left = first;
    for ends in points.windows(2) {
        let (from, to) = (ends[0], ends[1]);
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        while left < length {
            let share = left / length;
            let cut = (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
            part.push(cut);
            parts.push(std::mem::replace(&mut part, vec![cut]));
            left += pattern[parts.len() % pattern.len()];
        }
        left -= length;
        part.push(to);
    }
    parts.into_iter().chain([part]).step_by(2).collect()
}

/// The ends of parallel lines across a rectangle, at `angle` degrees.
fn hatch_lines([near, far]: [Point; 2], angle: f64) -> impl Iterator<Item = [Point; 2]> {
    let (sin, cos) = angle.to_radians().sin_cos();
    let middle = (near.0.midpoint(far.0), near.1.midpoint(far.1));
    let half = (far.0 - middle.0, far.1 - middle.1);
    let count = (half.0.hypot(half.1) / HATCH_PITCH) as i32;
    (-count..=count).filter_map(move |index| {
        let offset = HATCH_PITCH * f64::from(index);
        let (x, y) = (-offset * sin, offset * cos);
        // How far along the line it enters and leaves the rectangle, in one coordinate.
        let inside = |start: f64, slope: f64, half: f64| {
            let (a, b) = ((-half - start) / slope, (half - start) / slope);
            (a.min(b), a.max(b))
        };
        let (across, down) = (inside(x, cos, half.0), inside(y, sin, half.1));
        let (enters, leaves) = (across.0.max(down.0), across.1.min(down.1));
        let point = |along: f64| (middle.0 + x + along * cos, middle.1 + y + along * sin);
        (leaves - enters > 1.0).then(|| [enters, leaves].map(point))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dashes_carry_on_round_a_corner() {
        let found = dashes(&[(0.0, 0.0), (8.0, 0.0), (8.0, 4.0)], &[4.0, 2.0]);
        let round = vec![(6.0, 0.0), (8.0, 0.0), (8.0, 2.0)];
        assert_eq!(found, [vec![(0.0, 0.0), (4.0, 0.0)], round]);
    }

    #[test]
    fn hatching_fills_its_rectangle_and_no_more() {
        for angle in [0.0, 45.0, 90.0, 135.0] {
            let lines: Vec<_> = hatch_lines([(10.0, 20.0), (213.0, 72.0)], angle).collect();
            let inside = |&(x, y): &Point| (9.9..213.1).contains(&x) && (19.9..72.1).contains(&y);
            assert!(lines.iter().flatten().all(inside), "{angle}");
            let length: f64 = lines.iter().map(|[a, b]| (b.0 - a.0).hypot(b.1 - a.1)).sum();
            assert!((length * HATCH_PITCH / (203.0 * 52.0) - 1.0).abs() < 0.1, "{angle}");
        }
    }
}
