//! One side of a board, which one player after another takes.

use std::sync::Arc;

use crate::config::PlayerConfig;
use crate::engine::{EnginePlayer, EnginePool, IdleUse, OrForfeit, rulebook};
use crate::error::{Error, Result};
use crate::game::{GameId, State, Status};
use crate::panics::catch;
use crate::player::{
    Choice, Learner, LearningPlayer, OwnPlayer, PerfectPlayer, Player, RandomPlayer, Reply,
    Request, SearchingPlayer,
};
use crate::search::Stop;

/// Keeps a table, threads and engine processes from game to game, but nothing that a game could notice.
pub struct Seat {
    // This field comes first, so that an engine returns to the pool before the pool is dropped.
    seated: Option<Seated>,
    /// The last searching player, while one of another kind is seated.
    spare: Option<Box<SearchingPlayer>>,
    engines: Arc<EnginePool>,
    stop: Stop,
    /// What marks the seated engine's lines in the log.
    label: String,
}

/// The kinds of player that a seat keeps something of, and all others.
enum Seated {
    Searching(Box<SearchingPlayer>),
    Learning(Box<LearningPlayer>),
    Engine(Box<EnginePlayer>),
    Other(Box<dyn Player>),
}

impl Seat {
    /// An empty seat. Once `stop` is requested, its player's answer is [`Error::Interrupted`].
    pub fn new(stop: Stop) -> Self {
        Self {
            seated: None,
            spare: None,
            engines: EnginePool::shared(),
            stop,
            label: "search".into(),
        }
    }

    /// Sets what marks the next engine's lines in the log, such as `game 3 Mine`.
    pub fn set_label(&mut self, label: String) {
        self.label = label;
    }

    /// Ends the seated player's game, so that its engine is free for any seat.
    pub fn vacate(&mut self) {
        match self.seated.take() {
            Some(Seated::Searching(player)) => self.spare = Some(player),
            Some(Seated::Learning(learning)) => self.spare = Some(learning.player.into()),
            other => drop(other),
        }
    }

    /// Seats a player for a new game, with an empty table and a generator seeded from `seed`.
    pub fn begin(&mut self, game: GameId, player: &PlayerConfig, seed: u64) -> Result<()> {
        self.vacate();
        let stop = &self.stop;
        self.seated = Some(match player {
            PlayerConfig::Search(settings) => {
                let player = match self.spare.take() {
                    Some(mut player) => player.reset(settings, seed).map(|()| player)?,
                    None => SearchingPlayer::new(settings, seed, stop.clone())?.into(),
                };
                match Learner::of(settings, stop)? {
                    Some(learner) => {
                        Seated::Learning(LearningPlayer { player: *player, learner }.into())
                    }
                    None => Seated::Searching(player),
                }
            }
            PlayerConfig::Own(settings) => {
                Seated::Other(Box::new(OwnPlayer::new(settings, seed, stop.clone())?))
            }
            PlayerConfig::Random => Seated::Other(Box::new(RandomPlayer::new(seed))),
            PlayerConfig::Perfect => {
                Seated::Other(Box::new(PerfectPlayer::new(game, stop.clone())?))
            }
            PlayerConfig::Engine(settings) => Seated::Engine(
                EnginePlayer::new(settings, seed, &self.engines, stop, &self.label)?.into(),
            ),
        });
        self.engines.trim();
        Ok(())
    }

    /// The seated player's learning, if it learns. It begins each game knowing nothing.
    pub fn learner(&mut self) -> Option<&mut Learner> {
        let Some(Seated::Learning(player)) = &mut self.seated else { return None };
        Some(&mut player.learner)
    }

    /// The end of what a seated outside engine has written to its error output since the last call.
    pub fn take_error_output(&mut self) -> Vec<u8> {
        let Some(Seated::Engine(player)) = &mut self.seated else { return Vec::new() };
        player.take_error_output()
    }

    /// What a seated outside engine has used during its opponent's turns in this game.
    pub fn idle_use(&self) -> Option<IdleUse> {
        let Some(Seated::Engine(player)) = &self.seated else { return None };
        player.idle_use()
    }

    /// The seated player's turn in a position on its own, where a forfeit ends the command.
    pub fn choose_in(&mut self, state: &dyn State) -> Result<Choice> {
        self.choose(&Request::of(state))?.into_choice()
    }

    /// [`Seat::choose_in`] for the text of a position. No referee engine is asked about it.
    pub fn choose_at(&mut self, game: GameId, position: &str) -> Result<Choice> {
        let state = rulebook(game, None, &self.stop, &self.label).state_at(position)?;
        self.choose_in(&*state)
    }

    /// What the seated engine says of a game that has no referee.
    pub fn status(&mut self, state: &dyn State) -> Result<OrForfeit<Status>> {
        match &mut self.seated {
            _ if self.stop.is_requested() => Err(Error::Interrupted),
            Some(Seated::Engine(player)) => player.status(state),
            _ => Err(Error::Failure("only an engine can play without the game's rules".into())),
        }
    }

    /// [`EnginePlayer::fails_after`] for a seated engine.
    pub fn fails_after(&self, known: usize, state: &dyn State) -> Result<bool> {
        let Some(Seated::Engine(player)) = &self.seated else { return Ok(false) };
        player.fails_after(known, state, &self.label)
    }
}

impl Player for Seat {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        let player: &mut dyn Player = match &mut self.seated {
            Some(Seated::Searching(player)) => &mut **player,
            Some(Seated::Learning(player)) => &mut **player,
            Some(Seated::Engine(player)) => &mut **player,
            Some(Seated::Other(player)) => &mut **player,
            None => return Err(Error::Failure("no player is seated".into())),
        };
        let reply = catch(|| player.choose(request)).map_err(|panic| {
            let position = request.state.text();
            Error::Failure(format!("{panic}\n  while choosing a turn in the position `{position}`"))
        })??;
        // A search that was cut short is not the player's real choice.
        if self.stop.is_requested() { Err(Error::Interrupted) } else { Ok(reply) }
    }
}
