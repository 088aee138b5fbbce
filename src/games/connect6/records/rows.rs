//! The games of a results folder as records.

use super::games::RecordFormat;
use super::record::{Ending, EndingKind, RecordedGame};
use super::{c6, sgf};
use crate::game::Side;
use crate::games::connect6::position::{Connect6, NAME};
use crate::player::Termination;
use crate::results::{GameResult, GameRow};

impl RecordFormat {
    /// The contents of a file that holds a game of Connect6, or what is wrong with its row.
    /// Any other game has none.
    pub fn record_of(self, row: &GameRow) -> Option<Result<Vec<u8>, String>> {
        let write = match self {
            Self::Sgf => sgf::write,
            Self::C6 => c6::write,
        };
        (row.game.name() == NAME).then(|| Ok(write(&recorded(row)?)))
    }
}

/// The game from the empty board: its opening's turns, and then its record.
fn recorded(row: &GameRow) -> Result<RecordedGame, String> {
    let opening = row.opening.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("start"));
    let mut position = Connect6::empty();
    let mut turns = Vec::new();
    for (number, text) in (1..).zip(opening.chain(row.record.split_whitespace())) {
        let turn = position.read_turn(text).map_err(|rule| format!("turn {number}: {rule}"))?;
        position.place(turn);
        turns.push(turn);
    }
    let winner = match row.result {
        GameResult::First => Some(Side::First),
        GameResult::Second => Some(Side::Second),
        GameResult::Draw | GameResult::None => None,
    };
    let kind = match row.termination {
        Termination::Normal => EndingKind::Board,
        Termination::Resigned
        | Termination::Abandoned
        | Termination::Adjudicated
        | Termination::Disputed => EndingKind::Stated,
        Termination::Time => EndingKind::Time,
        Termination::Illegal | Termination::Crash | Termination::Stalled => EndingKind::Forfeit,
    };
    let players = [row.first.clone(), row.second.clone()];
    Ok(RecordedGame {
        players,
        turns,
        ending: Some(Ending { winner, kind }).filter(|_| row.counts()),
        lone_stone: None,
    })
}
