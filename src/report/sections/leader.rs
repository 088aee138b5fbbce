//! Who is ahead in a tournament, and how surely.

use crate::report::document::Answer;
use crate::report::match_stats::{is_level, lead_sentence, test_sentence};
use crate::report::summary::{Pairing, Standing, Summary, TournamentSummary};
use crate::report::table::Table;
use crate::report::words::{brief_elo, count, percent, short_list, whole};
use crate::stats::{Lead, SOUND_OUTCOMES, Scale, Verdict};

/// With more pairings than this, only the top one gets a sentence.
const MAX_SENTENCES: usize = 6;
/// The most names in a headline.
const MAX_NAMES: usize = 3;

pub fn answer(summary: &Summary, tournament: &TournamentSummary) -> Answer {
    let game = tournament.game;
    let charts = |names: &[&str]| names.iter().map(|name| format!("{game}-{name}")).collect();
    if !tournament.has_standings() {
        let games = count(tournament.games, "self-play game");
        return Answer {
            headline: format!("Nobody can be ranked from {games}."),
            ..Answer::default()
        };
    }
    let table = Some(brief_standings(summary, tournament));
    match sequential_test(summary, tournament) {
        Some(answer) => {
            Answer { table, charts: charts(&["llr", "ratings", "standings"]), ..answer }
        }
        None => Answer {
            headline: headline(summary, tournament),
            details: pairings(summary, tournament),
            table,
            charts: charts(if tournament.scale == Scale::Common {
                &["ratings", "standings"]
            } else {
                &["standings"]
            }),
        },
    }
}

fn brief_standings(summary: &Summary, tournament: &TournamentSummary) -> Table {
    let row = |standing: &Standing| {
        let [losses, draws, wins] = standing.results;
        vec![
            standing.rank.to_string(),
            summary.players.shown(standing.id),
            format!("{wins}-{draws}-{losses}"),
            percent(standing.percent()),
            brief_elo(&standing.rating),
        ]
    };
    let headings = ["#", "Player", "W-D-L", "Share", "Elo"];
    Table::new("Standings", 2, &headings, tournament.standings.iter().map(row))
}

fn sequential_test(summary: &Summary, tournament: &TournamentSummary) -> Option<Answer> {
    let (test, pairing) = tournament.test.as_ref().zip(tournament.pairings.first())?;
    let [player, opponent] = pairing.players.map(|id| summary.players.shown(id));
    let pairs = count(test.path().len() - 1, "pair");
    let details = vec![
        test_sentence([&player, &opponent], test.sprt(), test.llr()),
        match test.verdict() {
            Verdict::Undecided => format!("It has had {pairs}; raise iterations to go on."),
            _ => format!(
                "It stopped after {pairs}. Stopping at a bound tends to exaggerate the Elo."
            ),
        },
    ];
    let headline = match test.verdict() {
        Verdict::H1 if test.sprt().elo0 >= 0.0 => format!("{player} is ahead of {opponent}."),
        Verdict::H1 => format!("{player} passes the test against {opponent}."),
        Verdict::H0 => format!("{player} fails the test against {opponent}."),
        Verdict::Undecided => format!("{player} against {opponent}: too few games to tell."),
    };
    Some(Answer { headline, details, ..Answer::default() })
}

fn headline(summary: &Summary, tournament: &TournamentSummary) -> String {
    let names = |standings: &[&Standing]| {
        short_list(standings.iter().map(|it| summary.players.shown(it.id)), MAX_NAMES)
    };
    let (first, rest): (Vec<_>, Vec<_>) = tournament.standings.iter().partition(|it| it.rank == 1);
    let &[leader] = &first[..] else {
        return match &tournament.pairings[..] {
            [only] if is_level(&only.outcomes) => format!("{} are level.", names(&first)),
            _ => format!("{} share first place.", names(&first)),
        };
    };
    let name = summary.players.shown(leader.id);
    let with_lead = |wanted: Option<Lead>| -> Vec<&Standing> {
        rest.iter().copied().filter(|other| lead(tournament, leader, other) == wanted).collect()
    };
    let (better, close) = (with_lead(Some(Lead::Behind)), with_lead(None));
    if !better.is_empty() {
        format!("{name} is first, but loses head to head to {}.", names(&better))
    } else if close.len() > MAX_NAMES && close.len() == rest.len() {
        format!("{name} is first, but the games are too few to be sure of any lead.")
    } else if !close.is_empty() {
        format!("{name} is first, but its lead over {} may be luck.", names(&close))
    } else if let [other] = rest[..] {
        format!("{name} is stronger than {}, with 95% confidence.", names(&[other]))
    } else {
        format!("{name} is the strongest, with 95% confidence.")
    }
}

/// Whether `player` is ahead of `other` or behind it, if their own games show that. Failing those,
/// it is ahead if both have played enough and the intervals of their ratings do not overlap.
fn lead(tournament: &TournamentSummary, player: &Standing, other: &Standing) -> Option<Lead> {
    let direct = tournament.pairing(player.id, other.id).map(|it| it.outcomes.lead());
    direct.filter(|lead| matches!(lead, Lead::Ahead | Lead::Behind)).or_else(|| {
        let outcomes = |it: &Standing| -> u64 {
            let pairings =
                tournament.standings.iter().filter_map(|other| tournament.pairing(it.id, other.id));
            pairings.map(|pairing| pairing.outcomes.distinct()).sum()
        };
        let is_apart = tournament.scale == Scale::Common
            && tournament.standings.len() > 2
            && player.rating.low? > other.rating.high?
            && outcomes(player).min(outcomes(other)) >= SOUND_OUTCOMES;
        is_apart.then_some(Lead::Ahead)
    })
}

/// A sentence for each pairing, those of neighbours in the standings first.
fn pairings(summary: &Summary, tournament: &TournamentSummary) -> Vec<String> {
    let standings = &tournament.standings;
    let at_distance = |gap: usize| standings.iter().zip(&standings[gap..]);
    let met = |(a, b): (&Standing, &Standing)| tournament.pairing(a.id, b.id);
    let sentence = |pairing: Pairing| {
        let is_behind = pairing.outcomes.score_range().is_some_and(|[_, score]| score < 0.5);
        let pairing = if is_behind { pairing.reversed() } else { pairing };
        let names = pairing.players.map(|id| summary.players.shown(id));
        lead_sentence([&names[0], &names[1]], &pairing.outcomes)
    };
    let sentences = (1..standings.len()).flat_map(at_distance).filter_map(met).map(sentence);
    if tournament.pairings.len() <= MAX_SENTENCES {
        return sentences.collect();
    }
    let is_decided = |it: &&Pairing| matches!(it.outcomes.lead(), Lead::Ahead | Lead::Behind);
    let overview = match tournament.pairings.iter().filter(is_decided).count() as u64 {
        0 => "No pairing is decided by its own games.".into(),
        decided => format!(
            "Decided by their own games: {} of {}. Among equal players up to one in twenty would be, by luck.",
            whole(decided),
            count(tournament.pairings.len(), "pairing"),
        ),
    };
    sentences.take(1).chain([overview]).collect()
}
