//! The tournament in each game: standings, pairings and forfeits.

use std::collections::BTreeSet;

use super::{leader, play};
use crate::error::Result;
use crate::player::Termination;
use crate::report::charts::{self, Chart};
use crate::report::document::{Block, Document, Section};
use crate::report::match_stats::gaps;
use crate::report::summary::{Pairing, Standing, Summary, TournamentSummary};
use crate::report::table::{MAX_ROWS, Table};
use crate::report::words::{self, fixed, or_nothing, percent, time, whole};
use crate::stats::{Outcomes, SOUND_OUTCOMES};

const MAX_CROSS_PLAYERS: usize = 40;
/// With more players than this, the cross table's columns are headed by numbers.
const MAX_NAMED_COLUMNS: usize = 6;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    for tournament in &summary.tournaments {
        let has_standings = tournament.has_standings();
        let section = Section::of_game(tournament.game, "tournament")
            .answer(leader::answer(summary, tournament))
            .block(has_standings.then(|| standings(summary, tournament)))
            .block(has_standings.then(|| pairings(summary, tournament)))
            .block(forfeits(summary, tournament))
            .block(scores(summary, tournament))
            .block(play::effort(summary, tournament));
        document.add(section);
    }
    Ok(())
}

fn standings(summary: &Summary, tournament: &TournamentSummary) -> Block {
    let game = tournament.game;
    Block::new("Standings")
        .table(standings_table(summary, tournament))
        .chart(Chart::of(summary, game, "ratings", |it| charts::players::ratings(it, tournament)))
        .note(tournament.scale_note())
        .note("Players are ranked by Elo, and tied players share a rank. Share is of the points.")
        .note_if(
            !tournament.forfeits.is_empty(),
            "Forfeits are the player's own, and are among its losses.",
        )
}

fn scores(summary: &Summary, tournament: &TournamentSummary) -> Block {
    let cross_table = cross_table(summary, tournament);
    Block::new("Scores")
        .findings(play::first_move_advantage(tournament))
        .note_if(
            cross_table.is_some(),
            "The cross table has the points of the row's player, then those of the column's.",
        )
        .table(cross_table)
        .chart(Chart::of(summary, tournament.game, "scores", |it| {
            charts::scores::matrices(it, tournament)
        }))
}

fn forfeits(summary: &Summary, tournament: &TournamentSummary) -> Option<Block> {
    let causes: BTreeSet<&Termination> =
        tournament.forfeits.values().flat_map(|it| it.keys()).collect();
    causes.first()?;
    let rows = tournament.forfeits.iter().map(|(&player, own)| {
        let counts = causes.iter().map(|cause| own.get(cause).copied().unwrap_or(0));
        let counts = counts.chain([own.values().sum()]).map(whole);
        [summary.players.shown(player)].into_iter().chain(counts).collect()
    });
    let names: Vec<String> = causes.iter().map(ToString::to_string).collect();
    let headings: Vec<&str> =
        ["Player"].into_iter().chain(names.iter().map(String::as_str)).chain(["Total"]).collect();
    let game = tournament.game;
    let table = Table::new(format!("{} forfeits by cause", game.title()), 1, &headings, rows);
    let table = table.named(format!("{game}-forfeits")).limit(MAX_ROWS, "games.csv");
    Some(Block::new("Forfeits").table(table).note(
        "A cause is the `termination` of games.csv, whose `reason` says what happened. Forfeits in \
         self-play are included.",
    ))
}

fn standings_table(summary: &Summary, tournament: &TournamentSummary) -> Table {
    let has_forfeits = tournament.standings.iter().any(|standing| standing.forfeits > 0);
    let has_resignations = tournament.standings.iter().any(|standing| standing.resignations > 0);
    let row = |standing: &Standing| {
        let mut row = vec![
            standing.rank.to_string(),
            summary.players.shown(standing.id),
            words::brief_elo(&standing.rating),
            percent(standing.percent()),
            standing.points().to_string(),
            whole(standing.played()),
        ];
        row.extend(standing.results.into_iter().rev().map(whole));
        row.extend([
            or_nothing(has_forfeits.then_some(standing.forfeits), whole),
            or_nothing(has_resignations.then_some(standing.resignations), whole),
            or_nothing(standing.score.get().filter(|_| tournament.game.has_points()), |it| {
                fixed(it, 1)
            }),
            or_nothing(standing.turn_ms.get(), time),
        ]);
        row
    };
    let headings = [
        "#",
        "Player",
        "Elo",
        "Share",
        "Points",
        "Games",
        "Won",
        "Drawn",
        "Lost",
        "Forfeits",
        "Resigned",
        "Mean score",
        "Time/turn",
    ];
    let title = format!("{} standings", tournament.game.title());
    Table::new(title, 2, &headings, tournament.standings.iter().map(row))
        .named(format!("{}-standings", tournament.game))
        .limit(MAX_ROWS, "standings.csv")
        .notes(
            tournament.unfinished_note("the mean score").filter(|_| tournament.game.has_points()),
        )
}

fn cross_table(summary: &Summary, tournament: &TournamentSummary) -> Option<Table> {
    let standings = &tournament.standings;
    if !(3..=MAX_CROSS_PLAYERS).contains(&standings.len()) {
        return None;
    }
    let names = standings.iter().map(|standing| summary.players.shown(standing.id));
    let (headings, labels): (Vec<_>, Vec<_>) = match standings.len() {
        ..=MAX_NAMED_COLUMNS => names.map(|name| (name.clone(), name)).unzip(),
        _ => names.zip(1..).map(|(name, n)| (n.to_string(), format!("{n}. {name}"))).unzip(),
    };
    let row = |(standing, label): (&Standing, String)| {
        let cell = |opponent: &Standing| match tournament.pairing(standing.id, opponent.id) {
            Some(Pairing { results: [losses, draws, wins], .. }) => {
                let points = |wins: u64| wins as f64 + draws as f64 / 2.0;
                format!("{}–{}", points(wins), points(losses))
            }
            None => String::new(),
        };
        [label].into_iter().chain(standings.iter().map(cell)).collect()
    };
    let headings: Vec<&str> =
        ["Player"].into_iter().chain(headings.iter().map(|it| &**it)).collect();
    let title = format!("{} cross table", tournament.game.title());
    let table = Table::new(title, 1, &headings, standings.iter().zip(labels).map(row));
    Some(table.named(format!("{}-cross-table", tournament.game)))
}

fn pairings(summary: &Summary, tournament: &TournamentSummary) -> Block {
    let has_duplicates = tournament.duplicate_games() > 0;
    let row = |pairing: &Pairing| {
        let (outcomes, [losses, draws, wins]) = (&pairing.outcomes, pairing.results);
        let pairs = tournament.paired.then_some(outcomes);
        let kinds = |pairs: &Outcomes| {
            pairs.counts().iter().map(u64::to_string).collect::<Vec<_>>().join(", ")
        };
        let mut row = pairing.players.map(|id| summary.players.shown(id)).to_vec();
        row.extend([
            words::brief_elo(&outcomes.elo()),
            format!("{wins}-{draws}-{losses}"),
            or_nothing(pairs, |pairs| whole(pairs.distinct())),
            or_nothing(pairs, kinds),
            or_nothing(has_duplicates.then_some(outcomes.repeats()), whole),
            words::brief_elo(&outcomes.normalized_elo()),
            or_nothing(outcomes.superiority(), percent),
            or_nothing(tournament.test.as_ref(), |test| fixed(test.llr(), 2)),
            or_nothing(tournament.test.as_ref(), |test| test.verdict().to_string()),
        ]);
        row
    };
    let headings = [
        "Player",
        "Opponent",
        "Elo",
        "W-D-L",
        "Pairs",
        "Pairs by points",
        if tournament.paired { "Duplicate pairs" } else { "Duplicates" },
        "nElo",
        "LOS",
        "LLR",
        "Verdict",
    ];
    let game = tournament.game;
    let rows = tournament.pairings.iter().take(MAX_ROWS).map(row);
    let is_short = |it: &Pairing| it.outcomes.vary() && it.outcomes.total() < SOUND_OUTCOMES;
    let table = Table::new(format!("{} pairings", game.title()), 2, &headings, rows)
        .named(format!("{game}-pairings"))
        .note_if(
            tournament.pairings.iter().any(is_short),
            "With so few games these intervals are too narrow and LOS too sure; go by the findings.",
        )
        .first_of(tournament.pairings.len(), "pairings.csv");
    let reasons: BTreeSet<_> =
        tournament.pairings.iter().filter_map(|it| gaps(&it.outcomes)).collect();
    let block = Block::new("Pairings")
        .table(table)
        .chart(Chart::of(summary, game, "llr", |it| charts::trends::llr(it, tournament)))
        .chart(Chart::of(summary, game, "standings", |it| {
            charts::players::standings(it, tournament)
        }))
        .note(
            "Every figure of a pairing is the player's against the opponent, with its 95% interval. \
             nElo is normalised Elo, and LOS the likelihood of superiority.",
        )
        .note_if(
            tournament.paired,
            "Pairs by points counts the distinct pairs of games in which the player took 0, ½, 1, 1½ \
             and 2 points.",
        );
    reasons.into_iter().fold(block, Block::note)
}
