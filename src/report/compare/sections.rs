//! A comparison's figures as findings, tables, charts and `compare.csv`.

use super::Runs;
use super::figures::{Line, Measure};
use crate::report::charts::{Chart, MAX_ROWS as MAX_CHART_ROWS, cut_note};
use crate::report::data_file::{DataFile, Datum};
use crate::report::document::{Answer, Block, Document, Section};
use crate::report::draw::{Bars, Colour, Mark, Panel, font};
use crate::report::table::{MAX_ROWS, Table};
use crate::report::words::{self, NOTHING, count, fixed, or_nothing, plain, short_list, signed};
use crate::stats::Estimate;

/// The name of the CSV file.
pub const DATA_FILE: &str = "compare";
const COLUMNS: [&str; 13] = [
    "run",
    "game",
    "subject",
    "figure",
    "value",
    "low",
    "high",
    "difference",
    "difference_low",
    "difference_high",
    "ratio",
    "ratio_low",
    "ratio_high",
];
/// The most differences that an answer spells out.
const MAX_DETAILS: usize = 8;
const MAX_LABEL_WIDTH: f64 = 260.0;

pub fn add(document: &mut Document, runs: &Runs, lines: &[Line]) {
    document.data_files.push(data_file(runs, lines));
    document.cautions.extend(cautions(runs, lines));
    for of_game in lines.chunk_by(|a, b| a.game == b.game) {
        let section = Section::of_game(of_game[0].game, "comparison").answer(answer(runs, of_game));
        let blocks = of_game.chunk_by(|a, b| a.measure == b.measure).map(|it| block(runs, it));
        document.add(blocks.fold(section, Section::block));
    }
}

fn data_file(runs: &Runs, lines: &[Line]) -> DataFile {
    let cells = |estimate: Option<Estimate>| {
        let Estimate { value, low, high } = estimate.unwrap_or_default();
        [value, low, high].map(|number| Datum::decimal(number, 6))
    };
    let row = |line: &Line, run: usize| {
        let names = [&*runs.names[run], line.game.name(), &line.subject, &line.measure.to_string()];
        let change = |is_ratio| line.changes[run].filter(|_| line.measure.is_ratio() == is_ratio);
        let figures = [Some(line.values[run]?), change(false), change(true)];
        Some(
            names.map(Datum::text).into_iter().chain(figures.into_iter().flat_map(cells)).collect(),
        )
    };
    let rows = lines.iter().flat_map(|line| (0..runs.names.len()).map(move |run| (line, run)));
    DataFile::new(DATA_FILE, COLUMNS, rows.filter_map(|(line, run)| row(line, run)))
}

fn cautions(runs: &Runs, lines: &[Line]) -> Vec<String> {
    let mut cautions = Vec::new();
    let mut about = |cause: &str, applies: &dyn Fn(usize) -> bool| {
        let named = (0..runs.names.len()).filter(|&run| applies(run));
        let names = short_list(named.map(|run| runs.names[run].clone()), 4);
        cautions.extend((!names.is_empty()).then(|| format!("{cause}: {names}.")));
    };
    let all = &runs.summaries;
    about("Not finished", &|run| !all[run].manifest.finished);
    about("Timed with a debug build", &|run| {
        all[run].manifest.machines.iter().any(|machine| machine.build == "debug")
    });
    about("Games were forfeited, and count as losses, in", &|run| {
        all[run].tournaments.iter().flat_map(|it| &it.standings).any(|it| it.forfeits > 0)
    });
    about("Ratings have other players or another zero, so they are not subtracted, in", &|run| {
        let has_value = |it: Option<Estimate>| it.is_some_and(|it| it.value.is_some());
        let mut ratings = lines.iter().filter(|it| run > 0 && it.measure == Measure::Elo);
        ratings.any(|it| {
            has_value(it.values[0]) && has_value(it.values[run]) && it.changes[run].is_none()
        })
    });
    cautions
}

fn answer(runs: &Runs, lines: &[Line]) -> Answer {
    let all = lines.iter().flat_map(|line| (1..runs.names.len()).map(move |run| (line, run)));
    let has_interval = |it: &Estimate| it.low.or(it.high).is_some();
    let compared: Vec<_> =
        all.filter(|&(line, run)| line.changes[run].as_ref().is_some_and(has_interval)).collect();
    let differing: Vec<_> = compared.iter().filter(|&&(line, run)| line.differs_in(run)).collect();
    let (first, total) = (&runs.names[0], count(compared.len(), "figure"));
    let headline = match differing.len() {
        _ if compared.is_empty() => format!("No figure with an interval is shared with {first}."),
        0 => format!("None of {total} clearly differs from {first}."),
        number => format!(
            "Clearly different from {first}: {number} of {total}. One in twenty would be by luck."
        ),
    };
    let detail = |&&(line, run): &&(&Line, usize)| {
        let [own, first] =
            [run, 0].map(|run| or_nothing(line.values[run], |it| value(line.measure, &it)));
        format!(
            "{} of {} is {own} in {}, against {first}: {}.",
            title(line.measure),
            plain(&line.subject),
            runs.names[run],
            change(line, run)
        )
    };
    let shown = differing.iter().map(|(line, _)| *line).chain(lines);
    let charts = shown.take(1).map(chart_name).collect();
    let details = differing.iter().take(MAX_DETAILS).map(detail).collect();
    Answer { headline, details, table: None, charts }
}

/// The `lines` of one game and measure.
fn block(runs: &Runs, lines: &[Line]) -> Block {
    let (game, measure) = (lines[0].game, lines[0].measure);
    let against =
        |name| format!("{name} {} {}", if measure.is_ratio() { "÷" } else { "−" }, runs.names[0]);
    let headings = ["".into()].into_iter().chain(runs.names.clone());
    let headings: Vec<String> = headings.chain(runs.names[1..].iter().map(against)).collect();
    let row = |line: &Line| {
        let values = line.values.iter().map(|it| or_nothing(*it, |it| value(measure, &it)));
        let changes = (1..runs.names.len()).map(|run| change(line, run));
        [plain(&line.subject)].into_iter().chain(values).chain(changes).collect()
    };
    let headings: Vec<&str> = headings.iter().map(String::as_str).collect();
    let caption = format!("{}: {}", game.title(), title(measure));
    let table = Table::new(caption, 1, &headings, lines.iter().map(row));
    Block::new(title(measure))
        .table(table.named(chart_name(&lines[0])).limit(MAX_ROWS, "compare.csv"))
        .chart(Some(chart(runs, lines)))
        .note(
            "Intervals are of 95%, and a figure clearly differs if its interval leaves out no \
             change. They take the runs as independent, so they are too wide for runs that share \
             their openings.",
        )
        .note_if(
            measure.is_ratio(),
            "An interval covers the variation within each run, and not a machine that was busy for \
             all of one. To see how large that is, compare two runs of the same config.",
        )
        .note_if(
            measure == Measure::SearchMs,
            "If the runs timed the same positions, the ratio is the geometric mean over those of \
             the ratio of median times.",
        )
}

/// Gives a line's estimate in one run, and the text beside it.
type MarkOf<'a> = &'a dyn Fn(&Line, usize) -> (Option<Estimate>, String);

fn chart(runs: &Runs, lines: &[Line]) -> Chart {
    let measure = lines[0].measure;
    let all = lines.iter().flat_map(|line| (0..runs.names.len()).map(move |run| (line, run)));
    let all: Vec<_> = all.filter(|&(line, run)| line.values[run].is_some()).collect();
    let rows = &all[..all.len().min(MAX_CHART_ROWS)];
    let panel = |measure: String, mark: MarkOf<'_>| {
        let marks = rows.iter().map(|&(line, run)| match mark(line, run) {
            (Some(it), text) => {
                (Mark::Interval(it, Colour::of_player(run)), text.replace('-', "−"))
            }
            (None, _) => (Mark::Bar(Vec::new()), String::new()),
        });
        Panel { measure, marks: marks.collect(), reach: 0.0 }
    };
    let unit = if matches!(measure, Measure::TurnMs | Measure::SearchMs) { " (ms)" } else { "" };
    let mut panels = vec![panel(format!("{}{unit}", title(measure)), &|line, run| {
        (line.values[run], or_nothing(line.values[run], |it| value(measure, &it)))
    })];
    if rows.iter().any(|&(line, run)| line.changes[run].is_some()) {
        let heading = if measure.is_ratio() { "Change (%)" } else { "Difference" };
        panels.push(panel(heading.into(), &|line, run| match line.changes[run] {
            Some(ratio) if measure.is_ratio() => {
                let percent = ratio.map(|ratio| 100.0 * (ratio - 1.0));
                (Some(percent), or_nothing(percent.value, |it| format!("{}%", signed(it, 1))))
            }
            difference => (difference, change(line, run)),
        }));
    }
    let label = |&(line, run): &(&Line, usize)| {
        let subject = font::BODY.shorten(&plain(&line.subject), MAX_LABEL_WIDTH);
        format!("{subject} · {}", font::BODY.shorten(&runs.names[run], MAX_LABEL_WIDTH / 2.0))
    };
    let bars = Bars {
        title: format!("{}: {} by run", lines[0].game.title(), title(measure)),
        subtitle: format!(
            "With 95% intervals. Each run is set against {}.{}",
            runs.names[0],
            cut_note(all.len(), MAX_CHART_ROWS)
        ),
        rows: rows.iter().map(label).collect(),
        panels,
        legend: Vec::new(),
    };
    Chart::new(chart_name(&lines[0]), &bars.figure(), runs.chart_options)
}

fn chart_name(line: &Line) -> String {
    format!("{}-compare-{}", line.game, line.measure).replace('_', "-")
}

fn title(measure: Measure) -> &'static str {
    match measure {
        Measure::PairingElo => "Head-to-head Elo",
        Measure::Elo => "Rating",
        Measure::Regret => "Regret per turn",
        Measure::TurnMs => "Time per turn",
        Measure::TurnNodes => "Nodes per turn",
        Measure::NodesPerSecond => "Nodes per second",
        Measure::SearchMs => "Time per search",
        Measure::Speedup => "Speed-up",
    }
}

fn value(measure: Measure, estimate: &Estimate) -> String {
    match measure {
        Measure::PairingElo | Measure::Elo => words::brief_elo(estimate),
        Measure::Regret => or_nothing(estimate.value, |regret| fixed(regret, 3)),
        Measure::TurnMs | Measure::SearchMs => or_nothing(estimate.value, words::time),
        Measure::TurnNodes | Measure::NodesPerSecond => or_nothing(estimate.value, words::si),
        Measure::Speedup => or_nothing(estimate.value, words::times),
    }
}

fn change(line: &Line, run: usize) -> String {
    match (line.changes[run], line.measure) {
        (None, _) => NOTHING.into(),
        (Some(ratio), measure) if measure.is_ratio() => words::ratio(&ratio),
        (Some(difference), Measure::Regret) => words::elo(&difference, 3),
        (Some(difference), _) => words::brief_elo(&difference),
    }
}
