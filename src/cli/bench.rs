//! `plybench bench`.

use std::time::Duration;

use crate::config::{PlayerConfig, Positions};
use crate::console::{print, stop_on_signal};
use crate::error::{Error, Result};
use crate::experiment::{Seat, scaling_positions};
use crate::player::{Book, Budget, Settings};
use crate::plugin::Run;

const POSITIONS: usize = 6;
const SEED: u64 = 1;

/// Search a fixed suite, and print its node count and speed.
///
/// The node count is the search's signature: it is the same on every machine, and changes only
/// when the search does.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench bench")]
pub struct Args {}

/// The searches, each with its name.
fn suite() -> Result<[(&'static str, Settings); 3]> {
    let plain = |game: &str, depth: u8| {
        let defaults = Settings::defaults(game.parse().map_err(Error::Failure)?)?;
        Ok(Settings { budget: Budget::depth(depth), threats: false, book: Book::Off, ..defaults })
    };
    let mut selective = Settings { threats: true, ..plain("connect6", 5)? };
    selective.method.selective = true;
    Ok([
        ("linja, depth 7", plain("linja", 7)?),
        ("connect6, depth 4", plain("connect6", 4)?),
        ("connect6, depth 5, selective, threats", selective),
    ])
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let mut seat = Seat::new(stop_on_signal()?);
        let mut all_nodes = 0;
        let mut all_time = Duration::ZERO;
        for (name, settings) in suite()? {
            let game = settings.game;
            let player = PlayerConfig::Search(settings);
            let mut nodes = 0;
            let mut time = Duration::ZERO;
            for text in scaling_positions(game, None, &Positions::Seeded(POSITIONS), SEED)? {
                seat.begin(game, &player, SEED)?;
                let choice = seat.choose_at(game, &text)?;
                nodes += choice.nodes.unwrap_or(0);
                time += choice.wall;
            }
            print(&format!("{name:38} {nodes:>9} nodes {:>11} a second\n", speed(nodes, time)))?;
            all_nodes += nodes;
            all_time += time;
        }
        print(&format!("Signature: {all_nodes}\nNodes a second: {}\n", speed(all_nodes, all_time)))
    }
}

fn speed(nodes: u64, time: Duration) -> u64 {
    (nodes as f64 / time.as_secs_f64()) as u64
}
