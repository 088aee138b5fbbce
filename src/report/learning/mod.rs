//! What learning gains, and how soon.

mod figures;
mod scores;

pub use scores::IterationScores;

use std::ops::RangeInclusive;

use super::chart::{Chart, MAX_SERIES, appended, cut_note, player_colour};
use super::column::Columns;
use super::document::{Answer, Block, Document, Section};
use super::draw::{Axis, Figure, Key, Lines, Marker, Series};
use super::summary::Summary;
use super::table::{MAX_ROWS, Table};
use super::words::{count, fixed, percent, signed, whole, with_error};
use crate::error::Result;
use crate::game::GameId;
use crate::stats::Estimate;
use figures::{LearnerResult, Learners, LearningCurve};

/// More columns than this fit no screen.
const MAX_CURVES: usize = 6;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    for tournament in &summary.tournaments {
        let Some(learners) = Learners::of(summary, tournament) else { continue };
        let game = tournament.game;
        let gains = gains(summary, game, &learners);
        let answer = Answer {
            headline: headline(&learners),
            details: Vec::new(),
            table: Some(gains.clone()),
            charts: vec![format!("{game}-learning")],
        };
        let gains = Block::new("What learning gains").table(gains).note(format!(
            "Gain is the lead in percentage points over a player with the same keys but no \
             `difficulty`, if there is one, from the same openings against the same opponent. {} \
             `relearn_every` makes learners start over.",
            learners.interval_note()
        ));
        let stages = Block::new("Score by iteration")
            .table(stages(summary, game, &learners))
            .chart(Chart::of(summary, game, "learning", Some(chart(summary, game, &learners))))
            .note(
                "Scores are percentages of the points, by the iterations played against an opponent \
                 since learning began. A learner that is shown beside the same player without \
                 learning is counted only against the fixed players that both met.",
            );
        document.add(Section::of_game(game, "learning").answer(answer).block(gains).block(stages));
    }
    Ok(())
}

fn headline(learners: &Learners) -> String {
    let gains = learners.results().into_iter().map(|result| result.gain);
    let gains: Vec<Estimate> = gains.filter(|gain| gain.value.is_some()).collect();
    if gains.is_empty() {
        return "No gain can be measured without a player that is like a learner but does not learn."
            .into();
    }
    let better = gains.iter().filter(|gain| gain.low.is_some_and(|low| low > 0.0)).count();
    let worse = gains.iter().filter(|gain| gain.high.is_some_and(|high| high < 0.0)).count();
    let losses = if worse > 0 { format!(", and a loss in {worse}") } else { String::new() };
    format!("Learning shows a gain in {better} of {}{losses}.", count(gains.len(), "pairing"))
}

fn gains(summary: &Summary, game: GameId, learners: &Learners) -> Table {
    let error = |estimate: Estimate| estimate.error().map(|error| fixed(error, 1));
    let mut columns = Columns::<LearnerResult>::default();
    columns.label("Learner", |result| summary.players.shown(result.players[0]));
    columns.label("Opponent", |result| summary.players.shown(result.players[1]));
    columns.figure("Games", |result| whole(result.games));
    columns.figure("Forfeits", |result| whole(result.forfeits)).unless_all_zero();
    columns.figure("Score", |result| result.score.value.map(percent));
    columns.figure("±", move |result| error(result.score));
    columns.figure("Gain", |result| result.gain.value.map(|gain| signed(gain, 1)));
    columns.figure("±", move |result| error(result.gain));
    columns
        .table(format!("{}: what learning gains", game.title()), learners.results())
        .named(format!("{game}-learning"))
        .notes(learners.forfeit_note())
        .limit(MAX_ROWS, "pairings.csv")
}

fn stages(summary: &Summary, game: GameId, learners: &Learners) -> Table {
    let curves = learners.curves();
    let mut columns = Columns::<(usize, RangeInclusive<u64>)>::default();
    columns.label("Iterations", |(_, stage)| match [*stage.start(), *stage.end()] {
        [from, to] if from == to => whole(to),
        [from, to] => format!("{}–{}", whole(from), whole(to)),
    });
    for curve in curves.iter().take(MAX_CURVES) {
        let name = summary.players.shown(curve.player);
        columns.figure(&name, |&(place, _)| with_error(&curve.scores[place], 1));
    }
    columns
        .table(format!("{}: score by iteration", game.title()), (0..).zip(learners.stages()))
        .notes(learners.forfeit_note())
        .note_if(
            curves.len() > MAX_CURVES,
            format!("Only the first {MAX_CURVES} players are shown."),
        )
}

fn chart(summary: &Summary, game: GameId, learners: &Learners) -> Figure {
    let ends: Vec<f64> = learners.stages().iter().map(|stage| *stage.end() as f64).collect();
    let line = |curve: &LearningCurve| {
        let colour = player_colour(curve.player);
        let marker = Some(Marker(curve.player as usize));
        let (key, remark) = match curve.learns {
            true => (Key::Line(colour, marker), ""),
            false => (Key::Dashes(colour, marker), " (does not learn)"),
        };
        let scores = ends.iter().copied().zip(curve.scores.iter().copied());
        Series::estimated(summary.players.shown(curve.player) + remark, key, scores)
            .within(0.0, 100.0)
    };
    let curves = learners.curves();
    let lines = Lines {
        title: format!("{}: learning curves", game.title()),
        subtitle: format!(
            "A point is the mean of the iterations since the point before it. {}{}{}",
            learners.interval_note(),
            appended(learners.forfeit_note()),
            cut_note(curves.len(), MAX_SERIES)
        ),
        x: Axis::at("Iterations against an opponent (log scale)", ends.iter().copied(), true),
        y: Axis::linear("Share of the points (%)", [100.0], 5),
        series: curves.iter().take(MAX_SERIES).map(line).collect(),
    };
    lines.figure()
}
