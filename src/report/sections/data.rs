//! The derived CSV files.

use std::collections::HashSet;

use toml::Value;

use super::player_keys::{self, PlayerKeys};
use super::simulation;
use crate::error::Result;
use crate::report::data_file::{DataFile, Datum};
use crate::report::document::Document;
use crate::report::summary::{ScalingSummary, SetUp, Summary};

const SPEEDUP_HEADER: &str = "game,player,search,depth,parallel,threads,mean_wall_ms,speedup,\
    speedup_low,speedup_high,efficiency,node_overhead,cpu_percent,busy_percent,versus_first,\
    versus_first_low,versus_first_high,mean_nodes,extra_nodes_percent,idle_percent,\
    slower_nodes_percent,oversubscribed,typical_wall_ms,outliers";

/// Adds each file whose experiment the folder has, or is to have.
pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let (plan, files) = (&summary.manifest.plan, &mut document.data_files);
    if plan.scaling.is_some() || !summary.scalings.is_empty() {
        let rows = summary.scalings.iter().flat_map(|scaling| {
            scaling.set_ups.iter().map(move |set_up| speedup(summary, scaling, set_up))
        });
        files.push(DataFile::new("speedup", SPEEDUP_HEADER.split(','), rows));
    }
    files.extend(simulation::data_file(summary));
    if !plan.players.is_empty() {
        files.push(players(summary));
    }
    Ok(())
}

/// Fills in the keys that `run.toml` leaves out while they have their default.
fn add_defaults(PlayerKeys { game, keys, .. }: &mut PlayerKeys) {
    if keys.contains_key("search") {
        keys.entry("simulate").or_insert(false.into());
    }
    let style = keys.get("style").and_then(Value::as_str).and_then(|name| game.style(name));
    let Some((style, rules)) = style.zip(game.known_rules()) else { return };
    if !style.has_own_evaluation() {
        for ((name, _), &weight) in rules.weights().iter().zip(style.weights()) {
            keys.entry(format!("weights.{name}")).or_insert(weight.into());
        }
    }
}

/// A column for each key that any player has.
fn players(summary: &Summary) -> DataFile {
    let mut all = player_keys::all(summary);
    for player in &mut all {
        add_defaults(player);
    }
    let mut seen = HashSet::new();
    let keys: Vec<&str> = all
        .iter()
        .flat_map(|it| it.keys.keys())
        .map(String::as_str)
        .filter(|&key| seen.insert(key))
        .collect();
    let cell = |value: Option<&Value>| match value {
        None => Datum::Empty,
        Some(Value::Boolean(flag)) => Datum::Flag(*flag),
        Some(Value::Integer(number)) => Datum::Number(number.to_string()),
        Some(Value::Float(number)) => (*number).into(),
        Some(other) => player_keys::text(other).into(),
    };
    let row = |player: &PlayerKeys| {
        let values = keys.iter().map(|&key| cell(player.keys.get(key)));
        [Datum::text(player.game), Datum::text(player.name)].into_iter().chain(values).collect()
    };
    DataFile::new(
        "players",
        ["game", "player"].into_iter().chain(keys.iter().copied()),
        all.iter().map(row),
    )
}

fn speedup(summary: &Summary, scaling: &ScalingSummary, set_up: &SetUp) -> Vec<Datum> {
    let SetUp { search, depth, scheme, threads, speedup, versus_first, losses, .. } = set_up;
    let mut cells =
        vec![Datum::text(scaling.game), Datum::text(summary.players.name(set_up.player))];
    let depth = depth.map(u64::from).into();
    cells.extend([Datum::text(search), depth, Datum::text(scheme), (*threads).into()]);
    let figures = [
        (set_up.wall_ms.get(), 6),
        (speedup.value, 4),
        (speedup.low, 4),
        (speedup.high, 4),
        (set_up.efficiency(), 4),
        (set_up.node_overhead, 4),
        (set_up.cpu_percent.get(), 2),
        (set_up.busy_percent.get(), 2),
        (versus_first.value, 4),
        (versus_first.low, 4),
        (versus_first.high, 4),
        (set_up.nodes.get(), 1),
        (losses.map(|losses| losses.extra_nodes), 2),
        (losses.map(|losses| losses.idle), 2),
        (losses.map(|losses| losses.slower_nodes), 2),
    ];
    cells.extend(figures.map(|(value, decimals)| Datum::decimal(value, decimals)));
    cells.push(Datum::Flag(summary.oversubscribes(*threads)));
    cells.extend([Datum::decimal(set_up.typical_ms, 6), set_up.outliers.into()]);
    cells
}
