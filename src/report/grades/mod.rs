//! How far each player is from perfect play.

mod charts;
mod figures;

pub use figures::{Grades, GradingInfo, ValueCurves};

use super::chart::Chart;
use super::document::{Answer, Block, Document, Section};
use super::draw::Figure;
use super::summary::Summary;
use super::table::MAX_ROWS;
use super::tournament::{self, Standing, TournamentSummary};
use super::words::fixed;
use crate::error::Result;

const HEADINGS: [&str; 6] =
    ["Player", "Turns", "Regret/turn", "Optimal", "Wins thrown away", "Nodes/turn"];

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    for tournament in &summary.tournaments {
        let game = tournament.game;
        let graded = tournament.graded();
        let Some(headline) = headline(summary, &graded) else { continue };
        let rows = graded.into_iter().map(|player| (tournament, player));
        let table = tournament::columns(summary)
            .table_of(format!("{} against perfect play", game.title()), &HEADINGS, rows)
            .named(format!("{game}-regret"))
            .limit(MAX_ROWS, "standings.csv");
        let answer = Answer {
            headline,
            details: Vec::new(),
            table: Some(table.clone()),
            charts: vec![format!("{game}-regret"), format!("{game}-regret-by-phase")],
        };
        let chart = |name, figure: fn(&Summary, &TournamentSummary) -> Option<Figure>| {
            Chart::of(summary, game, name, figure(summary, tournament))
        };
        let block = Block::new("Regret")
            .table(table)
            .chart(chart("regret", charts::by_player))
            .chart(chart("regret-by-phase", charts::by_phase))
            .chart(chart("regret-by-effort", charts::by_effort))
            .chart(chart("true-value", charts::true_value))
            .note(format!(
                "Regret is the points of final margin that a turn gives away, over {}; its 95% \
                 interval treats all turns from one opening as related. An optimal turn, forced or \
                 not, gives away nothing. A turn throws away a win if best play wins before it and \
                 not after it.",
                tournament.counted_games()
            ));
        document.add(Section::of_game(game, "against perfect play").answer(answer).block(block));
    }
    Ok(())
}

/// `None` if no turn was graded.
fn headline(summary: &Summary, graded: &[&Standing]) -> Option<String> {
    let regret = |player: &&Standing| Some((player.grades.regret().value?, player.id));
    let mut regrets: Vec<_> = graded.iter().filter_map(regret).collect();
    regrets.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [least, most] = [regrets.first()?, regrets.last()?].map(|&(regret, id)| {
        format!("{} points for {}", fixed(regret, 2), summary.players.shown(id))
    });
    Some(match regrets.len() {
        1 => format!("A turn gives away {least}."),
        _ => format!("A turn gives away between {least} and {most}."),
    })
}
