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

/// Games with the same forfeit, or none, and the same error output. Each has its `game_id`.
type Group<'a> = Vec<(u64, &'a Incident<'a>)>;

/// The section of forfeits, and that of the error output in the other games.
pub fn sections(dossier: &Dossier<'_>, privacy: &Privacy) -> [Section; 2] {
    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::new();
    for (&game_id, incident) in &dossier.incidents {
        let key = (&incident.forfeit, incident.error_output);
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(places.len(), Vec::new);
        groups[place].push((game_id, incident));
    }
    let (forfeits, others) = groups.into_iter().partition(|group| group[0].1.forfeit.is_some());
    let section = |id, title, groups: Vec<Group>| {
        let markup = html! {
            @for (index, group) in groups.iter().enumerate() {
                (describe(group, index < MAX_UNFOLDED, privacy))
            }
        };
        let block = Block { html: (!groups.is_empty()).then_some(markup), ..Block::default() };
        Section::new(id, title).block(block)
    };
    [section("forfeits", "Forfeits", forfeits), section("errors", "Error output", others)]
}

fn describe(group: &Group<'_>, is_early: bool, privacy: &Privacy) -> Markup {
    let Incident { forfeit, error_output, .. } = group[0].1;
    let text = decode(error_output, Charset::UTF_8);
    let lines: Vec<String> = text.lines().map(|line| readable(line, privacy)).collect();
    html! {
        div.incident {
            @if let Some((cause, reason)) = forfeit {
                p {
                    strong { (count(group.len(), "game")) " lost " (in_words(*cause)) }
                    @if !reason.is_empty() { ": " (readable(reason, privacy)) }
                }
            }
            p.note {
                @if group.len() == 1 { "Game " } @else { "Games " }
                @for (index, (game_id, incident)) in group.iter().enumerate() {
                    @if index > 0 { ", " }
                    a href=(link(*game_id)) { (game_id) }
                    " (" bdi { (plain(&privacy.text(&incident.opponent))) } ")"
                }
            }
            @if !lines.is_empty() {
                details open[is_early && forfeit.is_some()] {
                    summary { (count(lines.len(), "line")) " of error output" }
                    pre { (lines.join("\n")) }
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
