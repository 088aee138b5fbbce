//! Elo, ratings, sequential tests and speed-up, as pure functions of counts and times.

mod outcomes;
mod sprt;

pub use outcomes::{Estimate, Outcomes};
pub use sprt::{Model, Sprt, Verdict};

/// The half-width of a 95% interval, in standard errors.
const Z_95: f64 = 1.959_963_984_540_054;

/// Elo points in one unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
