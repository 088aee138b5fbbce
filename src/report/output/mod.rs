//! A document as files, and as text for the terminal.

mod json;
mod latex;
mod page;
pub mod terminal;

use std::path::Path;

use rayon::prelude::*;

use super::chart::Chart;
use super::document::Document;
use super::draw::StandIns;
use super::privacy::Privacy;
use crate::console::tell;
use crate::error::Result;
pub use crate::results::PAGE;
use crate::results::{SUMMARY, replace_report};

/// The text of a page that has no files beside it.
pub fn lone_page(mut document: Document, privacy: &Privacy) -> String {
    document.redact(privacy);
    page::html(&document, None)
}

/// Writes the page, the charts, the tables and the data into `folder`, in place of earlier ones.
pub fn write(folder: &Path, document: &mut Document, privacy: &Privacy) -> Result<()> {
    document.redact(privacy);
    let mut stand_ins = StandIns::default();
    for chart in document.charts_mut() {
        chart.use_stand_ins(&mut stand_ins);
    }
    let font_advice = stand_ins.advice();
    if let Some(advice) = &font_advice {
        tell(&format!(
            "warning: the PDF and PNG charts have numbers for some names, with a key in {PAGE}, \
             because {advice}"
        ));
    }

    let mut contents = std::mem::take(&mut document.attachments);
    for file in &document.data_files {
        contents.push((format!("{}.csv", file.name), file.csv.clone().into()));
    }
    let charts: Vec<&Chart> = document.blocks().flat_map(|block| &block.charts).collect();
    let drawn: Result<Vec<_>> = charts.into_par_iter().with_max_len(1).map(Chart::files).collect();
    contents.extend(drawn?.into_iter().flatten());
    for block in document.blocks() {
        for table in &block.tables {
            let Some(name) = &table.name else { continue };
            contents.push((format!("tables/{name}.tex"), latex::file(table, &block.notes).into()));
        }
    }
    contents.push((PAGE.into(), page::html(document, font_advice.as_deref()).into()));
    // It lists the others, so it goes first: whatever is written after it can be found again.
    let json = json::text(document, contents.iter().map(|(name, _)| &**name).collect());
    contents.insert(0, (SUMMARY.into(), json.into()));
    replace_report(folder, &contents)
}
