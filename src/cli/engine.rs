//! `plybench engine`.

use super::arguments::protocol_help;
use crate::config::{PlayerConfig, parse_spec, spec_sets};
use crate::engine::{Protocol, Served};
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::player::{PerfectPlayer, RandomPlayer, Settings};
use crate::plugin::Run;

/// Serve a player as an engine on standard input and output, for a GUI or a match runner
///
/// It may be a built-in player, or one that this program adds in Rust.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  printf 'ugi\\ngo depth 4\\n' | plybench engine linja --player drake\n  \
    printf 'uci\\ngo depth 3\\n' | plybench engine chess"
)]
pub struct Args {
    /// The game, such as linja, connect6 or chess
    game: GameId,
    #[arg(long, help = protocol_help(|protocol| !protocol.keeps_board))]
    protocol: Option<Protocol>,
    /// The player's keys, such as `drake,depth=4`, or `CONFIG.toml:NAME`
    #[arg(long, value_name = "SPEC", default_value = "neutral")]
    player: String,
    /// Seeds the `random` style and the `uct` search
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let game = self.game;
        let protocol = self.protocol.unwrap_or_else(|| Protocol::default_for(game));
        protocol.check_game(game).map_err(Error::Input)?;
        let (name, config) = parse_spec(game, &self.player)?;
        let served = |settings| Served::new(format!("plybench-{name}"), settings, self.seed);
        let refuse = |cause: &str| Err(Error::Input(cause.into()));
        let mut player = match config {
            PlayerConfig::Engine(_) => {
                return refuse("only a built-in player can be served, not a `command`");
            }
            PlayerConfig::Search(settings) if settings.learning.is_some() => {
                return refuse(
                    "a player with a `difficulty` cannot be served: it is never told its opponent",
                );
            }
            PlayerConfig::Search(settings) | PlayerConfig::Own(settings) => served(settings),
            PlayerConfig::Random => served(Settings::defaults(game)?)
                .with_player(Box::new(|seed, _| Ok(Box::new(RandomPlayer::new(seed)))))?,
            PlayerConfig::Perfect => {
                served(Settings::defaults(game)?).with_player(Box::new(move |_, stop| {
                    Ok(Box::new(PerfectPlayer::new(game, stop.clone())?))
                }))?
            }
        };
        player.sets_limit =
            spec_sets(game, &self.player, &["depth", "nodes", "movetime", "clock"])?;
        player.sets_selective = spec_sets(game, &self.player, &["selective"])?;
        (protocol.serve)(player)
    }
}
