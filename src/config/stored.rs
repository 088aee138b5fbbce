//! A plan written back as TOML. What `run.toml` stores can be read without any game's rules or any
//! player's code.

use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::keys::{KEYS, Role, Taker, weight_names, written_keys};
use super::plan::Plan;
use super::player::PlayerConfig;
use super::players::MAX_PLAYERS;
use super::scaling::Positions;
use super::tournament::{MAX_GAMES, Openings};
use super::values::{parse_clock, relative};
use crate::engine::{Engine, RefereeSettings};
use crate::game::GameId;
use crate::search::Algorithm;

/// A plan whose paths are as its config wrote them.
pub type StoredPlan = Plan<StoredKeys>;

/// The keys that apply to one player in one game, with every default filled in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoredKeys(pub Table);

impl StoredKeys {
    /// The keys that limit a player's thinking.
    pub const LIMITS: [&str; 4] = ["depth", "nodes", "movetime", "clock"];

    /// The value of each of [`StoredKeys::LIMITS`].
    pub fn limits(&self) -> [Option<&Value>; 4] {
        Self::LIMITS.map(|key| self.0.get(key))
    }

    /// The size of a value that is a number, a time or a clock, and then a clock's increment.
    /// Times are in nanoseconds.
    pub fn amount(text: &str) -> Option<[f64; 2]> {
        if let Ok(number) = text.replace('_', "").parse::<f64>() {
            return number.is_finite().then_some([number, 0.0]);
        }
        let clock = parse_clock(text)?;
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
        self.text("search")?.parse().ok()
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
        for key in KEYS {
            let is_taken = key.takers.contains(&Taker::Searching) && self.has("search")
                || key.takers.contains(&Taker::AnyEngine) && self.has("command");
            if let Some(Ok(value)) = key.implied.filter(|_| is_taken).map(str::parse::<Value>) {
                keys.entry(key.name).or_insert(value);
            }
        }
        Self(keys)
    }
}

impl Plan {
    /// What `run.toml` keeps. Of a player's weights it has those that differ from its style's.
    pub fn stored(&self) -> StoredPlan {
        let mut plan = self.map_players(|name, game, player| {
            let role =
                Role { timed_with_table: self.times_with_table(name), ..Role::of(player, game) };
            StoredKeys(written_keys(player, &role, &self.base))
        });
        for openings in plan.tournaments_mut().flat_map(|table| table.openings.values_mut()) {
            if let Openings::File(path, _) = openings {
                *path = relative(path, &self.base).into();
            }
        }
        for positions in plan.scaling.iter_mut().flat_map(|table| table.positions.values_mut()) {
            if let Positions::File(path) = positions {
                *path = relative(path, &self.base).into();
            }
        }
        Plan { base: PathBuf::new(), ..plan }
    }

    /// The config that gives this plan and relies on no default.
    pub fn to_table(&self) -> Table {
        let plan = self.stored().map_players(|_, game, keys| keys.with_defaults(game));
        Plan { sweeps: Vec::new(), ..plan }.to_table()
    }
}

impl PlayerConfig {
    /// A config that declares this player as `name`, and its `game` if engines have the rules.
    /// The paths are absolute, so that it can be saved in any folder.
    pub(super) fn config(
        &self,
        name: &str,
        game: GameId,
        referee: Option<RefereeSettings>,
    ) -> String {
        let written = written_keys(self, &Role::of(self, game), Path::new(""));
        let StoredKeys(mut keys) = StoredKeys(written).with_defaults(game);
        for key in ["book", "memory"] {
            if let Some(Value::String(file)) = keys.get_mut(key) {
                *file = absolute(Path::new(file));
            }
        }
        if let Some(settings) = self.engine() {
            keys.extend(absolute_keys(&settings.engine, "command"));
        }
        let mut config = Table::new();
        if game.known_rules().is_none() || game.info().rules.is_some() {
            let mut declared = Table::from_iter([("name".into(), game.name().into())]);
            if let Some(rules) = &game.info().rules {
                declared.insert("rules".into(), rules.as_str().into());
                declared.insert("params".into(), game.info().params.clone().into());
            }
            if let Some(RefereeSettings { engine, list_moves, list_rolls, show_board }) = referee {
                declared.extend(absolute_keys(&engine, "referee"));
                for (key, command) in [
                    ("list_moves", list_moves),
                    ("list_rolls", list_rolls),
                    ("show_board", show_board),
                ] {
                    declared.extend(command.map(|command| (key.into(), command.into())));
                }
                let stall = humantime::format_duration(engine.stall);
                declared.insert("stall".into(), stall.to_string().into());
            }
            config.insert("game".into(), vec![declared].into());
        }
        let player = [("name".into(), name.into()), (game.name().into(), keys.into())];
        config.insert("player".into(), vec![Table::from_iter(player)].into());
        config.to_string()
    }
}

/// The keys that name the files of `engine`, of which `command_key` holds its command.
fn absolute_keys(engine: &Engine, command_key: &str) -> Table {
    let mut command = engine.command.clone();
    // A program that is found on `PATH` keeps its bare name.
    let is_local = |program: &PathBuf| {
        Path::new(&command[0]).components().count() > 1
            || program.starts_with(absolute(&Path::new(".").join(&engine.base)))
    };
    if let Some(program) = engine.program().filter(is_local) {
        command[0] = absolute(&program);
    }
    let mut keys = Table::new();
    keys.insert(command_key.into(), command.into());
    keys.insert("dir".into(), absolute(&engine.folder()).into());
    if !engine.file_patterns.is_empty() {
        let files: Vec<String> = engine.files().iter().map(|(_, file)| absolute(file)).collect();
        keys.insert("files".into(), files.into());
    }
    keys
}

fn absolute(path: &Path) -> String {
    path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string()
}

impl StoredPlan {
    /// Whether a player of the tournament learns.
    pub fn has_learners(&self) -> bool {
        self.entrants().any(|(_, keys)| keys.learns())
    }

    /// The plan with all that `--amend` may change taken out.
    pub fn without_players(&self) -> Self {
        let mut rest = Self { players: Vec::new(), ..self.clone() };
        if let Some(tournament) = &mut rest.tournament {
            tournament.players.clear();
            tournament.challengers = 1;
        }
        if let Some(scaling) = &mut rest.scaling {
            scaling.players.clear();
        }
        rest
    }

    /// Refuses a tournament that no run can have written, and on which a schedule would fail.
    pub fn check(&self) -> Result<(), String> {
        let Some(tournament) = &self.tournament else { return Ok(()) };
        if tournament.players.len() > MAX_PLAYERS
            || !(1..=MAX_GAMES)
                .contains(&tournament.games_per_iteration().saturating_mul(tournament.iterations))
            || tournament.relearn_every == Some(0)
        {
            return Err("`[config.tournament]` has no games, or passes a limit".into());
        }
        tournament.sprt.map_or(Ok(()), |sprt| sprt.check())
    }

    /// The plan as a config that relies on no default.
    pub fn to_table(&self) -> Table {
        Table::try_from(self).expect("the checks keep every value within TOML's range")
    }

    /// In words, every key that decides rows and whose value in `newer` differs from this plan's.
    pub fn differences(&self, newer: &Self) -> Vec<String> {
        let [old, new] = [self, newer].map(Self::flat_keys);
        let added = new.keys().filter(|key| !old.contains_key(*key));
        let mut keys: Vec<_> =
            old.keys().chain(added).filter(|&key| old.get(key) != new.get(key)).collect();
        // A key that came or went is mostly the effect of another that changed.
        keys.sort_by_key(|&key| old.contains_key(key) != new.contains_key(key));
        let shown = |table: &Table, key| table.get(key).map_or("not set".into(), Value::to_string);
        (keys.into_iter())
            .map(|key| format!("`{key}` is {}, but was {}", shown(&new, key), shown(&old, key)))
            .collect()
    }

    /// Every key under its dotted name, such as `player.NAME.GAME.depth`.
    pub fn flat_keys(&self) -> Table {
        // These keys shape only the report.
        let mut plan = Self { sweeps: Vec::new(), report: None, ..self.clone() };
        if let Some(tournament) = &mut plan.tournament {
            tournament.anchor = None;
        }
        for game in &mut plan.engine_games {
            game.show_board = None;
        }
        let mut config = plan.to_table();
        if let Some(listed) = config.get_mut("player") {
            let names = self.players.iter().map(|player| player.name.clone());
            *listed =
                Value::Table(names.zip(listed.as_array().cloned().unwrap_or_default()).collect());
        }
        flat(config)
    }
}

/// `table` with dotted keys in place of its inner tables.
fn flat(table: Table) -> Table {
    let entries = table.into_iter().flat_map(|(key, value)| match value {
        Value::Table(inner) => {
            flat(inner).into_iter().map(|(name, value)| (format!("{key}.{name}"), value)).collect()
        }
        value => vec![(key, value)],
    });
    entries.collect()
}
