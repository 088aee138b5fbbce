//! The rows of a run, and the folder that holds them.

mod backup;
mod changes;
mod csv_file;
mod engine_log;
mod folder;
mod hashes;
mod journal;
mod layout;
mod locked_folder;
mod manifest;
mod own_code;
pub mod pairs;
mod rows;
mod shard;
mod sort;
mod versions;

pub use backup::Backup;
pub use csv_file::{CsvHeader, Rows, SEPARATORS, csv_reader, escape};
pub use engine_log::{EXCHANGE_LOG, log_engine_errors};
pub use folder::Folder;
pub use journal::{Journal, Lines, tidy};
pub use layout::{CLOSING_MATCH, TUNED_FILE, TUNING_FILE, memory_copy};
pub use locked_folder::LockedFolder;
pub use manifest::Manifest;
pub use rows::{
    GameResult, GameRow, Row, ScalingRow, SimulatedRow, TuningFault, TuningRow, TurnRow,
};
pub use shard::Shard;
pub use sort::sort_games;
