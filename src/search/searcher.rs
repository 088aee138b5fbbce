//! Runs searches on a lasting table and lasting threads, and measures them.

use std::sync::Mutex;
use std::time::Duration;

use super::algorithms::uct::{self, RootStats, most_visited};
use super::budget::NodeBudget;
use super::control::{Control, HaltOnDrop};
use super::cores::{Cores, Finished};
use super::history::{History, Scores};
use super::hooks::Hooks;
use super::limits::{Limits, SearchCost, SimulatedTime, Stop};
use super::method::{Algorithm, Method, Scheme};
use super::node::SearchResult;
use super::parallel::tree::UctTree;
use super::root::{Root, root_candidates};
use super::table::Table;
use super::tree::Tree;
use super::worker::{Shared, Worker};
use crate::error::{Error, Result};
use crate::random::generator;

/// What to search for.
#[derive(Debug, Clone, Copy)]
pub struct Task<'a> {
    /// When to stop.
    pub limits: Limits,
    /// The branches to choose among.
    pub root: Root<'a>,
    /// The seed of UCT's playouts.
    pub seed: u64,
}

/// A table and threads, kept from search to search.
pub struct Searcher {
    method: Method,
    hooks: Hooks,
    stop: Stop,
    table: Option<Table>,
    cores: Cores,
    history: Box<Mutex<Scores>>,
}

impl Searcher {
    /// A searcher with an empty table, whose searches `stop` can end.
    pub fn new(method: Method, stop: Stop) -> Result<Self> {
        let cores = Cores::new(1, false)?;
        let history = Box::new(Mutex::new(Scores::ZERO));
        let mut searcher =
            Self { method, hooks: Hooks::default(), stop, table: None, cores, history };
        searcher.reset(method)?;
        Ok(searcher)
    }

    /// Makes the searcher as good as new for `method`, reusing the memory and threads that fit.
    pub fn reset(&mut self, mut method: Method) -> Result<()> {
        if method.scheme == Scheme::Serial {
            method.threads = 1;
        }
        self.method = method;
        let megabytes = if method.algorithm.uses_table() { method.hash_mb } else { 0 };
        self.table.take_if(|table| table.megabytes() != megabytes);
        match &mut self.table {
            Some(table) => table.clear(),
            None if megabytes == 0 => {}
            None => {
                self.table = Some(Table::new(megabytes).map_err(|cause| {
                    Error::Failure(format!("cannot get {megabytes} MiB for `hash_mb`: {cause}"))
                })?);
            }
        }
        if (self.cores.count(), self.cores.is_simulated()) != (method.threads, method.simulate) {
            self.cores = Cores::new(method.threads, method.simulate)?;
        }
        *self.history = Mutex::new(Scores::ZERO);
        Ok(())
    }

    /// Adds `hooks` to every search from now on, in place of those that were set before.
    pub fn set_hooks(&mut self, hooks: Hooks) {
        self.hooks = hooks;
    }

    /// Lets `budget` use this searcher's threads, if more threads get more done within a turn's
    /// `limits`. Under other limits a search on one thread keeps games repeatable.
    pub fn lend_threads<'a>(&'a self, budget: NodeBudget<'a>, limits: Limits) -> NodeBudget<'a> {
        let gains = limits.time.is_some() || (self.method.simulate && limits.nodes.is_some());
        if gains { budget.on(&self.cores) } else { budget }
    }

    /// Searches a position whose game is not over. It fails only if stopped before it has a turn.
    pub fn search<T: Tree>(&mut self, tree: &T, task: Task) -> Result<(SearchResult, SearchCost)> {
        let method = self.method;
        let control = Control::new(task.limits, &self.stop);
        if let Some(table) = &mut self.table {
            table.begin_search(method.selective);
        }
        let game_hooks = if method.selective { tree.selective_hooks() } else { Hooks::default() };
        let hooks = self.hooks.clone().then(game_hooks);
        let shared = Shared::new(method, hooks, control, self.table.as_ref());
        let candidates = root_candidates(&mut tree.clone(), task.root);
        let uct_tree = |trees: usize| UctTree::new(&candidates, uct::MAX_BYTES / trees);
        let shared_tree = (method.scheme == Scheme::Tree).then(|| uct_tree(1));

        let threads = self.cores.run(T::WORK_TIMES, |core| {
            let history = History::new(&self.history, method.threads);
            let mut worker = Worker::new(core, &shared, tree.clone(), history);
            let _halt = HaltOnDrop(&shared.control);
            let mut result = None;
            let mut root_stats = None;
            if method.algorithm == Algorithm::Uct {
                let generator = &mut generator(&[task.seed, core.id as u64]);
                root_stats = Some(match &shared_tree {
                    Some(nodes) => worker.uct(nodes, generator),
                    None => worker.uct(&uct_tree(method.threads), generator),
                });
            } else if core.id == 0 || method.scheme == Scheme::Abdada {
                result = worker.deepen(candidates.clone());
            } else {
                if method.scheme == Scheme::Lazy {
                    worker.deepen(candidates.clone());
                }
                worker.take_branches(None);
            }
            if core.id == 0 {
                worker.history.keep();
            }
            core.charge_nodes(worker.nodes, 0);
            let Worker { nodes, parallel_nodes, idle, .. } = worker;
            ThreadResult { result, root_stats, nodes, parallel_nodes, idle }
        });
        Ok((best_result(&threads).ok_or(Error::Interrupted)?, cost(method, &threads)))
    }
}

/// What one thread found, and its counts.
struct ThreadResult {
    result: Option<SearchResult>,
    root_stats: Option<RootStats>,
    nodes: u64,
    parallel_nodes: u64,
    idle: Duration,
}

/// The deepest result. Only under `abdada` does more than one thread have one.
fn best_result(threads: &[Finished<ThreadResult>]) -> Option<SearchResult> {
    let threads = || threads.iter().map(|thread| &thread.result);
    let results = threads().filter_map(|thread| thread.result);
    let deepest = results.rev().max_by_key(|result| (!result.score.is_estimate, result.depth));
    deepest.or_else(|| {
        let stats: Vec<_> = threads().filter_map(|thread| thread.root_stats.as_ref()).collect();
        most_visited(&stats)
    })
}

fn cost(method: Method, threads: &[Finished<ThreadResult>]) -> SearchCost {
    let busy = |thread: &Finished<ThreadResult>| {
        (thread.ended - thread.began).saturating_sub(thread.result.idle)
    };
    let first = &threads[0].result;
    let helpers = &threads[1..];
    let splits =
        matches!(method.scheme, Scheme::Root | Scheme::Ybw) && method.algorithm != Algorithm::Uct;
    let counts = SearchCost {
        nodes: threads.iter().map(|thread| thread.result.nodes).sum(),
        critical_nodes: (splits && helpers.is_empty()).then(|| first.nodes - first.parallel_nodes),
        ..SearchCost::default()
    };
    if method.simulate {
        let elapsed = threads.iter().map(|thread| thread.ended).max().unwrap_or_default();
        let busy = threads.iter().map(busy).sum();
        return SearchCost { simulated: Some(SimulatedTime { elapsed, busy }), ..counts };
    }
    SearchCost {
        helper_cpu: helpers.iter().map(|thread| thread.helper_cpu).sum(),
        helper_busy: helpers.iter().map(busy).sum(),
        waited: first.idle,
        ..counts
    }
}
