//! Elo and time against a swept key.

use super::figures::{Spacing, SweptKey};
use crate::report::chart::{MAX_SERIES, cut_note};
use crate::report::draw::{Axis, Figure, Key, Lines, Series};
use crate::report::tournament::{Standing, TournamentSummary};
use crate::report::words::{self, capitalised, plain, time_unit, with_minus};
use crate::stats::Estimate;

/// Times that differ by this factor get a logarithmic axis.
const WIDE_RANGE: f64 = 10.0;

pub fn elo(tournament: &TournamentSummary, swept: &SweptKey) -> Option<Figure> {
    let series = series(swept, |standing| standing.rating);
    // Bounds against each player's own opponents would look like one scale.
    Series::xs(&series).next().filter(|_| tournament.has_common_scale())?;
    let lines = Lines {
        title: format!("{}: Elo by {}", tournament.game.title(), words::key(swept.key)),
        subtitle: tournament.scale_note() + &cut_note(swept.lines.len(), MAX_SERIES),
        x: key_axis(swept),
        y: Axis::linear("Rating (Elo)", Series::ys(&series), 8),
        series,
    };
    Some(lines.figure())
}

pub fn time(tournament: &TournamentSummary, swept: &SweptKey) -> Option<Figure> {
    let points = swept.lines.iter().take(MAX_SERIES).flat_map(|line| &line.points);
    let times: Vec<f64> = points.filter_map(|point| point.standing.turn_ms.get()).collect();
    let least = times.iter().copied().reduce(f64::min)?;
    let most = times.iter().copied().reduce(f64::max)?;
    let is_wide = least > 0.0 && most >= WIDE_RANGE * least;
    let (size, unit) = if is_wide { (1.0, "ms") } else { time_unit(most) };
    let series = series(swept, |standing| standing.turn_time().map(|ms| ms / size));
    let y = match is_wide {
        true => Axis::logarithmic("Time per turn (ms, log scale)", 10.0, Series::ys(&series)),
        false => Axis::linear(&format!("Time per turn ({unit})"), Series::ys(&series), 8),
    };
    let lines = Lines {
        title: format!("{}: time by {}", tournament.game.title(), words::key(swept.key)),
        subtitle: format!(
            "Mean wall time, with 95% intervals that treat the turns of one iteration as related.{}",
            cut_note(swept.lines.len(), MAX_SERIES)
        ),
        x: key_axis(swept),
        y,
        series,
    };
    Some(lines.figure())
}

fn series(swept: &SweptKey, y: impl Fn(&Standing) -> Estimate) -> Vec<Series> {
    let lines = swept.lines.iter().take(MAX_SERIES).enumerate().map(|(index, line)| {
        let points = line.points.iter().map(|point| (point.x, y(point.standing)));
        Series::estimated(line.label.clone(), Key::nth(index), points)
    });
    lines.collect()
}

/// An axis with a tick at each swept value, labelled as the config has it.
fn key_axis(swept: &SweptKey) -> Axis {
    let title = capitalised(&words::key(swept.key));
    let values = swept.values.iter();
    let label = |&(x, text): &(f64, &str)| (x, with_minus(&plain(text)));
    match swept.spacing {
        Spacing::Named => Axis::named(&title, values.map(|&(_, text)| plain(text))),
        Spacing::Linear => Axis::labelled(&title, values.map(label), false),
        Spacing::Logarithmic => {
            Axis::labelled(&format!("{title} (log scale)"), values.map(label), true)
        }
    }
}
