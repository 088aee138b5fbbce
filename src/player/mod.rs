//! Players: what turns a position into a chosen turn.

mod reply;
mod settings;

pub use reply::{Choice, Reply, Request, Source, Termination};
pub use settings::{Book, Budget, Clock, MAX_HASH_MB, MAX_THREADS, Settings, WIDTHS};
