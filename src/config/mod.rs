//! From a TOML file to a checked plan, and from a plan to what `run.toml` stores.
//!
//! A player's key is a row of the table in `keys`. Any other key is a line of its table's struct.

mod document;
mod each;
mod engine_game;
mod entry;
mod keys;
mod layers;
mod load;
mod name;
mod plan;
mod player;
mod players;
mod report;
mod scaling;
mod spec;
mod stored;
mod stored_keys;
mod sweep;
mod tournament;
mod tuned;
mod tuning;
mod values;

pub use engine_game::{EngineGame, declare_name};
pub use plan::{MAX_SEED, Plan, Player};
pub use player::PlayerConfig;
pub use report::ReportSettings;
pub use scaling::{OrEngine, Positions, Scaling};
pub use spec::{parse_spec, spec_referee, spec_sets};
pub use stored::StoredPlan;
pub use stored_keys::StoredKeys;
pub use sweep::Sweep;
pub use tournament::{
    Adjudication, Format, MAX_JOBS, OpeningOrder, Openings, Tournament, ValueRule, opening_files,
};
pub use tuning::Tuning;
pub use values::{split_unquoted, unquoted};
