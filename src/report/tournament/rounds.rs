//! A Swiss or a knockout: its result, its matches and its bracket.

use std::collections::HashSet;

use super::figures::TournamentSummary;
use super::placing::points;
use crate::experiment::{Contest, Match, System};
use crate::report::chart::Chart;
use crate::report::column::Columns;
use crate::report::document::Block;
use crate::report::draw::{Bracket, Figure, Tie};
use crate::report::players::PlayerId;
use crate::report::summary::Summary;
use crate::report::table::{MAX_ROWS, Table};
use crate::report::words::{count, short_list};

/// The most rounds in a bracket. They hold 64 players.
const DRAWN_ROUNDS: usize = 6;
/// The most names or matches in a sentence.
const MAX_LISTED: usize = 3;

/// How the format ranks the players.
pub fn ranking_note(contest: &Contest) -> &'static str {
    match contest.system {
        System::Swiss { .. } => {
            "Players are ranked by Swiss score, then by Buchholz, and tied players share a rank. The \
             score is their points, with a bye as a match that was won whole, and a game without a \
             result as a draw. Buchholz is the sum of the opponents' scores. Elo allows for the \
             opponents' strength, so it is the better guide to strength. A bye is in no other figure."
        }
        System::Knockout { .. } => {
            "Players are ranked by the round that they reached. That depends on whom they met, so it \
             is no order of strength. A bye is in no figure."
        }
    }
}

/// Who has won, such as `Ann wins the knockout`, if one player has.
pub fn victory(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let contest = tournament.contest.as_ref().filter(|contest| contest.is_finished())?;
    let [first, second, ..] = &tournament.standings[..] else { return None };
    let how = match contest.system {
        _ if second.rank == 1 => return None,
        System::Swiss { .. } if first.placing.swiss_score == second.placing.swiss_score => {
            "the Swiss on Buchholz"
        }
        System::Swiss { .. } => "the Swiss",
        System::Knockout { .. } if contest.matches().last()?.is_level() => {
            "the knockout as the better seed in a level final"
        }
        System::Knockout { .. } => "the knockout",
    };
    Some(format!("{} wins {how}", summary.players.shown(first.id)))
}

/// The headline of a contest that is still going.
pub fn progress(summary: &Summary, tournament: &TournamentSummary) -> Option<String> {
    let contest = tournament.contest.as_ref().filter(|contest| !contest.is_finished())?;
    let first = tournament.standings.iter().filter(|standing| standing.rank == 1);
    let names = short_list(first.map(|standing| summary.players.shown(standing.id)), MAX_LISTED);
    let label = if matches!(contest.system, System::Swiss { .. }) { "Leading" } else { "Unbeaten" };
    Some(format!(
        "{label} in round {} of {}: {names}.",
        contest.rounds.len(),
        contest.round_count()
    ))
}

/// Whether games without a result may have decided who won.
pub fn is_winner_in_doubt(tournament: &TournamentSummary) -> bool {
    let Some(contest) = &tournament.contest else { return false };
    let winner = tournament.standings[0].id as usize;
    if let System::Knockout { .. } = contest.system {
        return contest
            .matches()
            .any(|meeting| meeting.leader() == winner && meeting.is_in_doubt());
    }
    let mut doubtful = vec![0; contest.players];
    for meeting in contest.matches() {
        for player in meeting.players().into_iter().flatten() {
            doubtful[player] += meeting.doubtful;
        }
    }
    let scores = contest.swiss_scores();
    (0..contest.players).filter(|&other| other != winner).any(|other| {
        let swing = doubtful[winner] + doubtful[other];
        swing > 0 && scores[other].total + swing >= scores[winner].total
    })
}

/// The matches that the games did not settle, and those that should not have been needed.
pub fn findings(summary: &Summary, contest: &Contest) -> Vec<String> {
    let sentence = |what: &str, matches: Vec<&Match>| {
        let named = matches.iter().filter_map(|meeting| {
            let [player, opponent] = leader_first(meeting)?.map(|player| name(summary, player));
            Some(format!("{player} against {opponent}"))
        });
        (!matches.is_empty()).then(|| format!("{what}: {}.", short_list(named, MAX_LISTED)))
    };
    let played =
        || contest.matches().filter(|meeting| meeting.games > 0 && contest.is_over(meeting));
    let sentences = match contest.system {
        System::Swiss { .. } => {
            let mut met = HashSet::new();
            let is_rematch = |meeting: &&Match| {
                let [one, other] = meeting.players().unwrap_or_default();
                !met.insert([one.min(other), one.max(other)])
            };
            let what = "Played again, since the round could not be paired otherwise";
            vec![sentence(what, played().filter(is_rematch).collect())]
        }
        System::Knockout { tie_breaks } => {
            let further = count(tie_breaks, "further pair");
            let by_seed = format!("Level after {further}, and so won by the better seed");
            let in_doubt = "Games without a result may have decided";
            vec![
                sentence(&by_seed, played().filter(|meeting| meeting.is_level()).collect()),
                sentence(in_doubt, played().filter(|meeting| meeting.is_in_doubt()).collect()),
            ]
        }
    };
    sentences.into_iter().flatten().collect()
}

pub fn block(summary: &Summary, tournament: &TournamentSummary) -> Option<Block> {
    let contest = tournament.contest.as_ref()?;
    let block = Block::new("Rounds")
        .findings(findings(summary, contest))
        .table(table(summary, tournament, contest))
        .chart(Chart::of(summary, tournament.game, "bracket", bracket(summary, tournament)))
        .note("In a match's score, a game that was disputed or has no result counts as a draw.");
    Some(block)
}

fn table(summary: &Summary, tournament: &TournamentSummary, contest: &Contest) -> Table {
    let mut columns = Columns::<(usize, &Match)>::default();
    columns.label("Round", |(round, _)| round.to_string());
    columns.label("Player", |(_, meeting)| name(summary, meeting.leader()));
    columns.label("Opponent", |(_, meeting)| match leader_first(meeting) {
        Some([_, opponent]) => name(summary, opponent),
        None => "(bye)".into(),
    });
    columns.figure("Score", |(_, meeting)| (meeting.games > 0).then(|| score(meeting)));
    columns.figure("Further pairs", |(_, meeting)| {
        let further = (meeting.games / 2).saturating_sub(contest.pairs);
        (further > 0).then(|| further.to_string())
    });
    let rounds = (1..).zip(&contest.rounds);
    let rows = rounds.flat_map(|(round, matches)| matches.iter().map(move |each| (round, each)));
    columns
        .table(format!("{} matches", tournament.game.title()), rows.take(MAX_ROWS))
        .named(format!("{}-matches", tournament.game))
        .first_of(contest.matches().count(), "games.csv")
}

fn bracket(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let contest = tournament.contest.as_ref()?;
    let System::Knockout { .. } = contest.system else { return None };
    let last = contest.round_count();
    let first = last.saturating_sub(DRAWN_ROUNDS);
    let lines =
        contest.rounds.get(first)?.iter().flat_map(|each| [Some(each.player), each.opponent]);
    let tie = |meeting: &Match| {
        let winner = contest.is_over(meeting).then(|| meeting.leader() + 1);
        let by_seed = if meeting.is_level() { "*" } else { "" };
        let doubt = if meeting.is_in_doubt() { "?" } else { "" };
        let score = winner.map(|_| format!("{}{by_seed}{doubt}", score(meeting)));
        Tie { winner, score: score.unwrap_or_default() }
    };
    let round = |round: usize| -> (String, Vec<Tie>) {
        let heading = match last - round {
            1 => "Final".into(),
            2 => "Semi-finals".into(),
            3 => "Quarter-finals".into(),
            _ => format!("Round {}", round + 1),
        };
        (heading, contest.rounds.get(round).into_iter().flatten().map(tie).collect())
    };

    let drawn = contest.rounds[first..].iter().flatten();
    let decided = || drawn.clone().filter(|meeting| meeting.games > 0 && contest.is_over(meeting));
    let remarks = [
        (true, "Each player has its seed before its name, and each match its winner and score."),
        (decided().any(Match::is_level), "* Level, and won by the better seed."),
        (decided().any(Match::is_in_doubt), "? Games without a result may have decided it."),
        (first > 0, "The early rounds are not shown."),
    ];
    let remarks = remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark));
    Some(Figure::Bracket(Bracket {
        title: format!("{}: bracket", tournament.game.title()),
        subtitle: remarks.collect::<Vec<_>>().join(" "),
        lines: lines.map(|line| line.map(|player| (player + 1, name(summary, player)))).collect(),
        rounds: (first..last).map(round).collect(),
    }))
}

fn leader_first(meeting: &Match) -> Option<[usize; 2]> {
    let [player, opponent] = meeting.players()?;
    Some(if meeting.leader() == player { [player, opponent] } else { [opponent, player] })
}

/// The leader's points, then the other's.
fn score(Match { half_points: [one, other], .. }: &Match) -> String {
    format!("{}–{}", points(*one.max(other)), points(*one.min(other)))
}

fn name(summary: &Summary, player: usize) -> String {
    summary.players.shown(player as PlayerId)
}
