//! What the runner needs of a tournament's format.

use super::runner::Next;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::results::GameRow;

/// A tournament's format. Openings, learners, the sequential test and resuming are not its concern.
pub trait Scheduler<'a>: Send {
    /// The next game, in the order of `game_id`. It may wait for the results of earlier ones.
    fn next(&mut self) -> Next<ScheduledGame<'a>>;

    /// Takes in a game. Games come in any order, and those of a resumed run before the first `next`.
    fn record(&mut self, _row: &GameRow) -> Result<()> {
        Ok(())
    }

    /// Whether a stored game has a place in this schedule, as far as is known without any results.
    fn has(&self, row: &GameRow) -> bool;

    /// The number of games, as far as is known.
    fn total(&self) -> u64;

    /// The round of the games under way, if the format has rounds.
    fn round(&self) -> Option<u32> {
        None
    }
}

/// The refusal of a stored game that the schedule does not have.
pub fn misplaced(game_id: u64) -> Error {
    Error::Input(format!("game {game_id} is not the game that run.toml has in that place"))
}

/// A game's place in the schedule.
#[derive(Debug, Clone, Copy)]
pub struct ScheduledGame<'a> {
    /// The game's number in the schedule, from 1.
    pub game_id: u64,
    /// The iteration that the game belongs to, from 1.
    pub iteration: u64,
    /// Which game is played.
    pub game: GameId,
    /// The names of the first and the second player.
    pub players: [&'a str; 2],
}
