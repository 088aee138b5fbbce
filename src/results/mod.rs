//! The rows of a run, and the folder that holds them.

mod backup;
mod csv_file;
mod error_log;
mod evidence;
mod folder;
mod hashed_file;
mod identity;
mod journal;
mod locked_folder;
mod manifest;
mod own_files;
mod rows;
mod sequential;
mod shard;
mod sort;
mod versions;
mod watch;

pub use backup::Backup;
pub use csv_file::{CsvHeader, Rows, SEPARATORS, csv_reader, escape};
pub use error_log::{ErrorLog, ErrorOutput};
pub use evidence::{Evidence, Played};
pub use folder::Folder;
pub use identity::{Identities, Identity, Owner, Part};
pub use journal::{Journal, Lines, tidy};
pub use locked_folder::LockedFolder;
pub use manifest::Manifest;
pub use own_files::{
    CLOSING_MATCH, EXCHANGE_LOG, PAGE, PLAYER_PAGES, SUMMARY, TUNED_FILE, has_player_pages,
    memory_copy, replace_report,
};
pub use rows::{
    GameResult, GameRow, Row, ScalingRow, SimulatedRow, TuningFault, TuningRow, TurnRow,
};
pub use sequential::Sequential;
pub use shard::Shard;
pub use sort::sort_games;
pub use watch::Watch;
