//! Game records and opening files.

mod c6;
mod games;
mod openings;
mod record;
mod sgf;
mod table;
mod text;

pub use games::{RecordFormat, holds_records, read_games};
pub use openings::{read_positions, visit_positions};
pub use record::{Ending, Manner, RecordedGame};
pub use text::{read_text, read_text_up_to};
