//! One player in one game, from the tables that set its keys.

use std::collections::{BTreeSet, HashSet};

use super::engine_game::EngineGame;
use super::entry::{Entry, KnownKeys, Value};
use super::keys::{
    Inherit, KEYS, Key, Kind, Role, has_no_weights, key_names, read_style, weight_names,
};
use super::player::PlayerConfig;
use crate::engine::{Engine, EngineSettings, Protocol};
use crate::error::{Error, Result};
use crate::game::{GameId, Style};
use crate::named::unknown;
use crate::player::{Budget, SearchName, Settings};
use crate::search::{Algorithm, Scheme};

/// The keys that one table sets, each with a valid value.
#[derive(Clone, Default)]
pub struct Layer(Vec<(&'static Key, Entry)>);

/// A table that sets no key.
pub static NO_KEYS: Layer = Layer(Vec::new());

impl Layer {
    /// Reads a table that has only a player's keys.
    pub fn of(table: &Entry) -> Result<Self> {
        Self::among(&table.table(&key_names())?)
    }

    /// Reads the player's keys in a table that may have others.
    pub fn among(table: &KnownKeys<'_>) -> Result<Self> {
        let mut layer = Self::default();
        for key in KEYS {
            if let Some(entry) = table.get(key.name) {
                key.check(entry)?;
                layer.0.push((key, entry.clone()));
            }
        }
        Ok(layer)
    }

    fn get(&self, name: &str) -> Option<&Entry> {
        self.0.iter().find(|(key, _)| key.name == name).map(|(_, entry)| entry)
    }

    /// Whether it sets `depth`, `nodes`, `movetime` or `clock`.
    pub fn sets_a_limit(&self) -> bool {
        self.0.iter().any(|(key, _)| key.inherit == Inherit::WithLimits)
    }

    /// One table with the keys of both. Any limit in `other` replaces all of this table's.
    pub fn overridden_by(&self, other: &Self) -> Self {
        let mut both = other.clone();
        for &(key, ref entry) in &self.0 {
            match both.0.iter_mut().find(|(own, _)| own.name == key.name) {
                Some((_, own)) => inherit_names(own, entry),
                None if key.inherit == Inherit::WithLimits && other.sets_a_limit() => {}
                None => both.0.push((key, entry.clone())),
            }
        }
        both
    }

    /// Gives these values to a complete `player`, whose other keys, options and weights stay.
    pub fn apply_to(&self, player: &mut PlayerConfig) -> Result<()> {
        self.0.iter().try_for_each(|(key, entry)| (key.field.set)(player, entry))
    }

    /// Refuses a key that has no effect on a player in this `role`.
    pub fn check_role(&self, role: &Role) -> Result<()> {
        self.check_applies(&[*role])?;
        self.check_weight_names(&[role.game])
    }

    /// Refuses keys that mean nothing in `game`, for a table that is about that game alone.
    pub fn check_game(&self, game: GameId) -> Result<()> {
        self.check_applies(&Role::all_in(game))?;
        self.check_weight_names(&[game])
    }

    /// Refuses a key that applies to none of `roles`.
    pub fn check_applies(&self, roles: &[Role]) -> Result<()> {
        for (key, entry) in self.0.iter().filter(|(key, entry)| !key.is_off(entry)) {
            let exclusions: Option<Vec<_>> = roles.iter().map(|role| key.exclusion(role)).collect();
            if let Some([.., excluded]) = exclusions.as_deref() {
                return Err(entry.error(format!("`{}` does not apply to {excluded}", key.name)));
            }
        }
        self.check_param_names(roles)
    }

    /// Refuses a parameter that none of `roles` has, or that is set twice.
    pub fn check_param_names(&self, roles: &[Role]) -> Result<()> {
        let Some(params) = self.get("params").filter(|_| !roles.is_empty()) else { return Ok(()) };
        let valid: BTreeSet<&str> = roles.iter().flat_map(Role::param_names).collect();
        check_names(params, "parameter", &Vec::from_iter(valid))
    }

    /// Refuses a weight that has no effect in any of `roles`.
    pub fn check_weights(&self, roles: &[Role]) -> Result<()> {
        let Some(entry) = self.get("weights").filter(|_| !roles.is_empty()) else { return Ok(()) };
        let mut games = GameId::all();
        games.retain(|&game| {
            roles.iter().any(|role| role.game == game && has_no_weights(role).is_none())
        });
        match roles.iter().find_map(has_no_weights) {
            Some(excluded) if games.is_empty() => {
                Err(entry.error(format!("`weights` does not apply to {excluded}")))
            }
            _ => self.check_weight_names(&games),
        }
    }

    /// Refuses a weight that none of `games` has, or that is set twice.
    pub fn check_weight_names(&self, games: &[GameId]) -> Result<()> {
        let Some(weights) = self.get("weights") else { return Ok(()) };
        let valid: Vec<&str> = games.iter().copied().flat_map(weight_names).collect();
        check_names(weights, "weight", &valid)
    }
}

/// Refuses a name in `table` that is no `valid` one of its `kind`, or that is set twice.
fn check_names(table: &Entry, kind: &str, valid: &[&str]) -> Result<()> {
    let mut unset: HashSet<&str> = valid.iter().copied().collect();
    for entry in table.members("")? {
        let name = entry.key.to_ascii_lowercase();
        if !unset.remove(name.as_str()) {
            return Err(entry.error(match valid.contains(&name.as_str()) {
                true => format!("`{name}` is set twice"),
                false => unknown(kind, &entry.key, valid),
            }));
        }
    }
    Ok(())
}

/// The tables that bear on one player in one game.
#[derive(Clone, Copy)]
pub struct Layers<'a> {
    pub game: GameId,
    /// The game's `[[game]]` table, if it has a referee engine or is known only to its players.
    pub engine_game: Option<&'a EngineGame>,
    /// The player's name, which is its style unless one is set.
    pub name: &'a Entry,
    /// What a sweep or the end of a spec sets. It wins over every table.
    pub overrides: &'a Layer,
    /// `[player.GAME]` and `[[player]]`, of which the first to set a key wins.
    pub own: [&'a Layer; 2],
    /// `[defaults.GAME]` and `[defaults]`, which come last.
    pub defaults: [&'a Layer; 2],
    /// Whether a limit among the overrides leaves the player's own other limits in force.
    pub keeps_own_limits: bool,
    /// Whether the scaling experiment times the player with a search that has a table.
    pub timed_with_table: bool,
}

/// How many of [`Layers::tables`] are not defaults.
const OWN_LAYERS: usize = 3;

impl<'a> Layers<'a> {
    /// Every table, the most specific first.
    fn tables(&self) -> [&'a Layer; 5] {
        [self.overrides, self.own[0], self.own[1], self.defaults[0], self.defaults[1]]
    }

    /// The most specific entry for `key`.
    pub fn get(&self, key: &str) -> Option<&'a Entry> {
        self.tables().into_iter().find_map(|table| table.get(key))
    }

    /// A refusal at the place where `key` is set, or else at the player's name.
    pub fn error(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        self.get(key).unwrap_or(self.name).error(cause)
    }

    /// The protocol of the game's referee, and of an engine that names none.
    fn game_protocol(&self) -> Protocol {
        self.engine_game.map_or_else(|| Protocol::default_for(self.game), EngineGame::protocol)
    }

    /// What decides which keys apply to the player.
    pub fn role(&self) -> Role {
        let style = read_style(self.get("style").unwrap_or(self.name)).unwrap_or(Style::NEUTRAL);
        let kind = if self.get("command").is_some() {
            Kind::Engine(
                self.get("protocol")
                    .and_then(|entry| entry.choice().ok())
                    .unwrap_or_else(|| self.game_protocol()),
            )
        } else if [PlayerConfig::RANDOM, PlayerConfig::PERFECT].contains(&style) {
            Kind::StyleOnly
        } else if self.game.style(style).is_some_and(Style::is_player) {
            Kind::Own
        } else {
            Kind::Searching
        };
        let search = self.get("search").and_then(|entry| entry.search().ok());
        Role {
            game: self.game,
            kind,
            style,
            search: search.unwrap_or(SearchName::DEFAULT),
            learns: self.get("difficulty").is_some(),
            timed_with_table: self.timed_with_table,
        }
    }

    /// The player, with every default filled in. A book's file is not yet read, nor a user's code made.
    pub fn player(&self) -> Result<PlayerConfig> {
        let role = self.role();
        let mut player = self.default_player(&role)?;
        let limits = self.limits(&role);
        if let Some(budget) = player.budget_mut().filter(|_| !limits.is_empty()) {
            *budget = Budget::default();
        }
        for key in KEYS.iter().filter(|key| key.exclusion(&role).is_none()) {
            let entry = match key.inherit {
                Inherit::WithLimits => limits.iter().find_map(|table| table.get(key.name)).cloned(),
                _ => self.merged(key),
            };
            match entry {
                Some(entry) => (key.field.set)(&mut player, &entry)?,
                None => (key.otherwise)(&mut player),
            }
        }
        if let PlayerConfig::Search(Settings { method, .. }) = &mut player {
            if role.search == Algorithm::Uct && limits.is_empty() {
                let cause = format!(
                    "the `uct` search of `{}` needs `nodes`, `movetime` or `clock` in {}",
                    self.name.word()?,
                    self.game
                );
                return Err(self.error("search", cause));
            }
            (method.scheme, method.threads) = self.parallelism(method.algorithm, method.threads)?;
        }
        player.reconcile().map_err(|(key, cause)| self.error(key, cause))?;
        Ok(player)
    }

    /// A player of that kind and style with no other key set.
    fn default_player(&self, &Role { game, kind, style, .. }: &Role) -> Result<PlayerConfig> {
        if let Kind::Engine(protocol) = kind {
            let base = self.name.origin.folder().into();
            let speaks_as_game = protocol == self.game_protocol();
            if protocol.keeps_board && !speaks_as_game {
                return Err(self.error("protocol", protocol.needs_referee()));
            }
            let declared = self.engine_game.filter(|_| speaks_as_game);
            let setup = declared.map(|game| game.setup.clone()).unwrap_or_default();
            // An iteration's games have the same dice, which a process that stays could remember.
            let restart =
                game.has_chance() || self.engine_game.is_some_and(|game| game.list_rolls.is_some());
            let engine = Engine {
                base,
                dir: ".".into(),
                setup,
                restart,
                ..Engine::new(Vec::new(), protocol)
            };
            return Ok(PlayerConfig::Engine(EngineSettings::new(game, engine)));
        }
        if let Some(style) = game.style(style) {
            let settings = Settings::of_style(game, style)?;
            let of_kind = if kind == Kind::Own { PlayerConfig::Own } else { PlayerConfig::Search };
            return Ok(of_kind(settings));
        }
        let cause = match style {
            PlayerConfig::RANDOM => return Ok(PlayerConfig::Random),
            PlayerConfig::PERFECT if game.solution().is_some() => return Ok(PlayerConfig::Perfect),
            _ if game.known_rules().is_none() => format!(
                "`{}` needs a `command` or `style = \"random\"`: only engines have the rules of {game}",
                self.name.word()?
            ),
            PlayerConfig::PERFECT => {
                format!("the `perfect` style needs a solution, and {game} has none")
            }
            _ if self.get("style").is_some() => format!("{game} has no `{style}` style"),
            _ => format!(
                "{game} has no `{style}` style, which the name `{}` stands for; give the player a \
                 `style`, or choose other `games`",
                self.name.word()?
            ),
        };
        Err(self.error("style", cause))
    }

    /// The tables that the limits come from; none if they are the default.
    fn limits(&self, role: &Role) -> Vec<&'a Layer> {
        let is_limit =
            |key: &Key| key.inherit == Inherit::WithLimits && key.exclusion(role).is_none();
        let has_limit = |table: &&Layer| table.0.iter().any(|(key, _)| is_limit(key));
        let mut tables = Vec::from_iter(self.tables().into_iter().find(has_limit));
        if self.keeps_own_limits && has_limit(&self.overrides) {
            tables.extend(self.own.into_iter().find(has_limit));
        }
        tables
    }

    /// The value of `key`. An override of a name in a table leaves its other names as they were.
    fn merged(&self, key: &Key) -> Option<Entry> {
        let mut entries = self.tables().into_iter().filter_map(|table| table.get(key.name));
        let mut merged = entries.next()?.clone();
        let inherited = match key.inherit {
            Inherit::ByName => usize::MAX,
            _ => usize::from(self.overrides.get(key.name).is_some()),
        };
        for entry in entries.take(inherited) {
            inherit_names(&mut merged, entry);
        }
        Some(merged)
    }

    /// The scheme and the threads, of which each may rule out an inherited value of the other.
    fn parallelism(&self, search: Algorithm, threads: usize) -> Result<(Scheme, usize)> {
        let tables = self.tables();
        let threads_layer =
            tables.iter().take_while(|table| table.get("threads").is_none()).count();
        for (layer, table) in tables.iter().enumerate() {
            let Some(entry) = table.get("parallel") else { continue };
            let scheme: Scheme = entry.choice()?;
            let refuse = |what| {
                Err(entry.error(format!("`parallel = \"{scheme}\"` does not apply to {what}")))
            };
            // Of `serial` and several threads, the more specific one holds.
            let clashes = scheme == Scheme::Serial && threads > 1;
            if clashes && layer == threads_layer {
                return refuse(format!("{threads} threads"));
            } else if clashes && layer < threads_layer {
                return Ok((scheme, 1));
            } else if !clashes && search.supports(scheme) {
                return Ok((scheme, threads));
            } else if !clashes && layer < OWN_LAYERS {
                return refuse(format!("the `{search}` search"));
            }
        }
        Ok((Scheme::Serial, threads))
    }
}

/// If both are tables, gives `entry` the names that only `inherited` sets.
fn inherit_names(entry: &mut Entry, inherited: &Entry) {
    if let (Value::Table(own), Value::Table(other)) = (&mut entry.value, &inherited.value) {
        let names: HashSet<_> = own.iter().map(|member| member.key.to_ascii_lowercase()).collect();
        let kept = other.iter().filter(|member| !names.contains(&member.key.to_ascii_lowercase()));
        own.splice(..0, kept.cloned());
    }
}
