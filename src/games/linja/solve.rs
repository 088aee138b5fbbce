//! `plybench solve`.

use indicatif::HumanCount;

use super::position::Linja;
use super::solution::solve;
use crate::console::{print, stop_on_signal};
use crate::error::{Error, Result};
use crate::game::{Game, Position};
use crate::player::PerfectPlayer;
use crate::plugin::Run;

/// Solve Linja, for the `perfect` style and for grading turns.
///
/// The table goes in the folder that PLYBENCH_CACHE names, or else in the platform's cache folder.
/// A table that is already there is checked, and solved again only if it is damaged.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plybench solve && plybench analyse linja --player perfect --all"
)]
pub struct Args {}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let start = Linja::START;
        let stop = stop_on_signal()?;
        let (path, positions) = solve(&stop)?;
        let player = PerfectPlayer::new(Linja::NAME.parse().map_err(Error::Failure)?, stop)?;
        let branches = player.ranked_branches(&start)?;
        let value = branches[0].1;
        let best = branches.iter().filter(|&&(_, margin)| margin == value);
        let best: Vec<String> = best.map(|&(turn, _)| Position::turn_text(&start, turn)).collect();
        print(&format!(
            "With best play {}.\nBest first turns: {} ({} of {} branches)\nTable: {} positions in {}\n",
            verdict(value),
            best.join(", "),
            best.len(),
            branches.len(),
            HumanCount(positions),
            path.display()
        ))
    }
}

fn verdict(red_margin: i32) -> String {
    let winner = Linja::COLOURS[usize::from(red_margin < 0)];
    match red_margin.abs() {
        0 => "the game is a draw".into(),
        1 => format!("{winner} wins by one point"),
        points => format!("{winner} wins by {points} points"),
    }
}
