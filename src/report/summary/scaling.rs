//! The scaling experiment: each set-up against the serial search of the same positions.

use std::collections::{BTreeMap, HashMap};

use super::mean::Mean;
use super::player_list::{PlayerId, PlayerList};
use crate::config::OrEngine;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::report::words::count;
use crate::results::{Folder, Row, ScalingRow, SimulatedRow};
use crate::search::{Algorithm, Scheme};
use crate::stats::{Estimate, Timings, count_outliers, geometric_mean, median, speedup};

/// The scaling experiment in one game.
pub struct ScalingSummary {
    pub game: GameId,
    /// By player and search in the config's order, then by depth, scheme and threads.
    pub set_ups: Vec<SetUp>,
    /// How many different positions were timed.
    pub positions: usize,
    /// Whether the set-ups differ in their player, in their search, and in their depth.
    several_players: bool,
    several_searches: bool,
    several_depths: bool,
}

/// A set-up's player, search, depth, scheme and threads.
pub type SetUpKey = (PlayerId, OrEngine<Algorithm>, Option<u8>, OrEngine<Scheme>, usize);

/// One way to search, over all its positions and repeats.
#[derive(Debug, Clone)]
pub struct SetUp {
    pub player: PlayerId,
    pub search: OrEngine<Algorithm>,
    /// None for `uct`, which is timed to a number of nodes.
    pub depth: Option<u8>,
    pub scheme: OrEngine<Scheme>,
    pub threads: usize,
    pub wall_ms: Mean,
    /// The geometric mean over positions of the median time. The speed-up is the ratio of two of
    /// these, so tables and charts show this time and not the mean.
    pub typical_ms: Option<f64>,
    /// How many of its searches were timed, and how many of those did not get their cores.
    pub timed: usize,
    pub starved: usize,
    /// The timings that are far from the other repeats of the same search.
    pub outliers: usize,
    pub nodes: Mean,
    pub cpu_percent: Mean,
    pub busy_percent: Mean,
    pub speedup: Estimate,
    /// Its nodes over the serial search's, less one.
    pub node_overhead: Option<f64>,
    /// Its speed-up over the first player and search, at the same depth, scheme and threads.
    pub versus_first: Estimate,
    pub losses: Option<EfficiencyLosses>,
    /// The searches that could be compared with a serial one, and those whose answer differed.
    pub compared: [u64; 2],
    /// By position: the timings that count.
    positions: BTreeMap<usize, Vec<TimedSearch>>,
    /// By position: the nodes of the first search. On one thread, no other work changes them.
    pub(super) first_nodes: BTreeMap<usize, Option<f64>>,
}

/// Percentages of all the threads' time. With the efficiency they add up to 100; a negative one
/// is a gain.
#[derive(Debug, Clone, Copy)]
pub struct EfficiencyLosses {
    pub extra_nodes: f64,
    pub idle: f64,
    pub slower_nodes: f64,
}

/// One timed search.
#[derive(Debug, Clone)]
struct TimedSearch {
    nodes: Option<f64>,
    wall_ms: f64,
    cpu_percent: Option<f64>,
    busy_percent: Option<f64>,
    had_its_cores: bool,
    answer: (String, Option<f64>),
}

/// The searches that were timed.
pub(super) fn read(folder: &Folder, player_list: &mut PlayerList) -> Result<Vec<ScalingSummary>> {
    let fault = (ScalingRow::FILE, "a row has a negative `wall_ms`, or no `threads`");
    summarise(folder, folder.scaling()?, fault, player_list)
}

/// The searches on simulated cores, as if their simulated times had been measured.
pub(super) fn read_simulated(
    folder: &Folder,
    player_list: &mut PlayerList,
) -> Result<Vec<ScalingSummary>> {
    let fault = (SimulatedRow::FILE, "a row has a negative `simulated_ms`, or no `cores`");
    summarise(folder, folder.simulated()?.map(|row| Ok(row?.as_timing())), fault, player_list)
}

/// A row that cannot be is refused with the name of its `file` and the `cause`.
fn summarise(
    folder: &Folder,
    rows: impl Iterator<Item = Result<ScalingRow>>,
    (file, cause): (&str, &str),
    player_list: &mut PlayerList,
) -> Result<Vec<ScalingSummary>> {
    let plan = folder.manifest.plan.scaling.as_ref();
    let mut positions: BTreeMap<GameId, HashMap<String, usize>> = BTreeMap::new();
    let mut set_ups = BTreeMap::new();
    let listed_players: HashMap<&String, usize> =
        plan.iter().flat_map(|plan| &plan.players).zip(0..).collect();
    for row in rows {
        let row = row?;
        if row.wall_ms < 0.0 || row.threads == 0 {
            return Err(Error::Input(format!("{}: {cause}", folder.path.join(file).display())));
        }
        let player = player_list.enter(&row.player);
        let listed = plan.map(|plan| {
            let player = listed_players.get(&row.player);
            (player, plan.searches.iter().position(|&search| row.search == search))
        });
        let key = (row.game, listed, player, row.search, row.depth, row.parallel, row.threads);
        let known = positions.entry(row.game).or_default();
        let next = known.len();
        let position = *known.entry(row.position.clone()).or_insert(next);
        set_ups.entry(key).or_insert_with(|| SetUp::new(player, &row)).add(position, row);
    }
    for set_up in set_ups.values_mut() {
        set_up.leave_out_starved();
    }

    let scaling = |(&game, positions): (&GameId, &HashMap<_, _>)| {
        let own: Vec<&SetUp> = set_ups.iter().filter(|it| it.0.0 == game).map(|it| it.1).collect();
        let by_key = own.iter().map(|&set_up| (set_up.key(), set_up)).collect();
        let depths = || own.iter().filter_map(|set_up| set_up.depth);
        ScalingSummary {
            game,
            set_ups: own.iter().map(|set_up| set_up.compared_with(own[0], &by_key)).collect(),
            positions: positions.len(),
            several_players: own.iter().any(|set_up| set_up.player != own[0].player),
            several_searches: own.iter().any(|set_up| set_up.search != own[0].search),
            several_depths: depths().min() != depths().max(),
        }
    };
    let mut scalings: Vec<ScalingSummary> = positions.iter().map(scaling).collect();
    scalings.sort_by_key(|it| plan.and_then(|plan| plan.games.iter().position(|&g| g == it.game)));
    Ok(scalings)
}

impl ScalingSummary {
    /// The set-ups of each player and search.
    pub fn searchers(&self) -> impl Iterator<Item = &[SetUp]> {
        self.set_ups.chunk_by(|a, b| (a.player, a.search) == (b.player, b.search))
    }

    /// What tells the player and search of `set_up` from the others; empty if there are no others.
    pub fn searcher(&self, set_up: &SetUp, name: &str) -> String {
        let parts = [
            self.several_players.then_some(name),
            self.several_searches.then_some(set_up.search.name()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Like [`ScalingSummary::searcher`], but never empty.
    pub fn searcher_or_search(&self, set_up: &SetUp, name: &str) -> String {
        let searcher = self.searcher(set_up, name);
        if searcher.is_empty() { set_up.search.to_string() } else { searcher }
    }

    /// What all the set-ups share, such as `Drake, pvs, depth 6, 8 positions`.
    pub fn setting(&self, name: impl Fn(PlayerId) -> String, with_depth: bool) -> String {
        let first = &self.set_ups[0];
        let depths = || self.deepest().filter_map(|set_ups| set_ups[0].depth);
        let parts = [
            (!self.several_players).then(|| name(first.player)),
            (!self.several_searches).then(|| first.search.to_string()),
            depths().next().filter(|_| with_depth).map(|depth| {
                let same = depths().all(|other| other == depth);
                if same { format!("depth {depth}") } else { "each at its greatest depth".into() }
            }),
            Some(count(self.positions, "position")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// How many searches were timed.
    pub fn searches(&self) -> usize {
        self.set_ups.iter().map(|set_up| set_up.timed).sum()
    }

    /// Whether more than one depth was timed.
    pub fn has_several_depths(&self) -> bool {
        self.several_depths
    }

    /// The set-ups of each player and search at its greatest depth, the serial one first.
    pub fn deepest(&self) -> impl Iterator<Item = &[SetUp]> {
        self.searchers().filter_map(|all| all.chunk_by(|a, b| a.depth == b.depth).next_back())
    }
}

impl SetUp {
    pub fn is_serial(&self) -> bool {
        self.scheme == Scheme::Serial
    }

    /// Whether it has to return the serial search's value and turn.
    pub fn is_exact(&self) -> bool {
        self.scheme != Scheme::Lazy
            && !matches!(self.search, OrEngine::Own(Algorithm::Uct) | OrEngine::Engine)
    }

    /// Such as `At depth 6`, to start a sentence.
    pub fn at_limit(&self) -> String {
        self.depth.map_or("At its node limit".into(), |depth| format!("At depth {depth}"))
    }

    /// Such as `serial` or `ybw on 2 threads`.
    pub fn method(&self) -> String {
        match self.scheme {
            OrEngine::Own(Scheme::Serial) => self.scheme.to_string(),
            scheme => format!("{scheme} on {}", count(self.threads, "thread")),
        }
    }

    /// Whether it has no figures, because most of its searches did not get their cores.
    pub fn is_withheld(&self) -> bool {
        2 * self.starved > self.timed
    }

    pub fn efficiency(&self) -> Option<f64> {
        Some(self.speedup.value? / self.threads as f64)
    }

    fn new(player: PlayerId, row: &ScalingRow) -> Self {
        Self {
            player,
            search: row.search,
            depth: row.depth,
            scheme: row.parallel,
            threads: row.threads,
            wall_ms: Mean::default(),
            typical_ms: None,
            timed: 0,
            starved: 0,
            outliers: 0,
            nodes: Mean::default(),
            cpu_percent: Mean::default(),
            busy_percent: Mean::default(),
            speedup: Estimate::default(),
            node_overhead: None,
            versus_first: Estimate::default(),
            losses: None,
            compared: [0; 2],
            positions: BTreeMap::new(),
            first_nodes: BTreeMap::new(),
        }
    }

    fn add(&mut self, position: usize, row: ScalingRow) {
        let had_its_cores = row.had_its_cores();
        let nodes = row.nodes.map(|nodes| nodes as f64);
        self.timed += 1;
        self.starved += usize::from(!had_its_cores);
        self.first_nodes.entry(position).or_insert(nodes);
        self.positions.entry(position).or_default().push(TimedSearch {
            nodes,
            wall_ms: row.wall_ms,
            cpu_percent: row.cpu_percent,
            busy_percent: row.busy_percent,
            had_its_cores,
            answer: (row.turn, row.value),
        });
    }

    /// Takes the means, once every row is added. If most searches were starved, the few lucky ones
    /// are no fair sample, and are left out too.
    fn leave_out_starved(&mut self) {
        let is_withheld = self.is_withheld();
        self.positions.retain(|_, repeats| {
            repeats.retain(|search| search.had_its_cores && !is_withheld);
            !repeats.is_empty()
        });
        for search in self.positions.values().flatten() {
            self.wall_ms.add(Some(search.wall_ms));
            self.nodes.add(search.nodes);
            self.cpu_percent.add_share(search.cpu_percent, Some(search.wall_ms));
            self.busy_percent.add_share(search.busy_percent, Some(search.wall_ms));
        }
    }

    /// What tells it from the other set-ups of its game.
    pub fn key(&self) -> SetUpKey {
        (self.player, self.search, self.depth, self.scheme, self.threads)
    }

    /// This set-up with the figures that need the others of its game.
    fn compared_with(&self, first: &Self, all: &BTreeMap<SetUpKey, &Self>) -> Self {
        let like = |player, search, scheme, threads| {
            all.get(&(player, search, self.depth, scheme, threads))
        };
        let times = self.positions.values().map(|repeats| measured_times(repeats));
        let mut times: Vec<Vec<f64>> = times.filter(|times| !times.is_empty()).collect();
        let mut compared = Self {
            outliers: count_outliers(&times),
            typical_ms: geometric_mean(times.iter_mut().map(|times| median(times))),
            ..self.clone()
        };
        if let Some(first) = like(first.player, first.search, self.scheme, self.threads) {
            compared.versus_first = self.speedup_over(first);
        }
        let Some(serial) = like(self.player, self.search, OrEngine::Own(Scheme::Serial), 1) else {
            return compared;
        };
        compared.speedup = self.speedup_over(serial);
        let mut work = Mean::default();
        for (theirs, own) in self.shared_positions(serial) {
            work.add_ratio(mean_nodes(own), mean_nodes(theirs));
            compared.compared[0] += own.len() as u64;
            compared.compared[1] +=
                own.iter().filter(|it| it.answer != theirs[0].answer).count() as u64;
        }
        compared.node_overhead = work.get().map(|ratio| ratio - 1.0);
        compared.losses = compared.losses_against(serial).filter(|_| !self.is_serial());
        compared
    }

    /// The other set-up's timings and this one's, for each position that both have.
    fn shared_positions<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a [TimedSearch], &'a [TimedSearch])> {
        let both = |(at, own): (_, &'a Vec<_>)| Some((&other.positions.get(at)?[..], &own[..]));
        self.positions.iter().filter_map(both)
    }

    fn speedup_over(&self, other: &Self) -> Estimate {
        if std::ptr::eq(self, other) && !self.is_withheld() {
            return Estimate::around(1.0, 0.0);
        }
        let timings = self.shared_positions(other).filter_map(|(theirs, own)| {
            let timings =
                Timings { baseline: measured_times(theirs), candidate: measured_times(own) };
            (!timings.baseline.is_empty() && !timings.candidate.is_empty()).then_some(timings)
        });
        speedup(&timings.collect::<Vec<_>>())
    }

    /// Efficiency is the product of the busy share, the share of nodes that the serial search needs
    /// too, and the speed of a node against a serial one. Each is averaged as the speed-up is.
    fn losses_against(&self, serial: &Self) -> Option<EfficiencyLosses> {
        let middle = |all: &[TimedSearch], figure: fn(&TimedSearch) -> Option<f64>| {
            Some(median(&mut all.iter().map(figure).collect::<Option<Vec<_>>>()?))
        };
        let (mut busy, mut needed) = (Vec::new(), Vec::new());
        for (theirs, own) in self.shared_positions(serial) {
            busy.push(middle(own, |it| it.busy_percent)?);
            needed.push(middle(theirs, |it| it.nodes)? / middle(own, |it| it.nodes)?);
        }
        let (busy, needed) = (geometric_mean(busy)?, geometric_mean(needed)?);
        Some(EfficiencyLosses {
            idle: 100.0 - busy,
            extra_nodes: busy * (1.0 - needed),
            slower_nodes: busy * needed - 100.0 * self.efficiency()?,
        })
    }
}

fn mean_nodes(repeats: &[TimedSearch]) -> Option<f64> {
    let mut mean = Mean::default();
    repeats.iter().for_each(|timed| mean.add(timed.nodes));
    mean.get()
}

/// A time below the clock's resolution gives no ratio, and is left out.
fn measured_times(repeats: &[TimedSearch]) -> Vec<f64> {
    repeats.iter().map(|it| it.wall_ms).filter(|&ms| ms > 0.0).collect()
}
