//! The versions of built-in behaviour, which keep games played before and after a change apart.

use std::collections::BTreeMap;

use crate::config::{Openings, PlayerConfig, Positions, StoredKeys, StoredPlan};
use crate::game::{GameId, Style};
use crate::player::SearchName;
use crate::search::{Algorithm, Scheme};

/// The version of any kind that a folder does not record.
pub const FIRST_VERSION: &str = "version 1";

/// How the threads of `ybw` share work, and those of any search that a limit cuts short. It is the
/// same code in every game, and so has one version for all.
const PARALLEL: (&str, u32) = ("parallel search", 2);

/// The nodes that a search visits if it is not selective. Raising this, and not `search`, lets the
/// runs of selective players go on.
const EXACT: &str = "exact search";

/// This program's version of a `kind` of behaviour in `game`.
pub fn current(game: GameId, kind: &str) -> String {
    let versions = game.known_rules().map_or(&[][..], |rules| rules.versions());
    let raised = versions.iter().chain([&PARALLEL]).find(|(name, _)| *name == kind);
    raised.map_or(FIRST_VERSION.into(), |(_, version)| format!("version {version}"))
}

/// Drops the entry that released folders have beside their versions, or in place of them. With any
/// other value it stays, and keeps the folder of an unreleased build from being continued.
pub fn upgrade(hashes: &mut BTreeMap<String, String>) {
    hashes.retain(|label, value| {
        label != "built-in players"
            || !["1d17919682730bf8", "versioned by kind"].contains(&&**value)
    });
}

/// The kinds that the rows of `plan` depend on, whoever plays.
pub fn kinds_of_run(plan: &StoredPlan) -> Vec<(GameId, &'static str)> {
    let mut kinds = Vec::from_iter(plan.tuning.as_ref().map(|tuning| (tuning.game, "tuning")));
    for (&game, openings) in plan.tournaments().flat_map(|tournament| &tournament.openings) {
        if matches!(openings, Openings::Random(1..)) {
            kinds.push((game, "openings"));
        }
    }
    for (&game, positions) in plan.scaling.iter().flat_map(|scaling| &scaling.positions) {
        if matches!(positions, Positions::Seeded(_)) {
            kinds.push((game, "openings"));
        }
    }
    kinds
}

/// The kinds that the rows of the player called `name`, with these `keys` in `game`, depend on.
pub fn kinds_of_player(
    plan: &StoredPlan,
    name: &String,
    game: GameId,
    keys: &StoredKeys,
) -> Vec<&'static str> {
    let mut kinds = Vec::new();
    if keys.text("style") == Some(Style::EXPERT) {
        kinds.push(Style::EXPERT);
    }
    let is_tuned = plan.tuning.iter().any(|tuning| tuning.game == game && tuning.player == *name);
    let plays = plan
        .tournament
        .iter()
        .any(|table| table.games.contains(&game) && table.players.contains(name));
    if is_tuned || plays {
        let kind = kind_in_games(keys);
        kinds.extend(kind);
        if kind == Some("search")
            && keys.0.get("threads").and_then(toml::Value::as_integer) > Some(1)
        {
            kinds.push(PARALLEL.0);
        }
        if kind == Some("search") && !is_selective(keys) {
            kinds.push(EXACT);
        }
        if keys.learns() {
            kinds.push("learning");
        }
    }
    if let Some(scaling) = &plan.scaling
        && scaling.games.contains(&game)
        && scaling.players.contains(name)
        && keys.algorithm().is_some()
    {
        for search in scaling.searches_of(keys) {
            // Timings rest on node counts, which `fixed-depth search` does not cover.
            kinds.extend(if search == Algorithm::Uct { &["uct"][..] } else { &["search", EXACT] });
            if scaling.configurations(search).iter().any(|&(scheme, _)| scheme == Scheme::Ybw) {
                kinds.push(PARALLEL.0);
            }
        }
    }
    kinds
}

fn is_selective(keys: &StoredKeys) -> bool {
    keys.0.get("selective") == Some(&true.into())
}

/// The kind of a player in games, if its behaviour is plybench's own.
fn kind_in_games(keys: &StoredKeys) -> Option<&'static str> {
    match keys.algorithm() {
        None => [PlayerConfig::RANDOM, PlayerConfig::PERFECT]
            .into_iter()
            .find(|&style| keys.text("style") == Some(style)),
        Some(Algorithm::Uct) => Some("uct"),
        // An added search is not exact, so its games depend on the order of the built-in one.
        Some(_) if matches!(keys.search(), SearchName::Added(_)) => Some("search"),
        Some(_) if is_selective(keys) || keys.has_effort_limit() => Some("search"),
        // A quicker search leaves these games as they are.
        Some(_) => Some("fixed-depth search"),
    }
}
