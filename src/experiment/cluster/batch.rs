//! One launch, as the runner sees it: the games that go to it, and the rows that come back.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::launcher::{Connection, Launcher};
use super::message::{Capacity, GameOrder, Order, Report};
use super::pairs::Pair;
use super::place::Place;
use super::shared::Shared;
use crate::error::{Error, Result};
use crate::experiment::game_task::{GameTask, PlayedGame};
use crate::experiment::runner::{FAULT_DELAY, Queue};

/// How often a slot looks for the run's end while its batch has all the games that it can play.
const BUSY_WAIT: Duration = Duration::from_millis(200);
/// How often some slot looks for games, if every batch has a core free. Each looks less often the
/// more there are, so that waiting slots do not keep the runner from the others.
const LOOK_INTERVAL: Duration = Duration::from_millis(2);

const SHARED_HOST: &str = "some batches shared a host that has fewer cores than they had search \
                           threads, so times include waiting for a core; lower --slots or --jobs";

/// One launch, and the games that it has.
pub struct Batch<'a, 'run> {
    shared: &'a Shared<'run>,
    queue: &'a dyn Queue<GameTask>,
    /// Where the batch runs, once it is ready for games.
    place: Option<Place>,
    /// By the `game_id` of their first games.
    held: BTreeMap<u64, Held>,
    /// The games of held pairs that wait for a core.
    unsent: VecDeque<GameOrder>,
    /// The error output of games whose pairs are not finished.
    error_outputs: HashMap<u64, [Vec<u8>; 2]>,
    /// Whether the runner has been handed a pair from this batch.
    pub has_delivered: bool,
}

/// A pair that a batch has.
struct Held {
    pair: Pair,
    played: Vec<PlayedGame>,
    /// The batch must still be alive at this time. A step that is cancelled may lose its engines
    /// first, and that is no forfeit.
    due: Instant,
}

impl<'a, 'run> Batch<'a, 'run> {
    pub fn new(shared: &'a Shared<'run>, queue: &'a dyn Queue<GameTask>) -> Self {
        Self {
            shared,
            queue,
            place: None,
            held: BTreeMap::new(),
            unsent: VecDeque::new(),
            error_outputs: HashMap::new(),
            has_delivered: false,
        }
    }

    /// Plays games until the run is over, or returns why the batch has failed. An error is the run's.
    pub fn run(&mut self, launcher: &Launcher, patience: Duration) -> Result<Option<Error>> {
        let mut connection = match launcher.start(&self.shared.cluster.program.path, patience) {
            Ok(connection) => connection,
            Err(cause) => return Ok(Some(cause)),
        };
        let hungry_wait = BUSY_WAIT.min(LOOK_INTERVAL * self.shared.cluster.batches() as u32);
        while !self.queue.is_over() {
            let is_hungry = self.feed(&mut connection)?;
            let report = connection.receive(if is_hungry { hungry_wait } else { BUSY_WAIT });
            for warning in connection.warnings.drain(..) {
                self.shared.warn_once(launcher, &warning);
            }
            if connection.is_in_queue() {
                self.shared.warn_once(launcher, &format!("{launcher} is waiting in a queue"));
            }
            let taken = report.and_then(|report| {
                report.map(|report| self.take_in(report, &mut connection)).transpose()
            });
            match taken {
                Ok(Some(())) => self.deliver()?,
                Ok(None) => {}
                Err(cause) => {
                    connection.close(false);
                    return Ok(Some(cause));
                }
            }
        }
        connection.close(true);
        Ok(None)
    }

    /// The pairs that the runner has not been handed, in order.
    pub fn into_pairs(self) -> Vec<Pair> {
        self.held.into_values().map(|held| held.pair).collect()
    }

    /// Sends the games that the batch has room for. Says whether the batch would take more.
    fn feed(&mut self, connection: &mut Connection) -> Result<bool> {
        let Some(place) = &mut self.place else { return Ok(false) };
        while place.has_room() {
            if self.unsent.is_empty()
                && let Some(pair) = self.shared.pairs.lock().take(self.queue)?
            {
                self.unsent.extend(pair.tasks.iter().map(GameOrder::of));
                let held = Held { pair, played: Vec::new(), due: Instant::now() };
                self.held.insert(held.pair.tasks[0].game_id, held);
            }
            let Some(order) = self.unsent.pop_front() else { return Ok(true) };
            connection.send(&Order::Play(order));
            place.send_game();
        }
        Ok(false)
    }

    /// Acts on a report. An error is the batch's, as a sentence without its subject.
    fn take_in(&mut self, report: Report, connection: &mut Connection) -> Result<()> {
        match report {
            Report::Hello { host, build } if build != self.shared.cluster.program.hash => {
                return Err(Error::Failure(format!(
                    "started another build of the program on {host}, so that host is refused"
                )));
            }
            Report::Hello { .. } => connection.send(&Order::Prepare(self.shared.brief.clone())),
            Report::Alive => {}
            Report::Ready(capacity) => self.take_place(capacity),
            Report::ErrorOutput { game_id, outputs } => {
                let outputs = outputs.map(|text| BASE64_STANDARD.decode(text).unwrap_or_default());
                self.error_outputs.insert(game_id, outputs);
            }
            Report::Played(text, notes) => {
                let game = text.read()?;
                let has_game = |held: &&mut Held| {
                    held.pair.tasks.iter().any(|task| task.game_id == game.row.game_id)
                };
                let found = self.held.values_mut().find(has_game).zip(self.place.as_mut());
                let (held, place) = found.ok_or(Error::Failure("sent a game unasked".into()))?;
                if game.row.is_fault() {
                    held.due = Instant::now() + FAULT_DELAY;
                }
                held.played.push(game);
                place.end_game();
                self.shared.notes.lock().add(notes);
            }
        }
        Ok(())
    }

    fn take_place(&mut self, capacity: Capacity) {
        let place = self.place.insert(self.shared.hosts.admit(capacity));
        if place.is_crowded {
            self.shared.notes.lock().add_warning(SHARED_HOST);
        }
    }

    /// Hands the finished pairs to the runner. The batch has just shown that it is alive.
    fn deliver(&mut self) -> Result<()> {
        let Some(place) = &self.place else { return Ok(()) };
        let now = Instant::now();
        let is_finished = |_: &u64, held: &mut Held| {
            held.played.len() == held.pair.tasks.len() && held.due <= now
        };
        for (_, held) in self.held.extract_if(.., is_finished) {
            if !self.has_delivered {
                self.shared.record(&place.capacity)?;
                self.has_delivered = true;
            }
            for game in held.played {
                let outputs = self.error_outputs.remove(&game.row.game_id).unwrap_or_default();
                self.shared.errors.add(&game.row, outputs);
                self.queue.finish(game);
            }
        }
        Ok(())
    }
}
