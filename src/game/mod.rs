//! What a game is to the harness: the public traits, their dynamic forms, and the registry.

mod any_tree;
mod api;
mod conformance;
mod declaration;
mod diagram;
mod dice;
mod evaluation;
mod fingerprint;
mod history;
mod idea;
mod instructions;
mod opening_length;
mod player;
mod position;
mod positions_file;
mod registry;
mod rules;
mod rust_state;
mod side;
mod simple;
mod simple_tree;
#[cfg(test)]
mod simple_tree_tests;
mod state;
mod style;
mod text_position;
mod turn;

pub use any_tree::{AnyTree, TreeKeys};
pub use api::Game;
pub use conformance::check as check_game;
pub use declaration::{check_declaration, check_style_name};
pub use diagram::Diagram;
pub use dice::{Dice, Roll};
pub use evaluation::evaluation_by;
pub use fingerprint::Fingerprints;
pub use idea::{Idea, SearchNode};
pub use instructions::HotLoop;
pub use opening_length::{default_opening_turns, default_scaling_turns};
pub use player::{AnyPlayer, Context, Player, clones_of};
pub use position::{Entered, Position, ThreatResult};
pub use positions_file::{Problem, read_openings, read_suite, visit_positions};
pub use registry::{GameId, Provenance};
pub use rules::{
    Books, DEFAULT_MAX_TURNS, DEFAULT_OPENING_TURNS, GameInfo, LargeFiles, OpeningBook,
    OpeningSample, Records, Rules, Solution,
};
pub use rust_state::RustRulebook;
pub use side::{Outcome, Side};
pub use simple::{info_of, rules_of, rules_with_records};
pub use state::{IfLegal, OpeningSupply, Rulebook, State, Status};
pub use style::{Evaluation, Style, neutral_style, styles_of};
pub use text_position::{TextBoard, TextPosition};
pub use turn::Turn;
