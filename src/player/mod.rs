//! Players: what turns a position into a chosen turn.

mod settings;

pub use settings::{Book, Budget, Clock, MAX_HASH_MB, MAX_THREADS, Settings, WIDTHS};
