//! Who scored what against whom: the cross table, the score matrix and the first mover's advantage.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::figures::{MatchTotals, ScoreMatrix, TournamentSummary};
use super::standing::Standing;
use crate::report::chart::{Chart, MAX_ROWS, appended, cut_note};
use crate::report::column::Columns;
use crate::report::document::Block;
use crate::report::draw::{Cell, Colour, Figure, Grid, Grids, Link};
use crate::report::players::PlayerId;
use crate::report::replay::page::link;
use crate::report::summary::Summary;
use crate::report::table::Table;
use crate::report::words::{NOTHING, brief_elo, count, percent, whole};

const MAX_CROSS_PLAYERS: usize = 40;
/// With more players than this, the cross table's columns are headed by numbers.
const MAX_NAMED_COLUMNS: usize = 6;
/// An interval of this many Elo either way says nothing about the first-move advantage.
const MAX_USEFUL_ERROR: f64 = 400.0;
/// With more players than this, only the total fits on a page.
const MAX_WITH_ITERATIONS: usize = 6;
/// With more than this, the scores do not fit in their cells.
const MAX_WITH_SCORES: usize = 12;

/// Red and blue, pale enough to write on.
const FIRST_WINS: Colour = Colour(0xf4a582);
const SECOND_WINS: Colour = Colour(0x92c5de);
const DRAW: Colour = Colour(0xe0e0e0);

pub fn block(summary: &Summary, tournament: &TournamentSummary) -> Block {
    let cross_table = cross_table(summary, tournament);
    Block::new("Scores")
        .findings(first_move_advantage(tournament))
        .note_if(
            cross_table.is_some(),
            "The cross table has the points of the row's player, then those of the column's.",
        )
        .table(cross_table)
        .chart(Chart::of(summary, tournament.game, "scores", matrices(summary, tournament)))
}

fn first_move_advantage(tournament: &TournamentSummary) -> Option<String> {
    let games: u64 = tournament.counted_totals().map(MatchTotals::games).sum();
    let half_points: u64 = tournament.counted_totals().map(|totals| totals.half_points[0]).sum();
    let worth = match tournament.ratings.advantage {
        Some(advantage) if advantage.error().is_some_and(|error| error < MAX_USEFUL_ERROR) => {
            let doubt = if advantage.excludes(0.0) { "" } else { ", which may be luck" };
            format!("The first-move advantage is {} Elo{doubt}.", brief_elo(&advantage))
        }
        _ => "Too few games to estimate the first-move advantage.".into(),
    };
    (games > 0).then(|| {
        format!(
            "The first player ({}) took {} of the points in {}. {worth}",
            tournament.game.colours()[0],
            percent(50.0 * half_points as f64 / games as f64),
            tournament.counted_games(),
        )
    })
}

fn cross_table(summary: &Summary, tournament: &TournamentSummary) -> Option<Table> {
    let standings = &tournament.standings;
    if !(3..=MAX_CROSS_PLAYERS).contains(&standings.len()) {
        return None;
    }
    let is_numbered = standings.len() > MAX_NAMED_COLUMNS;
    let name = |player: &Standing| summary.players.shown(player.id);
    let mut columns = Columns::<(usize, &Standing)>::default();
    columns.label("Player", |&(number, player)| match is_numbered {
        true => format!("{number}. {}", name(player)),
        false => name(player),
    });
    for (number, opponent) in (1..).zip(standings) {
        let heading = if is_numbered { whole(number) } else { name(opponent) };
        columns.figure(&heading, |(_, player)| {
            let Some(pairing) = tournament.pairing(player.id, opponent.id) else {
                return String::new();
            };
            let [losses, draws, wins] = pairing.results.map(|games| games as f64);
            format!("{}–{}", wins + draws / 2.0, losses + draws / 2.0)
        });
    }
    let title = format!("{} cross table", tournament.game.title());
    Some(
        columns
            .table(title, (1..).zip(standings))
            .named(format!("{}-cross-table", tournament.game)),
    )
}

fn matrices(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let everyone: BTreeSet<PlayerId> = tournament.total.keys().flatten().copied().collect();
    everyone.first()?;
    let players: Vec<PlayerId> = match everyone.len() {
        ..=MAX_WITH_SCORES => everyone.iter().copied().collect(),
        _ => tournament.standings.iter().take(MAX_ROWS).map(|standing| standing.id).collect(),
    };
    let with_scores = players.len() <= MAX_WITH_SCORES;
    let grid = |heading: String, matrix: &ScoreMatrix| {
        let seats =
            players.iter().flat_map(|&second| players.iter().map(move |&first| [first, second]));
        let cell = |totals| cell(totals, with_scores, tournament.game.has_points());
        Grid { heading, cells: seats.map(|seats| matrix.get(&seats).map(cell)).collect() }
    };
    let iterations = tournament.iterations.iter();
    let mut all: Vec<Grid> = iterations
        .filter(|_| players.len() <= MAX_WITH_ITERATIONS && tournament.iterations.len() > 1)
        .map(|(number, matrix)| grid(format!("Iteration {number}"), matrix))
        .collect();
    let games: u64 = tournament.total.values().map(MatchTotals::games).sum();
    all.push(grid(format!("Total of {}", count(games, "game")), &tournament.total));

    let reading = if with_scores {
        "A cell has the row's score, then the column's, summed over its games. Its shading shows \
         who won more of them."
    } else {
        "Players are in the order of the standings. A cell's shading shows who won more of its games."
    };
    let has_unfinished =
        with_scores && tournament.total.values().any(|totals| totals.unfinished > 0);
    let left_out = appended(has_unfinished.then_some(
        "An unfinished game, such as a forfeit or a resignation, has a winner but no score.",
    ));
    let [first, second] = tournament.game.colours();
    let roles = [format!("Second player ({second})"), format!("First player ({first})")];
    let legend = [
        (FIRST_WINS, "First player (column) wins"),
        (SECOND_WINS, "Second player (row) wins"),
        (DRAW, "Even"),
    ];
    let grids = Grids {
        title: format!("{}: score matrix", tournament.game.title()),
        subtitle: format!("{reading}{left_out}{}", cut_note(everyone.len(), players.len())),
        labels: players.iter().map(|&player| summary.players.shown(player)).collect(),
        roles,
        grids: all,
        legend: legend.map(|(colour, label)| (colour, label.to_owned())).into(),
    };
    Some(grids.figure())
}

fn cell(totals: &MatchTotals, with_scores: bool, has_points: bool) -> Cell {
    let colour = match totals.half_points[0].cmp(&totals.half_points[1]) {
        Ordering::Greater => FIRST_WINS,
        Ordering::Less => SECOND_WINS,
        Ordering::Equal => DRAW,
    };
    let text = match totals.scores {
        _ if !with_scores => String::new(),
        _ if totals.unfinished == totals.games() => NOTHING.into(),
        [first, second] => format!("{second}/{first}"),
    };
    let link = |id| Link { address: link(id), title: format!("Replay game {id}") };
    let [first, second] = totals.wins;
    let detail = match totals.unfinished {
        games @ 1.. if with_scores => format!("won {second}/{first}, {} unfinished", whole(games)),
        // The side with more points on the board need not have won more games.
        0 if with_scores && has_points && totals.games() > 1 => format!("won {second}/{first}"),
        _ => String::new(),
    };
    Cell { text, detail, colour, link: totals.first_game.map(link) }
}
