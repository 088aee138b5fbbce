//! What each chart shows. A section makes one with [`Chart::of`] and a function from here.

mod chart;
mod names;
mod parts;
pub mod scaling;
pub mod trends;

pub use chart::Chart;
pub use names::Names;
pub use parts::{MAX_ROWS, MAX_SERIES, appended, cpu_panel, cut_note, panel, time_panel};
