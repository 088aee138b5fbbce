//! What differs from one protocol to another.

use std::time::Duration;

use super::fault::Fault;
use super::pipes::EnginePipes;
use crate::game::{Roll, Side, Status, TextBoard, TextPosition};
use crate::player::Budget;

/// The referee's side of a protocol, for one process.
pub trait ProtocolClient: Send {
    /// The word that starts an answer.
    fn answer_word(&self) -> &'static str;

    /// Makes the first exchange with a new process, and returns the name that it gives.
    fn handshake(
        &mut self,
        pipes: &mut EnginePipes,
        settings: &ClientSettings<'_>,
    ) -> Result<String, Fault>;

    /// Warnings about the settings that the engine was given, as sentences without their subject.
    fn warnings(&self) -> &[String] {
        &[]
    }

    /// Whether the engine has said that `option` takes only whole numbers.
    fn takes_whole_numbers(&self, _option: &str) -> bool {
        false
    }

    /// Sets the engine up for a game, and waits until it has dealt with all that went before.
    fn new_game(
        &mut self,
        pipes: &mut EnginePipes,
        settings: &ClientSettings<'_>,
    ) -> Result<(), Fault>;

    /// Queues the lines that ask for a turn, or says why the protocol cannot.
    fn ask(&mut self, pipes: &mut EnginePipes, query: &TurnQuery<'_>) -> Result<(), String>;

    /// Makes any exchanges that must come between [`ProtocolClient::ask`] and the search. They are
    /// on the engine's clock, and each answer has to come within `timeout`.
    fn prepare(&mut self, _pipes: &mut EnginePipes, _timeout: Duration) -> Result<(), Fault> {
        Ok(())
    }

    /// Reads a line of a search's output. Returns the turn, in plybench's notation, if it has one.
    fn read(&mut self, line: &str, info: &mut SearchInfo) -> Option<String>;

    /// What the engine says of a position, in a protocol that `answers_queries` or `keeps_board`.
    fn ruling(&mut self, _: &mut EnginePipes, _: &RulesQuery<'_>) -> Result<Ruling, Fault> {
        Err(Fault::Wrong("has a protocol that cannot ask about the rules".into()))
    }

    /// The turn that the engine gives at the game's start when it is stopped after `time`, in a
    /// protocol that `searches_until_stopped`. Each answer has to come within `timeout`.
    fn search_until_stopped(
        &mut self,
        _pipes: &mut EnginePipes,
        _time: Duration,
        _timeout: Duration,
    ) -> Result<String, Fault> {
        Err(Fault::Wrong("has a protocol that cannot stop a search".into()))
    }

    /// Sends what ends a game.
    fn end_game(&mut self, _pipes: &mut EnginePipes) {}
}

/// The keys of a player that a protocol may pass on.
pub struct ClientSettings<'a> {
    /// The engine's options, by name.
    pub options: &'a [(String, String)],
    /// The commands that go before each game.
    pub setup: &'a [String],
    /// The seed of the game.
    pub seed: u64,
    /// Whether the engine has a `movetime` or a `clock`.
    pub has_time_limit: bool,
    /// The option that sets the engine's threads, if the config names it.
    pub threads_option: Option<&'a str>,
    /// The engine's search threads.
    pub threads: usize,
    /// The engine's depth limit.
    pub depth: Option<u8>,
    /// Whether the engine searches for forced wins.
    pub threats: bool,
    /// How long the engine has to start, and to get ready for a game.
    pub timeout: Duration,
}

/// A request for a turn, in words that suit every game.
pub struct TurnQuery<'a> {
    /// The position that the game began from.
    pub opening: &'a TextPosition,
    /// The turns since.
    pub turns: &'a [String],
    /// The side to move.
    pub side: Side,
    /// The engine's limits.
    pub budget: Budget,
    /// The first and the second side's time left and increment, if the engine is on a clock.
    pub clocks: Option<[(Duration, Duration); 2]>,
    /// The engine's turns until its clock's next period, this one included, if it has periods.
    pub turns_to_go: Option<u32>,
}

impl TurnQuery<'_> {
    /// The opening's turns and then the game's.
    pub fn all_turns(&self) -> Vec<&str> {
        self.opening.turns.iter().chain(self.turns).map(String::as_str).collect()
    }
}

/// A question about the rules, in words that suit every game.
pub struct RulesQuery<'a> {
    /// The position that the game began from.
    pub opening: &'a TextPosition,
    /// The turns since.
    pub turns: &'a [String],
    /// The command that lists the legal turns. Engines exit on one that they do not know, so it is
    /// always a config's.
    pub list_moves: Option<&'a str>,
    /// The command that lists the outcomes of a roll, which is a config's too.
    pub list_rolls: Option<&'a str>,
    /// The command that draws the position, which is a config's too.
    pub show_board: Option<&'a str>,
    /// How long the engine has for each answer.
    pub timeout: Duration,
}

impl<'a> RulesQuery<'a> {
    /// Asks only who is to move, or how the game has ended.
    pub fn status(opening: &'a TextPosition, turns: &'a [String], timeout: Duration) -> Self {
        Self { opening, turns, list_moves: None, list_rolls: None, show_board: None, timeout }
    }
}

/// What an engine says of a position.
pub struct Ruling {
    /// Who is to move, or how the game has ended.
    pub status: Status,
    /// The legal turns, sorted, if they were asked for and the game goes on.
    pub legal: Option<Vec<String>>,
    /// The outcomes, sorted by their texts, if they were asked for and chance moves next. They are
    /// then the legal turns too.
    pub rolls: Vec<Roll>,
    /// The position as the engine draws it, if that was asked for.
    pub board: TextBoard,
    /// The score of a game that has been won, such as `B+3.5`, if the protocol has one.
    pub score: Option<String>,
}

/// What an engine says of its search.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct SearchInfo {
    /// The engine's value of the position, in its own units.
    pub value: Option<f64>,
    /// The depth searched.
    pub depth: Option<u8>,
    /// The positions visited.
    pub nodes: Option<u64>,
}

/// What follows `word` in a line that starts with that word.
pub fn after_word<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    let rest = line.trim_start().strip_prefix(word)?;
    rest.chars().next().is_none_or(char::is_whitespace).then(|| rest.trim())
}

/// A node count. One that no search could reach is refused, since it would overflow the totals.
pub fn node_count(text: &str) -> Option<u64> {
    text.parse().ok().filter(|&count| count < 1 << 50)
}
