//! A face, as a PDF embeds it: only the glyphs that are used.

use std::collections::BTreeMap;
use std::io::{self, Write};

use ab_glyph::{Font as _, GlyphId};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Pdf, Rect, Ref, Str, Stream};
use subsetter::GlyphRemapper;
use ttf_parser::{RawFace, Tag};

use super::faces::Face;
use super::font::Glyph;

/// Says that a character's code is its glyph's number.
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// PDF measures glyphs in thousandths of the font's size.
pub(super) const GLYPH_UNITS: f64 = 1000.0;

pub(super) struct EmbeddedFont {
    face: &'static Face,
    glyphs: GlyphRemapper,
    /// The character behind each code, so that the text can be searched and copied.
    characters: BTreeMap<u16, char>,
}

impl EmbeddedFont {
    pub fn new(face: &'static Face) -> Self {
        Self { face, glyphs: GlyphRemapper::new(), characters: BTreeMap::new() }
    }

    /// Adds `glyph` to the subset, and returns the code that shows it.
    pub fn code(&mut self, glyph: &Glyph) -> u16 {
        let code = self.glyphs.remap(glyph.id.0);
        self.characters.insert(code, glyph.letter);
        code
    }

    /// Writes the font's objects, numbered from `next`, and returns the one that a page names.
    pub fn write(&self, pdf: &mut Pdf, next: &mut Ref) -> io::Result<Ref> {
        let [font, descendant, descriptor, file, to_unicode] = [(); 5].map(|()| next.bump());
        let subset = subsetter::subset(self.face.file, self.face.index, &self.glyphs)
            .map_err(|cause| io::Error::other(cause.to_string()))?;
        // A subset's name starts with six capitals, which differ between subsets.
        let hash = crc32fast::hash(&subset);
        let capital = |place| char::from(b'A' + (hash / 26_u32.pow(place) % 26) as u8);
        let name = format!("{}+{}", (0..6).map(capital).collect::<String>(), self.face.name);
        let name = Name(name.as_bytes());
        let glyphs = || self.glyphs.remapped_gids().map(GlyphId);

        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(to_unicode);
        // A font has either TrueType outlines, or PostScript ones in a table that PDF takes alone.
        let tables = RawFace::parse(&subset, 0).ok();
        let postscript = tables.and_then(|tables| tables.table(Tag::from_bytes(b"CFF ")));
        let mut cid_font = pdf.cid_font(descendant);
        cid_font.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        match postscript {
            Some(_) => cid_font.subtype(CidFontType::Type0),
            None => {
                cid_font.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity"))
            }
        };
        let widths = glyphs().map(|glyph| self.face.advance(glyph, GLYPH_UNITS) as f32);
        cid_font.widths().consecutive(0, widths);
        drop(cid_font);

        let face = &self.face.outlines;
        let unit = self.face.unit(GLYPH_UNITS) as f32;
        let outlines = glyphs().filter_map(|glyph| face.outline(glyph));
        let corners = outlines.flat_map(|outline| [outline.bounds.min, outline.bounds.max]);
        let bounds = corners.fold(Rect::new(0.0, 0.0, 0.0, 0.0), |all, corner| {
            let (x, y) = (corner.x * unit, corner.y * unit);
            Rect::new(all.x1.min(x), all.y1.min(y), all.x2.max(x), all.y2.max(y))
        });
        // The height of capitals and the width of stems only guide a viewer that replaces the font.
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(bounds)
            .italic_angle(0.0)
            .ascent(face.ascent_unscaled() * unit)
            .descent(face.descent_unscaled() * unit)
            .cap_height(729.0)
            .stem_v(100.0)
            .pair(Name(if postscript.is_some() { b"FontFile3" } else { b"FontFile2" }), file);
        write_compressed(pdf, file, postscript.unwrap_or(&subset), |stream| {
            match postscript {
                Some(_) => stream.pair(Name(b"Subtype"), Name(b"CIDFontType0C")),
                None => stream.pair(Name(b"Length1"), subset.len() as i32),
            };
        })?;

        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        for (&code, &character) in &self.characters {
            map.pair(code, character);
        }
        write_compressed(pdf, to_unicode, map.finish().as_slice(), |_| {})?;
        Ok(font)
    }
}

/// Writes `bytes` as a stream, to whose dictionary `describe` may add.
pub(super) fn write_compressed(
    pdf: &mut Pdf,
    id: Ref,
    bytes: &[u8],
    describe: impl FnOnce(&mut Stream),
) -> io::Result<()> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    let compressed = encoder.finish()?;
    describe(pdf.stream(id, &compressed).filter(Filter::FlateDecode));
    Ok(())
}
