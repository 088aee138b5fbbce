//! Elo, ratings, sequential tests and speed-up, as pure functions of counts and times.

mod estimate;
mod fit;
mod matrix;
mod means;
mod outcomes;
mod ratings;
mod sample;
#[cfg(test)]
mod simulations;
mod speedup;
mod sprt;
mod spsa;

pub use estimate::{Estimate, elo_of};
pub use fit::RatedGame;
pub use means::{Mean, grouped_mean, positive_mean};
pub use outcomes::{Lead, Outcomes};
pub use ratings::{MAX_RATED_PLAYERS, Ratings, Scale};
pub use speedup::{Timings, count_outliers, geometric_mean, median, speedup};
pub use sprt::{Model, Sprt, Verdict};
pub use spsa::{FEW_STEPS, Parameter, Perturbation, damped_steps, damping};
