//! Game-tree search, written once for any game.

mod limits;
mod method;

pub use limits::{Limits, MAX_DEPTH, Stop};
pub use method::{Algorithm, Method, Scheme};
