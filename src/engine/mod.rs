//! Outside engines: the protocols, their client, a server for built-in players, and referees.

mod check;
pub mod client;
mod command;
mod guess;
mod imports;
mod launch;
mod player;
mod pool;
mod process;
mod protocol;
mod referee;
mod rulebook;
pub mod served;
mod startup;
mod submission;
pub mod ugi;

pub use check::{CheckResult, check_engine};
pub use client::log;
pub use command::{Engine, EngineSettings, MAIN};
pub use launch::hide_from_sandboxes;
pub use player::{EnginePlayer, Forfeit, OrForfeit};
pub use pool::EnginePool;
pub use process::IdleUse;
pub use protocol::{Protocol, RecordReader};
pub use referee::RefereeSettings;
pub use rulebook::rulebook;
pub use served::Served;
pub use startup::{StartTrial, check_start, check_starts};
pub use submission::{Submission, is_archive};
pub use ugi::UGI;
