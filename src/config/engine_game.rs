//! The `[[game]]` tables: games whose rules live in engines, and variants of those in Rust.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::entry::{Entry, KnownKeys, config_table};
use super::keys::check_game_name;
use crate::engine::{Engine, Protocol, RefereeSettings, UGI};
use crate::error::Result;
use crate::game::{GameId, GameInfo};

/// The most such games in a config.
const MAX_GAMES: usize = 100;
/// After one of these commands the board is not empty, and so who is to move is not known.
const PLACING_COMMANDS: [&str; 6] =
    ["play", "genmove", "loadsgf", "fixed_handicap", "place_free_handicap", "set_free_handicap"];

config_table! {
    /// A `[[game]]` table.
    pub struct EngineGame {
        /// The game's name in `games`.
        name: String = String::new(), |entry| entry.name().map(str::to_lowercase);
        /// The game in Rust that this one is a variant of.
        rules: Option<String> = None, |entry| entry.name().map(str::to_lowercase);
        /// The value of each parameter of those rules.
        #[serde(skip_serializing_if = "toml::Table::is_empty")]
        params: toml::Table = toml::Table::new();
        /// The program that knows the rules, and its arguments. Without it, the players are asked.
        referee: Option<Vec<String>> = None, Entry::command;
        /// What the referee speaks, and the players unless they name another, if it is not UGI.
        protocol: Option<String> = None, protocol_name;
        /// The commands that the referee and the players get before each game.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        setup: Vec<String> = Vec::new(), setup_commands;
        /// The command that makes the referee list the legal turns.
        list_moves: Option<String> = None, one_line;
        /// The command that makes the referee list the outcomes of a roll, in a game with chance.
        list_rolls: Option<String> = None, one_line;
        /// The command that makes the referee draw the position.
        show_board: Option<String> = None, one_line;
        /// The referee's working folder.
        dir: Option<PathBuf> = None, Entry::path_as_written;
        /// Glob patterns for more of the referee's files.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        files: Vec<String> = Vec::new(), Entry::patterns;
        /// How long the referee may take to start or to answer. It decides no row, so it is not
        /// stored, and a run can go on with a longer one.
        #[serde(skip)]
        stall: Duration = RefereeSettings::DEFAULT_STALL, Entry::positive_time;
    }
}

impl EngineGame {
    /// What the game's referee speaks, and its players unless they name another protocol.
    pub fn protocol(&self) -> Protocol {
        self.protocol.as_ref().and_then(|name| name.parse().ok()).unwrap_or(UGI)
    }

    /// Whether the game's referee may be able to list the legal turns.
    pub fn may_list_moves(&self) -> bool {
        self.list_moves.is_some() || self.protocol().keeps_board
    }

    /// The game's referee, in a config in the folder `base`.
    pub fn referee_in(&self, base: &Path) -> Option<RefereeSettings> {
        let engine = Engine {
            base: base.into(),
            dir: self.dir.clone().unwrap_or(".".into()),
            file_patterns: self.files.clone(),
            stall: self.stall,
            setup: self.setup.clone(),
            ..Engine::new(self.referee.clone()?, self.protocol())
        };
        Some(RefereeSettings {
            engine,
            list_moves: self.list_moves.clone(),
            list_rolls: self.list_rolls.clone(),
            show_board: self.show_board.clone(),
        })
    }
}

/// Makes the games of a config's `top` table known by their names.
pub fn declare_all(top: &KnownKeys<'_>) -> Result<Vec<EngineGame>> {
    let entries = top.get("game").map_or(&[][..], Entry::items);
    if let Some(extra) = entries.get(MAX_GAMES) {
        return Err(extra.error(format!("more games than the limit of {MAX_GAMES}")));
    }
    let mut games: Vec<EngineGame> = Vec::new();
    for entry in entries {
        let game = declare(entry)?;
        if games.iter().any(|other| other.name == game.name) {
            return Err(entry.error(format!("the game `{}` is declared twice", game.name)));
        }
        games.push(game);
    }
    Ok(games)
}

fn declare(entry: &Entry) -> Result<EngineGame> {
    if entry.word().is_ok() {
        return Err(entry.error("`game` is a table, `[[game]]`; to choose games, set `games`"));
    }
    let table = entry.table(EngineGame::KEYS)?;
    let name = table.get("name").ok_or_else(|| entry.error("this game has no `name`"))?;
    let game = EngineGame::from_table(&table)?;
    if let Some(rules) = table.get("rules") {
        check_game_name(&game.name).map_err(|cause| name.error(cause))?;
        let params = declare_variant(&game.name, rules, &table)?.info().params.clone();
        return Ok(EngineGame { params, ..game });
    } else if let Some(params) = table.get("params") {
        return Err(params.error("`params` applies only to a game with `rules`"));
    }
    let mut for_referee =
        ["list_moves", "list_rolls", "show_board", "dir", "files", "stall"].into_iter();
    if let Some(key) = for_referee.find_map(|key| table.get(key))
        && game.referee.is_none()
    {
        return Err(key.error(format!("`{}` applies only to a game with a `referee`", key.key)));
    }
    let mut info = plain_info(&game.name);
    if game.protocol().keeps_board {
        check_board_keys(&game, entry, &table)?;
        info.colours = ["black", "white"].map(String::from);
    }
    let declared = check_game_name(&game.name).and_then(|()| GameId::declare(info));
    if declared.map_err(|cause| name.error(cause))?.known_rules().is_some() {
        let cause = format!("this program already has a game `{}`; choose another name", game.name);
        return Err(name.error(cause));
    }
    Ok(game)
}

/// Refuses what a `game` whose engines keep a board cannot have. `table` has the keys of `entry`.
fn check_board_keys(game: &EngineGame, entry: &Entry, table: &KnownKeys<'_>) -> Result<()> {
    let protocol = game.protocol();
    if game.referee.is_none() {
        return Err(entry.error(format!("a game over `{protocol}` needs a `referee`")));
    } else if let Some(rolls) = table.get("list_rolls") {
        return Err(rolls.error(format!("`list_rolls` does not apply to `{protocol}`")));
    }
    for command in table.get("setup").map_or(&[][..], Entry::items) {
        let name = command.text()?.split_whitespace().next().unwrap_or_default();
        if PLACING_COMMANDS.contains(&name) {
            return Err(command.error(format!(
                "`setup` cannot place stones with `{name}`; put moves in a file of `openings`, \
                 with `pass` between a side's handicap stones"
            )));
        }
    }
    Ok(())
}

/// Adds the game `name`, with the `rules` of one of this program's games and the `params` in `table`.
fn declare_variant(name: &str, rules: &Entry, table: &KnownKeys<'_>) -> Result<GameId> {
    let other_keys =
        EngineGame::KEYS.iter().filter(|key| !["name", "rules", "params"].contains(key));
    if let Some(key) = other_keys.filter_map(|key| table.get(key)).next() {
        return Err(key.error(format!("`{}` does not apply to a game with `rules`", key.key)));
    }
    let base: GameId = rules.choice()?;
    let folder = rules.origin.folder();
    let mut params = base.known_rules().map(|rules| rules.params()).unwrap_or_default();
    let given = table.get("params");
    for entry in given.map_or(Ok(&[][..]), |given| given.members("{ columns = 8 }"))? {
        if params.names().is_empty() {
            return Err(entry.error(format!("{base} has no parameters")));
        }
        params.set(&entry.key, entry.word()?, folder).map_err(|cause| entry.error(cause))?;
    }
    let refuse = |cause| given.unwrap_or(rules).error(format!("in the game `{name}`: {cause}"));
    base.variant(name, &params, folder).map_err(refuse)
}

/// The game called `name`. If this program has none, it is one whose rules live in engines.
pub fn declare_name(name: &str) -> std::result::Result<GameId, String> {
    if name.contains('=') {
        return name.parse();
    }
    name.parse().or_else(|_| GameId::declare(plain_info(name)))
}

fn plain_info(name: &str) -> GameInfo {
    let name = name.trim().to_lowercase();
    let mut title = name.clone();
    if let Some(initial) = title.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    GameInfo::plain(name, title)
}

/// The name of a protocol that can referee. UGI has none, as in the runs that had no choice.
fn protocol_name(entry: &Entry) -> Result<Option<String>> {
    let protocol: Protocol = entry.choice()?;
    if !protocol.answers_queries && !protocol.keeps_board {
        return Err(entry.error(format!("a `[[game]]` cannot be refereed over `{protocol}`")));
    }
    Ok((protocol != UGI).then(|| protocol.name.into()))
}

fn setup_commands(entry: &Entry) -> Result<Vec<String>> {
    entry.items().iter().map(one_line).collect()
}

fn one_line(entry: &Entry) -> Result<String> {
    let text = entry.text()?.trim();
    if text.is_empty() || text.contains(char::is_control) {
        return Err(entry.must_be("a command of one line, such as \"query moves\""));
    }
    Ok(text.into())
}
