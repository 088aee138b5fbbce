//! Which files of a results folder are a run's own.

use std::fs;
use std::path::{Path, PathBuf};

use super::engine_log::ERROR_LOG;
use super::rows::{GameRow, Row, ScalingRow, SimulatedRow, TuningRow, TurnRow};
use crate::game::GameId;

/// The steps of tuning.
pub const TUNING_FILE: &str = TuningRow::FILE;
/// The tuned player, as a config.
pub const TUNED_FILE: &str = "tuned.toml";
/// The results folder, within a run's own, of the match of tuned against untuned.
pub const CLOSING_MATCH: &str = "closing-match";
/// What the names of the learners' memories start with.
pub(super) const MEMORY_COPY: &str = "memory-at-start-";

/// Where the run in `folder` keeps the memory that its `player`-th player, from 1, began `game` with.
pub fn memory_copy(folder: &Path, player: usize, game: GameId) -> PathBuf {
    folder.join(format!("{MEMORY_COPY}{player}-{game}.toml"))
}

/// The files in `folder` that depend on who the players are, `games.csv` first. `engines.log` is not
/// among them, since the rows of kept games point to its lines.
pub(super) fn run_files(folder: &Path) -> Vec<PathBuf> {
    let rows = [GameRow::FILE, TurnRow::FILE, ScalingRow::FILE, SimulatedRow::FILE, ERROR_LOG];
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let copies = entries.filter(|it| it.file_name().to_string_lossy().starts_with(MEMORY_COPY));
    rows.map(|name| folder.join(name)).into_iter().chain(copies.map(|it| it.path())).collect()
}
