//! `plybench perft`.

use rayon::prelude::*;

use super::arguments::position;
use crate::console::{print, print_csv};
use crate::error::Result;
use crate::game::{GameId, Position};
use crate::plugin::Run;
use crate::search::MAX_DEPTH;

/// Count the lines of play of an exact length, to check a game's rules.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench perft linja --depth 3")]
pub struct Args {
    /// The game, such as linja or connect6
    game: GameId,
    /// The length of the lines, in turns and rolls
    #[arg(long, value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_DEPTH)))]
    depth: u8,
    /// The position to count from
    #[arg(long, default_value = "start")]
    position: String,
    /// Print CSV with a row for each branch
    #[arg(long)]
    divide: bool,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        print_count(&*position(self.game, &self.position)?, self)
    }
}

fn print_count(position: &dyn Position, args: &Args) -> Result<()> {
    let branches = if args.depth == 0 { Vec::new() } else { position.perft_branches() };
    let counts: Vec<u128> =
        branches.par_iter().map(|&turn| position.after(turn).perft(args.depth - 1)).collect();
    if !args.divide {
        let total = if args.depth == 0 { 1 } else { counts.iter().sum::<u128>() };
        return print(&format!("{total}\n"));
    }
    let mut rows: Vec<_> = (branches.into_iter().zip(counts))
        .map(|(turn, count)| {
            [position.turn_text(turn), position.after(turn).text(), count.to_string()]
        })
        .collect();
    rows.sort_unstable();
    print_csv([["turn", "position", "count"].map(String::from)].into_iter().chain(rows))
}
