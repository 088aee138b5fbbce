//! The table of a player's keys. Reading, inheriting, sweeping, tuning and printing follow from it.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use toml::{Table, Value};

use super::entry::Entry;
use super::player::PlayerConfig::{self, Engine, Own, Search};
use super::values::{clock_text, relative};
use crate::engine::Protocol;
use crate::error::Result;
use crate::game::{GameId, Rules, Style};
use crate::named::unknown;
use crate::os::portable;
use crate::player::{
    Addition, AdditionKind, Book, Clock, Difficulty, Learning, MAX_HASH_MB, MAX_THREADS,
    SearchName, Settings, WIDTHS,
};
use crate::search::{Algorithm, MAX_DEPTH, Scheme};

/// One key of a player.
pub struct Key {
    pub name: &'static str,
    pub takers: &'static [Taker],
    /// Names what the key does not apply to among its takers, such as "the `uct` search".
    unless: fn(&Role) -> Option<String>,
    pub inherit: Inherit,
    /// The value that asks for nothing, which is harmless and so allowed for any player.
    off: Option<&'static str>,
    /// The default that `run.toml` leaves out, as TOML. A new key with a default needs one, or runs
    /// that were stored without the key could not be resumed.
    pub implied: Option<&'static str>,
    /// Sets a default that depends on the keys above this one.
    pub otherwise: fn(&mut PlayerConfig),
    pub field: Field,
}

/// A kind of player that takes a key.
#[derive(PartialEq)]
pub enum Taker {
    Searching,
    /// A player that a user has written in Rust.
    OwnCode,
    /// A random or a perfect player.
    StyleOnly,
    AnyEngine,
    /// An engine whose protocol carries the key.
    CarryingEngine,
}

/// How the tables that a player inherits from combine.
#[derive(Clone, Copy, PartialEq)]
pub enum Inherit {
    /// The most specific table that sets the key wins.
    Whole,
    /// The most specific table that sets any limit sets them all.
    WithLimits,
    /// Each name in the key's table is inherited by itself.
    ByName,
}

/// How a key's value gets into a player and out again.
pub struct Field {
    /// Checks the entry, and stores its value if this kind of player has a place for it.
    pub set: fn(&mut PlayerConfig, &Entry) -> Result<()>,
    /// The player's value as a config in the given folder writes it, if it has one.
    get: fn(&PlayerConfig, &Path) -> Option<Value>,
}

/// A [`Field`] from the reader of its value, and from its place in each kind of player.
macro_rules! field {
    ($read:expr; $($player:pat => $place:expr),+) => {
        Field {
            set: |player, entry| {
                let read: fn(&Entry) -> Result<_> = $read;
                let value = read(entry)?;
                match player {
                    $($player => $place = value.into(),)+
                    _ => {}
                }
                Ok(())
            },
            get: |player, _| match player {
                $($player => $place.written(),)+
                _ => None,
            },
        }
    };
}

use Taker::{AnyEngine, CarryingEngine, OwnCode, Searching, StyleOnly};

const MAX_EXPLORATION: f64 = 100.0;
const MAX_PLAYOUT_TURNS: u32 = 10_000;

/// A part of the search that is there unless it is set to `false`.
const ABLATION: Key = Key { off: Some("true"), implied: Some("true"), ..SEARCH_KEY };
const ENGINE_KEY: Key = Key { takers: &[AnyEngine], ..SEARCH_KEY };
const LIMIT: Key = Key {
    takers: &[Searching, OwnCode, CarryingEngine],
    inherit: Inherit::WithLimits,
    ..SEARCH_KEY
};
const SEARCH_KEY: Key = Key {
    name: "",
    takers: &[Searching],
    unless: |_| None,
    inherit: Inherit::Whole,
    off: None,
    implied: None,
    otherwise: |_| {},
    field: Field { set: |_, _| Ok(()), get: |_, _| None },
};

/// Every key, in the order in which they are set and printed. A default that is not given here is
/// that of `Settings::defaults` or `EngineSettings::new`.
pub static KEYS: &[Key] = &[
    Key {
        name: "command",
        field: field!(Entry::command; Engine(player) => player.engine.command),
        ..ENGINE_KEY
    },
    Key {
        name: "protocol",
        field: field!(Entry::choice::<Protocol>; Engine(player) => player.engine.protocol),
        ..ENGINE_KEY
    },
    Key {
        name: "dir",
        field: field!(Entry::path_as_written; Engine(player) => player.engine.dir),
        ..ENGINE_KEY
    },
    Key {
        name: "submission",
        field: field!(Entry::path_as_written; Engine(player) => player.engine.submission),
        ..ENGINE_KEY
    },
    Key {
        name: "main",
        field: field!(|entry| Ok(portable(&entry.path_as_written()?));
            Engine(player) => player.engine.main),
        ..ENGINE_KEY
    },
    Key {
        name: "sandbox",
        off: Some("false"),
        field: field!(Entry::boolean; Engine(player) => player.engine.sandbox),
        ..ENGINE_KEY
    },
    Key {
        name: "options",
        takers: &[CarryingEngine],
        field: Field { set: set_options, get: get_options },
        ..ENGINE_KEY
    },
    Key {
        name: "threads_option",
        takers: &[CarryingEngine],
        field: field!(read_option_name; Engine(player) => player.engine.threads_option),
        ..ENGINE_KEY
    },
    Key {
        name: "restart",
        off: Some("false"),
        implied: Some("false"),
        field: field!(Entry::boolean; Engine(player) => player.engine.restart),
        ..ENGINE_KEY
    },
    Key {
        name: "stall",
        field: field!(Entry::positive_time; Engine(player) => player.engine.stall),
        ..ENGINE_KEY
    },
    Key {
        name: "files",
        field: field!(Entry::patterns; Engine(player) => player.engine.file_patterns),
        ..ENGINE_KEY
    },
    Key {
        name: "max_memory_mb",
        field: field!(|entry| entry.integer(1..=u64::from(u32::MAX));
            Engine(player) => player.engine.limits.memory_mb),
        ..ENGINE_KEY
    },
    Key {
        name: "max_cores",
        field: field!(|entry| entry.integer(1..=MAX_THREADS);
            Engine(player) => player.engine.limits.cores),
        ..ENGINE_KEY
    },
    Key {
        name: "style",
        takers: &[Searching, OwnCode, StyleOnly],
        // The style has decided the kind of player before any key is set.
        field: Field {
            set: |_, entry| read_style(entry).map(drop),
            get: |player, _| Some(player.default_name().into()),
        },
        ..SEARCH_KEY
    },
    Key {
        name: "weights",
        takers: &[Searching, OwnCode],
        unless: has_no_weights,
        inherit: Inherit::ByName,
        field: Field { set: set_weights, get: get_changed_weights },
        ..SEARCH_KEY
    },
    Key {
        name: "search",
        field: Field {
            set: set_search,
            get: |player, _| Some(player.search()?.search_name().name().into()),
        },
        ..SEARCH_KEY
    },
    Key {
        name: "params",
        takers: &[Searching, OwnCode],
        unless: |role| {
            let cause = "a player whose `style` and `search` declare no parameters";
            role.param_names().is_empty().then(|| cause.into())
        },
        inherit: Inherit::ByName,
        field: Field { set: set_params, get: get_params },
        ..SEARCH_KEY
    },
    Key {
        name: "threads",
        takers: &[Searching, OwnCode, CarryingEngine],
        off: Some("1"),
        field: Field {
            // Runs that were stored before a user's player had threads lack the key.
            get: |player, _| match (player, player.threads()) {
                (Own(_), 1) => None,
                (_, threads) => threads.written(),
            },
            ..field!(|entry| entry.integer(1..=MAX_THREADS);
                Search(player) | Own(player) => player.method.threads,
                Engine(player) => player.threads)
        },
        ..SEARCH_KEY
    },
    Key {
        name: "parallel",
        off: Some("serial"),
        field: field!(Entry::choice::<Scheme>; Search(player) => player.method.scheme),
        ..SEARCH_KEY
    },
    Key {
        name: "simulate",
        off: Some("false"),
        implied: Some("false"),
        field: field!(Entry::boolean; Search(player) => player.method.simulate),
        ..SEARCH_KEY
    },
    Key {
        name: "depth",
        unless: is_uct,
        field: field!(|entry| entry.integer(1..=MAX_DEPTH);
            Search(player) | Own(player) => player.budget.depth,
            Engine(player) => player.budget.depth),
        ..LIMIT
    },
    Key {
        name: "nodes",
        field: field!(|entry| entry.integer(1..=i64::MAX as u64);
            Search(player) | Own(player) => player.budget.nodes,
            Engine(player) => player.budget.nodes),
        ..LIMIT
    },
    Key {
        name: "movetime",
        field: field!(Entry::positive_time;
            Search(player) | Own(player) => player.budget.movetime,
            Engine(player) => player.budget.movetime),
        ..LIMIT
    },
    Key {
        name: "clock",
        field: field!(Entry::clock;
            Search(player) | Own(player) => player.budget.clock,
            Engine(player) => player.budget.clock),
        ..LIMIT
    },
    Key {
        name: "time_margin",
        takers: &[Searching, OwnCode, AnyEngine],
        field: field!(Entry::time;
            Search(player) | Own(player) => player.time_margin,
            Engine(player) => player.time_margin),
        ..SEARCH_KEY
    },
    Key {
        name: "selective",
        unless: has_no_table,
        off: Some("false"),
        otherwise: |player| {
            if let Search(player) = player {
                player.method.selective = player.budget.depth.is_none();
            }
        },
        field: field!(Entry::boolean; Search(player) => player.method.selective),
        ..SEARCH_KEY
    },
    Key {
        name: "ordering",
        unless: |role| is_uct(role).or_else(|| is_search(role, Algorithm::Minimax)),
        field: field!(Entry::boolean; Search(player) => player.method.ordering),
        ..ABLATION
    },
    Key {
        name: "history",
        unless: has_no_table,
        field: field!(Entry::boolean; Search(player) => player.method.history),
        ..ABLATION
    },
    Key {
        name: "deepening",
        unless: has_no_table,
        field: field!(Entry::boolean; Search(player) => player.method.deepening),
        ..ABLATION
    },
    Key {
        name: "quiescence",
        unless: |role| is_uct(role).or_else(|| game_lacks(role, |rules| rules.has_quiescence())),
        field: field!(Entry::boolean; Search(player) => player.method.quiescence),
        ..ABLATION
    },
    Key {
        name: "exploration",
        unless: is_not_uct,
        implied: Some("1.0"),
        field: field!(|entry| entry.number_in(0.0..=MAX_EXPLORATION);
            Search(player) => player.method.exploration),
        ..SEARCH_KEY
    },
    Key {
        name: "playout_turns",
        unless: is_not_uct,
        field: field!(|entry| entry.integer(0..=MAX_PLAYOUT_TURNS);
            Search(player) => player.method.playout_turns),
        ..SEARCH_KEY
    },
    Key {
        name: "hash_mb",
        unless: |role| has_no_table(role).filter(|_| !role.timed_with_table),
        off: Some("0"),
        field: field!(|entry| entry.integer(0..=MAX_HASH_MB);
            Search(player) => player.method.hash_mb),
        ..SEARCH_KEY
    },
    Key {
        name: "width",
        unless: |role| game_lacks(role, |rules| rules.has_width()),
        field: field!(|entry| entry.integer(WIDTHS); Search(player) => player.width),
        ..SEARCH_KEY
    },
    Key {
        name: "threats",
        takers: &[Searching, CarryingEngine],
        unless: |role| game_lacks(role, |rules| rules.has_threat_search()),
        off: Some("false"),
        field: field!(Entry::boolean;
            Search(player) => player.threats,
            Engine(player) => player.threats),
        ..SEARCH_KEY
    },
    Key {
        name: "book",
        unless: |role| game_lacks(role, |rules| rules.books().is_some()),
        off: Some("false"),
        field: Field { set: set_book, get: get_book },
        ..SEARCH_KEY
    },
    Key {
        name: "difficulty",
        unless: is_uct,
        field: Field {
            set: set_difficulty,
            get: |player, _| Some(player.learning()?.difficulty.to_string().into()),
        },
        ..SEARCH_KEY
    },
    Key {
        name: "memory",
        unless: |role| {
            is_uct(role).or_else(|| (!role.learns).then(|| "a player with no `difficulty`".into()))
        },
        field: Field {
            set: set_memory,
            get: |player, base| Some(relative(player.learning()?.memory.as_ref()?, base).into()),
        },
        ..SEARCH_KEY
    },
];

/// The name of every key.
pub fn key_names() -> Vec<&'static str> {
    KEYS.iter().map(|key| key.name).collect()
}

/// The keys of `[[player]]` that `[defaults]` does not have.
pub const ENTRY_KEYS: [&str; 3] = ["name", "sweep", "each"];

/// Refuses a name that a game cannot have, since `[player.GAME]` would also be a player's key.
pub fn check_game_name(name: &str) -> std::result::Result<(), String> {
    if key_names().contains(&name) || ENTRY_KEYS.contains(&name) {
        return Err(format!("`{name}` cannot name a game, since it is one of a player's keys"));
    }
    GameId::check_name(name)
}

impl Key {
    /// Refuses a bad value.
    pub fn check(&self, entry: &Entry) -> Result<()> {
        // A random player has a place for no value.
        (self.field.set)(&mut PlayerConfig::Random, entry)
    }

    /// Whether `entry` turns the key off.
    pub fn is_off(&self, entry: &Entry) -> bool {
        self.off
            .is_some_and(|off| entry.word().is_ok_and(|word| word.trim().eq_ignore_ascii_case(off)))
    }

    /// The default that `run.toml` leaves out for a player in `role`, if there is one.
    pub fn implied_in(&self, role: &Role) -> Option<Value> {
        self.implied.filter(|_| self.exclusion(role).is_none())?.parse().ok()
    }

    /// What the key does not apply to, or `None` if it applies to `role`.
    pub fn exclusion(&self, role: &Role) -> Option<String> {
        let takes = |taker| self.takers.contains(&taker);
        let style = role.style;
        match role.kind {
            Kind::Engine(_) if takes(AnyEngine) => None,
            Kind::Engine(protocol) if takes(CarryingEngine) => (!protocol.carries(self.name))
                .then(|| format!("the `{protocol}` protocol, which cannot carry it")),
            Kind::Engine(_) => Some("an outside engine".into()),
            _ if !takes(Searching) => Some("a player with no `command`".into()),
            Kind::StyleOnly if !takes(StyleOnly) => {
                Some(format!("the `{style}` style, which does not search"))
            }
            Kind::Own if !takes(OwnCode) => {
                Some(format!("the `{style}` style, which is a player with its own code"))
            }
            _ => (self.unless)(role),
        }
    }
}

/// What decides which keys apply to a player.
#[derive(Clone, Copy)]
pub struct Role {
    pub game: GameId,
    pub kind: Kind,
    pub style: &'static str,
    pub search: SearchName,
    pub learns: bool,
    /// Whether the scaling experiment times the player with a search that has a table.
    pub timed_with_table: bool,
}

/// The kinds of player, by the keys that they take.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Searching,
    Own,
    StyleOnly,
    Engine(Protocol),
}

impl Role {
    /// The role of a complete `player` that is not timed.
    pub fn of(player: &PlayerConfig, game: GameId) -> Self {
        let settings = player.settings();
        Self {
            game,
            kind: match player {
                Search(_) => Kind::Searching,
                Own(_) => Kind::Own,
                PlayerConfig::Random | PlayerConfig::Perfect => Kind::StyleOnly,
                Engine(settings) => Kind::Engine(settings.engine.protocol),
            },
            style: settings.map_or(Style::NEUTRAL, |settings| settings.style.name()),
            search: settings.map_or(SearchName::DEFAULT, Settings::search_name),
            learns: player.learning().is_some(),
            timed_with_table: false,
        }
    }

    /// The role of a learning player with no other key set.
    pub fn searching(game: GameId) -> Self {
        Self {
            game,
            kind: Kind::Searching,
            style: Style::NEUTRAL,
            search: SearchName::DEFAULT,
            learns: true,
            timed_with_table: false,
        }
    }

    /// Enough roles in `game` that every key that means something there applies to one of them.
    pub fn all_in(game: GameId) -> Vec<Self> {
        let searching = Self::searching(game);
        let mut roles = vec![
            Self { kind: Kind::Engine(Protocol::default_for(game)), ..searching },
            Self { search: SearchName::BuiltIn(Algorithm::Uct), ..searching },
        ];
        for Addition { kind, name, .. } in Addition::all() {
            roles.push(match kind {
                AdditionKind::Search => Self { search: SearchName::Added(name), ..searching },
                _ => Self { style: name, ..searching },
            });
        }
        // A refusal names what the last role lacks.
        roles.push(searching);
        roles
    }

    /// The parameters of the user's code that the style and the search stand for.
    pub fn param_names(&self) -> Vec<&'static str> {
        let additions = match self.kind {
            Kind::Searching => {
                [Addition::find(self.game, self.style), self.search.addition(self.game)]
            }
            Kind::Own => [Addition::find(self.game, self.style), None],
            Kind::StyleOnly | Kind::Engine(_) => [None, None],
        };
        let additions = additions.into_iter().flatten();
        additions.flat_map(|addition| addition.params.names()).collect()
    }
}

/// The keys that apply to `player` in its `role`, as a config in the folder `base` writes them.
pub fn written_keys(player: &PlayerConfig, role: &Role, base: &Path) -> Table {
    let mut table = Table::new();
    for key in KEYS.iter().filter(|key| key.exclusion(role).is_none()) {
        if let Some(value) = (key.field.get)(player, base)
            && key.implied.is_none_or(|implied| value.to_string() != implied)
        {
            table.insert(key.name.into(), value);
        }
    }
    table
}

fn is_uct(role: &Role) -> Option<String> {
    is_search(role, Algorithm::Uct).filter(|_| role.kind != Kind::Own)
}

fn is_search(role: &Role, algorithm: Algorithm) -> Option<String> {
    (role.search == algorithm).then(|| format!("the `{algorithm}` search"))
}

fn is_not_uct(role: &Role) -> Option<String> {
    (role.search != Algorithm::Uct).then(|| format!("the `{}` search", role.search))
}

fn has_no_table(role: &Role) -> Option<String> {
    (!role.search.uses_table()).then(|| format!("the `{}` search", role.search))
}

fn game_lacks(role: &Role, has: fn(&dyn Rules) -> bool) -> Option<String> {
    (!role.game.known_rules().is_some_and(has)).then(|| role.game.to_string())
}

/// What keeps `weights` from applying to a player that searches, if anything does.
pub fn has_no_weights(role: &Role) -> Option<String> {
    if role.game.style(role.style).is_some_and(Style::has_own_evaluation) {
        return Some(format!("the `{}` style, which has an evaluation of its own", role.style));
    }
    weight_names(role.game).is_empty().then(|| format!("{}, which declares none", role.game))
}

/// The names of a game's weights, which are in lower case.
pub fn weight_names(game: GameId) -> Vec<&'static str> {
    game.known_rules().iter().flat_map(|rules| rules.weights()).map(|&(name, _)| name).collect()
}

/// Changes the named weights, and skips the names of other games' weights.
fn set_weights(player: &mut PlayerConfig, entry: &Entry) -> Result<()> {
    let mut changes = BTreeMap::new();
    for weight in entry.members("{ name = 6 }")? {
        changes.insert(weight.key.to_ascii_lowercase(), weight.integer(-i32::MAX..=i32::MAX)?);
    }
    let (Search(settings) | Own(settings)) = player else { return Ok(()) };
    let game = settings.game;
    let named = weight_names(game).into_iter().zip(settings.style.weights());
    let weights: Vec<i32> = named.map(|(name, old)| *changes.get(name).unwrap_or(old)).collect();
    if weights != settings.style.weights() {
        let refuse = |cause| entry.error(format!("`weights` in {game}: {cause}"));
        game.rules()?.check_weights(&weights).map_err(refuse)?;
        settings.style = settings.style.with_weights(&weights);
    }
    Ok(())
}

/// The weights that differ from the named style's.
fn get_changed_weights(player: &PlayerConfig, _: &Path) -> Option<Value> {
    let settings = player.settings()?;
    let usual = settings.game.style(settings.style.name())?.weights();
    let weights = weight_names(settings.game).into_iter().zip(settings.style.weights()).zip(usual);
    let changed = weights.filter(|((_, own), usual)| own != usual);
    let changed: Table = changed.map(|((name, &own), _)| (name.into(), own.into())).collect();
    (!changed.is_empty()).then(|| changed.into())
}

fn set_search(player: &mut PlayerConfig, entry: &Entry) -> Result<()> {
    let search = entry.search()?;
    let Search(settings) = player else { return Ok(()) };
    settings.set_search(search).map_err(|cause| entry.error(cause))
}

/// Changes the named parameters, and skips the names that only other players have.
fn set_params(player: &mut PlayerConfig, entry: &Entry) -> Result<()> {
    for param in entry.members("{ margin = 40 }")? {
        let text = param.word()?;
        let (Search(settings) | Own(settings)) = player else { continue };
        for Addition { params, .. } in &mut settings.additions {
            if params.names().iter().any(|name| param.is(name)) {
                let folder = param.origin.folder();
                params.set(&param.key, text, folder).map_err(|cause| param.error(cause))?;
            }
        }
    }
    Ok(())
}

fn get_params(player: &PlayerConfig, base: &Path) -> Option<Value> {
    let additions = player.settings()?.additions.iter();
    let params: Table = additions.flat_map(|addition| addition.params.written(base)).collect();
    (!params.is_empty()).then(|| params.into())
}

/// Changes the named options, and leaves the others.
fn set_options(player: &mut PlayerConfig, entry: &Entry) -> Result<()> {
    let mut changes = Vec::new();
    for option in entry.members("{ Hash = 64 }")? {
        let name = option.key.trim();
        let value = option.word()?;
        // A line break would send the rest as a command of its own.
        if name.is_empty() || name.chars().chain(value.chars()).any(char::is_control) {
            return Err(option.error("an option needs a name, and must not hold a line break"));
        }
        changes.push((name.to_owned(), value.to_owned()));
    }
    if let Engine(settings) = player {
        let changed: HashSet<_> =
            changes.iter().map(|(name, _)| name.to_ascii_lowercase()).collect();
        settings.engine.options.retain(|(name, _)| !changed.contains(&name.to_ascii_lowercase()));
        settings.engine.options.extend(changes);
    }
    Ok(())
}

fn read_option_name(entry: &Entry) -> Result<String> {
    let name = entry.text()?.trim();
    if name.is_empty() || name.contains(char::is_control) {
        return Err(entry.must_be("an option's name, such as \"Number of Threads\""));
    }
    Ok(name.into())
}

fn get_options(player: &PlayerConfig, _: &Path) -> Option<Value> {
    let options = player.engine()?.engine.options.iter().cloned();
    Some(Value::Table(options.map(|(name, value)| (name, value.into())).collect()))
}

fn set_book(player: &mut PlayerConfig, entry: &Entry) -> Result<()> {
    let book = match entry.boolean() {
        Ok(true) => Book::BuiltIn,
        Ok(false) => Book::Off,
        Err(_) if entry.text().is_ok() => Book::File(entry.path()?, None),
        Err(_) => return Err(entry.must_be("`true`, `false` or a file's name in quotes")),
    };
    if let Search(settings) = player {
        settings.book = book;
    }
    Ok(())
}

fn get_book(player: &PlayerConfig, base: &Path) -> Option<Value> {
    Some(match &player.search()?.book {
        Book::BuiltIn => true.into(),
        Book::Off => false.into(),
        Book::File(path, _) => relative(path, base).into(),
    })
}

fn set_difficulty(player: &mut PlayerConfig, entry: &Entry) -> Result<()> {
    let difficulty: Difficulty = entry.choice()?;
    if let Search(settings) = player {
        if settings.game.has_chance() {
            let game = settings.game;
            return Err(
                entry.error(format!("`difficulty` does not apply to {game}, which has rolls"))
            );
        }
        settings.learning = Some(Learning { difficulty, memory: None, game: settings.game });
    }
    Ok(())
}

fn set_memory(player: &mut PlayerConfig, entry: &Entry) -> Result<()> {
    let memory = entry.path()?;
    if let Search(settings) = player
        && let Some(learning) = &mut settings.learning
    {
        learning.memory = Some(memory);
    }
    Ok(())
}

/// The style of any game that `entry` names.
pub fn read_style(entry: &Entry) -> Result<&'static str> {
    let mut names = Vec::new();
    for name in GameId::all().into_iter().flat_map(GameId::styles).map(Style::name) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.extend([PlayerConfig::RANDOM, PlayerConfig::PERFECT]);
    let word = entry.word()?;
    let found = names.iter().find(|name| name.eq_ignore_ascii_case(word.trim()));
    found.copied().ok_or_else(|| entry.error(unknown("style", word, &names)))
}

/// A field's value as a config writes it, or `None` to leave its key out.
trait Written {
    fn written(&self) -> Option<Value>;
}

macro_rules! written {
    ($($($type:ty),+ => |$value:ident| $written:expr;)+) => {$($(
        impl Written for $type {
            fn written(&self) -> Option<Value> {
                let $value = self;
                Some($written.into())
            }
        }
    )+)+};
}

written! {
    bool => |flag| *flag;
    f64 => |number| *number;
    u8, u32, u64, usize => |number| *number as i64;
    Protocol, Scheme, String => |name| name.to_string();
    PathBuf => |path| portable(path);
    Duration => |time| humantime::format_duration(*time).to_string();
    Clock => |clock| clock_text(*clock);
}

impl Written for Vec<String> {
    fn written(&self) -> Option<Value> {
        (!self.is_empty()).then(|| self.clone().into())
    }
}

impl<T: Written> Written for Option<T> {
    fn written(&self) -> Option<Value> {
        self.as_ref()?.written()
    }
}
