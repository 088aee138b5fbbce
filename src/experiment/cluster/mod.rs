//! Plays games through launchers such as `srun` and `ssh`, which do all the queueing and placing.
//!
//! Each slot keeps one batch going: a process of this program that a launcher has started, and that
//! is sent a game whenever it has a core free. It lasts as long as there are games, so a slot
//! launches again only after a failure.

mod batch;
mod host;
mod launcher;
mod message;
mod pairs;
mod place;
mod runner_line;
mod shared;
mod slots;

use std::path::Path;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

pub use host::play_batch;
pub use launcher::BATCH_COMMAND;
pub use message::{BatchOptions, Brief};
pub use slots::Slots;

use crate::config::Plan;
use crate::error::{Error, Result};
use crate::os::{raise_descriptor_limit, sandbox_gaps};
use crate::results::Identities;
use launcher::Launcher;

/// The open files that a running launcher takes, and those that the runner keeps for itself.
const DESCRIPTORS_EACH: u64 = 4;
const OWN_DESCRIPTORS: u64 = 64;

/// The launchers of a run, and what is asked of their batches.
pub struct Cluster {
    launchers: Vec<Launcher>,
    /// The batches at once for each launcher.
    slots: usize,
    options: BatchOptions,
    program: Program,
}

/// This program's file, which the hosts must have too.
struct Program {
    path: String,
    hash: String,
}

impl Cluster {
    /// The launchers that have these `commands`, if there are any.
    pub fn new(commands: &[String], slots: usize, options: BatchOptions) -> Result<Option<Self>> {
        if commands.is_empty() {
            return Ok(None);
        }
        let batches = commands.len() * slots;
        let most = raise_descriptor_limit().saturating_sub(OWN_DESCRIPTORS) / DESCRIPTORS_EACH;
        if batches as u64 > most {
            return Err(Error::Input(format!(
                "the limit on open files allows {most} batches at once, and not {batches}; raise \
                 `ulimit -Hn`, or use fewer --slots with more cores each"
            )));
        }
        Ok(Some(Self {
            launchers: commands.iter().map(|text| Launcher::new(text)).collect::<Result<_>>()?,
            slots,
            options,
            program: own_program()?,
        }))
    }

    /// How many batches run at once.
    pub fn batches(&self) -> usize {
        self.launchers.len() * self.slots
    }

    /// What batches are told of the tournament of `plan`, unless that cannot go through a launcher.
    pub fn brief(&self, plan: &Plan, identities: &Identities) -> Result<Brief> {
        if let Some((name, _)) = plan.learners().next() {
            return Err(Error::Input(format!(
                "`{name}` has a `difficulty`, which cannot be used with --via: a learner's game \
                 depends on all its earlier ones against that opponent"
            )));
        } else if plan.tournaments().next().is_none() {
            let cause = "`[scaling]` cannot be used with --via, since the times in a speed-up must \
                         come from one machine; split it with --shard";
            return Err(Error::Input(cause.into()));
        }
        let working_folder =
            env::current_dir().map_err(|cause| Error::io("find", Path::new("."), &cause))?;
        for path in [&working_folder, &plan.base, &self.options.results] {
            unicode(path)?;
        }
        Ok(Brief {
            working_folder,
            config: plan.to_table().to_string(),
            config_folder: plan.base.clone(),
            parts: identities.fixed_parts(),
            sandbox_gaps: sandbox_gaps().into_iter().map(String::from).collect(),
            is_tuning: false,
            options: self.options.clone(),
        })
    }
}

fn own_program() -> Result<Program> {
    let unreadable = |cause| Error::Failure(format!("cannot read the program's own file: {cause}"));
    let path = env::current_exe().map_err(unreadable)?;
    let hash = Sha256::digest(fs::read(&path).map_err(unreadable)?);
    Ok(Program { path: unicode(&path)?.into(), hash: BASE64_STANDARD.encode(hash) })
}

/// A path as text, which is all that a message can hold.
fn unicode(path: &Path) -> Result<&str> {
    let refuse =
        || Error::Input(format!("--via needs paths in Unicode, unlike {}", path.display()));
    path.to_str().ok_or_else(refuse)
}
