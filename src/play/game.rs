//! A game that this machine referees, from its first turn to its rows.

use std::time::Duration;

use super::local::{LocalPlayer, Participant};
use super::network::Host;
use super::rows::{Rows, conclude, referee, set_loser};
use super::screen::{Screen, leaving};
use crate::error::{Error, Result};
use crate::experiment::rolled;
use crate::game::{Dice, GameId, Position, Side};
use crate::player::{Reply, Request, Source, Termination};
use crate::results::GameRow;
use crate::search::Stop;

const SIDES: [Side; 2] = [Side::First, Side::Second];

/// What a game begins with.
pub struct GameSettings {
    /// The game.
    pub game: GameId,
    /// The position that the game starts from.
    pub opening: Box<dyn Position>,
    /// The first and the second side; `None` for the guest of a hosted game.
    pub participants: [Option<Participant>; 2],
    /// The seed of the AIs' random choices.
    pub seed: u64,
    /// The seed of the rolls.
    pub dice_seed: u64,
    /// The wait before each turn of a game that has no person in it.
    pub delay: Duration,
}

/// A game in the terminal.
pub struct InteractiveGame {
    screen: Screen,
    players: Players,
}

struct Players {
    /// `None` for the guest's side.
    local: [Option<LocalPlayer>; 2],
    host: Option<Host>,
    /// They are not wound back with a turn, so taking one back shows no roll to come.
    dice: Dice,
}

impl InteractiveGame {
    /// Gets the players ready. A `host` first waits for its guest.
    pub fn new(settings: GameSettings, host: Option<Host>, stop: &Stop) -> Result<Self> {
        let GameSettings { game, opening, participants, seed, dice_seed, delay } = settings;
        let names = match &host {
            Some(host) => host.wait_for_guest()?,
            None => participants.clone().map(|own| own.map(|own| own.name).unwrap_or_default()),
        };
        let mut screen = Screen::new(game, opening, names, stop)?;
        screen.is_coached = host.is_none();
        let is_watched =
            host.is_none() && !participants.iter().flatten().any(Participant::is_person);
        let mut local = [None, None];
        for (side, participant) in SIDES.into_iter().zip(participants) {
            let Some(participant) = participant else { continue };
            let mut player = LocalPlayer::new(participant, side, seed, &screen)?;
            if is_watched {
                player.delay = delay;
            }
            local[side.index()] = Some(player);
        }
        Ok(Self { screen, players: Players { local, host, dice: Dice::new(dice_seed) } })
    }

    /// Plays until the game ends or is left, and returns its rows.
    pub fn play(&mut self) -> Result<Rows> {
        let Self { screen, players } = self;
        let time_controls = players.local.each_ref().map(|local| match (local, &players.host) {
            (Some(local), _) => local.participant.time_control(),
            (None, host) => host.as_ref().map(Host::guest_time_control).unwrap_or_default(),
        });
        let (mut game, turns) = loop {
            match referee(screen, time_controls, |screen, request| players.ask(screen, request)) {
                // Turns were taken back, so those that are left are refereed again.
                Err(Error::Interrupted) => {}
                rows => break rows?,
            }
        };
        match &players.host {
            Some(host) => host.finish(screen, &mut game),
            None if game.termination == Termination::Abandoned => players.name_leaver(&mut game),
            None => {}
        }
        conclude(screen, (game, turns))
    }

    /// Lets each learner keep what the game has taught it, and a guest fetch the result.
    pub fn close(self) -> Result<()> {
        for player in self.players.local.iter().flatten() {
            player.remember(&self.screen)?;
        }
        if let Some(host) = &self.players.host {
            host.wait_until_result_is_received();
        }
        Ok(())
    }
}

impl Players {
    /// The answer of the side to move, or [`Error::Interrupted`] if turns were taken back instead.
    fn ask(&mut self, screen: &mut Screen, request: &Request<'_>) -> Result<Reply> {
        let Self { local, host, dice } = self;
        if let Some(roll) = dice.roll(request.side, &request.state.rolls()) {
            let reply = rolled(roll);
            screen.add(reply.clone().into_choice()?).map_err(Error::Failure)?;
            return Ok(reply);
        }
        if let Some(host) = host {
            host.send_turns(screen);
        }
        let participants = || local.iter().flatten().map(|player| &player.participant);
        let can_take_back = participants().all(Participant::takes_positions);
        let has_person = participants().any(Participant::is_person);
        let mut take_back = |screen: &mut Screen| match host {
            Some(host) => host.ask_to_take_back(screen),
            None if !can_take_back => Err("The engine's protocol cannot take a turn back.".into()),
            None => {
                let last =
                    screen.played.iter().rposition(|played| played.choice.source == Source::Human);
                screen.played.truncate(last.ok_or("There is no turn of yours to take back.")?);
                Ok(())
            }
        };
        let reply = match &mut local[request.side.index()] {
            Some(player) => player.choose(screen, request, &mut take_back),
            None => {
                let host =
                    host.as_mut().ok_or_else(|| Error::Failure("a side has no player".into()))?;
                host.ask_for_turn(screen, request, has_person)
            }
        };
        match reply {
            Err(Error::Interrupted) if screen.stop.is_requested() => Ok(leaving()),
            Ok(Reply::Turn(choice)) => {
                // The referee deals with a turn that is not legal.
                let _ = screen.add(choice.clone());
                Ok(Reply::Turn(choice))
            }
            other => other,
        }
    }

    /// The person who leaves loses, even while the other side is thinking. Of two AIs neither does.
    fn name_leaver(&self, game: &mut GameRow) {
        let is_person = |side: &Side| {
            self.local[side.index()].as_ref().is_some_and(|own| own.participant.is_person())
        };
        if !SIDES.iter().all(is_person) {
            set_loser(game, SIDES.into_iter().find(is_person));
        }
    }
}
