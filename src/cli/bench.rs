//! `plybench bench`.

use std::time::Duration;

use super::{position, print, stop_on_signal};
use crate::config::Positions;
use crate::error::{Error, Result};
use crate::experiment::scaling_positions;
use crate::games::{GameKind, with_game};
use crate::player::{Book, Budget, Reply, Request, Seat, Settings};

const POSITIONS: usize = 6;
const SEED: u64 = 1;

/// Search a fixed suite, and print its node count and speed.
///
/// The node count is the search's signature: it is the same on every machine, and changes only
/// when the search does.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench bench")]
pub struct Args {}

/// A name, and a player with its game.
fn suite() -> [(&'static str, GameKind, Settings); 3] {
    let plain = |game: GameKind, depth: u8| Settings {
        budget: Budget { depth: Some(depth), ..Budget::default() },
        threats: false,
        book: Book::Off,
        ..Settings::defaults(game)
    };
    let mut selective = Settings { threats: true, ..plain(GameKind::Connect6, 5) };
    selective.method.selective = true;
    [
        ("linja, depth 7", GameKind::Linja, plain(GameKind::Linja, 7)),
        ("connect6, depth 4", GameKind::Connect6, plain(GameKind::Connect6, 4)),
        ("connect6, depth 5, selective, threats", GameKind::Connect6, selective),
    ]
}

pub fn run(_args: &Args) -> Result<()> {
    let mut seat = Seat::new(stop_on_signal()?);
    let (mut all_nodes, mut all_time) = (0, Duration::ZERO);
    for (name, game, settings) in suite() {
        let (mut nodes, mut time) = (0, Duration::ZERO);
        for text in scaling_positions(game, &Positions::Seeded(POSITIONS), SEED)? {
            seat.begin(&settings, SEED)?;
            let reply = with_game!(game, G => seat.choose(&Request::of(&position::<G>(&text)?)))?;
            let Reply::Turn(choice) = reply else {
                return Err(Error::Failure(format!("no turn was found in {text}")));
            };
            (nodes, time) = (nodes + choice.nodes.unwrap_or(0), time + choice.wall);
        }
        print(&format!("{name:38} {nodes:>9} nodes {:>11} a second\n", speed(nodes, time)))?;
        (all_nodes, all_time) = (all_nodes + nodes, all_time + time);
    }
    print(&format!("Signature: {all_nodes}\nNodes a second: {}\n", speed(all_nodes, all_time)))
}

fn speed(nodes: u64, time: Duration) -> u64 {
    (nodes as f64 / time.as_secs_f64()) as u64
}
