//! One way to search, over all its positions and repeats, and against the serial search.

use std::collections::BTreeMap;

use crate::config::OrEngine;
use crate::player::SearchName;
use crate::report::players::PlayerId;
use crate::report::words::count;
use crate::results::ScalingRow;
use crate::search::{Algorithm, Scheme};
use crate::stats::{Estimate, Mean, Timings, count_outliers, geometric_mean, median, speedup};

/// What tells a configuration from the others of its game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConfigurationKey {
    pub player: PlayerId,
    pub search: SearchName,
    /// `None` for a search that is timed to a number of nodes.
    pub depth: Option<u8>,
    pub scheme: OrEngine<Scheme>,
    pub threads: usize,
}

/// A player's search at one depth, with one scheme and number of threads.
#[derive(Debug, Clone)]
pub struct Configuration {
    pub key: ConfigurationKey,
    /// The player and the search, as far as the experiment has several. It may be empty.
    pub searcher: String,
    /// The number of searches that were timed.
    pub timed: usize,
    /// The searches that did not get their cores, which are in no figure.
    pub starved: usize,
    /// The timings that are far from the other repeats of the same search.
    pub outliers: usize,
    pub mean_ms: Mean,
    /// The geometric mean over positions of the median time. The speed-up is the ratio of two of
    /// these, so tables and charts show this time and not the mean.
    pub typical_ms: Option<f64>,
    pub nodes: Mean,
    pub cpu_percent: Mean,
    pub busy_percent: Mean,
    pub versus_serial: VersusSerial,
    /// The speed-up over the first player and search, at the same depth, scheme and threads.
    pub versus_first: Estimate,
    /// By position: the timings that count.
    positions: BTreeMap<usize, Vec<TimedSearch>>,
    /// By position: the nodes of the first search. On one thread, no other work changes them.
    pub(super) first_nodes: BTreeMap<usize, Option<f64>>,
}

/// How a configuration compares with the serial search of the same positions.
#[derive(Debug, Clone, Default)]
pub struct VersusSerial {
    pub speedup: Estimate,
    /// The nodes over the serial search's, less one.
    pub node_overhead: Option<f64>,
    pub losses: Option<Losses>,
    /// The searches that have a serial one to compare with.
    pub compared: u64,
    /// The compared searches that returned another value or turn.
    pub differing: u64,
}

/// Percentages of all the threads' time. With the efficiency they add up to 100; a negative one
/// is a gain.
#[derive(Debug, Clone, Copy)]
pub struct Losses {
    pub extra_nodes: f64,
    pub idle: f64,
    pub slower_nodes: f64,
}

#[derive(Debug, Clone)]
struct TimedSearch {
    nodes: Option<f64>,
    wall_ms: f64,
    busy_percent: Option<f64>,
    answer: (String, Option<f64>),
}

impl Configuration {
    /// Sums up the configuration's `rows`, each of which comes with the number of its position.
    pub(super) fn new(
        key: ConfigurationKey,
        searcher: String,
        rows: Vec<(usize, ScalingRow)>,
    ) -> Self {
        let mut configuration = Self {
            key,
            searcher,
            timed: rows.len(),
            starved: rows.iter().filter(|(_, row)| !row.had_its_cores()).count(),
            outliers: 0,
            mean_ms: Mean::default(),
            typical_ms: None,
            nodes: Mean::default(),
            cpu_percent: Mean::default(),
            busy_percent: Mean::default(),
            versus_serial: VersusSerial::default(),
            versus_first: Estimate::default(),
            positions: BTreeMap::new(),
            first_nodes: BTreeMap::new(),
        };
        for (position, row) in rows {
            configuration.add(position, row);
        }
        let mut times: Vec<Vec<f64>> = configuration.times().map(|(_, times)| times).collect();
        configuration.outliers = count_outliers(&times);
        configuration.typical_ms = geometric_mean(times.iter_mut().map(|times| median(times)));
        configuration
    }

    /// The number of each position that has timings that count, with those timings.
    pub fn times(&self) -> impl Iterator<Item = (usize, Vec<f64>)> {
        let all = self.positions.iter().map(|(&number, repeats)| (number, measured_times(repeats)));
        all.filter(|(_, times)| !times.is_empty())
    }

    pub fn is_serial(&self) -> bool {
        self.key.scheme == Scheme::Serial
    }

    /// Whether the configuration has to return the serial search's value and turn.
    pub fn is_exact(&self) -> bool {
        self.key.scheme != Scheme::Lazy
            && matches!(self.key.search, SearchName::BuiltIn(search) if search != Algorithm::Uct)
    }

    /// Whether there are no figures, because most searches did not get their cores. The few lucky
    /// ones would be no fair sample.
    pub fn is_withheld(&self) -> bool {
        2 * self.starved > self.timed
    }

    pub fn speedup(&self) -> Estimate {
        self.versus_serial.speedup
    }

    pub fn efficiency(&self) -> Option<f64> {
        Some(self.speedup().value? / self.key.threads as f64)
    }

    /// The player or the search, such as `pvs`.
    pub fn searcher_label(&self) -> String {
        if self.searcher.is_empty() { self.key.search.to_string() } else { self.searcher.clone() }
    }

    /// The scheme, after the player and search if those differ, such as `Drake ybw`.
    pub fn scheme_label(&self) -> String {
        format!("{} {}", self.searcher, self.key.scheme).trim_start().into()
    }

    /// Such as `serial` or `Drake ybw on 2 threads`.
    pub fn label(&self) -> String {
        match self.is_serial() {
            true => self.scheme_label(),
            false => format!("{} on {}", self.scheme_label(), count(self.key.threads, "thread")),
        }
    }

    pub(super) fn against_serial(&self, serial: &Self) -> VersusSerial {
        let mut result = VersusSerial { speedup: self.speedup_over(serial), ..Default::default() };
        let mut work = Mean::default();
        for (own, theirs) in self.shared_positions(serial) {
            work.add_ratio(mean_nodes(own), mean_nodes(theirs));
            result.compared += own.len() as u64;
            result.differing +=
                own.iter().filter(|search| search.answer != theirs[0].answer).count() as u64;
        }
        result.node_overhead = work.get().map(|ratio| ratio - 1.0);
        result.losses = self.losses(serial, result.speedup).filter(|_| !self.is_serial());
        result
    }

    pub(super) fn speedup_over(&self, other: &Self) -> Estimate {
        if self.key == other.key && !self.is_withheld() {
            return Estimate::around(1.0, 0.0);
        }
        let timings = self.shared_positions(other).filter_map(|(own, theirs)| {
            let [candidate, baseline] = [own, theirs].map(measured_times);
            (!baseline.is_empty() && !candidate.is_empty())
                .then_some(Timings { baseline, candidate })
        });
        speedup(&timings.collect::<Vec<_>>())
    }

    fn add(&mut self, position: usize, row: ScalingRow) {
        let nodes = row.nodes.map(|nodes| nodes as f64);
        self.first_nodes.entry(position).or_insert(nodes);
        if !row.had_its_cores() || self.is_withheld() {
            return;
        }
        let ScalingRow { wall_ms, cpu_percent, busy_percent, turn, value, .. } = row;
        self.mean_ms.add(Some(wall_ms));
        self.nodes.add(nodes);
        self.cpu_percent.add_share(cpu_percent, Some(wall_ms));
        self.busy_percent.add_share(busy_percent, Some(wall_ms));
        let search = TimedSearch { nodes, wall_ms, busy_percent, answer: (turn, value) };
        self.positions.entry(position).or_default().push(search);
    }

    /// This configuration's timings and the other's, for each position that both have.
    fn shared_positions<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a [TimedSearch], &'a [TimedSearch])> {
        let both =
            |(place, own): (_, &'a Vec<_>)| Some((&own[..], &other.positions.get(place)?[..]));
        self.positions.iter().filter_map(both)
    }

    /// Efficiency is the product of the busy share, the share of nodes that the serial search needs
    /// too, and the speed of a node against a serial one. Each is averaged as the speed-up is.
    fn losses(&self, serial: &Self, speedup: Estimate) -> Option<Losses> {
        let middle = |all: &[TimedSearch], figure: fn(&TimedSearch) -> Option<f64>| {
            Some(median(&mut all.iter().map(figure).collect::<Option<Vec<_>>>()?))
        };
        let mut busy = Vec::new();
        let mut needed = Vec::new();
        for (own, theirs) in self.shared_positions(serial) {
            busy.push(middle(own, |search| search.busy_percent)?);
            needed
                .push(middle(theirs, |search| search.nodes)? / middle(own, |search| search.nodes)?);
        }
        let busy = geometric_mean(busy)?;
        let needed = geometric_mean(needed)?;
        Some(Losses {
            idle: 100.0 - busy,
            extra_nodes: busy * (1.0 - needed),
            slower_nodes: busy * needed - 100.0 * speedup.value? / self.key.threads as f64,
        })
    }
}

fn mean_nodes(repeats: &[TimedSearch]) -> Option<f64> {
    let mut mean = Mean::default();
    for search in repeats {
        mean.add(search.nodes);
    }
    mean.get()
}

/// A time below the clock's resolution gives no ratio, and is left out.
fn measured_times(repeats: &[TimedSearch]) -> Vec<f64> {
    repeats.iter().map(|search| search.wall_ms).filter(|&ms| ms > 0.0).collect()
}
