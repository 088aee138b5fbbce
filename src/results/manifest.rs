//! `run.toml`: what was run, by which program and where.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::shard::Shard;
use crate::config::Plan;
use crate::error::{Error, Result};
use crate::records::read_text;

/// The version of the folder's layout. It rises only when an older program would misread it.
const FORMAT: i64 = 1;

/// The contents of `run.toml`.
#[derive(Debug, Clone, PartialEq)]
pub struct Manifest {
    /// The version of plybench.
    pub version: String,
    /// Whether every row is there. If not, the run was interrupted or is still going.
    pub finished: bool,
    /// The part of the run that the folder holds.
    pub shard: Shard,
    /// The most games that were played at once.
    pub jobs: usize,
    /// A hash of each file and engine that the rows depend on, by name.
    pub hashes: BTreeMap<String, String>,
    /// Every machine that played a part. If there are several, their times are mixed.
    pub machines: Vec<Machine>,
    /// The config, with every default filled in.
    pub plan: Plan,
}

/// The file's keys, in its order.
#[derive(Serialize, Deserialize)]
struct Keys {
    format: i64,
    version: String,
    finished: bool,
    shard: Option<Shard>,
    jobs: usize,
    #[serde(default)]
    hashes: BTreeMap<String, String>,
    machine: Machine,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_machines: Vec<Machine>,
    config: toml::Table,
}

impl Manifest {
    /// The file's name.
    pub const FILE: &str = "run.toml";

    /// Reads the manifest in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            let cause =
                if folder.is_dir() { "it has no run.toml" } else { "there is no such folder" };
            return Err(Error::Input(format!("{} holds no results: {cause}", folder.display())));
        }
        let text = read_text(&path)?;
        let refuse =
            |cause: &str| Error::Input(format!("{}: {}", path.display(), cause.trim_end()));

        // The format comes first, since a newer one may have changed every other key.
        let table: toml::Table = toml::from_str(&text).map_err(|it| refuse(&it.to_string()))?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => {
                return Err(refuse(&format!(
                    "format {format} is newer than this plybench, which reads format {FORMAT}; \
                     upgrade plybench"
                )));
            }
            _ => return Err(refuse("plybench did not write this file: it lacks `format = 1`")),
        }
        let keys: Keys = toml::from_str(&text).map_err(|it| refuse(&it.to_string()))?;
        Ok(Self {
            version: keys.version,
            finished: keys.finished,
            shard: keys.shard.unwrap_or(Shard::WHOLE),
            jobs: keys.jobs,
            hashes: keys.hashes,
            machines: [vec![keys.machine], keys.other_machines].concat(),
            plan: Plan::from_manifest(&path, &text)?,
        })
    }

    /// The file's text.
    pub fn text(&self) -> Result<String> {
        let keys = Keys {
            format: FORMAT,
            version: self.version.clone(),
            finished: self.finished,
            shard: Some(self.shard).filter(|&shard| shard != Shard::WHOLE),
            jobs: self.jobs,
            hashes: self.hashes.clone(),
            machine: self.machines.first().cloned().unwrap_or_default(),
            other_machines: self.machines.iter().skip(1).cloned().collect(),
            config: self.plan.to_table(),
        };
        toml::to_string(&keys)
            .map_err(|cause| Error::Failure(format!("cannot write {}: {cause}", Self::FILE)))
    }
}
