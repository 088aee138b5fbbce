//! Measuring and rasterising text.

use ab_glyph::{Font as _, GlyphId, point};

use super::faces::Face;
use super::wrap::wrap;

/// How far the baseline lies below the middle of a line, in font sizes.
pub(super) const BASELINE_DROP: f64 = 0.36;

/// A size, in the units of a figure, and a weight.
#[derive(Debug, Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
}

pub const TITLE: Font = Font { size: 15.0, bold: true };
pub const STRONG: Font = Font { size: 12.0, bold: true };
pub const BODY: Font = Font { size: 12.0, bold: false };
pub const SMALL: Font = Font { size: 11.0, bold: false };

/// One character of a line of text.
pub(super) struct Glyph {
    pub letter: char,
    pub face: &'static Face,
    pub id: GlyphId,
    /// The distance from the start of the line.
    pub x: f64,
}

/// Whether `letter` is of a script that comes out wrong when drawn glyph by glyph from left to
/// right, such as Arabic, Hebrew or Devanagari.
pub fn needs_shaping(letter: char) -> bool {
    matches!(letter,
        '\u{590}'..='\u{dff}' | '\u{f00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// Whether a PNG or a PDF can show `letter` on this machine.
pub fn can_draw(letter: char) -> bool {
    !needs_shaping(letter) && Face::of(letter, false).is_some()
}

impl Font {
    pub fn width(self, text: &str) -> f64 {
        self.set(text, drop)
    }

    /// The width of the widest of `texts`.
    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// `text` in lines no wider than `room`.
    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        wrap(text, room, |line| self.width(line))
    }

    /// The distance from one line to the next.
    pub(super) fn leading(self) -> f64 {
        1.25 * self.size
    }

    /// Calls `ink` with each pixel that `text` covers and by how much, from the baseline's start.
    pub(super) fn rasterise(self, text: &str, mut ink: impl FnMut(i32, i32, f64)) {
        self.set(text, |Glyph { face, id, x, .. }| {
            let scale = face.outlines.height_unscaled() * face.unit(self.size) as f32;
            let placed = id.with_scale_and_position(scale, point(x as f32, 0.0));
            if let Some(outline) = face.outlines.outline_glyph(placed) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    ink(corner.x as i32 + x as i32, corner.y as i32 + y as i32, cover.into());
                });
            }
        });
    }

    /// Calls `place` with each glyph of `text`, and returns the whole width.
    pub(super) fn set(self, text: &str, mut place: impl FnMut(Glyph)) -> f64 {
        let mut x = 0.0;
        let mut previous: Option<(&Face, GlyphId)> = None;
        for letter in text.chars() {
            let Some(face) = Face::of(letter, self.bold) else {
                // A viewer of the SVG takes the glyph from a font of its own, most often a square one.
                x += self.size;
                continue;
            };
            let id = face.glyph(letter);
            if let Some((before, glyph)) = previous.replace((face, id))
                && std::ptr::eq(before, face)
            {
                x += f64::from(face.outlines.kern_unscaled(glyph, id)) * face.unit(self.size);
            }
            place(Glyph { letter, face, id, x });
            x += face.advance(id, self.size);
        }
        x
    }
}
