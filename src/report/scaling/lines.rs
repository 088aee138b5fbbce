//! Charts of speed-up against threads, and of nodes against depth.

use super::bars::scheme_colour;
use super::configuration::{Configuration, ConfigurationKey};
use super::figures::ScalingSummary;
use crate::game::GameId;
use crate::report::chart::{MAX_SERIES, cut_note, player_colour};
use crate::report::draw::{Axis, Colour, Figure, Key, Lines, Marker, Series};
use crate::report::papers::{Paper, Quantity};
use crate::report::summary::Summary;
use crate::report::words::{count, rounded, times};
use crate::search::Scheme;
use crate::stats::Estimate;

const IDEAL: Key = Key::Dashes(Colour::MUTED, None);
const PAPER: Key = Key::Cross(Colour::INK);
/// The markers repeat their shapes after this many, but hollow.
const SHAPES: usize = 5;

pub fn speedup(summary: &Summary, scaling: &ScalingSummary) -> Option<Figure> {
    let line = |(searcher, scheme): (usize, &[Configuration])| {
        let mut label = scheme[0].scheme_label();
        if let Some(most) = summary.most_threads(scheme)
            && let Some(speedup) = most.speedup().value
        {
            label += &format!(": {} on {}", times(speedup), most.key.threads);
        }
        // Unless the scheme was timed on one thread, its line starts at the serial search.
        let starts_later = scheme[0].key.threads > 1 && scheme[0].speedup().value.is_some();
        let serial = (1.0, Estimate { value: Some(1.0), ..Estimate::default() });
        let points = starts_later.then_some(serial).into_iter().chain(scheme.iter().map(point));
        let (colour, marker) = look(searcher, &scheme[0]);
        Series::estimated(label, Key::Line(colour, Some(marker)), points)
    };
    let mut series: Vec<Series> = scaling.parallel_schemes().map(line).collect();
    let cut = keep_drawable(&mut series);
    let most = Series::xs(&series).reduce(f64::max)?;
    let x = Axis::at("Threads", Series::xs(&series).chain([1.0]), false);

    // No thread beyond the cores can add anything.
    let cores = summary.cores().map_or(most, |cores| most.min(cores as f64));
    let mut subtitle = format!("{}. Bars are 95% intervals.", scaling.setting(true));
    if most > cores {
        let threads = count(cores as u64, "thread");
        subtitle += &format!(" Beyond {threads} there are more threads than cores.");
    }
    if scaling.configurations.iter().any(|each| each.key.scheme == Scheme::Lazy) {
        subtitle += " lazy need not return the serial search's value and turn.";
    }
    subtitle += &add_published(&mut series, summary, scaling.game, Quantity::Speedup);
    series.insert(0, Series::new("Ideal", IDEAL, vec![(1.0, 1.0), (cores, cores), (most, cores)]));
    let lines = Lines {
        title: format!("{}: speed-up against threads", scaling.game.title()),
        subtitle: subtitle + &cut,
        y: Axis::linear("Speed-up over serial search (×)", Series::ys(&series), 8),
        x,
        series,
    };
    Some(lines.figure())
}

/// Speed-up on `simulated` cores, with that of the `real` threads that had a core each.
pub fn simulated(
    summary: &Summary,
    simulated: &ScalingSummary,
    real: &ScalingSummary,
) -> Option<Figure> {
    let mut series = Vec::new();
    for (searcher, scheme) in simulated.parallel_schemes() {
        let label = scheme[0].scheme_label();
        let (colour, marker) = look(searcher, &scheme[0]);
        let dashes = Key::Dashes(colour, Some(Marker(marker.0 + SHAPES)));
        series.push(Series::estimated(
            format!("{label}, simulated"),
            dashes,
            scheme.iter().map(point),
        ));
        let is_fair = |each: &&Configuration| {
            let threads = each.key.threads;
            each.key == ConfigurationKey { threads, ..scheme[0].key }
                && !summary.oversubscribes(threads)
        };
        let measured = real.configurations.iter().filter(is_fair).map(point);
        series.push(Series::estimated(
            format!("{label}, real"),
            Key::Line(colour, Some(marker)),
            measured,
        ));
    }
    let cut = keep_drawable(&mut series);
    let most = Series::xs(&series).reduce(f64::max)?;
    let x = Axis::at("Cores (log scale)", Series::xs(&series).chain([1.0]), true);
    series.insert(0, Series::new("Ideal", IDEAL, vec![(1.0, 1.0), (most, most)]));
    let lines = Lines {
        title: format!("{}: simulated speed-up against cores", simulated.game.title()),
        subtitle: format!(
            "{}. Memory bandwidth and caches are not simulated. Bars are 95% intervals.{cut}",
            simulated.setting(true)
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

pub fn growth(summary: &Summary, scaling: &ScalingSummary) -> Option<Figure> {
    let growths = scaling.growths();
    let first_player = growths.first()?.deepest.key.player;
    let players_differ = growths.iter().any(|growth| growth.deepest.key.player != first_player);
    let lines = growths.iter().enumerate().map(|(index, growth)| {
        let ConfigurationKey { player, search, .. } = growth.deepest.key;
        let (colour, marker) = match players_differ {
            true => (player_colour(player), Marker(search.index())),
            false => (Colour::of_series(index), Marker(index)),
        };
        let name = growth.deepest.searcher_label();
        let label = format!("{name} (b = {})", rounded(growth.branching_factor()));
        Series::new(label, Key::Line(colour, Some(marker)), growth.nodes.clone())
    });
    let mut series: Vec<Series> = lines.collect();
    let cut = keep_drawable(&mut series);
    let remarks = add_published(&mut series, summary, scaling.game, Quantity::Nodes);
    let lines = Lines {
        title: format!("{}: nodes against depth", scaling.game.title()),
        subtitle: format!(
            "{}. Geometric means of the serial search; b is the effective branching factor.{remarks}{cut}",
            scaling.setting(false),
        ),
        x: Axis::at("Depth (turns)", Series::xs(&series), false),
        y: Axis::logarithmic("Nodes per search (log scale)", 10.0, Series::ys(&series)),
        series,
    };
    Some(lines.figure())
}

fn point(configuration: &Configuration) -> (f64, Estimate) {
    (configuration.key.threads as f64, configuration.speedup())
}

/// Drops the empty series, and those beyond the limit. Returns a sentence on the latter.
fn keep_drawable(series: &mut Vec<Series>) -> String {
    series.retain(|series| !series.points.is_empty());
    let note = cut_note(series.len(), MAX_SERIES);
    series.truncate(MAX_SERIES);
    note
}

/// Adds the published points that lie within the range measured, and returns their remarks.
fn add_published(
    series: &mut Vec<Series>,
    summary: &Summary,
    game: GameId,
    quantity: Quantity,
) -> String {
    let least = Series::xs(series).fold(f64::INFINITY, f64::min);
    let most = Series::xs(series).fold(0.0, f64::max);
    let mut remarks = String::new();
    for point in Paper::points(summary, game, quantity) {
        if (least..=most).contains(&point.at.0) {
            series.push(Series::new(point.label, PAPER, vec![point.at]));
            remarks.extend([" ", point.remark]);
        }
    }
    remarks
}

/// A scheme's colour and marker. With several players or searches, the marker tells those apart.
fn look(searcher: usize, configuration: &Configuration) -> (Colour, Marker) {
    let scheme = configuration.key.scheme;
    let marker = if configuration.searcher.is_empty() { scheme.index() - 1 } else { searcher };
    (scheme_colour(scheme), Marker(marker))
}
