//! A config's keys and values, each of which knows where it was written.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::GameId;
use crate::named::unknown;

/// A key with its value.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The key as written. A list's items have the list's key.
    pub key: String,
    pub value: Value,
    pub origin: Origin,
}

/// What a key is set to.
#[derive(Debug, Clone)]
pub enum Value {
    /// A string, or a value on the command line. A key may read it as a number or a boolean.
    Text(String),
    /// A number, a boolean or a date. No key reads it as a path or a command.
    Literal(String),
    List(Vec<Entry>),
    Table(Vec<Entry>),
}

/// Where an entry was written: a line of a file, or a command-line argument.
#[derive(Debug, Clone)]
pub struct Origin {
    source: Arc<Source>,
    line: Option<usize>,
}

#[derive(Debug)]
struct Source {
    name: String,
    folder: PathBuf,
    home_of: HomeOf,
}

/// Says where in a config a key belongs, for the refusal of one that stands in the wrong table.
pub type HomeOf = fn(&str) -> Option<String>;

impl Origin {
    /// Something other than a file, which messages call `name` and whose paths start from `folder`.
    pub fn new(name: String, folder: &Path) -> Self {
        let source = Source { name, folder: folder.into(), home_of: |_| None };
        Self { source: source.into(), line: None }
    }

    /// The config file at `path`.
    pub fn file(path: &Path, home_of: HomeOf) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).into();
        let source = Source { name: path.display().to_string(), folder, home_of };
        Self { source: source.into(), line: None }
    }

    /// A line of the same file, from 1.
    pub fn at_line(&self, line: usize) -> Self {
        Self { source: self.source.clone(), line: Some(line) }
    }

    /// The folder that paths start from.
    pub fn folder(&self) -> &Path {
        &self.source.folder
    }

    /// An entry at this place.
    pub fn entry(&self, key: &str, value: Value) -> Entry {
        Entry { key: key.into(), value, origin: self.clone() }
    }

    /// An entry with a text at this place.
    pub fn text(&self, key: &str, text: &str) -> Entry {
        self.entry(key, Value::Text(text.into()))
    }

    /// A table at this place, in which a dotted key such as `options.Hash` sets one name in an
    /// inner table.
    pub fn table(&self, dotted: impl IntoIterator<Item = Entry>) -> Result<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        let mut seen = HashSet::new();
        for entry in dotted {
            let Some((outer, name)) = entry.key.split_once('.') else {
                entries.push(entry);
                continue;
            };
            let outer = outer.trim();
            let inner = entry.with_key(name.trim());
            if !seen.insert(format!("{outer}.{}", inner.key).to_ascii_lowercase()) {
                return Err(entry.error(format!("`{}` is set twice", entry.key)));
            }
            match entries.iter_mut().find(|earlier| earlier.is(outer)) {
                Some(Entry { value: Value::Table(members), .. }) => members.push(inner),
                _ => entries.push(entry.origin.entry(outer, Value::Table(vec![inner]))),
            }
        }
        Ok(self.entry("player", Value::Table(entries)))
    }

    /// A refusal that starts with this place.
    pub fn error(&self, cause: impl Display) -> Error {
        match self.line {
            Some(line) => Error::Input(format!("{}:{line}: {cause}", self.source.name)),
            None => Error::Input(format!("{}: {cause}", self.source.name)),
        }
    }
}

impl Entry {
    /// Whether the entry's key is `key`, in any letter case.
    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    /// Whether the value is a table.
    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// A refusal of this entry.
    pub fn error(&self, cause: impl Display) -> Error {
        self.origin.error(cause)
    }

    /// A refusal that says what the value should have been.
    pub fn must_be(&self, wanted: impl Display) -> Error {
        let found = match &self.value {
            Value::Text(word) | Value::Literal(word) => {
                format!("`{}`", word.chars().take(60).collect::<String>())
            }
            Value::List(_) => "a list".into(),
            Value::Table(_) => "a table".into(),
        };
        self.error(format!("`{}` must be {wanted}, not {found}", self.key))
    }

    /// A single value of any type, as it is spelt.
    pub fn word(&self) -> Result<&str> {
        match &self.value {
            Value::Text(word) | Value::Literal(word) => Ok(word),
            _ => Err(self.must_be("a single value")),
        }
    }

    /// A list's items, or a lone value as a list of one.
    pub fn items(&self) -> &[Entry] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// One value or a list of them, at least one and none twice.
    pub fn distinct<T: PartialEq>(
        &self,
        mut read: impl FnMut(&Entry) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut values = Vec::new();
        for item in self.items() {
            let value = read(item)?;
            if values.contains(&value) {
                let shown = item.word().map_or("a value".into(), |word| format!("`{word}`"));
                return Err(item.error(format!("`{}` lists {shown} twice", self.key)));
            }
            values.push(value);
        }
        if values.is_empty() {
            return Err(self.error(format!("`{}` is an empty list", self.key)));
        }
        Ok(values)
    }

    /// The entries of a table whose keys the user chooses, as in the `example`.
    pub fn members(&self, example: &str) -> Result<&[Entry]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.must_be(format!("a table, such as {example}"))),
        }
    }

    /// The value as a table with no key but the `valid` ones, in any letter case.
    pub fn table(&self, valid: &[&'static str]) -> Result<KnownKeys<'_>> {
        let Value::Table(entries) = &self.value else { return Err(self.must_be("a table")) };
        let mut table = BTreeMap::new();
        for entry in entries {
            let key = valid.iter().find(|key| entry.is(key));
            let key = key.ok_or_else(|| entry.unknown_key(valid))?;
            if table.insert(*key, entry).is_some() {
                return Err(entry.error(format!("`{key}` is set twice")));
            }
        }
        Ok(KnownKeys(table))
    }

    fn unknown_key(&self, valid: &[&str]) -> Error {
        let key = &self.key;
        // `players` for `player` is a slip of the pen, and not a key in the wrong table.
        let is_near = |word: &&str| strsim::levenshtein(&key.to_lowercase(), word) <= 1;
        match (self.origin.source.home_of)(key) {
            Some(home) if !valid.iter().any(is_near) => {
                self.error(format!("unknown key `{key}` here; it belongs {home}"))
            }
            _ => self.error(unknown("key", key, valid)),
        }
    }

    /// This entry's value under another key.
    pub fn with_key(&self, key: &str) -> Self {
        let value = match &self.value {
            Value::List(items) => {
                Value::List(items.iter().map(|item| item.with_key(key)).collect())
            }
            other => other.clone(),
        };
        self.origin.entry(key, value)
    }
}

/// The entries of a table whose keys are all valid.
#[derive(Debug, Clone, Default)]
pub struct KnownKeys<'a>(BTreeMap<&'static str, &'a Entry>);

impl<'a> KnownKeys<'a> {
    /// The entry for `key`, if it is set.
    pub fn get(&self, key: &str) -> Option<&'a Entry> {
        self.0.get(key).copied()
    }

    /// The value of `key` as `read` takes it, if it is set.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Entry) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// What `key` holds for `game`, where its value is either for every game or a table by game.
    pub fn for_game(&self, key: &str, game: GameId) -> Result<Option<Entry>> {
        match self.get(key) {
            Some(by_game) if by_game.is_table() => {
                let entry = by_game.table(&game_names())?.get(game.name());
                Ok(entry.map(|entry| entry.with_key(&format!("{}.{game}", by_game.key))))
            }
            for_all => Ok(for_all.cloned()),
        }
    }
}

/// The keys of a table by game.
pub fn game_names() -> Vec<&'static str> {
    GameId::all().into_iter().map(GameId::name).collect()
}

/// Declares a table's struct, with each key's type, default and reader:
/// `repeats: u32 = 5, |entry| entry.integer(1..=100);`.
///
/// The list of valid keys, `--dry-run` and `run.toml` follow from it. `as "key"` gives a key that is
/// not the field's name. A field with no reader is left to the table's own check to fill in.
macro_rules! config_table {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$field_meta:meta])*
        $field:ident $(as $key:literal)?: $type:ty = $default:expr $(, $read:expr)?;)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$field_meta])* $(#[serde(rename = $key)])? pub $field: $type,)+
            /// The keys in a `run.toml` that only a newer plybench knows.
            #[serde(flatten)]
            pub unknown: toml::Table,
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ unknown: toml::Table::new() }
            }
        }

        impl $name {
            /// The key of each field.
            pub const KEYS: &[&str] = &[$([$($key,)? stringify!($field)][0]),+];

            /// The defaults, with the value of each key that `table` sets and that has a reader.
            fn from_table(table: &$crate::config::entry::KnownKeys<'_>) -> $crate::error::Result<Self> {
                let mut values = Self::default();
                $(
                    let _key = [$($key,)? stringify!($field)][0];
                    $(if let Some(value) = table.read(_key, $read)? {
                        values.$field = value.into();
                    })?
                )+
                Ok(values)
            }
        }
    };
}

pub(super) use config_table;
