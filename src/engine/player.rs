//! An outside engine as a player.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::client::{Fault, RulesQuery};
use super::command::EngineSettings;
use super::pool::EnginePool;
use super::process::{Answer, EngineProcess, IdleUse};
use super::ugi::set_position;
use crate::error::{Error, Result};
use crate::game::{State, Status};
use crate::player::{Player, Reply, Request, Termination};
use crate::search::Stop;

/// How long the signal that ended an engine is given to reach plybench too.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(5);

/// Why an engine has lost.
#[derive(Debug, Clone)]
pub struct Forfeit {
    /// The kind of fault.
    pub termination: Termination,
    /// What the engine did, as a sentence without its subject.
    pub reason: String,
}

/// A value, unless the engine has lost instead of giving it.
pub type OrForfeit<T> = std::result::Result<T, Forfeit>;

/// An engine in one game. Afterwards its process goes back to the pool, unless it has failed.
pub struct EnginePlayer {
    settings: EngineSettings,
    /// The engine's process; or once it has failed, its answer for the rest of the game.
    process: OrForfeit<Box<EngineProcess>>,
    /// The error output of a process that has been killed.
    error_output: Vec<u8>,
    pool: Weak<EnginePool>,
    stop: Stop,
}

impl EnginePlayer {
    /// Readies an engine for a new game. If it fails to get ready, it forfeits when it is first
    /// asked for anything. `label` marks its lines in the log.
    pub fn new(
        settings: &EngineSettings,
        seed: u64,
        pool: &Arc<EnginePool>,
        stop: &Stop,
        label: &str,
    ) -> Result<Self> {
        let settings = &EngineSettings { seed, ..settings.clone() };
        let kept = pool.take(&settings.engine, stop, label);
        pool.trim();
        // One that has died since its last game does not lose this one, and starts afresh.
        let ready = kept.and_then(|mut process| process.new_game(settings).ok().map(|()| process));
        let (process, readiness) = match ready {
            Some(process) => (process, Ok(())),
            None => {
                let mut process = pool
                    .start(&settings.engine, stop, label)
                    .map_err(|cause| Error::Failure(format!("cannot start an engine: {cause}")))?;
                let readiness = process.new_game(settings);
                (process, readiness)
            }
        };
        let mut player = Self {
            settings: settings.clone(),
            process: Ok(process.into()),
            error_output: Vec::new(),
            pool: Arc::downgrade(pool),
            stop: stop.clone(),
        };
        if let Err(fault) = readiness {
            player.kill(&fault)?;
        }
        Ok(player)
    }

    /// What the engine says of a game that has no referee.
    pub fn status(&mut self, state: &dyn State) -> Result<OrForfeit<Status>> {
        self.ask(|process, _| Ok(process.status(state)))
    }

    /// Whether a new process of the engine can read the first `known` turns of `state`, but fails
    /// on reading them all. `label` marks its lines in the log.
    pub fn fails_after(&self, known: usize, state: &dyn State, label: &str) -> Result<bool> {
        let speaks_ugi = self.settings.engine.protocol.answers_queries;
        let Some(pool) = self.pool.upgrade().filter(|_| speaks_ugi) else { return Ok(false) };
        let mut settings = self.settings.clone();
        settings.engine.restart = true;
        let mut player = Self::new(&settings, settings.seed, &pool, &self.stop, label)?;
        let turns = state.turns();
        Ok(player.reads(state, &turns[..known])? && !player.reads(state, turns)?)
    }

    /// Whether the engine still answers once it has the opening of `state` and these `turns`.
    fn reads(&mut self, state: &dyn State, turns: &[String]) -> Result<bool> {
        let timeout = self.settings.engine.start_timeout();
        let answer = self.ask(|process, _| {
            Ok(match state.status() {
                Some(_) => set_position(&mut process.pipes, state.opening(), turns, timeout),
                None => {
                    process.ruling(&RulesQuery::status(state.opening(), turns, timeout)).map(drop)
                }
            })
        })?;
        Ok(answer.is_ok())
    }

    /// The end of what the engine has written to its error output since the last call.
    pub fn take_error_output(&mut self) -> Vec<u8> {
        match &mut self.process {
            Ok(process) => process.pipes.take_errors(),
            Err(_) => std::mem::take(&mut self.error_output),
        }
    }

    /// What the engine has used during its opponent's turns in this game.
    pub fn idle_use(&self) -> Option<IdleUse> {
        self.process.as_ref().ok().map(|process| process.idle_use)
    }

    fn ask<T>(
        &mut self,
        ask: impl FnOnce(&mut EngineProcess, &EngineSettings) -> Result<Answer<T>>,
    ) -> Result<OrForfeit<T>> {
        let answer = match &mut self.process {
            Ok(process) => ask(process, &self.settings)?,
            Err(forfeit) => return Ok(Err(forfeit.clone())),
        };
        match answer {
            Ok(value) => Ok(Ok(value)),
            Err(fault @ Fault::Resigned) => Ok(Err(forfeit_for(&fault))),
            Err(fault) => self.kill(&fault).map(Err),
        }
    }

    /// Kills the engine, so that nothing that it says later can reach another game.
    fn kill(&mut self, fault: &Fault) -> Result<Forfeit> {
        let mut forfeit = forfeit_for(fault);
        if let Ok(mut process) = std::mem::replace(&mut self.process, Err(forfeit.clone())) {
            if process.pipes.process.was_asked_to_stop() {
                self.stop.sleep(SHUTDOWN_WAIT)?;
            }
            forfeit.reason = process.explain(fault);
            self.process = Err(forfeit.clone());
            self.error_output = process.pipes.take_errors();
        }
        // A signal that stops plybench may have reached the engine too.
        if self.stop.is_requested() { Err(Error::Interrupted) } else { Ok(forfeit) }
    }
}

/// A turn that the engine returns is legal and in time.
impl Player for EnginePlayer {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        Ok(match self.ask(|process, settings| process.choose(settings, request))? {
            Ok(choice) => Reply::Turn(choice),
            Err(Forfeit { termination, reason }) => Reply::Forfeit { termination, reason },
        })
    }
}

impl Drop for EnginePlayer {
    fn drop(&mut self) {
        let gone = Err(forfeit_for(&Fault::Interrupted));
        if let Ok(process) = std::mem::replace(&mut self.process, gone)
            && let Some(pool) = self.pool.upgrade()
        {
            pool.keep(*process);
        }
    }
}

fn forfeit_for(fault: &Fault) -> Forfeit {
    Forfeit { termination: fault.termination(), reason: fault.to_string() }
}
