//! A searching player's checked keys for one game.

use std::fmt::{self, Debug};
use std::time::Duration;

use super::book::Book;
use super::budget::Budget;
use super::learning::memory::Learning;
use crate::error::{Error, Result};
use crate::game::{AnyTree, GameId, Position, Style, TreeKeys};
use crate::params::Params;
use crate::search::{Algorithm, Hooks, Method};

/// The most threads in one search.
pub const MAX_THREADS: usize = 1024;
/// The largest transposition table, in MiB.
pub const MAX_HASH_MB: usize = 65_536;
/// The fewest and the most candidate points, in a game that has a width.
pub const WIDTHS: std::ops::RangeInclusive<usize> = 2..=64;
/// How far a player may overrun its time, unless its keys say.
pub const DEFAULT_TIME_MARGIN: Duration = Duration::from_millis(50);

/// A user's search idea, built for one player's parameters.
#[derive(Clone)]
pub struct AddedSearch {
    /// The value of the key `search`.
    pub name: &'static str,
    /// The parameters that the hooks were built for.
    pub params: Params,
    /// What the idea adds to the method's search.
    pub hooks: Hooks,
}

impl PartialEq for AddedSearch {
    fn eq(&self, other: &Self) -> bool {
        (self.name, &self.params) == (other.name, &other.params)
    }
}

impl Eq for AddedSearch {}

impl Debug for AddedSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.name, self.params)
    }
}

/// One searching player in one game, with every default filled in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    /// The game.
    pub game: GameId,
    /// How the player values positions.
    pub style: Style,
    /// How the player searches.
    pub method: Method,
    /// The user's idea that is added to the method, if there is one.
    pub added_search: Option<AddedSearch>,
    /// When the player stops.
    pub budget: Budget,
    /// How far the player may overrun `movetime` or its clock before it loses on time.
    pub time_margin: Duration,
    /// How many points are combined into candidate turns, in a game that has a width.
    pub width: usize,
    /// Whether a search for forced wins comes first.
    pub threats: bool,
    /// The opening book.
    pub book: Book,
    /// How the player learns what its opponents do, if it does.
    pub learning: Option<Learning>,
}

impl Settings {
    /// The `neutral` player with no key set.
    pub fn defaults(game: GameId) -> Result<Self> {
        let rules = game.rules()?;
        let no_style = || Error::Failure(format!("{game} has no `{}` style", Style::NEUTRAL));
        Ok(Self {
            game,
            style: game.style(Style::NEUTRAL).ok_or_else(no_style)?.clone(),
            method: Method::DEFAULT,
            added_search: None,
            budget: Budget::depth(rules.default_depth()),
            time_margin: DEFAULT_TIME_MARGIN,
            width: 16,
            threats: rules.has_threat_search(),
            book: if rules.books().is_some() { Book::BuiltIn } else { Book::Off },
            learning: None,
        })
    }

    /// The hooks that the player adds to its game's search.
    pub fn hooks(&self) -> Hooks {
        self.added_search.as_ref().map(|search| search.hooks.clone()).unwrap_or_default()
    }

    /// Whether a depth-limited search must return plain minimax's value and turn.
    pub fn equals_minimax(&self) -> bool {
        self.method.equals_minimax() && self.hooks().is_empty()
    }

    /// Whether the player is given an evaluation that it never uses. `uct` evaluates only to end
    /// playouts early, and to choose candidates in a game that has a width.
    pub fn ignores_style(&self) -> bool {
        let Self { game, style, method, .. } = self;
        let has_width = game.known_rules().is_some_and(|rules| rules.has_width());
        let chooses_candidates =
            has_width && (!style.has_own_evaluation() || style.name() == Style::EXPERT);
        method.algorithm == Algorithm::Uct
            && method.playout_turns.is_none()
            && !chooses_candidates
            && game.style(Style::NEUTRAL) != Some(style)
    }

    /// The keys, other than the style, that shape the player's tree.
    pub fn tree_keys(&self) -> TreeKeys {
        TreeKeys { width: self.width, selective: self.method.selective, exhaustive: None }
    }

    /// `position` as the player searches it.
    pub fn tree(&self, position: &dyn Position) -> AnyTree {
        position.tree(&self.style, self.tree_keys())
    }

    /// How many of the search's values make one unit of a printed value.
    pub fn value_scale(&self) -> f64 {
        self.game.value_scale()
    }
}
