//! The rows of a run, and the folder that holds them.

mod cell;
mod folder;
mod machine;
mod manifest;
pub mod pairs;
mod reader;
mod rows;
mod shard;

pub use cell::escape;
pub use folder::Folder;
pub use machine::Machine;
pub use manifest::Manifest;
pub use reader::Rows;
pub use rows::{GameRow, Outcome, Row, ScalingRow, TurnRow};
pub use shard::Shard;
