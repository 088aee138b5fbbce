//! A guest's connection to its host.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;

use super::connection::{Connection, Output, POLL, QUEUE_LENGTH};
use super::message::Message;
use crate::error::{Error, Result};
use crate::game::Side;
use crate::play::screen::Screen;
use crate::search::Stop;

/// Sends to the host, and holds what a thread has received from it.
pub struct HostLink {
    pub output: Output,
    messages: Receiver<Message>,
    /// A message that came in place of the answer that was awaited.
    put_back: Option<Message>,
    /// Why no more messages will come, once that is so. It is empty if the game has ended.
    closed: Arc<OnceLock<String>>,
}

impl HostLink {
    /// Receives in the background. When no more will come, `stop` ends the guest's own turn.
    pub fn open(connection: Connection, stop: Stop) -> Result<Self> {
        let (sender, messages) = mpsc::sync_channel(QUEUE_LENGTH);
        let closed = Arc::new(OnceLock::new());
        let cause = closed.clone();
        let output = connection.output.clone();
        let receive = move || {
            let close = |why| {
                if cause.set(why).is_ok() {
                    stop.request();
                }
            };
            close(connection.receive_all(|message| {
                match message {
                    Message::Ping => return Ok(()),
                    Message::End { .. } => close(String::new()),
                    _ => {}
                }
                sender.send(message).map_err(|_| String::new())
            }));
        };
        (thread::Builder::new().spawn(receive))
            .map_err(|cause| Error::Failure(format!("cannot start to receive: {cause}")))?;
        Ok(Self { output, messages, put_back: None, closed })
    }

    /// The next message, if one comes within a moment.
    pub fn receive(&mut self) -> std::result::Result<Message, RecvTimeoutError> {
        self.put_back.take().map_or_else(|| self.messages.recv_timeout(POLL), Ok)
    }

    /// Why no more messages will come, once that is so.
    pub fn closed(&self) -> Option<&str> {
        self.closed.get().map(String::as_str)
    }

    /// Takes the last turn of `side` back if the host agrees, or says why not.
    pub fn ask_to_take_back(
        &mut self,
        screen: &mut Screen,
        side: Side,
    ) -> std::result::Result<(), String> {
        let kept =
            screen.turns_before_last_of(side).ok_or("There is no turn of yours to take back.")?;
        screen.say("Asking the host...");
        self.output.send(&Message::AskTakeBack);
        while !screen.stop.is_requested() {
            match self.receive() {
                Err(_) => continue,
                Ok(Message::AnswerTakeBack(true)) => screen.played.truncate(kept),
                Ok(Message::AnswerTakeBack(false)) => screen.say("The host does not agree."),
                Ok(other) => self.put_back = Some(other),
            }
            break;
        }
        // Either way the host asks for a turn again.
        Ok(())
    }
}
