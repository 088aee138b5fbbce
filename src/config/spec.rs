//! A spec: one player as a word on the command line.

use std::path::Path;

use super::entry::Origin;
use super::layers::{Layer, Layers, NO_KEYS};
use super::load::{Books, Declarations, load_player};
use super::player::PlayerConfig;
use super::values::{split_unquoted, unquoted};
use crate::engine::RefereeSettings;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::named::unknown;

const EXTENSION: &str = ".toml";

/// The name and keys of the player that `spec` describes: `style=drake,depth=4`, `drake,depth=4`
/// or `CONFIG.toml:NAME,depth=4`. A player given by its keys is named after its style or program.
pub fn parse_spec(game: GameId, spec: &str) -> Result<(String, PlayerConfig)> {
    with_layers(game, spec, |layers, declared| {
        let mut player = layers.player()?;
        load_player(&mut player, layers, &mut Books::new())?;
        Ok((declared.map_or_else(|| player.default_name(), String::from), player))
    })
}

/// Whether `spec` sets any of `keys`, rather than leave them to their defaults.
pub fn spec_sets(game: GameId, spec: &str, keys: &[&str]) -> Result<bool> {
    with_layers(game, spec, |layers, _| Ok(keys.iter().any(|key| layers.get(key).is_some())))
}

/// The referee, if any, of a `game` whose rules live in engines. It is declared in `spec`'s config.
pub fn spec_referee(game: GameId, spec: &str) -> Result<Option<RefereeSettings>> {
    if let Some((path, _)) = split_config(spec) {
        let config = Declarations::read(path)?;
        if let Some(declared) = config.games.iter().find(|declared| declared.name == game.name()) {
            return Ok(declared.referee_in(config.folder()));
        }
    }
    let known = GameId::all().into_iter().filter(|&other| other != game).map(GameId::name);
    Err(Error::Input(format!(
        "{}\nFor the `[[game]]` of a config, add --player CONFIG.toml:NAME.",
        unknown("game", game.name(), &known.collect::<Vec<_>>())
    )))
}

/// The config and what follows it in `CONFIG.toml:NAME`.
fn split_config(spec: &str) -> Option<(&Path, &str)> {
    let end = spec.to_ascii_lowercase().find(&format!("{EXTENSION}:"))? + EXTENSION.len();
    Some((Path::new(&spec[..end]), &spec[end + 1..]))
}

/// Gives `read` the tables of `spec`'s player, and its name if a config declares it.
fn with_layers<T>(
    game: GameId,
    spec: &str,
    read: impl FnOnce(&Layers<'_>, Option<&str>) -> Result<T>,
) -> Result<T> {
    let origin_in = |folder: &Path| Origin::new(format!("player `{spec}`"), folder);
    if let Some((path, rest)) = split_config(spec) {
        let config = Declarations::read(path)?;
        let origin = origin_in(config.folder());
        let mut players = config.players;
        // A name may hold commas itself.
        let ends = || rest.match_indices(',').map(|(at, _)| at).chain([rest.len()]);
        let end = ends().rfind(|&end| players.has(&rest[..end])).or(ends().next());
        let (name, keys) = rest.split_at(end.unwrap_or_default());
        let name = players.resolve(&origin.text("name", name))?;
        let entry = players.names_by_entry().into_iter().find(|names| names.contains(&name));
        players.check_own_keys(&entry.unwrap_or_default(), |_| true)?;

        let keys = keys_in(keys, &origin)?;
        let declared = players.layers(&name, game, false);
        let layers = Layers {
            overrides: &declared.overrides.overridden_by(&keys),
            keeps_own_limits: !keys.sets_a_limit(),
            ..declared
        };
        keys.check_role(&layers.role())?;
        return read(&layers, Some(&name));
    }
    let origin = origin_in(Path::new(""));
    if spec.to_ascii_lowercase().ends_with(EXTENSION) && !spec.contains('=') {
        return Err(origin.error(format!("name one of its players, as in `{spec}:Drake`")));
    }

    let words = split_unquoted(spec, |c| c == ',');
    let prefix = if words.first().is_some_and(|word| !word.contains('=')) { "style=" } else { "" };
    let text = spec.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    let keys = keys_in(&format!("{prefix}{text}"), &origin)?;
    let layers = Layers {
        game,
        engine_game: None,
        name: &origin.text("name", spec),
        overrides: &keys,
        own: [&NO_KEYS; 2],
        defaults: [&NO_KEYS; 2],
        keeps_own_limits: false,
        timed_with_table: false,
    };
    keys.check_role(&layers.role())?;
    read(&layers, None)
}

/// The keys in `key=value,key=value`.
fn keys_in(text: &str, origin: &Origin) -> Result<Layer> {
    let mut entries = Vec::new();
    for word in split_unquoted(text, |c| c == ',') {
        let Some((key, value)) = word.split_once('=') else {
            return Err(origin.error(format!("`{word}` has no value; write `key=value`")));
        };
        // A command's quotes say where its words end.
        let is_command = key.trim().eq_ignore_ascii_case("command");
        let value = if is_command { value.trim().into() } else { unquoted(value.trim()) };
        entries.push(origin.text(key.trim(), &value));
    }
    Layer::of(&origin.table(entries)?)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::games::for_test;
    use crate::search::Scheme;

    #[test]
    fn a_bare_first_word_is_the_style() {
        let (name, settings) = parse_spec(for_test("linja"), "Drake, Depth=4,threads=2").unwrap();
        let settings = settings.search().unwrap();
        assert_eq!((name.as_str(), settings.style.name()), ("drake", "drake"));
        assert_eq!(settings.budget.depth, Some(4));
        assert_eq!((settings.method.scheme, settings.method.threads), (Scheme::Ybw, 2));
    }

    #[test]
    fn a_clock_replaces_the_default_depth_and_allows_selective_search() {
        let (_, settings) = parse_spec(for_test("connect6"), "clock=60s+0.5s").unwrap();
        let settings = settings.search().unwrap();
        assert_eq!(settings.budget.clock.unwrap().increment, Duration::from_millis(500));
        assert_eq!(settings.budget.depth, None);
        assert!(settings.method.selective);
    }

    #[test]
    fn a_bad_spec_is_refused_with_its_cause() {
        for (spec, cause) in [
            ("drak", "did you mean `drake`"),
            ("drake,dept=3", "did you mean `depth`"),
            ("drake,4", "`4` has no value"),
            ("drake,style=kira", "set twice"),
            ("width=8", "does not apply to linja"),
            ("search=uct", "needs `nodes`"),
            ("players.toml", "players.toml:Drake"),
        ] {
            let message = parse_spec(for_test("linja"), spec).unwrap_err().to_string();
            assert!(message.contains(cause), "{spec}: {message}");
        }
    }
}
