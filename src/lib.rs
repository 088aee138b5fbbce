//! Tournaments and serial-against-parallel search benchmarks for two-player board games.
//!
//! [`main`] runs the `plybench` program. [`App`] runs the same program with things of your own:
//!
//! | To add | Write | And call |
//! |---|---|---|
//! | A game | An implementation of [`Game`], tested by [`assert_conforms`] | [`App::game`] |
//! | A search idea | An [`Idea`]: hooks in the built-in search | [`App::search`] |
//! | An evaluation | A function of a position of any game, such as [`Linja`] | [`App::evaluation`] |
//! | A player | A function or a type that is a [`Player`] | [`App::player`] |
//!
//! Each can take numbers and files from a config, as [`Param`]s. To use plybench from code of
//! your own, [`App::searcher`] searches positions, and [`App::read_games`] reads a results folder.
//!
//! ```no_run
//! use plybench::{App, Connect6, Game};
//!
//! fn threes(position: &Connect6) -> i32 {
//!     let side = position.to_move();
//!     position.windows(side)[2] - position.windows(side.other())[2]
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     App::new().evaluation("threes", threes).main()
//! }
//! ```
//!
//! The search is compiled into your crate, so build that with `--release`. `docs/guides/game.md` in
//! the repository goes from `cargo new` to a report.

// Each module uses only those declared above it.
mod os;

mod error;
mod named;
mod params;
mod program;
mod random;
mod text;

mod stats;

mod search;

mod console;
mod panics;

mod game;

mod player;

mod engine;

mod config;

mod results;

mod experiment;

mod report;

mod play;

mod plugin;

mod games;

mod cli;

mod library;

mod app;

pub use app::{App, assert_conforms, main};
pub use game::{Context, Diagram, Game, Idea, Outcome, Player, SearchNode, Side, Turn};
pub use games::{Connect6, Linja};
pub use library::{Analysis, Error, PlayedGame, Searcher};
pub use params::{Param, Params};

/// What this crate's own benchmarks and trainer need. It is no part of the interface, and
/// changes freely.
#[doc(hidden)]
pub mod internals {
    pub use crate::game::{AnyTree, Position, Style, TreeKeys, neutral_style, rules_of};
    pub use crate::games::{Chess, Connect6Tree, LinjaTree, training};
    pub use crate::random::mix;
    pub use crate::search::*;
}
