//! How many games a batch is sent: its share of its host's cores, and a few ahead if they are short.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::message::Capacity;
use crate::os::Machine;

/// A batch with short games is sent this much play ahead, so that no core waits for a message.
const TIME_AHEAD: Duration = Duration::from_millis(100);
/// Longer games are not sent ahead. They hide the wait, and another batch may be free sooner.
const SHORT_GAME: Duration = Duration::from_secs(2);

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
    /// The games that have been sent and have not ended. Those beyond `jobs` wait on the host.
    sent: usize,
    ended: usize,
    start: Instant,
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
        Place {
            capacity,
            is_crowded,
            load,
            cores,
            least_jobs,
            sent: 0,
            ended: 0,
            start: Instant::now(),
        }
    }
}

impl Place {
    /// Whether the batch may be sent another game.
    pub fn has_room(&self) -> bool {
        let Capacity { jobs, threads, is_asked, .. } = self.capacity;
        let busy = self.load.busy.load(Relaxed);
        if self.sent < jobs {
            return self.sent < self.least_jobs || busy + threads <= self.cores;
        }
        // Games that wait would keep the batch from giving up cores to a newer one.
        let ahead = games_ahead(jobs, self.ended, self.start.elapsed());
        self.sent < jobs + ahead && (is_asked || busy <= self.cores)
    }

    pub fn send_game(&mut self) {
        if self.sent < self.capacity.jobs {
            self.load.busy.fetch_add(self.capacity.threads, Relaxed);
        }
        self.sent += 1;
    }

    pub fn end_game(&mut self) {
        self.sent -= 1;
        self.ended += 1;
        if self.sent < self.capacity.jobs {
            self.load.busy.fetch_sub(self.capacity.threads, Relaxed);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let Capacity { jobs, threads, .. } = self.capacity;
        self.load.busy.fetch_sub(self.sent.min(jobs) * threads, Relaxed);
        self.load.claimed.fetch_sub(self.least_jobs * threads, Relaxed);
    }
}

/// How many games should wait in a batch whose `jobs` have `ended` that many in this `time`.
fn games_ahead(jobs: usize, ended: usize, time: Duration) -> usize {
    let ended_in = |span: Duration| ended as f64 * span.div_duration_f64(time);
    if ended_in(SHORT_GAME) < jobs as f64 {
        return 0;
    }
    // The first games may have been quick forfeits.
    (ended_in(TIME_AHEAD).ceil() as usize).min(ended / 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_games_that_have_proved_short_are_sent_ahead() {
        let minute = Duration::from_secs(60);
        assert_eq!(games_ahead(8, 48, minute), 0);
        assert_eq!(games_ahead(1, 120, minute), 1);
        assert_eq!(games_ahead(8, 47_900, minute), 80);
        assert_eq!(games_ahead(8, 2, Duration::from_millis(1)), 0);
        assert_eq!(games_ahead(8, 0, Duration::ZERO), 0);
    }
}
