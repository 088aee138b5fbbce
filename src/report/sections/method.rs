//! How a run was made, for the end of the page.

use super::player_keys::{self, PlayerKeys};
use crate::config::{Openings, Scaling, Tournament};
use crate::error::Result;
use crate::os::Machine;
use crate::report::document::{Block, Document, Section};
use crate::report::summary::Summary;
use crate::report::table::Table;
use crate::report::words::{count, list, short_list};

const MAX_LISTED: usize = 200;
const CPU_UTILISATION: &str =
    "CPU utilisation is a search's CPU time over its wall time on all the cores.";

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let plan = &summary.manifest.plan;
    let experiment = Block::new("How the run was made")
        .findings(plan.tournament.as_ref().map(|it| tournament(summary, it)))
        .findings(plan.scaling.as_ref().map(scaling))
        .findings([origin(summary), CPU_UTILISATION.into()]);
    let statistics =
        Block::new("How Elo is computed").findings(crate::report::tournament::method(summary));
    let players = Block::new("The players' keys").table(players(summary));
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
    format!(
        "Made by plybench {} with seed {} on {}{}. run.toml has the whole config.",
        manifest.version,
        manifest.plan.seed,
        short_list(manifest.machines.iter().map(machine), MAX_LISTED),
        manifest.date.as_ref().map(|date| format!(", starting at {date}")).unwrap_or_default(),
    )
}

/// Every player's keys, if the config has any.
fn players(summary: &Summary) -> Option<Table> {
    let rows = player_keys::all(summary).into_iter().map(|PlayerKeys { name, game, keys }| {
        let keys = keys.iter().map(|(key, value)| format!("{key}={}", player_keys::text(value)));
        vec![name.into(), game.title().into(), keys.collect::<Vec<_>>().join(", ")]
    });
    let table = Table::new("Players", 3, &["Player", "Game", "Keys"], rows);
    (table.lines.len() > 1).then(|| table.limit(MAX_LISTED, "players.csv"))
}

fn tournament(summary: &Summary, tournament: &Tournament) -> String {
    let openings = tournament.openings.iter().map(|(&game, openings)| {
        let source = match openings {
            Openings::Random(0) => "the start position".into(),
            Openings::Random(turns) => count(*turns, "seeded random turn"),
            Openings::File(path, _) => {
                let name = summary.manifest.plan.name_of(path).into();
                let name = summary.privacy.value("openings", &name);
                format!("the next in {}", name.as_ref().map_or("a file".into(), player_keys::text))
            }
        };
        format!("{source} in {}", game.title())
    });
    format!(
        "The tournament is a {} of {}{}{}, played {} at a time. In an iteration every pairing plays \
         {} from one opening: {}.",
        tournament.format,
        if tournament.sprt.is_some() { "at most " } else { "" },
        count(tournament.iterations, "iteration"),
        if tournament.self_play { " with self-play, which stays out of the standings" } else { "" },
        count(summary.manifest.jobs, "game"),
        if tournament.swap_colours { "both colours" } else { "once, with fixed colours," },
        list(openings),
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
