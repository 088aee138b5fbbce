//! Reasons to doubt a run as a whole. Each topic has more about its own figures.

use std::collections::BTreeSet;

use super::document::Document;
use super::summary::Summary;
use super::tournament;
use super::words::{MAX_LISTED, capitalised, count, plain, short_list, whole};
use crate::error::Result;
use crate::results::Shard;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    document.cautions.extend(all(summary));
    Ok(())
}

/// The cautions about the run and its tournaments.
pub fn all(summary: &Summary) -> Vec<String> {
    let manifest = &summary.manifest;
    let mut cautions = Vec::from_iter(completeness(summary));
    if manifest.shard != Shard::WHOLE {
        let shard = manifest.shard;
        cautions
            .push(format!("This is shard {shard} only. The merge command joins it to the others."));
    }
    cautions.extend(timing(summary));
    cautions.extend(manifest.warnings.iter().map(|text| sentence(&summary.privacy.warning(text))));
    for (&(game, cause), &games) in &summary.without_result {
        let games = count(games, &format!("{} game", game.title()));
        cautions
            .push(format!("{games} ended as \"{cause}\". A game with no result is not counted."));
    }
    if manifest.plan.has_learners() {
        cautions.push(
            "A learner's games are not independent: each depends on its earlier ones against that \
             opponent, and its strength changes as it goes. Elo, intervals and tests assume \
             independent games at a steady strength, so for learners they are only a guide."
                .into(),
        );
    }
    cautions
        .extend(summary.tournaments.iter().flat_map(|each| tournament::cautions(summary, each)));
    cautions
}

/// Whether the folder holds all the games that its config asks for.
fn completeness(summary: &Summary) -> Option<String> {
    let manifest = &summary.manifest;
    let counted: u64 = summary.tournaments.iter().map(|tournament| tournament.games).sum();
    let found = counted + summary.without_result.values().sum::<u64>();
    let planned = tournament::planned_games(summary);
    let so_far = planned.filter(|&planned| planned != found).map(|planned| {
        format!("games.csv has {} of the {} planned", whole(found), count(planned, "game"))
    });
    let unfinished = "This run is not finished";
    match (manifest.finished, so_far) {
        (false, Some(so_far)) => Some(format!("{unfinished}: {so_far}. Run it again to go on.")),
        (false, None) => Some(format!("{unfinished}. Run it again to go on.")),
        (true, so_far) => so_far.map(|so_far| format!("The run finished, yet {so_far}.")),
    }
}

/// Whether the times can be trusted.
fn timing(summary: &Summary) -> Vec<String> {
    let manifest = &summary.manifest;
    let mut cautions = Vec::new();
    if summary.has_debug_build() {
        cautions.push(
            "A debug build took these times. Build with --release before quoting them.".into(),
        );
    }
    if let machines @ 2.. = manifest.machines.len() {
        cautions
            .push(format!("Times and CPU shares are pooled from {machines} different machines."));
    }
    let standings = summary.tournaments.iter().flat_map(|tournament| &tournament.standings);
    let threads = standings.filter_map(|standing| standing.threads).max().unwrap_or(0);
    // `jobs` is the most on any machine, so only the largest machine can tell.
    let most_cores = manifest.machines.iter().map(|machine| machine.cores).max().unwrap_or(0);
    if most_cores > 0 && manifest.jobs.saturating_mul(threads) > most_cores {
        cautions.push(format!(
            "The tournament ran {} at once with up to {} each, which is more than the cores; its \
             times include waiting for one.",
            count(manifest.jobs, "game"),
            count(threads, "thread")
        ));
    }
    let simulated = manifest.plan.entrants().filter(|(_, keys)| keys.is_simulated());
    let names: BTreeSet<String> = simulated.map(|(name, _)| name.into()).collect();
    if !names.is_empty() {
        cautions.push(format!(
            "The cores of {} are simulated, so the times and CPU shares are those of the \
             simulation, on one thread.",
            short_list(names, MAX_LISTED)
        ));
    }
    cautions
}

/// A run's warning, written for the terminal, as a sentence with quotation marks for its backticks.
pub fn sentence(warning: &str) -> String {
    capitalised(&plain(warning).replace('`', "\"")) + "."
}
