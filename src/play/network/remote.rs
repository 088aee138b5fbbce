//! The guest, as a player in the host's game.

use std::time::Duration;

use super::host::{Answer, Host};
use super::message::{Message, micros, remote_choice};
use crate::error::{Error, Result};
use crate::play::screen::Screen;
use crate::player::{Player, Reply, Request, Termination};

/// The guest, when it is asked for a turn. Once it has taken one back instead, the answer is
/// [`Error::Interrupted`].
pub struct RemotePlayer<'a> {
    pub(in crate::play) host: &'a mut Host,
    pub(in crate::play) screen: &'a mut Screen,
    /// Whether the host is a person, who can leave and can consent to a turn being taken back.
    pub(in crate::play) is_watched_by_person: bool,
}

impl Player for RemotePlayer<'_> {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        let side = request.side;
        let margin = self.host.guest_time_control().margin;
        let by_person = self.host.shared.state().guest.as_ref().is_some_and(|it| it.is_person);
        let question = Message::YourTurn {
            clocks_us: request.clocks.map(|left| left.map(micros)),
            increments_us: request.increments.map(micros),
        };
        self.screen.draw_waiting(Duration::ZERO);
        let mut spent = Duration::ZERO;
        loop {
            let left = request.clocks[side.index()];
            let limit = left.map(|left| (left + margin).saturating_sub(spent));
            match self.host.ask(self.screen, question.clone(), limit, self.is_watched_by_person) {
                Answer::Left(reply) => return Ok(reply),
                Answer::Late(wall) => {
                    let (wall, left) = (spent + wall, left.unwrap_or_default());
                    let reason = format!("took {wall:.1?} with {left:.1?} on the clock");
                    return Ok(Reply::Forfeit { termination: Termination::Time, reason });
                }
                Answer::Given(Message::Play { after, turn }, wall)
                    if after == request.state.turns().len() =>
                {
                    return Ok(Reply::Turn(remote_choice(&turn, spent + wall, by_person)));
                }
                Answer::Given(Message::AskTakeBack, wall) => {
                    spent += wall;
                    let question = "The guest asks to take its last turn back. Do you agree?";
                    let kept = self.screen.turns_before_last_of(side);
                    let kept =
                        kept.filter(|_| self.is_watched_by_person && self.screen.confirm(question));
                    let mut state = self.host.shared.state();
                    state.send(&Message::AnswerTakeBack(kept.is_some()));
                    if let Some(kept) = kept {
                        state.played.truncate(kept);
                        self.screen.played.truncate(kept);
                        return Err(Error::Interrupted);
                    }
                }
                Answer::Given(..) => {
                    let reason = "sent a message out of turn".into();
                    return Ok(Reply::Forfeit { termination: Termination::Illegal, reason });
                }
            }
        }
    }
}
