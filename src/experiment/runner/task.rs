//! A task, and the job that carries it out.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::engine::IdleUse;
use crate::error::Result;
use crate::experiment::seat::Seat;
use crate::results::GameRow;
use crate::search::Stop;

/// An engine is named once it has used this share of a core, over this much of its opponents' time.
const BUSY_SHARE: f64 = 0.2;
const LEAST_IDLE_TIME: Duration = Duration::from_millis(100);

/// A game to play or a search to time. It holds all that is needed to carry it out.
pub trait Task: Send {
    type Outcome: Send;

    /// Tries the task once. The last try must give an outcome, however it was disturbed.
    fn attempt(&self, job: &mut Job<'_>, is_last_try: bool) -> Result<Attempted<Self::Outcome>>;
}

/// How one try at a task has ended.
pub enum Attempted<T> {
    Done(T),
    /// The machine spoiled it. The text is a warning for the user.
    Disturbed(String),
}

/// What the jobs have noticed besides their outcomes.
#[derive(Default, Serialize, Deserialize)]
pub struct Notes {
    /// By player: what its engine has used during its opponents' turns.
    idle_uses: BTreeMap<String, IdleUse>,
    /// Warnings that the report should repeat.
    warnings: BTreeSet<String>,
}

impl Notes {
    /// Adds what other jobs have noticed.
    pub fn add(&mut self, other: Self) {
        for (player, used) in other.idle_uses {
            self.idle_uses.entry(player).or_default().add(used);
        }
        self.warnings.extend(other.warnings);
    }

    pub fn add_warning(&mut self, warning: &str) {
        self.warnings.insert(warning.into());
    }

    /// The warnings that the report should repeat.
    pub fn into_warnings(self) -> BTreeSet<String> {
        let Self { idle_uses, mut warnings } = self;
        for (name, used) in idle_uses {
            if used.wall >= LEAST_IDLE_TIME && used.cpu >= used.wall.mul_f64(BUSY_SHARE) {
                warnings.insert(format!(
                    "the engine `{name}` used CPU time during its opponents' turns, which can slow \
                     them and is not in its `cpu_ms`; turn its pondering off, or leave it a core \
                     by lowering --jobs"
                ));
            }
        }
        warnings
    }
}

/// What takes the error output of a game's first and second player.
pub type ErrorSink<'a> = &'a (dyn Fn(&GameRow, [Vec<u8>; 2]) + Sync);

/// What one thread keeps from task to task.
pub struct Job<'a> {
    pub seats: [Seat; 2],
    /// Requested when the task should be given up.
    pub halt: &'a Stop,
    pub errors: ErrorSink<'a>,
    pub(super) notes: &'a Mutex<Notes>,
}

impl Job<'_> {
    /// Adds what the engine of `player` used during its opponent's turns in one game.
    pub fn add_idle_use(&self, player: &str, used: IdleUse) {
        self.notes.lock().idle_uses.entry(player.into()).or_default().add(used);
    }

    /// Adds a warning for the report.
    pub fn add_warning(&self, warning: &str) {
        self.notes.lock().add_warning(warning);
    }
}
