//! The host's side of a game: what it tells its guest, and what it waits for.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::code::Code;
use super::connection::{POLL, QUEUE_LENGTH};
use super::guest_timer::GuestTimer;
use super::listener::Shared;
use super::message::{Message, Offer, micros};
use crate::console::tell;
use crate::error::{Error, Result};
use crate::experiment::TimeControl;
use crate::game::{GameId, Position, Side};
use crate::os::{Machine, shell_word};
use crate::play::ending::set_loser;
use crate::play::screen::Screen;
use crate::player::{Reply, Source, Termination};
use crate::results::GameRow;
use crate::search::Stop;

/// A game that is open to one guest.
pub struct Host {
    pub(super) shared: Arc<Shared>,
    inbox: Receiver<Message>,
    address: SocketAddr,
    /// Whether the guest was away for too long.
    is_deserted: bool,
}

/// How a question to the guest came out.
pub(super) enum Answer {
    /// It answered, after this long in which it was connected.
    Given(Message, Duration),
    /// Its time ran out after this long.
    Late(Duration),
    /// One of the two ends has left the game.
    Left(Reply),
}

impl Host {
    /// Listens at `address`, which is a port on the loopback address unless it has an address too.
    pub fn listen(
        address: &str,
        (game, opening): (GameId, &dyn Position),
        (host_name, guest_side): (&str, Side),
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
        let address = match self.address.ip().is_unspecified() {
            true => format!("{}:{}", Machine::current().host, self.address.port()),
            false => self.address.to_string(),
        };
        format!("plybench play --join {} --code {}", shell_word(&address), self.shared.code)
    }

    /// Waits until a guest has joined, and returns the first and the second player's names.
    pub(in crate::play) fn wait_for_guest(&self) -> Result<[String; 2]> {
        loop {
            if let Some(guest) = &self.shared.state().guest {
                return Ok(self.shared.offer.names(&guest.name));
            }
            // A guest that joins and leaves at once also requests the stop.
            self.shared
                .stop
                .sleep(POLL)
                .or_else(|it| self.shared.state().guest.as_ref().map(drop).ok_or(it))?;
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
            let (turn, by_person) =
                (played.choice.turn.clone(), played.choice.source == Source::Human);
            let message = Message::Played { turn, wall_us: micros(played.choice.wall), by_person };
            state.send(&message);
            state.played.push(message);
        }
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
    pub(super) fn ask(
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
            } else if absent_since.is_some_and(|it| it.elapsed() >= self.shared.rejoin_time) {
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
        screen.played.truncate(game.turns as usize);
        self.send_turns(screen);
        let (mut state, guest) = (self.shared.state(), self.shared.offer.guest_side());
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
        let (start, mut has_told) = (Instant::now(), false);
        while start.elapsed() < self.shared.rejoin_time && self.shared.stop.sleep(POLL).is_ok() {
            let state = self.shared.state();
            let is_gone = |since: Instant| since.elapsed() >= self.shared.rejoin_time;
            if state.has_result
                || state.forfeit.is_some()
                || state.absent_since.is_some_and(is_gone)
            {
                return;
            } else if state.absent_since.is_some() && !std::mem::replace(&mut has_told, true) {
                tell("The guest lacks the result, and may still join again for it. Ctrl-C leaves.");
            }
        }
    }
}
