//! Shares the cores of a host among the batches that run on it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::message::Capacity;
use crate::os::Machine;

/// The hosts that batches have run on.
pub struct Hosts {
    own_machine: Machine,
    /// By the host's name.
    loads: Mutex<HashMap<String, Arc<Load>>>,
}

/// The search threads of all the batches on one host.
#[derive(Default)]
struct Load {
    /// The threads of the games that are being played.
    busy: AtomicUsize,
    /// The threads that the batches use however full the host is.
    claimed: AtomicUsize,
}

/// A batch's share of its host.
pub struct Place {
    pub capacity: Capacity,
    /// Whether the host had too few cores for this batch beside those that it already had.
    pub is_crowded: bool,
    load: Arc<Load>,
    /// The cores that the host's batches share.
    cores: usize,
    /// The games at once that the batch plays however full the host is.
    least_jobs: usize,
    running: usize,
}

impl Hosts {
    pub fn new() -> Self {
        Self { own_machine: Machine::current(), loads: Mutex::default() }
    }

    /// The place of a new batch that has this `capacity`.
    pub fn admit(&self, capacity: Capacity) -> Place {
        let Capacity { machine, host_cores, jobs, is_asked, threads, .. } = &capacity;
        let load = self.loads.lock().entry(machine.host.clone()).or_default().clone();
        // Batches that the runner starts beside itself are all under the same limits as it is.
        let cores = if *machine == self.own_machine { machine.cores } else { *host_cores };
        let least_jobs = if *is_asked { *jobs } else { 1 };
        let claim = least_jobs * threads;
        let others = load.claimed.fetch_add(claim, Relaxed);
        let is_crowded = others > 0 && others + claim > cores;
        Place { capacity, is_crowded, load, cores, least_jobs, running: 0 }
    }
}

impl Place {
    /// Whether the batch may begin another game.
    pub fn has_room(&self) -> bool {
        let fits = self.load.busy.load(Relaxed) + self.capacity.threads <= self.cores;
        self.running < self.least_jobs || self.running < self.capacity.jobs && fits
    }

    pub fn begin_game(&mut self) {
        self.running += 1;
        self.load.busy.fetch_add(self.capacity.threads, Relaxed);
    }

    pub fn end_game(&mut self) {
        self.running -= 1;
        self.load.busy.fetch_sub(self.capacity.threads, Relaxed);
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.load.busy.fetch_sub(self.running * self.capacity.threads, Relaxed);
        self.load.claimed.fetch_sub(self.least_jobs * self.capacity.threads, Relaxed);
    }
}
