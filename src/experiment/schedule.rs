//! Who plays whom, and in which order.

use std::collections::HashMap;

use super::rounds::Rounds;
use super::runner::Next;
use super::scheduler::{ScheduledGame, Scheduler};
use crate::config::Tournament;
use crate::game::GameId;
use crate::results::{GameRow, Shard};

/// The scheduler of the part of `tournament` that `shard` takes.
pub fn scheduler<'a>(
    tournament: &'a Tournament,
    seed: u64,
    shard: Shard,
) -> Box<dyn Scheduler<'a> + 'a> {
    match Rounds::of(tournament, seed) {
        Some(rounds) => Box::new(rounds),
        None => Box::new(Schedule::new(tournament, shard)),
    }
}

/// One shard of a round robin or a gauntlet: by iteration, then game, then pairing.
pub struct Schedule<'a> {
    tournament: &'a Tournament,
    shard: Shard,
    pairings: Vec<[usize; 2]>,
    /// How many games [`Scheduler::next`] has given.
    given: u64,
}

impl<'a> Schedule<'a> {
    /// The part of `tournament` that `shard` takes.
    pub fn new(tournament: &'a Tournament, shard: Shard) -> Self {
        Self { tournament, shard, pairings: tournament.pairings(), given: 0 }
    }

    fn per_iteration(&self) -> u64 {
        (self.tournament.games.len() * self.pairings.len()) as u64
    }

    /// A function that gives the id which a game of another schedule has in this one, if any.
    pub fn ids(&self) -> impl Fn(&GameRow) -> Option<u64> + use<'a> {
        let size = self.per_iteration();
        let first_iteration = (1..=size).map(|game_id| self.game(game_id));
        let places: HashMap<_, _> =
            first_iteration.map(|game| ((game.game, game.players), game.game_id)).collect();
        move |row| {
            // This shortens the names' lifetime to that of the row.
            let places: &HashMap<(GameId, [&str; 2]), u64> = &places;
            let place = places.get(&(row.game, [&row.first, &row.second]))?;
            Some((row.iteration - 1) * size + place)
        }
    }

    fn game(&self, game_id: u64) -> ScheduledGame<'a> {
        let Tournament { games, players, .. } = self.tournament;
        let place = ((game_id - 1) % self.per_iteration()) as usize;
        let pairing = self.pairings[place % self.pairings.len()];
        ScheduledGame {
            game_id,
            iteration: (game_id - 1) / self.per_iteration() + 1,
            game: games[place / self.pairings.len()],
            players: pairing.map(|player| players[player].as_str()),
        }
    }
}

impl<'a> Scheduler<'a> for Schedule<'a> {
    fn next(&mut self) -> Next<ScheduledGame<'a>> {
        if self.given == self.total() {
            return Next::Done;
        }
        let size = self.per_iteration();
        let iteration = self.shard.index + self.given / size * self.shard.count;
        let game_id = (iteration - 1) * size + self.given % size + 1;
        self.given += 1;
        Next::Task(self.game(game_id))
    }

    fn has(&self, row: &GameRow) -> bool {
        if row.game_id == 0 {
            return false;
        }
        let ScheduledGame { iteration, game, players, .. } = self.game(row.game_id);
        iteration <= self.tournament.iterations
            && self.shard.takes(iteration)
            && (iteration, game) == (row.iteration, row.game)
            && players == [&row.first, &row.second]
    }

    fn total(&self) -> u64 {
        self.shard.share(self.tournament.iterations) * self.per_iteration()
    }
}
