//! Kinds of chart, laid out with the built-in font's own measurements. Nothing here knows a game.
//!
//! A [`Figure`] says what a chart shows. It is laid out as a canvas of shapes, which plotters draws
//! as SVG, PNG or PDF.

mod axis;
mod bars;
mod canvas;
mod colour;
mod figure;
pub mod font;
mod grid;
mod key;
mod lines;
mod pdf;
mod pdf_font;
mod render;

pub use axis::Axis;
pub use bars::{Bars, Mark, Panel};
pub use canvas::{Link, Options};
pub use colour::Colour;
pub use figure::Figure;
pub use grid::{Cell, Grid, Grids};
pub use key::{Key, Marker};
pub use lines::{Lines, Series};
