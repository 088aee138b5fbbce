//! What a game supplies besides its positions.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::position::Position;
use super::style::Style;
use crate::error::Result;
use crate::params::Params;
use crate::search::{Branch, Stop};

/// The turns of a random opening, in a game that is not much shorter than usual.
pub const DEFAULT_OPENING_TURNS: u32 = 4;
/// The turns after which a game that is not built in is drawn, unless the config sets `max_turns`.
pub const DEFAULT_MAX_TURNS: u32 = 2000;

/// What it takes to report on a game without knowing its rules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameInfo {
    /// The game's name in configs, arguments and results.
    pub name: String,
    /// The game's name in prose.
    pub title: String,
    /// What the first and the second side are called.
    pub colours: [String; 2],
    /// Whether scores are points on the board, and not just 1, 0.5 or 0.
    pub has_points: bool,
    /// The game in Rust whose rules these are, if that has another name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    /// The value of each parameter of those rules.
    #[serde(default, skip_serializing_if = "toml::Table::is_empty")]
    pub params: toml::Table,
}

impl GameInfo {
    /// A game with no points, whose sides are called first and second.
    pub fn plain(name: String, title: String) -> Self {
        let colours = ["first", "second"].map(String::from);
        Self { name, title, colours, has_points: false, rules: None, params: toml::Table::new() }
    }
}

/// A game that this program can play.
pub trait Rules: Send + Sync {
    /// The game's names.
    fn info(&self) -> GameInfo;

    /// The position before the first turn.
    fn start(&self) -> Box<dyn Position>;

    /// The position that a value of the game's public type stands for, with no turns before it.
    fn position_of(&self, game: &dyn Any) -> Option<Box<dyn Position>>;

    /// Reads a position, or says what is wrong with it.
    fn parse(&self, text: &str) -> std::result::Result<Box<dyn Position>, String>;

    /// The search depth of a player that sets no limit.
    fn default_depth(&self) -> u8;

    /// The names of the evaluation's numbers, each with its value in the `neutral` style.
    fn weights(&self) -> &'static [(&'static str, i32)];

    /// The game's styles, of which one is [`Style::NEUTRAL`].
    fn styles(&self) -> Vec<Style>;

    /// Refuses weights that the evaluation cannot take.
    fn check_weights(&self, weights: &[i32]) -> std::result::Result<(), String>;

    /// The conformance check, of the game and of `styles`: the number of positions that passed, or
    /// else the first broken rule and where.
    fn check(&self, styles: &[Style]) -> std::result::Result<usize, String>;

    /// The most turns that a random opening may have.
    fn max_opening_turns(&self) -> u32;

    /// The version of each kind of player's behaviour, and of the seeded `openings`. A kind that
    /// is not listed is at 1. Games that were played under different versions are never pooled.
    fn versions(&self) -> &'static [(&'static str, u32)] {
        &[]
    }

    /// Whether [`Position::identity`] is equal for mirror images.
    fn knows_mirror_images(&self) -> bool {
        true
    }

    /// The game's parameters, with their defaults.
    fn params(&self) -> Params {
        Params::default()
    }

    /// The rules with other values of the parameters, in a game that has any.
    fn with_params(&self, _params: &Params) -> std::result::Result<&'static dyn Rules, String> {
        Err("it has no parameters".into())
    }

    /// Whether the search follows noisy turns beyond its depth.
    fn has_quiescence(&self) -> bool {
        false
    }

    /// Whether any position is a roll.
    fn has_chance(&self) -> bool {
        false
    }

    /// A hash of the rules in `position` that its turns and its result do not show, if there are any.
    fn unseen_rules(&self, _position: &dyn Position) -> Option<u64> {
        None
    }

    /// How many of the search's whole-number values make one unit of a printed value.
    fn value_scale(&self) -> f64 {
        1.0
    }

    /// Whether a tree has only some of the legal turns, as many as a player's `width` allows.
    fn has_width(&self) -> bool {
        false
    }

    /// Whether [`Position::search_threats`] finds anything.
    fn has_threat_search(&self) -> bool {
        false
    }

    /// How the game reads opening books.
    fn books(&self) -> Option<&'static dyn Books> {
        None
    }

    /// How the game reads openings from records of whole games.
    fn records(&self) -> Option<&'static dyn Records> {
        None
    }

    /// The value of every position with best play.
    fn solution(&self) -> Option<&'static dyn Solution> {
        None
    }

    /// What the mean of [`Position::style_sample`] measures.
    fn style_measure(&self) -> Option<&'static str> {
        None
    }

    /// For a person: the rules and how to type a turn, in lines of under 80 characters.
    fn help(&self) -> Option<&'static str> {
        None
    }

    /// What to print beside each row of the diagram, after a heading.
    fn row_notes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Positions, and the turn to play in each.
pub trait OpeningBook: Send + Sync {
    /// The turn for `position`, if the book has one.
    fn turn_for(&self, position: &dyn Position) -> Option<Branch>;
}

/// A game's opening books.
pub trait Books: Sync {
    /// The book that ships with the game.
    fn built_in(&self) -> &'static dyn OpeningBook;

    /// Reads a user's book, or says which line is wrong.
    fn parse(&self, text: &str) -> std::result::Result<Arc<dyn OpeningBook>, String>;
}

/// A game's formats for records of whole games.
pub trait Records: Sync {
    /// The most turns that a record can have.
    fn max_turns(&self) -> u32;

    /// Whether the file holds records, and not positions.
    fn are_in(&self, path: &Path) -> bool;

    /// Gives `each` the position after the first `turns` turns of every record in the file.
    /// If it holds no records, its text is returned.
    fn read_openings(
        &self,
        path: &Path,
        turns: Option<u32>,
        each: &mut dyn FnMut(Box<dyn Position>),
    ) -> Result<Option<String>>;

    /// How a part of a file is read, in a game whose files may be too large to read whole.
    fn large_files(&self) -> Option<&dyn LargeFiles> {
        None
    }
}

/// Files with millions of openings.
pub trait LargeFiles: Sync {
    /// The texts of a `sample` of the file's distinct openings. A larger sample starts with the
    /// same ones.
    fn sample(&self, path: &Path, turns: Option<u32>, sample: OpeningSample)
    -> Result<Vec<String>>;
}

/// Which of a file's openings a run needs.
#[derive(Clone, Copy)]
pub struct OpeningSample {
    /// The most that are needed.
    pub count: usize,
    /// What decides their order, unless that is the file's.
    pub shuffle_seed: Option<u64>,
}

/// The solution of a game that ends in points.
pub trait Solution: Sync {
    /// The mover's final margin with best play by both. The first call may have to solve the game.
    fn value(&self, position: &dyn Position, stop: &Stop) -> Result<i32>;

    /// Refuses a position that the solution does not hold. It neither reads nor solves anything.
    fn check_holds(&self, position: &dyn Position) -> std::result::Result<(), String>;

    /// Whether the whole game has been solved already. It neither reads nor solves anything.
    fn is_cached(&self) -> bool;

    /// What [`Solution::prepare`] will cost, in words, if that is much.
    fn cost_ahead(&self, positions: &[Box<dyn Position>]) -> Option<String>;

    /// Loads or solves all that games from these positions need, so that no turn waits later.
    fn prepare(&self, positions: &[Box<dyn Position>], stop: &Stop) -> Result<()>;

    /// The final margin that a legal turn secures for the side that plays it.
    fn value_after(&self, position: &dyn Position, turn: Branch, stop: &Stop) -> Result<i32> {
        let next = position.after(turn);
        let value = self.value(&*next, stop)?;
        Ok(if next.side() == position.side() { value } else { -value })
    }
}
