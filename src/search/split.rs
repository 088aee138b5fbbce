//! Sharing a node's branches among threads.
//!
//! A worker lays each node that may be shared on its own desk, and goes on searching it. A worker
//! with nothing to do takes branches from the deepest node on any desk, or else asks for one.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{hint, mem, thread};

use super::desk::{Assignment, Split};
use super::method::Scheme;
use super::node::Node;
use super::tree::{Candidate, Score, Tree};
use super::worker::Worker;

/// An idle worker spins, then yields its core, and after this long sleeps between looks.
const PATIENCE: Duration = Duration::from_millis(2);
const SPIN_TIME: Duration = Duration::from_micros(20);
const NAP: Duration = Duration::from_micros(100);

impl<T: Tree> Worker<'_, T> {
    /// Whether to offer the rest of `node`. The smallest nodes are many, and wanted only when all
    /// others are taken, so they wait to be asked for. A lone worker offers them all, since that
    /// measures the critical path.
    #[inline]
    pub fn shares(&self, node: &Node) -> bool {
        let desks = &self.shared.desks;
        node.depth >= self.split_depth
            && (node.depth > self.split_depth || desks.len() == 1 || desks[self.id].0.is_asked())
    }

    /// Searches `candidates` of `node` together with whoever is idle.
    #[inline(never)]
    pub fn share(&mut self, node: &mut Node, candidates: Vec<Candidate>) -> Option<()> {
        let split =
            Arc::new(Split::new(self.tree.clone(), *node, candidates, self.assignment.clone()));
        let desk = &self.shared.desks[self.id].0;
        desk.offer(&split);
        self.take_branches(&split);
        desk.withdraw();

        // The owner helps only below its own node, so it is free as soon as that is done.
        self.help(Some(&split));
        // Asked first, since a node that is not done may still change.
        let is_done = split.is_done();
        *node = split.state().0;
        is_done.then_some(())
    }

    /// Whether a branch begins again when a brother raises alpha. A search against too low an alpha
    /// is the main cause of extra nodes, but only a table keeps what was done of it.
    fn restarts(&self) -> bool {
        self.shared.method.scheme == Scheme::Ybw && self.shared.table.is_some()
    }

    /// Searches branches of `split`, whose position is on this worker's board, until none is left.
    fn take_branches(&mut self, split: &Arc<Split<T>>) {
        let outer = self.assignment.replace(Assignment { split: Arc::clone(split), round: 0 });
        let (mut total_path, mut longest_path) = (0, 0);
        while let Some(candidate) = split.take() {
            let path_before = self.nodes - self.parallel_nodes;
            let Some(score) = self.score_shared_branch(split, candidate) else { break };
            let path = self.nodes - self.parallel_nodes - path_before;
            (total_path, longest_path) = (total_path + path, longest_path.max(path));

            if split.record(candidate, score, self.restarts()) {
                self.shared.control.announce();
            }
            self.help_leading_rivals(split);
        }
        self.parallel_nodes += total_path - longest_path;
        self.assignment = outer;
    }

    /// Leaves `split` for as long as a node elsewhere is better finished first.
    fn help_leading_rivals(&mut self, split: &Split<T>) {
        while let Some(rival) = self.leading_rival(split) {
            let outer = mem::replace(&mut self.detour_depth, rival.depth);
            self.join(&rival);
            self.detour_depth = outer;
        }
    }

    /// Searches one branch, as often as it has to begin again; `None` if it is needless.
    fn score_shared_branch(&mut self, split: &Split<T>, candidate: Candidate) -> Option<Score> {
        loop {
            let (node, round) = split.state();
            // Not `is_cancelled`: a round that has ended since is a reason to go on, not to stop.
            if self.shared.control.is_halted() || split.is_moot() {
                return None;
            }
            self.assignment.as_mut()?.round = round;
            if let Some(score) = self.score_branch(&node, candidate) {
                return Some(score);
            }
        }
    }

    /// Another worker's node that [leads](Split::leads) `split`, and is worth a detour.
    fn leading_rival(&self, split: &Split<T>) -> Option<Arc<Split<T>>> {
        let depths = if T::RANKS_WELL {
            // Later branches are seldom best, so only a close race to raise alpha is worth it.
            split.parent().filter(|it| it.is_open && it.depth == split.depth + 1)?;
            split.depth..=split.depth
        } else {
            T::SPLIT_DEPTH + 2..=u8::MAX
        };
        let desks = &self.shared.desks;
        if desks.len() == 1 || !self.restarts() || !split.has_work() {
            return None;
        }
        // One desk at a time, so that a look costs the same on any number of threads.
        let step = 1 + self.nodes as usize % (desks.len() - 1);
        desks[(self.id + step) % desks.len()].0.find(|rival| {
            depths.contains(&rival.depth) && rival.depth < self.detour_depth && rival.leads(split)
        })
    }

    /// Searches other workers' branches: until `awaited` is done, or else until the search ends.
    pub fn help(&mut self, awaited: Option<&Split<T>>) {
        let is_over = |worker: &Self| awaited.is_some_and(Split::is_done) || worker.is_cancelled();
        let is_wanted = |split: &Split<T>| awaited.is_none_or(|awaited| split.is_below(awaited));
        while !is_over(self) {
            let idle_since = Instant::now();
            let mut seen_offers = None;
            let found = loop {
                let offers: usize = self.shared.desks.iter().map(|desk| desk.0.offers()).sum();
                if seen_offers.replace(offers) != Some(offers)
                    && let Some(split) = self.find_work(is_wanted)
                {
                    break Some(split);
                }
                if is_over(self) {
                    break None;
                }
                self.shared.desks.iter().for_each(|desk| desk.0.ask());
                pause(idle_since.elapsed());
            };
            self.idle += idle_since.elapsed();
            if let Some(split) = found {
                self.join(&split);
            }
        }
    }

    /// Takes branches of another worker's node.
    fn join(&mut self, split: &Arc<Split<T>>) {
        let own_tree = mem::replace(&mut self.tree, split.tree.clone());
        self.take_branches(split);
        self.tree = own_tree;
    }

    /// The deepest node on another worker's desk that is wanted and has branches left.
    fn find_work(&self, is_wanted: impl Fn(&Split<T>) -> bool) -> Option<Arc<Split<T>>> {
        // Starting from a neighbour spreads the workers over equally deep nodes.
        let desks = &self.shared.desks;
        (1..desks.len())
            .filter_map(|step| desks[(self.id + step) % desks.len()].0.find(&is_wanted))
            .max_by_key(|split| split.depth)
    }
}

fn pause(waited: Duration) {
    if waited < SPIN_TIME {
        hint::spin_loop();
    } else if waited < PATIENCE {
        thread::yield_now();
    } else {
        thread::sleep(NAP);
    }
}
