//! A comparison's figures as sentences, tables, charts and `compare.csv`.

use std::collections::BTreeSet;

use super::Runs;
use super::figures::{Line, Measure};
use crate::report::chart::{self, Chart, cut_note};
use crate::report::column::Columns;
use crate::report::data_file::DataFile;
use crate::report::document::{Answer, Block, Document, Section};
use crate::report::draw::{Bars, Colour, Mark, Panel};
use crate::report::summary::Summary;
use crate::report::table::MAX_ROWS;
use crate::report::tournament::Standing;
use crate::report::words::{
    self, MAX_LISTED, NOTHING, capitalised, fixed, list, or_nothing, short_list, signed, with_minus,
};
use crate::stats::Estimate;

/// The name of the CSV file.
pub const DATA_FILE: &str = "compare";
/// The most differences that an answer spells out.
const MAX_DETAILS: usize = 6;

/// One figure in one run.
type Entry<'a> = (&'a Line, usize);

pub fn add(document: &mut Document, runs: &Runs, lines: &[Line]) {
    document.data_files.push(data_file(runs, lines));
    for (name, run) in runs.names.iter().zip(&runs.summaries) {
        document.cautions.extend(caution(name, run));
    }
    for of_game in lines.chunk_by(|a, b| a.game == b.game) {
        let section = Section::of_game(of_game[0].game, "comparison").answer(answer(runs, of_game));
        let blocks = by_measure(of_game).map(|lines| block(runs, lines));
        document.add(blocks.fold(section, Section::block));
    }
}

fn by_measure(lines: &[Line]) -> impl Iterator<Item = &[Line]> {
    lines.chunk_by(|a, b| a.measure == b.measure)
}

/// Each line in each run that has its figure.
fn entries(lines: &[Line]) -> impl Iterator<Item = Entry<'_>> {
    let all = lines.iter().flat_map(|line| (0..line.values.len()).map(move |run| (line, run)));
    all.filter(|&(line, run)| line.values[run].is_some())
}

fn data_file(runs: &Runs, lines: &[Line]) -> DataFile {
    let mut columns = Columns::<Entry>::default();
    columns.text("run", |&(_, run)| &runs.names[run]);
    columns.text("game", |(line, _)| line.game);
    columns.text("subject", |&(line, _)| &line.subject.id);
    columns.text("figure", |(line, _)| line.measure);
    let mut add = |keys: [&str; 3], of: fn(&Entry) -> Option<Estimate>| {
        columns.decimal(keys[0], 6, move |entry| of(entry)?.value);
        columns.decimal(keys[1], 6, move |entry| of(entry)?.low);
        columns.decimal(keys[2], 6, move |entry| of(entry)?.high);
    };
    add(["value", "low", "high"], |&(line, run)| line.values[run]);
    add(["difference", "difference_low", "difference_high"], |&(line, run)| {
        line.changes[run].filter(|_| !line.measure.is_ratio())
    });
    add(["ratio", "ratio_low", "ratio_high"], |&(line, run)| {
        line.changes[run].filter(|_| line.measure.is_ratio())
    });
    columns.data_file(DATA_FILE, entries(lines))
}

/// What is wrong with one run, in brief. Its own report has more.
fn caution(name: &str, run: &Summary) -> Option<String> {
    let mut faults = Vec::new();
    if !run.manifest.finished {
        faults.push("it is not finished".to_owned());
    }
    if run.is_sequential_test() {
        faults.push("a sequential test exaggerates the Elo, so no change in Elo is judged".into());
    }
    if run.has_debug_build() {
        faults.push("a debug build took its times".into());
    }
    let mut name_those = |deed: &str, did: fn(&Standing) -> bool| {
        let standings = run.tournaments.iter().flat_map(|tournament| &tournament.standings);
        let ids = standings.filter(|player| did(player)).map(|player| player.id);
        let names: BTreeSet<_> = ids.map(|id| run.players.shown(id)).collect();
        if !names.is_empty() {
            faults.push(format!("{} {deed}", short_list(names, MAX_LISTED)));
        }
    };
    name_those("forfeited games, which count as losses", |player| player.forfeits > 0);
    name_those("disputed games, which widen the intervals", |player| player.disputed > 0);
    name_those("searched far more than allowed", |player| player.ignored_limit().is_some());
    (!faults.is_empty()).then(|| format!("In the run {name}, {}.", faults.join("; ")))
}

fn answer(runs: &Runs, lines: &[Line]) -> Answer {
    let mut changed = Vec::new();
    let mut unchanged = Vec::new();
    for lines in by_measure(lines) {
        if entries(lines).any(|(line, run)| line.has_risen(run).is_some()) {
            changed.push(noun(lines[0].measure).to_owned());
        } else if entries(lines).any(|(line, run)| line.is_compared(run)) {
            unchanged.push(noun(lines[0].measure).to_owned());
        }
    }
    let first = &runs.names[0];
    let headline = match (changed.is_empty(), unchanged.is_empty()) {
        (true, true) => format!("No figure with an interval is shared with {first}."),
        (true, false) => format!("Nothing clearly differs from {first}."),
        (false, _) => format!("Clearly different from {first}: {}.", list(changed)),
    };

    // A rating says in one sentence what a player's pairings say in many.
    let mut differing: Vec<Entry> =
        entries(lines).filter(|&(line, run)| line.has_risen(run).is_some()).collect();
    differing.sort_by_key(|(line, _)| line.measure == Measure::PairingElo);
    let mut details: Vec<String> =
        differing.iter().take(MAX_DETAILS).map(|&entry| sentence(runs, entry)).collect();
    if !unchanged.is_empty() {
        details.push(format!("No clear difference in {}.", list(unchanged)));
    }
    if !differing.is_empty() {
        let compared = entries(lines).filter(|&(line, run)| line.is_compared(run)).count();
        details.push(format!(
            "Of {} compared, {} clearly changed; one in twenty would by luck.",
            words::count(compared, "figure"),
            differing.len()
        ));
    }
    let keys = runs.summaries.iter().filter_map(|run| run.scaling(lines[0].game));
    let keys = keys.flat_map(|scaling| &scaling.configurations).map(|each| each.key);
    details.extend(words::glossary(keys.flat_map(|key| [key.search.name(), key.scheme.name()])));
    let shown = differing.first().map_or(&lines[0], |&(line, _)| line);
    Answer { headline, details, table: None, charts: vec![chart_name(shown)] }
}

/// What has clearly changed in one figure.
fn sentence(runs: &Runs, (line, run): Entry) -> String {
    let [fallen, risen] = match line.measure {
        Measure::PairingElo => ["scores less", "scores more"],
        Measure::Elo => ["is weaker", "is stronger"],
        Measure::Regret => ["gives away less per turn", "gives away more per turn"],
        Measure::TurnMs => ["takes less time per turn", "takes more time per turn"],
        Measure::TurnNodes => ["searches fewer nodes per turn", "searches more nodes per turn"],
        Measure::NodesPerSecond => {
            ["searches fewer nodes a second", "searches more nodes a second"]
        }
        Measure::SearchMs => ["takes less time", "takes more time"],
        Measure::Speedup => ["has a lower speed-up", "has a higher speed-up"],
    };
    let verb = if line.has_risen(run) == Some(true) { risen } else { fallen };
    let change = change(line, run);
    let [was, is] = [0, run].map(|run| value(line, run));
    let amount = match line.measure {
        Measure::Elo if line.through_opponents[run] => {
            format!("{change} Elo, against the opponents that both runs share")
        }
        Measure::Elo | Measure::PairingElo => format!("{change} Elo"),
        Measure::Regret => format!("{change} points"),
        _ => format!("{is} where it was {was}, which is {change}"),
    };
    format!("In {}, {} {verb}: {amount}.", runs.names[run], line.subject.words)
}

/// The `lines` of one game and measure.
fn block(runs: &Runs, lines: &[Line]) -> Block {
    let Line { game, measure, .. } = lines[0];
    let is_through_opponents = |run: usize| lines.iter().any(|line| line.through_opponents[run]);
    let mut columns = Columns::<Line>::default();
    columns.label("", |line| line.subject.words.clone());
    for (run, name) in runs.names.iter().enumerate().skip(1) {
        let heading = match measure.is_ratio() {
            _ if is_through_opponents(run) => format!("Change in {name}"),
            true => format!("{name} ÷ {}", runs.names[0]),
            false => format!("{name} − {}", runs.names[0]),
        };
        columns.figure(&heading, move |line| change(line, run));
    }
    for (run, name) in runs.names.iter().enumerate() {
        columns.figure(name, move |line| value(line, run));
    }
    let differs = |line: &Line| (0..runs.names.len()).any(|run| line.has_risen(run).is_some());
    let table = columns
        .table(format!("{}: {}", game.title(), noun(measure)), lines)
        .marking(lines.iter().map(differs))
        .named(chart_name(&lines[0]))
        .limit(MAX_ROWS, "compare.csv")
        .note_if(lines.iter().any(differs), "The marked rows clearly differ.")
        .note_if(
            (0..runs.names.len()).any(is_through_opponents),
            "The field has changed, so a change is not the difference of two ratings. It is that of \
             the player's lead over the opponents that both runs share and that stayed as they were.",
        );
    Block::new(capitalised(noun(measure)))
        .table(table)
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
            "These times are means, where a run's own report shows typical times. If the runs timed \
             the same positions, the ratio is that of their typical times.",
        )
}

fn chart(runs: &Runs, lines: &[Line]) -> Chart {
    let Line { game, measure, .. } = lines[0];
    let rows: Vec<Entry> = entries(lines).take(chart::MAX_ROWS).collect();
    let mark = |run: usize, estimate: Option<Estimate>, text: String| match estimate {
        Some(estimate) => (Mark::Interval(estimate, Colour::of_player(run)), with_minus(&text)),
        None => (Mark::Bar(Vec::new()), String::new()),
    };
    let values = rows.iter().map(|&(line, run)| mark(run, line.values[run], value(line, run)));
    let changes = rows.iter().map(|&(line, run)| match line.changes[run] {
        Some(ratio) if measure.is_ratio() => {
            let percent = ratio.map(|ratio| 100.0 * (ratio - 1.0));
            mark(
                run,
                Some(percent),
                or_nothing(percent.value, |value| format!("{}%", signed(value, 1))),
            )
        }
        difference => mark(run, difference, change(line, run)),
    });
    let unit = if matches!(measure, Measure::TurnMs | Measure::SearchMs) { " (ms)" } else { "" };
    let heading = capitalised(noun(measure)) + unit;
    let mut panels = vec![Panel { measure: heading, marks: values.collect(), reach: 0.0 }];
    if rows.iter().any(|&(line, run)| line.changes[run].is_some()) {
        let heading = match rows.iter().any(|&(line, run)| line.through_opponents[run]) {
            true => "Change against shared opponents",
            false if measure.is_ratio() => "Change (%)",
            false => "Change",
        };
        panels.push(Panel { measure: heading.into(), marks: changes.collect(), reach: 0.0 });
    }
    let label = |&(line, run): &Entry| format!("{} · {}", line.subject.words, runs.names[run]);
    let bars = Bars {
        title: format!("{}: {} by run", game.title(), noun(measure)),
        subtitle: format!(
            "With 95% intervals. Each run is set against {}.{}",
            runs.names[0],
            cut_note(entries(lines).count(), chart::MAX_ROWS)
        ),
        rows: rows.iter().map(label).collect(),
        panels,
        legend: Vec::new(),
    };
    Chart::new(chart_name(&lines[0]), bars.figure(), &runs.settings)
}

fn chart_name(line: &Line) -> String {
    format!("{}-compare-{}", line.game, line.measure).replace('_', "-")
}

fn noun(measure: Measure) -> &'static str {
    match measure {
        Measure::PairingElo => "head-to-head Elo",
        Measure::Elo => "rating",
        Measure::Regret => "regret per turn",
        Measure::TurnMs => "time per turn",
        Measure::TurnNodes => "nodes per turn",
        Measure::NodesPerSecond => "nodes per second",
        Measure::SearchMs => "mean time per search",
        Measure::Speedup => "speed-up",
    }
}

fn value(line: &Line, run: usize) -> String {
    let estimate = line.values[run].unwrap_or_default();
    match line.measure {
        Measure::PairingElo | Measure::Elo => words::brief_elo(&estimate),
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
        (Some(Estimate { value: None, low: Some(low), high: None }), _) => {
            format!("≥ {}", signed(low, 0))
        }
        (Some(Estimate { value: None, low: None, high: Some(high) }), _) => {
            format!("≤ {}", signed(high, 0))
        }
        (Some(difference), _) => words::brief_elo(&difference),
    }
}
