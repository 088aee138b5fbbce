//! One player's keys as `run.toml` stores them.

use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::keys::{KEYS, Kind, Role, weight_names, written_keys};
use super::player::PlayerConfig;
use super::values::parse_clock;
use crate::game::GameId;
use crate::player::SearchName;
use crate::search::Algorithm;

/// The keys that apply to one player in one game, with every default filled in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoredKeys(pub Table);

impl StoredKeys {
    /// The keys that limit a player's thinking.
    pub const LIMITS: [&str; 4] = ["depth", "nodes", "movetime", "clock"];

    /// The keys of `player`, whose paths start from the working folder.
    pub(super) fn of(player: &PlayerConfig, game: GameId) -> Self {
        Self(written_keys(player, &Role::of(player, game), Path::new("")))
    }

    /// The value of each of [`StoredKeys::LIMITS`].
    pub fn limits(&self) -> [Option<&Value>; 4] {
        Self::LIMITS.map(|key| self.0.get(key))
    }

    /// The size of a value that is a number, a time or a clock, and then a clock's increment.
    /// Times are in nanoseconds. A clock with periods has no such size.
    pub fn amount(text: &str) -> Option<[f64; 2]> {
        if let Ok(number) = text.replace('_', "").parse::<f64>() {
            return number.is_finite().then_some([number, 0.0]);
        }
        let clock = parse_clock(text).filter(|clock| clock.period.is_none())?;
        Some([clock.base, clock.increment].map(|time| time.as_nanos() as f64))
    }

    /// Whether `key` has a value.
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// The value of a key that holds text.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    /// The player's algorithm, if it is one of plybench's searching players.
    pub fn algorithm(&self) -> Option<Algorithm> {
        self.search().algorithm()
    }

    /// What the player searches with.
    pub fn search(&self) -> SearchName {
        let search = self.text("search").and_then(|name| SearchName::stored(name).ok());
        search.unwrap_or(SearchName::Engine)
    }

    /// Whether the player's threads are simulated cores.
    pub fn is_simulated(&self) -> bool {
        self.0.get("simulate") == Some(&Value::Boolean(true))
    }

    /// Whether the player learns its opponents.
    pub fn learns(&self) -> bool {
        self.has("difficulty")
    }

    /// Whether the player's turns depend on the time that it is given.
    pub fn has_time_limit(&self) -> bool {
        self.has("movetime") || self.has("clock")
    }

    /// Whether a count of nodes or a time may end the player's search.
    pub fn has_effort_limit(&self) -> bool {
        self.has("nodes") || self.has_time_limit()
    }

    /// The other keys, by which two players that differ only in `keys` are equal.
    pub fn without(&self, keys: &[&str]) -> Self {
        Self(self.0.clone().into_iter().filter(|(key, _)| !keys.contains(&key.as_str())).collect())
    }

    /// The keys, with the nested ones dotted, as in `weights.row5`.
    pub fn dotted(&self) -> Table {
        flat(self.0.clone())
    }

    /// These keys with the defaults that `run.toml` leaves out, such as the style's weights in `game`.
    pub fn with_defaults(&self, game: GameId) -> Self {
        let mut keys = self.0.clone();
        let style = self.text("style").and_then(|name| game.style(name));
        if let Some(style) =
            style.filter(|style| !style.has_own_evaluation() && !style.weights().is_empty())
        {
            let named = weight_names(game).into_iter().zip(style.weights());
            let mut weights: Table =
                named.map(|(name, &value)| (name.into(), value.into())).collect();
            weights
                .extend(keys.get("weights").and_then(Value::as_table).cloned().unwrap_or_default());
            keys.insert("weights".into(), weights.into());
        }
        if let Some(role) = self.role(game) {
            for key in KEYS {
                if let Some(value) = key.implied_in(&role) {
                    keys.entry(key.name).or_insert(value);
                }
            }
        }
        Self(keys)
    }

    /// Enough of the role of a searching player or an engine to tell which defaults it has.
    fn role(&self, game: GameId) -> Option<Role> {
        let kind = match self.text("protocol") {
            Some(protocol) => Kind::Engine(protocol.parse().ok()?),
            None => self.algorithm().map(|_| Kind::Searching)?,
        };
        Some(Role { kind, search: self.search(), ..Role::searching(game) })
    }
}

/// `table` with dotted keys in place of its inner tables.
pub fn flat(table: Table) -> Table {
    let entries = table.into_iter().flat_map(|(key, value)| match value {
        Value::Table(inner) => {
            flat(inner).into_iter().map(|(name, value)| (format!("{key}.{name}"), value)).collect()
        }
        value => vec![(key, value)],
    });
    entries.collect()
}
