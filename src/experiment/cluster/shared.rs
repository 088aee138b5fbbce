//! What all the batches of one experiment share in the runner.

use std::collections::HashSet;
use std::mem;

use parking_lot::Mutex;

use super::Cluster;
use super::launcher::Launcher;
use super::message::{Brief, Capacity};
use super::pairs::Pairs;
use super::place::Hosts;
use crate::error::Result;
use crate::experiment::runner::{Notes, Runner};
use crate::results::{ErrorLog, Manifest};

pub struct Shared<'a> {
    pub cluster: &'a Cluster,
    pub brief: Brief,
    pub errors: ErrorLog,
    pub pairs: Mutex<Pairs>,
    pub hosts: Hosts,
    pub notes: Mutex<Notes>,
    runner: Runner<'a>,
    manifest: Mutex<&'a mut Manifest>,
    /// The batches that wait to be added to the manifest.
    unrecorded: Mutex<Vec<Capacity>>,
    /// The warnings that have been shown, as [`Shared::warn_once`] compares them.
    shown: Mutex<HashSet<String>>,
}

impl<'a> Shared<'a> {
    pub fn new(
        cluster: &'a Cluster,
        brief: Brief,
        manifest: &'a mut Manifest,
        runner: Runner<'a>,
    ) -> Self {
        Self {
            cluster,
            brief,
            errors: ErrorLog::new(runner.folder.path()),
            pairs: Mutex::default(),
            hosts: Hosts::new(),
            notes: Mutex::default(),
            runner,
            manifest: Mutex::new(manifest),
            unrecorded: Mutex::default(),
            shown: Mutex::default(),
        }
    }

    /// Shows a warning about `launcher`, unless one has been shown that differs only in its numbers.
    /// A scheduler's messages name a new job each time.
    pub fn warn_once(&self, launcher: &Launcher, warning: &str) {
        let words = warning.replace(|letter: char| letter.is_ascii_digit(), "");
        if self.shown.lock().insert(format!("{launcher} {words}")) {
            self.runner.console.warn(warning);
        }
    }

    /// Adds the machine of a batch that has played to `run.toml`. The batches that come during one
    /// write share the next, since a thousand hosts may come at once.
    pub fn record(&self, capacity: &Capacity) -> Result<()> {
        self.unrecorded.lock().push(capacity.clone());
        let mut manifest = self.manifest.lock();
        let mut has_changed = false;
        let unrecorded = mem::take(&mut *self.unrecorded.lock());
        for Capacity { machine, jobs, .. } in unrecorded {
            if !manifest.machines.contains(&machine) {
                manifest.machines.push(machine);
                has_changed = true;
            }
            if jobs > manifest.jobs {
                manifest.jobs = jobs;
                has_changed = true;
            }
        }
        if has_changed { self.runner.folder.write_manifest(&manifest) } else { Ok(()) }
    }
}
