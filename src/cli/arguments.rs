//! Arguments that several commands take.

use crate::config::{PlayerConfig, spec_referee};
use crate::console::tell;
use crate::engine::{Protocol, check_start, rulebook};
use crate::error::{Error, Result};
use crate::game::{GameId, Position, Rulebook, RustRulebook};
use crate::search::Stop;

/// The position that the user gave on the command line.
pub fn position(game: GameId, text: &str) -> Result<Box<dyn Position>> {
    game.parse(text).map_err(|cause| Error::Input(format!("bad --position: {cause}")))
}

/// The help of `--protocol`, which names each protocol that `suits` the command.
pub fn protocol_help(suits: fn(&Protocol) -> bool) -> String {
    let describe = |protocol: Protocol| match protocol.game {
        Some(game) => format!("{protocol} (for {game})"),
        None => protocol.to_string(),
    };
    let names: Vec<String> = Protocol::all().into_iter().filter(suits).map(describe).collect();
    format!("One of {} [default: the game's own, or ugi]", names.join(", "))
}

/// The rules of `game`. Those of a `[[game]]` come from the config that the `player` argument names.
pub fn rulebook_for(game: GameId, player: &str, stop: &Stop) -> Result<Box<dyn Rulebook>> {
    if let Ok(rulebook) = RustRulebook::of(game) {
        return Ok(Box::new(rulebook));
    }
    let referee = spec_referee(game, player)?;
    if let Some(referee) = &referee {
        referee.check(game, stop)?;
    }
    Ok(rulebook(game, referee.as_ref(), stop, game.name()))
}

/// Refuses any of these named players that is an engine and cannot start, and prints the warnings.
pub fn check_engines<'a>(
    players: impl IntoIterator<Item = (&'a str, &'a PlayerConfig)>,
    stop: &Stop,
) -> Result<()> {
    let engines = players.into_iter().filter_map(|(name, player)| Some((name, player.engine()?)));
    for (name, settings) in engines {
        for warning in check_start(name, settings, stop)? {
            tell(&format!("warning: {warning}"));
        }
    }
    Ok(())
}
