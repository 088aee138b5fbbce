//! Game records and opening files.

mod openings;
mod text;

pub use openings::{read_positions, visit_positions};
pub use text::{read_text, read_text_up_to};
