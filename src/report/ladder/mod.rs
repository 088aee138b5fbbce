//! How ranks and ratings moved over the amendments of a run.

mod reader;
mod stages;

pub use reader::read;
pub use stages::Ladders;

use super::chart::{Chart, MAX_ROWS, cut_note, player_colour};
use super::column::Columns;
use super::data_file::{DataFile, Datum};
use super::document::{Block, Document, Section};
use super::draw::{Axis, Bars, Colour, Figure, Key, Lines, Mark, Marker, Panel, Series};
use super::players::PlayerId;
use super::summary::Summary;
use super::table::{self, Table};
use super::words::{
    MAX_LISTED, brief_elo, capitalised, count, plain, short_list, signed, whole, with_minus,
};
use crate::error::Result;
use crate::game::GameId;
use crate::results::Manifest;
use crate::stats::Estimate;
use stages::{Ladder, Place, Stage, Status};

/// The most stages that the table has a column for.
const MAX_STAGES: usize = 8;
/// The players whose lines have a colour and a name. More could not be followed where they cross.
const NAMED_LINES: usize = 6;

const SCALE_NOTE: &str = "A stage is the run between two uses of `--amend`. Elo is on the scale of \
    the last stage: each earlier one is shifted so that the players who did not change keep their \
    mean rating. Newcomers and leavers therefore move ranks, but not the scale. An unchanged \
    player's Elo moves only because its games against the others are new.";

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let Ladders { by_game, unreadable } = &summary.ladders;
    if !unreadable.is_empty() {
        let copies = short_list(unreadable.iter().cloned(), MAX_LISTED);
        document.cautions.push(format!("The ladder leaves out {copies}, which cannot be read."));
    }
    if by_game.is_empty() {
        return Ok(());
    }
    if by_game.iter().any(|ladder| ladder.stages.len() > 2) {
        // A caution for each week would bury the others.
        let start = capitalised(Manifest::AMENDED);
        document.cautions.retain(|caution| !caution.starts_with(&start));
        document.cautions.push("The run was amended several times, as its ladder shows.".into());
    }
    document.data_files.push(data_file(by_game));
    for ladder in by_game {
        let chart = |name, figure| Chart::of(summary, ladder.game, name, figure);
        let ratings = Block::new("Ratings by stage")
            .findings(findings(ladder))
            .table(players_table(summary, ladder))
            .chart(chart("ladder", lines_chart(summary, ladder)))
            .note(SCALE_NOTE);
        let stages = Block::new("Stages")
            .table(stages_table(ladder))
            .chart(chart("ladder-gains", gains_chart(summary, ladder)));
        document.add(Section::of_game(ladder.game, "ladder").block(ratings).block(stages));
    }
    Ok(())
}

/// One player's rank and rating in each stage of `game`, if the run has several.
pub fn block_of_player(summary: &Summary, game: GameId, name: &str) -> Option<Block> {
    let ladder = summary.ladders.by_game.iter().find(|ladder| ladder.game == game)?;
    let rows = ladder.stages.iter().filter_map(|stage| Some((stage, stage.place_of(name)?)));
    let mut columns = Columns::<(&Stage, &Place)>::default();
    columns.label("Stage", |(stage, _)| stage.number.to_string());
    columns.label("Entry", |(_, place)| place.status.to_string());
    columns.figure("Rank", |(stage, place)| format!("{} of {}", place.rank, stage.places.len()));
    columns.figure("Elo", |(stage, place)| elo_text(stage, place));
    columns.figure("Gain", |(_, place)| brief_elo(&place.gain));
    columns.figure("Began", |(stage, _)| stage.date.clone());
    let block = Block::new("Stage by stage")
        .table(columns.table(format!("{} ladder", game.title()), rows).notes(break_note(ladder)))
        .note(SCALE_NOTE)
        .note("Gain is what a change won against the unchanged players, with its 95% interval.");
    Some(block)
}

fn data_file(ladders: &[Ladder]) -> DataFile {
    let mut columns = Columns::<(GameId, &Stage, &Place)>::default();
    columns.text("game", |(game, ..)| *game);
    columns.count("stage", |(_, stage, _)| stage.number);
    columns.datum("date", |(_, stage, _)| Datum::from(stage.date.clone()));
    columns.text("player", |(.., place)| place.name.clone());
    columns.text("status", |(.., place)| place.status);
    columns.count("rank", |(.., place)| place.rank);
    columns.count("players", |(_, stage, _)| stage.places.len());
    columns.decimal("elo", 2, |(_, stage, place)| stage.elo_of(place));
    columns.decimal("elo_then", 2, |(.., place)| place.rating.value);
    columns.decimal("gain", 2, |(.., place)| place.gain.value);
    columns.decimal("gain_low", 2, |(.., place)| place.gain.low);
    columns.decimal("gain_high", 2, |(.., place)| place.gain.high);
    let rows = ladders.iter().flat_map(|Ladder { game, stages }| {
        stages
            .iter()
            .flat_map(move |stage| stage.places.iter().map(move |place| (*game, stage, place)))
    });
    columns.data_file("ladder", rows)
}

/// The players of the last stage, by rank.
fn players(summary: &Summary, ladder: &Ladder) -> Vec<PlayerId> {
    let standings = summary.tournament(ladder.game).map(|tournament| &tournament.standings);
    standings.into_iter().flatten().map(|standing| standing.id).collect()
}

/// Who clearly gained or lost by the last amendment.
fn findings(ladder: &Ladder) -> Option<String> {
    let stage = ladder.last();
    let changed = count(stage.count(Status::Changed), "player");
    let start = format!("The last amendment changed {changed}");
    if stage.count(Status::Changed) == 0 {
        return None;
    } else if ladder.stages[stage.number - 2].shift.is_none() {
        return Some(format!("{start}, and left no rated player to measure the gains from."));
    }
    let names = |is_among: fn(&Estimate) -> bool| {
        let places = stage.places.iter().filter(|place| is_among(&place.gain));
        short_list(places.map(|place| plain(&place.name)), MAX_LISTED)
    };
    let verdicts = [
        ("stronger", names(|gain| gain.low.is_some_and(|low| low > 0.0))),
        ("weaker", names(|gain| gain.high.is_some_and(|high| high < 0.0))),
    ];
    let clear = verdicts.iter().filter(|(_, names)| !names.is_empty());
    let clear: String = clear.map(|(word, names)| format!(" Clearly {word}: {names}.")).collect();
    Some(match clear.is_empty() {
        true => format!("{start}. None is clearly stronger or weaker for it."),
        false => format!("{start}.{clear}"),
    })
}

/// The rating on the last stage's scale, or the side on which it lies off its own.
fn elo_text(stage: &Stage, place: &Place) -> Option<String> {
    match place.rating {
        Estimate { value: Some(_), .. } => stage.elo_of(place).map(|elo| signed(elo, 0)),
        Estimate { low: Some(_), .. } => Some("above".into()),
        Estimate { high: Some(_), .. } => Some("below".into()),
        _ => None,
    }
}

/// Why the early stages have no Elo, if some have none.
fn break_note(ladder: &Ladder) -> Option<String> {
    let number = ladder.stages.iter().rfind(|stage| stage.shift.is_none())?.number;
    Some(format!(
        "No rated player stayed unchanged after stage {number}, so up to there only ranks are \
         given. One that never changes, such as a built-in player, links all stages."
    ))
}

fn players_table(summary: &Summary, ladder: &Ladder) -> Table {
    let shown = &ladder.stages[ladder.stages.len().saturating_sub(MAX_STAGES)..];
    let mut columns = Columns::<PlayerId>::default();
    columns.label("Player", |&id| summary.players.shown(id));
    // The newest comes first, since a phone shows only the first columns.
    for stage in shown.iter().rev() {
        columns.figure(&format!("Stage {}", stage.number), move |&id| {
            let place = stage.place_of(summary.players.name(id))?;
            let mark = if place.status == Status::Changed { "*" } else { "" };
            let rank = format!("{}/{}", place.rank, stage.places.len());
            Some(match elo_text(stage, place) {
                Some(elo) => format!("{elo}{mark} ({rank})"),
                None => format!("({rank}){mark}"),
            })
        });
    }
    let title = format!("{} ladder: Elo (rank/players)", ladder.game.title());
    let table = columns.table(title, players(summary, ladder));
    let is_off_scale = |cell: &String| cell.starts_with("above") || cell.starts_with("below");
    let has_off_scale = table.lines.iter().any(|line| line[1..].iter().any(is_off_scale));
    table
        .named(format!("{}-ladder", ladder.game))
        .limit(table::MAX_ROWS, "ladder.csv")
        .note_if(true, "A star marks a changed player.")
        .note_if(
            has_off_scale,
            "Whoever won or lost every game against the rated players is above or below the scale.",
        )
        .notes(break_note(ladder))
        .note_if(shown.len() < ladder.stages.len(), "ladder.csv has the earlier stages.")
}

fn stages_table(ladder: &Ladder) -> Table {
    let number = |count: usize| whole(count as u64);
    let mut columns = Columns::<&Stage>::default();
    columns.label("Stage", |stage| {
        format!("{}{}", stage.number, if stage.is_finished { "" } else { " (unfinished)" })
    });
    columns.figure("Players", |stage| number(stage.places.len()));
    columns.figure("New", |stage| number(stage.count(Status::New)));
    columns.figure("Changed", |stage| number(stage.count(Status::Changed)));
    columns.figure("Gone", |stage| {
        let before = &ladder.stages[stage.number.checked_sub(2)?];
        Some(number(before.places.len() + stage.count(Status::New) - stage.places.len()))
    });
    columns.figure("Games", |stage| whole(stage.games));
    columns.figure("Began", |stage| stage.date.clone());
    columns.table(
        format!("{} stages", ladder.game.title()),
        ladder.stages.iter().rev().collect::<Vec<_>>(),
    )
}

/// A line for each of the leaders, in front of faint ones for the rest.
fn lines_chart(summary: &Summary, ladder: &Ladder) -> Option<Figure> {
    let points = |id: PlayerId| -> Vec<(f64, f64)> {
        let point = |stage: &Stage| {
            Some((stage.number as f64, stage.elo_of(stage.place_of(summary.players.name(id))?)?))
        };
        ladder.stages.iter().filter_map(point).collect()
    };
    let lines = players(summary, ladder).into_iter().map(|id| (id, points(id)));
    let mut lines: Vec<_> = lines.filter(|(_, points)| !points.is_empty()).collect();
    lines.iter().find(|(_, points)| points.len() > 1)?;
    let total = lines.len();
    // In greyscale every line is black, so none can stand back.
    let most = if summary.settings.greyscale { NAMED_LINES } else { MAX_ROWS };
    lines.truncate(most);
    let others = lines.split_off(lines.len().min(NAMED_LINES));
    let faint = Key::Line(Colour::GREY.toward(Colour::WHITE, 0.4), None);
    let mut series: Vec<Series> =
        others.into_iter().map(|(_, points)| Series::new("", faint, points)).collect();
    let subtitle = format!(
        "Elo on the scale of the last stage, without intervals: a move may be luck.{}{}",
        if series.is_empty() { "" } else { " The leaders are named, and the others are grey." },
        cut_note(total, most)
    );
    series.extend(lines.into_iter().enumerate().map(|(index, (id, points))| {
        let key = Key::Line(player_colour(id), Some(Marker(index)));
        Series::new(summary.players.shown(id), key, points)
    }));
    let lines = Lines {
        title: format!("{}: ladder", ladder.game.title()),
        subtitle,
        x: Axis::at("Stage", Series::xs(&series), false),
        y: Axis::linear("Rating (Elo)", Series::ys(&series), 6),
        series,
    };
    Some(lines.figure())
}

/// A row for each player whom the last amendment changed, the greatest gain first.
fn gains_chart(summary: &Summary, ladder: &Ladder) -> Option<Figure> {
    let gain = |id: PlayerId| Some((id, ladder.last().place_of(summary.players.name(id))?.gain));
    let gains = players(summary, ladder).into_iter().filter_map(gain);
    let mut gains: Vec<_> = gains.filter(|(_, gain)| gain.value.is_some()).collect();
    gains.first()?;
    gains.sort_by(|(_, one), (_, other)| {
        other.value.unwrap_or_default().total_cmp(&one.value.unwrap_or_default())
    });
    let cut = cut_note(gains.len(), MAX_ROWS);
    gains.truncate(MAX_ROWS);
    let mark = |&(id, gain): &(PlayerId, Estimate)| {
        (Mark::Interval(gain, player_colour(id)), with_minus(&brief_elo(&gain)))
    };
    let marks = gains.iter().map(mark).collect();
    let bars = Bars {
        title: format!("{}: gains by the last amendment", ladder.game.title()),
        subtitle: format!("Each changed player against the unchanged, with 95% intervals.{cut}"),
        rows: gains.iter().map(|&(id, _)| summary.players.shown(id)).collect(),
        panels: vec![Panel { measure: "Gain (Elo)".into(), marks, reach: 0.0 }],
        legend: Vec::new(),
    };
    Some(bars.figure())
}
