//! A player's forfeits and error output. Games that went wrong in the same way are listed together.

use std::collections::HashMap;

use maud::{Markup, html};

use super::dossier::{Dossier, Incident};
use crate::player::Termination;
use crate::report::document::{Block, Section};
use crate::report::privacy::Privacy;
use crate::report::replay::page::link;
use crate::report::words::{count, plain};
use crate::text::{Charset, decode};

/// The forfeits whose error output is shown without a click.
const MAX_UNFOLDED: usize = 3;

/// What a page shows of an incident. The raw text would set games apart by the paths of a
/// submission's private copies.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Symptoms {
    forfeit: Option<(Termination, String)>,
    error_lines: Vec<String>,
}

/// The games that have the same symptoms.
struct Group {
    symptoms: Symptoms,
    /// Each `game_id`, with the opponent's name.
    games: Vec<(u64, String)>,
}

/// The sections of a failed start, of forfeits, and of the error output in the other games.
pub fn sections(dossier: &Dossier<'_>, privacy: &Privacy) -> [Section; 3] {
    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::new();
    for (&game_id, incident) in &dossier.incidents {
        let place = *places.entry(symptoms(incident, privacy)).or_insert_with_key(|symptoms| {
            groups.push(Group { symptoms: symptoms.clone(), games: Vec::new() });
            groups.len() - 1
        });
        groups[place].games.push((game_id, plain(&privacy.text(&incident.opponent))));
    }
    let (forfeits, others) = groups.into_iter().partition(|group| group.symptoms.forfeit.is_some());
    let section = |id, title, groups: Vec<Group>| {
        let markup = html! {
            @for (index, group) in groups.iter().enumerate() {
                (describe(group, index < MAX_UNFOLDED))
            }
        };
        let block = Block { html: (!groups.is_empty()).then_some(markup), ..Block::default() };
        Section::new(id, title).block(block)
    };
    [
        start_section(dossier.start_errors, privacy),
        section("forfeits", "Forfeits", forfeits),
        section("errors", "Error output", others),
    ]
}

fn start_section(error_output: &[u8], privacy: &Privacy) -> Section {
    let lines = readable_lines(error_output, privacy);
    let markup = html! { div.incident { pre { (lines.join("\n")) } } };
    let block = Block { html: (!lines.is_empty()).then_some(markup), ..Block::default() };
    Section::new("start", "Error output at the start").block(block)
}

fn symptoms(incident: &Incident<'_>, privacy: &Privacy) -> Symptoms {
    Symptoms {
        forfeit: incident
            .forfeit
            .as_ref()
            .map(|(cause, reason)| (*cause, readable(reason, privacy))),
        error_lines: readable_lines(incident.error_output, privacy),
    }
}

fn describe(Group { symptoms, games }: &Group, is_early: bool) -> Markup {
    let Symptoms { forfeit, error_lines } = symptoms;
    html! {
        div.incident {
            @if let Some((cause, reason)) = forfeit {
                p {
                    strong { (count(games.len(), "game")) " lost " (in_words(*cause)) }
                    @if !reason.is_empty() { ": " (reason) }
                }
            }
            p.note {
                @if games.len() == 1 { "Game " } @else { "Games " }
                @for (index, (game_id, opponent)) in games.iter().enumerate() {
                    @if index > 0 { ", " }
                    a href=(link(*game_id)) { (game_id) }
                    " (" bdi { (opponent) } ")"
                }
            }
            @if !error_lines.is_empty() {
                details open[is_early && forfeit.is_some()] {
                    summary { (count(error_lines.len(), "line")) " of error output" }
                    pre { (error_lines.join("\n")) }
                }
            }
        }
    }
}

fn in_words(cause: Termination) -> &'static str {
    match cause {
        Termination::Time => "on time",
        Termination::Illegal => "by an illegal turn",
        Termination::Crash => "by crashing",
        Termination::Stalled => "by not answering",
        _ => "by leaving",
    }
}

fn readable_lines(error_output: &[u8], privacy: &Privacy) -> Vec<String> {
    decode(error_output, Charset::UTF_8).lines().map(|line| readable(line, privacy)).collect()
}

/// A line of a player's own, without the codes that colour a terminal and what `privacy` hides.
fn readable(line: &str, privacy: &Privacy) -> String {
    let mut parts = line.split("\x1b[");
    let mut uncoloured = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let after_code = part.split_once(|letter: char| letter.is_ascii_alphabetic());
        uncoloured.extend(after_code.map(|(_, rest)| rest));
    }
    plain(&privacy.quote(&uncoloured.replace('\t', "    ").replace('\r', " ")))
}
