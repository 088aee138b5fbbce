//! The guest's side of a game: it follows the host, and checks all that it is told.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::connection::SILENCE_LIMIT;
use super::host_link::HostLink;
use super::message::{Message, printable, remote_choice};
use crate::error::{Error, Result};
use crate::game::{RustRulebook, Side};
use crate::play::ending::set_loser;
use crate::play::local::LocalPlayer;
use crate::play::rows::{Rows, conclude, referee};
use crate::play::screen::Screen;
use crate::player::{Choice, Reply, Request, Termination};
use crate::results::GameResult;

/// A game that a host referees.
pub struct Guest {
    screen: Screen,
    player: LocalPlayer,
    side: Side,
    link: HostLink,
    /// The turn that the host has yet to confirm.
    sent: Option<Choice>,
    /// Whether the turns from before it joined have all come.
    is_up_to_date: bool,
    /// When and how it gave the game up.
    forfeit: Option<(Instant, Termination, String)>,
    /// Whether that was by Ctrl-C.
    was_stopped: bool,
}

impl Guest {
    pub(super) fn new(screen: Screen, player: LocalPlayer, side: Side, link: HostLink) -> Self {
        let (sent, forfeit) = (None, None);
        Self { screen, player, side, link, sent, is_up_to_date: false, forfeit, was_stopped: false }
    }

    /// Plays until the game ends or is left, and returns its rows.
    pub fn play(&mut self) -> Result<Rows> {
        let mut is_drawn = false;
        let (result, termination, reason) = loop {
            match self.link.receive() {
                Ok(Message::End { result, termination, reason }) => {
                    self.link.output.send(&Message::Received);
                    break (result, termination, printable(&reason));
                }
                Ok(message) => {
                    self.handle(message)?;
                    is_drawn = false;
                }
                Err(cause) => match self.forfeit.clone() {
                    None if cause == RecvTimeoutError::Disconnected => return Err(self.dropped()),
                    None => self.wait(std::mem::replace(&mut is_drawn, true)),
                    Some((since, ..))
                        if cause == RecvTimeoutError::Timeout
                            && since.elapsed() < SILENCE_LIMIT => {}
                    Some((_, termination, reason)) => break (self.own_loss(), termination, reason),
                },
            }
        };
        // Unless it was Ctrl-C, it was the game's end that requested the stop.
        if !self.was_stopped {
            self.screen.stop.withdraw();
        }
        let rows = self.rows(result, termination, reason)?;
        conclude(&mut self.screen, rows)
    }

    /// Lets a learner keep what the game has taught it.
    pub fn close(self) -> Result<()> {
        self.player.remember(&self.screen)
    }

    /// Passes the time while the host is to move.
    fn wait(&mut self, is_drawn: bool) {
        let position = self.screen.position();
        if !is_drawn && position.side() != self.side && !position.is_over() {
            self.screen.draw_waiting(Duration::ZERO);
        }
        if let Some(reply) = self.screen.exit_out_of_turn(self.player.participant.is_person()) {
            self.send(reply);
        }
    }

    fn handle(&mut self, message: Message) -> Result<()> {
        let position = self.screen.position();
        let is_own_turn = position.side() == self.side && !position.is_over();
        match message {
            Message::Played { turn, wall_us, by_person } => {
                let told = remote_choice(&turn, Duration::from_micros(wall_us), by_person);
                let choice = match self.sent.take() {
                    Some(own)
                        if position.canonical_text(&own.turn).is_ok_and(|it| it == told.turn) =>
                    {
                        own
                    }
                    _ if is_own_turn && self.is_up_to_date => {
                        return Err(self.misled("played a turn in this end's place"));
                    }
                    _ => told.clone(),
                };
                let illegal = |rule| format!("played `{}`, which is illegal: {rule}", told.turn);
                self.screen.add(choice).map_err(|rule| self.misled(&illegal(rule)))
            }
            Message::YourTurn { .. } | Message::AskTakeBack if self.forfeit.is_some() => Ok(()),
            Message::YourTurn { clocks_us, increments_us } if is_own_turn => {
                self.is_up_to_date = true;
                let rulebook = RustRulebook::of(self.screen.game)?;
                let mut state = rulebook.state_from(self.screen.opening.clone());
                for turn in self.screen.turns() {
                    state.play(&turn)?.map_err(Error::Failure)?;
                }
                let request = Request {
                    clocks: clocks_us.map(|left| left.map(Duration::from_micros)),
                    increments: increments_us.map(Duration::from_micros),
                    ..Request::of(&*state)
                };
                let Self { screen, player, side, link, .. } = self;
                let mut take_back = |screen: &mut Screen| link.ask_to_take_back(screen, *side);
                match player.choose(screen, &request, (Duration::ZERO, &mut take_back)) {
                    Err(Error::Interrupted) => {}
                    reply => self.send(reply?),
                }
                Ok(())
            }
            Message::AskTakeBack if !is_own_turn => {
                let question = "The host asks to take its last turn back. Do you agree?";
                let kept = self.screen.turns_before_last_of(self.side.other());
                let kept = kept.filter(|_| {
                    self.player.participant.is_person() && self.screen.confirm(question)
                });
                self.link.output.send(&Message::AnswerTakeBack(kept.is_some()));
                kept.inspect(|&kept| self.screen.played.truncate(kept));
                Ok(())
            }
            // It answers a request that Ctrl-C, or a dropped connection, has cut short.
            Message::AnswerTakeBack(false) => Ok(()),
            Message::OtherGuestExpected => Err(Error::Input(
                "the game began with another --player; join again with the same command".into(),
            )),
            _ => Err(self.misled("sent a message out of turn")),
        }
    }

    fn send(&mut self, reply: Reply) {
        match reply {
            // The turn was cut short because the game has ended or the connection has dropped.
            _ if self.link.closed().is_some() => {}
            Reply::Turn(choice) => {
                let (after, turn) = (self.screen.played.len(), choice.turn.clone());
                self.link.output.send(&Message::Play { after, turn });
                self.sent = Some(choice);
            }
            Reply::Forfeit { termination, reason } => {
                self.was_stopped = self.screen.stop.is_requested();
                self.forfeit = Some((Instant::now(), termination, reason.clone()));
                self.link.output.send(&Message::Forfeit { termination, reason });
            }
        }
    }

    /// The game's rows, if the end that the host has announced agrees with what this end has seen.
    fn rows(
        &mut self,
        result: GameResult,
        termination: Termination,
        reason: String,
    ) -> Result<Rows> {
        let ending = Reply::Forfeit { termination, reason };
        let (mut game, turns) =
            referee(&mut self.screen, Default::default(), |_, _, _| Ok(ending.clone()))?;
        let is_refereed = self.screen.position().is_over() || game.result == GameResult::Draw;
        let has_lost = self.forfeit.is_some()
            || match termination {
                Termination::Time => self.player.participant.time_control().clock.is_some(),
                Termination::Illegal => self.sent.is_some(),
                _ => false,
            };
        let loser = match result {
            _ if is_refereed && (game.result, game.termination) == (result, termination) => {
                return Ok((game, turns));
            }
            _ if is_refereed || termination == Termination::Normal => Err(()),
            _ if result == self.own_loss() => has_lost.then_some(Some(self.side)).ok_or(()),
            GameResult::First | GameResult::Second => Ok(Some(self.side.other())),
            _ => (termination == Termination::Abandoned).then_some(None).ok_or(()),
        };
        let loser =
            loser.map_err(|()| self.misled("announced a result that the game does not have"))?;
        set_loser(&mut game, loser);
        Ok((game, turns))
    }

    fn own_loss(&self) -> GameResult {
        if self.side == Side::First { GameResult::Second } else { GameResult::First }
    }

    fn dropped(&self) -> Error {
        let cause = self.link.closed().unwrap_or_default();
        self.failure(&format!(
            "the connection dropped: {cause}. To go on, run the same command again"
        ))
    }

    fn misled(&self, what: &str) -> Error {
        self.failure(&format!("the host {what}, so the game is not saved"))
    }

    fn failure(&self, cause: &str) -> Error {
        Error::Failure(format!("{cause}.\nThe turns so far: {}", self.screen.turns().join(" ")))
    }
}
