//! The games that this process knows, by name.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::str::FromStr;
use std::sync::OnceLock;

use parking_lot::RwLock;

use super::position::Position;
use super::rules::{Books, GameInfo, LargeFiles, Rules, Solution};
use super::style::Style;
use crate::error::{Error, Result, excerpt};
use crate::named::unknown;
use crate::params::Params;
use crate::random::hash_text;

/// The most characters in a game's name, which is part of some files' names.
const MAX_NAME_LENGTH: usize = 40;
/// The default depth in a game whose rules live in engines.
const DEPTH_WITHOUT_RULES: u8 = 3;

static GAMES: RwLock<Vec<GameId>> = RwLock::new(Vec::new());

/// How a program comes to have a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    /// Every plybench program has the game, and a config that names no games means it.
    Default,
    /// Every plybench program has the game, but only a config that names it plays it, and a user's
    /// own game may take its name.
    BuiltIn,
    /// A user's program or config has added the game.
    Added,
}

struct Entry {
    index: usize,
    info: GameInfo,
    rules: Option<&'static dyn Rules>,
    /// A program that uses the library may add more at any time.
    styles: RwLock<&'static [Style]>,
    provenance: Provenance,
    /// What takes the entry's place: rules that become known after its name, or a user's own
    /// game that has the name of a [`Provenance::BuiltIn`] one.
    replacement: OnceLock<Box<Entry>>,
}

impl Entry {
    fn new(info: GameInfo, rules: Option<&'static dyn Rules>, styles: Vec<Style>) -> Self {
        Self {
            index: 0,
            info,
            rules,
            styles: RwLock::new(styles.leak()),
            provenance: Provenance::Added,
            replacement: OnceLock::new(),
        }
    }
}

/// A game in the registry. Games sort in the order in which they were added.
#[derive(Clone, Copy)]
pub struct GameId(&'static Entry);

impl GameId {
    /// Adds a game that this program can play, with more `styles` than its own. The built-in games
    /// come first.
    pub fn register(rules: &'static dyn Rules, styles: Vec<Style>, provenance: Provenance) -> Self {
        let info = rules.info();
        let styles = [rules.styles(), styles].concat();
        let game = Self::add(Entry { provenance, ..Entry::new(info, Some(rules), styles.clone()) });
        game.add_styles(styles);
        game
    }

    /// Lists each of `styles` that the game lacks, or has as another kind of code.
    fn add_styles(self, mut styles: Vec<Style>) {
        let mut known = self.entry().styles.write();
        let is_alike = |old: &Style, new: &Style| old == new && old.is_player() == new.is_player();
        styles.retain(|new| !known.iter().any(|old| is_alike(old, new)));
        if !styles.is_empty() {
            let kept = known.iter().filter(|old| styles.iter().all(|new| new.name() != old.name()));
            *known = kept.chain(&styles).cloned().collect::<Vec<_>>().leak();
        }
    }

    /// Adds a game by its names alone, unless this program knows that name already. If they say
    /// that it is a variant of one of this program's games, it gets those rules.
    pub fn declare(info: GameInfo) -> std::result::Result<Self, String> {
        Self::check_name(&info.name)?;
        let variant = Self::stored_variant(&info);
        Ok(variant.unwrap_or_else(|| Self::add(Entry::new(info, None, Vec::new()))))
    }

    /// The variant that `info` describes, unless it needs a file, which may have changed since.
    fn stored_variant(info: &GameInfo) -> Option<Self> {
        let base: Self = info.rules.as_ref()?.parse().ok()?;
        let mut params = base.known_rules()?.params();
        for (name, value) in &info.params {
            params.set(name, &value.to_string(), Path::new("")).ok()?;
        }
        let needs_file = params.files().next().is_some();
        if needs_file { None } else { base.variant(&info.name, &params, Path::new("")).ok() }
    }

    /// Adds a game called `name` that has this game's rules and styles, with these `params` from a
    /// config in `folder`.
    pub fn variant(
        self,
        name: &str,
        params: &Params,
        folder: &Path,
    ) -> std::result::Result<Self, String> {
        Self::check_name(name)?;
        let own = self.known_rules().filter(|_| self.info().rules.is_none());
        let own = own.ok_or_else(|| format!("`{self}` is not one of this program's games"))?;
        let rules = if params.names().is_empty() { own } else { own.with_params(params)? };
        let info = GameInfo {
            name: name.into(),
            title: format!("{} ({name})", self.title()),
            rules: Some(self.name().into()),
            params: params.written(folder),
            ..rules.info()
        };
        let game = Self::add(Entry::new(info.clone(), Some(rules), self.styles().into()));
        if (&game.info().rules, &game.info().params) != (&info.rules, &info.params) {
            return Err(format!("there is already another game `{name}`; choose another name"));
        }
        Ok(game)
    }

    /// The variant that an argument such as `connect4,columns=8` asks for. Its name is
    /// `connect4-columns-8`.
    fn spelt_variant(self, settings: &str) -> std::result::Result<Self, String> {
        let mut params = self.known_rules().map(|rules| rules.params()).unwrap_or_default();
        if params.names().is_empty() {
            return Err(format!("{self} has no parameters"));
        }
        let mut name = self.name().to_owned();
        for setting in settings.split(',') {
            let no_value = || format!("`{}` has no value; write `name=value`", excerpt(setting));
            let (key, value) = setting.split_once('=').ok_or_else(no_value)?;
            params.set(key, value, Path::new(""))?;
            name += &format!("-{}-{}", key.trim(), value.trim()).to_lowercase();
        }
        let name =
            name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
        self.variant(&name, &params, Path::new(""))
    }

    fn entry(self) -> &'static Entry {
        self.0.replacement.get().map_or(self.0, |entry| entry)
    }

    fn add(entry: Entry) -> Self {
        let mut games = GAMES.write();
        if let Some(&known) = games.iter().find(|game| game.name() == entry.info.name) {
            let gains_rules = entry.rules.is_some() && known.0.rules.is_none();
            let provenances = (known.0.provenance, entry.provenance);
            if gains_rules || provenances == (Provenance::BuiltIn, Provenance::Added) {
                known.0.replacement.get_or_init(|| Box::new(entry));
            }
            return known;
        }
        let game = Self(Box::leak(Box::new(Entry { index: games.len(), ..entry })));
        games.push(game);
        game
    }

    /// Refuses a name that cannot stand in a file's name or as a bare key of a config.
    pub fn check_name(name: &str) -> std::result::Result<(), String> {
        let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphanumeric());
        if starts_well && name.len() <= MAX_NAME_LENGTH && name.chars().all(is_plain) {
            return Ok(());
        }
        Err(format!(
            "`{}` cannot name a game: use up to {MAX_NAME_LENGTH} lower-case letters, digits, `-` \
             and `_`, and start with a letter or a digit",
            excerpt(name)
        ))
    }

    /// Every game that has been added.
    pub fn all() -> Vec<Self> {
        GAMES.read().clone()
    }

    /// The games of a config that names none.
    pub fn built_in() -> Vec<Self> {
        Self::all()
            .into_iter()
            .filter(|game| game.entry().provenance == Provenance::Default)
            .collect()
    }

    /// Whether every plybench program has this game.
    pub fn is_built_in(self) -> bool {
        self.entry().provenance != Provenance::Added
    }

    /// The game's names.
    pub fn info(self) -> &'static GameInfo {
        &self.entry().info
    }

    /// The game's name in configs, arguments and results.
    pub fn name(self) -> &'static str {
        &self.entry().info.name
    }

    /// The game's name in prose.
    pub fn title(self) -> &'static str {
        &self.entry().info.title
    }

    /// What the first and the second side are called.
    pub fn colours(self) -> [&'static str; 2] {
        self.entry().info.colours.each_ref().map(String::as_str)
    }

    /// Whether scores are points on the board, and not just 1, 0.5 or 0.
    pub fn has_points(self) -> bool {
        self.entry().info.has_points
    }

    /// What shows a player's style in the game's records, if anything does.
    pub fn style_measure(self) -> Option<&'static str> {
        self.entry().rules?.style_measure()
    }

    /// What stands for the game in a seed. It is the same in every program that has the game.
    pub fn seed_part(self) -> u64 {
        if self.is_built_in() { self.0.index as u64 } else { hash_text(self.name()) }
    }

    /// The game's rules, if this program has them.
    pub fn known_rules(self) -> Option<&'static dyn Rules> {
        self.entry().rules
    }

    /// The game's rules, or a refusal if this program does not have them.
    pub fn rules(self) -> Result<&'static dyn Rules> {
        self.entry()
            .rules
            .ok_or_else(|| Error::Input(format!("this program lacks the rules of {self}")))
    }

    /// Reads a position, or says what is wrong with it.
    pub fn parse(self, text: &str) -> std::result::Result<Box<dyn Position>, String> {
        self.rules().map_err(|error| error.to_string())?.parse(text)
    }

    /// The depth of a player that sets no limit.
    pub fn default_depth(self) -> u8 {
        self.entry().rules.map_or(DEPTH_WITHOUT_RULES, |rules| rules.default_depth())
    }

    /// Whether players search for forced wins, unless their keys say otherwise.
    pub fn has_threat_search(self) -> bool {
        self.entry().rules.is_some_and(|rules| rules.has_threat_search())
    }

    /// How many of the search's values make one unit of a printed value.
    pub fn value_scale(self) -> f64 {
        self.entry().rules.map_or(1.0, |rules| rules.value_scale())
    }

    /// How the game reads opening books, if it has any.
    pub fn books(self) -> Option<&'static dyn Books> {
        self.entry().rules?.books()
    }

    /// How the game reads a part of a file of openings, if its files may be too large to read whole.
    pub fn large_files(self) -> Option<&'static dyn LargeFiles> {
        self.known_rules()?.records()?.large_files()
    }

    /// Whether this program has the game's rules, and they have rolls.
    pub fn has_chance(self) -> bool {
        self.entry().rules.is_some_and(|rules| rules.has_chance())
    }

    /// The game's solution, if it has one.
    pub fn solution(self) -> Option<&'static dyn Solution> {
        self.entry().rules?.solution()
    }

    /// The game's own styles, and then those that were registered for it.
    pub fn styles(self) -> &'static [Style] {
        *self.entry().styles.read()
    }

    /// The style called `name`, in any letter case.
    pub fn style(self, name: &str) -> Option<&'static Style> {
        self.styles().iter().find(|style| style.name().eq_ignore_ascii_case(name.trim()))
    }
}

/// Reads a name in any letter case, which parameters may follow as in `connect4,columns=8`.
impl FromStr for GameId {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        if let Some((name, settings)) = text.split_once(',').filter(|_| text.contains('=')) {
            return name.parse::<Self>()?.spelt_variant(settings);
        }
        let games = GAMES.read();
        let found = games.iter().find(|game| game.name().eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| {
            unknown("game", text, &games.iter().map(|game| game.name()).collect::<Vec<_>>())
        })
    }
}

impl PartialEq for GameId {
    fn eq(&self, other: &Self) -> bool {
        self.0.index == other.0.index
    }
}

impl Eq for GameId {}

impl PartialOrd for GameId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for GameId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.index.cmp(&other.0.index)
    }
}

impl Hash for GameId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.index.hash(state);
    }
}

impl Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Debug for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for GameId {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for GameId {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}
