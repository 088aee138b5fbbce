//! The host's side of a game: what it tells its guest, and what it waits for.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::connection::{POLL, QUEUE_LENGTH};
use super::guest_timer::GuestTimer;
use super::listener::{Code, Shared};
use super::message::{Message, Offer, micros, remote_choice};
use crate::console::tell;
use crate::error::{Error, Result};
use crate::experiment::TimeControl;
use crate::game::{GameId, Position, Side};
use crate::os::{Machine, shell_word};
use crate::play::rows::set_loser;
use crate::play::screen::Screen;
use crate::player::{Deadline, Reply, Request, Source, Termination};
use crate::program::own_command;
use crate::results::GameRow;
use crate::search::Stop;

/// A game that is open to one guest.
pub struct Host {
    shared: Arc<Shared>,
    inbox: Receiver<Message>,
    address: SocketAddr,
    /// Whether the guest was away for too long.
    is_deserted: bool,
}

/// How a question to the guest came out.
enum Answer {
    /// The guest answered, after this much of its own time.
    Given(Message, Duration),
    /// The guest's time ran out after this long.
    Late(Duration),
    /// One of the two ends has left the game.
    Left(Reply),
}

impl Host {
    /// Listens at `address`, which is a port on the loopback address unless it has an address too.
    pub fn listen(
        address: &str,
        game: GameId,
        opening: &dyn Position,
        host_name: &str,
        guest_side: Side,
        rejoin_time: Duration,
        stop: &Stop,
    ) -> Result<Self> {
        let listener = match address.trim_start_matches(':').parse::<u16>() {
            Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
            Err(_) => TcpListener::bind(address),
        };
        let refuse =
            |cause| Error::Input(format!("cannot listen on `{address}` ([ADDRESS:]PORT): {cause}"));
        let listener = listener.map_err(refuse)?;
        let address = listener.local_addr().map_err(refuse)?;
        let offer = Offer {
            game: game.name().into(),
            opening: opening.text(),
            host_name: host_name.into(),
            guest_is_first: guest_side == Side::First,
        };
        let (sender, inbox) = mpsc::sync_channel(QUEUE_LENGTH);
        let shared = Arc::new(Shared {
            code: Code::new()?,
            offer,
            rejoin_time,
            inbox: sender,
            stop: stop.clone(),
            state: Mutex::default(),
            timer: Mutex::new(GuestTimer::new(rejoin_time)),
        });
        let listening = shared.clone();
        (thread::Builder::new().spawn(move || listening.listen(&listener)))
            .map_err(|cause| Error::Failure(format!("cannot start to listen: {cause}")))?;
        Ok(Self { shared, inbox, address, is_deserted: false })
    }

    /// The command that a guest joins with.
    pub fn join_command(&self) -> String {
        let address = if self.address.ip().is_unspecified() {
            format!("{}:{}", Machine::current().host, self.address.port())
        } else {
            self.address.to_string()
        };
        own_command(&format!("play --join {} --code {}", shell_word(&address), self.shared.code))
    }

    /// Waits until a guest has joined, and returns the first and the second player's names.
    pub(in crate::play) fn wait_for_guest(&self) -> Result<[String; 2]> {
        loop {
            let slept = self.shared.stop.sleep(POLL);
            // A guest that joins and leaves at once also requests the stop, so it is looked for first.
            if let Some(guest) = &self.shared.state().guest {
                return Ok(self.shared.offer.names(&guest.name));
            }
            slept?;
        }
    }

    /// The clock that the guest has asked to play on.
    pub(in crate::play) fn guest_time_control(&self) -> TimeControl {
        self.shared.state().guest.as_ref().map(|guest| guest.time_control()).unwrap_or_default()
    }

    /// Tells the guest the turns on `screen` that it has not been told.
    pub(in crate::play) fn send_turns(&self, screen: &Screen) {
        let mut state = self.shared.state();
        state.played.truncate(screen.played.len());
        for played in &screen.played[state.played.len()..] {
            let turn = played.choice.turn.clone();
            let by_person = played.choice.source == Source::Human;
            let message = Message::Played { turn, wall_us: micros(played.choice.wall), by_person };
            state.send(&message);
            state.played.push(message);
        }
    }

    /// Asks the guest for a turn. Once it has taken one back instead, the answer is
    /// [`Error::Interrupted`]. If the host `has_person`, that person can leave meanwhile, and can
    /// consent to a turn being taken back.
    pub(in crate::play) fn ask_for_turn(
        &mut self,
        screen: &mut Screen,
        request: &Request<'_>,
        has_person: bool,
    ) -> Result<Reply> {
        let left = request.clocks[request.side.index()];
        let deadline = Deadline::new(None, left, self.guest_time_control().margin);
        let by_person = self.shared.state().guest.as_ref().is_some_and(|guest| guest.is_person);
        let question = Message::YourTurn {
            clocks_us: request.clocks.map(|left| left.map(micros)),
            increments_us: request.increments.map(micros),
            turns_to_go: request.turns_to_go,
        };
        screen.draw_waiting(Duration::ZERO);
        // The time that went on requests to take a turn back.
        let mut spent = Duration::ZERO;
        loop {
            let limit = deadline.map(|deadline| deadline.time().saturating_sub(spent));
            match self.ask(screen, question.clone(), limit, has_person) {
                Answer::Left(reply) => return Ok(reply),
                Answer::Late(wall) => {
                    let reason = deadline.and_then(|deadline| deadline.missed_by(spent + wall));
                    let reason = reason.unwrap_or_default();
                    return Ok(Reply::Forfeit { termination: Termination::Time, reason });
                }
                Answer::Given(Message::Play { after, turn }, wall)
                    if after == request.state.turns().len() =>
                {
                    return Ok(Reply::Turn(remote_choice(&turn, spent + wall, by_person)));
                }
                Answer::Given(Message::AskTakeBack, wall) => {
                    spent += wall;
                    if self.lets_guest_take_back(screen, has_person) {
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

    /// Takes the guest's last turn back if the host's person agrees, and says whether it did.
    fn lets_guest_take_back(&self, screen: &mut Screen, has_person: bool) -> bool {
        let question = "The guest asks to take its last turn back. Do you agree?";
        let kept = screen.turns_before_last_of(self.shared.offer.guest_side());
        let kept = kept.filter(|_| has_person && screen.confirm(question));
        let mut state = self.shared.state();
        state.send(&Message::AnswerTakeBack(kept.is_some()));
        if let Some(kept) = kept {
            state.played.truncate(kept);
            screen.played.truncate(kept);
        }
        kept.is_some()
    }

    /// Takes the host's last turn back if the guest agrees, or says why not.
    pub(in crate::play) fn ask_to_take_back(
        &mut self,
        screen: &mut Screen,
    ) -> std::result::Result<(), String> {
        let kept = screen.turns_before_last_of(self.shared.offer.guest_side().other());
        let kept = kept.ok_or("There is no turn of yours to take back.")?;
        screen.say("Asking the guest...");
        match self.ask(screen, Message::AskTakeBack, None, false) {
            Answer::Given(Message::AnswerTakeBack(true), _) => {
                screen.played.truncate(kept);
                self.send_turns(screen);
                Ok(())
            }
            _ => {
                self.is_deserted = false;
                Err("The guest has not agreed.".into())
            }
        }
    }

    /// Asks the guest a `question`, again if it joins again, and waits up to `limit` for the answer.
    /// If `reads_keyboard`, the host's person may leave meanwhile.
    fn ask(
        &mut self,
        screen: &mut Screen,
        question: Message,
        limit: Option<Duration>,
        reads_keyboard: bool,
    ) -> Answer {
        let mut state = self.shared.state();
        self.shared.timer.lock().start(Instant::now());
        state.send(&question);
        state.pending = Some(question);
        drop(state);
        let answer = self.wait_for_answer(screen, limit, reads_keyboard);
        self.shared.timer.lock().stop();
        answer
    }

    fn wait_for_answer(
        &mut self,
        screen: &mut Screen,
        limit: Option<Duration>,
        reads_keyboard: bool,
    ) -> Answer {
        loop {
            let message = self.inbox.recv_timeout(POLL).ok();
            let absent_since = self.shared.state().absent_since;
            let waited = self.shared.timer.lock().charged();
            if let Some(message) = message {
                return Answer::Given(message, waited);
            } else if let Some(reply) = screen.exit_out_of_turn(reads_keyboard) {
                return Answer::Left(reply);
            } else if limit.is_some_and(|limit| waited > limit) {
                return Answer::Late(waited);
            } else if self.is_too_long_ago(absent_since) {
                self.is_deserted = true;
                let reason = "the guest's connection dropped, and it did not join again".into();
                return Answer::Left(Reply::Forfeit {
                    termination: Termination::Abandoned,
                    reason,
                });
            }
        }
    }

    /// Names the loser of a `game` that either end gave up, and tells the guest how it ended.
    pub(in crate::play) fn finish(&self, screen: &mut Screen, game: &mut GameRow) {
        screen.keep_record_of(game);
        self.send_turns(screen);
        let mut state = self.shared.state();
        let guest = self.shared.offer.guest_side();
        let is_given_up =
            matches!(game.termination, Termination::Abandoned | Termination::Resigned);
        match state.forfeit.clone() {
            Some(forfeit) if is_given_up => {
                (game.termination, game.reason) = forfeit;
                set_loser(game, Some(guest));
            }
            None if is_given_up => set_loser(game, (!self.is_deserted).then_some(guest.other())),
            _ => {}
        }
        if state.forfeit.is_some() {
            self.shared.stop.withdraw();
        }
        let end = Message::End {
            result: game.result,
            termination: game.termination,
            reason: game.reason.clone(),
        };
        state.send(&end);
        state.pending = Some(end);
    }

    /// Gives a guest whose connection has dropped the time to join again and fetch the result.
    pub(in crate::play) fn wait_until_result_is_received(&self) {
        let start = Instant::now();
        let mut has_told = false;
        while start.elapsed() < self.shared.rejoin_time && self.shared.stop.sleep(POLL).is_ok() {
            let state = self.shared.state();
            if state.has_result
                || state.forfeit.is_some()
                || self.is_too_long_ago(state.absent_since)
            {
                return;
            }
            if state.absent_since.is_some() && !has_told {
                tell("The guest lacks the result, and may still join again for it. Ctrl-C leaves.");
                has_told = true;
            }
        }
    }

    /// Whether a guest that has been absent since then may no longer join again.
    fn is_too_long_ago(&self, absent_since: Option<Instant>) -> bool {
        absent_since.is_some_and(|since| since.elapsed() >= self.shared.rejoin_time)
    }
}
