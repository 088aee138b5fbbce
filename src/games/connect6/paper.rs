//! What the Connect6 paper reports, and a run's figures beside it.

use crate::config::StoredKeys;
use crate::game::GameId;
use crate::report::column::Columns;
use crate::report::document::Block;
use crate::report::papers::{Paper, Quantity, ReferencePoint};
use crate::report::scaling::{Configuration, ScalingSummary};
use crate::report::summary::Summary;
use crate::report::table::Table;
use crate::report::tournament::Standing;
use crate::report::words::{count, fixed, list, or_nothing, percent, time, times};
use crate::search::Algorithm;

pub const PAPER: Paper = Paper {
    title: "The Connect6 paper",
    citation: "Cao, Zhang, Wang, Shang and Jia, \"Application of Multi-threading Mechanisms to the \
               Connect6 Gaming System\", Frontiers in Computing and Intelligent Systems 8(2), 2024.",
    claim: CLAIM,
    compare,
    beside_speedup,
    points: &[ReferencePoint {
        quantity: Quantity::Speedup,
        at: (CORES as f64, MS[0] / MS[1]),
        label: "The Connect6 paper: 3.53× on 4 cores",
        remark: "The paper ran 8 threads on its 4 cores.",
    }],
};

const CLAIM: &str = "The Connect6 paper found 3.53× on 4 cores, at 99.0% CPU.";
const CORES: usize = 4;
/// The paper's Table 1: serial, then parallel.
const MS: [f64; 2] = [53_000.0, 15_000.0];
const CPU_PERCENT: [f64; 2] = [18.46, 98.97];

/// Serial against parallel search, from one source.
struct Comparison {
    source: &'static str,
    cores: Option<usize>,
    is_simulated: bool,
    /// The serial search, then each parallel one.
    searches: Vec<Measurement>,
}

struct Measurement {
    search: String,
    ms: Option<f64>,
    cpu_percent: Option<f64>,
    /// The serial time over this one.
    ratio: Option<f64>,
}

fn compare(block: Block, summary: &Summary, game: GameId) -> Block {
    let ours = [of_scaling(summary, game), of_simulation(summary, game), of_match(summary, game)];
    let ours = ours.into_iter().flatten();
    let ours: Vec<Comparison> = ours.filter(|comparison| comparison.searches.len() > 1).collect();
    if ours.is_empty() {
        return block;
    }
    let sentences: Vec<String> = ours.iter().map(Comparison::sentence).collect();
    block
        .findings([format!("{CLAIM} {}", sentences.join(" "))])
        .table(table([&of_paper()].into_iter().chain(&ours)).named(format!("{game}-paper")))
        .note(
            "The paper's processor has 4 cores and 8 hardware threads. Programs, depths and machines \
             differ, so compare ratios and not times. The scaling experiment \
             gives typical times, and their ratio is the speed-up. A match gives mean times, whose \
             ratio is no speed-up, since the two sides search different positions.",
        )
}

/// The sentence on four cores, if the run has a speed-up on four real or simulated ones.
fn beside_speedup(summary: &Summary, game: GameId) -> Option<String> {
    let real = summary.scaling(game).filter(|_| summary.cores() >= Some(CORES));
    let mut parts = Vec::new();
    for (kind, scaling) in [("real", real), ("simulated", summary.simulation(game))] {
        let searches = scaling.and_then(|scaling| measurements(scaling, on_four_cores));
        let parallel = searches.iter().flatten().skip(1);
        let figures =
            list(parallel.map(|search| {
                format!("{} for {}", or_nothing(search.ratio, times), search.search)
            }));
        if !figures.is_empty() {
            parts.push(format!(" On {CORES} {kind} cores, this run gives {figures}."));
        }
    }
    let published = times(MS[0] / MS[1]);
    (!parts.is_empty()).then(|| {
        format!("The Connect6 paper found {published} on {CORES} cores.{}", parts.concat())
    })
}

fn table<'a>(comparisons: impl Iterator<Item = &'a Comparison>) -> Table {
    let mut columns = Columns::<(&Comparison, &Measurement)>::default();
    columns.label("Source", |(comparison, _)| comparison.source.into());
    columns.label("Search", |(_, search)| search.search.clone());
    columns.figure("Cores", |(comparison, _)| comparison.cores.map(|cores| cores.to_string()));
    columns.figure("CPU utilisation", |(_, search)| {
        search.cpu_percent.map(|share| format!("{}%", fixed(share, 2)))
    });
    columns.figure("Time per turn", |(comparison, search)| {
        search.ms.filter(|_| !comparison.is_simulated).map(time)
    });
    columns.figure("Ratio of times", |(_, search)| search.ratio.map(times));
    let rows = comparisons
        .flat_map(|comparison| comparison.searches.iter().map(move |search| (comparison, search)));
    columns.table("The Connect6 paper's Table 1 beside this run", rows)
}

impl Comparison {
    fn sentence(&self) -> String {
        let part = |parallel: &Measurement| {
            let cpu = parallel.cpu_percent.map(|share| format!(" at {} CPU", percent(share)));
            let ratio = or_nothing(parallel.ratio, times);
            format!("{ratio} for {}{}", parallel.search, cpu.unwrap_or_default())
        };
        let core = if self.is_simulated { "simulated core" } else { "core" };
        let cores = self.cores.map(|cores| format!(", on {},", count(cores, core)));
        let parts = list(self.searches[1..].iter().map(part));
        format!("{}{} gives {parts}.", self.source, cores.unwrap_or_default())
    }
}

fn of_paper() -> Comparison {
    let measurement = |(index, search): (usize, &str)| Measurement {
        search: search.into(),
        ms: Some(MS[index]),
        cpu_percent: Some(CPU_PERCENT[index]),
        ratio: Some(MS[0] / MS[index]),
    };
    let searches = ["serial", "a thread for each root branch"].into_iter().enumerate();
    Comparison {
        source: "The paper",
        cores: Some(CORES),
        is_simulated: false,
        searches: searches.map(measurement).collect(),
    }
}

/// The real threads: as many as the paper had cores, if that many were timed and had a core each.
fn of_scaling(summary: &Summary, game: GameId) -> Option<Comparison> {
    let has_the_cores = summary.cores() >= Some(CORES);
    let searches = measurements(summary.scaling(game)?, |scheme| {
        on_four_cores(scheme).filter(|_| has_the_cores).or_else(|| summary.most_threads(scheme))
    })?;
    let source = "This run's scaling experiment";
    Some(Comparison { source, cores: summary.cores(), is_simulated: false, searches })
}

fn of_simulation(summary: &Summary, game: GameId) -> Option<Comparison> {
    let searches = measurements(summary.simulation(game)?, on_four_cores)?;
    let source = "This run's simulation";
    Some(Comparison { source, cores: Some(CORES), is_simulated: true, searches })
}

fn on_four_cores(scheme: &[Configuration]) -> Option<&Configuration> {
    scheme.iter().find(|configuration| configuration.key.threads == CORES)
}

/// The serial search, and for each scheme the thread count that `pick` takes.
fn measurements<'a>(
    scaling: &'a ScalingSummary,
    pick: impl Fn(&'a [Configuration]) -> Option<&'a Configuration>,
) -> Option<Vec<Measurement>> {
    // The paper's search is pvs. What an outside engine does with its threads is unknown.
    let own = scaling.deepest().filter(|all| all[0].key.search.algorithm().is_some());
    let all = own.min_by_key(|all| all[0].key.search != Algorithm::Pvs)?;
    let serial = all.first().filter(|first| first.is_serial())?;
    let parallel = all.chunk_by(|a, b| a.key.scheme == b.key.scheme).filter_map(pick);
    let searches = [serial].into_iter().chain(parallel).map(|configuration| Measurement {
        search: configuration.label(),
        ms: configuration.typical_ms,
        cpu_percent: configuration.cpu_percent.get(),
        ratio: configuration.speedup().value,
    });
    Some(searches.filter(|search| search.ratio.is_some()).collect())
}

fn of_match(summary: &Summary, game: GameId) -> Option<Comparison> {
    let tournament = summary.tournament(game)?;
    let mut players: Vec<&Standing> = tournament.standings.iter().collect();
    // Among more than two players it would be a guess which serial one to compare with. Under any
    // other limit than depth, a ratio of times says nothing.
    let mut keys = players.iter().filter_map(|player| summary.keys(player.id, game));
    if players.len() != 2 || !tournament.mixes_threads() || keys.any(StoredKeys::has_effort_limit) {
        return None;
    }
    players.sort_by_key(|player| player.threads);
    let serial_ms = players[0].turn_ms.get()?;
    let searches = players.into_iter().map(|player| Measurement {
        search: format!(
            "{} on {}",
            summary.players.shown(player.id),
            count(player.threads.unwrap_or(1), "thread")
        ),
        ms: player.turn_ms.get(),
        cpu_percent: player.cpu_percent.get(),
        ratio: player.turn_ms.get().map(|ms| serial_ms / ms).filter(|ratio| ratio.is_finite()),
    });
    Some(Comparison {
        source: "This run's match",
        cores: summary.cores(),
        is_simulated: false,
        searches: searches.collect(),
    })
}
