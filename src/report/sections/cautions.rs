//! Reasons to doubt a run's figures.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::player::Termination;
use crate::report::document::Document;
use crate::report::summary::{Pairing, ScalingSummary, Summary, TournamentSummary};
use crate::report::words::{count, list, percent, plain, short_list, time, whole};
use crate::results::Shard;
use crate::stats::{MAX_RATED_PLAYERS, Scale, Verdict};

/// Below this, waking the threads and reading the clocks are a large part of a search's time.
const SHORTEST_SOUND_MS: f64 = 5.0;
/// A serial search that has less of a core than this, in percent, was kept waiting.
const LEAST_UNDISTURBED: f64 = 85.0;
/// The most players whose forfeits a sentence lists.
const MAX_LISTED_PLAYERS: usize = 4;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    document.cautions.extend(all(summary));
    Ok(())
}

pub fn all(summary: &Summary) -> Vec<String> {
    let mut cautions: Vec<String> =
        extent(summary).into_iter().chain(timing(summary)).flatten().collect();
    cautions.extend(simulated_players(summary));
    let warnings = summary.manifest.warnings.iter();
    cautions.extend(warnings.map(|warning| sentence(&summary.privacy.warning(warning))));
    cautions.extend(summary.without_result.iter().map(|(&(game, cause), &games)| {
        let games = count(games, &format!("{} game", game.title()));
        format!("{games} ended as \"{cause}\". A game with no result is not counted.")
    }));
    cautions.extend(
        summary.tournaments.iter().filter_map(|tournament| busy_machine(summary, tournament)),
    );
    cautions.extend(learning(summary));
    cautions.extend(summary.tournaments.iter().filter_map(|it| unrated_anchor(summary, it)));
    for tournament in &summary.tournaments {
        cautions.extend(of_tournament(summary, tournament).into_iter().flatten());
    }
    cautions
        .extend(summary.scalings.iter().flat_map(|scaling| of_scaling(summary, scaling)).flatten());
    cautions
}

fn unrated_anchor(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let anchor = summary.manifest.plan.tournament.as_ref()?.anchor.as_deref()?;
    (tournament.has_standings() && tournament.anchor.is_none()).then(|| {
        format!(
            "In {}, the anchor {} has no finite rating, so Elo is not measured from it. Play more \
             games, or choose an anchor who both wins and loses.",
            tournament.game.title(),
            plain(anchor)
        )
    })
}

/// Whether the folder holds all that its config asks for.
fn extent(summary: &Summary) -> [Option<String>; 2] {
    let manifest = &summary.manifest;
    let (shard, found) =
        (manifest.shard, summary.tournaments.iter().map(|it| it.games).sum::<u64>());
    let found = found + summary.without_result.values().sum::<u64>();
    let mut tests = summary.tournaments.iter().flat_map(|it| &it.test);
    let stopped_early = tests.any(|test| test.verdict() != Verdict::Undecided);
    let planned = (manifest.plan.tournament.as_ref().filter(|_| !stopped_early))
        .map(|plan| plan.games_per_iteration().saturating_mul(shard.share(plan.iterations)));
    let so_far = planned.filter(|&planned| planned != found).map(|planned| {
        format!("games.csv has {} of the {} planned", whole(found), count(planned, "game"))
    });
    let unfinished = "This run is not finished";
    let completeness = match (manifest.finished, so_far) {
        (false, Some(so_far)) => Some(format!("{unfinished}: {so_far}. Run it again to go on.")),
        (false, None) => Some(format!("{unfinished}. Run it again to go on.")),
        (true, so_far) => so_far.map(|so_far| format!("The run finished, yet {so_far}.")),
    };
    let part = (shard != Shard::WHOLE)
        .then(|| format!("This is shard {shard} only. The merge command joins it to the others."));
    [completeness, part]
}

/// Who forfeited how many games, and why; the player with the most first.
fn forfeits(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let totals =
        tournament.forfeits.iter().map(|(&id, causes)| (causes.values().sum(), id, causes));
    let mut totals: Vec<(u64, _, _)> = totals.collect();
    totals.sort_by_key(|&(games, ..)| std::cmp::Reverse(games));
    let all = Some(totals.iter().map(|it| it.0).sum::<u64>()).filter(|&games| games > 0)?;
    let players = totals.into_iter().map(|(_, id, causes)| {
        let cause = |(&cause, &games): (&Termination, &u64)| match cause {
            Termination::Time => format!("{} on time", whole(games)),
            Termination::Illegal => count(games, "illegal turn"),
            Termination::Crash => format!("{} by crashing", whole(games)),
            other => format!("{} {other}", whole(games)),
        };
        format!("{} ({})", summary.players.shown(id), list(causes.iter().map(cause)))
    });
    Some(format!(
        "{} ended in a forfeit, which counts as a loss: by {}.",
        count(all, &format!("{} game", tournament.game.title())),
        short_list(players, MAX_LISTED_PLAYERS)
    ))
}

/// Who disputed how many games.
fn disputes(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let between = tournament.pairings.iter().map(|pairing| (pairing.players, pairing.disputed));
    let alone = tournament.disputed_self_play.iter().map(|(&id, &games)| ([id, id], games));
    let disputes: Vec<_> = between.chain(alone).filter(|&(_, games)| games > 0).collect();
    let all = Some(disputes.iter().map(|(_, games)| games).sum::<u64>()).filter(|&all| all > 0)?;
    let named = disputes.into_iter().map(|(players, games)| {
        let [one, other] = players.map(|id| summary.players.shown(id));
        format!("{one} against {other} ({})", whole(games))
    });
    Some(format!(
        "{} ended as \"disputed\", and may have gone either way: {}. Give the game a referee.",
        count(all, &format!("{} game", tournament.game.title())),
        short_list(named, MAX_LISTED_PLAYERS)
    ))
}

/// A warning of the run's, as a sentence.
fn sentence(warning: &str) -> String {
    let mut sentence = plain(warning) + ".";
    sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    sentence
}

/// Whether a player under a time limit was kept waiting for a core, which weakens it.
fn busy_machine(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let shares = tournament.standings.iter().filter_map(|standing| {
        let of_a_core = standing.cpu_percent.get()? * summary.cores()? as f64;
        let is_sound = standing.turn_ms.get()? >= SHORTEST_SOUND_MS;
        (is_sound && of_a_core < LEAST_UNDISTURBED).then_some((standing.id, of_a_core))
    });
    let has_time_limit = |&(id, _): &(_, f64)| {
        let settings = summary.manifest.plan.settings(summary.players.name(id), tournament.game);
        settings.is_some_and(|it| it.has_time_limit())
    };
    let (id, share) = shares.filter(has_time_limit).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(format!(
        "In {}, {} ran for only {} of its thinking time, so the machine was probably busy with \
         something else. Under time limits that changes results: play again when it is idle.",
        tournament.game.title(),
        summary.players.shown(id),
        percent(share)
    ))
}

/// Whether games depend on each other.
fn learning(summary: &Summary) -> Option<String> {
    summary.manifest.plan.has_learners().then(|| {
        "A learner's games are not independent: each depends on its earlier ones against that \
         opponent, and its strength changes as it goes. Elo, intervals and tests assume \
         independent games at a steady strength, so for learners they are only a guide."
            .into()
    })
}

fn simulated_players(summary: &Summary) -> Option<String> {
    let simulated = summary.manifest.plan.entrants().filter(|(_, keys)| keys.is_simulated());
    let names: BTreeSet<String> = simulated.map(|(name, _)| name.into()).collect();
    (!names.is_empty()).then(|| {
        format!(
            "The cores of {} are simulated, so the times and CPU shares are those of the \
             simulation, on one thread.",
            short_list(names, MAX_LISTED_PLAYERS)
        )
    })
}

/// Whether the times can be trusted.
fn timing(summary: &Summary) -> [Option<String>; 3] {
    let (machines, jobs) = (&summary.manifest.machines, summary.manifest.jobs);
    let standings = summary.tournaments.iter().flat_map(|tournament| &tournament.standings);
    let threads = standings.filter_map(|standing| standing.threads).max().unwrap_or(0);
    [
        machines.iter().any(|machine| machine.build == "debug").then(|| {
            "A debug build took these times. Build with --release before quoting them.".into()
        }),
        (machines.len() > 1).then(|| {
            format!("Times and CPU shares are pooled from {} different machines.", machines.len())
        }),
        summary.oversubscribes(jobs.saturating_mul(threads)).then(|| {
            format!(
                "The tournament ran {} at once with up to {} each, which is more than the cores; \
                 its times include waiting for one.",
                count(jobs, "game"),
                count(threads, "thread")
            )
        }),
    ]
}

fn of_tournament(summary: &Summary, tournament: &TournamentSummary) -> [Option<String>; 8] {
    let game = tournament.game.title();
    let games = |number: u64| count(number, &format!("{game} game"));
    let duplicates = tournament.duplicate_games();
    let has_one_colour = |&Pairing { players: [a, b], .. }: &Pairing| {
        !tournament.total.contains_key(&[a, b]) || !tournament.total.contains_key(&[b, a])
    };
    let [recorded, found] = tournament.turns;
    let has_turns = found > 0 || summary.manifest.plan.tournament.is_some();
    [
        (duplicates > 0).then(|| {
            format!(
                "Duplicates: {} repeated earlier ones turn for turn. They are in the wins and \
                 losses and in Elo, but add no certainty to intervals and tests.",
                games(duplicates)
            )
        }),
        disputes(summary, tournament),
        (tournament.standings.len() > MAX_RATED_PLAYERS && tournament.scale != Scale::Common).then(|| {
            format!("No more than {} can be rated together.", count(MAX_RATED_PLAYERS, "player"))
        }),
        (!tournament.paired && tournament.pairings.iter().any(has_one_colour)).then(|| {
            format!(
                "Some {game} pairings were played with one choice of colours only, so their Elo \
                 mixes strength with the first-move advantage."
            )
        }),
        (tournament.unpaired > 0).then(|| {
            format!(
                "Elo, intervals and tests leave out {} whose partner with colours swapped is missing.",
                games(tournament.unpaired)
            )
        }),
        forfeits(summary, tournament),
        tournament.unplayable.as_ref().map(|(number, cause)| {
            format!("The style measure leaves out {} that cannot be replayed ({cause}).", games(*number))
        }),
        (has_turns && found != recorded).then(|| {
            format!(
                "turns.csv has {} for {game}, but the games had {}; figures per turn rest on those rows.",
                count(found, "row"),
                count(recorded, "turn")
            )
        }),
    ]
}

fn of_scaling(summary: &Summary, scaling: &ScalingSummary) -> [Option<String>; 5] {
    let game = scaling.game.title();
    let serial = scaling.deepest().map(|set_ups| &set_ups[0]).filter(|it| it.is_serial());
    let timed = serial.filter(|it| it.wall_ms.get() >= Some(SHORTEST_SOUND_MS));
    let of_a_core = timed.filter_map(|it| Some(it.cpu_percent.get()? * summary.cores()? as f64));
    let parallel = scaling.deepest().filter(|set_ups| set_ups.iter().any(|it| !it.is_serial()));
    let shortest = parallel.filter_map(|set_ups| set_ups[0].wall_ms.get()).reduce(f64::min);
    let differing: u64 =
        scaling.set_ups.iter().filter(|it| it.is_exact()).map(|it| it.compared[1]).sum();
    let long_enough = scaling.set_ups.iter().filter(|it| it.typical_ms >= Some(SHORTEST_SOUND_MS));
    let outliers: usize = long_enough.map(|it| it.outliers).sum();
    [
        (outliers > 0).then(|| {
            format!(
                "Outliers: {} of {game} took a very different time from the other repeats. The \
                 medians limit the effect; time it again on an idle machine, or raise `repeats`.",
                count(outliers, "timed search")
            )
        }),
        (differing > 0).then(|| {
            format!(
                "{} of {game} returned another value or turn than the serial search, so the times \
                 are not of equal work.",
                count(differing, "timed search")
            )
        }),
        of_a_core.reduce(f64::min).filter(|&share| share < LEAST_UNDISTURBED).map(|share| {
            format!(
                "The serial {game} search ran for only {} of its time, so the machine was probably \
                 busy with something else. Time it again when it is idle.",
                percent(share)
            )
        }),
        shortest.filter(|&ms| ms < SHORTEST_SOUND_MS).map(|ms| {
            format!(
                "The serial {game} search took only {} a position, too short to show what threads \
                 can do. Raise the depth.",
                time(ms)
            )
        }),
        (scaling.positions == 1).then(|| {
            format!("One {game} position was timed; its intervals say nothing about others.")
        }),
    ]
}
