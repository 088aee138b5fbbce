//! A searching player's checked keys for one game.

use std::time::Duration;

use super::addition::{Addition, AdditionKind, Code};
use super::book::Book;
use super::budget::Budget;
use super::learning::memory::Learning;
use super::search_name::SearchName;
use crate::error::{Error, Result};
use crate::game::{AnyTree, GameId, Position, Style, TreeKeys};
use crate::search::{Algorithm, Hooks, Method};

/// The most threads in one search.
pub const MAX_THREADS: usize = 1024;
/// The largest transposition table, in MiB.
pub const MAX_HASH_MB: usize = 65_536;
/// The fewest and the most candidate points, in a game that has a width.
pub const WIDTHS: std::ops::RangeInclusive<usize> = 2..=64;
/// How far a player may overrun its time, unless its keys say.
pub const DEFAULT_TIME_MARGIN: Duration = Duration::from_millis(50);

/// One searching player in one game, with every default filled in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    /// The game.
    pub game: GameId,
    /// How the player values positions.
    pub style: Style,
    /// How the player searches.
    pub method: Method,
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
    /// The user's code that the style and the search stand for, with its parameters.
    pub additions: Vec<Addition>,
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
            budget: Budget::depth(rules.default_depth()),
            time_margin: DEFAULT_TIME_MARGIN,
            width: 16,
            threats: rules.has_threat_search(),
            book: if rules.books().is_some() { Book::BuiltIn } else { Book::Off },
            learning: None,
            additions: Vec::new(),
        })
    }

    /// The player of `style` with no other key set. [`Settings::make_additions`] completes it.
    pub fn of_style(game: GameId, style: &Style) -> Result<Self> {
        let additions = Addition::find(game, style.name()).into_iter().collect();
        Ok(Self { style: style.clone(), additions, ..Self::defaults(game)? })
    }

    /// The value of the key `search`.
    pub fn search_name(&self) -> SearchName {
        match self.additions.iter().find(|addition| addition.kind == AdditionKind::Search) {
            Some(addition) => SearchName::Added(addition.name),
            None => SearchName::BuiltIn(self.method.algorithm),
        }
    }

    /// Gives the player another search. An added one has its default parameters, and
    /// [`Settings::make_additions`] completes it.
    pub fn set_search(&mut self, search: SearchName) -> std::result::Result<(), String> {
        if search == self.search_name() {
            return Ok(());
        }
        let lacks_it = || format!("{} has no `{search}` search", self.game);
        self.method.algorithm = search.algorithm().ok_or_else(lacks_it)?;
        self.additions.retain(|addition| addition.kind != AdditionKind::Search);
        if let SearchName::Added(_) = search {
            self.additions.push(search.addition(self.game).ok_or_else(lacks_it)?);
        }
        Ok(())
    }

    /// This player with another search, complete.
    pub fn with_search(&self, search: SearchName) -> std::result::Result<Self, String> {
        let mut settings = self.clone();
        settings.set_search(search)?;
        settings.make_additions()?;
        Ok(settings)
    }

    /// Makes the user's code from its parameters. Call it whenever those have changed.
    pub fn make_additions(&mut self) -> std::result::Result<(), String> {
        for addition in &mut self.additions {
            let style = self.style.clone();
            match addition.make()? {
                Code::Search(_) => {}
                Code::Evaluation(evaluation) => {
                    self.style = style.with_evaluation(addition.name, evaluation);
                }
                Code::Player(player) => self.style = style.with_player(addition.name, player),
            }
        }
        Ok(())
    }

    /// The hooks that the player adds to its game's search.
    pub fn hooks(&self) -> Hooks {
        self.additions.iter().find_map(Addition::hooks).unwrap_or_default()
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
