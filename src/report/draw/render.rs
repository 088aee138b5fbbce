//! A canvas as SVG, PNG or PDF.

use maud::html;
use plotters::prelude::{BitMapBackend, DrawingBackend, RGBColor, SVGBackend, TextStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, FontTransform};

use super::canvas::{Anchor, Canvas, Point, Shape, UNITS_PER_INCH};
use super::font::{BASELINE_DROP, Font};
use super::pdf;
use crate::error::{Error, Result};

/// Pixels in a unit. Plotters takes whole coordinates, so the SVG uses this grid too.
const SCALE: f64 = 3.0;
const PIXELS_PER_INCH: f64 = UNITS_PER_INCH * SCALE;
/// A size in plotters is this many times the font's own.
const PLOTTERS_SIZE_FACTOR: f64 = 1.24;
/// No fallback is wider than DejaVu Sans, so the layout holds in any viewer.
const FAMILIES: &str = "DejaVu Sans, Helvetica, Arial, sans-serif";

type Drawn<B> = std::result::Result<(), plotters_backend::DrawingErrorKind<B>>;

impl Canvas {
    /// The chart as an SVG document whose words are text.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut SVGBackend::with_string(&mut svg, self.pixels()), write_text)
            .expect("writing to a string cannot fail");
        let size = |(width, height): (u32, u32)| format!(r#"width="{width}" height="{height}""#);
        let natural = (self.width.round() as u32, self.height.round() as u32);
        // Plotters repeats these in every element.
        let family = format!(r#" font-family="{FAMILIES}""#);
        let svg = svg.replace(&family, "").replace(r#" opacity="1""#, "");
        svg.replacen(&size(self.pixels()), &(size(natural) + &family), 1)
    }

    /// The chart as SVG, with its links laid over it.
    pub fn linked_svg(&self) -> String {
        let links = html! {
            @for (corners, link) in &self.links {
                @let [(x, y), (right, bottom)] = corners.each_ref().map(pixel);
                a href=(link.address) {
                    title { (link.title) }
                    rect x=(x) y=(y) width=(right - x) height=(bottom - y) {}
                }
            }
        };
        self.svg().replacen("</svg>", &format!("{}</svg>", links.into_string()), 1)
    }

    /// The chart as a PNG file that is marked as 300 dots an inch.
    pub fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = self.pixels();
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        self.draw(&mut BitMapBackend::with_buffer(&mut pixels, (width, height)), rasterise_text)?;
        if self.greyscale {
            pixels = pixels.chunks_exact(3).map(|channels| channels[0]).collect();
        }

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        let per_metre = (PIXELS_PER_INCH / 0.0254).round() as u32;
        let (xppu, yppu, unit) = (per_metre, per_metre, png::Unit::Meter);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit }));
        encoder.set_color(if self.greyscale {
            png::ColorType::Grayscale
        } else {
            png::ColorType::Rgb
        });
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::FilterType::Up);
        let written = encoder.write_header().and_then(|mut png| png.write_image_data(&pixels));
        written.map_err(|cause| self.failure(&cause))?;
        Ok(file)
    }

    /// The chart as a one-page PDF of the PNG's size, with its fonts embedded.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        pdf::file(self).map_err(|cause| self.failure(&cause))
    }

    fn pixels(&self) -> (u32, u32) {
        ((self.width.round() * SCALE) as u32, (self.height.round() * SCALE) as u32)
    }

    fn draw<B: DrawingBackend>(
        &self,
        backend: &mut B,
        text: impl Fn(&mut B, &str, Point, Anchor, Font, RGBColor) -> Drawn<B::ErrorType>,
    ) -> Result<()> {
        for (shape, colour) in [self.paper()].iter().chain(&self.shapes) {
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
                    text(backend, words, *at, *anchor, *font, colour)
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

fn write_text<B: DrawingBackend>(
    backend: &mut B,
    text: &str,
    at: Point,
    anchor: Anchor,
    font: Font,
    colour: RGBColor,
) -> Drawn<B::ErrorType> {
    let (along, turn) = match anchor {
        Anchor::Start => (HPos::Left, FontTransform::None),
        Anchor::Middle => (HPos::Center, FontTransform::None),
        Anchor::End => (HPos::Right, FontTransform::None),
        Anchor::UpwardMiddle => (HPos::Center, FontTransform::Rotate270),
        Anchor::UpwardEnd => (HPos::Right, FontTransform::Rotate270),
    };
    let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
    let size = font.size * SCALE * PLOTTERS_SIZE_FACTOR;
    let face = FontDesc::new(FontFamily::Name(FAMILIES), size, weight).transform(turn);
    let style = TextStyle::from(face).color(&colour).pos(Pos::new(along, VPos::Center));
    backend.draw_text(text, &style, pixel(&at))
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
    let before = anchor.share_before() * font.width(text);
    let (x, y) = pixel(&at);
    let mut outcome = Ok(());
    font.rasterise(text, |along, down, cover| {
        let (along, down) = (along - before as i32, down + (BASELINE_DROP * font.size) as i32);
        let point = if anchor.is_upward() { (x + down, y - along) } else { (x + along, y + down) };
        if cover > 0.0 && outcome.is_ok() {
            outcome = bitmap.draw_pixel(point, colour.mix(cover.min(1.0)).to_backend_color());
        }
    });
    outcome
}
