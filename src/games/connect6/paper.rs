//! What the Connect6 paper reports, and a run's figures beside it.

use crate::config::OrEngine;
use crate::game::GameId;
use crate::report::document::Block;
use crate::report::paper::Paper;
use crate::report::reference::{Quantity, ReferencePoint};
use crate::report::summary::{ScalingSummary, SetUp, Standing, Summary};
use crate::report::table::Table;
use crate::report::words::{count, fixed, list, or_nothing, percent, time, times};
use crate::search::Algorithm;

pub const PAPER: Paper = Paper {
    title: "The Connect6 paper",
    citation: "Cao, Zhang, Wang, Shang and Jia, \"Application of Multi-threading Mechanisms to the \
               Connect6 Gaming System\", Frontiers in Computing and Intelligent Systems 8(2), 2024.",
    claim: CLAIM,
    compare,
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
    let ours: Vec<Comparison> = ours.filter(|it| it.searches.len() > 1).collect();
    if ours.is_empty() {
        return block;
    }
    let sentences = [CLAIM.into()].into_iter().chain(ours.iter().map(Comparison::sentence));
    let rows =
        [&of_paper()].into_iter().chain(&ours).flat_map(Comparison::rows).collect::<Vec<_>>();
    let headings =
        ["Source", "Search", "Cores", "CPU utilisation", "Time per turn", "Ratio of times"];
    let table = Table::new("The Connect6 paper's Table 1 beside this run", 2, &headings, rows);
    block
        .findings([sentences.collect::<Vec<String>>().join(" ")])
        .table(table.named(format!("{game}-paper")))
        .note(
            "The paper's processor has 4 cores and 8 hardware threads. Programs, depths and machines \
             differ, so compare ratios and not times. In the scaling experiment the ratio is the \
             speed-up. In a match it is not, since the two sides search different positions.",
        )
}

impl Comparison {
    fn sentence(&self) -> String {
        let part = |it: &Measurement| {
            let cpu = it.cpu_percent.map(|share| format!(" at {} CPU", percent(share)));
            format!("{} for {}{}", or_nothing(it.ratio, times), it.search, cpu.unwrap_or_default())
        };
        let core = if self.is_simulated { "simulated core" } else { "core" };
        let cores = self.cores.map(|cores| format!(", on {},", count(cores, core)));
        let parts = list(self.searches[1..].iter().map(part));
        format!("{}{} gives {parts}.", self.source, cores.unwrap_or_default())
    }

    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.searches.iter().map(|it| {
            vec![
                self.source.into(),
                it.search.clone(),
                or_nothing(self.cores, |cores| cores.to_string()),
                or_nothing(it.cpu_percent, |share| format!("{}%", fixed(share, 2))),
                or_nothing(it.ms, time),
                or_nothing(it.ratio, times),
            ]
        })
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
    let searches = measurements(summary, summary.scaling(game)?, |set_ups| {
        on_four_cores(set_ups).filter(|_| has_the_cores).or_else(|| summary.most_threads(set_ups))
    })?;
    let source = "This run's scaling experiment";
    Some(Comparison { source, cores: summary.cores(), is_simulated: false, searches })
}

fn of_simulation(summary: &Summary, game: GameId) -> Option<Comparison> {
    let searches = measurements(summary, summary.simulation(game)?, on_four_cores)?;
    let source = "This run's simulation";
    Some(Comparison { source, cores: Some(CORES), is_simulated: true, searches })
}

fn on_four_cores(set_ups: &[SetUp]) -> Option<&SetUp> {
    set_ups.iter().find(|set_up| set_up.threads == CORES)
}

/// The serial search, and for each scheme the thread count that `pick` takes.
fn measurements<'a>(
    summary: &Summary,
    scaling: &'a ScalingSummary,
    pick: impl Fn(&'a [SetUp]) -> Option<&'a SetUp>,
) -> Option<Vec<Measurement>> {
    // The paper's search is pvs. What an outside engine does with its threads is unknown.
    let own = scaling.deepest().filter(|all| all[0].search != OrEngine::Engine);
    let all = own.min_by_key(|all| all[0].search != Algorithm::Pvs)?;
    let serial = all.first().filter(|set_up| set_up.is_serial())?;
    let searcher = scaling.searcher(serial, &summary.players.shown(serial.player));
    let parallel = all.chunk_by(|a, b| a.scheme == b.scheme).filter_map(pick);
    let searches = [serial].into_iter().chain(parallel).map(|set_up| Measurement {
        search: format!("{searcher} {}", set_up.method()).trim_start().into(),
        ms: set_up.typical_ms,
        cpu_percent: set_up.cpu_percent.get(),
        ratio: set_up.speedup.value,
    });
    Some(searches.filter(|search| search.ratio.is_some()).collect())
}

fn of_match(summary: &Summary, game: GameId) -> Option<Comparison> {
    // Among more than two players it would be a guess which serial one to compare with.
    let tournament =
        summary.tournament(game).filter(|it| it.standings.len() == 2 && it.mixes_threads())?;
    let mut standings: Vec<&Standing> = tournament.standings.iter().collect();
    // Under any other limit than depth, a ratio of times is no speed-up.
    let keys = |it: &&Standing| summary.manifest.plan.settings(summary.players.name(it.id), game);
    if standings.iter().filter_map(keys).any(|it| it.has_effort_limit()) {
        return None;
    }
    standings.sort_by_key(|standing| standing.threads);
    let serial_ms = standings[0].turn_ms.get()?;
    let searches = standings.into_iter().map(|it| Measurement {
        search: format!(
            "{} on {}",
            summary.players.shown(it.id),
            count(it.threads.unwrap_or(1), "thread")
        ),
        ms: it.turn_ms.get(),
        cpu_percent: it.cpu_percent.get(),
        ratio: it.turn_ms.get().map(|ms| serial_ms / ms).filter(|ratio| ratio.is_finite()),
    });
    Some(Comparison {
        source: "This run's match",
        cores: summary.cores(),
        is_simulated: false,
        searches: searches.collect(),
    })
}
