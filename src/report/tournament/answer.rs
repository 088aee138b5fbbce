//! Who is ahead in a tournament, and how surely.

use super::figures::{Pairing, TournamentSummary};
use super::rounds;
use super::sentences::{evidence, is_level, lead_sentence, test_sentence};
use super::standing::Standing;
use super::standings::{columns, entries};
use crate::report::document::Answer;
use crate::report::summary::Summary;
use crate::report::words::{brief_elo, count, short_list, whole};
use crate::results::Sequential;
use crate::stats::{Estimate, Lead, Verdict};

/// With more pairings than this, only the top one gets a sentence.
const MAX_SENTENCES: usize = 6;
/// The most names in a headline.
const MAX_NAMES: usize = 3;
/// Ratings alone support a claim only about players with this many distinct outcomes.
const LEAST_OUTCOMES: u64 = 30;

/// How the first of two players stands to the second.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Ahead,
    /// Their own games, if there are any, leave it open, but their ratings are this far apart.
    RatedHigher(Estimate),
    Behind,
    Disputed,
    Open,
}

pub fn answer(summary: &Summary, tournament: &TournamentSummary) -> Answer {
    if !tournament.has_standings() {
        let games = count(tournament.games, "self-play game");
        return Answer {
            headline: format!("Nobody can be ranked from {games}."),
            ..Answer::default()
        };
    }
    let (headline, details) = match &tournament.test {
        Some(test) => of_test(summary, &tournament.pairings[0], test),
        None if tournament.contest.is_some() => of_contest(summary, tournament),
        None => (headline(summary, tournament), details(summary, tournament)),
    };
    let of_contests = ["Swiss score", "Buchholz", "Byes", "Out in round"];
    let share = tournament.contest.is_none().then_some("Share");
    let headings =
        [&["#", "Player"][..], &of_contests, &["W-D-L", "Disputed"], share.as_slice(), &["Elo"]]
            .concat();
    let ratings = tournament.has_common_scale().then_some("ratings");
    let charts = ["llr", "bracket"].into_iter().chain(ratings).chain(["standings"]);
    Answer {
        headline: headline + &ignored_limits(summary, tournament),
        details,
        table: Some(columns(summary).table_of("Standings", &headings, entries(tournament))),
        charts: charts.map(|name| format!("{}-{name}", tournament.game)).collect(),
    }
}

fn names<'a>(summary: &Summary, players: impl IntoIterator<Item = &'a Standing>) -> String {
    short_list(players.into_iter().map(|player| summary.players.shown(player.id)), MAX_NAMES)
}

/// A further sentence for the headline, if players went far beyond their limits.
fn ignored_limits(summary: &Summary, tournament: &TournamentSummary) -> String {
    let ignoring = tournament.standings.iter().filter(|player| player.ignored_limit().is_some());
    match names(summary, ignoring) {
        none if none.is_empty() => none,
        names => format!(" But {names} searched far more than allowed."),
    }
}

/// The headline and the details of a sequential test.
fn of_test(summary: &Summary, pairing: &Pairing, test: &Sequential) -> (String, Vec<String>) {
    let [player, opponent] = pairing.players.map(|id| summary.players.shown(id));
    let headline = match (test.verdict(), pairing.outcomes.lead()) {
        (Verdict::H1, Lead::Ahead) => format!("{player} is ahead of {opponent}."),
        (Verdict::H1, _) => format!("{player} passes the test against {opponent}."),
        (Verdict::H0, _) => format!("{player} fails the test against {opponent}."),
        (Verdict::Undecided, Lead::Disputed) => disputed(&player, &opponent),
        (Verdict::Undecided, Lead::Ahead | Lead::Behind) => {
            format!("The test of {player} against {opponent} is undecided.")
        }
        (Verdict::Undecided, _) => format!("{player} against {opponent}: too few games to tell."),
    };
    let outcomes = test.outcomes();
    let pairs = count(outcomes.total(), "pair");
    let extent = match test.verdict() {
        Verdict::Undecided if outcomes.has_disputes() => {
            format!("It has had {pairs}. Disputed games count against either verdict.")
        }
        Verdict::Undecided if outcomes.repeats() > outcomes.distinct() => {
            format!("It has had {pairs}, but only {} distinct.", whole(outcomes.distinct()))
        }
        Verdict::Undecided => format!("It has had {pairs}; play more iterations to go on."),
        _ => format!("It stopped after {pairs}. Stopping at a bound tends to exaggerate the Elo."),
    };
    let mut details = vec![test_sentence([&player, &opponent], test.sprt(), test.llr()), extent];
    // The table rates both players from their mean, so it shows only half of the lead.
    if pairing.outcomes.total() > 0 {
        details.insert(0, format!("{player} has {}.", evidence(&pairing.outcomes)));
    }
    (headline, details)
}

/// The headline and the details of a Swiss or a knockout. To win one is not to be the strongest.
fn of_contest(summary: &Summary, tournament: &TournamentSummary) -> (String, Vec<String>) {
    const DOUBT: &str = ", but games without a result may have decided that";
    let (winner, rest) = (&tournament.standings[0], &tournament.standings[1..]);
    let is_beaten = |other| {
        matches!(relation(tournament, winner, other), Relation::Ahead | Relation::RatedHigher(_))
    };
    let is_in_doubt = rounds::is_winner_in_doubt(tournament);
    let headline = match rounds::victory(summary, tournament) {
        Some(victory) if is_in_doubt => format!("{victory}{DOUBT}."),
        Some(victory) if rest.iter().all(is_beaten) => {
            format!("{victory}, and is the strongest, with 95% confidence.")
        }
        Some(victory) => format!("{victory}, but the games do not show that it is the strongest."),
        None => rounds::progress(summary, tournament).unwrap_or_else(|| {
            let first = tournament.standings.iter().filter(|player| player.rank == 1);
            let doubt = if is_in_doubt { DOUBT } else { "" };
            format!("{} share first place{doubt}.", names(summary, first))
        }),
    };
    let findings = tournament.contest.iter().flat_map(|contest| rounds::findings(summary, contest));
    (headline, findings.chain(details(summary, tournament).into_iter().take(1)).collect())
}

fn disputed(player: &str, others: &str) -> String {
    format!("{player} cannot be ranked against {others}: it depends on games that they disputed.")
}

fn headline(summary: &Summary, tournament: &TournamentSummary) -> String {
    let (leader, rest) = (&tournament.standings[0], &tournament.standings[1..]);
    let name = summary.players.shown(leader.id);
    let relations: Vec<_> = rest.iter().map(|other| relation(tournament, leader, other)).collect();
    let those = |wanted: Relation| -> Vec<&Standing> {
        let all = rest.iter().zip(&relations);
        all.filter(|(_, relation)| **relation == wanted).map(|(other, _)| other).collect()
    };
    let [disputing, better, close] =
        [Relation::Disputed, Relation::Behind, Relation::Open].map(those);
    let first = || names(summary, tournament.standings.iter().filter(|player| player.rank == 1));

    if !disputing.is_empty() {
        disputed(&name, &names(summary, disputing))
    } else if rest.len() == 1 && is_level(&tournament.pairings[0].outcomes) {
        format!("{} are level.", first())
    } else if rest[0].rank == 1 {
        format!("{} share first place.", first())
    } else if !better.is_empty() {
        format!("{name} is first, but loses head to head to {}.", names(summary, better))
    } else if close.len() > MAX_NAMES && close.len() == rest.len() {
        format!("{name} is first, but the games are too few to be sure of any lead.")
    } else if !close.is_empty() {
        format!("{name} is first, but its lead over {} may be luck.", names(summary, close))
    } else if rest.len() == 1 {
        format!("{name} is stronger than {}, with 95% confidence.", names(summary, rest))
    } else {
        format!("{name} is the strongest, with 95% confidence.")
    }
}

fn relation(tournament: &TournamentSummary, player: &Standing, other: &Standing) -> Relation {
    let outcomes = tournament.pairing(player.id, other.id).map(|pairing| pairing.outcomes);
    let is_trailing =
        outcomes.and_then(|all| all.score_range()).is_some_and(|[least, _]| least < 0.5);
    match outcomes.map(|outcomes| outcomes.lead()) {
        Some(Lead::Ahead) => Relation::Ahead,
        Some(Lead::Behind) => Relation::Behind,
        Some(Lead::Disputed) => Relation::Disputed,
        _ if is_trailing => Relation::Open,
        _ => rated_lead(tournament, player, other).map_or(Relation::Open, Relation::RatedHigher),
    }
}

/// The lead of one rating over another, if their intervals are apart after enough games.
fn rated_lead(
    tournament: &TournamentSummary,
    player: &Standing,
    other: &Standing,
) -> Option<Estimate> {
    let outcomes = |own: &Standing| -> u64 {
        let opponents = tournament.standings.iter();
        let pairings = opponents.filter_map(|opponent| tournament.pairing(own.id, opponent.id));
        pairings.map(|pairing| pairing.outcomes.distinct()).sum()
    };
    let is_apart = tournament.has_common_scale()
        && tournament.standings.len() > 2
        && player.rating.low? > other.rating.high?
        && outcomes(player).min(outcomes(other)) >= LEAST_OUTCOMES;
    let lead = || tournament.ratings.lead(&[player.id], &[other.id]);
    is_apart.then(|| lead().unwrap_or(player.rating.minus(&other.rating)))
}

/// A sentence for each pairing, in the order of the standings.
fn details(summary: &Summary, tournament: &TournamentSummary) -> Vec<String> {
    let sentence = |(player, other): (&Standing, &Standing)| {
        let pairing = tournament.pairing(player.id, other.id)?;
        let is_behind = pairing.outcomes.score_range().is_some_and(|[_, most]| most < 0.5);
        let pairing = if is_behind { pairing.reversed() } else { pairing };
        let [ahead, behind] = pairing.players.map(|id| summary.players.shown(id));
        Some(match relation(tournament, player, other) {
            Relation::RatedHigher(lead) => format!(
                "{ahead} is ahead of {behind} by their ratings from all games: Elo {}. Between \
                 themselves it has {}.",
                brief_elo(&lead),
                evidence(&pairing.outcomes)
            ),
            // The headline is about the leader, and this must not seem to take it back.
            Relation::Open
                if player.rank > 1
                    && pairing.outcomes.total() > 0
                    && !is_level(&pairing.outcomes) =>
            {
                format!(
                    "Further down, the order of {ahead} and {behind} is open: {ahead} has {}.",
                    evidence(&pairing.outcomes)
                )
            }
            _ => lead_sentence([&ahead, &behind], &pairing.outcomes),
        })
    };
    let standings = &tournament.standings;
    let with_those_below =
        |place: usize| standings[place + 1..].iter().map(move |other| (&standings[place], other));
    let sentences = (0..standings.len()).flat_map(with_those_below).filter_map(sentence);
    if tournament.pairings.len() <= MAX_SENTENCES {
        return sentences.collect();
    }
    let decided = tournament.pairings.iter().filter(|pairing| pairing.outcomes.elo().excludes(0.0));
    let overview = match decided.count() as u64 {
        0 => "No pairing is decided by its own games.".into(),
        decided => format!(
            "Decided by their own games: {} of {}. Among equal players up to one in twenty would \
             be, by luck.",
            whole(decided),
            count(tournament.pairings.len(), "pairing"),
        ),
    };
    sentences.take(1).chain([overview]).collect()
}
