//! The kinds of end that the figures treat differently.

use crate::player::Termination;
use crate::results::{GameResult, GameRow};

/// How a game's result came about. Only a game that was played out has a final score and a length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameEnd {
    PlayedOut,
    /// By agreement or adjudication.
    Early,
    Resignation,
    Forfeit,
}

impl GameEnd {
    pub fn of(row: &GameRow) -> Self {
        use Termination::{
            Abandoned, Adjudicated, Crash, Disputed, Illegal, Normal, Resigned, Stalled, Time,
        };
        match row.termination {
            Normal if !is_early_draw(row) => Self::PlayedOut,
            Normal | Adjudicated | Disputed => Self::Early,
            Resigned => Self::Resignation,
            Time | Illegal | Crash | Stalled | Abandoned => Self::Forfeit,
        }
    }
}

/// Whether a record was imported as drawn before the end of its game, which gives it a reason.
/// Where an engine has the rules, the reason is only its score.
fn is_early_draw(row: &GameRow) -> bool {
    row.result == GameResult::Draw && !row.reason.is_empty() && row.game.known_rules().is_some()
}
