//! A figure as SVG or PNG.

use maud::html;
use plotters::prelude::{BitMapBackend, DrawingBackend, RGBColor, SVGBackend, TextStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, FontTransform};

use super::figure::{Anchor, Point, Shape};
use super::font::Font;
use super::{Colour, Figure};
use crate::error::{Error, Result};

/// Pixels in a unit: 300 an inch. Plotters takes whole coordinates, so the SVG uses this grid too.
const SCALE: f64 = 3.0;
/// No fallback is wider than DejaVu Sans, so the layout holds in any viewer.
const FAMILIES: &str = "DejaVu Sans, Helvetica, Arial, sans-serif";
/// Plotters divides a font size by this when it writes SVG.
const SVG_FONT_FACTOR: f64 = 1.24;
/// How far the baseline lies below the point that a text is anchored at, in font sizes.
const BASELINE_DROP: f64 = 0.36;

type Drawn<B> = std::result::Result<(), plotters_backend::DrawingErrorKind<B>>;

impl Figure {
    /// The figure as an SVG document whose words are text.
    pub fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, self.pixels()), write_text)?;
        let size = |(width, height): (u32, u32)| format!(r#"width="{width}" height="{height}""#);
        let natural = (self.width.round() as u32, self.height.round() as u32);
        Ok(svg.replacen(&size(self.pixels()), &size(natural), 1))
    }

    /// The SVG elements that lay the figure's links over it.
    pub fn svg_links(&self) -> String {
        let links = html! {
            @for (corners, link) in &self.links {
                @let [(x, y), (right, bottom)] = corners.each_ref().map(pixel);
                a href=(link.address) {
                    title { (link.title) }
                    rect x=(x) y=(y) width=(right - x) height=(bottom - y) {}
                }
            }
        };
        links.into_string()
    }

    /// The figure as a PNG file that is marked as 300 dots an inch.
    pub fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = self.pixels();
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        self.draw(BitMapBackend::with_buffer(&mut pixels, (width, height)), rasterise_text)?;

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        let per_metre = (100.0 * SCALE / 0.0254).round() as u32;
        let (xppu, yppu, unit) = (per_metre, per_metre, png::Unit::Meter);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit }));
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::FilterType::Up);
        let written = encoder.write_header().and_then(|mut png| png.write_image_data(&pixels));
        written.map_err(|cause| self.failure(&cause))?;
        Ok(file)
    }

    fn pixels(&self) -> (u32, u32) {
        ((self.width.round() * SCALE) as u32, (self.height.round() * SCALE) as u32)
    }

    fn draw<B: DrawingBackend>(
        &self,
        mut backend: B,
        text: impl Fn(&mut B, &str, Point, Anchor, Font, RGBColor) -> Drawn<B::ErrorType>,
    ) -> Result<()> {
        let paper = Shape::Rectangle((0.0, 0.0), (self.width.round(), self.height.round()));
        for (shape, colour) in [(paper, Colour::WHITE)].iter().chain(&self.shapes) {
            let [red, green, blue] = colour.channels();
            let colour = RGBColor(red, green, blue);
            match shape {
                Shape::Rectangle(a, b) => backend.draw_rect(pixel(a), pixel(b), &colour, true),
                Shape::Polygon(corners) => backend.fill_polygon(corners.iter().map(pixel), &colour),
                Shape::Path { points, thickness } => {
                    let pen = colour.stroke_width((thickness * SCALE).round() as u32);
                    backend.draw_path(points.iter().map(pixel), &pen)
                }
                Shape::Text { text: words, at, anchor, font } => {
                    text(&mut backend, words, *at, *anchor, *font, colour)
                }
            }
            .map_err(|cause| self.failure(&cause))?;
        }
        backend.present().map_err(|cause| self.failure(&cause))
    }

    fn failure(&self, cause: &dyn std::fmt::Display) -> Error {
        Error::Failure(format!("cannot draw the chart \"{}\": {cause}", self.title))
    }
}

fn pixel(point: &Point) -> (i32, i32) {
    ((point.0 * SCALE).round() as i32, (point.1 * SCALE).round() as i32)
}

fn write_text(
    svg: &mut SVGBackend,
    text: &str,
    at: Point,
    anchor: Anchor,
    font: Font,
    colour: RGBColor,
) -> Drawn<std::io::Error> {
    let (along, turn) = match anchor {
        Anchor::Start => (HPos::Left, FontTransform::None),
        Anchor::Middle => (HPos::Center, FontTransform::None),
        Anchor::End => (HPos::Right, FontTransform::None),
        Anchor::UpwardMiddle => (HPos::Center, FontTransform::Rotate270),
        Anchor::UpwardStart => (HPos::Left, FontTransform::Rotate270),
    };
    let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
    let size = font.size * SCALE * SVG_FONT_FACTOR;
    let face = FontDesc::new(FontFamily::Name(FAMILIES), size, weight).transform(turn);
    let style = TextStyle::from(face).color(&colour).pos(Pos::new(along, VPos::Center));
    svg.draw_text(text, &style, pixel(&at))
}

/// Plotters' own rasteriser ignores each glyph's left bearing, which spaces letters unevenly.
fn rasterise_text<B: DrawingBackend>(
    bitmap: &mut B,
    text: &str,
    at: Point,
    anchor: Anchor,
    font: Font,
    colour: RGBColor,
) -> Drawn<B::ErrorType> {
    let font = Font { size: font.size * SCALE, ..font };
    let before = match anchor {
        Anchor::Start | Anchor::UpwardStart => 0.0,
        Anchor::Middle | Anchor::UpwardMiddle => font.width(text) / 2.0,
        Anchor::End => font.width(text),
    };
    let upward = matches!(anchor, Anchor::UpwardMiddle | Anchor::UpwardStart);
    let ((x, y), mut outcome) = (pixel(&at), Ok(()));
    font.rasterise(text, |along, down, cover| {
        let (along, down) = (along - before as i32, down + (BASELINE_DROP * font.size) as i32);
        let point = if upward { (x + down, y - along) } else { (x + along, y + down) };
        if cover > 0.0 && outcome.is_ok() {
            outcome = bitmap.draw_pixel(point, colour.mix(cover.min(1.0)).to_backend_color());
        }
    });
    outcome
}
