//! A game as everything above this folder sees it, whether its rules are in Rust or in an engine.

use std::fmt::{self, Display};
use std::path::Path;

use super::dice::Roll;
use super::position::Position;
use super::registry::GameId;
use super::side::{Outcome, Side};
use super::text_position::{TextBoard, TextPosition};
use crate::error::{Error, Result};
use crate::random::Generator;

/// What comes next in a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The game goes on with this side's turn.
    ToMove(Side),
    /// The game has ended.
    Over(Outcome),
}

impl Status {
    /// The status of a position whose rules are in Rust.
    pub fn of(position: &dyn Position) -> Self {
        match position.outcome() {
            Some(outcome) => Self::Over(outcome),
            None => Self::ToMove(position.side()),
        }
    }
}

/// A clause that can follow "says that".
impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ToMove(side) => write!(f, "p{} is to move", side.index() + 1),
            Self::Over(Outcome::Win(side)) => write!(f, "p{} has won", side.index() + 1),
            Self::Over(Outcome::Draw) => f.write_str("the game is drawn"),
        }
    }
}

/// A value, or the rule of the game that a turn breaks.
pub type IfLegal<T = ()> = std::result::Result<T, String>;

/// A game under way: an opening, and the turns played since. A turn is its text.
pub trait State: Send {
    /// The position that the game began from, as engines are told it.
    fn opening(&self) -> &TextPosition;

    /// The turns and the rolls since the opening, in the spelling that is stored.
    fn turns(&self) -> &[String];

    /// The text of the position now, which [`Rulebook::state_at`] reads.
    fn text(&self) -> String;

    /// A hash that is equal for positions that are known to be the same, or mirror images.
    fn identity(&self) -> u64;

    /// Who is to move or how the game has ended, unless only the players know.
    fn status(&self) -> Option<Status>;

    /// The outcomes, sorted by their texts, if chance moves next. One of them is then played as a
    /// turn is, and [`State::status`] names the side whose roll it is.
    fn rolls(&self) -> Vec<Roll> {
        Vec::new()
    }

    /// Refuses a turn that is known to be illegal.
    fn check_turn(&self, turn: &str) -> IfLegal;

    /// The text of the position that `turn` would lead to.
    fn text_after(&self, turn: &str) -> IfLegal<String>;

    /// Plays `turn` if it is legal. The outer error is a referee engine's failure.
    fn play(&mut self, turn: &str) -> Result<IfLegal>;

    /// How many legal turns there are, or 0 if that is unknown.
    fn turn_count(&self) -> usize;

    /// A legal turn, each as likely as another, if the legal turns are known and there are any.
    fn random_turn(&self, generator: &mut Generator) -> Option<String>;

    /// The first and the second side's points, in a game that has them.
    fn points(&self) -> Option<[i32; 2]> {
        None
    }

    /// What there is to say of how the game has ended, besides who has won.
    fn end_reason(&self) -> Option<String> {
        None
    }

    /// The position as a referee engine has drawn it. Rules in Rust can draw it again at any time.
    fn board(&self) -> TextBoard {
        TextBoard::default()
    }

    /// The position now, for a player that needs the rules in Rust.
    fn position(&self) -> Result<&dyn Position> {
        Err(no_rules())
    }

    /// The position that the game began from, for a player that needs the rules in Rust.
    fn opening_position(&self) -> Result<&dyn Position> {
        Err(no_rules())
    }

    /// Whether chance moves next.
    fn is_roll(&self) -> bool {
        !self.rolls().is_empty()
    }

    /// Plays rolls from `generator` until a player is to move or the game is over.
    fn roll_on(&mut self, generator: &mut Generator) -> Result<()> {
        while let Some(roll) = Roll::draw(&self.rolls(), generator) {
            self.play(&roll.text)?.map_err(Error::Failure)?;
        }
        Ok(())
    }

    /// Whether the game is known to have ended.
    fn is_over(&self) -> bool {
        matches!(self.status(), Some(Status::Over(_)))
    }
}

fn no_rules() -> Error {
    Error::Failure("only an engine can play without the game's rules".into())
}

/// Games that are about to start. Only a referee engine that fails gives an error.
pub type OpeningSupply = Box<dyn Iterator<Item = Result<Box<dyn State>>> + Send>;

/// Whatever knows a game's rules, and so can start games of it.
pub trait Rulebook: Send {
    /// The game whose rules these are.
    fn game(&self) -> GameId;

    /// A game from its start.
    fn start(&self) -> Result<Box<dyn State>>;

    /// A game from a position that [`State::text`] has written.
    fn state_at(&self, position: &str) -> Result<Box<dyn State>>;

    /// A game from a position that a user has written. An illegal one is an [`Error::Input`].
    fn read_position(&self, position: &str) -> Result<Box<dyn State>> {
        self.state_at(position)
    }

    /// The first `turns` turns of each record in a file, unchecked, if it holds records of a game
    /// whose rules live in engines.
    fn read_records(&self, _path: &Path, _turns: Option<u32>) -> Result<Option<Vec<TextPosition>>> {
        Ok(None)
    }

    /// A line of a file of positions, without its comment and what a spreadsheet adds.
    fn without_comment<'a>(&self, line: &'a str) -> &'a str;

    /// Every undecided opening of `turns` turns, each once, in an order that `generator` decides.
    /// Rolls do not count as turns, and an opening ends before any that follow its last turn.
    fn random_openings(&self, turns: u32, generator: Generator) -> Result<OpeningSupply>;

    /// How many such openings there are, if they are fewer than `needed` and quickly counted.
    fn count_openings(&self, _turns: u32, _needed: u64) -> Option<usize> {
        None
    }

    /// Whether the game has rolls.
    fn has_chance(&self) -> bool {
        self.game().has_chance()
    }

    /// Whether [`State::status`] is unknown, so that the players have to be asked.
    fn relies_on_players(&self) -> bool {
        false
    }
}
