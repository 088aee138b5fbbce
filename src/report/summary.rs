//! Every figure of a results folder, computed in one pass over each file.

use std::collections::BTreeMap;

use super::ladder::Ladders;
use super::players::{PlayerId, PlayerList};
use super::privacy::Privacy;
use super::replay::Samples;
use super::scaling::{Configuration, ScalingSummary, read_simulated, read_timed};
use super::tournament::{TournamentSummary, read_tournaments};
use crate::config::{ReportSettings, StoredKeys};
use crate::error::Result;
use crate::game::GameId;
use crate::player::Termination;
use crate::results::{Folder, Manifest};

/// What the topics of a report are made from.
pub struct Summary {
    /// For a topic that reads a file of its own.
    pub folder: Folder,
    pub manifest: Manifest,
    pub settings: ReportSettings,
    /// What a warning, a reason or a key must pass through before it is shown.
    pub privacy: Privacy,
    pub players: PlayerList,
    /// The tournament, game by game.
    pub tournaments: Vec<TournamentSummary>,
    /// How many rows of `games.csv` have no result, by game and cause.
    pub without_result: BTreeMap<(GameId, Termination), u64>,
    /// The games that the page replays.
    pub samples: Samples,
    /// The scaling experiment, game by game.
    pub scalings: Vec<ScalingSummary>,
    /// The scaling experiment on simulated cores, game by game.
    pub simulations: Vec<ScalingSummary>,
    /// The standings before each amendment. Only a run's own report reads them.
    pub ladders: Ladders,
}

impl Summary {
    /// Reads the run in `folder`. The settings that `flags` has replace those of its config.
    pub fn read(folder: Folder, flags: &ReportSettings) -> Result<Self> {
        let manifest = folder.manifest.clone();
        let settings = manifest.plan.report.clone().unwrap_or_default().with(flags);
        let mut players = PlayerList::of(&manifest.plan);
        let mut without_result = BTreeMap::new();
        let mut samples = Samples::default();
        let tournaments =
            read_tournaments(&folder, &mut players, &mut without_result, &mut samples)?;
        let scalings = read_timed(&folder, &mut players)?;
        let simulations = read_simulated(&folder, &mut players)?;
        Ok(Self {
            folder,
            privacy: Privacy::new([&manifest], settings.private),
            manifest,
            settings,
            players,
            tournaments,
            without_result,
            samples,
            scalings,
            simulations,
            ladders: Ladders::default(),
        })
    }

    /// The tournament in `game`, if any of its games has a result.
    pub fn tournament(&self, game: GameId) -> Option<&TournamentSummary> {
        self.tournaments.iter().find(|tournament| tournament.game == game)
    }

    /// The scaling experiment in `game`, if any search was timed.
    pub fn scaling(&self, game: GameId) -> Option<&ScalingSummary> {
        self.scalings.iter().find(|scaling| scaling.game == game)
    }

    /// The scaling experiment on simulated cores in `game`, if there was one.
    pub fn simulation(&self, game: GameId) -> Option<&ScalingSummary> {
        self.simulations.iter().find(|simulated| simulated.game == game)
    }

    /// The keys that a player had in `game`, if the config entered it.
    pub fn keys(&self, player: PlayerId, game: GameId) -> Option<&StoredKeys> {
        self.manifest.plan.settings(self.players.name(player), game)
    }

    /// The cores that the run could use, if it is known; the fewest, if machines differ.
    pub fn cores(&self) -> Option<usize> {
        self.manifest.machines.iter().map(|machine| machine.cores).min().filter(|&cores| cores > 0)
    }

    /// Whether a debug build took any of the times.
    pub fn has_debug_build(&self) -> bool {
        self.manifest.machines.iter().any(|machine| machine.build == "debug")
    }

    /// Whether a sequential test decides when the run stops.
    pub fn is_sequential_test(&self) -> bool {
        self.tournaments.iter().any(|tournament| tournament.test.is_some())
    }

    /// Whether that many threads had to share cores.
    pub fn oversubscribes(&self, threads: usize) -> bool {
        self.cores().is_some_and(|cores| threads > cores)
    }

    /// Among one scheme's configurations, the parallel one with the most threads that fit the
    /// cores, or else the one with the fewest.
    pub fn most_threads<'a>(&self, scheme: &'a [Configuration]) -> Option<&'a Configuration> {
        let mut parallel = scheme.iter().filter(|each| each.key.threads > 1);
        let fitting = parallel.clone().rfind(|each| !self.oversubscribes(each.key.threads));
        fitting.or_else(|| parallel.next())
    }
}
