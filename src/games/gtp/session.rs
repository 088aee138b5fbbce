//! Commands and their responses, and the board that they leave an engine with.

use std::time::Duration;

use crate::engine::client::{EnginePipes, Fault, printable};
use crate::game::Side;

/// How a successful response starts.
pub const SUCCESS: &str = "=";
/// The move of a side that places nothing.
pub const PASS: &str = "pass";

/// The text of a success, or the message of a failure.
pub type Response<T = String> = Result<T, String>;

/// The side that moves after this many moves. Black begins, and a pass is a move.
pub fn side_after(moves: usize) -> Side {
    [Side::First, Side::Second][moves % 2]
}

/// The colour that moves after this many moves, as commands write it.
pub fn colour_after(moves: usize) -> &'static str {
    ["b", "w"][side_after(moves).index()]
}

/// The command that plays `vertex` after this many moves.
pub fn play_command(moves: usize, vertex: &str) -> String {
    format!("play {} {vertex}", colour_after(moves))
}

/// What follows the sign of a response, if `line` starts one. No command has an id.
pub fn response_in(line: &str) -> Option<Response<&str>> {
    let (sign, text) = line.trim_start().split_at_checked(1)?;
    // A debugging print such as `=====` or `=>` is no response.
    if text.starts_with(|next: char| next.is_ascii_punctuation()) {
        return None;
    }
    match sign {
        SUCCESS => Some(Ok(text.trim())),
        "?" => Some(Err(printable(text))),
        _ => None,
    }
}

/// An engine that is asked one command at a time.
pub struct Session<'a> {
    pub pipes: &'a mut EnginePipes,
    /// How long the engine has for each response.
    pub timeout: Duration,
}

impl Session<'_> {
    /// The first line of the response to `command`.
    pub fn ask(&mut self, command: &str) -> Result<Response, Fault> {
        self.pipes.discard_output();
        self.pipes.queue(command);
        self.pipes
            .wait_for(SUCCESS, self.timeout, |line| Some(response_in(line)?.map(String::from)))
    }

    /// Every line of the response to `command`, which an empty line ends.
    pub fn ask_lines(&mut self, command: &str) -> Result<Response<Vec<String>>, Fault> {
        let mut lines = match self.ask(command)? {
            Ok(first) => vec![first],
            Err(message) => return Ok(Err(message)),
        };
        self.pipes.wait_for("empty line", self.timeout, |line| {
            lines.push(line.into());
            line.is_empty().then_some(())
        })?;
        Ok(Ok(lines))
    }

    /// Sends a `command` that must succeed.
    pub fn require(&mut self, command: &str) -> Result<(), Fault> {
        self.ask(command)?.map(drop).map_err(|message| failure(command, &message))
    }

    /// Whether the engine says that it has `command`.
    pub fn knows(&mut self, command: &str) -> Result<bool, Fault> {
        let response = self.ask(&format!("known_command {command}"))?;
        Ok(response.is_ok_and(|known| known.eq_ignore_ascii_case("true")))
    }
}

/// The fault of an engine that has failed a command which it must take.
pub fn failure(command: &str, message: &str) -> Fault {
    Fault::Wrong(format!("answered `{}` with `? {message}`", printable(command)))
}

/// What an engine has on its board.
#[derive(Default)]
pub struct Board {
    /// The commands that start a game.
    start: Vec<String>,
    /// The moves since then, unless the engine has been sent others as a trial.
    moves: Option<Vec<String>>,
}

impl Board {
    /// Starts a game with these `commands`. The board is cleared as soon as its size is set, since
    /// some engines forget their komi then.
    pub fn start(&mut self, session: &mut Session<'_>, commands: Vec<String>) -> Result<(), Fault> {
        let size = commands.iter().rposition(|command| command.starts_with("boardsize"));
        self.start = commands;
        self.start.insert(size.map_or(0, |index| index + 1), "clear_board".into());
        self.restart(session)
    }

    /// Brings the engine to the position after `moves`, or says which command it has refused, and
    /// with which message.
    pub fn reach(
        &mut self,
        session: &mut Session<'_>,
        moves: &[String],
    ) -> Result<Result<(), (String, String)>, Fault> {
        if !self.moves.as_ref().is_some_and(|played| moves.starts_with(played)) {
            self.restart(session)?;
        }
        let played = self.moves.get_or_insert_default();
        for vertex in &moves[played.len()..] {
            let command = play_command(played.len(), vertex);
            if let Err(message) = session.ask(&command)? {
                return Ok(Err((command, message)));
            }
            played.push(vertex.clone());
        }
        Ok(Ok(()))
    }

    /// Notes a move that the engine has played by itself.
    pub fn add(&mut self, vertex: &str) {
        if let Some(moves) = &mut self.moves {
            moves.push(vertex.into());
        }
    }

    /// Notes that the next position must be set up from the start.
    pub fn forget(&mut self) {
        self.moves = None;
    }

    fn restart(&mut self, session: &mut Session<'_>) -> Result<(), Fault> {
        for command in &self.start {
            session.require(command)?;
        }
        self.moves = Some(Vec::new());
        Ok(())
    }
}
