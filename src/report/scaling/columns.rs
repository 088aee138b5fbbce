//! A configuration's figures as columns: `speedup.csv`, `simulated.csv` and their tables.

use super::configuration::{Configuration, Losses};
use super::figures::ScalingSummary;
use crate::report::column::Columns;
use crate::report::data_file::Datum;
use crate::report::summary::Summary;
use crate::report::words::{fixed, percent, ratio, signed, time, times};
use crate::stats::Estimate;

/// A row: one configuration of one experiment.
pub type Entry<'a> = (&'a ScalingSummary, &'a Configuration);

pub fn entries(scaling: &ScalingSummary) -> impl Iterator<Item = Entry<'_>> {
    scaling.configurations.iter().map(move |configuration| (scaling, configuration))
}

/// The columns of searches on real threads.
pub fn timed(summary: &Summary) -> Columns<'_, Entry<'_>> {
    let mut columns = labels(summary, "threads");
    columns.figure("Threads", |(_, row)| {
        format!("{}{}", crowding_mark(summary, row), row.key.threads)
    });
    columns.decimal("mean_wall_ms", 6, |(_, row)| row.mean_ms.get());
    add_estimate(&mut columns, "speedup", Configuration::speedup);
    columns
        .decimal("efficiency", 4, |(_, row)| row.efficiency())
        .shown("Efficiency", |share| format!("{}%", fixed(100.0 * share, 0)));
    add_overhead(&mut columns);
    columns.decimal("cpu_percent", 2, |(_, row)| row.cpu_percent.get()).shown("CPU", percent);
    columns.decimal("busy_percent", 2, |(_, row)| row.busy_percent.get()).shown("Busy", percent);
    add_estimate(&mut columns, "versus_first", |row| row.versus_first);
    columns.decimal("mean_nodes", 1, |(_, row)| row.nodes.get());
    let mut add_loss = |key, heading, share: fn(Losses) -> f64| {
        columns
            .decimal(key, 2, move |(_, row)| row.versus_serial.losses.map(share))
            .shown(heading, percent);
    };
    add_loss("extra_nodes_percent", "Extra nodes", |losses| losses.extra_nodes);
    add_loss("idle_percent", "Idle", |losses| losses.idle);
    add_loss("slower_nodes_percent", "Slower nodes", |losses| losses.slower_nodes);
    columns
        .datum("oversubscribed", |(_, row)| Datum::Flag(summary.oversubscribes(row.key.threads)));
    columns.decimal("typical_wall_ms", 6, |(_, row)| row.typical_ms).shown("Typical time", time);
    columns.count("outliers", |(_, row)| row.outliers);
    columns.figure("Speed-up", |(_, row)| ratio(&row.speedup()));
    columns.figure("Kept", |(_, row)| row.efficiency().map(|share| percent(100.0 * share)));
    columns.figure("vs first", |(_, row)| {
        row.versus_first.value.filter(|_| !row.searcher.is_empty()).map(times)
    });
    columns
}

/// The columns of searches on simulated cores. Its table sets the real threads beside them.
pub fn simulated(summary: &Summary) -> Columns<'_, Entry<'_>> {
    let real = |&(simulated, row): &Entry| {
        summary.scaling(simulated.game)?.configurations.iter().find(|real| real.key == row.key)
    };
    let mut columns = labels(summary, "cores");
    columns.figure("Cores", |(_, row)| row.key.threads.to_string());
    columns.figure("Simulated speed-up", |(_, row)| ratio(&row.speedup()));
    add_estimate(&mut columns, "speedup", Configuration::speedup);
    add_overhead(&mut columns);
    columns.decimal("busy_percent", 2, |(_, row)| row.busy_percent.get()).shown("Busy", percent);
    columns.decimal("efficiency", 4, |(_, row)| row.efficiency());
    columns.figure("Real speed-up", move |entry| {
        real(entry)
            .map(|real| format!("{}{}", crowding_mark(summary, real), ratio(&real.speedup())))
    });
    columns.figure("Real node overhead", move |entry| {
        real(entry)?.versus_serial.node_overhead.map(signed_percent)
    });
    columns
}

/// A star, if the configuration had more threads than cores.
pub fn crowding_mark(summary: &Summary, configuration: &Configuration) -> &'static str {
    if summary.oversubscribes(configuration.key.threads) { "*" } else { "" }
}

fn labels<'a>(summary: &'a Summary, threads_key: &str) -> Columns<'a, Entry<'a>> {
    let mut columns = Columns::<Entry>::default();
    columns.text("game", |(scaling, _)| scaling.game);
    columns.text("player", |(_, row)| summary.players.name(row.key.player));
    columns.text("search", |(_, row)| row.key.search);
    columns.count("depth", |(_, row)| row.key.depth.map(u64::from));
    columns.text("parallel", |(_, row)| row.key.scheme);
    columns.count(threads_key, |(_, row)| row.key.threads);
    columns.label("Search", |(_, row)| row.scheme_label());
    columns.figure("Depth", |(scaling, row)| {
        row.key.depth.filter(|_| scaling.has_several_depths).map(|depth| depth.to_string())
    });
    columns
}

fn add_estimate<'a>(
    columns: &mut Columns<'a, Entry<'a>>,
    key: &str,
    of: fn(&Configuration) -> Estimate,
) {
    columns.decimal(key, 4, move |(_, row)| of(row).value);
    columns.decimal(&format!("{key}_low"), 4, move |(_, row)| of(row).low);
    columns.decimal(&format!("{key}_high"), 4, move |(_, row)| of(row).high);
}

fn add_overhead<'a>(columns: &mut Columns<'a, Entry<'a>>) {
    columns
        .decimal("node_overhead", 4, |(_, row)| row.versus_serial.node_overhead)
        .shown("Node overhead", signed_percent);
}

fn signed_percent(share: f64) -> String {
    format!("{}%", signed(100.0 * share, 1))
}
