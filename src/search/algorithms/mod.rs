//! The search algorithms. The exact ones add methods to the worker, and call each other
//! recursively: `deepening` at the root, `negamax` below it.

mod chance;
mod deepening;
mod hooked;
mod negamax;
pub mod ordering;
mod previews;
mod quiescence;
pub mod uct;
