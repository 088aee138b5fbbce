//! A tournament as an experiment: a schedule's games, with their openings and players.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use super::game_task::{Conditions, Entrant, GameTask, PlayedGame};
use super::learning::Learners;
use super::openings::{OpeningSequence, Purpose};
use super::runner::{Entry, Experiment, Next, Status};
use super::schedule::scheduler;
use super::scheduler::{ScheduledGame, Scheduler};
use super::scoreboard::Scoreboard;
use crate::config::{Plan, Tournament};
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::random::combine;
use crate::results::{GameRow, Identities, Manifest, Sequential, Shard};

/// The most games that are passed over because their learners are still playing.
const MAX_DEFERRED: usize = 256;

/// The games of one shard of a tournament.
pub struct Games<'a> {
    pub config: &'a Tournament,
    seed: u64,
    scheduler: Box<dyn Scheduler<'a> + 'a>,
    /// What each kind of game is played with.
    kinds: BTreeMap<GameId, Kind<'a>>,
    pub learners: Learners<'a>,
    /// Games that wait for an earlier one of the same learners.
    deferred: VecDeque<GameTask>,
    /// By `game_id`: whether the game has been recorded.
    is_played: Vec<bool>,
    played: u64,
    test: Option<Sequential>,
    scoreboard: Scoreboard,
}

struct Kind<'a> {
    conditions: Arc<Conditions>,
    entrants: HashMap<&'a str, Arc<Entrant>>,
    openings: OpeningSequence,
}

impl<'a> Games<'a> {
    pub fn new(plan: &'a Plan, config: &'a Tournament, manifest: &Manifest) -> Result<Self> {
        let shard = manifest.shard;
        if config.sprt.is_some() && shard != Shard::WHOLE {
            let cause = "`sprt` cannot be used with --shard: the test needs every pair, in order";
            return Err(Error::Input(cause.into()));
        }
        let reason = "each round is paired from all the earlier results. Spread it with --via";
        if let Some(refusal) = config.format.refusal("--shard", reason)
            && shard != Shard::WHOLE
        {
            return Err(Error::Input(refusal));
        }
        let mut kinds = BTreeMap::new();
        for &game in &config.games {
            kinds.insert(game, Kind::new(plan, config, game, &manifest.identities)?);
        }
        Ok(Self {
            config,
            seed: plan.seed,
            test: Sequential::of(config),
            scheduler: scheduler(config, plan.seed, shard),
            kinds,
            learners: Learners::new(plan, config, shard)?,
            deferred: VecDeque::new(),
            is_played: Vec::new(),
            played: 0,
            scoreboard: Scoreboard::default(),
        })
    }

    /// Each game's openings. They may be replaced until the first task is given.
    pub fn openings(&mut self) -> impl Iterator<Item = (GameId, &mut OpeningSequence)> {
        self.kinds.iter_mut().map(|(&game, kind)| (game, &mut kind.openings))
    }

    /// The last game that counts, if the sequential test has ended the tournament.
    pub fn deciding_game(&self) -> Option<u64> {
        self.test.as_ref()?.last_game()
    }

    fn has_played(&self, game_id: u64) -> bool {
        self.is_played.get(game_id as usize) == Some(&true)
    }

    fn give(&mut self, task: GameTask) -> Next<GameTask> {
        Next::Task(GameTask { knowledge: self.learners.begin(task.scheduled()), ..task })
    }

    fn task(&mut self, scheduled: ScheduledGame<'a>) -> Result<GameTask> {
        let ScheduledGame { game_id, iteration, game, players } = scheduled;
        let kind = self.kinds.get_mut(&game).expect("a schedule has only the tournament's games");
        Ok(GameTask {
            game_id,
            iteration,
            opening: kind.openings.of(iteration)?,
            conditions: kind.conditions.clone(),
            players: players.map(|name| kind.entrants[name].clone()),
            seeds: [0, 1].map(|side| combine(&[self.seed, Purpose::Game as u64, game_id, side])),
            knowledge: None,
        })
    }
}

impl<'a> Kind<'a> {
    fn new(
        plan: &Plan,
        tournament: &'a Tournament,
        game: GameId,
        identities: &Identities,
    ) -> Result<Self> {
        let mut entrants = HashMap::new();
        for name in &tournament.players {
            let config = plan.player_in(name, game)?.clone();
            let identity = identities.of_player(name, game);
            let entrant = Entrant { name: name.clone(), config, identity, tuned: None };
            entrants.insert(name.as_str(), Arc::new(entrant));
        }
        let openings = OpeningSequence::new(
            game,
            plan.referee(game).as_ref(),
            tournament,
            plan.seed,
            tournament.openings_needed(),
        )?;
        let conditions = Arc::new(Conditions::of(plan, tournament, game));
        Ok(Self { conditions, entrants, openings })
    }
}

impl Experiment for Games<'_> {
    type Task = GameTask;
    type Row = GameRow;

    fn next(&mut self) -> Result<Next<GameTask>> {
        let ready =
            self.deferred.iter().position(|task| self.learners.are_free_for(task.scheduled()));
        if let Some(task) = ready.and_then(|place| self.deferred.remove(place)) {
            return Ok(self.give(task));
        }
        while self.deferred.len() < MAX_DEFERRED {
            match self.scheduler.next() {
                Next::Task(scheduled) if self.has_played(scheduled.game_id) => {}
                Next::Task(scheduled) => {
                    let task = self.task(scheduled)?;
                    if self.learners.are_free_for(scheduled) {
                        return Ok(self.give(task));
                    }
                    self.deferred.push_back(task);
                }
                Next::Done if self.deferred.is_empty() => return Ok(Next::Done),
                Next::Done | Next::Wait => break,
            }
        }
        Ok(Next::Wait)
    }

    fn entries(&mut self, played: PlayedGame) -> Vec<Entry<GameRow>> {
        let PlayedGame { mut row, turns, profiles } = played;
        row.round = self.scheduler.round();
        if let Some(profiles) = profiles {
            self.learners.take_back(&row, profiles);
        }
        vec![Entry { has_fault: row.is_fault(), row, details: turns }]
    }

    fn record(&mut self, row: &GameRow) -> Result<()> {
        let place = row.game_id as usize;
        if self.is_played.len() <= place {
            self.is_played.resize(place + 1, false);
        }
        self.is_played[place] = true;
        self.played += 1;
        self.scheduler.record(row)?;
        self.learners.record(row);
        self.scoreboard.add(row);
        if let Some(test) = &mut self.test {
            test.add(row);
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.played == self.scheduler.total() || self.deciding_game().is_some()
    }

    fn status(&self) -> Status {
        let round = self.scheduler.round().map(|round| format!("round {round}"));
        Status {
            done: self.deciding_game().unwrap_or(self.played),
            total: self.scheduler.total(),
            units: "games",
            detail: self.test.as_ref().map(Sequential::status).or(round),
            standings: self.scoreboard.lines(),
        }
    }
}
