//! What went wrong in a tournament: the table of forfeits, and reasons to doubt its figures.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::figures::{Pairing, TournamentSummary};
use super::standing::Standing;
use crate::player::Termination;
use crate::report::column::Columns;
use crate::report::document::Block;
use crate::report::players::PlayerId;
use crate::report::summary::Summary;
use crate::report::table::MAX_ROWS;
use crate::report::words::{MAX_LISTED, count, list, percent, plain, short_list, whole};
use crate::stats::MAX_RATED_PLAYERS;

/// Below this, reading the clocks is a large part of a turn's time.
const SHORTEST_SOUND_MS: f64 = 5.0;
/// A search that has less of a core than this, in percent, was kept waiting.
const LEAST_UNDISTURBED: f64 = 85.0;

/// A player's forfeits by cause.
type Causes = BTreeMap<Termination, u64>;

pub fn block(summary: &Summary, tournament: &TournamentSummary) -> Option<Block> {
    let causes: BTreeSet<_> = tournament.forfeits.values().flat_map(Causes::keys).collect();
    causes.first()?;
    let mut columns = Columns::<(&PlayerId, &Causes)>::default();
    columns.label("Player", |(id, _)| summary.players.shown(**id));
    for cause in causes {
        columns.figure(&cause.to_string(), |(_, own)| whole(own.get(cause).copied().unwrap_or(0)));
    }
    columns.figure("Total", |(_, own)| whole(own.values().sum()));
    let game = tournament.game;
    let table = columns
        .table(format!("{} forfeits by cause", game.title()), &tournament.forfeits)
        .named(format!("{game}-forfeits"))
        .limit(MAX_ROWS, "games.csv");
    Some(Block::new("Forfeits").table(table).note(
        "A cause is the `termination` of games.csv, whose `reason` says what happened. Forfeits in \
         self-play are included.",
    ))
}

/// Reasons to doubt the tournament's figures, the gravest first.
pub fn cautions(summary: &Summary, tournament: &TournamentSummary) -> Vec<String> {
    let of_players = [disputes, ignored_limits, forfeits, busy_machine, unrated_anchor];
    let mut cautions: Vec<_> =
        of_players.iter().filter_map(|caution| caution(summary, tournament)).collect();
    let game = tournament.game.title();
    let games = |number: u64| count(number, &format!("{game} game"));

    let outcomes = tournament.pairings.iter().map(|pairing| pairing.outcomes);
    let repeats: u64 = outcomes.map(|outcomes| outcomes.repeats() * outcomes.games_each()).sum();
    if repeats > 0 {
        cautions.push(format!(
            "Duplicates: {} repeated earlier ones turn for turn. They count in every score and in \
             Elo, but add no certainty to intervals and tests.",
            games(repeats)
        ));
    }
    if tournament.standings.len() > MAX_RATED_PLAYERS && !tournament.has_common_scale() {
        let most = count(MAX_RATED_PLAYERS, "player");
        cautions.push(format!("No more than {most} can be rated together."));
    }
    let has_one_colour = |&Pairing { players: [one, other], .. }: &Pairing| {
        tournament.total.contains_key(&[one, other]) != tournament.total.contains_key(&[other, one])
    };
    if !tournament.paired && tournament.pairings.iter().any(has_one_colour) {
        cautions.push(format!(
            "Some {game} pairings were played with one choice of colours only, so their Elo mixes \
             strength with the first-move advantage."
        ));
    }
    if tournament.unpaired > 0 {
        cautions.push(format!(
            "Elo, intervals and tests leave out {} whose partner with colours swapped is missing.",
            games(tournament.unpaired)
        ));
    }
    if let Some((number, cause)) = &tournament.unplayable {
        let games = games(*number);
        cautions.push(format!(
            "The style measure leaves out {games} that cannot be replayed ({cause})."
        ));
    }
    let should_have_turns =
        tournament.turns_found > 0 || summary.manifest.plan.tournament.is_some();
    if should_have_turns && tournament.turns_found != tournament.turns_played {
        cautions.push(format!(
            "turns.csv has {} for {game}, but the games had {}; figures per turn rest on those rows.",
            count(tournament.turns_found, "row"),
            count(tournament.turns_played, "turn")
        ));
    }
    cautions
}

/// Who disputed how many games, those with the most first.
fn disputes(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let mut disputes: Vec<_> = tournament.disputes.iter().collect();
    disputes.first()?;
    disputes.sort_by_key(|&(_, games)| Reverse(games));
    let named = disputes.into_iter().map(|(players, &games)| {
        let [one, other] = players.map(|id| summary.players.shown(id));
        format!("{one} against {} ({})", if one == other { "itself" } else { &other }, whole(games))
    });
    Some(format!(
        "{} ended as \"disputed\": {}. A lead or a verdict is given only if it holds whoever won \
         them. If the players disagreed on the rules, give the game a referee that lists moves. \
         Do not pause plybench, since that leaves a loss on time in doubt.",
        count(
            tournament.disputes.values().sum::<u64>(),
            &format!("{} game", tournament.game.title())
        ),
        short_list(named, MAX_LISTED)
    ))
}

fn ignored_limits(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let phrase = |player: &Standing| {
        let limit = player.ignored_limit()?;
        let [allowed, reported] = [limit.limit, limit.reported].map(whole);
        let name = summary.players.shown(player.id);
        Some(format!("{name} ({} up to {reported}, where {allowed} was allowed)", limit.key))
    };
    let players = short_list(tournament.standings.iter().filter_map(phrase), MAX_LISTED);
    (!players.is_empty()).then(|| {
        format!(
            "In {}, limits were ignored by {players}. Such results say nothing about play under \
             those limits.",
            tournament.game.title()
        )
    })
}

/// Who forfeited how many games and why, the player with the most first.
fn forfeits(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let total = |causes: &Causes| causes.values().sum::<u64>();
    let mut players: Vec<_> = tournament.forfeits.iter().collect();
    players.first()?;
    players.sort_by_key(|(_, causes)| Reverse(total(causes)));
    let named = players.into_iter().map(|(&id, causes)| {
        format!("{} ({})", summary.players.shown(id), causes_in_words(causes))
    });
    let games: u64 = tournament.forfeits.values().map(total).sum();
    Some(format!(
        "{} ended in a forfeit, which counts as a loss: by {}.",
        count(games, &format!("{} game", tournament.game.title())),
        short_list(named, MAX_LISTED)
    ))
}

/// Such as `2 on time and 1 by crashing`.
pub fn causes_in_words(causes: &Causes) -> String {
    list(causes.iter().map(|(&cause, &games)| match cause {
        Termination::Time => format!("{} on time", whole(games)),
        Termination::Illegal => count(games, "illegal turn"),
        Termination::Crash => format!("{} by crashing", whole(games)),
        other => format!("{} {other}", whole(games)),
    }))
}

/// Whether a search under a time limit was kept waiting for a core, which weakens it. Only the
/// built-in searches can show that: any other player may wait for reasons of its own.
fn busy_machine(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let share_of_a_core = |player: &Standing| {
        let keys = summary.keys(player.id, tournament.game)?;
        let is_telling = keys.algorithm().is_some()
            && keys.has_time_limit()
            && player.turn_ms.get()? >= SHORTEST_SOUND_MS;
        let share = 100.0 * player.cores_used.get()?;
        (is_telling && share < LEAST_UNDISTURBED).then_some((player.id, share))
    };
    let shares = tournament.standings.iter().filter_map(share_of_a_core);
    let (id, share) = shares.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(format!(
        "In {}, {} ran for only {} of its thinking time, so the machine was probably busy with \
         something else. Under time limits that changes results: play again when it is idle.",
        tournament.game.title(),
        summary.players.shown(id),
        percent(share)
    ))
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
