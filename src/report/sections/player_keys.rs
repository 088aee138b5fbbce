//! Each player's keys in each game.

use toml::{Table, Value};

use crate::game::GameId;
use crate::report::summary::Summary;

/// One player in one game.
pub struct PlayerKeys<'a> {
    pub name: &'a str,
    pub game: GameId,
    /// A nested key is dotted.
    pub keys: Table,
}

/// In the config's order.
pub fn all(summary: &Summary) -> Vec<PlayerKeys<'_>> {
    let (plan, mut all) = (&summary.manifest.plan, Vec::new());
    for player in &plan.players {
        for (&game, settings) in &player.settings {
            let public = |(key, value): (String, Value)| {
                summary.privacy.value(&key, &value).map(|value| (key, value))
            };
            let keys = settings.dotted().into_iter().filter_map(public).collect();
            all.push(PlayerKeys { name: &player.name, game, keys });
        }
    }
    all
}

/// A value as a config has it, but a string without its quotes.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
