//! A GTP engine as a player: its start, its clock and its moves.

use std::time::Duration;

use super::referee::Referee;
use super::session::{Board, SUCCESS, Session, colour_after, failure, response_in, side_after};
use crate::engine::client::{
    ClientSettings, EnginePipes, Fault, ProtocolClient, RulesQuery, Ruling, SearchInfo, TurnQuery,
    printable,
};

const GREETING: &str = "protocol_version";
/// GNU Go's command, which other engines have taken over.
const SET_SEED: &str = "set_random_seed";
/// A period of some time in which no stone is due stands for no limit.
const NO_TIME_LIMIT: &str = "time_settings 0 1 0";

/// What is known of one process of an engine.
#[derive(Default)]
pub struct Client {
    board: Board,
    referee: Referee,
    has_time_settings: bool,
    has_time_left: bool,
    takes_seed: bool,
    warnings: Vec<String>,
    /// Whether the engine has ever been given a time limit.
    was_timed: bool,
    /// The `time_settings` that the engine has had in this game.
    time_settings: Option<String>,
    /// The turn that the engine is about to be asked for.
    question: Question,
}

#[derive(Default)]
struct Question {
    moves: Vec<String>,
    time: Option<Time>,
}

/// A time limit in the protocol's terms, which are whole seconds and Canadian byo-yomi.
struct Time {
    /// The arguments of `time_settings`.
    settings: [u64; 3],
    seconds_left: u64,
    /// The stones that are due in that time, or 0 in main time.
    stones_left: u64,
}

impl Time {
    /// The protocol has no increment, and carries no time from one period to the next. An engine
    /// learns of both from the time that it has left.
    fn of(query: &TurnQuery<'_>) -> Option<Self> {
        if let Some(movetime) = query.budget.movetime {
            let seconds = movetime.as_secs();
            return Some(Self { settings: [0, seconds, 1], seconds_left: seconds, stones_left: 1 });
        }
        let clock = query.budget.clock?;
        let side = side_after(query.opening.turns.len() + query.turns.len());
        let (left, _) = query.clocks?[side.index()];
        let base = clock.at_start().as_secs();
        Some(Self {
            settings: clock.period.map_or([base, 0, 0], |turns| [0, base, turns.into()]),
            seconds_left: left.as_secs(),
            stones_left: query.turns_to_go.unwrap_or(0).into(),
        })
    }
}

impl Client {
    fn send_time_settings(
        &mut self,
        session: &mut Session<'_>,
        time: Option<&Time>,
    ) -> Result<(), Fault> {
        let command = match time {
            Some(Time { settings: [main, period, stones], .. }) => {
                format!("time_settings {main} {period} {stones}")
            }
            // Players that differ only in their limits share processes.
            None if self.was_timed => NO_TIME_LIMIT.into(),
            None => return Ok(()),
        };
        if self.has_time_settings && self.time_settings.as_ref() != Some(&command) {
            session.require(&command)?;
            self.was_timed = true;
            self.time_settings = Some(command);
        }
        Ok(())
    }
}

impl ProtocolClient for Client {
    fn answer_word(&self) -> &'static str {
        SUCCESS
    }

    fn handshake(
        &mut self,
        pipes: &mut EnginePipes,
        settings: &ClientSettings<'_>,
    ) -> Result<String, Fault> {
        pipes.queue(GREETING);
        pipes.wait_for(SUCCESS, settings.timeout, |line| {
            if line.to_ascii_lowercase().starts_with("unknown command") {
                let what = format!("answered `{GREETING}` with `{}`", printable(line));
                return Some(Err(Fault::Misunderstood(what)));
            }
            response_in(line).map(|_| Ok(()))
        })??;
        let mut session = Session { pipes, timeout: settings.timeout };
        let name = session.ask("name")?.map_err(|message| failure("name", &message))?;
        self.has_time_settings = session.knows("time_settings")?;
        self.has_time_left = session.knows("time_left")?;
        self.takes_seed = session.knows(SET_SEED)?;
        if settings.has_time_limit && !self.has_time_settings && !self.has_time_left {
            let warning = "has neither `time_settings` nor `time_left`, so it is held to a time \
                           limit that it cannot be told";
            self.warnings.push(warning.into());
        }
        // An engine that refuses the board's size or an option must do so before the first game.
        self.new_game(pipes, settings)?;
        Ok(printable(&name))
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn new_game(
        &mut self,
        pipes: &mut EnginePipes,
        settings: &ClientSettings<'_>,
    ) -> Result<(), Fault> {
        let mut commands = settings.setup.to_vec();
        for (name, value) in settings.options {
            commands.push(format!("{name} {value}").trim_end().into());
        }
        if self.takes_seed && !commands.iter().any(|command| command.starts_with(SET_SEED)) {
            // The protocol's numbers have 31 bits, and 0 may stand for the time.
            commands.push(format!("{SET_SEED} {}", 1 + settings.seed % i32::MAX as u64));
        }
        self.time_settings = None;
        self.board.start(&mut Session { pipes, timeout: settings.timeout }, commands)
    }

    fn ask(&mut self, _: &mut EnginePipes, query: &TurnQuery<'_>) -> Result<(), String> {
        let moves = query.opening.after(query.turns).turns;
        self.question = Question { moves, time: Time::of(query) };
        Ok(())
    }

    fn prepare(&mut self, pipes: &mut EnginePipes, timeout: Duration) -> Result<(), Fault> {
        let Question { moves, time } = std::mem::take(&mut self.question);
        let colour = colour_after(moves.len());
        let mut session = Session { pipes, timeout };
        let reached = self.board.reach(&mut session, &moves)?;
        reached.map_err(|(command, message)| failure(&command, &message))?;
        self.send_time_settings(&mut session, time.as_ref())?;
        if let Some(Time { seconds_left, stones_left, .. }) = time.filter(|_| self.has_time_left) {
            session.require(&format!("time_left {colour} {seconds_left} {stones_left}"))?;
        }
        pipes.discard_output();
        pipes.queue(&format!("genmove {colour}"));
        Ok(())
    }

    fn read(&mut self, line: &str, _: &mut SearchInfo) -> Option<String> {
        // A failure is passed on whole, and is then refused as any other text that is no move.
        let vertex = response_in(line)?.unwrap_or(line.trim()).to_lowercase();
        self.board.add(&vertex);
        Some(vertex)
    }

    fn ruling(&mut self, pipes: &mut EnginePipes, query: &RulesQuery<'_>) -> Result<Ruling, Fault> {
        let mut session = Session { pipes, timeout: query.timeout };
        self.referee.ruling(&mut session, &mut self.board, query)
    }
}
