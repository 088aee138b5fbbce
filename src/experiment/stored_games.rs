//! The games of a results folder, as the log of a tournament.

use std::collections::HashSet;

use super::rounds::Rounds;
use super::runner::{Logged, WholeEntries};
use super::schedule::scheduler;
use super::scheduler::misplaced;
use crate::error::Result;
use crate::results::{Folder, GameRow, TurnRow};

impl Logged for GameRow {
    type Detail = TurnRow;

    fn stored(folder: &Folder) -> Result<(impl Iterator<Item = Result<Self>>, WholeEntries)> {
        let whole = whole_games(folder)?;
        Ok((folder.games()?, whole))
    }

    fn number(&self) -> u64 {
        self.game_id
    }

    fn number_of(turn: &TurnRow) -> u64 {
        turn.game_id
    }
}

/// A game is whole if it has its row and all its turns. Every row must have its own place in the
/// schedule of `run.toml`.
pub fn whole_games(folder: &Folder) -> Result<WholeEntries> {
    let mut whole = WholeEntries::all();
    let plan = &folder.manifest.plan;
    let Some(tournament) = &plan.tournament else { return Ok(whole) };
    let schedule = scheduler(tournament, plan.seed, folder.manifest.shard);

    // By `game_id`: the turns that a game's row counts, less those found so far.
    let mut turns_owed: Vec<Option<i32>> = Vec::new();
    for row in folder.games()? {
        let row = row?;
        if !schedule.has(&row) {
            return Err(folder.refusal::<GameRow>(misplaced(row.game_id)));
        }
        let place = row.game_id as usize;
        turns_owed.resize(turns_owed.len().max(place + 1), None);
        if turns_owed[place].replace(row.turns as i32).is_some() {
            return Err(folder.refusal::<GameRow>(format!("game {} has two rows", row.game_id)));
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
    if let Some(rounds) = Rounds::of(tournament, plan.seed) {
        let unplaced = resting_on_lost_games(rounds, folder, &whole)?;
        whole.torn.extend(unplaced);
    }
    whole.damaged = whole.torn.len();
    whole.torn.extend(without_row);
    Ok(whole)
}

/// The games that were paired from a result which is not `whole`. It may be another when that game is
/// played again, so they are lost with it. Only a crash excuses that.
fn resting_on_lost_games(
    mut rounds: Rounds<'_>,
    folder: &Folder,
    whole: &WholeEntries,
) -> Result<Vec<u64>> {
    for row in folder.games()? {
        let row = row?;
        if whole.has(row.game_id) {
            rounds.add(&row).map_err(|cause| folder.refusal::<GameRow>(cause))?;
        }
    }
    let unplaced: Vec<u64> = rounds.unplaced().collect();
    if let Some(first) = unplaced.first().filter(|_| folder.manifest.finished) {
        let cause = format!(
            "game {first} was paired from an earlier game that is missing or lacks turns; restore \
             that game, or start over with --fresh"
        );
        return Err(folder.refusal::<GameRow>(cause));
    }
    Ok(unplaced)
}
