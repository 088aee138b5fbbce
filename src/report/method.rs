//! How a run was made, for the end of the page, and each player's keys.

use std::collections::{BTreeMap, HashSet};

use toml::Value;

use super::column::Columns;
use super::data_file::{DataFile, Datum};
use super::document::{Block, Document, Section};
use super::summary::Summary;
use super::table::Table;
use super::tournament;
use super::words::{config_value, count, glossary, short_list};
use crate::config::{Scaling, StoredKeys};
use crate::error::Result;
use crate::game::GameId;
use crate::os::Machine;

const MAX_LISTED: usize = 200;
const CPU_UTILISATION: &str =
    "CPU utilisation is a search's CPU time over its wall time on all the cores.";

/// One player in one game.
struct PlayerKeys<'a> {
    name: &'a str,
    game: GameId,
    /// The keys that may be shown. A nested key is dotted.
    keys: toml::Table,
}

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let plan = &summary.manifest.plan;
    if !plan.players.is_empty() {
        document.data_files.push(players_file(summary));
    }
    let experiment = Block::new("How the run was made")
        .findings(plan.tournament.as_ref().map(|config| tournament::schedule(summary, config)))
        .findings(plan.scaling.as_ref().map(scaling))
        .findings([origin(summary), CPU_UTILISATION.into()]);
    let statistics = Block::new("How Elo is computed").findings(tournament::method(summary));
    let players = Block::new("The players' keys").table(players_table(summary));
    let blocks = [experiment, statistics, players].map(Block::folded);
    document.add(blocks.into_iter().fold(Section::new("method", "Method"), Section::block));
    Ok(())
}

fn origin(summary: &Summary) -> String {
    let manifest = &summary.manifest;
    let machine = |Machine { cpu, cores, os, build, .. }: &Machine| {
        let described = [cpu, os].into_iter().filter_map(|part| summary.privacy.description(part));
        let parts: Vec<String> =
            described.map(String::from).chain([format!("{build} build")]).collect();
        format!("{} ({})", count(*cores, "core"), parts.join(", "))
    };
    // A cluster's many alike machines must not crowd an odd one out of the list.
    let mut alike: BTreeMap<String, usize> = BTreeMap::new();
    for described in manifest.machines.iter().map(machine) {
        *alike.entry(described).or_default() += 1;
    }
    let machines = alike.into_iter().map(|(described, number)| match number {
        1 => described,
        _ => format!("{number} machines with {described}"),
    });
    format!(
        "Made by plybench {} with seed {} on {}{}. run.toml has the whole config.",
        manifest.version,
        manifest.plan.seed,
        short_list(machines, MAX_LISTED),
        manifest.date.as_ref().map(|date| format!(", starting at {date}")).unwrap_or_default(),
    )
}

fn scaling(scaling: &Scaling) -> String {
    format!(
        "The scaling experiment searches the same positions to the same depth from an empty table, \
         with {} of each, interleaved. It sets its own depth, threads and scheme, and uses no book \
         and no threat search.",
        count(scaling.repeats, "repeat")
    )
}

/// Every player in every game, in the config's order, with the keys that `choose` gives it.
fn players(
    summary: &Summary,
    choose: fn(&StoredKeys, GameId) -> StoredKeys,
) -> Vec<PlayerKeys<'_>> {
    let public = |(key, value): (String, Value)| {
        summary.privacy.value(&key, &value).map(|value| (key, value))
    };
    let mut all = Vec::new();
    for player in &summary.manifest.plan.players {
        for (&game, settings) in &player.settings {
            let keys = choose(settings, game).dotted().into_iter().filter_map(public).collect();
            all.push(PlayerKeys { name: &player.name, game, keys });
        }
    }
    all
}

fn players_table(summary: &Summary) -> Option<Table> {
    let players = players(summary, |keys, _| keys.clone());
    players.first()?;
    let mut columns = Columns::<PlayerKeys>::default();
    columns.label("Player", |player| player.name.into());
    columns.label("Game", |player| player.game.title().into());
    columns.label("Keys", |player| {
        let keys = player.keys.iter().map(|(key, value)| format!("{key}={}", config_value(value)));
        keys.collect::<Vec<_>>().join(", ")
    });
    let terms = players.iter().flat_map(|player| {
        ["search", "parallel"].into_iter().filter_map(|key| player.keys.get(key)?.as_str())
    });
    Some(columns.table("Players", &players).limit(MAX_LISTED, "players.csv").notes(glossary(terms)))
}

/// `players.csv`, with a column for each key that any player has.
fn players_file(summary: &Summary) -> DataFile {
    let players = players(summary, StoredKeys::with_defaults);
    let mut columns = Columns::<PlayerKeys>::default();
    columns.text("game", |player| player.game);
    columns.text("player", |player| player.name);
    let mut seen = HashSet::new();
    for key in players.iter().flat_map(|player| player.keys.keys()).filter(|&key| seen.insert(key))
    {
        columns.datum(key, move |player| match player.keys.get(key) {
            None => Datum::Empty,
            Some(Value::Boolean(flag)) => Datum::Flag(*flag),
            Some(Value::Integer(number)) => Datum::Number(number.to_string()),
            Some(Value::Float(number)) => (*number).into(),
            Some(other) => config_value(other).into(),
        });
    }
    columns.data_file("players", &players)
}
