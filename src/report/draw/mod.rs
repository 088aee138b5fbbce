//! Kinds of chart, laid out with the built-in font's own measurements. Nothing here knows a game.

mod axis;
mod bars;
mod colour;
mod figure;
pub mod font;
mod grid;
mod lines;
mod render;

pub use axis::Axis;
pub use bars::{Bars, Mark, Panel};
pub use colour::Colour;
pub use figure::{Figure, Key, Link, Marker};
pub use grid::{Cell, Grid, grids};
pub use lines::{Lines, Series};
