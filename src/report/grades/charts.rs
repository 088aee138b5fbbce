//! Charts of a graded tournament: where in a game points are lost, and what search buys.

use super::figures::{PHASES, ValueCurve};
use crate::config::StoredKeys;
use crate::game::GameId;
use crate::report::chart::{MAX_SERIES, appended, cut_note, panel, player_colour};
use crate::report::draw::{Axis, Figure, Key, Lines, Marker, Series};
use crate::report::summary::Summary;
use crate::report::tournament::{PlayerBars, Standing, TournamentSummary};
use crate::report::words::{config_value, fixed};
use crate::stats::Mean;

const REGRET: &str = "Mean regret (points per turn)";

pub fn by_player(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let bars = PlayerBars { summary, tournament };
    let regrets = bars.values(|player| player.grades.regret().value);
    let panel = panel("Points given away per turn", &regrets, |regret| fixed(regret, 2));
    bars.means("regret against best play", [panel])
}

pub fn by_phase(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let graded = tournament.graded();
    let line = |standing: &&Standing| {
        let point = |(phase, mean): (usize, &Mean)| {
            Some((100.0 * (phase as f64 + 0.5) / PHASES as f64, mean.get()?))
        };
        let points = standing.grades.by_phase.iter().enumerate().filter_map(point).collect();
        let key = Key::Line(player_colour(standing.id), Some(Marker(standing.id as usize)));
        Series::new(summary.players.shown(standing.id), key, points)
    };
    let series: Vec<Series> = graded.iter().take(MAX_SERIES).map(line).collect();
    Series::ys(&series).next()?;
    let lines = Lines {
        title: format!("{}: regret by phase of the game", tournament.game.title()),
        subtitle: format!(
            "Each game's turns are divided into {PHASES} equal parts.{}{}",
            appended(tournament.unfinished_note("the phases")),
            cut_note(graded.len(), MAX_SERIES)
        ),
        x: Axis::linear("Share of the game's turns played (%)", [100.0], 5),
        y: Axis::linear(REGRET, Series::ys(&series), 8),
        series,
    };
    Some(lines.figure())
}

pub fn true_value(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let line = |(index, (game_id, curve)): (usize, (&u64, &ValueCurve))| {
        let [first, second] = curve.players.map(|player| summary.players.shown(player));
        let points = curve.values.iter().map(|(&turns, &value)| (turns.into(), value)).collect();
        let key = Key::nth(index);
        Series::new(format!("Game {game_id}: {first} against {second}"), key, points)
    };
    let series: Vec<Series> = tournament.value_curves.0.iter().enumerate().map(line).collect();
    series.first()?;
    let [first, second] = tournament.game.colours();
    let lines = Lines {
        title: format!("{}: the true value through a game", tournament.game.title()),
        subtitle: format!(
            "The first games, with {first} named first. A fall is a mistake by {first}, a rise is \
             one by {second}."
        ),
        x: Axis::linear("Turns played since the opening", Series::xs(&series), 8).whole(),
        y: Axis::linear(&format!("Final margin of {first} with best play"), Series::ys(&series), 8)
            .whole(),
        series,
    };
    Some(lines.figure())
}

/// A line for each family of players that differ only in their depth, or only in another limit.
pub fn by_effort(summary: &Summary, tournament: &TournamentSummary) -> Option<Figure> {
    let mut families: Vec<(_, Vec<(f64, &Standing)>)> = Vec::new();
    for standing in tournament.graded() {
        let settings = summary.keys(standing.id, tournament.game);
        let nodes = standing.turn_nodes.get().filter(|&nodes| nodes > 0.0);
        let Some((settings, nodes)) = settings.filter(|keys| keys.has("search")).zip(nodes) else {
            continue;
        };
        let unlimited = settings.without(&StoredKeys::LIMITS);
        let family = (unlimited, settings.has("depth"));
        match families.iter_mut().find(|(known, _)| *known == family) {
            Some((_, members)) => members.push((nodes, standing)),
            None => families.push((family, vec![(nodes, standing)])),
        }
    }
    families.retain(|(_, members)| members.len() > 1);
    families.sort_by_key(|(_, members)| members.iter().map(|(_, standing)| standing.id).min());
    let cut = cut_note(families.len(), MAX_SERIES);
    let lines = families.into_iter().take(MAX_SERIES).enumerate();
    let series: Vec<Series> = lines
        .map(|(index, (_, members))| family_line(summary, tournament.game, index, members))
        .collect();
    series.first()?;
    let lines = Lines {
        title: format!("{}: regret against search effort", tournament.game.title()),
        subtitle: format!(
            "A line joins players that differ only in their limit. Bars are 95% intervals.{cut}"
        ),
        x: Axis::logarithmic("Mean nodes per turn (log scale)", 10.0, Series::xs(&series)),
        y: Axis::linear(REGRET, Series::ys(&series), 8),
        series,
    };
    Some(lines.figure())
}

fn family_line(
    summary: &Summary,
    game: GameId,
    index: usize,
    mut members: Vec<(f64, &Standing)>,
) -> Series {
    members.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [least, most] =
        [0, members.len() - 1].map(|place| summary.players.shown(members[place].1.id));
    let limits = |(_, player): &(f64, &Standing)| {
        let keys = summary.keys(player.id, game);
        let limit = |key: &str| {
            let value = config_value(keys?.0.get(key)?);
            Some(if key == "movetime" { value } else { format!("{key} {value}") })
        };
        StoredKeys::LIMITS.into_iter().filter_map(limit).collect::<Vec<_>>().join(", ")
    };
    let regrets = members.iter().map(|&(nodes, player)| (nodes, player.grades.regret()));
    Series::estimated(format!("{least} to {most}"), Key::nth(index), regrets)
        .within(0.0, f64::INFINITY)
        .with_point_labels(members.iter().map(limits).collect())
}
