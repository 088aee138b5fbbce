//! Each two players' games against each other: `pairings.csv`, its table, and the sequential test.

use std::collections::BTreeSet;

use super::bars::PlayerBars;
use super::figures::{Pairing, TournamentSummary};
use super::match_stats::{self, MatchStats};
use super::sentences::gaps;
use crate::report::chart::{Chart, player_colour};
use crate::report::column::Columns;
use crate::report::data_file::DataFile;
use crate::report::document::Block;
use crate::report::draw::{Axis, Colour, Figure, Key, Lines, Mark, Panel, Series};
use crate::report::summary::Summary;
use crate::report::table::MAX_ROWS;
use crate::report::words::{self, count, fixed, percent, with_minus};
use crate::stats::Verdict;

/// As many points as a line can show.
const MAX_POINTS: usize = 600;
/// The columns that count pairs by the player's points in them.
const KINDS_OF_PAIR: [&str; 5] = ["lost_lost", "lost_drawn", "even", "won_drawn", "won_won"];

struct Entry<'a> {
    tournament: &'a TournamentSummary,
    pairing: &'a Pairing,
    stats: MatchStats,
}

fn entries(tournament: &TournamentSummary) -> impl Iterator<Item = Entry<'_>> {
    let test = tournament.test.as_ref().map(|test| (*test.sprt(), test.llr()));
    tournament.pairings.iter().map(move |pairing| Entry {
        tournament,
        pairing,
        stats: MatchStats { outcomes: pairing.outcomes, test },
    })
}

fn columns(summary: &Summary) -> Columns<'_, Entry<'_>> {
    let name = |entry: &Entry, side: usize| summary.players.name(entry.pairing.players[side]);
    let if_paired = |entry: &Entry, pairs: u64| entry.tournament.paired.then_some(pairs);
    let mut columns = Columns::<Entry>::default();
    columns.text("game", |entry| entry.tournament.game);
    columns.text("player", move |entry| name(entry, 0)).label("Player");
    columns.text("opponent", move |entry| name(entry, 1)).label("Opponent");
    columns.figure("W-D-L", |entry| words::results(entry.pairing.results));
    columns.count("wins", |entry| entry.pairing.results[2]);
    columns.count("draws", |entry| entry.pairing.results[1]);
    columns.count("losses", |entry| entry.pairing.results[0]);
    columns
        .count("pairs", move |entry| if_paired(entry, entry.pairing.outcomes.distinct()))
        .heading("Pairs");
    columns
        .count("duplicates", |entry| entry.pairing.outcomes.repeats())
        .heading("Repeats")
        .unless_all_zero();
    match_stats::add_columns(&mut columns, |entry| &entry.stats);
    columns.count("verdict", |entry| entry.stats.verdict());
    columns.decimal("elo_low", 2, |entry| entry.pairing.outcomes.elo().low);
    columns.decimal("elo_high", 2, |entry| entry.pairing.outcomes.elo().high);
    for (kind, key) in KINDS_OF_PAIR.into_iter().enumerate() {
        columns
            .count(key, move |entry| if_paired(entry, *entry.pairing.outcomes.counts().get(kind)?));
    }
    columns.count("disputed", |entry| entry.pairing.disputed).heading("Disputed").unless_all_zero();
    columns
}

pub fn data_file(summary: &Summary) -> DataFile {
    columns(summary).data_file("pairings", summary.tournaments.iter().flat_map(entries))
}

pub fn block(summary: &Summary, tournament: &TournamentSummary) -> Block {
    let game = tournament.game;
    let headings = [
        "Player", "Opponent", "Elo", "W-D-L", "Disputed", "Pairs", "Repeats", "nElo", "LOS", "LLR",
    ];
    let rows = entries(tournament).take(MAX_ROWS);
    let table = columns(summary)
        .table_of(format!("{} pairings", game.title()), &headings, rows)
        .named(format!("{game}-pairings"))
        .first_of(tournament.pairings.len(), "pairings.csv");
    let block = Block::new("Pairings")
        .table(table)
        .chart(Chart::of(summary, game, "llr", test_chart(summary, tournament)))
        .chart(Chart::of(summary, game, "standings", share_chart(summary, tournament)))
        .note(
            "Every figure of a pairing is the player's against the opponent, with its 95% interval. \
             nElo is normalised Elo, and LOS the likelihood of superiority.",
        )
        .note_if(
            tournament.paired,
            "A pair is two games from one opening with colours swapped. One that repeats another \
             turn for turn is counted under Repeats.",
        );
    let shown = tournament.pairings.iter().take(MAX_ROWS);
    let reasons: BTreeSet<_> = shown.filter_map(|pairing| gaps(&pairing.outcomes)).collect();
    reasons.into_iter().fold(block, Block::note)
}

fn share_chart(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let bars = PlayerBars { summary, tournament };
    let marks = bars.standings().map(|standing| {
        let share = standing.percent();
        let text = format!("{} ({})", percent(share), words::results(standing.results));
        (Mark::Bar(vec![(share, player_colour(standing.id))]), text)
    });
    let panel =
        Panel { measure: "Share of the points (%)".into(), marks: marks.collect(), reach: 100.0 };
    let mut subtitle =
        String::from("Wins, draws and losses against other players are in brackets.");
    if tournament.standings.iter().any(|standing| standing.disputed > 0) {
        subtitle += " In the share, a disputed game counts as a draw.";
    }
    bars.figure("standings", &subtitle, [Some(panel)])
}

fn test_chart(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let test = tournament.test.as_ref().filter(|test| test.path().len() > 1)?;
    let players = tournament.pairings.first()?.players;
    let last = test.path().len() - 1;
    let shown = (0..last).step_by(last.div_ceil(MAX_POINTS)).chain([last]);
    let path = shown.map(|pairs| (pairs as f64, test.path()[pairs])).collect();
    let sprt = test.sprt();
    let (lower, upper) = sprt.bounds();
    let bound = |verdict: &str, llr: f64, colour| {
        let label = format!("Accept {verdict} at {}", with_minus(&fixed(llr, 2)));
        Series::new(label, Key::Dashes(colour, None), vec![(0.0, llr), (f64::MAX, llr)])
    };
    let series = vec![
        Series::new("LLR", Key::Line(player_colour(players[0]), None), path),
        bound("H1", upper, Colour::INK),
        bound("H0", lower, Colour::of_series(0)),
    ];
    let [player, opponent] = players.map(|id| summary.players.shown(id));
    let accepted = match test.verdict() {
        Verdict::H0 => "H0",
        Verdict::H1 => "H1",
        Verdict::Undecided => "neither",
    };
    let game = tournament.game.title();
    let lines = Lines {
        title: format!("{game}: sequential test of {player} against {opponent}"),
        subtitle: format!(
            "H0: {player} leads by {} in {} Elo. H1: by {}. After {}, {accepted} is accepted.",
            sprt.elo0,
            sprt.model,
            sprt.elo1,
            count(last, "pair")
        ),
        x: Axis::linear("Pairs of games", [last as f64], 8).whole(),
        y: Axis::linear("Log-likelihood ratio", Series::ys(&series).map(|llr| 1.05 * llr), 8),
        series,
    };
    Some(lines.figure())
}
