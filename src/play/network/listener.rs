//! The host's threads: they admit the guest, turn all others away, and receive its messages.

use std::collections::VecDeque;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::code::Code;
use super::connection::{Connection, Output, POLL};
use super::guest_timer::GuestTimer;
use super::message::{
    GuestInfo, Message, Offer, TAKEN, VERSION, WELCOME, WRONG_CODE, WRONG_VERSION, greeting,
    printable, read_greeting,
};
use crate::console::tell;
use crate::player::Termination;
use crate::search::Stop;

/// How long a new connection has to send its greeting.
const GREETING_TIME: Duration = Duration::from_secs(5);
/// How long a wrong code waits for its answer.
const REFUSAL_DELAY: Duration = Duration::from_secs(1);
/// The most connections that may be waiting to be admitted. One more closes the oldest.
const MAX_WAITING: usize = 64;

/// What the game and the listening threads share.
pub struct Shared {
    pub code: Code,
    pub offer: Offer,
    pub rejoin_time: Duration,
    /// Takes the guest's answers to the game.
    pub inbox: SyncSender<Message>,
    /// Ends the host's own turn when the guest gives up.
    pub stop: Stop,
    pub state: Mutex<State>,
    pub timer: Mutex<GuestTimer>,
}

/// All that a guest is sent when it joins, and what is known of it.
#[derive(Default)]
pub struct State {
    /// The guest that the game began with.
    pub guest: Option<GuestInfo>,
    /// Whether a connection with the right code is open.
    is_taken: bool,
    /// The guest's connection, while it is in the game.
    pub output: Option<Output>,
    /// When its connection dropped, while it has not joined again.
    pub absent_since: Option<Instant>,
    /// The turns so far.
    pub played: Vec<Message>,
    /// The question that it has yet to answer, or the game's end.
    pub pending: Option<Message>,
    /// How it has given the game up.
    pub forfeit: Option<(Termination, String)>,
    /// Whether it knows how the game ended.
    pub has_result: bool,
}

impl State {
    /// Sends `message` if the guest is connected.
    pub fn send(&self, message: &Message) {
        self.output.iter().for_each(|output| output.send(message));
    }

    fn is_over(&self) -> bool {
        matches!(self.pending, Some(Message::End { .. }))
    }
}

impl Shared {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Deals with every connection to `listener`, for as long as the process runs.
    pub fn listen(self: Arc<Self>, listener: &TcpListener) {
        let waiting = Arc::new(Mutex::new(VecDeque::<(u64, Output)>::new()));
        for (number, stream) in (0..).zip(listener.incoming()) {
            let Ok(mut connection) = stream.and_then(Connection::new) else {
                // The cause, such as too many open files, would come again at once.
                thread::sleep(POLL);
                continue;
            };
            let mut queue = waiting.lock();
            queue.push_back((number, connection.output.clone()));
            if queue.len() > MAX_WAITING {
                queue.pop_front().inspect(|(_, oldest)| oldest.close());
            }
            let (shared, waiting) = (self.clone(), waiting.clone());
            // Without a thread the connection waits until it is the oldest.
            let _ = thread::Builder::new().spawn(move || {
                let is_admitted = shared.admit(&mut connection);
                waiting.lock().retain(|&(other, _)| other != number);
                if is_admitted {
                    shared.serve(connection);
                }
            });
        }
    }

    /// Answers a connection's greeting, and says whether it is now the guest's.
    fn admit(&self, connection: &mut Connection) -> bool {
        let line = connection.read_line(Instant::now() + GREETING_TIME).ok().flatten();
        let answer = match line.as_deref().and_then(read_greeting) {
            None => return false,
            Some((VERSION, code)) if !self.code.admits(code) => {
                connection.ignore_for(REFUSAL_DELAY);
                WRONG_CODE
            }
            Some((VERSION, _)) if std::mem::replace(&mut self.state().is_taken, true) => TAKEN,
            Some((VERSION, _)) => WELCOME,
            Some(_) => WRONG_VERSION,
        };
        connection.output.send_line(&greeting(answer));
        answer == WELCOME
    }

    fn serve(&self, connection: Connection) {
        let output = connection.output.clone();
        output.send(&Message::Offer(self.offer.clone()));
        let cause = connection.receive_all(|message| self.receive(message, &output));
        let mut state = self.state();
        state.is_taken = false;
        if state.output.take().is_some() {
            self.timer.lock().hear(Instant::now());
            state.absent_since = Some(Instant::now());
            if !state.is_over() && state.forfeit.is_none() {
                tell(&format!(
                    "\nThe guest's connection dropped: {cause}. It has {} to join again with the \
                     same command.",
                    humantime::format_duration(self.rejoin_time)
                ));
            }
        }
    }

    fn receive(&self, message: Message, output: &Output) -> Result<(), String> {
        let mut state = self.state();
        let has_joined = state.output.is_some();
        if has_joined {
            self.timer.lock().hear(Instant::now());
        }
        match (message, has_joined) {
            (Message::Ping, _) => {}
            (Message::Join(guest), false) => {
                if *state.guest.get_or_insert_with(|| guest.clone()) != guest {
                    output.send(&Message::OtherGuestExpected);
                    return Err("another guest joined".into());
                }
                self.timer.lock().hear_after_drop(Instant::now());
                for message in state.played.iter().chain(&state.pending) {
                    output.send(message);
                }
                state.output = Some(output.clone());
                if state.absent_since.take().is_some() {
                    tell("The guest has joined again.");
                }
            }
            (Message::Forfeit { termination, reason }, true) if is_forfeit(termination) => {
                if !state.is_over() && state.forfeit.is_none() {
                    state.forfeit = Some((termination, printable(&reason)));
                    self.stop.request();
                }
            }
            (Message::Received, true) => state.has_result = state.is_over(),
            (
                answer @ (Message::Play { .. } | Message::AskTakeBack | Message::AnswerTakeBack(_)),
                true,
            ) if state.is_over() || state.pending.is_some() => {
                if state.pending.take_if(|it| !matches!(it, Message::End { .. })).is_some() {
                    self.inbox.try_send(answer).map_err(|_| "it sent too much")?;
                }
            }
            _ => return Err("it sent a message out of turn".into()),
        }
        Ok(())
    }
}

/// Whether a player can lose in this way by its own word.
fn is_forfeit(termination: Termination) -> bool {
    use Termination::{Abandoned, Crash, Illegal, Resigned, Stalled, Time};
    matches!(termination, Abandoned | Crash | Illegal | Resigned | Stalled | Time)
}
