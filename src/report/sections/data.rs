//! The derived CSV files.

use std::collections::HashSet;

use toml::Value;

use super::player_keys::{self, PlayerKeys};
use super::simulation;
use crate::error::Result;
use crate::report::data_file::{DataFile, Datum};
use crate::report::document::Document;
use crate::report::match_stats;
use crate::report::summary::{
    Pairing, ScalingSummary, SetUp, Standing, Summary, TournamentSummary,
};

const STANDINGS_HEADER: &str = "game,player,played,wins,draws,losses,points,elo,elo_error,\
    mean_score,mean_turn_ms,nodes_per_second,cpu_percent,elo_low,elo_high,mean_game_turns,\
    mean_turn_nodes,style_measure,mean_regret,regret_error,optimal_percent,wins_thrown_away,\
    forfeits,resignations,played_out,rank";
const PAIRINGS_HEADER: &str = "game,player,opponent,wins,draws,losses,pairs,duplicates,elo,\
    elo_error,nelo,nelo_error,los,llr,verdict,elo_low,elo_high,\
    lost_lost,lost_drawn,even,won_drawn,won_won";
const SPEEDUP_HEADER: &str = "game,player,search,depth,parallel,threads,mean_wall_ms,speedup,\
    speedup_low,speedup_high,efficiency,node_overhead,cpu_percent,busy_percent,versus_first,\
    versus_first_low,versus_first_high,mean_nodes,extra_nodes_percent,idle_percent,\
    slower_nodes_percent,oversubscribed,typical_wall_ms,outliers";

/// Adds each file whose experiment the folder has, or is to have.
pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let (plan, files) = (&summary.manifest.plan, &mut document.data_files);
    if plan.tournament.is_some() || !summary.tournaments.is_empty() {
        let tournaments =
            || summary.tournaments.iter().filter(|tournament| tournament.has_standings());
        let standings = tournaments().flat_map(|tournament| {
            tournament
                .standings
                .iter()
                .map(move |standing| standing_row(summary, tournament, standing))
        });
        let pairings = tournaments().flat_map(|tournament| {
            tournament.pairings.iter().map(move |it| pairing(summary, tournament, it))
        });
        files.push(DataFile::new("standings", STANDINGS_HEADER.split(','), standings));
        files.push(DataFile::new("pairings", PAIRINGS_HEADER.split(','), pairings));
    }
    if plan.scaling.is_some() || !summary.scalings.is_empty() {
        let rows = summary.scalings.iter().flat_map(|scaling| {
            scaling.set_ups.iter().map(move |set_up| speedup(summary, scaling, set_up))
        });
        files.push(DataFile::new("speedup", SPEEDUP_HEADER.split(','), rows));
    }
    files.extend(simulation::data_file(summary));
    if !plan.players.is_empty() {
        files.push(players(summary));
    }
    Ok(())
}

/// A column for each key that any player has.
fn players(summary: &Summary) -> DataFile {
    let all = player_keys::all(summary);
    let mut seen = HashSet::new();
    let keys: Vec<&str> = all
        .iter()
        .flat_map(|it| it.keys.keys())
        .map(String::as_str)
        .filter(|&key| seen.insert(key))
        .collect();
    let cell = |value: Option<&Value>| match value {
        None => Datum::Empty,
        Some(Value::Boolean(flag)) => Datum::Flag(*flag),
        Some(Value::Integer(number)) => Datum::Number(number.to_string()),
        Some(Value::Float(number)) => (*number).into(),
        Some(other) => player_keys::text(other).into(),
    };
    let row = |player: &PlayerKeys| {
        let values = keys.iter().map(|&key| cell(player.keys.get(key)));
        [Datum::text(player.game), Datum::text(player.name)].into_iter().chain(values).collect()
    };
    DataFile::new(
        "players",
        ["game", "player"].into_iter().chain(keys.iter().copied()),
        all.iter().map(row),
    )
}

fn standing_row(
    summary: &Summary,
    tournament: &TournamentSummary,
    standing: &Standing,
) -> Vec<Datum> {
    let ([losses, draws, wins], rating) = (standing.results, standing.rating);
    let mut cells =
        vec![Datum::text(tournament.game), Datum::text(summary.players.name(standing.id))];
    cells.extend([standing.played(), wins, draws, losses].map(Datum::from));
    cells.push(standing.points().into());
    let figures = [
        (rating.value, 2),
        (rating.error(), 2),
        (standing.score.get(), 4),
        (standing.turn_ms.get(), 6),
        (standing.nodes_per_second.get(), 0),
        (standing.cpu_percent.get(), 2),
        (rating.low, 2),
        (rating.high, 2),
        (standing.game_turns.get(), 2),
        (standing.turn_nodes.get(), 1),
        (standing.style.get(), 4),
        (standing.regret.get(), 4),
        (standing.grades.regret().error(), 4),
        (standing.grades.optimal_percent(), 2),
        (standing.grades.wins_thrown_away.map(|count| count as f64), 0),
    ];
    cells.extend(figures.map(|(value, decimals)| Datum::decimal(value, decimals)));
    let endings = [standing.forfeits, standing.resignations, standing.played_out];
    cells.extend(endings.map(Datum::from));
    cells.push(standing.rank.into());
    cells
}

fn pairing(summary: &Summary, tournament: &TournamentSummary, pairing: &Pairing) -> Vec<Datum> {
    let ([losses, draws, wins], test) = (pairing.results, tournament.test.as_ref());
    let pairs = tournament.paired.then(|| pairing.outcomes.distinct());
    let kinds =
        [0, 1, 2, 3, 4].map(|kind| tournament.paired.then(|| pairing.outcomes.counts()[kind]));
    let elo = pairing.outcomes.elo();
    let mut cells = vec![Datum::text(tournament.game)];
    cells.extend(pairing.players.map(|id| Datum::text(summary.players.name(id))));
    cells.extend([wins, draws, losses].map(Datum::from));
    cells.extend([pairs.into(), pairing.outcomes.repeats().into()]);
    cells.extend(match_stats::cells(&pairing.outcomes, test.map(|test| test.llr())));
    cells.push(test.map(|test| test.verdict().to_string()).into());
    cells.extend([elo.low, elo.high].map(|end| Datum::decimal(end, 2)));
    cells.extend(kinds.map(Datum::from));
    cells
}

fn speedup(summary: &Summary, scaling: &ScalingSummary, set_up: &SetUp) -> Vec<Datum> {
    let SetUp { search, depth, scheme, threads, speedup, versus_first, losses, .. } = set_up;
    let mut cells =
        vec![Datum::text(scaling.game), Datum::text(summary.players.name(set_up.player))];
    let depth = depth.map(u64::from).into();
    cells.extend([Datum::text(search), depth, Datum::text(scheme), (*threads).into()]);
    let figures = [
        (set_up.wall_ms.get(), 6),
        (speedup.value, 4),
        (speedup.low, 4),
        (speedup.high, 4),
        (set_up.efficiency(), 4),
        (set_up.node_overhead, 4),
        (set_up.cpu_percent.get(), 2),
        (set_up.busy_percent.get(), 2),
        (versus_first.value, 4),
        (versus_first.low, 4),
        (versus_first.high, 4),
        (set_up.nodes.get(), 1),
        (losses.map(|losses| losses.extra_nodes), 2),
        (losses.map(|losses| losses.idle), 2),
        (losses.map(|losses| losses.slower_nodes), 2),
    ];
    cells.extend(figures.map(|(value, decimals)| Datum::decimal(value, decimals)));
    cells.push(Datum::Flag(summary.oversubscribes(*threads)));
    cells.extend([Datum::decimal(set_up.typical_ms, 6), set_up.outliers.into()]);
    cells
}
