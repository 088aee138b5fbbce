//! Charts of one quantity against another: threads or depth.

use super::names::Names;
use super::parts::{MAX_SERIES, cut_note};
use super::scaling::scheme_colour;
use crate::report::draw::{Axis, Colour, Figure, Key, Lines, Marker, Series};
use crate::report::reference::ReferencePoint;
use crate::report::summary::{ScalingSummary, SetUp};
use crate::report::words::{count, rounded, times};
use crate::search::Scheme;

const IDEAL: Key = Key::Dashes(Colour::MUTED, None);
const PAPER: Key = Key::Cross(Colour::INK);

pub fn speedup(
    names: &Names,
    scaling: &ScalingSummary,
    published: &[ReferencePoint],
) -> Option<Figure> {
    let schemes = scaling.deepest().enumerate().flat_map(|(searcher, all)| {
        let parallel = all.chunk_by(|a, b| a.scheme == b.scheme).filter(|it| !it[0].is_serial());
        parallel.map(move |set_ups| (searcher, set_ups))
    });
    let line = |(searcher, set_ups): (usize, &[SetUp])| {
        let point = |it: &SetUp| Some((it.threads as f64, it.speedup.value?));
        let interval = |it: &SetUp| Some((it.threads as f64, it.speedup.low?, it.speedup.high?));
        // Unless the scheme was timed on one thread, its line starts at the serial search.
        let serial = point(&set_ups[0]).filter(|&(threads, _)| threads > 1.0).map(|_| (1.0, 1.0));
        let (label, colour, marker) = look(names, scaling, searcher, &set_ups[0]);
        let most_threads = names.summary.most_threads(set_ups).and_then(point);
        let figure =
            most_threads.map(|(threads, speedup)| format!(": {} on {threads}", times(speedup)));
        Series {
            label: label + &figure.unwrap_or_default(),
            key: Key::Line(colour, Some(marker)),
            points: serial.into_iter().chain(set_ups.iter().filter_map(point)).collect(),
            intervals: set_ups.iter().filter_map(interval).collect(),
            point_labels: Vec::new(),
        }
    };
    let mut series: Vec<Series> = schemes.map(line).filter(|it| !it.points.is_empty()).collect();
    let cut = cut_note(series.len(), MAX_SERIES);
    series.truncate(MAX_SERIES);
    let most = Series::xs(&series).reduce(f64::max)?;

    // No thread beyond the cores can add anything.
    let cores = names.summary.cores().map_or(most, |cores| most.min(cores as f64));
    let ideal = vec![(1.0, 1.0), (cores, cores), (most, cores)];
    let x = Axis::at("Threads", Series::xs(&series).chain([1.0]), false);
    let remarks = add_published(&mut series, published);
    series.insert(0, Series::new("Ideal", IDEAL, ideal));
    let crowded = (most > cores).then(|| {
        format!(" Beyond {} there are more threads than cores.", count(cores as u64, "thread"))
    });
    let inexact = (scaling.set_ups.iter().any(|it| it.scheme == Scheme::Lazy))
        .then_some(" lazy need not return the serial search's value and turn.");
    let lines = Lines {
        title: format!("{}: speed-up against threads", scaling.game.title()),
        subtitle: format!(
            "{}. Bars are 95% intervals.{}{}{remarks}{cut}",
            scaling.setting(|player| names.label(player), true),
            crowded.unwrap_or_default(),
            inexact.unwrap_or_default()
        ),
        y: Axis::linear("Speed-up over serial search (×)", Series::ys(&series), 8),
        x,
        series,
    };
    Some(lines.figure())
}

/// Speed-up on `simulated` cores, with that of the `real` threads that had a core each.
pub fn simulated(
    names: &Names,
    simulated: &ScalingSummary,
    real: &ScalingSummary,
) -> Option<Figure> {
    let mut series = Vec::new();
    for (searcher, all) in simulated.deepest().enumerate() {
        for set_ups in all.chunk_by(|a, b| a.scheme == b.scheme).filter(|it| !it[0].is_serial()) {
            let first = &set_ups[0];
            let (label, colour, marker) = look(names, simulated, searcher, first);
            let point = |it: &SetUp| (it.threads as f64, it.speedup);
            // Five markers on, a shape is hollow.
            let key = Key::Dashes(colour, Some(Marker(marker.0 + 5)));
            series.push(Series::estimated(
                format!("{label}, simulated"),
                key,
                set_ups.iter().map(point),
            ));
            let kind = |it: &SetUp| (it.player, it.search, it.depth, it.scheme);
            let is_fair =
                |it: &&SetUp| kind(it) == kind(first) && !names.summary.oversubscribes(it.threads);
            let measured = real.set_ups.iter().filter(is_fair).map(point);
            series.push(Series::estimated(
                format!("{label}, real"),
                Key::Line(colour, Some(marker)),
                measured,
            ));
        }
    }
    series.retain(|series| !series.points.is_empty());
    let cut = cut_note(series.len(), MAX_SERIES);
    series.truncate(MAX_SERIES);
    let most = Series::xs(&series).reduce(f64::max)?;
    let x = Axis::at("Cores (log scale)", Series::xs(&series).chain([1.0]), true);
    series.insert(0, Series::new("Ideal", IDEAL, vec![(1.0, 1.0), (most, most)]));
    let lines = Lines {
        title: format!("{}: simulated speed-up against cores", simulated.game.title()),
        subtitle: format!(
            "{}. Memory bandwidth and caches are not simulated. Bars are 95% intervals.{cut}",
            simulated.setting(|player| names.label(player), true)
        ),
        y: Axis::logarithmic(
            "Speed-up over serial search (×, log scale)",
            2.0,
            Series::ys(&series),
        ),
        x,
        series,
    };
    Some(lines.figure())
}

pub fn growth(
    names: &Names,
    scaling: &ScalingSummary,
    published: &[ReferencePoint],
) -> Option<Figure> {
    let growths = scaling.growths();
    let several_players = growths.iter().any(|it| it.set_up.player != growths[0].set_up.player);
    let lines = growths.iter().take(MAX_SERIES).enumerate().map(|(index, growth)| {
        let set_up = growth.set_up;
        let name = scaling.searcher_or_search(set_up, &names.label(set_up.player));
        let (colour, marker) = match several_players {
            true => (names.colour(set_up.player), Marker(set_up.search.index())),
            false => (Colour::of_series(index), Marker(index)),
        };
        let label = format!("{name} (b = {})", rounded(growth.branching_factor()));
        Series::new(label, Key::Line(colour, Some(marker)), growth.nodes.clone())
    });
    let mut series: Vec<Series> = lines.collect();
    series.first()?;
    let remarks = add_published(&mut series, published);
    let lines = Lines {
        title: format!("{}: nodes against depth", scaling.game.title()),
        subtitle: format!(
            "{}. Geometric means of the serial search; b is the effective branching factor.{remarks}{}",
            scaling.setting(|player| names.label(player), false),
            cut_note(growths.len(), MAX_SERIES)
        ),
        x: Axis::at("Depth (turns)", Series::xs(&series), false),
        y: Axis::logarithmic("Nodes per search (log scale)", 10.0, Series::ys(&series)),
        series,
    };
    Some(lines.figure())
}

/// Adds the published points that lie within the range measured, and returns their remarks.
pub fn add_published(series: &mut Vec<Series>, published: &[ReferencePoint]) -> String {
    let least = Series::xs(series).fold(f64::INFINITY, f64::min);
    let most = Series::xs(series).fold(0.0, f64::max);
    let mut remarks = String::new();
    for point in published.iter().filter(|point| (least..=most).contains(&point.at.0)) {
        series.push(Series::new(point.label, PAPER, vec![point.at]));
        remarks.extend([" ", point.remark]);
    }
    remarks
}

/// A scheme's label, colour and marker. With several players or searches, the marker tells those apart.
fn look(
    names: &Names,
    scaling: &ScalingSummary,
    searcher: usize,
    set_up: &SetUp,
) -> (String, Colour, Marker) {
    let (name, scheme) = (scaling.searcher(set_up, &names.label(set_up.player)), set_up.scheme);
    let marker = Marker(if name.is_empty() { scheme.index() - 1 } else { searcher });
    (format!("{name} {scheme}").trim_start().into(), scheme_colour(scheme), marker)
}
