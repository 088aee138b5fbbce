//! Charts with a row for each configuration, at the greatest depth.

use super::columns::crowding_mark;
use super::configuration::Configuration;
use super::figures::ScalingSummary;
use crate::config::OrEngine;
use crate::report::chart::{MAX_ROWS, cpu_panel, cut_note, time_panel};
use crate::report::draw::{Bars, Colour, Figure, Key, Mark, Panel};
use crate::report::summary::Summary;
use crate::report::words::times;
use crate::search::Scheme;

/// Greys for what is kept and what is idle, so that no part is taken for a scheme or a player.
const PARTS: [(&str, Colour); 4] = [
    ("Speed-up kept", Colour(0x4d4d4d)),
    ("Extra nodes", Colour(0xcc6677)),
    ("Idle or spinning", Colour(0xc8c8c8)),
    ("Slower nodes", Colour(0xddcc77)),
];

/// A scheme has one colour in every chart.
pub fn scheme_colour(scheme: OrEngine<Scheme>) -> Colour {
    match scheme {
        OrEngine::Own(Scheme::Serial) => Colour::GREY,
        parallel => Colour::of_series(parallel.index() - 1),
    }
}

pub fn time(summary: &Summary, scaling: &ScalingSummary) -> Option<Figure> {
    let rows: Vec<_> = scaling.deepest().flatten().collect();
    let panel = time_panel("Typical time per position", &values(&rows, |row| row.typical_ms))?;
    let subject = match scaling.parallel_schemes().next() {
        Some(_) => "time per turn, serial against parallel",
        None => "time per turn",
    };
    let mut bars = bars(summary, scaling, &rows, subject, panel);
    bars.subtitle += " These are searches of fixed positions, not turns of the tournament.";
    Some(bars.figure())
}

pub fn cpu(summary: &Summary, scaling: &ScalingSummary) -> Option<Figure> {
    scaling.parallel_schemes().next()?;
    let rows: Vec<_> = scaling.deepest().flatten().collect();
    let panel = cpu_panel(summary, &values(&rows, |row| row.cpu_percent.get()))?;
    Some(bars(summary, scaling, &rows, "CPU utilisation, serial against parallel", panel).figure())
}

pub fn losses(summary: &Summary, scaling: &ScalingSummary) -> Option<Figure> {
    let has_losses =
        |row: &&Configuration| row.versus_serial.losses.is_some() && row.key.threads > 1;
    let rows: Vec<_> = scaling.deepest().flatten().filter(has_losses).collect();
    rows.first()?;
    let mark = |row: &&Configuration| {
        let losses = row.versus_serial.losses?;
        let shares =
            [100.0 * row.efficiency()?, losses.extra_nodes, losses.idle, losses.slower_nodes];
        let parts = shares.into_iter().zip(PARTS.map(|(_, colour)| colour));
        Some((Mark::Bar(parts.collect()), times(row.speedup().value?)))
    };
    let marks: Vec<_> = rows.iter().take(MAX_ROWS).map(mark).collect::<Option<_>>()?;
    let panel = Panel { measure: "Share of all the threads' time (%)".into(), marks, reach: 100.0 };
    let mut bars = bars(summary, scaling, &rows, "where the speed-up goes", panel);
    bars.subtitle += " The parts add up to 100%; one left of zero is a gain over the serial search. \
                      The speed-up is beside each bar.";
    bars.legend = PARTS.map(|(label, colour)| (Key::Patch(colour), label.into())).into();
    Some(bars.figure())
}

fn values(
    rows: &[&Configuration],
    figure: fn(&Configuration) -> Option<f64>,
) -> Vec<(Option<f64>, Colour)> {
    rows.iter().take(MAX_ROWS).map(|row| (figure(row), scheme_colour(row.key.scheme))).collect()
}

fn bars(
    summary: &Summary,
    scaling: &ScalingSummary,
    rows: &[&Configuration],
    subject: &str,
    panel: Panel,
) -> Bars {
    let is_crowded = rows.iter().any(|row| summary.oversubscribes(row.key.threads));
    Bars {
        title: format!("{}: {subject}", scaling.game.title()),
        subtitle: format!(
            "{}.{}{}",
            scaling.setting(true),
            if is_crowded { " * More threads than cores." } else { "" },
            cut_note(rows.len(), MAX_ROWS)
        ),
        rows: rows
            .iter()
            .take(MAX_ROWS)
            .map(|row| row.label() + crowding_mark(summary, row))
            .collect(),
        panels: vec![panel],
        legend: Vec::new(),
    }
}
