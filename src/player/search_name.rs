//! What a search is called in configs and rows.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use parking_lot::Mutex;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::addition::{Addition, AdditionKind};
use crate::game::{GameId, check_style_name};
use crate::named::{Named, unknown};
use crate::search::Algorithm;

/// The names of the added searches in the results that have been read.
static STORED_NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());

/// One of plybench's algorithms, a user's search, or whatever a player has in their place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SearchName {
    BuiltIn(Algorithm),
    /// A user's idea in `pvs`.
    Added(&'static str),
    /// The search of an outside engine, or of a user's whole player.
    Engine,
}

impl SearchName {
    /// The search of a player that sets none.
    pub const DEFAULT: Self = Self::BuiltIn(Algorithm::Pvs);

    /// The word in configs and rows.
    pub fn name(self) -> &'static str {
        match self {
            Self::BuiltIn(algorithm) => algorithm.name(),
            Self::Added(name) => name,
            Self::Engine => "engine",
        }
    }

    /// The algorithm that plybench runs for this search, if it runs one.
    pub fn algorithm(self) -> Option<Algorithm> {
        match self {
            Self::BuiltIn(algorithm) => Some(algorithm),
            Self::Added(_) => Some(Algorithm::Pvs),
            Self::Engine => None,
        }
    }

    /// The user's code that this names in `game`, with its default parameters.
    pub fn addition(self, game: GameId) -> Option<Addition> {
        let Self::Added(name) = self else { return None };
        Addition::find(game, name).filter(|addition| addition.kind == AdditionKind::Search)
    }

    /// A place from 0, in which each built-in algorithm has its own.
    pub fn index(self) -> usize {
        let built_in = Algorithm::ALL.iter().take_while(|&&algorithm| self != algorithm).count();
        built_in + usize::from(matches!(self, Self::Added(_)))
    }

    /// Whether the search has a table, without which `hash_mb` and `selective` mean nothing.
    pub fn uses_table(self) -> bool {
        self.algorithm().is_some_and(Algorithm::uses_table)
    }

    /// The search of this program that is called `text` in any letter case, in any game.
    pub fn known(text: &str) -> Result<Self, String> {
        let mut all: Vec<Self> = Algorithm::ALL.iter().copied().map(Self::BuiltIn).collect();
        for addition in Addition::all() {
            let search = Self::Added(addition.name);
            if addition.kind == AdditionKind::Search && !all.contains(&search) {
                all.push(search);
            }
        }
        let names: Vec<&str> = all.iter().map(|search| search.name()).collect();
        let found = all.into_iter().find(|search| search.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| unknown("search", text, &names))
    }

    /// The search that results call `text`. The program that reads them need not have it.
    pub fn stored(text: &str) -> Result<Self, String> {
        if let Ok(algorithm) = text.parse() {
            return Ok(Self::BuiltIn(algorithm));
        }
        let text = text.trim().to_ascii_lowercase();
        if text == Self::Engine.name() {
            return Ok(Self::Engine);
        }
        check_style_name(&text, &[]).map_err(|_| unknown("search", &text, &[]))?;
        let mut names = STORED_NAMES.lock();
        let name = names.get(text.as_str()).copied().unwrap_or_else(|| text.leak());
        names.insert(name);
        Ok(Self::Added(name))
    }
}

impl PartialEq<Algorithm> for SearchName {
    fn eq(&self, algorithm: &Algorithm) -> bool {
        *self == Self::BuiltIn(*algorithm)
    }
}

impl Display for SearchName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for SearchName {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for SearchName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::stored(&String::deserialize(from)?).map_err(serde::de::Error::custom)
    }
}
