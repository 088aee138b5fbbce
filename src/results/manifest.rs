//! `run.toml`: what was run, by which program and where.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::identity::{Identities, Owner, Part};
use super::shard::Shard;
use crate::config::{Plan, StoredPlan};
use crate::error::{Error, Result};
use crate::game::{GameId, GameInfo};
use crate::os::{Machine, shell_command};
use crate::text::read_text;

/// The version of the folder's layout. It rises only when an older program would misread it.
const FORMAT: i64 = 1;

/// The most differences or machines that a message lists.
const SHOWN: usize = 5;

/// The contents of `run.toml`.
#[derive(Debug, Clone)]
pub struct Manifest {
    /// The version of plybench.
    pub version: String,
    /// When the run began, in UTC. Early folders have neither this nor the command.
    pub date: Option<String>,
    /// When the run was last amended, in UTC.
    pub amended: Option<String>,
    /// The command line that began the run.
    pub command: Option<String>,
    /// Whether every row is there. If not, the run was interrupted or is still going.
    pub finished: bool,
    /// The part of the run that the folder holds.
    pub shard: Shard,
    /// Whether `merge` made the folder, so that all its rows are also in the shards.
    pub merged: bool,
    /// The most games that were played at once.
    pub jobs: usize,
    /// What was found wrong with the players or the machine, for the report to repeat.
    pub warnings: BTreeSet<String>,
    /// What the players, the referees and the openings are.
    pub identities: Identities,
    /// Every machine that played a part. If there are several, their times are mixed.
    pub machines: Vec<Machine>,
    /// The config, with every default filled in.
    pub plan: StoredPlan,
    /// The games of the rows that are not built in, and that another program may not know.
    pub games: BTreeSet<GameId>,
}

/// The file's keys, in its order.
#[derive(Serialize, Deserialize)]
struct Keys {
    format: i64,
    version: String,
    date: Option<String>,
    amended: Option<String>,
    command: Option<String>,
    finished: bool,
    shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    merged: bool,
    jobs: usize,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    warnings: BTreeSet<String>,
    #[serde(default)]
    hashes: BTreeMap<String, String>,
    machine: Machine,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_machines: Vec<Machine>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    game: Vec<GameInfo>,
    config: StoredPlan,
}

impl Manifest {
    /// The file's name.
    pub const FILE: &str = "run.toml";
    /// How the warning about an amendment starts.
    pub const AMENDED: &str = "the run was amended by";

    /// The manifest of a run that is about to start on this machine.
    pub fn new(plan: &Plan, shard: Shard, jobs: usize) -> Result<Self> {
        let planned = plan.players.iter().flat_map(|player| player.settings.keys().copied());
        // Games that no config scheduled may be of any kind.
        let games = if plan.players.is_empty() { GameId::all() } else { planned.collect() };
        let stored = plan.stored();
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").into(),
            date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            amended: None,
            command: Some(shell_command(|_| true)),
            finished: false,
            shard,
            merged: false,
            jobs,
            warnings: BTreeSet::new(),
            identities: Identities::current(plan, &stored)?,
            machines: vec![Machine::current()],
            plan: stored,
            games: games.into_iter().filter(|game| !game.is_built_in()).collect(),
        })
    }

    /// Why the rows of another shard cannot stand beside this one's, or `None` if they can.
    pub fn conflict_with_shard(&self, shard: &Self) -> Option<String> {
        let differences = |is_program: bool| {
            let matters = |_: &Owner, part: &Part| (*part == Part::Program) == is_program;
            self.identities.differences(&shard.identities, matters)
        };
        conflict(differences(false), self.plan.differences(&shard.plan)).or_else(|| {
            let cause = conflict(differences(true), Vec::new())?;
            Some(format!("its players come from a different build of the program: {cause}"))
        })
    }

    /// Why `newer` cannot carry this run on, or `None` if it can. It may be longer.
    pub fn conflict_with_extension(&self, newer: &Self) -> Option<String> {
        let parts = self.identities.differences(&newer.identities, |_, _| true);
        conflict(parts, self.differences_in_keys(newer, StoredPlan::clone))
    }

    /// [`Manifest::conflict_with_extension`], if the players may differ.
    pub fn conflict_besides_players(&self, newer: &Self) -> Option<String> {
        let is_of_no_player = |owner: &Owner, _: &Part| !matches!(owner, Owner::Player(..));
        let parts = self.identities.differences(&newer.identities, is_of_no_player);
        conflict(parts, self.differences_in_keys(newer, StoredPlan::without_players)).or_else(
            || {
                let tuning = self.plan.tuning.as_ref()?;
                let is_same =
                    self.identities.has_same_player(&newer.identities, &tuning.player, tuning.game);
                (!is_same).then(|| "the player that is being tuned has changed".into())
            },
        )
    }

    /// Whether `--amend` has changed the run's players.
    pub fn is_amended(&self) -> bool {
        self.warnings.iter().any(|warning| warning.starts_with(Self::AMENDED))
    }

    /// Whether amendments have made the `later` run out of this one.
    pub fn is_earlier_stage_of(&self, later: &Self) -> bool {
        self.date == later.date && self.conflict_besides_players(later).is_none()
    }

    /// How `newer` differs in its shard, or in what `compared` leaves of its plan.
    fn differences_in_keys(
        &self,
        newer: &Self,
        compared: fn(&StoredPlan) -> StoredPlan,
    ) -> Vec<String> {
        if self.shard != newer.shard {
            return vec![format!("--shard is {}, but was {}", newer.shard, self.shard)];
        }
        let mut extended = compared(&self.plan);
        if let (Some(old), Some(new)) = (&mut extended.tournament, &newer.plan.tournament) {
            old.extend_to(new);
        }
        extended.differences(&compared(&newer.plan))
    }

    /// Takes note of the machines, jobs and warnings behind rows that join this run's.
    pub fn absorb(&mut self, other: &Self) {
        self.jobs = self.jobs.max(other.jobs);
        self.warnings.extend(other.warnings.iter().cloned());
        self.games.extend(&other.games);
        for machine in &other.machines {
            if !self.machines.contains(machine) {
                self.machines.push(machine.clone());
            }
        }
    }

    /// A warning, if the run's times come from several machines.
    pub fn mixed_machines(&self) -> Option<String> {
        let machines: Vec<String> = self.machines.iter().map(Machine::to_string).collect();
        (machines.len() > 1).then(|| {
            format!(
                "the times in this run come from {} different machines, so means and totals of \
                 time mix them: {}",
                machines.len(),
                short_list(machines)
            )
        })
    }

    /// Whether `folder` has a `run.toml` that some version of plybench wrote.
    pub fn is_in(folder: &Path) -> bool {
        let text = read_text(&folder.join(Self::FILE)).unwrap_or_default();
        let sets = |key| text.lines().any(|line| line.split(['=', ' ']).next() == Some(key));
        sets("format") && sets("version")
    }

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
        let unfit = |cause: toml::de::Error| refuse(&cause.to_string());

        // The format comes first, since a newer one may have changed every other key.
        let table: toml::Table = text.parse().map_err(unfit)?;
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
        // The config names these games, so they must be known before it is read.
        let infos = table.get("game").cloned().map(toml::Value::try_into::<Vec<GameInfo>>);
        let infos = infos.transpose().map_err(unfit)?.unwrap_or_default();
        let games =
            infos.into_iter().map(|info| GameId::declare(info).map_err(|cause| refuse(&cause)));
        let games = games.collect::<Result<_>>()?;
        let keys: Keys = toml::Value::Table(table).try_into().map_err(unfit)?;
        keys.config.check().map_err(|cause| refuse(&cause))?;
        Ok(Self {
            version: keys.version,
            date: keys.date,
            amended: keys.amended,
            command: keys.command,
            finished: keys.finished,
            shard: keys.shard.unwrap_or(Shard::WHOLE),
            merged: keys.merged,
            jobs: keys.jobs,
            warnings: keys.warnings,
            identities: Identities::stored(&keys.config, keys.hashes),
            machines: [vec![keys.machine], keys.other_machines].concat(),
            plan: keys.config,
            games,
        })
    }

    /// The file's text.
    pub fn text(&self) -> Result<String> {
        let parts = self.identities.parts();
        let keys = Keys {
            format: FORMAT,
            version: self.version.clone(),
            date: self.date.clone(),
            amended: self.amended.clone(),
            command: self.command.clone(),
            finished: self.finished,
            shard: Some(self.shard).filter(|&shard| shard != Shard::WHOLE),
            merged: self.merged,
            jobs: self.jobs,
            warnings: self.warnings.clone(),
            hashes: parts.map(|(owner, part, value)| (part.label(owner), value.clone())).collect(),
            machine: self.machines.first().cloned().unwrap_or_default(),
            other_machines: self.machines.iter().skip(1).cloned().collect(),
            game: self.games.iter().map(|game| game.info().clone()).collect(),
            config: self.plan.clone(),
        };
        toml::Table::try_from(keys)
            .map(|table| table.to_string())
            .map_err(|cause| Error::Failure(format!("cannot write {}: {cause}", Self::FILE)))
    }
}

/// The causes in one line, if there are any.
fn conflict([changed_parts, other_parts]: [Vec<String>; 2], keys: Vec<String>) -> Option<String> {
    // A changed key is the better explanation of a file that only one of the runs has.
    let causes = [changed_parts, if keys.is_empty() { other_parts } else { keys }].concat();
    (!causes.is_empty()).then(|| short_list(causes))
}

fn short_list(mut items: Vec<String>) -> String {
    if items.len() > SHOWN {
        let more = items.split_off(SHOWN).len();
        items.push(format!("and {more} more"));
    }
    items.join("; ")
}
