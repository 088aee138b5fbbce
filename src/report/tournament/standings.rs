//! Every figure of a player as a column: `standings.csv`, and the standings' table and chart.

use super::bars::PlayerBars;
use super::figures::TournamentSummary;
use super::rounds::ranking_note;
use super::standing::Standing;
use crate::report::chart::{Chart, player_colour};
use crate::report::column::Columns;
use crate::report::data_file::DataFile;
use crate::report::document::Block;
use crate::report::draw::{Figure, Mark, Panel};
use crate::report::summary::Summary;
use crate::report::table::MAX_ROWS;
use crate::report::words::{self, brief_elo, fixed, percent, si, time};
use crate::stats::Estimate;

/// A row of the standings: one player in one tournament.
pub type Entry<'a> = (&'a TournamentSummary, &'a Standing);

/// By rank.
pub fn entries(tournament: &TournamentSummary) -> impl Iterator<Item = Entry<'_>> {
    tournament.standings.iter().map(move |standing| (tournament, standing))
}

/// Every table with a row for each player picks from these.
pub fn columns(summary: &Summary) -> Columns<'_, Entry<'_>> {
    let mut columns = Columns::<Entry>::default();
    columns.text("game", |(tournament, _)| tournament.game);
    columns.text("player", |(_, player)| summary.players.name(player.id)).label("Player");
    columns.count("played", |(_, player)| player.played()).heading("Games");
    columns.count("wins", |(_, player)| player.results[2]).heading("Won");
    columns.count("draws", |(_, player)| player.results[1]).heading("Drawn");
    columns.count("losses", |(_, player)| player.results[0]).heading("Lost");
    columns.datum("points", |(_, player)| player.points().into()).heading("Points");
    columns.decimal("elo", 2, |(_, player)| player.rating.value);
    columns.decimal("elo_error", 2, |(_, player)| player.rating.error());
    columns.decimal("mean_score", 4, |(_, player)| player.score.get());
    columns.decimal("mean_turn_ms", 6, |(_, player)| player.turn_ms.get()).shown("Time/turn", time);
    columns
        .decimal("nodes_per_second", 0, |(_, player)| player.nodes_per_second.get())
        .shown("Nodes/s", si);
    columns.decimal("cpu_percent", 2, |(_, player)| player.cpu_percent.get()).shown("CPU", percent);
    columns.decimal("elo_low", 2, |(_, player)| player.rating.low);
    columns.decimal("elo_high", 2, |(_, player)| player.rating.high);
    columns
        .decimal("mean_game_turns", 2, |(_, player)| player.game_turns.get())
        .rounded("Turns/game", 1);
    columns
        .decimal("mean_turn_nodes", 1, |(_, player)| player.turn_nodes.get())
        .shown("Nodes/turn", si);
    columns.decimal("style_measure", 4, |(_, player)| player.style.get()).rounded("Style", 2);
    columns.decimal("mean_regret", 4, |(_, player)| player.grades.regret().value);
    columns.decimal("regret_error", 4, |(_, player)| player.grades.regret().error());
    columns
        .decimal("optimal_percent", 2, |(_, player)| player.grades.optimal_percent())
        .shown("Optimal", percent);
    columns
        .count("wins_thrown_away", |(_, player)| player.grades.wins_thrown_away)
        .heading("Wins thrown away");
    columns.count("forfeits", |(_, player)| player.forfeits).heading("Forfeits").unless_all_zero();
    columns
        .count("resignations", |(_, player)| player.resignations)
        .heading("Resigned")
        .unless_all_zero();
    columns.count("played_out", |(_, player)| player.played_out);
    columns.count("rank", |(_, player)| player.rank).label("#");
    columns.count("disputed", |(_, player)| player.disputed).heading("Disputed").unless_all_zero();
    columns
        .decimal("swiss_score", 1, |(_, player)| player.placing.swiss_score)
        .rounded("Swiss score", 1);
    columns.decimal("buchholz", 1, |(_, player)| player.placing.buchholz).rounded("Buchholz", 1);
    columns.count("byes", |(_, player)| player.placing.byes).heading("Byes").unless_all_zero();
    columns
        .count("out_in_round", |(_, player)| player.placing.out_in_round)
        .heading("Out in round");

    columns.figure("Elo", |(_, player)| brief_elo(&player.rating));
    columns.figure("Share", |(_, player)| {
        (player.played() + player.disputed > 0).then(|| percent(player.percent()))
    });
    columns.figure("W-D-L", |(_, player)| words::results(player.results));
    columns.figure("Mean score", |(tournament, player)| {
        player.score.get().filter(|_| tournament.game.has_points()).map(|score| fixed(score, 1))
    });
    columns.figure("Threads", |(_, player)| player.threads.map(|threads| threads.to_string()));
    columns.figure("Depth", |(_, player)| player.depth.get().map(|depth| fixed(depth, 1)));
    columns.figure("Turns", |(_, player)| words::whole(player.grades.turns));
    columns.figure("Regret/turn", |(_, player)| words::with_error(&player.grades.regret(), 3));
    columns
}

pub fn data_file(summary: &Summary) -> DataFile {
    let tournaments = summary.tournaments.iter().filter(|tournament| tournament.has_standings());
    columns(summary).data_file("standings", tournaments.flat_map(entries))
}

pub fn block(summary: &Summary, tournament: &TournamentSummary) -> Block {
    let game = tournament.game;
    let headings = [
        "#",
        "Player",
        "Swiss score",
        "Buchholz",
        "Out in round",
        "Elo",
        "Share",
        "Points",
        "Games",
        "Won",
        "Drawn",
        "Lost",
        "Byes",
        "Forfeits",
        "Resigned",
        "Disputed",
        "Mean score",
    ];
    let table = columns(summary)
        .table_of(format!("{} standings", game.title()), &headings, entries(tournament))
        .named(format!("{game}-standings"))
        .limit(MAX_ROWS, "standings.csv")
        .notes(tournament.unfinished_note("the mean score").filter(|_| game.has_points()));
    let by_elo =
        "Players are ranked by Elo, and tied players share a rank. Share is of the points.";
    Block::new("Standings")
        .table(table)
        .chart(Chart::of(summary, game, "ratings", ratings_chart(summary, tournament)))
        .note(tournament.scale_note())
        .note(tournament.contest.as_ref().map_or(by_elo, ranking_note))
        .note_if(
            !tournament.forfeits.is_empty(),
            "Forfeits are the player's own, and are among its losses.",
        )
        .note_if(
            !tournament.disputes.is_empty(),
            "A disputed game counts as a draw in Elo and Share, and Elo's interval allows for its \
             having gone either way.",
        )
}

fn ratings_chart(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let bars = PlayerBars { summary, tournament };
    let marks = bars.standings().map(|standing| {
        let text = words::with_minus(&brief_elo(&standing.rating));
        (Mark::Interval(standing.rating, player_colour(standing.id)), text)
    });
    let panel = Panel { measure: "Rating (Elo)".into(), marks: marks.collect(), reach: 0.0 };
    let is_rated = bars.standings().any(|standing| standing.rating != Estimate::default());
    bars.figure("ratings", &tournament.scale_note(), [is_rated.then_some(panel)])
}
