//! The `[defaults]` and `[[player]]` tables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::each::{self, Unmatched};
use super::engine_game::EngineGame;
use super::entry::{Entry, KnownKeys, Value, game_names};
use super::keys::{ENTRY_KEYS, Role, check_game_name, key_names, read_style};
use super::layers::{Layer, Layers, NO_KEYS};
use super::name::{MAX_NAME_LENGTH, is_unfit_for_name};
use super::sweep::Sweep;
use crate::error::Result;
use crate::game::GameId;
use crate::named::unknown;

/// The most players in a config.
pub const MAX_PLAYERS: usize = 1000;
/// Who plays when the config names nobody.
const DEFAULT_PLAYERS: [&str; 3] = ["Alex", "Drake", "Kira"];

/// A table of player keys, with its tables for single games.
#[derive(Default)]
struct Section {
    general: Layer,
    by_game: BTreeMap<GameId, Layer>,
}

impl Section {
    fn read(table: &KnownKeys<'_>) -> Result<Self> {
        let mut by_game = BTreeMap::new();
        for game in GameId::all() {
            if let Some(layer) = table.read(game.name(), Layer::of)? {
                layer.check_game(game)?;
                by_game.insert(game, layer);
            }
        }
        Ok(Self { general: Layer::among(table)?, by_game })
    }

    /// The table for `game`, and then the general one.
    fn layers(&self, game: GameId) -> [&Layer; 2] {
        [self.by_game.get(&game).unwrap_or(&NO_KEYS), &self.general]
    }
}

/// One player as the config declares it.
struct Declared {
    name: String,
    /// The name of its `[[player]]`.
    place: Entry,
    /// The players of one sweep share it.
    section: Rc<Section>,
    swept: Layer,
}

/// The players that a config declares, before their inherited keys are filled in.
#[derive(Default)]
pub struct Players {
    /// The `[[game]]` tables whose rules live in engines.
    engine_games: Vec<EngineGame>,
    defaults: Section,
    declared: Vec<Declared>,
    /// The index in `declared` of each name in lower case.
    by_name: BTreeMap<String, usize>,
    /// The players of each entry that makes several, by its name in lower case.
    groups: BTreeMap<String, Vec<String>>,
    pub sweeps: Vec<Sweep>,
    /// What seems to have been handed in, but no `each` matches.
    pub unmatched: Vec<Unmatched>,
}

impl Players {
    /// Reads `defaults` and `player` from the `top` table of a `config` that declares `games`.
    pub fn read(config: &Entry, top: &KnownKeys<'_>, games: &[EngineGame]) -> Result<Self> {
        for name in game_names() {
            check_game_name(name).map_err(|cause| config.error(cause))?;
        }
        let section_keys = [key_names(), game_names()].concat();
        let engine_games = games.iter().filter(|game| game.rules.is_none()).cloned().collect();
        let mut players = Self { engine_games, ..Self::default() };
        if let Some(defaults) = top.get("defaults") {
            players.defaults = Section::read(&defaults.table(&section_keys)?)?;
            players.defaults.general.check_weight_names(&GameId::all())?;
            let roles: Vec<Role> = GameId::all().into_iter().flat_map(Role::all_in).collect();
            players.defaults.general.check_param_names(&roles)?;
        }

        let entries = top.get("player").map_or(&[][..], Entry::items);
        let player_keys = [&ENTRY_KEYS[..], &section_keys].concat();
        let mut matched = BTreeSet::new();
        for entry in entries {
            if !entry.is_table() {
                return Err(entry.must_be("a table under `[[player]]`"));
            }
            let table = entry.table(&player_keys)?;
            if let Some(pattern) = table.get("each") {
                let tables = [Some(entry), top.get("defaults")];
                let sets = |key: &str| tables.iter().flatten().any(|table| sets_key(table, key));
                if sets("command") || sets("main") {
                    players.unmatched.extend(each::candidates(pattern, sets("main"))?);
                }
                let group = table.get("name").filter(|name| !each::mentions(name, each::NAME));
                let first = players.declared.len();
                let is_renamed = table.get("name").is_some() && group.is_none();
                let taken = if is_renamed { Vec::new() } else { each::fixed_names(entries) };
                for found in each::find(pattern, MAX_PLAYERS + 1, sets("main"), &taken)? {
                    for path in [&found.submission, &found.path] {
                        let path = config.origin.folder().join(path);
                        matched.extend(path.ancestors().map(PathBuf::from));
                    }
                    if each::is_for_another(entry, entries, &found) {
                        continue;
                    }
                    let filled_in = each::table_for(entry, &found, &sets)?;
                    let own = filled_in.table(&player_keys)?;
                    let file_name = pattern.origin.text("name", &found.name);
                    let name = own.get("name").filter(|_| group.is_none()).unwrap_or(&file_name);
                    players.add_entry(name, &own)?;
                }
                if let Some(name) = group {
                    players.add_group(name, first)?;
                }
            } else {
                let name =
                    table.get("name").ok_or_else(|| entry.error("this player has no `name`"))?;
                players.add_entry(name, &table)?;
            }
        }
        // Another `each` may have matched it, or have named it already.
        players.unmatched.retain(|candidate| matched.insert(candidate.path.clone()));
        if entries.is_empty() {
            for name in DEFAULT_PLAYERS {
                players.add_entry(&config.origin.text("name", name), &KnownKeys::default())?;
            }
        }
        Ok(players)
    }

    /// The players' names, in the config's order.
    pub fn names(&self) -> Vec<String> {
        names_of(&self.declared)
    }

    /// The players' names, with those of one sweep together.
    pub fn names_by_entry(&self) -> Vec<Vec<String>> {
        let entries = self.declared.chunk_by(|one, next| Rc::ptr_eq(&one.section, &next.section));
        entries.map(names_of).collect()
    }

    /// Whether a player is called `name`, in any letter case.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The declared spelling of the name in `entry`. A style's name declares a player of that style.
    pub fn resolve(&mut self, entry: &Entry) -> Result<String> {
        let name = entry.name()?;
        if let Some(player) = self.find(name) {
            return Ok(player.name.clone());
        }
        if let Some([first, ..]) = self.group(name) {
            let cause = format!("`{name}` stands for several players; name one, such as `{first}`");
            return Err(entry.error(cause));
        }
        if let Some(unmatched) = self.unmatched.iter().find(|unmatched| unmatched.name == name) {
            return Err(entry.error(format!("`{name}` cannot start: {}", unmatched.cause)));
        }
        let Ok(style) = read_style(entry) else {
            let names: Vec<&str> =
                self.declared.iter().map(|player| player.name.as_str()).collect();
            return Err(entry.error(unknown("player", name, &names)));
        };
        let keys = entry.origin.table([entry.origin.text("style", style)])?;
        self.add_entry(&entry.origin.text("name", style), &keys.table(&key_names())?)?;
        Ok(style.into())
    }

    /// [`Players::resolve`] for each name that `entry` lists, which may also stand for several.
    pub fn resolve_all(&mut self, entry: &Entry) -> Result<Vec<String>> {
        let mut items = Vec::new();
        for item in entry.items() {
            match self.group(item.name()?) {
                Some(names) => {
                    items.extend(names.iter().map(|name| item.origin.text(&item.key, name)))
                }
                None => items.push(item.clone()),
            }
            // So many hold a name twice, which is refused below.
            if items.len() > 2 * MAX_PLAYERS {
                break;
            }
        }
        entry.origin.entry(&entry.key, Value::List(items)).distinct(|item| self.resolve(item))
    }

    /// Refuses a key of one `[[player]]` that applies to none of its players, its `names`, in any game.
    pub fn check_own_keys(
        &self,
        names: &[String],
        timed_with_table: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let Some(first) = names.first().and_then(|name| self.find(name)) else { return Ok(()) };
        let mut all_roles = Vec::new();
        for game in GameId::all() {
            let role = |name: &String| self.layers(name, game, timed_with_table(name)).role();
            let roles: Vec<Role> = names.iter().map(role).collect();
            first.section.layers(game)[0].check_applies(&roles)?;
            all_roles.extend(roles);
        }
        first.section.general.check_applies(&all_roles)?;
        first.section.general.check_weight_names(&GameId::all())
    }

    /// The tables that bear on a player in `game`. Its `name` is one that has been resolved.
    pub fn layers(&self, name: &str, game: GameId, timed_with_table: bool) -> Layers<'_> {
        let player = &self.declared[self.by_name[&name.to_lowercase()]];
        Layers {
            game,
            engine_game: self.engine_games.iter().find(|declared| declared.name == game.name()),
            name: &player.place,
            overrides: &player.swept,
            own: player.section.layers(game),
            defaults: self.defaults.layers(game),
            keeps_own_limits: true,
            timed_with_table,
        }
    }

    fn find(&self, name: &str) -> Option<&Declared> {
        self.by_name.get(&name.trim().to_lowercase()).map(|&index| &self.declared[index])
    }

    fn group(&self, name: &str) -> Option<&[String]> {
        self.groups.get(&name.to_lowercase()).map(Vec::as_slice)
    }

    /// Adds the player called `name` whose keys are in `table`, or the players of its sweep.
    fn add_entry(&mut self, name: &Entry, table: &KnownKeys<'_>) -> Result<()> {
        let section = Rc::new(Section::read(table)?);
        let player = |own_name: String, swept| Declared {
            name: own_name,
            place: name.clone(),
            section: section.clone(),
            swept,
        };
        let Some(entry) = table.get("sweep") else {
            return self.add(player(name.name()?.into(), Layer::default()));
        };
        let first = self.declared.len();
        let (sweep, layers) = Sweep::read(name.name()?, entry, MAX_PLAYERS.saturating_sub(first))?;
        for (values, swept) in sweep.values.iter().zip(layers) {
            self.add(player(sweep.player_name(values), swept))?;
        }
        self.sweeps.push(sweep);
        self.add_group(name, first)
    }

    fn add(&mut self, player: Declared) -> Result<()> {
        if self.declared.len() == MAX_PLAYERS {
            let cause = format!("more players than the limit of {MAX_PLAYERS}");
            return Err(player.place.error(cause));
        }
        self.check_new_name(&player.place.origin.text("name", &player.name))?;
        self.by_name.insert(player.name.to_lowercase(), self.declared.len());
        self.declared.push(player);
        Ok(())
    }

    /// Lets `name` stand for the players from the place `first` on.
    fn add_group(&mut self, name: &Entry, first: usize) -> Result<()> {
        self.check_new_name(name)?;
        self.groups.insert(name.name()?.to_lowercase(), names_of(&self.declared[first..]));
        Ok(())
    }

    fn check_new_name(&self, entry: &Entry) -> Result<()> {
        let name = entry.name()?;
        if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) {
            return Err(entry.must_be(format!("1 to {MAX_NAME_LENGTH} characters long")));
        }
        if name.contains(is_unfit_for_name) {
            return Err(entry.error("`name` must not hold a line break or a control character"));
        }
        let other = match self.find(name) {
            Some(player) => &player.name,
            None if self.group(name).is_some() => name,
            None => return Ok(()),
        };
        Err(entry
            .error(format!("duplicate name `{name}`: there is already a player called `{other}`")))
    }
}

fn names_of(players: &[Declared]) -> Vec<String> {
    players.iter().map(|player| player.name.clone()).collect()
}

/// Whether a player's `table` sets `key`, for every game, for one game or in a sweep.
fn sets_key(table: &Entry, key: &str) -> bool {
    let has_free_names = |entry: &Entry| entry.is("options") || entry.is("params");
    let has_it = |entry: &Entry| entry.is(key) || !has_free_names(entry) && sets_key(entry, key);
    matches!(&table.value, Value::Table(entries) if entries.iter().any(has_it))
}
