//! The algorithms and parallel schemes to choose from.

use crate::named::named_enum;

named_enum! {
    /// How the tree is searched.
    pub enum Algorithm as "search" {
        /// Every branch, with no pruning: the reference for the others.
        Minimax = "minimax",
        /// Alpha-beta pruning, with no table.
        AlphaBeta = "alphabeta",
        /// Principal variation search with iterative deepening and a transposition table.
        Pvs = "pvs",
        /// Null-window searches that converge on the value, with iterative deepening and a table.
        Mtdf = "mtdf",
        /// Monte Carlo tree search. It needs a node or time limit.
        Uct = "uct",
    }
}

named_enum! {
    /// How the work is shared among threads.
    pub enum Scheme as "parallel scheme" {
        /// One thread, with no parallel code.
        Serial = "serial",
        /// Each root branch is a task on its own copy of the board.
        Root = "root",
        /// Young brothers wait: a node is shared once its first branch is searched.
        Ybw = "ybw",
        /// Every thread searches the whole tree, and they share only the table.
        Lazy = "lazy",
        /// Every thread searches the whole tree, and puts off the branches that another is in.
        Abdada = "abdada",
        /// All threads grow one UCT tree, with virtual loss.
        Tree = "tree",
    }
}

impl Algorithm {
    /// Whether the algorithm has a table, without which `hash_mb` and `selective` mean nothing.
    pub fn uses_table(self) -> bool {
        matches!(self, Self::Pvs | Self::Mtdf)
    }

    /// Whether the algorithm can run under `scheme`.
    pub fn supports(self, scheme: Scheme) -> bool {
        match scheme {
            Scheme::Serial => true,
            Scheme::Root => true,
            Scheme::Ybw => self != Self::Uct,
            Scheme::Lazy | Scheme::Abdada => self.uses_table(),
            Scheme::Tree => self == Self::Uct,
        }
    }

    /// The scheme that the algorithm uses on several threads unless told otherwise.
    pub fn default_scheme(self) -> Scheme {
        if self == Self::Uct { Scheme::Root } else { Scheme::Ybw }
    }
}

/// Everything about a search but the position and the limits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Method {
    /// The algorithm.
    pub algorithm: Algorithm,
    /// The parallel scheme.
    pub scheme: Scheme,
    /// Threads, the caller's included.
    pub threads: usize,
    /// The transposition table's size in MiB; 0 for none.
    pub hash_mb: usize,
    /// Whether to do whatever adds strength but departs from minimax's tree.
    pub selective: bool,
    /// Whether the threads are simulated cores.
    pub simulate: bool,
    /// Whether the most promising branches go first, and not those that the game lists first.
    pub ordering: bool,
    /// Whether the ordering learns from cut-offs.
    pub history: bool,
    /// Whether shallower searches lead up to a fixed depth. Under other limits they always do.
    pub deepening: bool,
    /// Whether noisy turns are followed beyond the depth.
    pub quiescence: bool,
    /// UCB1's constant, for results from -1 to 1.
    pub exploration: f64,
    /// The turns after which the evaluation decides a playout, if it is not played to the end.
    pub playout_turns: Option<u32>,
}

// `exploration` is finite.
impl Eq for Method {}

impl Method {
    /// The method of a player that sets only a depth.
    pub const DEFAULT: Self = Self {
        algorithm: Algorithm::Pvs,
        scheme: Scheme::Serial,
        threads: 1,
        hash_mb: 16,
        selective: false,
        simulate: false,
        ordering: true,
        history: true,
        deepening: true,
        quiescence: true,
        exploration: 1.0,
        playout_turns: None,
    };

    /// Whether a depth-limited search must return plain minimax's value and turn.
    pub fn equals_minimax(&self) -> bool {
        let is_exact = self.algorithm != Algorithm::Uct;
        is_exact && !self.selective && self.scheme != Scheme::Lazy
    }
}
