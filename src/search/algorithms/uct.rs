//! Monte Carlo tree search with upper confidence bounds.

use rand::RngExt;

use super::chance::total_weight;
use crate::random::Generator;
use crate::search::method::Scheme;
use crate::search::node::SearchResult;
use crate::search::parallel::tree::{UctNode, UctTree};
use crate::search::tree::Tree;
use crate::search::value::{Branch, Score, Value};
use crate::search::worker::Worker;

/// The value of a certain win. A result's value is the mean result on this scale.
pub const UCT_WIN: Value = 10_000;

/// A leaf gets children on this visit, which keeps the tree small.
const EXPANSION_VISIT: u32 = 4;
/// The memory of all threads' trees together; a full tree goes on with playouts alone.
pub const MAX_BYTES: usize = 512 << 20;
/// A tree's counters hold this many playouts, and those in progress.
const MAX_PLAYOUTS: u32 = 2_000_000_000;

/// What one thread's playouts came to.
pub struct RootStats {
    /// For each root branch, its visits and its wins minus losses.
    branches: Vec<(Branch, i64, i64)>,
    depth: u8,
}

impl<T: Tree> Worker<'_, T> {
    /// Runs playouts from the root of `nodes` until a limit is reached.
    pub fn uct(&mut self, nodes: &UctTree, generator: &mut Generator) -> RootStats {
        let control = &self.shared.control;
        let max_depth = control.limits.depth.map_or(usize::MAX, usize::from);
        let is_shared = self.shared.method.scheme == Scheme::Tree;
        let root = self.tree.clone();
        let children = nodes.node(0).children();
        let branches = children.clone().map(|index| (nodes.node(index).branch(), 0, 0)).collect();
        let mut stats = RootStats { branches, depth: 0 };
        let mut path = Vec::new();
        control.arm();
        loop {
            path.clear();
            let nodes_before = self.nodes;
            let mut current = nodes.node(0);
            let playouts = current.begin_playout();
            let mut visits = playouts;
            let mut turns = 0;
            while let Some(index) = self.next_child(nodes, current, visits, generator) {
                turns += usize::from(!self.tree.is_roll());
                current = nodes.node(index);
                visits = current.begin_playout();
                self.tree.play(current.branch());
                path.push((index, self.tree.moves_again()));
            }
            let has_room = !nodes.is_full() && turns < max_depth;
            if visits + 1 >= EXPANSION_VISIT && has_room && self.tree.terminal_value().is_none() {
                self.stack.clear();
                self.tree.candidates(&mut self.stack);
                self.stack.sort_unstable_by(|left, right| right.cmp(left));
                nodes.expand(current, &self.stack);
            }
            let mut result = self.play_out(generator);
            self.nodes += path.len() as u64;
            self.core.charge_nodes(self.nodes, self.nodes - nodes_before);
            if is_shared {
                // Each node of the path is written on the way down and on the way up.
                self.core.charge_transfers(2 * (1 + path.len() as u64));
            }
            for &(index, moves_again) in path.iter().rev() {
                result = if moves_again { result } else { -result };
                nodes.node(index).end_playout(result);
            }
            let (_, visits, net) = &mut stats.branches[path[0].0 - children.start];
            *visits += 1;
            *net += i64::from(result);
            stats.depth = stats.depth.max(u8::try_from(turns).unwrap_or(u8::MAX));
            self.tree.clone_from(&root);
            self.check_limits();
            if control.is_halted() || playouts >= MAX_PLAYOUTS {
                return stats;
            }
        }
    }

    /// The child of `parent` that a playout takes, if it has children. Its position is on the board.
    fn next_child(
        &mut self,
        nodes: &UctTree,
        parent: &UctNode,
        visits: u32,
        generator: &mut Generator,
    ) -> Option<usize> {
        let mut children = parent.children();
        if !children.is_empty() && self.tree.is_roll() {
            let outcome = self.random_branch(generator);
            return children.find(|&index| nodes.node(index).branch() == outcome);
        }
        select_child(nodes, parent, visits, self.shared.method.exploration)
    }

    /// Plays random candidates to the end, or until the evaluation is to decide: 1, 0 or -1 for the
    /// side to move now.
    fn play_out(&mut self, generator: &mut Generator) -> i32 {
        let mut sign = 1;
        let mut turns = 0;
        loop {
            if let Some(value) = self.tree.terminal_value() {
                return sign * value.signum();
            }
            if self.shared.method.playout_turns == Some(turns) {
                return sign * self.tree.evaluate().signum();
            }
            turns += u32::from(!self.tree.is_roll());
            let branch = self.random_branch(generator);
            self.tree.play(branch);
            self.nodes += 1;
            sign = if self.tree.moves_again() { sign } else { -sign };
        }
    }

    /// Any candidate with equal chances, or a roll's outcome by its weight.
    #[inline]
    fn random_branch(&mut self, generator: &mut Generator) -> Branch {
        self.stack.clear();
        self.tree.candidates(&mut self.stack);
        if !self.tree.is_roll() {
            return self.stack[generator.random_range(0..self.stack.len() as u32) as usize]
                .branch();
        }
        let mut left = generator.random_range(0..total_weight(&self.stack));
        let drawn = self.stack.iter().find(|outcome| {
            left -= i64::from(outcome.priority());
            left < 0
        });
        drawn.expect("the weights add up to more than was drawn").branch()
    }
}

/// The first child not yet visited, or else the one with the highest upper confidence bound.
fn select_child(nodes: &UctTree, parent: &UctNode, visits: u32, exploration: f64) -> Option<usize> {
    // Not the system's logarithm, whose last bit differs between platforms.
    let log_visits = libm::log(visits.max(1).into());
    let mut best = None;
    let mut best_bound = f64::NEG_INFINITY;
    for index in parent.children() {
        let child = nodes.node(index);
        let visits = f64::from(child.visits());
        if visits == 0.0 {
            return Some(index);
        }
        let mean = f64::from(child.wins_minus_losses()) / visits;
        let bound = mean + exploration * (log_visits / visits).sqrt();
        if bound > best_bound {
            best = Some(index);
            best_bound = bound;
        }
    }
    best
}

/// The branch that all threads together visited most.
pub fn most_visited(threads: &[&RootStats]) -> Option<SearchResult> {
    let totals = |index: usize| {
        let counts = threads.iter().map(|stats| stats.branches[index]);
        counts.fold((0, 0), |sums, (_, visits, net)| (sums.0 + visits, sums.1 + net))
    };
    let branches = &threads.first()?.branches;
    let best = (0..branches.len()).rev().max_by_key(|&index| totals(index))?;
    let (visits, net) = totals(best);
    Some(SearchResult {
        branch: branches[best].0,
        score: Score::estimate((net * i64::from(UCT_WIN) / visits) as Value),
        depth: threads.iter().map(|stats| stats.depth).max()?,
    })
}
