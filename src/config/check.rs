//! A whole config, checked without a look at any other file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::engine_game::EngineGame;
use super::entry::{Entry, Table};
use super::layers::Layers;
use super::plan::{MAX_SEED, Plan, Player};
use super::player::PlayerConfig;
use super::player_keys::key_names;
use super::players::{ENTRY_KEYS, Players};
use super::report::{self, ReportSettings};
use super::scaling::{self, Positions, Scaling};
use super::tournament::{self, Openings, Tournament};
use super::tuning;
use crate::error::Result;

/// The keys of a config's top table.
pub const TOP_KEYS: &[&str] =
    &["seed", "game", "defaults", "player", "tournament", "scaling", "tuning", "report"];

/// Where `key` belongs, if it is a valid key of some table.
pub fn home_of(key: &str) -> Option<String> {
    let homes: &[(&[&str], &str)] = &[
        (&["seed"], "above the first table"),
        (&key_names(), "under `[defaults]` or `[[player]]`"),
        (&ENTRY_KEYS, "under `[[player]]`"),
        (&tournament::keys(), "under `[tournament]`"),
        (&["referee", "list_moves", "show_board"], "under `[[game]]`"),
        (Scaling::KEYS, "under `[scaling]`"),
        (ReportSettings::KEYS, "under `[report]`"),
        (&tuning::OWN_KEYS[2..], "under `[tuning]`"),
    ];
    let has_key = |keys: &[&str]| keys.iter().any(|it| it.eq_ignore_ascii_case(key));
    let homes: Vec<_> = homes.iter().filter(|(keys, _)| has_key(keys)).map(|it| it.1).collect();
    (!homes.is_empty()).then(|| homes.join(", or "))
}

/// The plan of a `config` in the folder `base`, whose `top` table declares `games` and `players`.
pub fn check(
    config: &Entry,
    top: &Table<'_>,
    games: Vec<EngineGame>,
    players: &mut Players,
    base: &Path,
) -> Result<Plan> {
    let mut plan = Plan { base: base.into(), ..Plan::unscheduled() };
    plan.seed = top.read("seed", |it| it.integer(0..=MAX_SEED))?.unwrap_or(plan.seed);
    plan.tournament = top.read("tournament", |it| tournament::read(it, players, base))?;
    plan.scaling = top.read("scaling", |it| scaling::read(it, players, base))?;
    plan.report = top.read("report", report::read)?;
    plan.tuning = top.read("tuning", |it| tuning::read(it, players, base))?;

    plan.sweeps = players.sweeps.clone();

    for names in players.names_by_entry() {
        players.check_own_keys(&names, |name| plan.times_with_table(name))?;
        let in_games = |name: &String| -> Vec<Layers> {
            let timed_with_table = plan.times_with_table(name);
            plan.games_of(name)
                .into_iter()
                .map(|it| players.layers(name, it, timed_with_table))
                .collect()
        };
        let played: Vec<_> = names.iter().map(in_games).collect();
        Layers::check_own_weights(&played.concat())?;
        for (name, games) in names.into_iter().zip(played).filter(|(_, it)| !it.is_empty()) {
            Layers::check_swept_keys(&games)?;
            let settings = games.iter().map(|layers| Ok((layers.game, layers.player()?)));
            let settings: BTreeMap<_, _> = settings.collect::<Result<_>>()?;
            plan.players.push(Player { name, settings });
        }
    }
    add_engine_games(&mut plan, games, top)?;
    if let Some((tournament, entry)) = plan.tournament.as_ref().zip(top.get("tournament")) {
        check_openings(&plan, tournament)
            .and_then(|()| check_relearning(&plan, tournament))
            .map_err(|cause| entry.error(cause))?;
    }
    if let Some((tuning, entry)) = plan.tuning.as_ref().zip(top.get("tuning")) {
        check_openings(&plan, &tuning.conditions).map_err(|cause| entry.error(cause))?;
    }
    if plan.tournaments().next().is_none() && plan.scaling.is_none() {
        return Err(
            config.error("nothing to run: add a `[tournament]`, `[scaling]` or `[tuning]` table")
        );
    }
    Ok(plan)
}

/// Keeps those of `games` that are played. In one that cannot list its legal turns nothing can be
/// drawn at random, so games start from the start unless a file has openings.
fn add_engine_games(plan: &mut Plan, games: Vec<EngineGame>, top: &Table<'_>) -> Result<()> {
    let played = plan.players.iter().flat_map(|player| player.settings.keys().copied());
    for game in played.collect::<BTreeSet<_>>() {
        let Some(declared) = games.iter().find(|it| it.name == game.name()) else { continue };
        plan.engine_games.push(declared.clone());
        if declared.list_moves.is_some() {
            continue;
        }
        let refuse = |entry: &Entry, what: &str| {
            Err(entry.error(format!("{what}, unless {game} has a `referee` with `list_moves`")))
        };
        if let Some(entry) = top.get("tournament") {
            let is_random = |it: &&Player| it.settings.get(&game) == Some(&PlayerConfig::Random);
            if let Some(Player { name, .. }) = plan.players.iter().find(is_random) {
                return refuse(entry, &format!("the random player `{name}` cannot play"));
            }
        }
        let tables = [("tournament", tournament::keys()), ("tuning", tuning::keys())];
        let entries = tables.iter().filter_map(|(name, keys)| Some((top.get(name)?, keys)));
        for (tournament, (entry, keys)) in plan.tournaments_mut().zip(entries) {
            if let Some(Openings::Random(turns @ 1..)) = tournament.openings.get_mut(&game) {
                match entry.table(keys)?.for_game("opening_turns", game)? {
                    Some(set) => return refuse(&set, "`opening_turns` must be 0"),
                    None => *turns = 0,
                }
            }
        }
        let positions = plan.scaling.as_ref().and_then(|it| it.positions.get(&game));
        if let (Some(Positions::Seeded(_)), Some(entry)) = (positions, top.get("scaling")) {
            return refuse(entry, "`positions` must name a file");
        }
    }
    Ok(())
}

/// Says which player cannot be given the tournament's openings.
fn check_openings(plan: &Plan, tournament: &Tournament) -> std::result::Result<(), String> {
    for (&game, _) in tournament.openings.iter().filter(|(_, it)| **it != Openings::Random(0)) {
        let protocol = |name: &str| Some(plan.settings(name, game)?.engine()?.engine.protocol);
        let mut engines = tournament.players.iter().filter_map(|it| Some((it, protocol(it)?)));
        if let Some((name, protocol)) = engines.find(|(_, it)| !it.sets_up_positions) {
            return Err(format!(
                "`{name}` speaks `{protocol}`, which cannot carry an opening; set `opening_turns = 0` \
                 and no `openings`"
            ));
        }
    }
    Ok(())
}

/// Refuses `relearn_every` with no learner, or with one that keeps a memory.
fn check_relearning(plan: &Plan, tournament: &Tournament) -> std::result::Result<(), String> {
    if tournament.relearn_every.is_none() {
        return Ok(());
    }
    match plan.learners().find(|(_, learning)| learning.memory.is_some()) {
        Some((name, _)) => Err(format!(
            "`{name}` has a `memory`, but `relearn_every` makes learners forget; drop one of the two"
        )),
        None if plan.learners().next().is_none() => {
            Err("`relearn_every` applies only to players with a `difficulty`".into())
        }
        None => Ok(()),
    }
}
