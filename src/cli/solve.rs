//! `plybench solve`.

use indicatif::HumanCount;

use super::{print, stop_on_signal};
use crate::error::Result;
use crate::games::{Game, Linja, Playable, Solution};
use crate::player::exact_branches;

/// Solve Linja, for the `perfect` style and for grading turns.
///
/// The table goes in the folder that PLYBENCH_CACHE names, or else in the platform's cache folder.
/// A table that is already there is checked, and solved again only if it is damaged.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plybench solve && plybench analyse linja --player perfect --all"
)]
pub struct Args {}

pub fn run(_args: &Args) -> Result<()> {
    let (start, stop) = (Linja::start(), stop_on_signal()?);
    let solution = Solution::prepare(&[start], &stop)?;
    let value = start.exact_value(&stop)?;
    let branches = exact_branches(&start, &stop)?;
    let best = branches.iter().filter(|&&(_, margin)| margin == value);
    let best: Vec<String> = best.map(|&(turn, _)| start.turn_text(turn)).collect();
    print(&format!(
        "With best play {}.\nBest first turns: {} ({} of {} branches)\nTable: {} positions in {}\n",
        verdict(value),
        best.join(", "),
        best.len(),
        branches.len(),
        HumanCount(solution.positions),
        solution.path.display()
    ))
}

fn verdict(red_margin: i32) -> String {
    let winner = Linja::COLOURS[usize::from(red_margin < 0)];
    match red_margin.abs() {
        0 => "the game is a draw".into(),
        1 => format!("{winner} wins by one point"),
        points => format!("{winner} wins by {points} points"),
    }
}
