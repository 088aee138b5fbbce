//! The Smart Game Format, apart from what any one game's properties mean.

mod encoding;
mod syntax;

pub use encoding::read_records;
pub use syntax::{
    Property, escaped, main_lines, next_record, starts_c6, starts_record, starts_sgf, unescaped,
};
