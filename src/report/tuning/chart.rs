//! The path that tuning took.

use crate::config::Tuning;
use crate::report::chart::appended;
use crate::report::draw::{Axis, Colour, Figure, Key, Lines, Series};
use crate::report::words::plain;
use crate::results::TuningRow;

/// More points than this add nothing that can be seen.
const MAX_POINTS: usize = 500;
const MAX_LINES: usize = 8;

/// The indices of the parameters that share each chart: those with the same range.
pub fn groups(tuning: &Tuning) -> Vec<Vec<usize>> {
    let range = |index: usize| (tuning.parameters[index].1.min, tuning.parameters[index].1.max);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in 0..tuning.parameters.len() {
        match groups
            .iter_mut()
            .find(|group| range(group[0]) == range(index) && group.len() < MAX_LINES)
        {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

/// The values of the parameters in `group`, step by step.
pub fn paths(tuning: &Tuning, rows: &[TuningRow], group: &[usize]) -> Option<Figure> {
    let stride = rows.len().div_ceil(MAX_POINTS).max(1);
    let shown = || rows.iter().rev().step_by(stride).rev();
    let series = |(place, &index): (usize, &usize)| {
        let (key, parameter) = &tuning.parameters[index];
        let points = shown().map(|row| (row.pairs as f64, row.values[index]));
        let points = [(0.0, parameter.start)].into_iter().chain(points).collect();
        Series::new(plain(key), Key::Line(Colour::of_player(place), None), points)
    };
    let range = tuning.parameters[*group.first()?].1;
    let sampled = (stride > 1).then(|| format!("One step in {stride} is drawn."));
    let lines = Lines {
        title: format!("{}: parameters during tuning", tuning.game.title()),
        subtitle: format!(
            "Values after each step, in a range from {} to {}.{}",
            range.min,
            range.max,
            appended(sampled)
        ),
        x: Axis::linear("Pairs of games", [rows.last()?.pairs as f64], 8).whole(),
        y: Axis::spanning("Value", [range.min, range.max], 6),
        series: group.iter().enumerate().map(series).collect(),
    };
    Some(lines.figure())
}
