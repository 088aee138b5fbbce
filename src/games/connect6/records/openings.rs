//! The first turns of game records, as openings.

use std::path::Path;

use super::games::{GameEntry, games_in, has_records, read_records};
use super::record::EndingKind;
use crate::error::{Error, Result};
use crate::game::{Position, Records};
use crate::games::connect6::position::Connect6;

/// How many turns of a finished game make an opening, unless the config says.
const RECORD_TURNS: usize = 4;
/// The turns that fill the board.
const MAX_TURNS: u32 = 181;

/// C6, SGF and CSV.
pub struct RecordFormats;

impl Records for RecordFormats {
    fn max_turns(&self) -> u32 {
        MAX_TURNS
    }

    fn are_in(&self, path: &Path) -> bool {
        read_records(path).is_ok_and(|text| has_records(&text))
    }

    /// By default an opening is four turns of a game that shows or states a result, and all of
    /// any other.
    fn read_openings(
        &self,
        path: &Path,
        turns: Option<u32>,
        each: &mut dyn FnMut(Box<dyn Position>),
    ) -> Result<Option<String>> {
        let text = read_records(path)?;
        let entries = if has_records(&text) { games_in(path, &text) } else { Vec::new() };
        let positions = entries.is_empty().then_some(text);
        for entry in entries {
            each(Box::new(opening_of(entry, turns)?));
        }
        Ok(positions)
    }
}

fn opening_of(GameEntry { place, game }: GameEntry, turns: Option<u32>) -> Result<Connect6> {
    let refuse = |cause: String| Error::Input(format!("{place}: {cause}"));
    let game = game.map_err(refuse)?;
    let ending = game.ending.filter(|ending| ending.kind != EndingKind::Inferred);
    let count = turns.map(|turns| turns as usize).or(ending.map(|_| RECORD_TURNS));
    let count = count.unwrap_or(usize::MAX).min(game.turns.len());
    let position = Connect6::after_turns(&game.turns[..count]);
    if position.is_over() {
        return Err(refuse(
            "the game is over by the end of its opening; lower `opening_turns`".into(),
        ));
    }
    Ok(position)
}
