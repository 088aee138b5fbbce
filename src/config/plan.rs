//! A checked config, with every default filled in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::each::Unmatched;
use super::engine_game::EngineGame;
use super::player::PlayerConfig;
use super::report::ReportSettings;
use super::scaling::{Positions, Scaling};
use super::sweep::Sweep;
use super::tournament::{Format, Openings, Tournament};
use super::tuning::Tuning;
use super::values::relative;
use crate::engine::RefereeSettings;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::player::{Book, Learning};

/// The largest seed: TOML has no larger integer.
pub const MAX_SEED: u64 = i64::MAX as u64;

/// Everything that decides a run's rows. `P` is one player in one game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default = "Plan::unscheduled")]
pub struct Plan<P = PlayerConfig> {
    /// The source of every random choice.
    pub seed: u64,
    /// The games whose rules live in engines.
    #[serde(rename = "game", skip_serializing_if = "Vec::is_empty")]
    pub engine_games: Vec<EngineGame>,
    /// The players of every experiment, in the config's order.
    #[serde(rename = "player")]
    pub players: Vec<Player<P>>,
    /// The games to play.
    pub tournament: Option<Tournament>,
    /// The searches to time.
    pub scaling: Option<Scaling>,
    /// Which players were made by a `sweep`.
    #[serde(rename = "sweep", skip_serializing_if = "Vec::is_empty")]
    pub sweeps: Vec<Sweep>,
    /// How the report looks, which has no effect on the rows.
    pub report: Option<ReportSettings>,
    /// The numbers to tune.
    pub tuning: Option<Tuning>,
    /// The config's folder. Every path in the plan has been joined to it.
    #[serde(skip)]
    pub base: PathBuf,
    /// The random openings whose length is left to [`Plan::choose_opening_turns`], each as an index
    /// into [`Plan::tournaments`] and a game.
    #[serde(skip)]
    pub unset_openings: Vec<(usize, GameId)>,
    /// What seems to have been handed in, but no `each` matches.
    #[serde(skip)]
    pub unmatched: Vec<Unmatched>,
}

/// A named player.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Player<P = PlayerConfig> {
    /// A name that no other player has in any letter case.
    pub name: String,
    /// The player's keys for each game that it takes part in.
    #[serde(flatten)]
    pub settings: BTreeMap<GameId, P>,
}

impl<P> Plan<P> {
    /// The plan of games that no config scheduled: imported ones, or those played by hand.
    pub fn unscheduled() -> Self {
        Self {
            seed: 1,
            engine_games: Vec::new(),
            players: Vec::new(),
            tournament: None,
            scaling: None,
            sweeps: Vec::new(),
            report: None,
            tuning: None,
            base: PathBuf::new(),
            unset_openings: Vec::new(),
            unmatched: Vec::new(),
        }
    }

    /// This plan, with what `convert` makes of each name, game and player.
    pub(super) fn map_players<Q>(&self, convert: impl Fn(&str, GameId, &P) -> Q) -> Plan<Q> {
        let player = |Player { name, settings }: &Player<P>| Player {
            name: name.clone(),
            settings: settings
                .iter()
                .map(|(&game, keys)| (game, convert(name, game, keys)))
                .collect(),
        };
        Plan {
            seed: self.seed,
            engine_games: self.engine_games.clone(),
            players: self.players.iter().map(player).collect(),
            tournament: self.tournament.clone(),
            scaling: self.scaling.clone(),
            sweeps: self.sweeps.clone(),
            report: self.report.clone(),
            tuning: self.tuning.clone(),
            base: self.base.clone(),
            unset_openings: Vec::new(),
            unmatched: Vec::new(),
        }
    }

    /// Whether a config scheduled anything, unlike the games that are imported or played by hand.
    pub fn has_experiments(&self) -> bool {
        self.tournament.is_some() || self.scaling.is_some() || self.tuning.is_some()
    }

    /// The tournament, and the conditions under which tuning plays its games.
    pub fn tournaments(&self) -> impl Iterator<Item = &Tournament> {
        self.tournament.iter().chain(self.tuning.iter().map(|tuning| &tuning.conditions))
    }

    pub(super) fn tournaments_mut(&mut self) -> impl Iterator<Item = &mut Tournament> {
        self.tournament
            .iter_mut()
            .chain(self.tuning.iter_mut().map(|tuning| &mut tuning.conditions))
    }

    /// The games in which the player called `name` takes part in an experiment.
    pub(super) fn games_of(&self, name: &str) -> BTreeSet<GameId> {
        let played = self.tournaments().map(|table| (&table.players, &table.games));
        let timed = self.scaling.iter().map(|table| (&table.players, &table.games));
        let own =
            played.chain(timed).filter(|(players, _)| players.iter().any(|player| player == name));
        own.flat_map(|(_, games)| games).copied().collect()
    }

    /// Whether the scaling experiment times the player called `name` with a search that has a table.
    pub(super) fn times_with_table(&self, name: &str) -> bool {
        self.scaling.as_ref().is_some_and(|scaling| {
            scaling.players.iter().any(|player| player == name)
                && scaling.searches.iter().any(|search| search.uses_table())
        })
    }

    /// The keys of the player called `name`, if it takes part in `game`.
    pub fn settings(&self, name: &str, game: GameId) -> Option<&P> {
        self.players.iter().find(|player| player.name == name)?.settings.get(&game)
    }

    /// [`Plan::settings`] of a player that has to take part in `game`.
    pub fn player_in(&self, name: &str, game: GameId) -> Result<&P> {
        self.settings(name, game)
            .ok_or_else(|| Error::Input(format!("`{name}` takes no part in {game} in this run")))
    }

    /// The name and keys of every player in each game of the tournament.
    pub fn entrants(&self) -> impl Iterator<Item = (&str, &P)> {
        let entries = self.tournament.iter().flat_map(|tournament| {
            let in_games = |name| tournament.games.iter().map(move |&game| (name, game));
            tournament.players.iter().map(String::as_str).flat_map(in_games)
        });
        entries.filter_map(|(name, game)| Some((name, self.settings(name, game)?)))
    }

    /// The files of openings and of scaling positions.
    pub fn position_files(&self) -> Vec<&PathBuf> {
        let openings = self.tournaments().flat_map(|tournament| tournament.openings.values());
        let openings = openings.filter_map(|openings| match openings {
            Openings::File(path, _) => Some(path),
            Openings::Random(_) => None,
        });
        let positions = self.scaling.iter().flat_map(|scaling| scaling.positions.values());
        let positions = positions.filter_map(|positions| match positions {
            Positions::File(path) => Some(path),
            Positions::Seeded(_) => None,
        });
        openings.chain(positions).collect()
    }

    /// A file's name as the config wrote it, which is the same wherever the config is copied.
    pub fn name_of(&self, path: &Path) -> String {
        relative(path, &self.base)
    }
}

impl Plan {
    /// The referee engine of `game`, if it has one.
    pub fn referee(&self, game: GameId) -> Option<RefereeSettings> {
        let declared = self.engine_games.iter().find(|declared| declared.name == game.name())?;
        declared.referee_in(&self.base)
    }

    /// Each game that has a referee engine, with that engine.
    pub fn referees(&self) -> impl Iterator<Item = (GameId, RefereeSettings)> {
        GameId::all().into_iter().filter_map(|game| Some((game, self.referee(game)?)))
    }

    /// Takes these players out of every experiment, or says what that would leave undone.
    pub fn leave_out(&mut self, names: &[String]) -> std::result::Result<(), &'static str> {
        let stays = |name: &String| !names.contains(name);
        if self.tuning.as_ref().is_some_and(|tuning| !stays(&tuning.player)) {
            return Err("leaves no player to tune");
        }
        self.players.retain(|player| stays(&player.name));
        if let Some(tournament) = &mut self.tournament {
            if tournament.format == Format::Gauntlet {
                let challengers = tournament.players.iter().take(tournament.challengers);
                tournament.challengers = challengers.filter(|name| stays(name)).count();
            }
            tournament.players.retain(stays);
            tournament.anchor.take_if(|name| !stays(name));
            if tournament.games_per_iteration() == 0
                || tournament.sprt.is_some() && tournament.players.len() < 2
            {
                return Err("leaves no game to play");
            }
        }
        if let Some(scaling) = &mut self.scaling {
            scaling.players.retain(stays);
            if scaling.players.is_empty() {
                return Err("leaves no search to time");
            }
        }
        Ok(())
    }

    /// How the player called `name` learns in `game`, if it does.
    pub fn learning(&self, name: &str, game: GameId) -> Option<&Learning> {
        self.settings(name, game)?.learning()
    }

    /// The name and keys of every learner in each game of the tournament.
    pub fn learners(&self) -> impl Iterator<Item = (&str, &Learning)> {
        self.entrants().filter_map(|(name, player)| Some((name, player.learning()?)))
    }

    /// Whether `path` is a file of openings that may be too large to read whole.
    pub fn reads_in_part(&self, path: &Path) -> bool {
        let mut openings = self.tournaments().flat_map(|tournament| &tournament.openings);
        openings.any(|(game, openings)| {
            matches!(openings, Openings::File(file, _) if file == path)
                && game.large_files().is_some()
        })
    }

    /// Every file that the config names, but for memories, which a run changes.
    pub fn files(&self) -> Vec<&PathBuf> {
        let settings = self.players.iter().flat_map(|player| player.settings.values());
        let books = settings.filter_map(|settings| match &settings.search()?.book {
            Book::File(path, _) => Some(path),
            _ => None,
        });
        books.chain(self.position_files()).collect()
    }
}
