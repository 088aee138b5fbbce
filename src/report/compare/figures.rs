//! Each run's figures, and how they differ from the first run's.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::error::Result;
use crate::game::GameId;
use crate::named::named_enum;
use crate::report::summary::{Summary, TournamentSummary};
use crate::results::{GameRow, ScalingRow};
use crate::stats::{Estimate, Scale, Timings, positive_mean, speedup};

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
        /// A parallel set-up's speed-up.
        Speedup = "speedup",
    }
}

impl Measure {
    /// Whether two runs are compared by a ratio, and not by a difference.
    pub fn is_ratio(self) -> bool {
        !matches!(self, Self::PairingElo | Self::Elo | Self::Regret)
    }
}

/// One measure of one player, pairing or set-up, in every run.
pub struct Line {
    pub game: GameId,
    pub measure: Measure,
    pub subject: String,
    /// By run, if it has the figure.
    pub values: Vec<Option<Estimate>>,
    /// By run: its difference from the first run, or its ratio to it, if they can be compared.
    pub changes: Vec<Option<Estimate>>,
}

impl Line {
    /// Whether the interval of the change in `run` leaves out no change.
    pub fn differs_in(&self, run: usize) -> bool {
        let same = if self.measure.is_ratio() { 1.0 } else { 0.0 };
        self.changes[run].is_some_and(|change| change.excludes(same))
    }
}

/// One figure in one run.
struct Measured {
    estimate: Estimate,
    /// Of a timed search: its times in each position.
    times: BTreeMap<String, Vec<f64>>,
}

type Key = (GameId, Measure, String);

/// Every figure that some run has, by game and measure, and then in the order of the runs.
pub fn lines(runs: &[Summary]) -> Result<Vec<Line>> {
    let (mut places, mut table) = (HashMap::new(), Vec::<(Key, Vec<Option<Measured>>)>::new());
    let mut orders = HashMap::new();
    for (index, run) in runs.iter().enumerate() {
        let strength = run.tournaments.iter().flat_map(|it| strength(run, it, &mut orders));
        let plain = strength.chain(effort(run)?).chain(speedups(run));
        let plain =
            plain.map(|(key, estimate)| (key, Measured { estimate, times: BTreeMap::new() }));
        for (key, measured) in plain.chain(search_times(run)?) {
            if measured.estimate != Estimate::default() {
                let place = *places.entry(key.clone()).or_insert(table.len());
                if place == table.len() {
                    table.push((key, runs.iter().map(|_| None).collect()));
                }
                table[place].1[index] = Some(measured);
            }
        }
    }
    table.sort_by_key(|((game, measure, _), _)| (*game, *measure));

    let games = runs[0].tournaments.iter().map(|tournament| tournament.game);
    let all = games.flat_map(|game| (1..runs.len()).map(move |run| (run, game)));
    let on_one_scale: Vec<_> =
        all.filter(|&(run, it)| share_a_scale(&runs[0], &runs[run], it)).collect();
    let line = |((game, measure, subject), all): (Key, Vec<Option<Measured>>)| {
        let change = |run: usize| {
            let comparable = measure != Measure::Elo || on_one_scale.contains(&(run, game));
            let (own, first) = all[run].as_ref().zip(all[0].as_ref())?;
            Some(change(measure, own, first))
                .filter(|it| run > 0 && comparable && it.value.is_some())
        };
        let values = all.iter().map(|it| Some(it.as_ref()?.estimate)).collect();
        Line { game, measure, subject, values, changes: (0..runs.len()).map(change).collect() }
    };
    Ok(table.into_iter().map(line).collect())
}

/// Whether ratings in `game` are measured from the same zero, among the same players.
fn share_a_scale(one: &Summary, other: &Summary, game: GameId) -> bool {
    let scale = |run: &Summary| {
        let tournament = run.tournament(game).filter(|it| it.ratings.scale == Scale::Common)?;
        let rated = tournament.standings.iter().filter(|it| it.rating.value.is_some());
        let names: BTreeSet<String> = rated.map(|it| run.players.name(it.id).into()).collect();
        Some((names, run.manifest.plan.tournament.as_ref().and_then(|it| it.anchor.clone())))
    };
    scale(one).is_some_and(|scale_of_one| Some(scale_of_one) == scale(other))
}

fn change(measure: Measure, own: &Measured, first: &Measured) -> Estimate {
    // Positions differ far more than runs do, so those that both runs timed are paired.
    let shared = own.times.iter().filter_map(|(position, times)| {
        Some(Timings { baseline: times.clone(), candidate: first.times.get(position)?.clone() })
    });
    match shared.collect::<Vec<_>>() {
        shared if 2 * shared.len() > own.times.len() => speedup(&shared),
        _ if measure.is_ratio() => own.estimate.over(&first.estimate),
        _ => own.estimate.minus(&first.estimate),
    }
}

/// Ratings, leads and regrets. `orders` has each pairing's names as the first run to have it gave them.
fn strength(
    run: &Summary,
    tournament: &TournamentSummary,
    orders: &mut HashMap<BTreeSet<String>, String>,
) -> Vec<(Key, Estimate)> {
    let (game, mut figures) = (tournament.game, Vec::new());
    for pairing in &tournament.pairings {
        let names = pairing.players.map(|id| run.players.name(id).to_owned());
        let own = names.join(" v ");
        let subject = orders.entry(names.into()).or_insert_with(|| own.clone());
        let outcomes = if *subject == own { pairing.outcomes } else { pairing.outcomes.reversed() };
        figures.push(((game, Measure::PairingElo, subject.clone()), outcomes.elo()));
    }
    for standing in &tournament.standings {
        let key = |measure| (game, measure, run.players.name(standing.id).to_owned());
        figures.push((key(Measure::Elo), standing.rating));
        figures.push((key(Measure::Regret), standing.grades.regret()));
    }
    figures
}

/// Time and nodes over the same turns as in the standings. The turns from one opening are not
/// independent, so the intervals take each iteration as one observation.
fn effort(run: &Summary) -> Result<Vec<(Key, Estimate)>> {
    const MEASURES: [Measure; 3] = [Measure::TurnMs, Measure::TurnNodes, Measure::NodesPerSecond];
    let mut games = HashMap::new();
    for row in run.folder.games()? {
        let Some(row) = Some(row?).filter(GameRow::counts) else { continue };
        let has_standings = run.tournament(row.game).is_some_and(|it| it.has_standings());
        let group =
            if run.manifest.plan.tournament.is_some() { row.iteration } else { row.game_id };
        if row.first != row.second || !has_standings {
            games.insert(row.game_id, (row.game, group));
        }
    }
    let mut sums: BTreeMap<_, BTreeMap<u64, [[f64; 2]; 3]>> = BTreeMap::new();
    for row in run.folder.turns()? {
        let row = row?;
        let Some(&(game, group)) = games.get(&row.game_id) else { continue };
        let (nodes, seconds) = (row.nodes.map(|it| it as f64), row.wall_ms.map(|ms| ms / 1000.0));
        let ratios = [row.wall_ms.zip(Some(1.0)), nodes.zip(Some(1.0)), nodes.zip(seconds)];
        let group = sums.entry((game, row.player)).or_default().entry(group).or_default();
        for ([sum, size], ratio) in group.iter_mut().zip(ratios) {
            let (above, below) = ratio.unwrap_or_default();
            (*sum, *size) = (*sum + above, *size + below);
        }
    }
    let mut figures = Vec::new();
    for ((game, player), groups) in sums {
        for (index, measure) in MEASURES.into_iter().enumerate() {
            let mean = positive_mean(groups.values().map(|it| it[index]).filter(|it| it[1] > 0.0));
            figures.push(((game, measure, player.clone()), mean));
        }
    }
    Ok(figures)
}

fn speedups(run: &Summary) -> impl Iterator<Item = (Key, Estimate)> {
    run.scalings.iter().flat_map(move |scaling| {
        scaling.set_ups.iter().filter(|it| !it.is_serial()).map(move |it| {
            let name = run.players.name(it.player);
            let subject = set_up([name, it.search.name(), it.scheme.name()], it.depth, it.threads);
            ((scaling.game, Measure::Speedup, subject), it.speedup)
        })
    })
}

fn search_times(run: &Summary) -> Result<Vec<(Key, Measured)>> {
    let mut set_ups: BTreeMap<_, BTreeMap<String, Vec<f64>>> = BTreeMap::new();
    for row in run.folder.scaling()? {
        let ScalingRow {
            game, player, search, depth, parallel, threads, position, wall_ms, ..
        } = row?;
        if wall_ms > 0.0 {
            let times = set_ups.entry((game, player, search, depth, parallel, threads));
            times.or_default().entry(position).or_default().push(wall_ms);
        }
    }
    let mut figures = Vec::new();
    for ((game, player, search, depth, scheme, threads), times) in set_ups {
        let subject = set_up([&player, search.name(), scheme.name()], depth, threads);
        let estimate = positive_mean(times.values().map(|it| [it.iter().sum(), it.len() as f64]));
        figures.push(((game, Measure::SearchMs, subject), Measured { estimate, times }));
    }
    Ok(figures)
}

/// Such as `Drake pvs depth=6 ybw threads=2`.
fn set_up([player, search, scheme]: [&str; 3], depth: Option<u8>, threads: usize) -> String {
    let depth = depth.map(|depth| format!(" depth={depth}")).unwrap_or_default();
    format!("{player} {search}{depth} {scheme} threads={threads}")
}
