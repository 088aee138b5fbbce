//! Game-tree search, written once for any game.

// `tests/memory_order` compiles the files that use this with loom's types in its place.
use std::sync;

// Each module uses only those declared above it.
mod limits;
mod method;
mod value;

mod hooks;

mod frontier;
mod tree;

mod history;
mod pessimistic;
mod root;
mod shape;
mod simulation;
mod table;

mod cores;
mod node;

mod budget;
mod control;

// The recursion: a worker's methods are spread over the algorithms and the schemes.
mod algorithms;
mod parallel;
mod worker;

mod searcher;
#[cfg(test)]
mod tests;

pub use algorithms::uct::UCT_WIN;
pub use budget::NodeBudget;
pub use frontier::Frontier;
pub use hooks::{Explorer, Hooks, Progress};
pub use limits::{Limits, MAX_DEPTH, SearchCost, SimulatedTime, Stop};
pub use method::{Algorithm, Method, Scheme};
pub use node::SearchResult;
pub use pessimistic::PessimisticTree;
pub use root::Root;
pub use searcher::{Searcher, Task};
pub use simulation::MAX_SIMULATED_CORES;
pub use tree::{BestLeaf, Preview, Tree, WorkTimes};
pub use value::{Branch, Candidate, DECISIVE, INFINITE, MAX_EVALUATION, Score, Value};
