//! Each run's figures, and how they differ from the first run's.

use std::collections::{BTreeMap, HashMap};

use super::ratings::RatingChanges;
use crate::game::GameId;
use crate::named::named_enum;
use crate::report::scaling::ScalingSummary;
use crate::report::summary::Summary;
use crate::report::tournament::TournamentSummary;
use crate::report::words::{count, plain};
use crate::stats::{Estimate, Timings, positive_mean, speedup};

named_enum! {
    /// What is measured. The names are those of the columns in a run's own files.
    pub enum Measure as "figure" {
        /// One player's lead over another.
        PairingElo = "pairing_elo",
        /// A player's rating.
        Elo = "elo",
        /// The points that a turn gives away.
        Regret = "mean_regret",
        /// A turn's wall time.
        TurnMs = "mean_turn_ms",
        /// A turn's nodes.
        TurnNodes = "mean_turn_nodes",
        /// Nodes over wall time.
        NodesPerSecond = "nodes_per_second",
        /// A timed search's wall time.
        SearchMs = "mean_wall_ms",
        /// A parallel search's speed-up.
        Speedup = "speedup",
    }
}

impl Measure {
    /// Whether two runs are compared by a ratio, and not by a difference.
    pub fn is_ratio(self) -> bool {
        !matches!(self, Self::PairingElo | Self::Elo | Self::Regret)
    }
}

/// The player, pairing or timed search that a figure is about.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subject {
    /// The name in `compare.csv`, by which the runs' figures are matched.
    pub id: String,
    /// The name in tables and sentences.
    pub words: String,
}

/// One measure of one subject, in every run.
pub struct Line {
    pub game: GameId,
    pub measure: Measure,
    pub subject: Subject,
    /// By run, if it has the figure.
    pub values: Vec<Option<Estimate>>,
    /// By run: the difference from the first run, or the ratio to it, if the two can be compared.
    pub changes: Vec<Option<Estimate>>,
    /// By run: whether the change is that of a rating against the opponents that both runs share.
    pub through_opponents: Vec<bool>,
}

impl Line {
    /// Whether the figure is clearly higher or clearly lower in `run` than in the first run.
    /// `None` if it has not clearly changed.
    pub fn has_risen(&self, run: usize) -> Option<bool> {
        let same = if self.measure.is_ratio() { 1.0 } else { 0.0 };
        let change = self.changes[run].filter(|change| change.excludes(same))?;
        Some(change.low > Some(same))
    }

    /// Whether the change in `run` has an interval, and so can be judged.
    pub fn is_compared(&self, run: usize) -> bool {
        self.changes[run].is_some_and(|change| change.low.or(change.high).is_some())
    }
}

/// One figure in one run.
struct Measured {
    key: (GameId, Measure, Subject),
    estimate: Estimate,
    /// For a timed search, its times in each position.
    times: BTreeMap<String, Vec<f64>>,
}

impl Measured {
    fn new(game: GameId, measure: Measure, subject: Subject, estimate: Estimate) -> Self {
        Self { key: (game, measure, subject), estimate, times: BTreeMap::new() }
    }

    fn change_from(&self, first: &Self) -> Estimate {
        // Positions differ far more than runs do, so those that both runs timed are paired.
        let shared = self.times.iter().filter_map(|(position, times)| {
            Some(Timings { baseline: times.clone(), candidate: first.times.get(position)?.clone() })
        });
        match shared.collect::<Vec<_>>() {
            shared if 2 * shared.len() > self.times.len() => speedup(&shared),
            _ if self.key.1.is_ratio() => self.estimate.over(&first.estimate),
            _ => self.estimate.minus(&first.estimate),
        }
    }
}

impl Subject {
    fn player(name: &str) -> Self {
        Self { id: name.into(), words: plain(name) }
    }

    fn pairing([player, opponent]: [&str; 2]) -> Self {
        Self {
            id: format!("{player} v {opponent}"),
            words: plain(&format!("{player} against {opponent}")),
        }
    }

    fn search([player, search, scheme]: [&str; 3], depth: Option<u8>, threads: usize) -> Self {
        let with_depth =
            |text: &str| depth.map(|depth| format!("{text}{depth}")).unwrap_or_default();
        Self {
            id: format!("{player} {search}{} {scheme} threads={threads}", with_depth(" depth=")),
            words: plain(&format!(
                "{player} ({search}{}, {scheme}, {})",
                with_depth(", depth "),
                count(threads, "thread")
            )),
        }
    }
}

/// Every figure that some run has, by game and measure, and then in the order of the runs.
pub fn lines(runs: &[Summary]) -> Vec<Line> {
    let mut places = HashMap::new();
    let mut table: Vec<Vec<Option<Measured>>> = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let mut figures = Vec::new();
        for tournament in &run.tournaments {
            // A pairing keeps the order that the first run to have it gave its players.
            let is_known =
                |subject| places.contains_key(&(tournament.game, Measure::PairingElo, subject));
            figures.extend(of_tournament(run, tournament, is_known));
        }
        figures.extend(timed_searches(run));
        for measured in figures.into_iter().filter(|figure| figure.estimate != Estimate::default())
        {
            let place = *places.entry(measured.key.clone()).or_insert(table.len());
            if place == table.len() {
                table.push(runs.iter().map(|_| None).collect());
            }
            table[place][index] = Some(measured);
        }
    }
    let mut keys: Vec<_> = places.into_iter().collect();
    keys.sort_by_key(|&((game, measure, _), place)| (game, measure, place));

    let mut ratings = HashMap::new();
    let mut lines = Vec::new();
    for ((game, measure, subject), place) in keys {
        let figures = &table[place];
        let mut changes = vec![None];
        let mut through_opponents = vec![false];
        for run in 1..runs.len() {
            let (change, is_through_opponents) = if measure == Measure::Elo {
                let of_run = || RatingChanges::between(&runs[0], &runs[run], game);
                let ratings = ratings.entry((run, game)).or_insert_with(of_run);
                (ratings.by_player.get(&subject.id).copied(), ratings.through_opponents)
            } else {
                let both = figures[run].as_ref().zip(figures[0].as_ref());
                (both.map(|(own, first)| own.change_from(first)), false)
            };
            // A sequential test stops at an extreme score, which the intervals do not allow for.
            let is_biased = matches!(measure, Measure::Elo | Measure::PairingElo)
                && (runs[0].is_sequential_test() || runs[run].is_sequential_test());
            let change = change.map(|change| match is_biased {
                true => Estimate { value: change.value, ..Estimate::default() },
                false => change,
            });
            changes.push(change.filter(|change| *change != Estimate::default()));
            through_opponents.push(is_through_opponents);
        }
        let values = figures.iter().map(|figure| Some(figure.as_ref()?.estimate)).collect();
        lines.push(Line { game, measure, subject, values, changes, through_opponents });
    }
    lines
}

/// Leads, ratings, regrets and costs. A pairing is turned round if it `is_known` that way.
fn of_tournament(
    run: &Summary,
    tournament: &TournamentSummary,
    is_known: impl Fn(Subject) -> bool,
) -> Vec<Measured> {
    let game = tournament.game;
    let subject = |players: [_; 2]| Subject::pairing(players.map(|id| run.players.name(id)));
    let mut figures = Vec::new();
    for &pairing in &tournament.pairings {
        let reversed = pairing.reversed();
        let pairing = if is_known(subject(reversed.players)) { reversed } else { pairing };
        let elo = pairing.outcomes.elo();
        figures.push(Measured::new(game, Measure::PairingElo, subject(pairing.players), elo));
    }
    for standing in &tournament.standings {
        let player = Subject::player(run.players.name(standing.id));
        let regret = standing.grades.regret();
        let regret = Estimate { low: regret.low.map(|low| low.max(0.0)), ..regret };
        let [turn_ms, turn_nodes, nodes_per_second] = standing.costs();
        for (measure, estimate) in [
            (Measure::Elo, standing.rating),
            (Measure::Regret, regret),
            (Measure::TurnMs, turn_ms),
            (Measure::TurnNodes, turn_nodes),
            (Measure::NodesPerSecond, nodes_per_second),
        ] {
            figures.push(Measured::new(game, measure, player.clone(), estimate));
        }
    }
    figures
}

/// The mean time of each configuration, and the speed-up of each parallel one.
fn timed_searches(run: &Summary) -> Vec<Measured> {
    let mut figures = Vec::new();
    for ScalingSummary { game, configurations, positions, .. } in &run.scalings {
        for configuration in configurations {
            let key = configuration.key;
            let names = [run.players.name(key.player), key.search.name(), key.scheme.name()];
            let subject = Subject::search(names, key.depth, key.threads);
            if !configuration.is_serial() {
                let speedup = configuration.speedup();
                figures.push(Measured::new(*game, Measure::Speedup, subject.clone(), speedup));
            }
            let times = configuration.times();
            let times: BTreeMap<String, Vec<f64>> =
                times.map(|(number, times)| (positions[number].clone(), times)).collect();
            let sums = times.values().map(|repeats| [repeats.iter().sum(), repeats.len() as f64]);
            let mean = Measured::new(*game, Measure::SearchMs, subject, positive_mean(sums));
            figures.push(Measured { times, ..mean });
        }
    }
    figures
}
