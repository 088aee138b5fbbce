//! The engines that are not in a game: idle ones, which any job may take, and those told to quit.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

use super::client::{EXIT_TIMEOUT, QUIT_TIMEOUT};
use super::command::Engine;
use super::process::EngineProcess;
use crate::os::raise_descriptor_limit;
use crate::search::Stop;

/// This many engines may be idle, or one for each job if that is more.
const IDLE: usize = 8;
/// The most engines that may be quitting at once.
const QUITTING: usize = 32;
/// An engine's four descriptors, and a share of those needed to start it and to write results.
const DESCRIPTORS_EACH: u64 = 6;

/// The engines that all seats share. When the last seat drops the pool, they quit side by side.
#[derive(Default)]
pub struct EnginePool {
    /// The least recently used comes first.
    idle: Mutex<VecDeque<EngineProcess>>,
    quitting: Mutex<VecDeque<Quitting>>,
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
        &self,
        engine: &Engine,
        stop: &Stop,
        label: &str,
    ) -> Result<EngineProcess, String> {
        while let Some(earlier) = remove_last(&self.quitting, |other| other.engine == *engine) {
            earlier.wait();
        }
        EngineProcess::start(engine, stop, label)
    }

    /// An idle process of `engine`, if there is one.
    pub fn take(&self, engine: &Engine, stop: &Stop, label: &str) -> Option<EngineProcess> {
        let mut process = remove_last(&self.idle, |idle| idle.engine == *engine)?;
        process.pipes.stop = stop.clone();
        process.pipes.set_label(label);
        Some(process)
    }

    /// Keeps an engine running for a later game. [`EnginePool::trim`] should follow.
    pub fn keep(&self, process: EngineProcess) {
        self.idle.lock().push_back(process);
    }

    /// Tells the idle engines beyond the bound to quit.
    pub fn trim(self: &Arc<Self>) {
        let jobs = Arc::strong_count(self) / 2;
        while let Some(process) = remove_excess(&self.idle, || IDLE.max(jobs).min(self.room())) {
            self.quit(process);
        }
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
        for process in self.idle.lock().drain(..) {
            self.quit_in_background(process);
        }
        for quitting in self.quitting.lock().drain(..) {
            quitting.wait();
        }
    }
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
