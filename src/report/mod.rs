//! Tables, charts and the page, made from a results folder alone and never by searching.
//!
//! The rows become a `summary`. Each topic adds its sentences, tables and charts to a `document`,
//! and `output` writes that.

// What all topics use.
mod chart;
pub mod column;
mod data_file;
pub mod document;
mod draw;
mod output;
mod players;
mod privacy;
mod shared_players;
pub mod summary;
pub mod table;
pub mod words;

// The topics.
mod cautions;
mod compare;
mod feedback;
mod grades;
mod ladder;
mod learning;
mod method;
pub mod papers;
mod replay;
pub mod scaling;
mod sweep;
pub mod tournament;
mod tuning;

use std::path::Path;

pub use compare::compare;
pub use output::PAGE;
pub use replay::show;
pub use tournament::MatchStats;

use crate::config::ReportSettings;
use crate::console::print;
use crate::error::{Error, Result};
use crate::os::shell_word;
use crate::program::own_command;
use crate::results::{Folder, PLAYER_PAGES, has_player_pages};
use document::Document;
use scaling::ScalingSummary;
use summary::Summary;
use words::{count, list};

/// The topics of a run's report, in the order of the page.
const TOPICS: &[fn(&mut Document, &Summary) -> Result<()>] = &[
    cautions::add,
    sweep::add,
    tuning::add,
    tournament::add,
    ladder::add,
    learning::add,
    grades::add,
    scaling::add,
    papers::add,
    replay::add,
    method::add,
];

/// What the command line asks of a report.
#[derive(Default)]
pub struct ReportOptions {
    /// Whether the terminal gets every table, and not only the answers.
    pub full: bool,
    /// Whether each player gets a page. A report that has such pages gets them anew in any case.
    pub by_player: bool,
    /// The settings that are given here replace the config's.
    pub settings: ReportSettings,
}

/// Writes the report's files into `folder`. If a row is bad, nothing is written.
pub fn write(folder: &Path) -> Result<()> {
    write_with(folder, &ReportOptions::default()).map(drop)
}

/// Writes the folder's report, and prints its answers and its path.
pub fn draw(folder: &Path) -> Result<()> {
    draw_with(folder, &ReportOptions::default())
}

/// [`draw()`] as the command line asks.
pub fn draw_with(folder: &Path, options: &ReportOptions) -> Result<()> {
    let document = write_with(folder, options)?;
    let mut text = if options.full {
        output::terminal::full(&document) + "\n"
    } else {
        let all = own_command(&format!("report {} --full", shell_word(&folder.to_string_lossy())));
        format!("{}\nAll tables: {all}\n", output::terminal::brief(&document))
    };
    if options.by_player {
        text += &format!("A page for each player: {}\n", folder.join(PLAYER_PAGES).display());
    }
    print(&format!("{text}Report: {}\n", folder.join(PAGE).display()))
}

fn write_with(path: &Path, options: &ReportOptions) -> Result<Document> {
    let folder = Folder::open(path)?;
    let plan = &folder.manifest.plan;
    if options.by_player && plan.has_experiments() && plan.tournament.is_none() {
        let path = path.display();
        return Err(Error::Input(format!("--by-player needs a tournament, and {path} holds none")));
    }
    let mut summary = Summary::read(folder, &options.settings)?;
    summary.ladders = ladder::read(&summary);
    let mut document = document(&summary)?;
    if options.by_player || has_player_pages(path) {
        document.attachments = feedback::pages(&summary)?;
    }
    output::write(path, &mut document, &summary.privacy)?;
    Ok(document)
}

fn document(summary: &Summary) -> Result<Document> {
    let title = summary.settings.title.clone().unwrap_or_else(|| "plybench report".into());
    let mut document = Document { title, subtitle: subtitle(summary), ..Document::default() };
    for add in TOPICS {
        add(&mut document, summary)?;
    }
    Ok(document)
}

fn subtitle(summary: &Summary) -> String {
    let games = summary
        .tournaments
        .iter()
        .map(|tournament| count(tournament.games, &format!("{} game", tournament.game.title())));
    let searches: usize = summary.scalings.iter().map(ScalingSummary::searches).sum();
    let contents = list(games.chain((searches > 0).then(|| count(searches, "timed search"))));
    match summary.cores() {
        _ if contents.is_empty() => String::new(),
        Some(cores) => format!("From {contents}, on {}.", count(cores, "core")),
        None => format!("From {contents}."),
    }
}
