//! Players: what turns a position into a chosen turn.

mod built_in;
mod reply;
mod seat;
mod settings;
mod timing;

pub use reply::{Choice, Reply, Request, Source, Termination};
pub use seat::Seat;
pub use settings::{Book, Budget, Clock, MAX_HASH_MB, MAX_THREADS, Settings, WIDTHS};
