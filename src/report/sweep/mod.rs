//! What each swept key is worth in Elo, and what it costs in time.

mod charts;
mod figures;
mod threads;

use super::chart::Chart;
use super::column::Columns;
use super::data_file::DataFile;
use super::document::{Answer, Block, Document, Section};
use super::draw::Figure;
use super::summary::Summary;
use super::table::{MAX_ROWS, Table};
use super::tournament::TournamentSummary;
use super::words::{self, brief_elo, capitalised, plain, short_list, si, time};
use crate::error::Result;
use crate::game::GameId;
use crate::stats::Estimate;
use figures::{Slope, Step, SweepLine, SweepPoint, SweptKey};
use threads::ThreadGain;

/// The most lines of one key that get a sentence.
const MAX_SENTENCES: usize = 6;
/// The most players that a sentence lists.
const MAX_LISTED: usize = 3;

/// A row of `sweeps.csv`.
struct Measured {
    game: GameId,
    subject: String,
    key: String,
    figure: &'static str,
    estimate: Estimate,
}

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let plan = &summary.manifest.plan;
    if plan.sweeps.is_empty() || plan.tournament.is_none() {
        return Ok(());
    }
    let mut rows = Vec::new();
    for tournament in summary.tournaments.iter().filter(|tournament| tournament.has_standings()) {
        let keys = SweptKey::all(summary, tournament);
        let gains = threads::gains(summary, tournament);
        rows.extend(measured(summary, tournament, &keys, &gains));

        let mut section = Section::of_game(tournament.game, "sweep")
            .block(threads::block(summary, tournament, &gains));
        for swept in &keys {
            section = section.block(block(summary, tournament, swept));
        }
        // The blocks' findings make up the answer, which stands right above them.
        let mut findings: Vec<String> =
            section.blocks.iter_mut().flat_map(|block| block.findings.drain(..)).collect();
        let answer = (!findings.is_empty()).then(|| Answer {
            headline: findings.remove(0),
            details: findings,
            table: None,
            charts: section.charts().map(|chart| chart.name.clone()).collect(),
        });
        document.add(section.answer(answer));
    }
    document.data_files.push(data_file(rows));
    Ok(())
}

fn block(summary: &Summary, tournament: &TournamentSummary, swept: &SweptKey) -> Block {
    let chart = |what, figure: fn(&TournamentSummary, &SweptKey) -> Option<Figure>| {
        let name = format!("{what}-by-{}", swept.file_name());
        Chart::of(summary, tournament.game, &name, figure(tournament, swept))
    };
    let lines = swept.lines.iter().take(MAX_SENTENCES);
    Block::new(format!("By {}", words::key(swept.key)))
        .findings(lines.map(|line| sentence(summary, tournament, swept, line)))
        .table(table(tournament, swept))
        .chart(chart("elo", charts::elo))
        .chart(chart("time", charts::time))
        .note(
            "The Elo of a step or a doubling is the slope of the least-squares line through the \
             ratings, so it is a mean over the range. Gain is the Elo over the row above. Both have \
             95% intervals from the joint fit of the ratings.",
        )
}

fn sentence(
    summary: &Summary,
    tournament: &TournamentSummary,
    swept: &SweptKey,
    line: &SweepLine,
) -> String {
    let key = words::key(swept.key);
    let name = &line.label;
    let ignoring = line.ignoring_limits().map(|point| summary.players.shown(point.standing.id));
    let ignoring = short_list(ignoring, MAX_LISTED);
    if !ignoring.is_empty() {
        return format!(
            "For {name}, the effect of {key} cannot be measured: {ignoring} searched far more than \
             allowed."
        );
    }

    let slopes = swept.slopes(line, &tournament.ratings);
    if let Some(Slope { range: [first, last], elo, .. }) = slopes.first() {
        let worth = |slope: &Slope| match slope.per {
            Step::One => format!("one more turn is worth {} Elo", brief_elo(&slope.elo)),
            Step::Doubling => format!("a doubling is worth {} Elo", brief_elo(&slope.elo)),
            Step::DoublingOfTime => format!(", and a doubling of time {}", brief_elo(&slope.elo)),
        };
        let worths: String = slopes.iter().map(worth).collect();
        let [first, last] = [first, last].map(|value| plain(value));
        return format!("For {name} with {key} from {first} to {last}, {worths}{}.", doubt(elo));
    }

    // Ranks also place those who have only a bound.
    let mut points: Vec<&SweepPoint> = line.points.iter().collect();
    points.sort_by_key(|point| point.standing.rank_by_elo());
    let [best, next] = [points[0], points[1]].map(|point| plain(point.value));
    if points[0].standing.rank_by_elo() == points[1].standing.rank_by_elo() {
        return format!("For {name}, {best} and {next} share first place as the {key}.");
    }
    let result = format!("For {name}, {key} {best} did best");
    match tournament.ratings.lead(&[points[0].standing.id], &[points[1].standing.id]) {
        Some(lead) => format!("{result}: {} Elo over {next}{}.", brief_elo(&lead), doubt(&lead)),
        None => {
            format!("{result}, but the games are too few or too one-sided to give its lead in Elo.")
        }
    }
}

fn doubt(elo: &Estimate) -> &'static str {
    if elo.excludes(0.0) { "" } else { ", which may be luck" }
}

fn table(tournament: &TournamentSummary, swept: &SweptKey) -> Table {
    let key = words::key(swept.key);
    let mut columns = Columns::<(&SweepLine, usize)>::default();
    columns.label("Player", |(line, _)| line.label.clone());
    columns.label(&capitalised(&key), |&(line, place)| plain(line.points[place].value));
    columns.figure("Elo", |&(line, place)| brief_elo(&line.points[place].standing.rating));
    columns.figure("Gain", |&(line, place)| {
        let [own, before] = [place, place.checked_sub(1)?].map(|place| line.points[place].standing);
        let is_fair = own.ignored_limit().or(before.ignored_limit()).is_none();
        Some(brief_elo(&tournament.ratings.lead(&[own.id], &[before.id]).filter(|_| is_fair)?))
    });
    columns
        .figure("Time/turn", |&(line, place)| line.points[place].standing.turn_ms.get().map(time));
    columns.figure("Nodes/turn", |&(line, place)| {
        line.points[place].standing.turn_nodes.get().map(si)
    });
    let rows =
        swept.lines.iter().flat_map(|line| (0..line.points.len()).map(move |place| (line, place)));
    columns
        .table(format!("{} by {key}", tournament.game.title()), rows)
        .named(format!("{}-by-{}", tournament.game, swept.file_name()))
        .limit(MAX_ROWS, "standings.csv")
}

fn data_file(rows: Vec<Measured>) -> DataFile {
    let mut columns = Columns::<Measured>::default();
    columns.text("game", |row| row.game);
    columns.text("subject", |row| row.subject.clone());
    columns.text("key", |row| row.key.clone());
    columns.text("figure", |row| row.figure);
    columns.decimal("value", 4, |row| row.estimate.value);
    columns.decimal("low", 4, |row| row.estimate.low);
    columns.decimal("high", 4, |row| row.estimate.high);
    columns.data_file("sweeps", rows)
}

fn measured(
    summary: &Summary,
    tournament: &TournamentSummary,
    keys: &[SweptKey],
    gains: &[ThreadGain],
) -> Vec<Measured> {
    let mut rows = Vec::new();
    let mut add = |subject: &str, key: &str, figure, estimate| {
        let game = tournament.game;
        rows.push(Measured { game, subject: subject.into(), key: key.into(), figure, estimate });
    };
    for swept in keys {
        for line in &swept.lines {
            for Slope { per, elo, .. } in swept.slopes(line, &tournament.ratings) {
                let figure = match per {
                    Step::One => "elo_per_step",
                    Step::Doubling => "elo_per_doubling",
                    Step::DoublingOfTime => "elo_per_doubling_of_time",
                };
                add(&line.label, swept.key, figure, elo);
            }
            for SweepPoint { standing, .. } in &line.points {
                let name = summary.players.name(standing.id);
                add(name, swept.key, "elo", standing.rating);
                add(name, swept.key, "turn_ms", standing.turn_time());
            }
        }
    }
    for gain in gains {
        let name = summary.players.name(gain.player);
        add(name, "threads", "elo_of_threads", gain.by_threads);
        add(name, "threads", "elo_of_time", gain.by_time);
        add(name, "threads", "threads_over_time", gain.ratio);
    }
    rows
}
