//! What tells one series from another: colour, marker, dashes and hatching.

use super::colour::Colour;

/// The lengths of the dashes and of the gaps between them. The first line is solid.
const DASHES: [&[f64]; 7] = [
    &[],
    &[6.0, 4.0],
    &[1.7, 3.0],
    &[9.0, 3.0, 1.7, 3.0],
    &[14.0, 4.0],
    &[7.0, 2.5, 1.7, 2.5, 1.7, 2.5],
    &[3.5, 7.0],
];

/// The sign at a data point. There are five shapes, first filled and then hollow.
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

/// A key, and the lengths of its line's dashes and gaps.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pen {
    pub key: Key,
    pub dashes: &'static [f64],
}

/// What stands for an area's colour in greyscale.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hatching {
    pub ground: Colour,
    /// The direction of each set of parallel lines, in degrees clockwise from the horizontal.
    pub angles: &'static [f64],
}

impl Key {
    /// A solid line with markers, for the series at `index` in a chart.
    pub fn nth(index: usize) -> Self {
        Self::Line(Colour::of_player(index), Some(Marker(index)))
    }

    pub(super) fn colour(self) -> Colour {
        let (Self::Patch(colour)
        | Self::Line(colour, _)
        | Self::Dashes(colour, _)
        | Self::Point(colour, _)
        | Self::Cross(colour)) = self;
        colour
    }

    pub(super) fn marker(self) -> Option<Marker> {
        match self {
            Self::Line(_, marker) | Self::Dashes(_, marker) => marker,
            Self::Point(_, marker) => Some(marker),
            Self::Patch(_) | Self::Cross(_) => None,
        }
    }
}

impl From<Key> for Pen {
    fn from(key: Key) -> Self {
        Self { key, dashes: DASHES[usize::from(matches!(key, Key::Dashes(..)))] }
    }
}

impl Pen {
    /// Black pens for the `keys` of one chart, each with the next marker and the next dashes.
    /// The first solid line stays solid, and no dashed line becomes so.
    pub fn in_greyscale(keys: impl Iterator<Item = Key>) -> Vec<Self> {
        let mut markers = (0..).map(Marker);
        let mut solid = Some(DASHES[0]);
        let mut broken = DASHES[1..].iter().copied().cycle();
        let pen = |key: Key| {
            let colour = if key.colour() == Colour::MUTED { Colour::MUTED } else { Colour::INK };
            let marker = key.marker().and_then(|_| markers.next());
            let (key, dashes) = match key {
                Key::Line(..) => {
                    (Key::Line(colour, marker), solid.take().or_else(|| broken.next()))
                }
                Key::Dashes(..) => (Key::Dashes(colour, marker), broken.next()),
                Key::Point(_, own) => (Key::Point(colour, marker.unwrap_or(own)), None),
                Key::Cross(_) => (Key::Cross(colour), None),
                Key::Patch(_) => (key, None),
            };
            Self { key, dashes: dashes.unwrap_or_default() }
        };
        keys.map(pen).collect()
    }
}

impl Hatching {
    /// There are 18 different ones, of which the first are the easiest to tell apart.
    pub fn nth(index: usize) -> Self {
        const ANGLES: [&[f64]; 9] = [
            &[],
            &[135.0],
            &[],
            &[45.0, 135.0],
            &[45.0],
            &[90.0],
            &[0.0, 90.0],
            &[0.0],
            &[90.0, 135.0],
        ];
        let ground = match index % 18 {
            0 => 0xa6a6a6,
            2 => 0xe6e6e6,
            9 => 0x404040,
            11 => 0x737373,
            1 | 3..=8 => 0xffffff,
            _ => 0xc4c4c4,
        };
        Self { ground: Colour(ground), angles: ANGLES[index % ANGLES.len()] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_greyscale_series_that_differ_only_in_colour_get_their_own_marker_or_dashes() {
        for (count, marker) in [(14, Some(Marker(0))), (7, None)] {
            let keys = (0..count).map(|index| Key::Line(Colour::of_player(index), marker));
            let look = |pen: &Pen| (pen.key.marker().map(|marker| marker.0 % 10), pen.dashes);
            let looks: Vec<_> = Pen::in_greyscale(keys).iter().map(look).collect();
            assert!((1..count).all(|index| !looks[..index].contains(&looks[index])), "{looks:?}");
        }
    }
}
