//! Players: what turns a position into a chosen turn.

mod addition;
mod analysis;
mod book;
mod budget;
mod interface;
mod learning;
mod own;
mod perfect;
mod proof;
mod random;
mod reply;
mod search_name;
mod searching;
mod settings;

pub use addition::{Addition, AdditionKind, Code};
pub use analysis::{Analysis, Analyst, Grade};
pub use book::Book;
pub use budget::{Budget, Clock, Deadline, IgnoredLimit, LimitWatch};
pub use interface::{Player, Request};
pub use learning::{Difficulty, Learner, Learning, LearningPlayer, Memory, Profile};
pub use own::OwnPlayer;
pub use perfect::PerfectPlayer;
pub use proof::Proof;
pub use random::RandomPlayer;
pub use reply::{Choice, Effort, Reply, Source, Termination, is_resignation};
pub use search_name::SearchName;
pub use searching::SearchingPlayer;
pub use settings::{DEFAULT_TIME_MARGIN, MAX_HASH_MB, MAX_THREADS, Settings, WIDTHS};
