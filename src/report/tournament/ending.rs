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
            Normal if row.reason.is_empty() || row.result != GameResult::Draw => Self::PlayedOut,
            // An imported draw has a reason if it came before the end.
            Normal | Adjudicated | Disputed => Self::Early,
            Resigned => Self::Resignation,
            Time | Illegal | Crash | Stalled | Abandoned => Self::Forfeit,
        }
    }
}
