//! What a report on a results folder says. Each file adds its sections to the document.

mod data;
mod games;
mod method;
mod papers;
mod player_keys;
mod scaling;
mod simulation;

use super::document::Document;
use super::summary::Summary;
use super::words::{count, list};
use super::{cautions, grades, learning, sweep, tournament, tuning};
use crate::error::Result;

/// In the order of the page.
const ALL: &[fn(&mut Document, &Summary) -> Result<()>] = &[
    cautions::add,
    data::add,
    sweep::add,
    tuning::add,
    tournament::add,
    learning::add,
    grades::add,
    scaling::add,
    papers::add,
    games::add,
    method::add,
];

pub fn document(summary: &Summary) -> Result<Document> {
    let title = summary.settings.title.clone().unwrap_or_else(|| "plybench report".into());
    let mut document = Document { title, subtitle: subtitle(summary), ..Document::default() };
    ALL.iter().try_for_each(|add| add(&mut document, summary))?;
    Ok(document)
}

fn subtitle(summary: &Summary) -> String {
    let games =
        summary.tournaments.iter().map(|it| count(it.games, &format!("{} game", it.game.title())));
    let searches: usize = summary.scalings.iter().map(|scaling| scaling.searches()).sum();
    let contents = list(games.chain((searches > 0).then(|| count(searches, "timed search"))));
    match summary.cores() {
        _ if contents.is_empty() => String::new(),
        Some(cores) => format!("From {contents}, on {}.", count(cores, "core")),
        None => format!("From {contents}."),
    }
}
