//! The `random` style.

use super::interface::{Player, Request};
use super::reply::{Choice, Reply, Source};
use crate::error::{Error, Result};
use crate::os::Stopwatch;
use crate::random::{Generator, generator};

/// Takes any legal turn, each as likely as another.
pub struct RandomPlayer(Generator);

impl RandomPlayer {
    /// A player whose turns follow from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(generator(&[seed]))
    }
}

impl Player for RandomPlayer {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        let stopwatch = Stopwatch::start();
        let turn = request.state.random_turn(&mut self.0).ok_or_else(|| {
            Error::Input("the `random` style needs a `referee` with `list_moves`".into())
        })?;
        Ok(Reply::Turn(Choice::unsearched(turn, &stopwatch, Source::Search)))
    }
}
