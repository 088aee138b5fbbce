//! One player in one game, of whichever kind.

use std::path::Path;
use std::time::Duration;

use crate::engine::{Engine, EngineSettings, MAIN};
use crate::player::{Budget, Learning, MAX_THREADS, Settings};
use crate::search::{MAX_SIMULATED_CORES, Scheme};

/// A player's checked keys for one game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PlayerConfig {
    /// One of plybench's searches, which may learn.
    Search(Settings),
    /// A player that a user has written in Rust. Only its style, parameters, threads, limits and
    /// time margin count.
    Own(Settings),
    /// A player that takes any branch.
    Random,
    /// A player that follows the game's solution.
    Perfect,
    /// Another program.
    Engine(EngineSettings),
}

impl PlayerConfig {
    /// The `style` of a player that takes any branch.
    pub const RANDOM: &str = "random";
    /// The `style` of a player that plays from the game's solution.
    pub const PERFECT: &str = "perfect";

    /// The player's keys, if it searches.
    pub fn search(&self) -> Option<&Settings> {
        if let Self::Search(settings) = self { Some(settings) } else { None }
    }

    /// The player's keys, if it searches or is a user's own.
    pub fn settings(&self) -> Option<&Settings> {
        if let Self::Search(settings) | Self::Own(settings) = self { Some(settings) } else { None }
    }

    /// The player's keys, if it is an outside engine.
    pub fn engine(&self) -> Option<&EngineSettings> {
        if let Self::Engine(settings) = self { Some(settings) } else { None }
    }

    /// How the player learns, if it does.
    pub fn learning(&self) -> Option<&Learning> {
        self.search()?.learning.as_ref()
    }

    /// What to call the player when nobody has named it: its style, or its program.
    pub fn default_name(&self) -> String {
        match self {
            Self::Search(settings) | Self::Own(settings) => settings.style.to_string(),
            Self::Random => Self::RANDOM.into(),
            Self::Perfect => Self::PERFECT.into(),
            Self::Engine(settings) => settings.engine.short_name(),
        }
    }

    /// The player's limits.
    pub fn budget(&self) -> Budget {
        match self {
            Self::Search(Settings { budget, .. })
            | Self::Own(Settings { budget, .. })
            | Self::Engine(EngineSettings { budget, .. }) => *budget,
            Self::Random | Self::Perfect => Budget::default(),
        }
    }

    pub(super) fn budget_mut(&mut self) -> Option<&mut Budget> {
        match self {
            Self::Search(Settings { budget, .. })
            | Self::Own(Settings { budget, .. })
            | Self::Engine(EngineSettings { budget, .. }) => Some(budget),
            Self::Random | Self::Perfect => None,
        }
    }

    /// How far the player may overrun its clock before it loses on time.
    pub fn time_margin(&self) -> Duration {
        match self {
            Self::Search(settings) | Self::Own(settings) => settings.time_margin,
            Self::Engine(settings) => settings.time_margin,
            Self::Random | Self::Perfect => Duration::ZERO,
        }
    }

    /// Whether the player's threads are simulated cores.
    pub fn is_simulated(&self) -> bool {
        self.search().is_some_and(|settings| settings.method.simulate)
    }

    /// The threads that the player thinks on.
    pub fn threads(&self) -> usize {
        match self {
            Self::Search(settings) | Self::Own(settings) => settings.method.threads,
            Self::Engine(settings) => settings.threads,
            Self::Random | Self::Perfect => 1,
        }
    }

    /// Whether the player can play from any position, and not only from the start.
    pub fn takes_positions(&self) -> bool {
        self.engine().is_none_or(|settings| settings.engine.protocol.sets_up_positions)
    }

    /// Makes the user's code in the player from its parameters.
    pub(super) fn make_additions(&mut self) -> Result<(), String> {
        match self {
            Self::Search(settings) | Self::Own(settings) => settings.make_additions(),
            _ => Ok(()),
        }
    }

    /// Settles the keys that depend on each other, or returns the key to blame and the cause.
    pub(super) fn reconcile(&mut self) -> Result<(), (&'static str, String)> {
        match self {
            Self::Search(settings) => reconcile_search(settings),
            Self::Engine(settings) => reconcile_engine(settings),
            _ => Ok(()),
        }
    }
}

fn reconcile_search(settings: &mut Settings) -> Result<(), (&'static str, String)> {
    if settings.ignores_style() {
        let cause = format!(
            "`uct` plays its playouts to the end, and so would ignore the `{}` style and any \
             `weights`; set `playout_turns`, or `style = \"neutral\"` and no `weights`",
            settings.style
        );
        return Err(("search", cause));
    }
    let Settings { method, budget, additions, .. } = settings;
    let has_only_depth = *budget == Budget { depth: budget.depth, ..Budget::default() };
    if !method.deepening && !has_only_depth {
        let cause = "`deepening = false` takes no limit but `depth`, since a search that can be cut \
                     short has to deepen";
        return Err(("deepening", cause.into()));
    }
    if let [style, search] = &additions[..]
        && let Some(name) =
            style.params.names().iter().find(|name| search.params.names().contains(name))
    {
        let both = format!("`{}` and `{}`", style.name, search.name);
        return Err(("search", format!("{both} both declare the parameter `{name}`; rename one")));
    }
    if method.threads > 1 && method.scheme == Scheme::Serial {
        method.scheme = method.algorithm.default_scheme();
    }
    if method.simulate && (budget.movetime.is_some() || budget.clock.is_some()) {
        let cause =
            "`simulate` takes no `movetime` or `clock`; set `nodes`, which is for each core";
        return Err(("simulate", cause.into()));
    }
    if method.simulate && method.threads > MAX_SIMULATED_CORES {
        return Err((
            "threads",
            format!("at most {MAX_SIMULATED_CORES} `threads` can be simulated"),
        ));
    }
    Ok(())
}

fn reconcile_engine(settings: &mut EngineSettings) -> Result<(), (&'static str, String)> {
    let protocol = settings.engine.protocol;
    protocol.check_game(settings.game).map_err(|cause| ("protocol", cause))?;
    let most = protocol.max_depth;
    if settings.budget.depth > Some(most) {
        return Err(("depth", format!("the `{protocol}` protocol has no `depth` over {most}")));
    }
    if protocol.has_coarse_time {
        check_coarse_time(settings)?;
    }
    reconcile_submission(&mut settings.engine)?;
    // A threads option becomes the key, so that the rows show the count that the engine has.
    let Engine { options, threads_option, .. } = &mut settings.engine;
    let threads_option = threads_option.as_deref().unwrap_or("threads");
    let sets_threads =
        |name: &str| protocol.carries("threads") && name.eq_ignore_ascii_case(threads_option);
    for (name, value) in options.extract_if(.., |(name, _)| sets_threads(name)) {
        match value.parse() {
            Ok(count @ 1..=MAX_THREADS) if [1, count].contains(&settings.threads) => {
                settings.threads = count;
            }
            _ => return Err(("options", format!("set `threads`, not the option `{name}`"))),
        }
    }
    Ok(())
}

fn reconcile_submission(engine: &mut Engine) -> Result<(), (&'static str, String)> {
    if engine.main.is_some() && engine.submission.is_none() {
        return Err(("main", "`main` applies only to a player with `each` or `submission`".into()));
    }
    if engine.main.is_some() && engine.dir != Path::new(".") {
        return Err(("dir", "a submission runs in the folder of its `main`; drop `dir`".into()));
    }
    if engine.main.is_none() && engine.command.iter().any(|word| word.contains(MAIN)) {
        return Err(("command", format!("`{MAIN}` needs a key such as main = \"main.py\"")));
    }
    // Writing the default out does not make another player.
    let by_default = engine.is_sandboxed_by_default();
    engine.sandbox.take_if(|sandbox| *sandbox == by_default);
    Ok(())
}

/// Refuses time limits that a protocol with one limit in whole seconds would pass on wrongly.
fn check_coarse_time(settings: &EngineSettings) -> Result<(), (&'static str, String)> {
    let protocol = settings.engine.protocol;
    let (key, time) = match (settings.budget.movetime, settings.budget.clock) {
        (Some(_), Some(_)) => {
            let cause =
                format!("the `{protocol}` protocol carries `movetime` or `clock`, not both");
            return Err(("movetime", cause));
        }
        (Some(movetime), None) => ("movetime", movetime),
        (None, Some(clock)) => ("clock", clock.at_start()),
        (None, None) => return Ok(()),
    };
    if time.as_secs() == 0 {
        let cause = format!("the `{protocol}` protocol counts whole seconds, so `{key}` needs one");
        return Err((key, cause));
    }
    Ok(())
}
