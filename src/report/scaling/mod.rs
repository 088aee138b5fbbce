//! The scaling experiment in each game: what threads gain, and how searches compare.

mod answer;
mod bars;
mod columns;
mod configuration;
mod figures;
mod lines;

pub use configuration::Configuration;
pub use figures::{ScalingSummary, read_simulated, read_timed};

use std::collections::BTreeSet;

use super::chart::Chart;
use super::column::Columns;
use super::document::{Block, Document, Section};
use super::summary::Summary;
use super::table::MAX_ROWS;
use super::words::{count, list, rounded, si};
use crate::error::Result;
use answer::MAX_OF_A_KIND;
use columns::{Entry, entries};
use figures::NodeGrowth;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let config = summary.manifest.plan.scaling.as_ref();
    if config.is_some() || !summary.scalings.is_empty() {
        let rows = summary.scalings.iter().flat_map(entries);
        document.data_files.push(columns::timed(summary).data_file("speedup", rows));
    }
    if config.is_some_and(|config| !config.simulate.is_empty()) {
        let rows = summary.simulations.iter().flat_map(parallel_entries);
        document.data_files.push(columns::simulated(summary).data_file("simulated", rows));
    }
    for scaling in &summary.scalings {
        document.cautions.extend(answer::cautions(scaling));
        let section = Section::of_game(scaling.game, "search")
            .answer(answer::answer(summary, scaling))
            .block(speedup(summary, scaling))
            .block(losses(summary, scaling))
            .block(simulation(summary, scaling))
            .block(growth(summary, scaling));
        document.add(section);
    }
    Ok(())
}

fn parallel_entries(scaling: &ScalingSummary) -> impl Iterator<Item = Entry<'_>> {
    entries(scaling).filter(|(_, configuration)| !configuration.is_serial())
}

/// The title of a table with a row for each configuration.
fn title(scaling: &ScalingSummary, subject: &str) -> String {
    format!("{} {subject} ({})", scaling.game.title(), scaling.setting(!scaling.has_several_depths))
}

fn is_crowded(summary: &Summary, scaling: &ScalingSummary) -> bool {
    scaling.configurations.iter().any(|each| summary.oversubscribes(each.key.threads))
}

fn speedup(summary: &Summary, scaling: &ScalingSummary) -> Block {
    let game = scaling.game;
    let headings = [
        "Search",
        "Threads",
        "Depth",
        "Typical time",
        "Speed-up",
        "Efficiency",
        "Node overhead",
        "CPU",
        "Busy",
        "vs first",
    ];
    let table = columns::timed(summary)
        .table_of(title(scaling, "speed-up"), &headings, entries(scaling))
        .named(format!("{game}-speedup"))
        .limit(MAX_ROWS, "speedup.csv")
        .note_if(is_crowded(summary, scaling), "* More threads than cores.");
    Block::new("Speed-up")
        .findings(agreement(scaling))
        .table(table)
        .chart(Chart::of(summary, game, "speedup", lines::speedup(summary, scaling)))
        .chart(Chart::of(summary, game, "time-per-turn", bars::time(summary, scaling)))
        .chart(Chart::of(summary, game, "cpu", bars::cpu(summary, scaling)))
        .note(
            "The typical time is the geometric mean over positions of the median of the repeats; \
             speedup.csv also has the plain mean. Speed-up is the serial time over it; its 95% \
             interval is a seeded bootstrap over positions and repeats. Efficiency is speed-up over \
             threads. Busy time leaves out waiting and spinning, which CPU time includes.",
        )
        .note_if(
            scaling.searchers().count() > 1,
            "\"vs first\" is the speed-up over the first player and search.",
        )
}

/// Whether the parallel searches gave the serial search's answers.
fn agreement(scaling: &ScalingSummary) -> Vec<String> {
    let mut sentences = Vec::new();
    for is_exact in [true, false] {
        let of_kind = parallel_entries(scaling).filter(|(_, each)| each.is_exact() == is_exact);
        let results: Vec<_> = of_kind.map(|(_, each)| &each.versus_serial).collect();
        let compared: u64 = results.iter().map(|result| result.compared).sum();
        let differing: u64 = results.iter().map(|result| result.differing).sum();
        if compared > 0 && !is_exact {
            sentences.push(format!(
                "lazy, uct, engines and added searches need not return minimax's value and turn, so \
                 their times need not be of equal work; their answer differed from the serial one in \
                 {differing} of {}.",
                count(compared, "search")
            ));
        } else if compared > 0 && differing == 0 {
            sentences.push(format!(
                "Wherever it must, parallel search returned the serial value and turn ({}).",
                count(compared, "timed search")
            ));
        }
    }
    sentences
}

fn losses(summary: &Summary, scaling: &ScalingSummary) -> Option<Block> {
    let game = scaling.game;
    let rows = || entries(scaling).filter(|(_, each)| each.versus_serial.losses.is_some());
    rows().next()?;
    let headings = ["Search", "Threads", "Depth", "Kept", "Extra nodes", "Idle", "Slower nodes"];
    let table = columns::timed(summary)
        .table_of(title(scaling, "lost speed-up"), &headings, rows())
        .named(format!("{game}-lost-speedup"))
        .limit(MAX_ROWS, "speedup.csv");
    let chart = Chart::of(summary, game, "lost-speedup", bars::losses(summary, scaling));
    Some(Block::new("Lost speed-up").table(table).chart(chart).note(
        "These are shares of all the threads' time, which add up to 100%. The share that is kept is \
         the efficiency. Idle time includes spinning. A negative share is a gain. Each is averaged \
         over positions as the speed-up is.",
    ))
}

fn simulation(summary: &Summary, real: &ScalingSummary) -> Option<Block> {
    let game = real.game;
    let simulated = summary.simulation(game)?;
    let table = columns::simulated(summary)
        .table(title(simulated, "on simulated cores"), parallel_entries(simulated))
        .named(format!("{game}-simulated"))
        .limit(MAX_ROWS, "simulated.csv");
    let has_mark = table.lines.iter().flatten().any(|cell| cell.starts_with('*'));
    let block = Block::new("Simulated cores")
        .table(table.note_if(has_mark, "* More real threads than cores."))
        .chart(Chart::of(summary, game, "simulated", lines::simulated(summary, simulated, real)));
    Some(block.note(
        "Simulated cores run the real search, each on a clock that advances with its nodes and with \
         fixed costs for sharing. Memory bandwidth, cache misses and falling clock speeds are not \
         simulated, so real cores usually gain less. A simulation repeats exactly; its 95% interval \
         is a bootstrap over positions.",
    ))
}

fn growth(summary: &Summary, scaling: &ScalingSummary) -> Option<Block> {
    let game = scaling.game;
    let growths = scaling.growths();
    growths.first()?;
    let depths: BTreeSet<u8> =
        growths.iter().flat_map(|growth| &growth.nodes).map(|&(depth, _)| depth as u8).collect();
    let mut columns = Columns::<NodeGrowth>::default();
    columns.label("Search", |growth| growth.deepest.searcher_label());
    columns.figure("Branching", |growth| rounded(growth.branching_factor()));
    for depth in depths {
        columns.figure(&format!("Depth {depth}"), move |growth| {
            growth.nodes.iter().find(|point| point.0 == f64::from(depth)).map(|point| si(point.1))
        });
    }
    let table = columns
        .table(format!("{} nodes by depth ({})", game.title(), scaling.setting(false)), &growths)
        .named(format!("{game}-nodes-by-depth"))
        .limit(MAX_ROWS, "speedup.csv");
    let factors = growths.iter().take(MAX_OF_A_KIND).map(|growth| {
        format!("{} for {}", rounded(growth.branching_factor()), growth.deepest.searcher_label())
    });
    let block = Block::new("Nodes by depth")
        .findings([format!("The effective branching factor is {}.", list(factors))])
        .table(table)
        .chart(Chart::of(summary, game, "nodes-by-depth", lines::growth(summary, scaling)));
    Some(block.note(
        "Nodes are geometric means of the serial search. The effective branching factor is what one \
         more turn of depth multiplies them by.",
    ))
}
