//! A plan written back as TOML. What `run.toml` stores can be read without any game's rules or any
//! player's code.

use std::path::{self, Path, PathBuf};

use toml::{Table, Value};

use super::keys::{Role, written_keys};
use super::plan::Plan;
use super::player::PlayerConfig;
use super::players::MAX_PLAYERS;
use super::scaling::Positions;
use super::stored_keys::{StoredKeys, flat};
use super::tournament::{MAX_GAMES, Openings};
use super::values::relative;
use crate::engine::{Engine, RefereeSettings};
use crate::game::GameId;

/// A plan whose paths are as its config wrote them.
pub type StoredPlan = Plan<StoredKeys>;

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
        let StoredKeys(mut keys) = StoredKeys::of(self, game).with_defaults(game);
        for key in ["book", "memory"] {
            if let Some(Value::String(file)) = keys.get_mut(key) {
                *file = absolute(Path::new(file));
            }
        }
        let params = keys.get_mut("params").and_then(Value::as_table_mut);
        for (_, value) in params.into_iter().flatten() {
            if let Value::String(file) = value {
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
                declared.insert("protocol".into(), engine.protocol.name.into());
                declared.insert("setup".into(), engine.setup.clone().into());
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
    if engine.main.is_none() {
        keys.insert("dir".into(), absolute(&engine.folder()).into());
    }
    if let Some(submission) = engine.submission_path() {
        keys.insert("submission".into(), absolute(&submission).into());
    }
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
