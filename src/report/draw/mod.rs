//! Kinds of chart, laid out with their fonts' own measurements. Nothing here knows a game.
//!
//! A [`Figure`] says what a chart shows. It is laid out as a canvas of shapes, which plotters draws
//! as SVG or PNG, and `pdf` as PDF.

mod axis;
mod bars;
mod bracket;
mod canvas;
mod colour;
mod faces;
mod figure;
mod font;
mod grid;
mod key;
mod lines;
mod pdf;
mod pdf_font;
mod render;
mod stand_ins;
mod wrap;

pub use axis::Axis;
pub use bars::{Bars, Mark, Panel};
pub use bracket::{Bracket, Tie};
pub use canvas::{Link, NARROW_WIDTH, Options, WIDTH};
pub use colour::Colour;
pub use figure::Figure;
pub use grid::{Cell, Grid, Grids};
pub use key::{Key, Marker};
pub use lines::{Lines, Series};
pub use stand_ins::StandIns;
pub use wrap::wrap;
