//! One search of a scaling experiment as a task: timed on real cores, or run on simulated ones.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use super::percent;
use super::runner::{Attempted, Job, Logged, Task, WholeEntries};
use crate::config::{OrEngine, PlayerConfig, Scaling};
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::os::{PauseWatch, millis, queued_time};
use crate::player::{Choice, SearchName, SearchingPlayer};
use crate::results::{Folder, Identity, ScalingRow, SimulatedRow};
use crate::search::{Limits, Scheme};

/// The longest that a configuration is run for before each timing.
const WARM_UP: Duration = Duration::from_millis(200);

/// One player's search with one scheme and thread count, to one depth or node limit.
pub struct Configuration {
    pub game: GameId,
    pub name: String,
    pub search: SearchName,
    pub scheme: OrEngine<Scheme>,
    pub player: PlayerConfig,
    pub identity: Arc<Identity>,
    pub seed: u64,
    /// What `cpu_percent` is a share of.
    pub cores: usize,
}

/// A search to carry out, which gives a row of type `R`.
#[derive(Clone)]
pub struct SearchTask<R> {
    pub configuration: Arc<Configuration>,
    pub position: Arc<str>,
    /// Which timing of this search it is, from 1.
    pub repeat: u32,
    pub row: PhantomData<R>,
}

/// What tells one search of an experiment from all others.
#[derive(PartialEq, Eq, Hash)]
pub struct SearchKey {
    game: GameId,
    player: String,
    search: SearchName,
    depth: Option<u8>,
    scheme: OrEngine<Scheme>,
    threads: usize,
    position: String,
    repeat: u32,
}

impl SearchKey {
    /// The search that `row` is the timing of.
    pub fn of(row: &ScalingRow) -> Self {
        Self {
            game: row.game,
            player: row.player.clone(),
            search: row.search,
            depth: row.depth,
            scheme: row.parallel,
            threads: row.threads,
            position: row.position.clone(),
            repeat: row.repeat,
        }
    }
}

impl<R> SearchTask<R> {
    pub fn key(&self) -> SearchKey {
        let Configuration { game, name, search, scheme, player, .. } = &*self.configuration;
        SearchKey {
            game: *game,
            player: name.clone(),
            search: *search,
            depth: player.budget().depth,
            scheme: *scheme,
            threads: player.threads(),
            position: self.position.to_string(),
            repeat: self.repeat,
        }
    }

    fn row_of(&self, choice: Choice) -> ScalingRow {
        let Configuration { game, name, search, scheme, player, cores, .. } = &*self.configuration;
        let threads = player.threads();
        // Others' threads may spin, so the time in which they were ready to run is not busy time.
        let busy = choice.busy.filter(|_| player.search().is_some());
        ScalingRow {
            game: *game,
            player: name.clone(),
            search: *search,
            depth: player.budget().depth,
            parallel: *scheme,
            threads,
            position: self.position.to_string(),
            repeat: self.repeat,
            turn: choice.turn,
            value: choice.value,
            nodes: choice.nodes,
            wall_ms: millis(choice.wall),
            cpu_ms: choice.cpu.map(millis),
            cpu_percent: percent(choice.cpu, choice.wall, *cores),
            busy_percent: percent(busy, choice.wall, threads),
            critical_nodes: choice.critical_nodes,
            lost_ms: None,
        }
    }
}

/// The row of a search, which says how the search is carried out.
pub trait SearchRow: Logged + Clone {
    /// What the progress display counts.
    const UNITS: &'static str;

    /// The schemes and thread counts to run `search` with, the serial baseline first.
    fn schemes(scaling: &Scaling, search: SearchName) -> Vec<(OrEngine<Scheme>, usize)>;

    /// How often each search is carried out.
    fn repeats(scaling: &Scaling) -> u32;

    /// Carries out the search, with an empty table.
    fn search(task: &SearchTask<Self>, job: &mut Job<'_>) -> Result<Self>;

    /// The row in the columns of a timed search.
    fn timing(&self) -> Cow<'_, ScalingRow>;
}

impl<R: SearchRow> Task for SearchTask<R> {
    type Outcome = R;

    fn attempt(&self, job: &mut Job<'_>, is_last_try: bool) -> Result<Attempted<R>> {
        self.configuration.identity.check()?;
        let watch = PauseWatch::start();
        let row = R::search(self, job);
        self.configuration.identity.check()?;
        let may_try_again = !is_last_try && !job.halt.is_requested();
        let is_spoiled = match &row {
            Ok(row) => !row.timing().had_its_cores(),
            Err(_) => watch.saw_pause(),
        };
        if !(is_spoiled && may_try_again) {
            return row.map(Attempted::Done);
        }
        Ok(Attempted::Disturbed(if watch.saw_pause() {
            "plybench was paused during a search, so it is timed again".into()
        } else {
            "other work on this machine is holding cores; searches that it slows are timed again"
                .into()
        }))
    }
}

impl Logged for ScalingRow {
    type Detail = Self;

    fn stored(folder: &Folder) -> Result<(impl Iterator<Item = Result<Self>>, WholeEntries)> {
        Ok((folder.scaling()?, WholeEntries::all()))
    }
}

impl SearchRow for ScalingRow {
    const UNITS: &'static str = "searches";

    fn schemes(scaling: &Scaling, search: SearchName) -> Vec<(OrEngine<Scheme>, usize)> {
        scaling.configurations(search)
    }

    fn repeats(scaling: &Scaling) -> u32 {
        scaling.repeats
    }

    fn search(task: &SearchTask<Self>, job: &mut Job<'_>) -> Result<Self> {
        let Configuration { game, player, seed, cores, .. } = &*task.configuration;
        let seat = &mut job.seats[0];
        seat.begin(*game, &warm_up(player), *seed)?;
        seat.choose_at(*game, &task.position)?;

        seat.begin(*game, player, *seed)?;
        let watch = PauseWatch::start();
        let queued_before = queued_time();
        let mut choice = seat.choose_at(*game, &task.position)?;
        if let PlayerConfig::Own(_) = player {
            // The player has measured its workers, but not this thread, which would slow its games.
            let queued = queued_time().zip(queued_before).map(|(after, before)| after - before);
            choice.busy = choice.busy.zip(queued).map(|(busy, queued)| busy + queued);
        }
        let paused = watch.saw_pause().then(|| watch.time_lost() * player.threads() as u32);
        // Threads beyond the cores wait for each other, which is not the machine's doing.
        let allowed = player.engine().and_then(|settings| settings.engine.limits.cores);
        let cores = allowed.unwrap_or(*cores).min(*cores);
        let wanted = choice.busy.map(|busy| busy.min(choice.wall * cores as u32));
        let kept_waiting = wanted.zip(choice.cpu).map(|(wanted, cpu)| wanted.saturating_sub(cpu));
        Ok(Self { lost_ms: paused.max(kept_waiting).map(millis), ..task.row_of(choice) })
    }

    fn timing(&self) -> Cow<'_, ScalingRow> {
        Cow::Borrowed(self)
    }
}

/// The untimed search before a timed one. A core that was idle is slow for a while, and without
/// this a serial search would always start on a warm core, and a parallel one on cold ones.
fn warm_up(player: &PlayerConfig) -> PlayerConfig {
    let mut player = player.clone();
    match &mut player {
        PlayerConfig::Search(settings) | PlayerConfig::Own(settings) => {
            settings.budget.movetime = Some(WARM_UP);
        }
        // An engine that knows no `movetime` must not forfeit for it.
        PlayerConfig::Engine(settings) => {
            let depth = &mut settings.budget.depth;
            *depth = depth.map(|depth| depth.saturating_sub(1).max(1));
        }
        _ => {}
    }
    player
}

impl Logged for SimulatedRow {
    type Detail = Self;

    fn stored(folder: &Folder) -> Result<(impl Iterator<Item = Result<Self>>, WholeEntries)> {
        Ok((folder.simulated()?, WholeEntries::all()))
    }
}

impl SearchRow for SimulatedRow {
    const UNITS: &'static str = "simulated searches";

    fn schemes(scaling: &Scaling, search: SearchName) -> Vec<(OrEngine<Scheme>, usize)> {
        scaling.simulated_configurations(search)
    }

    /// A simulation would repeat exactly.
    fn repeats(_: &Scaling) -> u32 {
        1
    }

    fn search(task: &SearchTask<Self>, job: &mut Job<'_>) -> Result<Self> {
        let Configuration { game, name, search, scheme, player, seed, .. } = &*task.configuration;
        let Some(mut settings) = player.search().cloned() else {
            return Err(Error::Failure(format!("`{name}` has no search to simulate")));
        };
        settings.method.simulate = true;
        let limits = Limits { nodes_are_shared: true, ..settings.budget.limits() };
        let position = game.parse(&task.position).map_err(Error::Failure)?;
        let mut searching = SearchingPlayer::new(&settings, *seed, job.halt.clone())?;
        let choice = searching.choose_within(&*position, limits)?;
        // A search that was cut short is not the one that was asked for.
        let time = choice.simulated.filter(|_| !job.halt.is_requested());
        let time = time.ok_or(Error::Interrupted)?;
        Ok(Self {
            game: *game,
            player: name.clone(),
            search: *search,
            depth: settings.budget.depth,
            parallel: *scheme,
            cores: player.threads(),
            position: task.position.to_string(),
            turn: choice.turn,
            value: choice.value,
            nodes: choice.nodes,
            simulated_ms: millis(time.elapsed),
            busy_percent: percent(Some(time.busy), time.elapsed, player.threads()),
        })
    }

    fn timing(&self) -> Cow<'_, ScalingRow> {
        Cow::Owned(self.as_timing())
    }
}
