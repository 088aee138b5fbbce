//! The screen and the keyboard, or the pipes in their place.

use std::env;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::search::Stop;
use crate::text::{Charset, decode};

/// How often a wait looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(20);
/// The rest of a longer line is dropped.
const MAX_LINE: u64 = 200;

/// Where a game is shown, and where its people type.
pub struct Terminal {
    /// Whether to use colours.
    pub is_coloured: bool,
    stop: Stop,
    /// Nothing is read until a person is asked, so that a game of two AIs can run in the background.
    lines: Option<Receiver<String>>,
}

impl Terminal {
    pub fn new(stop: Stop) -> Self {
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_able = io::stdout().is_terminal()
            && env::var_os("TERM").is_none_or(|kind| kind != "dumb")
            && anstyle_query::windows::enable_ansi_colors() != Some(false);
        let is_coloured = !is_set("NO_COLOR") && (is_able || is_set("CLICOLOR_FORCE"));
        Self { is_coloured, stop, lines: None }
    }

    /// Writes `text` at once. A terminal that has been closed is no reason to lose the game.
    pub fn show(&self, text: &str) {
        let mut output = io::stdout().lock();
        let _ = output.write_all(text.as_bytes()).and_then(|()| output.flush());
    }

    /// The next line, or `None` at the end of the input or on Ctrl-C.
    pub fn ask(&mut self, prompt: &str) -> Option<String> {
        self.show(prompt);
        let lines = self.lines.get_or_insert_with(read_in_background);
        let line = loop {
            match lines.recv_timeout(POLL) {
                _ if self.stop.is_requested() => break None,
                Err(RecvTimeoutError::Timeout) => {}
                line => break line.ok(),
            }
        };
        // A terminal has shown the line already, as it was typed.
        if line.is_none() || !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            self.show(&format!("{}\n", line.as_deref().unwrap_or_default()));
        }
        line
    }

    /// A line that a person has typed while not being asked. Lines from a pipe wait for a prompt.
    pub fn typed_ahead(&mut self) -> Option<String> {
        if !io::stdin().is_terminal() {
            return None;
        }
        self.lines.get_or_insert_with(read_in_background).try_recv().ok()
    }

    /// Waits, unless Ctrl-C comes first.
    pub fn pause(&self, time: Duration) {
        let _ = self.stop.sleep(time);
    }
}

/// A read cannot be interrupted, so it gets a thread that nobody waits for.
fn read_in_background() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(0);
    let read = move || -> Option<()> {
        let mut input = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            let length = (&mut input).take(MAX_LINE).read_until(b'\n', &mut line).ok()?;
            if line.last()? != &b'\n' && length as u64 == MAX_LINE {
                input.skip_until(b'\n').ok()?;
            }
            let is_blank = |letter: char| letter.is_control() || letter == '\u{feff}';
            sender.send(decode(&line, Charset::UTF_8).replace(is_blank, " ").trim().into()).ok()?;
        }
    };
    // Without the thread, the input has simply ended.
    let _ = thread::Builder::new().spawn(read);
    receiver
}
