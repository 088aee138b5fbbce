//! A learner's keys, its profiles of all its opponents, and the file that keeps them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::profile::{Difficulty, Name, Profile};
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::os::files;
use crate::text::read_text_up_to;

/// The format rises only when an older program would misread the file.
const FORMAT: i64 = 1;
/// Room for tens of thousands of opponents.
const MAX_FILE_MB: u64 = 16;
const PREAMBLE: &str = "\
# What a plybench player has learnt. For each opponent, style and depth from 1:
# how many of a million recent turns that built-in player would have predicted.
";

/// A learner's keys.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Learning {
    /// How fast the player learns.
    pub difficulty: Difficulty,
    /// The file that keeps what the player has learnt.
    pub memory: Option<PathBuf>,
    /// The game that the player learns.
    pub game: GameId,
}

impl Learning {
    /// What the learner's memory knows of `opponent`, for a game outside a tournament.
    pub fn recall(&self, opponent: &str) -> Result<Profile> {
        let memory = self.memory.as_deref().map(Memory::read_for_update).transpose()?;
        Ok(memory.unwrap_or_default().profile(self.game, opponent))
    }

    /// Puts `profile` in the learner's memory, if it has one.
    pub fn keep(&self, opponent: &str, profile: Profile) -> Result<()> {
        let Some(path) = &self.memory else { return Ok(()) };
        let mut memory = Memory::default();
        memory.set(self.game, opponent, profile);
        memory.merge_into(path)
    }
}

/// Profiles by game, and by the opponent's name in lower case. Format 1 has the games in reverse
/// alphabetical order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Memory(BTreeMap<Reverse<Name>, BTreeMap<String, Profile>>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MemoryFile {
    format: i64,
    /// A file that is cut short is often still good TOML.
    checksum: u32,
    opponents: Memory,
}

impl Memory {
    /// What is known of an opponent, which may be nothing.
    pub fn profile(&self, game: GameId, opponent: &str) -> Profile {
        let known = self
            .0
            .get(&Reverse(game.name().into()))
            .and_then(|opponents| opponents.get(&opponent.to_lowercase()));
        known.cloned().unwrap_or_default()
    }

    /// Replaces what is known of an opponent.
    pub fn set(&mut self, game: GameId, opponent: &str, profile: Profile) {
        self.0
            .entry(Reverse(game.name().into()))
            .or_default()
            .insert(opponent.to_lowercase(), profile);
    }

    /// Reads the file. If there is none yet, nothing is known.
    pub fn read(path: &Path) -> Result<Self> {
        if path.metadata().is_err_and(|cause| cause.kind() == ErrorKind::NotFound) {
            return Ok(Self::default());
        }
        let refuse = |cause: &str| {
            Error::Input(format!(
                "the memory {} is damaged, or is not a memory: {cause}\n\
                 It is left as it is. To start afresh, move it away or name another `memory`.",
                path.display()
            ))
        };
        let text =
            read_text_up_to(path, MAX_FILE_MB).map_err(|error| refuse(&error.to_string()))?;
        // The format comes first, since a newer one may have changed every other key.
        let table = text.parse::<toml::Table>().map_err(|error| refuse(error.message()))?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => {
                return Err(Error::Input(format!(
                    "the memory {} has format {format}, which is newer than this plybench; \
                     upgrade plybench",
                    path.display()
                )));
            }
            _ => return Err(refuse("it lacks `format = 1`")),
        }
        let file: MemoryFile = table.try_into().map_err(|error| refuse(error.message()))?;
        if file.checksum != file.opponents.checksum() {
            return Err(refuse("its contents do not match its checksum"));
        }
        Ok(file.opponents)
    }

    /// [`Memory::read`] before games whose lessons go into the file, which must be writable.
    pub fn read_for_update(path: &Path) -> Result<Self> {
        files::check_writable(path).map_err(|cause| {
            Error::Input(format!("cannot write the memory {}: {cause}", path.display()))
        })?;
        Self::read(path)
    }

    /// Replaces the file, all at once or not at all.
    pub fn write(&self, path: &Path) -> Result<()> {
        let file =
            MemoryFile { format: FORMAT, checksum: self.checksum(), opponents: self.clone() };
        let table = toml::Table::try_from(file).expect("a memory has only names and small numbers");
        files::replace_file(path, format!("{PREAMBLE}{table}").as_bytes())
            .map_err(|cause| Error::io("write", path, &cause))
    }

    /// Puts these profiles in the file, and keeps all others that it has by now.
    pub fn merge_into(&self, path: &Path) -> Result<()> {
        let target = files::follow_links(path).map_err(|cause| Error::io("write", path, &cause))?;
        let folder = files::folder_of(&target);
        fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
        // Where a folder cannot be locked, the file is still never half written.
        let lock = files::lock_folder(folder);
        if lock.is_ok() {
            files::remove_stale_temporaries(folder, |name| target.ends_with(name));
        }
        let mut merged = Self::read(path)?;
        for (game, opponents) in &self.0 {
            merged.0.entry(game.clone()).or_default().extend(opponents.clone());
        }
        merged.write(path)
    }

    /// The checksum is of the values and not of the text, so line ends and spacing change nothing.
    fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for (Reverse(Name(game)), opponents) in &self.0 {
            for (opponent, profile) in opponents {
                hasher.update(format!("{game}\n{opponent}\n").as_bytes());
                for (style, shares) in profile.shares() {
                    hasher.update(style.0.as_bytes());
                    for share in shares {
                        hasher.update(&share.to_le_bytes());
                    }
                }
            }
        }
        hasher.finalize()
    }
}
