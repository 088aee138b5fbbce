//! What every kind of player does.

use std::time::Duration;

use super::reply::Reply;
use crate::error::Result;
use crate::game::{Side, State, Status};

/// One side of one game: a search, a table of values, a person or another program.
pub trait Player: Send {
    /// The player's turn in a game that is not over, with what that cost.
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply>;
}

/// A game in which the player is to move.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The game so far, which is not over.
    pub state: &'a dyn State,
    /// The side to move.
    pub side: Side,
    /// The time that the first and the second side have left, if they play on a clock.
    pub clocks: [Option<Duration>; 2],
    /// What each side's clock gains after a turn.
    pub increments: [Duration; 2],
    /// The mover's turns until its clock's next period, this one included, if it has periods.
    pub turns_to_go: Option<u32>,
}

impl<'a> Request<'a> {
    /// A request with no running clock. The side then makes no difference to an engine, and is
    /// taken to be the first if only engines know it.
    pub fn of(state: &'a dyn State) -> Self {
        let side = match state.status() {
            Some(Status::ToMove(side)) => side,
            Some(Status::Over(_)) | None => Side::First,
        };
        Self { state, side, clocks: [None; 2], increments: [Duration::ZERO; 2], turns_to_go: None }
    }

    /// The time that `side` has left and its increment, if it plays on a clock.
    pub fn clock_of(&self, side: Side) -> Option<(Duration, Duration)> {
        Some((self.clocks[side.index()]?, self.increments[side.index()]))
    }
}
