//! The search algorithms. The exact ones add methods to the worker, and call each other
//! recursively: `deepening` at the root, `negamax` below it.

mod deepening;
mod negamax;
mod ordering;
pub mod uct;
