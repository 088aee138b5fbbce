//! The scaling experiment: the same searches serially and on several threads, real or simulated.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::Arc;

use super::capacity::{check_memory, table_mb};
use super::middle_games::middle_games;
use super::openings::scaling_positions;
use super::runner::{Entry, Experiment, Next, Status};
use super::search_task::{Configuration, SearchKey, SearchRow, SearchTask};
use crate::config::{self, OrEngine, Plan, PlayerConfig, Scaling};
use crate::engine::rulebook;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::os::Machine;
use crate::player::{Book, Budget, SearchName};
use crate::results::{Manifest, ScalingRow};
use crate::search::{Method, Scheme, Stop};

/// The most searches in a run.
const MAX_SEARCHES: usize = 1_000_000;

/// Each game's positions, in all shards together.
pub type Positions = Vec<(GameId, Vec<String>)>;

/// Draws or reads the positions of every game.
pub fn positions(plan: &Plan, scaling: &Scaling) -> Result<Positions> {
    let of_game = |&game: &GameId| {
        let source = &scaling.positions[&game];
        let referee = plan.referee(game);
        let positions = match (source, scaling.opening_turns.get(&game)) {
            (&config::Positions::Seeded(count), Some(&turns)) => {
                let rulebook = rulebook(game, referee.as_ref(), &Stop::default(), "openings");
                middle_games(&*rulebook, turns, count, plan.seed)?
            }
            _ => scaling_positions(game, referee.as_ref(), source, plan.seed)?,
        };
        Ok((game, positions))
    };
    scaling.games.iter().map(of_game).collect()
}

/// The searches of one shard that give rows of type `R`.
pub struct Searches<R> {
    /// By game, position and repeat, so that a slow spell of the machine hits all configurations
    /// alike. Each repeat starts one configuration later, so that none always runs first.
    tasks: Vec<SearchTask<R>>,
    /// The row of each task, once it is recorded.
    rows: Vec<Option<R>>,
    places: HashMap<SearchKey, usize>,
    given: usize,
    recorded: usize,
    /// By game, position, player and depth: the first exact search, which all others must match.
    first_exact: HashMap<(GameId, String, String, u8), ScalingRow>,
}

impl<R: SearchRow> Searches<R> {
    /// The searches of those `positions` that the `manifest`'s shard takes.
    pub fn new(
        plan: &Plan,
        scaling: &Scaling,
        positions: &Positions,
        manifest: &Manifest,
        machine: &Machine,
    ) -> Result<Self> {
        let mut tasks = Vec::new();
        let mut in_all_shards = 0;
        let mut number = 0;
        for (game, positions) in positions {
            let configurations = configurations::<R>(plan, scaling, *game, manifest, machine)?;
            in_all_shards += configurations.len() * positions.len() * R::repeats(scaling) as usize;
            check_count(in_all_shards)?;
            for position in positions {
                number += 1;
                if manifest.shard.takes(number) {
                    tasks.extend(tasks_in(position, &configurations, R::repeats(scaling)));
                }
            }
        }
        Ok(Self {
            rows: vec![None; tasks.len()],
            places: tasks.iter().map(SearchTask::key).zip(0..).collect(),
            tasks,
            given: 0,
            recorded: 0,
            first_exact: HashMap::new(),
        })
    }

    /// The memory of the largest transposition table, in MiB.
    pub fn table_mb(&self) -> u64 {
        self.tasks.iter().map(|task| table_mb(&task.configuration.player)).max().unwrap_or(0)
    }

    /// The recorded rows, in the order of their searches.
    pub fn into_rows(self) -> impl Iterator<Item = R> {
        self.rows.into_iter().flatten()
    }

    /// Fails if `row` should have the value and turn of an earlier search, and has not.
    fn check_agreement(&mut self, row: &ScalingRow) -> Result<()> {
        let ScalingRow { game, position, player, .. } = row;
        let Some(depth) = row.depth else { return Ok(()) };
        let key = (*game, position.clone(), player.clone(), depth);
        let first = self.first_exact.entry(key).or_insert_with(|| row.clone());
        if (first.value, &first.turn) == (row.value, &row.turn) {
            return Ok(());
        }
        let [expected, found] = [first, row].map(|row| {
            let ScalingRow { search, parallel, threads, turn, value, .. } = row;
            let value = value.map_or("no value".into(), |value| value.to_string());
            format!("{search} ({parallel}, threads = {threads}) gives {value} with {turn}")
        });
        Err(Error::Failure(format!(
            "{player}'s values differ at depth {depth} in `{position}`: {expected}, but {found}; \
             the times of searches that disagree cannot be compared"
        )))
    }
}

impl<R: SearchRow> Experiment for Searches<R> {
    type Task = SearchTask<R>;
    type Row = R;

    fn next(&mut self) -> Result<Next<SearchTask<R>>> {
        let missing = (self.given..self.tasks.len()).find(|&place| self.rows[place].is_none());
        let Some(place) = missing else { return Ok(Next::Done) };
        self.given = place + 1;
        Ok(Next::Task(self.tasks[place].clone()))
    }

    fn entries(&mut self, row: R) -> Vec<Entry<R>> {
        vec![Entry { row, details: Vec::new(), has_fault: false }]
    }

    fn record(&mut self, row: &R) -> Result<()> {
        let timing = row.timing();
        let place = self.places.get(&SearchKey::of(&timing));
        let Some(&place) = place.filter(|&&place| self.rows[place].is_none()) else {
            let ScalingRow { repeat, parallel, threads, position, .. } = &*timing;
            return Err(Error::Input(format!(
                "repeat {repeat} of `{parallel}` on {threads} threads in `{position}` is there \
                 twice, or is not of this run"
            )));
        };
        let search = self.tasks[place].configuration.player.search();
        if search.is_some_and(|search| search.equals_minimax()) {
            self.check_agreement(&timing)?;
        }
        self.rows[place] = Some(row.clone());
        self.recorded += 1;
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.recorded == self.tasks.len()
    }

    fn status(&self) -> Status {
        let latest = self.tasks[..self.given].last();
        Status {
            done: self.recorded as u64,
            total: self.tasks.len() as u64,
            units: R::UNITS,
            detail: latest.map(|task| task.configuration.game.to_string()),
            ..Status::default()
        }
    }
}

fn tasks_in<R>(
    position: &str,
    configurations: &[Arc<Configuration>],
    repeats: u32,
) -> impl Iterator<Item = SearchTask<R>> {
    let position: Arc<str> = position.into();
    (1..=repeats).flat_map(move |repeat| {
        let position = position.clone();
        let shift = (repeat as usize - 1) % configurations.len().max(1);
        let (last, first) = configurations.split_at(shift);
        first.iter().chain(last).map(move |configuration| SearchTask {
            configuration: configuration.clone(),
            position: position.clone(),
            repeat,
            row: PhantomData,
        })
    })
}

/// Every configuration of one game, in the config's order.
fn configurations<R: SearchRow>(
    plan: &Plan,
    scaling: &Scaling,
    game: GameId,
    manifest: &Manifest,
    machine: &Machine,
) -> Result<Vec<Arc<Configuration>>> {
    let mut all = Vec::new();
    for name in &scaling.players {
        let own = plan.player_in(name, game)?;
        let identity = manifest.identities.of_player(name, game);
        let keys = manifest.plan.player_in(name, game)?;
        for search in scaling.searches_of(keys) {
            for depth in scaling.depths_of(keys, search, game) {
                let nodes = own.budget().nodes.filter(|_| depth.is_none());
                let budget = Budget { depth, nodes, ..Budget::default() };
                for (scheme, threads) in R::schemes(scaling, search) {
                    let player = timed_player(own, search, scheme, threads, budget)?;
                    check_memory(table_mb(&player), machine)?;
                    all.push(Arc::new(Configuration {
                        game,
                        name: name.clone(),
                        search,
                        scheme,
                        player,
                        identity: identity.clone(),
                        seed: plan.seed,
                        cores: machine.cores,
                    }));
                }
                check_count(all.len())?;
            }
        }
    }
    Ok(all)
}

/// `own` with this search, scheme and thread count, and nothing that takes the search's place.
fn timed_player(
    own: &PlayerConfig,
    search: SearchName,
    scheme: OrEngine<Scheme>,
    threads: usize,
    budget: Budget,
) -> Result<PlayerConfig> {
    let mut player = own.clone();
    match (&mut player, scheme) {
        (PlayerConfig::Search(settings), OrEngine::Own(scheme)) => {
            *settings = settings.with_search(search).map_err(Error::Input)?;
            settings.method =
                Method { scheme, threads, selective: false, simulate: false, ..settings.method };
            settings.budget = budget;
            settings.threats = false;
            settings.book = Book::Off;
            settings.learning = None;
        }
        (PlayerConfig::Own(settings), _) => {
            settings.budget = budget;
            settings.method.threads = threads;
        }
        (PlayerConfig::Engine(settings), _) => {
            settings.budget = budget;
            settings.threads = threads;
            settings.measures_busy_time = true;
            settings.threats = false;
        }
        _ => {}
    }
    Ok(player)
}

fn check_count(searches: usize) -> Result<()> {
    if searches > MAX_SEARCHES {
        return Err(Error::Input(format!(
            "`[scaling]` asks for more searches than the limit of {MAX_SEARCHES}"
        )));
    }
    Ok(())
}
