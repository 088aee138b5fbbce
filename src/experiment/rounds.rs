//! The schedule of a Swiss or a knockout, which follows from the results.
//!
//! It advances in stages: a round, or a further pair for each of the round's level matches. A stage
//! begins when the last has ended, so no game's id depends on the order in which games end.

use std::collections::BTreeMap;

use super::contest::{Contest, System};
use super::openings::Purpose;
use super::runner::Next;
use super::scheduler::{ScheduledGame, Scheduler, misplaced};
use crate::config::{Format, Tournament};
use crate::error::Result;
use crate::game::GameId;
use crate::random::combine;
use crate::results::GameRow;

/// The contests of one tournament, one in each of its games. They go through their stages together.
pub struct Rounds<'a> {
    tournament: &'a Tournament,
    /// In the order of the tournament's games.
    contests: Vec<Contest>,
    stage: Stage,
    /// By `game_id`: stored games of stages that have not begun.
    early: BTreeMap<u64, Finished>,
    tie_break_games: u64,
}

/// Games that can all be played at once: by pair, then match, then colour.
#[derive(Default)]
struct Stage {
    /// Each match's contest, and its place in that contest's latest round. None are left in the end.
    matches: Vec<(usize, usize)>,
    pairs: u64,
    games_before: u64,
    iterations_before: u64,
    given: u64,
    recorded: u64,
}

/// All that the schedule needs of a game's row.
struct Finished {
    place: (GameId, u64, Option<u32>),
    players: [String; 2],
    /// `None` if the game was disputed or has no result.
    half_points: Option<[usize; 2]>,
}

impl<'a> Rounds<'a> {
    /// The schedule before the first game, if the format of `tournament` has rounds.
    pub fn of(tournament: &'a Tournament, seed: u64) -> Option<Self> {
        let system = |game: &GameId| match tournament.format {
            Format::RoundRobin | Format::Gauntlet => None,
            Format::Swiss => Some(System::Swiss {
                rounds: tournament.rounds?,
                seed: combine(&[seed, Purpose::Lots as u64, game.seed_part()]),
            }),
            Format::Knockout => Some(System::Knockout { tie_breaks: Tournament::TIE_BREAKS }),
        };
        let players = tournament.players.len();
        let contest = |game| Some(Contest::new(system(game)?, players, tournament.iterations));
        let mut rounds = Self {
            tournament,
            contests: tournament.games.iter().map(contest).collect::<Option<_>>()?,
            stage: Stage::default(),
            early: BTreeMap::new(),
            tie_break_games: 0,
        };
        rounds.begin_stage();
        Some(rounds)
    }

    /// The contest in `game`, as far as the recorded games take it.
    pub fn contest(&self, game: GameId) -> Option<&Contest> {
        self.contests.get(self.tournament.games.iter().position(|&listed| listed == game)?)
    }

    /// The ids of the recorded games that come after a stage which lacks a game.
    pub fn unplaced(&self) -> impl Iterator<Item = u64> {
        self.early.keys().copied()
    }

    /// Takes in a game, or refuses one that has no place in the schedule.
    pub fn add(&mut self, row: &GameRow) -> Result<()> {
        let finished = Finished {
            place: (row.game, row.iteration, row.round),
            players: [row.first.clone(), row.second.clone()],
            half_points: row.half_points().filter(|_| !row.is_disputed()),
        };
        self.early.insert(row.game_id, finished);
        while let Some(first) = self.early.first_entry()
            && (*first.key() <= self.stage.last_game() || self.stage.matches.is_empty())
        {
            let (game_id, finished) = first.remove_entry();
            self.score(game_id, &finished)?;
            if self.stage.recorded == self.stage.games() {
                self.begin_stage();
            }
        }
        Ok(())
    }

    fn score(&mut self, game_id: u64, finished: &Finished) -> Result<()> {
        if !(self.stage.games_before + 1..=self.stage.last_game()).contains(&game_id) {
            return Err(misplaced(game_id));
        }
        let offset = game_id - self.stage.games_before - 1;
        let ScheduledGame { game, iteration, players, .. } = self.game(offset);
        if finished.place != (game, iteration, self.round()) || finished.players != players {
            return Err(misplaced(game_id));
        }
        let (contest, place) = self.stage.match_at(offset);
        let earned = finished.half_points.map(|both| both[offset as usize % 2] as u64);
        self.contests[contest].latest_round()[place].add_game(earned);
        self.stage.recorded += 1;
        Ok(())
    }

    fn begin_stage(&mut self) {
        let mut matches = self.open_matches();
        let mut pairs = 1;
        self.tie_break_games += 2 * matches.len() as u64;
        if matches.is_empty() {
            for contest in &mut self.contests {
                contest.begin_round();
            }
            matches = self.open_matches();
            pairs = self.tournament.iterations;
        }
        self.stage = Stage {
            matches,
            pairs,
            games_before: self.stage.last_game(),
            iterations_before: self.stage.iterations_before + self.stage.pairs,
            ..Stage::default()
        };
    }

    fn open_matches(&self) -> Vec<(usize, usize)> {
        let of_contest = |(index, contest): (usize, &Contest)| {
            contest.open_matches().into_iter().map(move |place| (index, place))
        };
        self.contests.iter().enumerate().flat_map(of_contest).collect()
    }

    /// The game that comes `offset` games after the stage's first.
    fn game(&self, offset: u64) -> ScheduledGame<'a> {
        let Stage { matches, games_before, iterations_before, .. } = &self.stage;
        let (contest, place) = self.stage.match_at(offset);
        let round = self.contests[contest].rounds.last();
        let mut players =
            round.and_then(|round| round[place].players()).expect("a bye is not open");
        players.rotate_left(offset as usize % 2);
        ScheduledGame {
            game_id: games_before + offset + 1,
            iteration: iterations_before + offset / 2 / matches.len() as u64 + 1,
            game: self.tournament.games[contest],
            players: players.map(|player| self.tournament.players[player].as_str()),
        }
    }
}

impl Stage {
    fn games(&self) -> u64 {
        2 * self.pairs * self.matches.len() as u64
    }

    fn last_game(&self) -> u64 {
        self.games_before + self.games()
    }

    fn match_at(&self, offset: u64) -> (usize, usize) {
        self.matches[offset as usize / 2 % self.matches.len()]
    }
}

impl<'a> Scheduler<'a> for Rounds<'a> {
    fn next(&mut self) -> Next<ScheduledGame<'a>> {
        if self.stage.matches.is_empty() {
            return Next::Done;
        } else if self.stage.given == self.stage.games() {
            return Next::Wait;
        }
        self.stage.given += 1;
        Next::Task(self.game(self.stage.given - 1))
    }

    fn record(&mut self, row: &GameRow) -> Result<()> {
        self.add(row)
    }

    fn has(&self, row: &GameRow) -> bool {
        let most_pairs = self.tournament.iterations + Tournament::TIE_BREAKS;
        (1..=self.tournament.games_per_iteration() * most_pairs).contains(&row.game_id)
    }

    fn total(&self) -> u64 {
        self.tournament.games_per_iteration() * self.tournament.iterations + self.tie_break_games
    }

    fn round(&self) -> Option<u32> {
        Some(self.contests.first()?.rounds.len() as u32)
    }
}
