//! The guest's side of a game: it follows the host, and checks all that it is told.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::connection::SILENCE_LIMIT;
use super::host_link::HostLink;
use super::message::{Message, printable, remote_choice};
use crate::error::{Error, Result};
use crate::game::{Position, RustRulebook, Side};
use crate::play::local::LocalPlayer;
use crate::play::rows::{Rows, conclude, referee, set_loser};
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
    /// Whether the turns from before the guest joined have all come.
    is_up_to_date: bool,
    forfeit: Option<OwnForfeit>,
}

/// How the guest has given the game up.
#[derive(Clone)]
struct OwnForfeit {
    sent_at: Instant,
    termination: Termination,
    reason: String,
    is_by_ctrl_c: bool,
}

/// How a game ended, as the host tells it.
struct Ending {
    result: GameResult,
    termination: Termination,
    reason: String,
}

impl Guest {
    pub(super) fn new(screen: Screen, player: LocalPlayer, side: Side, link: HostLink) -> Self {
        Self { screen, player, side, link, sent: None, is_up_to_date: false, forfeit: None }
    }

    /// Plays until the game ends or is left, and returns its rows.
    pub fn play(&mut self) -> Result<Rows> {
        let ending = self.follow_host()?;
        // Unless it was Ctrl-C, it was the game's end that requested the stop.
        if !self.forfeit.as_ref().is_some_and(|forfeit| forfeit.is_by_ctrl_c) {
            self.screen.stop.withdraw();
        }
        let rows = self.rows(ending)?;
        conclude(&mut self.screen, rows)
    }

    /// Deals with the host's messages until the game ends.
    fn follow_host(&mut self) -> Result<Ending> {
        let mut is_drawn = false;
        loop {
            let has_dropped = match self.link.receive() {
                Ok(Message::End { result, termination, reason }) => {
                    self.link.output.send(&Message::Received);
                    return Ok(Ending { result, termination, reason: printable(&reason) });
                }
                Ok(message) => {
                    self.handle(message)?;
                    is_drawn = false;
                    continue;
                }
                Err(cause) => cause == RecvTimeoutError::Disconnected,
            };
            if let Some(OwnForfeit { sent_at, termination, reason, .. }) = self.forfeit.clone() {
                // A guest that has given up knows the result, even if the host never confirms it.
                if has_dropped || sent_at.elapsed() >= SILENCE_LIMIT {
                    return Ok(Ending { result: self.own_loss(), termination, reason });
                }
            } else if has_dropped {
                return Err(self.dropped());
            } else {
                self.wait(is_drawn);
                is_drawn = true;
            }
        }
    }

    /// Lets a learner keep what the game has taught it.
    pub fn close(self) -> Result<()> {
        self.player.remember(&self.screen)
    }

    /// Passes the time while the host is to move.
    fn wait(&mut self, is_drawn: bool) {
        let position = self.screen.position();
        if !is_drawn && position.side() != self.side && !position.is_over() && !position.is_roll() {
            self.screen.draw_waiting(Duration::ZERO);
        }
        if let Some(reply) = self.screen.exit_out_of_turn(self.player.participant.is_person()) {
            self.send(reply);
        }
    }

    fn handle(&mut self, message: Message) -> Result<()> {
        let position = self.screen.position();
        let is_own_turn =
            position.side() == self.side && !position.is_over() && !position.is_roll();
        match message {
            Message::Played { turn, wall_us, by_person } => {
                let told = remote_choice(&turn, Duration::from_micros(wall_us), by_person);
                self.add_turn(&*position, told, is_own_turn)
            }
            Message::YourTurn { .. } | Message::AskTakeBack if self.forfeit.is_some() => Ok(()),
            Message::YourTurn { clocks_us, increments_us, turns_to_go } if is_own_turn => {
                self.is_up_to_date = true;
                let clocks = clocks_us.map(|left| left.map(Duration::from_micros));
                self.take_turn(clocks, increments_us.map(Duration::from_micros), turns_to_go)
            }
            Message::AskTakeBack if !is_own_turn => {
                self.answer_take_back();
                Ok(())
            }
            // This answers a request that Ctrl-C, or a dropped connection, has cut short.
            Message::AnswerTakeBack(false) => Ok(()),
            Message::OtherGuestExpected => Err(Error::Input(
                "the game began with another --player; join again with the same command".into(),
            )),
            _ => Err(self.misled("sent a message out of turn")),
        }
    }

    /// Adds a turn that the host has accepted in `position`, if this end can believe it.
    fn add_turn(&mut self, position: &dyn Position, told: Choice, is_own_turn: bool) -> Result<()> {
        let is_told = |own: &Choice| position.canonical_text(&own.turn).as_ref() == Ok(&told.turn);
        let choice = match self.sent.take().filter(is_told) {
            Some(own) => own,
            None if is_own_turn && self.is_up_to_date => {
                return Err(self.misled("played a turn in this end's place"));
            }
            None => told.clone(),
        };
        let illegal = |rule| format!("played `{}`, which is illegal: {rule}", told.turn);
        self.screen.add(choice).map_err(|rule| self.misled(&illegal(rule)))
    }

    /// Asks this end's player for a turn, and sends its answer.
    fn take_turn(
        &mut self,
        clocks: [Option<Duration>; 2],
        increments: [Duration; 2],
        turns_to_go: Option<u32>,
    ) -> Result<()> {
        let mut state = RustRulebook::of(self.screen.game)?.state_from(self.screen.opening.clone());
        for turn in self.screen.turns() {
            state.play(&turn)?.map_err(Error::Failure)?;
        }
        let request = Request { clocks, increments, turns_to_go, ..Request::of(&*state) };
        let Self { screen, player, side, link, .. } = self;
        let mut take_back = |screen: &mut Screen| link.ask_to_take_back(screen, *side);
        match player.choose(screen, &request, &mut take_back) {
            Err(Error::Interrupted) => {}
            reply => self.send(reply?),
        }
        Ok(())
    }

    /// Takes the host's last turn back if this end's person agrees.
    fn answer_take_back(&mut self) {
        let question = "The host asks to take its last turn back. Do you agree?";
        let kept = self.screen.turns_before_last_of(self.side.other());
        let kept =
            kept.filter(|_| self.player.participant.is_person() && self.screen.confirm(question));
        self.link.output.send(&Message::AnswerTakeBack(kept.is_some()));
        if let Some(kept) = kept {
            self.screen.played.truncate(kept);
        }
    }

    fn send(&mut self, reply: Reply) {
        match reply {
            // The turn was cut short because the game has ended or the connection has dropped.
            _ if self.link.closed().is_some() => {}
            Reply::Turn(choice) => {
                let after = self.screen.played.len();
                let turn = choice.turn.clone();
                self.link.output.send(&Message::Play { after, turn });
                self.sent = Some(choice);
            }
            Reply::Forfeit { termination, reason } => {
                self.forfeit = Some(OwnForfeit {
                    sent_at: Instant::now(),
                    termination,
                    reason: reason.clone(),
                    is_by_ctrl_c: self.screen.stop.is_requested(),
                });
                self.link.output.send(&Message::Forfeit { termination, reason });
            }
        }
    }

    /// The game's rows, if the end that the host has announced agrees with what this end has seen.
    fn rows(&mut self, Ending { result, termination, reason }: Ending) -> Result<Rows> {
        let forfeit = Reply::Forfeit { termination, reason };
        let (mut game, turns) =
            referee(&mut self.screen, Default::default(), |_, _| Ok(forfeit.clone()))?;
        let has_run_its_course =
            self.screen.position().is_over() || game.result == GameResult::Draw;
        let is_believable = if has_run_its_course {
            (game.result, game.termination) == (result, termination)
        } else {
            let loser = match result {
                GameResult::First => Some(Side::Second),
                GameResult::Second => Some(Side::First),
                GameResult::Draw | GameResult::None => None,
            };
            set_loser(&mut game, loser);
            self.may_end_early(loser, termination)
        };
        if !is_believable {
            return Err(self.misled("announced a result that the game does not have"));
        }
        Ok((game, turns))
    }

    /// Whether, by what this end has seen, the game can have ended in this way before its rules end it.
    fn may_end_early(&self, loser: Option<Side>, termination: Termination) -> bool {
        match (loser, termination) {
            (_, Termination::Normal) => false,
            (None, _) => termination == Termination::Abandoned,
            (Some(loser), _) if loser != self.side || self.forfeit.is_some() => true,
            (_, Termination::Time) => self.player.participant.time_control().clock.is_some(),
            (_, Termination::Illegal) => self.sent.is_some(),
            _ => false,
        }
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
