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
use super::summary::Summary;
use crate::error::Result;

/// Adds the section with the games that the page can replay.
pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    if summary.samples.kinds().next().is_some() {
        let block = Block { html: Some(page::html(summary)), ..Block::default() };
        document.add(Section::new("games", "Games").block(block));
    }
    Ok(())
}
