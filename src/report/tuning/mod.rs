//! What tuning found, and whether the closing match bears it out.

mod chart;

use std::collections::BTreeMap;

use super::cautions;
use super::chart::Chart;
use super::column::Columns;
use super::document::{Answer, Block, Document, Section};
use super::summary::Summary;
use super::table::{MAX_ROWS, Table};
use super::tournament::{self, TournamentSummary, elo_in_words, lead_sentence};
use super::words::{self, MAX_LISTED, count, plain, short_list, whole, with_error};
use crate::config::Tuning;
use crate::error::Result;
use crate::results::{CLOSING_MATCH, Row, TUNED_FILE, TuningFault, TuningRow};
use crate::stats::{Lead, Outcomes, Parameter, damped_steps};

const MAX_CHARTS: usize = 40;
/// A value this near to a bound, as a share of its range, may have been held back by it.
const NEAR_BOUND: f64 = 0.02;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let Some(tuning) = &summary.manifest.plan.tuning else { return Ok(()) };
    let steps = summary.folder.tuning()?;
    let Some(last) = steps.last() else { return Ok(()) };
    let is_done = last.pairs == tuning.pairs;
    let read = |folder| Summary::read(folder, &summary.settings);
    let closing = summary.folder.closing_match()?.filter(|_| is_done).map(read).transpose()?;
    let games = closing.as_ref().and_then(|closing| closing.tournament(tuning.game));
    let outcomes = games.and_then(|games| Some(games.pairing(0, 1)?.outcomes));

    document.cautions.extend(doubts(tuning, &steps));
    document.cautions.extend(faults(summary, &steps)?);
    for caution in closing.iter().flat_map(cautions::all) {
        if !document.cautions.contains(&caution) {
            document.cautions.push(format!("Closing match: {caution}"));
        }
    }
    let details = [
        outcomes.map(|outcomes| lead_sentence(Tuning::NAMES, &outcomes)),
        games.and_then(regrets),
        is_done.then(|| format!("The tuned player is {TUNED_FILE}:{}.", plain(&tuning.player))),
    ];
    let answer = Answer {
        headline: headline(tuning, last, outcomes),
        details: details.into_iter().flatten().collect(),
        table: Some(parameters(tuning, last)),
        charts: vec![format!("{}-tuning", tuning.game)],
    };
    let section = Section::of_game(tuning.game, "tuning")
        .answer(answer)
        .block(paths(summary, tuning, &steps).table(parameters(tuning, last)))
        .block(closing.as_ref().zip(games).map(closing_match));
    document.add(section);
    Ok(())
}

fn headline(tuning: &Tuning, last: &TuningRow, outcomes: Option<Outcomes>) -> String {
    let name = plain(&tuning.player);
    let Some(outcomes) = outcomes.filter(|outcomes| outcomes.total() > 0) else {
        let all = count(tuning.pairs, "pair");
        return format!("{name} has had {} of {all}, and no closing match yet.", whole(last.pairs));
    };
    let judgement = match outcomes.lead() {
        Lead::Ahead => "stronger",
        Lead::Behind => "weaker",
        _ => "not clearly stronger or weaker",
    };
    let evidence = match elo_in_words(&outcomes.elo()) {
        Some(elo) => elo,
        None if outcomes.has_disputes() => "it depends on disputed games".into(),
        None => "the closing match is too short to give an Elo".into(),
    };
    format!("{name} is {judgement} after tuning: {evidence}.")
}

fn regrets(games: &TournamentSummary) -> Option<String> {
    let [tuned, untuned] = [0, 1].map(|id| {
        let player = games.standings.iter().find(|player| player.id == id)?;
        with_error(&player.grades.regret(), 3)
    });
    Some(format!(
        "Against perfect play, a turn gave away {} points before tuning, and {} after.",
        untuned?, tuned?
    ))
}

fn parameters(tuning: &Tuning, last: &TuningRow) -> Table {
    let mut columns = Columns::<((&str, String), &Parameter)>::default();
    columns.label("Parameter", |((key, _), _)| plain(key));
    columns.figure("Range", |(_, parameter)| format!("{} to {}", parameter.min, parameter.max));
    columns.figure("Start", |(_, parameter)| parameter.start.to_string());
    let end = if last.pairs == tuning.pairs { "Tuned" } else { "So far" };
    columns.figure(end, |((_, value), _)| value.clone());
    let rows = tuning.keys(&last.values).zip(tuning.parameters.iter().map(|(_, range)| range));
    columns
        .table(format!("{} after {}", plain(&tuning.player), count(last.pairs, "pair")), rows)
        .named(format!("{}-tuning", tuning.game))
        .limit(MAX_ROWS, TUNED_FILE)
}

fn paths(summary: &Summary, tuning: &Tuning, steps: &[TuningRow]) -> Block {
    let mut block = Block::new("Parameters").note(format!(
        "Tuning is by SPSA. In each step of {}, all parameters are moved at random by about their \
         `step`, and that player meets the one moved the other way. The parameters then shift toward \
         the winner. {} has every step.",
        count(tuning.pairs_per_step, "pair"),
        TuningRow::FILE
    ));
    let groups = chart::groups(tuning);
    for (number, group) in (1..).zip(groups.iter().take(MAX_CHARTS)) {
        let name = if number == 1 { "tuning".into() } else { format!("tuning-{number}") };
        block =
            block.chart(Chart::of(summary, tuning.game, &name, chart::paths(tuning, steps, group)));
    }
    block.findings((groups.len() > MAX_CHARTS).then(|| {
        format!("Only the first {MAX_CHARTS} of {} are drawn.", count(groups.len(), "chart"))
    }))
}

fn closing_match((closing, games): (&Summary, &TournamentSummary)) -> Block {
    let headings = ["Player", "W-D-L", "Disputed", "Share", "Regret/turn", "Time/turn"];
    let table = tournament::columns(closing)
        .table_of("Tuned against untuned", &headings, tournament::entries(games))
        .named(format!("{}-closing-match", games.game));
    Block::new("Closing match").table(table).note(format!(
        "The tuned player met the one that tuning started from, in games that took no part in \
         tuning. The folder {CLOSING_MATCH} has those games and their own report."
    ))
}

/// Signs that the values are not the best ones.
fn doubts(tuning: &Tuning, steps: &[TuningRow]) -> Vec<String> {
    // A damped step moves the values half as far, on average.
    let lost_to_damping = damped_steps(tuning.steps_at_once) as usize / 2;
    let late =
        &steps[(steps.len() * 3 / 4).saturating_sub(lost_to_damping).max(steps.len() / 2)].values;
    let last = &steps[steps.len() - 1].values;
    let mut at_bound = Vec::new();
    let mut moving = Vec::new();
    for (index, (key, Parameter { min, max, step, .. })) in tuning.parameters.iter().enumerate() {
        if (last[index] - min).min(max - last[index]) < NEAR_BOUND * (max - min) {
            at_bound.push(words::key(key));
        }
        if (last[index] - late[index]).abs() > *step {
            moving.push(words::key(key));
        }
    }
    let mut doubts = Vec::new();
    if !at_bound.is_empty() {
        let keys = short_list(at_bound, MAX_LISTED);
        doubts.push(format!("At the end of its range, which may be too narrow: {keys}."));
    }
    if !moving.is_empty() {
        let keys = short_list(moving, MAX_LISTED);
        doubts.push(format!("Still moving late in tuning: {keys}. Tune for more pairs."));
    }
    doubts
}

/// How many games of tuning were forfeited or disputed, and by what cause.
fn faults(summary: &Summary, steps: &[TuningRow]) -> Result<Vec<String>> {
    let mut causes = BTreeMap::new();
    let mut disputed: u64 = 0;
    for row in summary.folder.rows()? {
        let TuningFault(game) = row?;
        if game.is_disputed() {
            disputed += 1;
        } else {
            *causes.entry(game.termination).or_default() += 1;
        }
    }
    let mut cautions = Vec::new();
    let forfeits: u64 = steps.iter().map(|step| step.forfeits).sum();
    if forfeits > 0 {
        // A folder from before tuning kept these games has only their number.
        let causes = if causes.is_empty() {
            String::new()
        } else {
            format!(" ({})", tournament::causes_in_words(&causes))
        };
        let games = count(forfeits, "game");
        cautions.push(format!(
            "In tuning, {games} ended in a forfeit, which counts as a loss{causes}."
        ));
    }
    if disputed > 0 {
        cautions.push(format!(
            "In tuning, the player disputed {} with itself, which moved no parameter. Give the game \
             a referee, and do not pause plybench.",
            count(disputed, "game")
        ));
    }
    Ok(cautions)
}
