//! A picture as a list of shapes, so that one layout serves both SVG and PNG.

use super::Colour;
use super::font::{BODY, Font, SMALL, TITLE};

/// The usual width. At 100 units an inch it fills a page's text block.
pub(super) const WIDTH: f64 = 660.0;
pub(super) const MARGIN: f64 = 14.0;
pub(super) const LINE_HEIGHT: f64 = 16.0;

/// Units right and down from the top left corner.
pub(super) type Point = (f64, f64);

/// Which part of a text stands at its point. Across the line, the point is always the middle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The middle of a text that reads upward.
    UpwardMiddle,
    /// The start of a text that reads upward.
    UpwardStart,
}

#[derive(Debug, Clone)]
pub(super) enum Shape {
    Rectangle(Point, Point),
    Polygon(Vec<Point>),
    Path { points: Vec<Point>, thickness: f64 },
    Text { text: String, at: Point, anchor: Anchor, font: Font },
}

/// The sign at a data point, which tells series apart in a print without colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marker(pub usize);

/// How a legend shows one thing, and how a series is drawn.
#[derive(Debug, Clone, Copy)]
pub enum Key {
    Patch(Colour),
    Line(Colour, Option<Marker>),
    Dashes(Colour, Option<Marker>),
    Point(Colour, Marker),
    /// A cross that leaves the markers around it in view.
    Cross(Colour),
}

/// Where a part of a chart leads when the chart stands in a page.
#[derive(Debug, Clone)]
pub struct Link {
    pub address: String,
    pub title: String,
}

/// A chart. It grows downward as parts are added.
#[derive(Debug, Clone)]
pub struct Figure {
    pub title: String,
    pub subtitle: String,
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) shapes: Vec<(Shape, Colour)>,
    /// Each with the top left and the bottom right corner of its area.
    pub(super) links: Vec<([Point; 2], Link)>,
}

impl Figure {
    pub(super) fn new(title: &str, subtitle: &str, width: f64) -> Self {
        let (title, subtitle) = (title.to_owned(), subtitle.to_owned());
        let (shapes, links) = (Vec::new(), Vec::new());
        let mut figure = Self { title, subtitle, width, height: MARGIN, shapes, links };
        figure.paragraph(&figure.title.clone(), TITLE, Colour::INK);
        figure.paragraph(&figure.subtitle.clone(), SMALL, Colour::MUTED);
        figure.height += MARGIN;
        figure
    }

    /// Ends the figure with a legend below everything else, where it can cover no data.
    pub(super) fn finish(mut self, legend: &[(Key, String)]) -> Self {
        let mut x = f64::INFINITY;
        for (key, label) in legend {
            let sample = if matches!(key, Key::Patch(_)) { 12.0 } else { 26.0 };
            let width = sample + 6.0 + BODY.width(label);
            if x + width > self.width - MARGIN {
                (x, self.height) = (MARGIN, self.height + LINE_HEIGHT + 4.0);
            }
            let y = self.height - 6.0;
            self.trace(*key, &[(x, y), (x + sample, y)]);
            self.mark(*key, (x + sample / 2.0, y));
            self.text(label, (x + sample + 6.0, y), Anchor::Start, BODY);
            x += width + 18.0;
        }
        self.height += MARGIN;
        self
    }

    pub(super) fn text(&mut self, text: &str, at: Point, anchor: Anchor, font: Font) {
        if !text.is_empty() {
            self.shapes.push((Shape::Text { text: text.into(), at, anchor, font }, Colour::INK));
        }
    }

    /// A small text with its middle at `at`.
    pub(super) fn label(&mut self, text: &str, at: Point, colour: Colour) {
        let text = Shape::Text { text: text.into(), at, anchor: Anchor::Middle, font: SMALL };
        self.shapes.push((text, colour));
    }

    pub(super) fn rectangle(&mut self, a: Point, b: Point, colour: Colour) {
        let (top_left, bottom_right) = ((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)));
        self.shapes.push((Shape::Rectangle(top_left, bottom_right), colour));
    }

    /// A horizontal or vertical line.
    pub(super) fn rule(&mut self, a: Point, b: Point, thickness: f64, colour: Colour) {
        let half = thickness / 2.0;
        let top_left = (a.0.min(b.0) - half, a.1.min(b.1) - half);
        self.rectangle(top_left, (a.0.max(b.0) + half, a.1.max(b.1) + half), colour);
    }

    /// Joins `points` with the line that `key` has, if any.
    pub(super) fn trace(&mut self, key: Key, points: &[Point]) {
        match key {
            Key::Line(colour, _) if points.len() > 1 => {
                self.shapes.push((Shape::Path { points: points.into(), thickness: 2.0 }, colour));
            }
            Key::Dashes(colour, _) => {
                points.windows(2).for_each(|ends| self.dashes(ends[0], ends[1], colour));
            }
            _ => {}
        }
    }

    /// Draws the sign that `key` has, if any.
    pub(super) fn mark(&mut self, key: Key, (x, y): Point) {
        let (colour, Marker(kind)) = match key {
            Key::Patch(colour) => {
                return self.rectangle((x - 6.0, y - 6.0), (x + 6.0, y + 6.0), colour);
            }
            Key::Cross(colour) => {
                for rise in [-7.5, 7.5] {
                    let points = vec![(x - 7.5, y - rise), (x + 7.5, y + rise)];
                    self.shapes.push((Shape::Path { points, thickness: 1.7 }, colour));
                }
                return;
            }
            Key::Line(_, None) | Key::Dashes(_, None) => return,
            Key::Line(colour, Some(marker))
            | Key::Dashes(colour, Some(marker))
            | Key::Point(colour, marker) => (colour, marker),
        };
        // A circle, a square, a triangle, a diamond, and a triangle that points down.
        let (corners, radius, turn) =
            [(20, 4.3, 0.0), (4, 5.3, 0.5), (3, 5.8, 0.0), (4, 5.5, 0.0), (3, 5.8, 0.5)][kind % 5];
        let corner = |index| {
            let angle = std::f64::consts::TAU * (f64::from(index) + turn) / f64::from(corners);
            (x + radius * angle.sin(), y - radius * angle.cos())
        };
        self.shapes.push((Shape::Polygon((0..corners).map(corner).collect()), colour));
    }

    fn dashes(&mut self, from: Point, to: Point, colour: Colour) {
        let count = ((to.0 - from.0).hypot(to.1 - from.1) / 9.0).round().max(1.0);
        let along = |dashes: f64| {
            let share = dashes / count;
            (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
        };
        for dash in (0..count as u32).map(f64::from) {
            let points = vec![along(dash + 0.2), along(dash + 0.8)];
            self.shapes.push((Shape::Path { points, thickness: 1.7 }, colour));
        }
    }

    fn paragraph(&mut self, text: &str, font: Font, colour: Colour) {
        for text in font.wrap(text, self.width - 2.0 * MARGIN) {
            let at = (MARGIN, self.height + font.size / 2.0);
            self.shapes.push((Shape::Text { text, at, anchor: Anchor::Start, font }, colour));
            self.height += font.size * 1.4;
        }
    }
}

impl Key {
    pub(super) fn colour(self) -> Colour {
        let (Self::Patch(colour)
        | Self::Line(colour, _)
        | Self::Dashes(colour, _)
        | Self::Point(colour, _)
        | Self::Cross(colour)) = self;
        colour
    }
}
