//! `plybench check-game`.

use crate::console::print;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::player::Settings;
use crate::plugin::Run;

/// Check that a game written in Rust keeps to the rules of the `Game` trait
///
/// It tries the turns, the notation, the keys, the searches, and every evaluation and player that
/// the game has. It stops at the first broken rule, and names the position.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench check-game linja")]
pub struct Args {
    /// The game, such as linja or connect6
    game: GameId,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let game = self.game;
        let mut styles = Vec::new();
        for style in game.styles() {
            let mut settings = Settings::of_style(game, style)?;
            match settings.make_additions() {
                Ok(()) => styles.push(settings.style),
                Err(cause) => print(&format!("The style `{style}` is not checked: {cause}\n"))?,
            }
        }
        match game.rules()?.check(&styles) {
            Ok(positions) => print(&format!("{game} passes, in {positions} positions.\n")),
            Err(rule) => Err(Error::Failure(format!("{game} breaks a rule: {rule}"))),
        }
    }
}
