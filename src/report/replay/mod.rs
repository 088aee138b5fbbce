//! One game turn by turn: in the page, and in the terminal.

mod board;
mod data;
mod game;
pub mod page;
mod samples;
mod terminal;

pub use samples::Samples;
pub use terminal::show;

use super::document::{Block, Document, Section};
use super::privacy::Privacy;
use super::summary::Summary;
use crate::error::Result;

/// Adds the section with the games that the page can replay.
pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    let hint = "Choose a row, or a cell of a score matrix, to replay that game.";
    document.add(section(&summary.samples, &summary.privacy, hint));
    Ok(())
}

/// The section that replays `samples`, below a `hint` on how. It is empty if there are none.
pub fn section(samples: &Samples, privacy: &Privacy, hint: &str) -> Section {
    let html = samples.kinds().next().map(|_| page::html(samples, privacy, hint));
    Section::new("games", "Games").block(Block { html, ..Block::default() })
}
