//! What each player's games cost in time, nodes and CPU, and its style.

use super::bars::PlayerBars;
use super::figures::TournamentSummary;
use super::standing::STYLE_GAMES;
use super::standings::{columns, entries};
use crate::report::chart::{
    self, Chart, appended, cpu_panel, cut_note, panel, player_colour, time_panel,
};
use crate::report::document::Block;
use crate::report::draw::{Bars, Colour, Figure, Key, Mark, Panel};
use crate::report::summary::Summary;
use crate::report::table::MAX_ROWS;
use crate::report::words::{capitalised, count, fixed, si, time, time_unit, whole};

const HEADINGS: [&str; 9] = [
    "Player",
    "Threads",
    "Depth",
    "Turns/game",
    "Time/turn",
    "Nodes/turn",
    "Nodes/s",
    "CPU",
    "Style",
];

pub fn block(summary: &Summary, tournament: &TournamentSummary) -> Block {
    let game = tournament.game;
    let chart = |name, figure: fn(&PlayerBars) -> Option<Figure>| {
        Chart::of(summary, game, name, figure(&PlayerBars { summary, tournament }))
    };
    let table = columns(summary)
        .table_of(format!("{} effort", game.title()), &HEADINGS, entries(tournament))
        .named(format!("{game}-effort"))
        .notes(tournament.unfinished_note("the turns per game"))
        .limit(MAX_ROWS, "standings.csv");
    let has_style = tournament.standings.iter().any(|player| player.style.get().is_some());
    let has_cpu = tournament.standings.iter().any(|player| player.cpu_percent.get().is_some());
    let cores = summary.cores().map_or("the cores".into(), |cores| count(cores, "core"));
    let style = format!(
        "In {}, style is the {}, over each player's first {} games at most.",
        game.title(),
        game.style_measure().unwrap_or_default(),
        whole(STYLE_GAMES)
    );
    Block::new(if has_style { "Effort and style" } else { "Effort" })
        .table(Some(table).filter(|table| table.lines[0].len() > 1))
        .chart(chart("game-times", game_times))
        .chart(chart("match-time-per-turn", time_per_turn))
        .chart(chart("match-cpu", cpu))
        .chart(chart("length-and-time", length_and_time))
        .chart(chart("nodes", nodes))
        .chart(chart("style", style_chart))
        .note(format!("Effort is given as means over {}.", tournament.counted_games()))
        .note_if(has_cpu, format!("CPU is a share of {cores}."))
        .note_if(has_style, style)
}

fn length_and_time(bars: &PlayerBars) -> Option<Figure> {
    let turns = bars.values(|player| player.game_turns.get());
    let length = panel("Game length (turns of both sides)", &turns, |turns| fixed(turns, 1));
    let time =
        time_panel("Own thinking time per game", &bars.values(|player| player.game_ms.get()));
    let subject =
        if time.is_some() { "game length and time by player" } else { "game length by player" };
    let left_out = appended(bars.tournament.unfinished_note("the means"));
    let subtitle = format!("Means over {}.{left_out}", bars.tournament.counted_games());
    bars.figure(subject, &subtitle, [length, time])
}

fn nodes(bars: &PlayerBars) -> Option<Figure> {
    // A player that does not search has counted no nodes, which is nothing to draw.
    bars.standings().find(|player| player.turn_nodes.get() > Some(0.0))?;
    let per_turn = bars.values(|player| player.turn_nodes.get());
    let per_second = bars.values(|player| player.nodes_per_second.get());
    let panels =
        [panel("Nodes per turn", &per_turn, si), panel("Nodes per second", &per_second, si)];
    bars.means("nodes by player", panels)
}

fn style_chart(bars: &PlayerBars) -> Option<Figure> {
    let measure = capitalised(bars.tournament.game.style_measure()?);
    let styles = bars.values(|player| player.style.get());
    bars.means("playing style", [panel(&measure, &styles, |style| fixed(style, 2))])
}

fn time_per_turn(bars: &PlayerBars) -> Option<Figure> {
    let times =
        bars.tournament.mixes_threads().then(|| bars.values(|player| player.turn_ms.get()))?;
    bars.means(
        "time per turn in play, serial against parallel",
        [time_panel("Time per turn", &times)],
    )
}

fn cpu(bars: &PlayerBars) -> Option<Figure> {
    let shares =
        bars.tournament.mixes_threads().then(|| bars.values(|player| player.cpu_percent.get()))?;
    let panel = cpu_panel(bars.summary, &shares);
    bars.means("CPU utilisation in play, serial against parallel", [panel])
}

/// How long a person's game against each AI takes.
fn game_times(&PlayerBars { summary, tournament }: &PlayerBars) -> Option<Figure> {
    let all = tournament.human_games.by_opponent();
    let (size, unit) = time_unit(all.values().map(|times| times.mean()).reduce(f64::max)?);
    let rows = all.iter().take(chart::MAX_ROWS).map(|(&(ai, cut_short), times)| {
        let label = summary.players.shown(ai) + if cut_short { ", unfinished" } else { "" };
        let parts = times.means().into_iter().zip([Colour::GREY, player_colour(ai)]);
        let bar = Mark::Bar(parts.map(|(ms, colour)| (ms / size, colour)).collect());
        (label, (bar, format!("{} ({})", time(times.mean()), count(times.games, "game"))))
    });
    let (rows, marks) = rows.unzip();
    let bars = Bars {
        title: format!("{}: game times against each AI", tournament.game.title()),
        subtitle: format!(
            "Both sides' thinking time in games with a person. The right part is the AI's.{}",
            cut_note(all.len(), chart::MAX_ROWS)
        ),
        rows,
        panels: vec![Panel { measure: format!("Mean time per game ({unit})"), marks, reach: 0.0 }],
        legend: vec![(Key::Patch(Colour::GREY), "The person's time".into())],
    };
    Some(bars.figure())
}
