//! The far end of a launcher: a process that plays the games that it is sent.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::{env, thread};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::message::{Brief, Capacity, GameOrder, GameText, Order, Report};
use super::own_program;
use super::runner_line::{RunnerLine, no_thread};
use crate::config::{Plan, Tournament};
use crate::engine::{hide_from_sandboxes, log};
use crate::error::{Error, Result};
use crate::experiment::capacity::{choose_jobs, largest_match, most_threads};
use crate::experiment::engines::{check_engines, uses_sandbox};
use crate::experiment::game_task::{Conditions, Entrant, GameTask};
use crate::experiment::grading::solution_needs;
use crate::experiment::runner::{Console, Local};
use crate::game::GameId;
use crate::os::{Machine, STACK_BYTES, sandbox_gaps};
use crate::results::{GameRow, Identities, Manifest, Shard};
use crate::search::Stop;

/// Plays the games that come on standard input, until that closes or `stop` is requested.
pub fn play_batch(stop: &Stop) -> Result<()> {
    let machine = Machine::current();
    let host = machine.host.clone();
    let hello = Report::Hello { host: host.clone(), build: own_program()?.hash };
    let runner = RunnerLine::open(&hello, stop)?;
    let Some(Order::Prepare(brief)) = runner.next_order() else {
        let cause = "no orders came; a launcher must pass on its standard input";
        return Err(Error::Failure(cause.into()));
    };
    match prepare_and_play(&brief, machine, &runner) {
        Err(Error::Interrupted) => Ok(()),
        outcome => outcome.map_err(|error| Error::Failure(format!("on {host}: {error}"))),
    }
}

fn prepare_and_play(brief: &Brief, machine: Machine, runner: &RunnerLine) -> Result<()> {
    let folder = &brief.working_folder;
    env::set_current_dir(folder).map_err(|cause| Error::io("enter", folder, &cause))?;
    hide_from_sandboxes(&brief.options.results);
    if brief.options.logs_engines {
        log::start_printing();
    }
    let mut plan = Plan::from_text(&brief.config, &brief.config_folder)?;
    let identities = Manifest::new(&plan, Shard::WHOLE, 1)?.identities;
    check_parts(&identities, brief)?;
    check_sandbox(&plan, brief)?;
    // An engine that cannot start on this host would otherwise forfeit its games.
    check_engines(&mut plan, false, &runner.stop)?;
    if plan.to_table().to_string() != brief.config {
        return Err(Error::Failure("the config means something else here".into()));
    }

    let tuning = plan.tuning.as_ref().filter(|_| brief.is_tuning);
    let tournament = tuning.map(|tuning| &tuning.conditions).or(plan.tournament.as_ref());
    let tournament = tournament.ok_or(Error::Failure("the config has no games".into()))?;
    for need in solution_needs(&plan, tournament)? {
        need.solution.prepare(&need.positions, &runner.stop)?;
    }
    let capacity = match tuning {
        Some(tuning) => {
            let games = tuning.tournament(tuning.pairs);
            capacity(&largest_match(&plan, tuning)?, &games, brief.options.jobs, machine)?
        }
        None => capacity(&plan, tournament, brief.options.jobs, machine)?,
    };
    let conditions = tournament.games.iter().map(|&game| {
        let conditions = match tuning {
            Some(tuning) => Conditions::of_tuning(&plan, tuning),
            None => Conditions::of(&plan, tournament, game),
        };
        (game, Arc::new(conditions))
    });
    let send_errors = |row: &GameRow, outputs: [Vec<u8>; 2]| {
        if outputs.iter().any(|output| !output.is_empty()) {
            let outputs = outputs.map(|output| BASE64_STANDARD.encode(output));
            runner.send(&Report::ErrorOutput { game_id: row.game_id, outputs });
        }
    };
    let jobs = capacity.jobs;
    let executor = Local::new(jobs, &send_errors, Console { quiet: true });
    runner.send(&Report::Ready(capacity));
    Host { plan: &plan, identities, conditions: conditions.collect(), executor, runner }.play(jobs)
}

/// Refuses files or code that are not the runner's.
fn check_parts(identities: &Identities, brief: &Brief) -> Result<()> {
    let own = identities.fixed_parts();
    let mut labels = brief.parts.keys().chain(own.keys());
    let Some(label) = labels.find(|&label| own.get(label) != brief.parts.get(label)) else {
        return Ok(());
    };
    let fault = if own.contains_key(label) { "differs from the runner's" } else { "is missing" };
    Err(Error::Failure(format!("`{label}` {fault}, so this host is refused")))
}

/// Refuses to confine engines less than the user has been told.
fn check_sandbox(plan: &Plan, brief: &Brief) -> Result<()> {
    let is_new = |gap: &&str| !brief.sandbox_gaps.iter().any(|known| known == gap);
    match sandbox_gaps().into_iter().find(is_new) {
        Some(gap) if uses_sandbox(plan) => Err(Error::Failure(format!(
            "the sandbox cannot keep an engine from {gap}, as it can on the runner's machine, so \
             this host is refused; to accept that, start the run on such a host"
        ))),
        _ => Ok(()),
    }
}

fn capacity(
    plan: &Plan,
    tournament: &Tournament,
    asked: Option<usize>,
    machine: Machine,
) -> Result<Capacity> {
    // Slurm can be set up to grant a step its cores without holding it to them.
    let granted = env::var("SLURM_CPUS_ON_NODE").ok().and_then(|count| count.parse().ok());
    let cores = machine.cores.min(granted.unwrap_or(usize::MAX));
    let (jobs, warning) =
        choose_jobs(plan, tournament, asked, &Machine { cores, ..machine.clone() })?;
    if let Some(warning) = warning {
        Console { quiet: true }.warn(&warning);
    }
    Ok(Capacity {
        host_cores: Machine::installed_cores(),
        machine,
        jobs,
        is_asked: asked.or(tournament.jobs).is_some(),
        threads: most_threads(plan, tournament),
    })
}

/// What turns the runner's orders into games.
struct Host<'a> {
    plan: &'a Plan,
    identities: Identities,
    conditions: BTreeMap<GameId, Arc<Conditions>>,
    executor: Local<'a>,
    runner: &'a RunnerLine,
}

impl Host<'_> {
    fn play(&self, jobs: usize) -> Result<()> {
        let stop = &self.runner.stop;
        let first_error = OnceLock::new();
        let fail = |error| {
            first_error
                .get_or_init(|| if stop.is_requested() { Error::Interrupted } else { error });
            stop.request();
        };
        thread::scope(|scope| {
            for _ in 0..jobs {
                let job = || self.work().unwrap_or_else(fail);
                let started =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job);
                if let Err(cause) = started {
                    fail(no_thread(cause));
                }
            }
        });
        first_error.into_inner().map_or(Ok(()), Err)
    }

    fn work(&self) -> Result<()> {
        let mut job = self.executor.job(&self.runner.stop);
        while let Some(Order::Play(order)) = self.runner.next_order() {
            let game = self.executor.carry_out(&self.task(order)?, &mut job)?;
            self.runner.send(&Report::Played(GameText::of(game), self.executor.take_notes()));
        }
        Ok(())
    }

    fn task(&self, order: GameOrder) -> Result<GameTask> {
        let GameOrder { game_id, iteration, game, opening, players, seeds } = order;
        let [first, second] = players.map(|(name, bits)| self.entrant(game, name, bits));
        Ok(GameTask {
            game_id,
            iteration,
            conditions: self.conditions[&game].clone(),
            opening,
            players: [first?, second?],
            seeds,
            knowledge: None,
        })
    }

    fn entrant(&self, game: GameId, name: String, bits: Option<Vec<u64>>) -> Result<Arc<Entrant>> {
        let tuned: Option<Vec<f64>> =
            bits.map(|bits| bits.into_iter().map(f64::from_bits).collect());
        let (config, declared) = match self.plan.tuning.as_ref().zip(tuned.as_ref()) {
            Some((tuning, values)) => (self.plan.tuned(tuning, values)?, &tuning.player),
            None => (self.plan.player_in(&name, game)?.clone(), &name),
        };
        let identity = self.identities.of_player(declared, game);
        Ok(Arc::new(Entrant { name, config, identity, tuned }))
    }
}
