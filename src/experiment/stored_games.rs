//! The games of a results folder, as the log of a tournament.

use std::collections::HashSet;

use super::runner::{Logged, WholeEntries};
use super::schedule::scheduler;
use crate::error::{Error, Result};
use crate::results::{Folder, GameRow, Row, TurnRow};

impl Logged for GameRow {
    type Detail = TurnRow;

    fn stored(folder: &Folder) -> Result<impl Iterator<Item = Result<Self>>> {
        folder.games()
    }

    /// A game is whole if it has its row and all its turns. Every row must have its own place in the
    /// schedule of `run.toml`.
    fn whole_entries(folder: &Folder) -> Result<WholeEntries> {
        let mut whole = WholeEntries::up_to(u64::MAX);
        let Some(tournament) = &folder.manifest.plan.tournament else { return Ok(whole) };
        let schedule = scheduler(tournament, folder.manifest.shard);
        let refuse = |row: &GameRow, cause| {
            let file = folder.path.join(GameRow::FILE);
            Err(Error::Input(format!("{}: game {} {cause}", file.display(), row.game_id)))
        };

        // By `game_id`: the turns that a game's row counts, less those found so far.
        let mut turns_owed: Vec<Option<i32>> = Vec::new();
        for row in folder.games()? {
            let row = row?;
            if !schedule.has(&row) {
                return refuse(&row, "is not the game that run.toml has in that place");
            }
            let place = row.game_id as usize;
            turns_owed.resize(turns_owed.len().max(place + 1), None);
            if turns_owed[place].replace(row.turns as i32).is_some() {
                return refuse(&row, "has two rows");
            }
        }
        let mut without_row = HashSet::new();
        for turn in folder.turns()? {
            let game_id = turn?.game_id;
            if let Some(Some(owed)) = turns_owed.get_mut(game_id as usize) {
                *owed = owed.saturating_sub(1);
            } else {
                without_row.insert(game_id);
            }
        }

        let damaged = (0..).zip(turns_owed).filter(|(_, owed)| owed.is_some_and(|owed| owed != 0));
        whole.torn = damaged.map(|(game_id, _)| game_id).collect();
        whole.damaged = whole.torn.len();
        whole.torn.extend(without_row);
        Ok(whole)
    }

    fn number(&self) -> u64 {
        self.game_id
    }

    fn number_of(turn: &TurnRow) -> u64 {
        turn.game_id
    }
}
