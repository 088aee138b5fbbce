//! Gathers games into pairs. A pair is played on one host, and is stored or played again whole.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use crate::error::Result;
use crate::experiment::game_task::GameTask;
use crate::experiment::runner::Queue;
use crate::game::GameId;

/// The two games of one opening, or a game that has no partner left to play.
pub struct Pair {
    pub tasks: Vec<GameTask>,
    /// How many batches have failed while they had it.
    pub failures: u32,
}

/// The games that have been taken from the runner, and that no batch has.
#[derive(Default)]
pub struct Pairs {
    ready: VecDeque<Pair>,
    /// By their players: the games of `iteration` whose partners may yet come.
    single: BTreeMap<[String; 2], GameTask>,
    iteration: Option<(GameId, u64)>,
}

impl Pairs {
    /// The next pair, if there is one now.
    pub fn take(&mut self, queue: &dyn Queue<GameTask>) -> Result<Option<Pair>> {
        while self.ready.is_empty() {
            let Some(task) = queue.try_take()? else {
                self.release_singles();
                break;
            };
            let iteration = Some((task.conditions.game, task.iteration));
            if mem::replace(&mut self.iteration, iteration) != iteration {
                self.release_singles();
            }
            let [first, second] = task.players.each_ref().map(|player| player.name.clone());
            let tasks = match self.single.remove(&[second.clone(), first.clone()]) {
                Some(partner) => vec![partner, task],
                None => Vec::from_iter(self.single.insert([first, second], task)),
            };
            if !tasks.is_empty() {
                self.ready.push_back(Pair { tasks, failures: 0 });
            }
        }
        Ok(self.ready.pop_front())
    }

    /// Makes `pair` the next one, since a test or a step of tuning may be waiting for it.
    pub fn put_back(&mut self, pair: Pair) {
        self.ready.push_front(pair);
    }

    fn release_singles(&mut self) {
        let tasks = mem::take(&mut self.single).into_values();
        self.ready.extend(tasks.map(|task| Pair { tasks: vec![task], failures: 0 }));
    }
}
