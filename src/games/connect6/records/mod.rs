//! Records of Connect6 games.

mod c6;
mod games;
mod openings;
mod record;
mod rows;
mod sgf;
mod table;

pub use games::{RecordFormat, read_games};
pub use openings::RecordFormats;
pub use record::{Ending, EndingKind, RecordedGame};
