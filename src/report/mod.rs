//! Tables, charts and the page, made from a results folder alone and never by searching.
//!
//! The rows become a `summary`, the `sections` turn that into a `document`, and `output` writes it.

pub mod words;

pub mod column;
mod data_file;
mod draw;
mod privacy;
pub mod reference;
pub mod summary;
pub mod table;

mod replay;

mod charts;

pub mod document;
pub mod paper;

mod output;
mod sections;

mod cautions;
mod grades;
mod learning;
mod sweep;
pub mod tournament;
mod tuning;

mod compare;

use std::path::Path;

pub use compare::compare;
pub use output::PAGE;
pub use replay::show;
pub use tournament::MatchStats;

use crate::config::ReportSettings;
use crate::console::print;
use crate::error::Result;
use crate::os::shell_word;
use crate::program::own_command;
use crate::results::Folder;
use document::Document;
use summary::Summary;

/// What the command line asks of a report.
#[derive(Default)]
pub struct ReportOptions {
    /// Whether the terminal gets every table, and not only the answers.
    pub full: bool,
    /// Those of these that are set replace the config's.
    pub settings: ReportSettings,
}

/// Writes the report's files into `folder`. If a row is bad, nothing is written.
pub fn write(folder: &Path) -> Result<()> {
    write_with(folder, &ReportSettings::default()).map(drop)
}

/// Writes the folder's report, and prints its answers and its path.
pub fn draw(folder: &Path) -> Result<()> {
    draw_with(folder, &ReportOptions::default())
}

/// [`draw()`] as the command line asks.
pub fn draw_with(folder: &Path, options: &ReportOptions) -> Result<()> {
    let document = write_with(folder, &options.settings)?;
    let page = folder.join(PAGE);
    if options.full {
        return print(&format!(
            "{}\nReport: {}\n",
            output::terminal::full(&document),
            page.display()
        ));
    }
    print(&format!(
        "{}\nAll tables: {}\nReport: {}\n",
        output::terminal::brief(&document),
        own_command(&format!("report {} --full", shell_word(&folder.to_string_lossy()))),
        page.display()
    ))
}

fn write_with(path: &Path, flags: &ReportSettings) -> Result<Document> {
    let folder = Folder::open(path)?;
    let settings = folder.manifest.plan.report.clone().unwrap_or_default().with(flags);
    let summary = Summary::read(folder, settings)?;
    let mut document = sections::document(&summary)?;
    output::write(path, &mut document, &summary.privacy)?;
    Ok(document)
}
