//! The trait that a user's own player implements.

use std::any::Any;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::api::Game;
use super::turn::Turn;
use crate::os::{STACK_BYTES, Stopwatch, queued_time};
use crate::search::{Branch, Stop};

/// A player of the game `G`, to add with [`App::player`](crate::App::player).
///
/// A function that takes a position and a [`Context`] is a player already. Implement the trait to
/// keep something from turn to turn: each game is played by a new clone of the added player.
///
/// ```
/// use plybench::{Context, Game, Linja, Player};
///
/// /// Takes the turn after which its opponent's position looks worst.
/// fn greedy(position: &Linja, context: &mut Context) -> u32 {
///     let value_of = |turn| {
///         let mut next = *position;
///         next.play(turn);
///         -next.evaluate(&[0, 1, 2, 3, 4, 8, 12, 20])
///     };
///     let best = position.turns().into_iter().max_by_key(|&turn| value_of(turn)).unwrap();
///     context.set_value(value_of(best));
///     context.set_depth(1);
///     best
/// }
///
/// let turn = greedy.choose(&Linja::start(), &mut Context::default());
/// assert!(Linja::start().turns().into_iter().any(|legal| legal == turn));
/// ```
pub trait Player<G: Game>: Clone + Send + Sync + 'static {
    /// One of the position's [`Game::turns`]; any other turn loses the game. The game is not over.
    fn choose(&mut self, position: &G, context: &mut Context) -> G::Turn;
}

impl<G: Game, F> Player<G> for F
where
    F: FnMut(&G, &mut Context) -> G::Turn + Clone + Send + Sync + 'static,
{
    fn choose(&mut self, position: &G, context: &mut Context) -> G::Turn {
        self(position, context)
    }
}

/// What a [`Player`] is told for one turn, and where it reports on that turn.
///
/// The limits are the player's `depth`, `nodes`, `movetime` and `clock`. With none of those keys
/// the depth is [`Game::DEFAULT_DEPTH`]. Keeping to them is up to the player, but one that overruns
/// `movetime` or its clock by more than `time_margin` loses. The default context, for a test, has
/// no limit and no weights.
///
/// ```
/// let mut context = plybench::Context::default();
/// context.set_nodes(1_000);
/// assert_eq!(context.depth_limit(), None);
/// assert!(!context.should_stop());
/// ```
#[derive(Debug, Default)]
pub struct Context {
    pub(crate) seed: u64,
    pub(crate) weights: Vec<i32>,
    pub(crate) depth_limit: Option<u8>,
    pub(crate) node_limit: Option<u64>,
    /// When the turn began, and how long it should take.
    pub(crate) time_limit: Option<(Instant, Duration)>,
    pub(crate) clock: Option<(Duration, Duration)>,
    pub(crate) turns_to_go: Option<u32>,
    pub(crate) stop: Stop,
    pub(crate) value: Option<f64>,
    pub(crate) depth: Option<u8>,
    pub(crate) threads: usize,
    pub(crate) tally: Tally,
}

/// What a player and its workers have done in one turn.
#[derive(Debug, Default)]
pub struct Tally {
    nodes: AtomicU64,
    has_counted: AtomicBool,
    has_asked_for_threads: AtomicBool,
    /// The CPU time of the threads that were started, and the time that they queued for a core.
    worker_times: Mutex<(Duration, Duration)>,
}

impl Tally {
    /// The nodes that the player has reported, if it has.
    pub fn nodes(&self) -> Option<u64> {
        self.has_counted.load(Relaxed).then(|| self.nodes.load(Relaxed))
    }

    /// Whether the player can have used more than one thread.
    pub fn has_asked_for_threads(&self) -> bool {
        self.has_asked_for_threads.load(Relaxed)
    }

    /// The CPU time of the threads that were started, and the time that they queued for a core.
    pub fn worker_times(&self) -> (Duration, Duration) {
        *self.worker_times.lock()
    }
}

impl Context {
    /// A well-mixed number that is new for each turn and follows from the run's seed. A player
    /// that takes all its chance from it plays the same games again.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A number for each of [`Game::WEIGHTS`]: `neutral`'s, or the player's own `weights`.
    pub fn weights(&self) -> &[i32] {
        &self.weights
    }

    /// The most turns to look ahead.
    pub fn depth_limit(&self) -> Option<u8> {
        self.depth_limit
    }

    /// The most positions to visit.
    pub fn node_limit(&self) -> Option<u64> {
        self.node_limit
    }

    /// The time for this turn: `movetime`, or a share of the clock, whichever is less.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit.map(|(_, limit)| limit)
    }

    /// The time on the player's clock as the turn began, and what the clock gains after it.
    pub fn clock(&self) -> Option<(Duration, Duration)> {
        self.clock
    }

    /// On a clock with periods such as `40/60s`, the player's turns until it gets its base time
    /// again, this one included.
    pub fn turns_to_go(&self) -> Option<u32> {
        self.turns_to_go
    }

    /// Whether to answer now: [`Context::time_limit`] has passed, the reported nodes have reached
    /// [`Context::node_limit`], or [`Context::is_interrupted`].
    pub fn should_stop(&self) -> bool {
        self.is_interrupted()
            || self.tally.nodes().zip(self.node_limit).is_some_and(|(nodes, limit)| nodes >= limit)
            || self.time_limit.is_some_and(|(began, limit)| began.elapsed() >= limit)
    }

    /// Whether a turn is wanted at once, whatever the limits: after Ctrl-C, or a `stop` command.
    pub fn is_interrupted(&self) -> bool {
        self.stop.is_requested()
    }

    /// Reports what the position is worth to the player, in the units of [`Game::evaluate`].
    pub fn set_value(&mut self, value: impl Into<f64>) {
        self.value = Some(value.into()).filter(|value| value.is_finite());
    }

    /// Reports how many turns the player has looked ahead.
    pub fn set_depth(&mut self, depth: u8) {
        self.depth = Some(depth);
    }

    /// Reports how many positions the player has visited in this turn.
    pub fn set_nodes(&mut self, nodes: u64) {
        *self.tally.nodes.get_mut() = nodes;
        *self.tally.has_counted.get_mut() = true;
    }

    /// Adds to the positions that the player has visited in this turn. Workers share the count, so
    /// each should add some hundreds at a time.
    pub fn add_nodes(&self, nodes: u64) {
        self.tally.nodes.fetch_add(nodes, Relaxed);
        self.tally.has_counted.store(true, Relaxed);
    }

    /// The player's `threads`, the calling one included.
    pub fn threads(&self) -> usize {
        self.tally.has_asked_for_threads.store(true, Relaxed);
        self.threads.max(1)
    }

    /// Calls `work` on each of [`Context::threads`] threads at once, with the thread's index, and
    /// returns the answers in that order. Index 0 is the calling thread.
    ///
    /// The CPU time of these workers counts as the player's. That of any other thread that the
    /// player starts does not.
    ///
    /// ```
    /// use plybench::{Context, Game, Linja};
    ///
    /// /// Each worker values its share of the turns.
    /// fn greedy(position: &Linja, context: &mut Context) -> u32 {
    ///     let turns: Vec<u32> = position.turns().into_iter().collect();
    ///     let best_of_each = context.run_workers(|index| {
    ///         let share = turns.iter().skip(index).step_by(context.threads());
    ///         context.add_nodes(share.len() as u64);
    ///         let valued = share.map(|&turn| {
    ///             let mut next = *position;
    ///             next.play(turn);
    ///             (-next.evaluate(&[0, 1, 2, 3, 4, 8, 12, 20]), turn)
    ///         });
    ///         valued.max()
    ///     });
    ///     best_of_each.into_iter().flatten().max().unwrap().1
    /// }
    ///
    /// let turn = greedy(&Linja::start(), &mut Context::default());
    /// assert!(Linja::start().turns().into_iter().any(|legal| legal == turn));
    /// ```
    ///
    /// # Panics
    ///
    /// If `work` does, or if the system cannot start a thread.
    pub fn run_workers<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let measured_work = |index| {
            let stopwatch = Stopwatch::start();
            let answer = work(index);
            let (_, cpu) = stopwatch.read();
            let queued = queued_time().unwrap_or_default();
            let mut times = self.tally.worker_times.lock();
            *times = (times.0 + cpu, times.1 + queued);
            answer
        };
        thread::scope(|scope| {
            let start = |index| {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let worker = builder.spawn_scoped(scope, move || measured_work(index));
                worker.unwrap_or_else(|cause| panic!("cannot start a worker: {cause}"))
            };
            let workers: Vec<_> = (1..self.threads()).map(start).collect();
            let mut answers = vec![work(0)];
            for worker in workers {
                answers.push(worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
            answers
        })
    }
}

/// A [`Player`] of any game, which is given the [`Game`] value of its own.
pub type AnyPlayer = Box<dyn FnMut(&dyn Any, &mut Context) -> Branch + Send>;

/// Makes a player for one game.
pub type NewPlayer = Arc<dyn Fn() -> AnyPlayer + Send + Sync>;

/// What makes clones of `player`.
pub fn clones_of<G: Game>(player: impl Player<G>) -> NewPlayer {
    Arc::new(move || {
        let mut player = player.clone();
        Box::new(move |position, context| {
            let position = position.downcast_ref().expect("a player plays its own game");
            player.choose(position, context).to_bits()
        })
    })
}
