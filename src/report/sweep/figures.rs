//! A tournament's players by the keys that were swept.

use crate::config::{StoredKeys, Sweep};
use crate::report::summary::Summary;
use crate::report::tournament::{Standing, TournamentSummary};
use crate::report::words::plain;
use crate::stats::{Estimate, Ratings};

/// Keys whose natural step is a doubling.
const DOUBLED_KEYS: [&str; 4] = ["nodes", "movetime", "clock", "threads"];

/// How a key's values lie on an axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Linear,
    Logarithmic,
    /// They are not numbers, and stand in the config's order.
    Named,
}

/// One key, in every sweep that has several values of it.
pub struct SweptKey<'a> {
    pub key: &'a str,
    pub spacing: Spacing,
    /// Each value, after its place on the axis.
    pub values: Vec<(f64, &'a str)>,
    pub lines: Vec<SweepLine<'a>>,
}

/// The players of one sweep who differ only in this key.
pub struct SweepLine<'a> {
    /// The players' name without this key.
    pub label: String,
    /// From left to right.
    pub points: Vec<SweepPoint<'a>>,
}

pub struct SweepPoint<'a> {
    pub x: f64,
    pub value: &'a str,
    pub standing: &'a Standing,
}

/// The slope of the least-squares line through some ratings.
pub struct Slope<'a> {
    pub per: Step,
    pub elo: Estimate,
    /// The first and the last value that have a rating.
    pub range: [&'a str; 2],
}

/// What a slope is the Elo of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// The key's value grows by one.
    One,
    Doubling,
    /// The measured time for a turn doubles.
    DoublingOfTime,
}

impl<'a> SweptKey<'a> {
    /// In the order in which the config first sweeps them.
    pub fn all(summary: &'a Summary, tournament: &'a TournamentSummary) -> Vec<Self> {
        let plan = &summary.manifest.plan;
        let mut keys: Vec<&str> = Vec::new();
        for key in plan.sweeps.iter().flat_map(|sweep| &sweep.keys) {
            if !keys.iter().any(|known| known.eq_ignore_ascii_case(key)) {
                keys.push(key);
            }
        }
        let standing = |name: String| {
            tournament.standings.iter().find(|standing| summary.players.name(standing.id) == name)
        };
        let swept = keys.into_iter().map(|key| {
            let lines = plan.sweeps.iter().flat_map(|sweep| lines_of(sweep, key, standing));
            Self::new(key, lines.filter(|line| line.points.len() > 1).collect())
        });
        swept.filter(|swept| !swept.lines.is_empty()).collect()
    }

    fn new(key: &'a str, mut lines: Vec<SweepLine<'a>>) -> Self {
        let mut texts: Vec<&str> = Vec::new();
        for point in lines.iter().flat_map(|line| &line.points) {
            if !texts.contains(&point.value) {
                texts.push(point.value);
            }
        }
        let numbers = numbers(&texts);
        let spacing = numbers.as_deref().map_or(Spacing::Named, |numbers| spacing(key, numbers));
        let places = numbers.unwrap_or_else(|| (0..).map(f64::from).take(texts.len()).collect());
        let mut values: Vec<(f64, &str)> = places.into_iter().zip(texts).collect();
        for line in &mut lines {
            for point in &mut line.points {
                let place = values.iter().find(|(_, text)| *text == point.value);
                point.x = place.map_or(0.0, |&(x, _)| x);
            }
            line.points.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { key, spacing, values, lines }
    }

    /// The key as part of a file's name.
    pub fn file_name(&self) -> String {
        self.key.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "-")
    }

    /// What a step of this key is worth along `line`, as far as its players have ratings. Only
    /// limits and threads have one: any other key may have a peak, which a slope would hide.
    /// There is none either if a player ignored its limit.
    pub fn slopes(&self, line: &SweepLine<'a>, ratings: &Ratings) -> Vec<Slope<'a>> {
        let steps: &[Step] = match (self.key, self.spacing) {
            (_, Spacing::Named) => &[],
            _ if line.ignoring_limits().next().is_some() => &[],
            ("depth", _) => &[Step::One, Step::DoublingOfTime],
            (key, _) if DOUBLED_KEYS.contains(&key) => &[Step::Doubling],
            _ => &[],
        };
        let slope = |&per: &Step| {
            let x = |point: &SweepPoint| match per {
                Step::One => Some(point.x),
                Step::Doubling => Some(point.x.log2()),
                Step::DoublingOfTime => point.standing.turn_ms.get().map(f64::log2),
            };
            let rated = line.points.iter().filter(|point| point.standing.rating.value.is_some());
            let rated: Vec<_> = rated.filter_map(|point| Some((point, x(point)?))).collect();
            let &(first, least) = rated.first()?;
            let &(last, most) = rated.last()?;
            // Times that differ by less than this differ largely by noise.
            if per == Step::DoublingOfTime && most - least < 1.0 {
                return None;
            }
            let points: Vec<_> = rated.iter().map(|&(point, x)| (point.standing.id, x)).collect();
            Some(Slope { per, elo: ratings.slope(&points)?, range: [first.value, last.value] })
        };
        steps.iter().filter_map(slope).collect()
    }
}

impl SweepLine<'_> {
    /// The points whose player went far beyond its limit on nodes or depth.
    pub fn ignoring_limits(&self) -> impl Iterator<Item = &SweepPoint<'_>> {
        self.points.iter().filter(|point| point.standing.ignored_limit().is_some())
    }
}

fn lines_of<'a>(
    sweep: &'a Sweep,
    key: &str,
    standing: impl Fn(String) -> Option<&'a Standing>,
) -> Vec<SweepLine<'a>> {
    let mut lines: Vec<SweepLine> = Vec::new();
    let Some(place) = sweep.keys.iter().position(|swept| swept.eq_ignore_ascii_case(key)) else {
        return lines;
    };
    for values in &sweep.values {
        let Some((value, standing)) = values.get(place).zip(standing(sweep.player_name(values)))
        else {
            continue;
        };
        let others = sweep.keys.iter().zip(values).enumerate().filter(|&(at, _)| at != place);
        let others: String = others.map(|(_, (key, value))| format!(" {key}={value}")).collect();
        let label = plain(&format!("{}{others}", sweep.name));
        let point = SweepPoint { x: 0.0, value, standing };
        match lines.iter_mut().find(|line| line.label == label) {
            Some(line) => line.points.push(point),
            None => lines.push(SweepLine { label, points: vec![point] }),
        }
    }
    lines
}

/// The values as numbers, if all are. Clocks count only if they are multiples of one another.
fn numbers(texts: &[&str]) -> Option<Vec<f64>> {
    let amounts: Vec<_> =
        texts.iter().map(|text| StoredKeys::amount(text)).collect::<Option<_>>()?;
    let [base, increment] = *amounts.first()?;
    let is_multiple = |clock: &[f64; 2]| clock[0] * increment == clock[1] * base;
    amounts
        .iter()
        .all(is_multiple)
        .then(|| amounts.iter().map(|clock| clock[0] + clock[1]).collect())
}

/// Logarithmic if the values are more evenly spread that way.
fn spacing(key: &str, values: &[f64]) -> Spacing {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let widest_gap = |place: fn(f64) -> f64| {
        let gaps = || values.windows(2).map(|pair| place(pair[1]) - place(pair[0]));
        gaps().fold(0.0, f64::max) / gaps().sum::<f64>()
    };
    let is_geometric = values.len() > 2 && widest_gap(f64::ln) < widest_gap(|x| x);
    match values[0] > 0.0 && key != "depth" && (DOUBLED_KEYS.contains(&key) || is_geometric) {
        true => Spacing::Logarithmic,
        false => Spacing::Linear,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_suits_its_values() {
        let of = |key, texts: &[&str]| numbers(texts).map(|values| spacing(key, &values));
        assert_eq!(of("depth", &["1", "2", "4", "8"]), Some(Spacing::Linear));
        assert_eq!(of("width", &["4", "8", "16", "32"]), Some(Spacing::Logarithmic));
        assert_eq!(of("width", &["4", "8", "12", "16"]), Some(Spacing::Linear));
        assert_eq!(of("hash_mb", &["0", "1", "16", "256"]), Some(Spacing::Linear));
        assert_eq!(of("movetime", &["500ms", "1s"]), Some(Spacing::Logarithmic));
        assert_eq!(of("clock", &["1s+10ms", "2s+20ms"]), Some(Spacing::Logarithmic));
        assert_eq!(of("clock", &["1s+10ms", "2s+10ms"]), None);
        assert_eq!(of("options.Aim", &["1", "nan"]), None);
    }
}
