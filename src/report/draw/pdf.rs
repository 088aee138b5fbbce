//! A canvas as one page of vector PDF, since plotters has no back end for it.

use std::collections::BTreeMap;
use std::io;

use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};

use super::canvas::{Anchor, Canvas, Point, Shape, UNITS_PER_INCH};
use super::colour::Colour;
use super::font::{BASELINE_DROP, Font};
use super::pdf_font::{EmbeddedFont, GLYPH_UNITS, write_compressed};

/// PDF's points in one of a canvas's units.
const SCALE: f32 = 72.0 / UNITS_PER_INCH as f32;

struct Page {
    content: Content,
    /// By their PostScript names.
    fonts: BTreeMap<&'static str, EmbeddedFont>,
}

/// The file has no date, so the same drawing always gives the same bytes.
pub(super) fn file(canvas: &Canvas) -> io::Result<Vec<u8>> {
    let [width, height] = [canvas.width, canvas.height].map(|side| SCALE * side.round() as f32);
    let mut drawing = Page { content: Content::new(), fonts: BTreeMap::new() };
    // A canvas counts down from the top, and PDF up from the bottom.
    drawing.content.transform([SCALE, 0.0, 0.0, -SCALE, 0.0, height]);
    drawing.content.set_line_join(LineJoinStyle::RoundJoin);
    for (shape, colour) in [canvas.paper()].iter().chain(&canvas.shapes) {
        drawing.draw(shape, *colour);
    }

    let mut pdf = Pdf::new();
    // pdfLaTeX warns of a figure whose version is later than its own output's.
    pdf.set_version(1, 4);
    let mut next = Ref::new(1);
    let [catalog, pages, page, content] = [(); 4].map(|()| next.bump());
    let mut fonts = Vec::new();
    for (name, font) in &drawing.fonts {
        fonts.push((Name(name.as_bytes()), font.write(&mut pdf, &mut next)?));
    }
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    pdf.page(page)
        .parent(pages)
        .media_box(Rect::new(0.0, 0.0, width, height))
        .contents(content)
        .resources()
        .fonts()
        .pairs(fonts);
    write_compressed(&mut pdf, content, drawing.content.finish().as_slice(), |_| {})?;
    Ok(pdf.finish())
}

impl Page {
    fn draw(&mut self, shape: &Shape, colour: Colour) {
        let [red, green, blue] = colour.channels().map(|channel| f32::from(channel) / 255.0);
        if red == green && green == blue {
            // A grey is written as one, so that a press prints it with black ink alone.
            self.content.set_fill_gray(red).set_stroke_gray(red);
        } else {
            self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
        }
        match shape {
            &Shape::Rectangle(a, b) => {
                self.path(&[a, (b.0, a.1), b, (a.0, b.1)]).fill_nonzero();
            }
            Shape::Polygon(corners) => {
                self.path(corners).fill_nonzero();
            }
            Shape::Path { points, thickness } => {
                self.content.set_line_width(*thickness as f32);
                self.path(points).stroke();
            }
            Shape::Text { text, at, anchor, font } => self.text(text, *at, *anchor, *font),
        }
    }

    fn path(&mut self, points: &[Point]) -> &mut Content {
        for (index, &(x, y)) in points.iter().enumerate() {
            let step = if index == 0 { Content::move_to } else { Content::line_to };
            step(&mut self.content, x as f32, y as f32);
        }
        &mut self.content
    }

    fn text(&mut self, text: &str, (x, y): Point, anchor: Anchor, font: Font) {
        let back = anchor.share_before() * font.width(text);
        let drop = BASELINE_DROP * font.size;
        let matrix = match anchor.is_upward() {
            true => [0.0, -1.0, -1.0, 0.0, x + drop, y + back],
            false => [1.0, 0.0, 0.0, -1.0, x - back, y + drop],
        };
        self.content.begin_text().set_text_matrix(matrix.map(|number| number as f32));
        let mut glyphs = Vec::new();
        font.set(text, |glyph| glyphs.push(glyph));
        let mut end = 0.0;
        for run in glyphs.chunk_by(|a, b| std::ptr::eq(a.face, b.face)) {
            let face = run[0].face;
            let embedded = self.fonts.entry(&face.name).or_insert_with(|| EmbeddedFont::new(face));
            self.content.set_font(Name(face.name.as_bytes()), font.size as f32);
            let mut operation = self.content.show_positioned();
            let mut items = operation.items();
            for glyph in run {
                let kerning = (glyph.x - end) * GLYPH_UNITS / font.size;
                if kerning.abs() > 0.01 {
                    items.adjust(-kerning as f32);
                }
                items.show(Str(&embedded.code(glyph).to_be_bytes()));
                end = glyph.x + face.advance(glyph.id, font.size);
            }
        }
        self.content.end_text();
    }
}
