//! A place at the board, which one player after another takes.

use super::built_in::BuiltIn;
use super::reply::{Reply, Request};
use super::settings::Settings;
use super::timing;
use crate::error::{Error, Result};
use crate::games::Playable;
use crate::search::Stop;

/// Keeps a table and threads from game to game, but nothing that a game could notice.
pub struct Seat {
    stop: Stop,
    built_in: Option<BuiltIn>,
}

impl Seat {
    /// An empty seat. Once `stop` is requested, its player's answer is [`Error::Interrupted`].
    pub fn new(stop: Stop) -> Self {
        Self { stop, built_in: None }
    }

    /// Seats a player for a new game, with an empty table and a generator seeded from `seed`.
    pub fn begin<G: Playable>(&mut self, settings: &Settings, seed: u64) -> Result<()> {
        match &mut self.built_in {
            Some(player) => player.reset(settings, seed)?,
            None => self.built_in = Some(BuiltIn::new(settings, seed, self.stop.clone())?),
        }
        Ok(())
    }

    /// Asks the seated player for a turn.
    pub fn choose<G: Playable>(&mut self, request: &Request<G>) -> Result<Reply> {
        let player =
            self.built_in.as_mut().ok_or_else(|| Error::Failure("no player is seated".into()))?;
        let side = request.position.side().index();
        let limits = timing::limits(
            player.settings().budget,
            request.clocks[side],
            request.increments[side],
        );
        let choice = player.choose(request.position, limits)?;
        // A search that was cut short is not the player's real choice.
        if self.stop.is_requested() { Err(Error::Interrupted) } else { Ok(Reply::Turn(choice)) }
    }
}
