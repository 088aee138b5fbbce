//! Tries engines before they are needed, side by side.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{iter, thread};

use super::client::{Fault, RulesQuery};
use super::command::EngineSettings;
use super::pool::EnginePool;
use super::process::{Answer, EngineProcess};
use crate::console::tell;
use crate::error::{Error, Result};
use crate::game::TextPosition;
use crate::os::cores;
use crate::search::Stop;

/// After this long, the user is told what plybench is waiting for.
const SLOW_START: Duration = Duration::from_secs(5);
/// How long an engine that has loaded has for its first `query`.
const QUERY_TIMEOUT: Duration = Duration::from_secs(10);
/// The most engines that start at once. More would slow each other, and may not fit in memory.
const AT_ONCE: usize = 16;

/// An engine to try.
pub struct StartTrial<'a> {
    /// The name of the engine's player.
    pub name: &'a str,
    /// The player's keys.
    pub settings: EngineSettings,
    /// Whether the engine has to answer queries, as the players of a game with no referee do.
    pub needs_queries: bool,
}

/// What is known of an engine that has started.
#[derive(Clone)]
pub struct Started {
    /// Warnings about the settings that the engine was given.
    pub warnings: Vec<String>,
    /// The options, of those that the engine was given, that take only whole numbers.
    pub whole_options: Vec<String>,
}

/// What is known of an engine that did not start.
pub struct Failed {
    /// Why it did not, as a sentence.
    pub cause: String,
    /// The end of what it wrote to its error output.
    pub error_output: Vec<u8>,
}

/// How an engine's trial went.
pub type StartResult = std::result::Result<Started, Failed>;

/// Refuses an engine that does not start. Returns warnings about one that does.
pub fn check_start(name: &str, settings: &EngineSettings, stop: &Stop) -> Result<Vec<String>> {
    let trial = StartTrial { name, settings: settings.clone(), needs_queries: false };
    let result = check_starts(&[trial], stop)?.swap_remove(0);
    Ok(result.map_err(|failed| Error::Input(failed.cause))?.warnings)
}

/// The result of each trial. An engine that starts alike in several is tried once.
pub fn check_starts(trials: &[StartTrial<'_>], stop: &Stop) -> Result<Vec<StartResult>> {
    let first_alike = |trial: &StartTrial<'_>| {
        trials.iter().take_while(|other| !other.starts_like(trial)).count()
    };
    let firsts: Vec<usize> = trials.iter().map(first_alike).collect();
    let pool = EnginePool::shared();
    let mut results = BTreeMap::new();
    let mut waiting: Vec<usize> =
        (0..trials.len()).filter(|&index| firsts[index] == index).collect();
    // An engine that was still loading may only have been slowed by the others, so it is tried
    // again with a core to itself.
    for at_once in [AT_ONCE.min(pool.room()), cores().min(pool.room())] {
        let shared_cores = waiting.len().min(at_once) > cores();
        let run = |index: usize| trials[index].run(&pool, stop);
        results.extend(side_by_side(&waiting, at_once, stop, run));
        let was_loading = |index: &usize| results.get(index).is_some_and(|tried| tried.was_loading);
        waiting.retain(|index| shared_cores && was_loading(index));
    }
    let named = |(trial, &first): (&StartTrial<'_>, &usize)| {
        let about = |text: &str| format!("the engine `{}` {text}", trial.name);
        Some(match &results.get(&first)?.result {
            Ok(started) => Ok(Started {
                warnings: started.warnings.iter().map(|warning| about(warning)).collect(),
                whole_options: started.whole_options.clone(),
            }),
            Err(failed) => Err(Failed {
                cause: about(&format!("cannot start: {}", failed.cause)),
                error_output: failed.error_output.clone(),
            }),
        })
    };
    let all: Option<Vec<_>> = trials.iter().zip(&firsts).map(named).collect();
    all.filter(|_| !stop.is_requested()).ok_or(Error::Interrupted)
}

/// Each of `indices` with what `work` makes of it, on up to `at_once` threads, until `stop`.
fn side_by_side(
    indices: &[usize],
    at_once: usize,
    stop: &Stop,
    work: impl Fn(usize) -> StartAttempt + Sync,
) -> Vec<(usize, StartAttempt)> {
    let next = AtomicUsize::new(0);
    let job = || -> Vec<_> {
        let own = iter::from_fn(|| indices.get(next.fetch_add(1, Relaxed)).copied());
        own.take_while(|_| !stop.is_requested()).map(|index| (index, work(index))).collect()
    };
    thread::scope(|scope| {
        // With fewer threads it is only slower.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, job).ok();
        let others: Vec<_> = (1..at_once.min(indices.len())).filter_map(spawn).collect();
        let joined = others
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        job().into_iter().chain(joined).collect()
    })
}

/// One try at starting an engine.
struct StartAttempt {
    result: StartResult,
    /// Whether the engine ran out of time while it was still using the processor.
    was_loading: bool,
}

impl StartTrial<'_> {
    fn starts_like(&self, other: &Self) -> bool {
        (&self.settings.engine, self.settings.threads, self.needs_queries)
            == (&other.settings.engine, other.settings.threads, other.needs_queries)
    }

    fn run(&self, pool: &Arc<EnginePool>, stop: &Stop) -> StartAttempt {
        let name = self.name;
        let engine = &self.settings.engine;
        let notify = || {
            tell(&format!(
                "Waiting up to {} (`stall`) for the engine `{name}` to start. If it is not \
                 loading, check that it flushes its output and speaks `{}`.",
                humantime::format_duration(engine.start_timeout()),
                engine.protocol
            ));
        };
        let mut was_loading = false;
        let mut start = || {
            let mut process = pool
                .start(engine, stop, &format!("start {name}"))
                .map_err(|cause| Failed { cause, error_output: Vec::new() })?;
            let fault = if_slow(|| self.exchange(&mut process), notify).err();
            was_loading = matches!(fault, Some(Fault::Silent { .. })) && process.is_busy();
            let Some(fault) = fault else { return Ok(process) };
            let cause = format!("it {}", process.explain_trial(&fault, &self.settings));
            Err(Failed { cause, error_output: process.pipes.take_errors() })
        };
        let result = start().map(|process| {
            let client = process.client();
            let options = engine.options.iter().map(|(option, _)| option.clone());
            let started = Started {
                warnings: client.warnings().to_vec(),
                whole_options: options
                    .filter(|option| client.takes_whole_numbers(option))
                    .collect(),
            };
            pool.quit(process);
            started
        });
        StartAttempt { result, was_loading }
    }

    fn exchange(&self, process: &mut EngineProcess) -> Answer {
        process.handshake(&self.settings)?;
        if self.needs_queries {
            process.new_game(&self.settings)?;
            let timeout = QUERY_TIMEOUT.min(self.settings.engine.start_timeout());
            process.ruling(&RulesQuery::status(&TextPosition::default(), &[], timeout))?;
        }
        Ok(())
    }
}

/// Does `work`, and calls `notify` meanwhile if it takes long.
fn if_slow<T>(work: impl FnOnce() -> T, notify: impl FnOnce() + Send) -> T {
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            if done.recv_timeout(SLOW_START) == Err(RecvTimeoutError::Timeout) {
                notify();
            }
        });
        work()
    })
}
