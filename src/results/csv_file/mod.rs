//! CSV files of rows: written one way, and read in the ways that spreadsheets save them.

mod cell;
mod columns;
mod header;
mod reader;
mod recovery;
mod writer;

pub use cell::escape;
pub use columns::Columns;
pub use header::{CsvHeader, SEPARATORS, csv_reader};
pub use reader::{Cells, Rows};
pub use recovery::{FileStart, whole_lines_length};
pub use writer::{RowWriter, lines};
