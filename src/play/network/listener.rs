//! The host's threads: they admit the guest, turn all others away, and receive its messages.

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use sha2::{Digest, Sha256};

use super::connection::{Connection, Output, POLL};
use super::guest_timer::GuestTimer;
use super::message::{
    GuestInfo, Message, Offer, TAKEN, VERSION, WELCOME, WRONG_CODE, WRONG_VERSION, greeting,
    printable, read_greeting,
};
use crate::console::tell;
use crate::error::Error;
use crate::player::Termination;
use crate::search::Stop;

/// How long a new connection has to send its greeting.
const GREETING_TIME: Duration = Duration::from_secs(5);
/// How long a wrong code waits for its answer.
const REFUSAL_DELAY: Duration = Duration::from_secs(1);
/// The most connections that may be waiting to be admitted. One more closes the oldest.
const MAX_WAITING: usize = 64;
const OUT_OF_TURN: &str = "it sent a message out of turn";

/// A code's 32 characters, which leave out those that are read as others.
const CODE_ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// The characters in a code, which make 80 bits.
const CODE_LENGTH: usize = 16;

/// The secret that admits a guest.
pub struct Code(String);

impl Code {
    /// A code from the system's source of secrets.
    pub fn new() -> Result<Self, Error> {
        let mut bytes = [0; CODE_LENGTH];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Error::Failure(format!("cannot make a random code: {cause}")))?;
        Ok(Self(
            bytes.iter().map(|&byte| char::from(CODE_ALPHABET[usize::from(byte % 32)])).collect(),
        ))
    }

    /// Whether `given` is this code, in any letter case. Hashes are compared, so that the time
    /// that it takes says nothing of the code.
    fn admits(&self, given: &str) -> bool {
        Sha256::digest(given.trim().to_ascii_lowercase()) == Sha256::digest(&self.0)
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What the game and the listening threads share.
pub struct Shared {
    pub code: Code,
    pub offer: Offer,
    pub rejoin_time: Duration,
    /// The channel that takes the guest's answers to the game.
    pub inbox: SyncSender<Message>,
    /// The stop flag, which ends the host's own turn when the guest gives up.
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
    /// When the guest's connection dropped, while it has not joined again.
    pub absent_since: Option<Instant>,
    /// The turns so far.
    pub played: Vec<Message>,
    /// The question that the guest has yet to answer, or the game's end.
    pub pending: Option<Message>,
    /// How the guest has given the game up.
    pub forfeit: Option<(Termination, String)>,
    /// Whether the guest knows how the game ended.
    pub has_result: bool,
}

impl State {
    /// Sends `message` if the guest is connected.
    pub fn send(&self, message: &Message) {
        if let Some(output) = &self.output {
            output.send(message);
        }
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
            if queue.len() > MAX_WAITING
                && let Some((_, oldest)) = queue.pop_front()
            {
                oldest.close();
            }
            let shared = self.clone();
            let waiting = waiting.clone();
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

    /// Offers the game to an admitted connection, and receives from it until it ends.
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

    /// Deals with a message from an admitted connection, or says why that must be closed.
    fn receive(&self, message: Message, output: &Output) -> Result<(), String> {
        let mut state = self.state();
        let has_joined = state.output.is_some();
        if has_joined {
            self.timer.lock().hear(Instant::now());
        }
        match message {
            Message::Ping => {}
            Message::Join(guest) if !has_joined => self.join(&mut state, guest, output)?,
            _ if !has_joined => return Err(OUT_OF_TURN.into()),
            Message::Forfeit { termination, reason } if is_forfeit(termination) => {
                if !state.is_over() && state.forfeit.is_none() {
                    state.forfeit = Some((termination, printable(&reason)));
                    self.stop.request();
                }
            }
            Message::Received => state.has_result = state.is_over(),
            Message::Play { .. } | Message::AskTakeBack | Message::AnswerTakeBack(_) => {
                // An answer may cross the game's end on its way, and is then ignored.
                if !state.is_over() {
                    state.pending.take().ok_or(OUT_OF_TURN)?;
                    self.inbox.try_send(message).map_err(|_| "it sent too much")?;
                }
            }
            _ => return Err(OUT_OF_TURN.into()),
        }
        Ok(())
    }

    /// Lets `guest` into the game, or back into it, and sends it all that has happened.
    fn join(&self, state: &mut State, guest: GuestInfo, output: &Output) -> Result<(), String> {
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
        Ok(())
    }
}

/// Whether a player can lose in this way by its own word.
fn is_forfeit(termination: Termination) -> bool {
    use Termination::{Abandoned, Crash, Illegal, Resigned, Stalled, Time};
    matches!(termination, Abandoned | Crash | Illegal | Resigned | Stalled | Time)
}
