//! The games that the page can replay.

use crate::error::Result;
use crate::report::document::{Block, Document, Section};
use crate::report::replay;
use crate::report::summary::Summary;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    if summary.samples.kinds().next().is_some() {
        let block = Block { html: Some(replay::page::html(summary)), ..Block::default() };
        document.add(Section::new("games", "Games").block(block));
    }
    Ok(())
}
