//! Game-tree search, written once for any game.

mod allowance;
mod control;
mod deepen;
mod desk;
mod history;
mod limits;
mod method;
mod node;
mod ordering;
mod proof;
mod searcher;
mod selective;
mod split;
mod standing;
mod table;
mod tree;
mod uct;
mod worker;

pub use allowance::Allowance;
pub use deepen::Verdict;
pub use limits::{Limits, MAX_DEPTH, Stop};
pub use method::{Algorithm, Method, Scheme};
pub use proof::Doubter;
pub use searcher::{Effort, Searcher, Task};
pub use standing::Root;
pub use tree::{
    BestLeaf, Branch, Candidate, DECISIVE, INFINITE, MAX_EVALUATION, Score, Tree, Value,
};
pub use uct::UCT_WIN;
