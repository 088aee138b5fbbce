//! A player that a user has added to the program.

use std::time::Instant;

use rand::RngExt;

use super::budget::Budget;
use super::interface::{Player, Request};
use super::reply::{Choice, Reply, Source, Termination};
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::game::{AnyPlayer, Context, Position};
use crate::os::Stopwatch;
use crate::random::{Generator, generator};
use crate::search::Stop;

/// A user's player, for one game.
pub struct OwnPlayer {
    settings: Settings,
    player: AnyPlayer,
    generator: Generator,
    stop: Stop,
}

impl OwnPlayer {
    /// A player that is told of `stop`. The seed of each of its turns follows from `seed`.
    pub fn new(settings: &Settings, seed: u64, stop: Stop) -> Result<Self> {
        let no_player = || Error::Failure(format!("`{}` is not a player", settings.style));
        let player = settings.style.new_player().ok_or_else(no_player)?;
        Ok(Self { settings: settings.clone(), player, generator: generator(&[seed]), stop })
    }

    /// Changes the threads that the player is told of, and leaves what it remembers.
    pub fn set_threads(&mut self, threads: usize) {
        self.settings.method.threads = threads;
    }

    /// The player's answer in a game that is not over. The clock in `budget` has the time that is left.
    pub fn choose_within(&mut self, position: &dyn Position, budget: Budget) -> Reply {
        let mut context = Context {
            seed: self.generator.random(),
            weights: self.settings.style.weights().to_vec(),
            depth_limit: budget.depth,
            node_limit: budget.nodes,
            time_limit: budget.time_to_aim_for().map(|time| (Instant::now(), time)),
            clock: budget.clock.map(|clock| (clock.at_start(), clock.increment)),
            turns_to_go: budget.clock.and_then(|clock| clock.period),
            stop: self.stop.clone(),
            threads: self.settings.method.threads,
            ..Context::default()
        };
        let stopwatch = Stopwatch::start();
        let turn = (self.player)(position.as_game(), &mut context);
        let cost = Choice::unsearched(String::new(), &stopwatch, Source::Search);
        // A turn that is not legal has no text for the referee to check.
        if !position.branches().contains(&turn) {
            let reason = format!("chose a turn that is not legal (its bits are {turn})");
            return Reply::Forfeit { termination: Termination::Illegal, reason };
        }
        let Context { value, depth, threads, tally, .. } = context;
        let turn = position.turn_text(turn);
        let value = value.map(|value| value / self.settings.value_scale());
        let threads = Some(if tally.has_asked_for_threads() { threads } else { 1 });
        let (workers_cpu, workers_queued) = tally.worker_times();
        let cpu = cost.cpu.map(|cpu| cpu + workers_cpu);
        let busy = cpu.map(|cpu| cpu + workers_queued);
        Reply::Turn(Choice { turn, value, depth, nodes: tally.nodes(), threads, cpu, busy, ..cost })
    }
}

impl Player for OwnPlayer {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        let budget = self.settings.budget.left_in(request);
        Ok(self.choose_within(request.state.position()?, budget))
    }
}
