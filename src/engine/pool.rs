//! The engines that are not in a game: idle ones, which any job may take, and those told to quit.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::client::{EXIT_TIMEOUT, QUIT_TIMEOUT};
use super::command::Engine;
use super::process::EngineProcess;
use crate::os::{available_memory, raise_descriptor_limit};
use crate::search::Stop;

/// This many engines may be idle for each job whatever they use: two players and a referee.
const IDLE_PER_JOB: usize = 3;
/// Beyond those no more than this many are, because systems limit processes and threads too.
const MAX_IDLE: usize = 128;
/// How often idle engines are measured, besides whenever another engine starts.
const REVIEW_INTERVAL: Duration = Duration::from_secs(1);
/// An idle engine is busy if it has used the processor for one part in this many of its wait.
const BUSY_PARTS: u32 = 4;
/// The most engines that may be quitting at once.
const QUITTING: usize = 32;
/// An engine's five descriptors, and a share of those needed to start it and to write results.
const DESCRIPTORS_EACH: u64 = 6;

/// The engines that all seats share. When the last seat drops the pool, they quit side by side.
#[derive(Default)]
pub struct EnginePool {
    /// The least recently used comes first.
    idle: Mutex<VecDeque<Idle>>,
    last_review: Mutex<Option<Instant>>,
    quitting: Mutex<VecDeque<Quitting>>,
}

/// An engine that waits for its next game.
struct Idle {
    process: EngineProcess,
    /// When the engine was first measured in this wait, and its CPU time then.
    first_reading: Option<(Instant, Duration)>,
}

impl Idle {
    /// Whether the engine keeps working, and so takes a core from the games.
    fn is_busy(&mut self) -> bool {
        let Some(cpu) = self.process.cpu_time() else { return false };
        let (then, cpu_then) = *self.first_reading.get_or_insert((Instant::now(), cpu));
        let waited = then.elapsed();
        waited >= REVIEW_INTERVAL && cpu.saturating_sub(cpu_then) > waited / BUSY_PARTS
    }
}

/// An engine that has been told to quit, and the thread that waits for it.
struct Quitting {
    engine: Engine,
    thread: JoinHandle<()>,
}

impl Quitting {
    fn wait(self) {
        let _ = self.thread.join();
    }
}

impl EnginePool {
    /// The one pool of this process.
    pub fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<EnginePool>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock();
        let pool = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&pool);
        pool
    }

    /// Starts `engine`, once any process of it that is quitting has saved its files and ended.
    pub fn start(
        self: &Arc<Self>,
        engine: &Engine,
        stop: &Stop,
        label: &str,
    ) -> Result<EngineProcess, String> {
        self.review(idle_allowance);
        while let Some(earlier) = remove_last(&self.quitting, |other| other.engine == *engine) {
            earlier.wait();
        }
        EngineProcess::start(engine, stop, label)
    }

    /// An idle process of `engine`, if there is one.
    pub fn take(&self, engine: &Engine, stop: &Stop, label: &str) -> Option<EngineProcess> {
        let mut process = remove_last(&self.idle, |idle| idle.process.engine == *engine)?.process;
        process.pipes.stop = stop.clone();
        process.pipes.set_label(label);
        Some(process)
    }

    /// Keeps an engine running for a later game, unless it is to restart. [`EnginePool::trim`]
    /// should follow.
    pub fn keep(self: &Arc<Self>, process: EngineProcess) {
        if process.engine.restart {
            self.quit(process);
        } else {
            self.idle.lock().push_back(Idle { process, first_reading: None });
        }
    }

    /// Tells the idle engines that there is no room for to quit.
    pub fn trim(self: &Arc<Self>) {
        let most = || MAX_IDLE.max(self.always_kept()).min(self.room());
        while let Some(idle) = remove_excess(&self.idle, most) {
            self.quit(idle.process);
        }
        if self.last_review.lock().is_none_or(|last| last.elapsed() >= REVIEW_INTERVAL) {
            self.review(idle_allowance);
        }
    }

    /// Keeps the most recently used engines that are quiet and fit in `allowance` bytes, and tells
    /// the others to quit.
    fn review(self: &Arc<Self>, allowance: fn() -> u64) {
        *self.last_review.lock() = Some(Instant::now());
        let always_kept = self.always_kept();
        let mut idle = self.idle.lock();
        if idle.len() <= always_kept {
            return;
        }
        let allowance = allowance();
        let mut held: u64 = 0;
        let mut unwanted = Vec::new();
        for (rank, mut engine) in idle.split_off(0).into_iter().rev().enumerate() {
            let total =
                held.saturating_add(engine.process.pipes.process.memory().unwrap_or(u64::MAX));
            if rank < always_kept || total <= allowance && !engine.is_busy() {
                held = total;
                idle.push_front(engine);
            } else {
                unwanted.push(engine.process);
            }
        }
        drop(idle);
        for process in unwanted {
            self.quit(process);
        }
    }

    /// How many idle engines the games that are under way may need next.
    fn always_kept(self: &Arc<Self>) -> usize {
        let jobs = Arc::strong_count(self) / 2;
        IDLE_PER_JOB * jobs.max(1)
    }

    /// Tells an engine to quit. It waits only if too many are quitting already.
    pub fn quit(self: &Arc<Self>, process: EngineProcess) {
        self.quit_in_background(process);
        while let Some(oldest) = remove_excess(&self.quitting, || QUITTING.min(self.room())) {
            oldest.wait();
        }
    }

    /// How many idle engines, and as many quitting ones, the limit on open files leaves room for.
    pub(super) fn room(self: &Arc<Self>) -> usize {
        let engines = (raise_descriptor_limit() / DESCRIPTORS_EACH) as usize;
        engines.saturating_sub(Arc::strong_count(self)) / 2
    }

    fn quit_in_background(&self, process: EngineProcess) {
        let engine = process.engine.clone();
        // If no thread can be started, the process is dropped, which kills the engine.
        let thread = thread::Builder::new().spawn(|| close(process));
        let mut quitting = self.quitting.lock();
        quitting.retain(|earlier| !earlier.thread.is_finished());
        if let Ok(thread) = thread {
            quitting.push_back(Quitting { engine, thread });
        }
    }
}

impl Drop for EnginePool {
    fn drop(&mut self) {
        for idle in self.idle.lock().drain(..) {
            self.quit_in_background(idle.process);
        }
        for quitting in self.quitting.lock().drain(..) {
            quitting.wait();
        }
    }
}

/// The bytes that idle engines may hold. The rest is left for the games to grow into.
fn idle_allowance() -> u64 {
    available_memory().unwrap_or(0) / 2
}

/// An engine that has once ignored `quit` is not waited for again. It may spin on its closed input,
/// and so take a core from the games.
fn close(process: EngineProcess) {
    static IGNORING_QUIT: Mutex<Vec<Engine>> = Mutex::new(Vec::new());
    let engine = process.engine.clone();
    let ignores_quit = IGNORING_QUIT.lock().contains(&engine);
    if ignores_quit {
        process.close(EXIT_TIMEOUT);
    } else if !process.close(QUIT_TIMEOUT) {
        IGNORING_QUIT.lock().push(engine);
    }
}

fn remove_last<T>(queue: &Mutex<VecDeque<T>>, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
    let mut queue = queue.lock();
    let index = queue.iter().rposition(is_wanted)?;
    queue.remove(index)
}

/// The oldest item, if there are more than `most`.
fn remove_excess<T>(queue: &Mutex<VecDeque<T>>, most: impl Fn() -> usize) -> Option<T> {
    let mut queue = queue.lock();
    if !queue.is_empty() && queue.len() > most() { queue.pop_front() } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::UGI;

    #[test]
    fn without_memory_only_the_most_recently_used_engines_stay() {
        let pool = Arc::new(EnginePool::default());
        let stop = Stop::default();
        for name in ["a", "b", "c", "d", "e"] {
            let command = ["sh", "-c", "read line", name].map(String::from);
            let engine = Engine::new(command.into(), UGI);
            pool.keep(EngineProcess::start(&engine, &stop, name).unwrap());
        }
        let names = || -> String {
            pool.idle.lock().iter().map(|idle| idle.process.engine.command[3].as_str()).collect()
        };
        pool.review(|| 1 << 40);
        assert_eq!(names(), "abcde");
        pool.review(|| 0);
        assert_eq!(names(), "cde");
    }
}
