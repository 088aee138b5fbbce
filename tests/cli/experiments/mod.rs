//! Configs, tournaments, scaling, resuming and shards.

mod ablations;
mod amending;
mod busy_machines;
mod configs;
mod crashes;
mod files;
mod folders;
mod habits;
mod losses;
mod mixtures;
mod openings;
mod progress;
mod requirements;
mod rounds;
pub mod runs;
mod scaling;
mod sequential;
mod shards;
mod spreadsheets;
mod sweeps;
mod tournaments;
mod tuning;
mod upgrades;
mod versions;
