//! Connect6: six in a line on a 19×19 board, with two stones a turn.

mod api;
mod board;
mod book;
mod book_building;
mod candidates;
mod commands;
mod expert;
mod forcing;
mod gains;
mod geometry;
mod leaves;
mod paper;
mod position;
mod protocols;
mod ranking;
mod records;
mod rules;
mod selective;
mod styles;
#[cfg(test)]
mod tests;
mod threats;
mod tree;
mod turn;
mod twigs;

pub use expert::training;
pub use position::Connect6;
pub use records::RecordFormat;
pub use tree::Connect6Tree;

use crate::plugin::Plugin;

/// All that Connect6 adds to the program.
pub fn plugin() -> Plugin {
    Plugin {
        styles: vec![expert::style()],
        additions: vec![expert::addition()],
        commands: commands::all(),
        protocols: protocols::ALL.into(),
        papers: vec![paper::PAPER],
        ..Plugin::new::<Connect6>(&rules::Connect6Rules)
    }
}
