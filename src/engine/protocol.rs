//! The protocols that this process knows, by name.

use std::fmt::{self, Debug, Display};
use std::path::Path;
use std::str::FromStr;

use parking_lot::RwLock;

use super::client::ProtocolClient;
use super::served::Served;
use crate::error::Result;
use crate::game::{GameId, TextPosition};
use crate::named::unknown;

static PROTOCOLS: RwLock<Vec<Protocol>> = RwLock::new(Vec::new());

/// What an engine and its referee write to each other.
#[derive(Debug, Clone, Copy)]
pub struct Protocol {
    /// The protocol's name in configs and arguments.
    pub name: &'static str,
    /// The one game that the protocol is for, unless it carries any.
    pub game: Option<&'static str>,
    /// Whether an engine of its games speaks the protocol, unless its keys name another.
    pub is_default: bool,
    /// The player keys that the protocol can pass on to an engine.
    pub keys: &'static [&'static str],
    /// The greatest `depth` that the protocol can pass on.
    pub max_depth: u8,
    /// Whether an engine can be given any position, and not only a game from its start.
    pub sets_up_positions: bool,
    /// Whether an engine can be asked about the rules, and so can referee.
    pub answers_queries: bool,
    /// Whether an engine can be told to search until it is stopped.
    pub searches_until_stopped: bool,
    /// Whether an engine keeps a board and is told each move, in any letter case. Such a protocol
    /// carries only a game whose referee speaks it, and that referee judges a move by playing it.
    pub keeps_board: bool,
    /// Whether the protocol can pass on only one time limit, and that in whole seconds.
    pub has_coarse_time: bool,
    /// What reads the records of games whose referee speaks the protocol.
    pub records: Option<&'static dyn RecordReader>,
    /// The referee's side, for one process.
    pub client: fn() -> Box<dyn ProtocolClient>,
    /// The engine's side: answers the commands on standard input until `quit` or its end.
    pub serve: fn(Served) -> Result<()>,
}

/// A format for records of games whose rules live in engines.
pub trait RecordReader: Debug + Sync {
    /// Whether the file holds records, and not positions.
    fn are_in(&self, path: &Path) -> bool;

    /// The first `turns` turns of every record in the file. `commands` start the game's referee and
    /// set it up.
    fn read_openings(
        &self,
        path: &Path,
        commands: &[String],
        turns: Option<u32>,
    ) -> Result<Vec<TextPosition>>;
}

impl Protocol {
    /// Makes the protocol known by its name.
    pub fn register(self) {
        let mut protocols = PROTOCOLS.write();
        if !protocols.contains(&self) {
            protocols.push(self);
        }
    }

    /// Every protocol that has been registered.
    pub fn all() -> Vec<Self> {
        PROTOCOLS.read().clone()
    }

    /// The protocol of an engine of `game` that names none: the game's own, or else UGI.
    pub fn default_for(game: GameId) -> Self {
        let protocols = PROTOCOLS.read();
        let defaults = protocols.iter().filter(|protocol| protocol.is_default);
        let fitting = defaults.filter(|protocol| protocol.check_game(game).is_ok());
        *fitting.max_by_key(|protocol| protocol.game.is_some()).expect("UGI carries every game")
    }

    /// Whether the protocol can pass the player key `key` on to an engine.
    pub fn carries(self, key: &str) -> bool {
        self.keys.contains(&key)
    }

    /// Says why this protocol cannot carry `game`, if it cannot.
    pub fn check_game(self, game: GameId) -> std::result::Result<(), String> {
        match self.game.filter(|&own| own != game.name()) {
            Some(own) => {
                Err(format!("the `{self}` protocol is for {own} only, and cannot carry {game}"))
            }
            None if self.keeps_board && game.known_rules().is_some() => Err(self.needs_referee()),
            None => Ok(()),
        }
    }

    /// Why a protocol that `keeps_board` cannot carry a game that has another protocol.
    pub fn needs_referee(self) -> String {
        format!("the `{self}` protocol carries only a `[[game]]` with `protocol = \"{self}\"`")
    }
}

impl PartialEq for Protocol {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Protocol {}

impl Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// Reads a name in any letter case.
impl FromStr for Protocol {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let all = Self::all();
        let found = all.iter().find(|protocol| protocol.name.eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| {
            unknown("protocol", text, &all.iter().map(|protocol| protocol.name).collect::<Vec<_>>())
        })
    }
}
