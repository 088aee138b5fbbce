//! Players that learn which built-in player their opponent resembles, and play against that.
//!
//! An opponent's turn becomes an observation of which guesses predicted it. Observations move a
//! [`Profile`], whose best guess steers the learner's lookahead. A [`Memory`] keeps the profiles.

mod learner;
mod lookahead;
pub(super) mod memory;
mod predictor;
mod profile;

pub use learner::{Learner, LearningPlayer};
pub use memory::{Learning, Memory};
pub use profile::{Difficulty, Profile};
