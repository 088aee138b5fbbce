//! The tournament, the scaling experiment and tuning.

mod adjudicator;
mod amend;
mod attempt;
mod capacity;
mod cluster;
mod contest;
mod engines;
mod game_task;
mod grading;
mod learning;
mod merge;
mod middle_games;
mod openings;
mod referee;
mod requirements;
mod rounds;
mod rule_check;
mod run;
mod runner;
mod scaling;
mod schedule;
mod scheduler;
mod scoreboard;
mod search_task;
mod seat;
mod stored_games;
mod tournament;
mod tuning;
mod words;

pub use cluster::{BATCH_COMMAND, BatchOptions, Cluster, play_batch};
pub use contest::{Contest, Match, System};
pub use engines::check_engines;
pub use grading::grade;
pub use merge::Shards;
pub use openings::scaling_positions;
pub use referee::{Referee, TimeControl, rolled};
pub use requirements::Requirement;
pub use rounds::Rounds;
pub use run::{OnChange, Run};
pub use runner::{Console, Runner};
pub use scheduler::ScheduledGame;
pub use seat::Seat;

use std::time::Duration;

/// `used` as a percentage of what `units` cores or threads could have given in `wall`.
fn percent(used: Option<Duration>, wall: Duration, units: usize) -> Option<f64> {
    let share = used.filter(|_| !wall.is_zero())?.div_duration_f64(wall) / units as f64;
    Some((share * 1e4).round() / 100.0)
}
