//! The page's list of games and its viewer, which `list.js` and `replay.js` fill.

use maud::{Markup, PreEscaped, html};

use super::data;
use super::samples::Samples;
use crate::program::own_command;
use crate::report::privacy::Privacy;
use crate::report::words::{count, plain, whole};

const SCRIPTS: [&str; 2] = [include_str!("list.js"), include_str!("replay.js")];

/// The address at which the page opens a game.
pub fn link(game_id: u64) -> String {
    format!("#game-{game_id}")
}

/// The list, the viewer, their data and their scripts.
pub fn html(samples: &Samples, privacy: &Privacy, hint: &str) -> Markup {
    html! {
        p { (hint) }
        noscript { p { "The list and the replay need JavaScript. " (other_ways()) } }
        (list())
        @for (game, selection) in samples.kinds() {
            @let (kept, total) = (selection.iter().len() as u64, selection.total());
            @if kept < total {
                p.note {
                    "This page holds " (whole(kept)) " of "
                    (plain(&count(total, &format!("{} game", game.title()))))
                    ": the first of each pairing, for each result and termination. " (other_ways())
                }
            }
        }
        (viewer())
        script #replay-data type="application/json" { (PreEscaped(data::json(samples, privacy))) }
        @for script in SCRIPTS { script type="module" { (PreEscaped(script)) } }
    }
}

fn other_ways() -> Markup {
    html! {
        code { "games.csv" } " lists every game, and "
        code { (own_command("show DIR GAME_ID")) } " prints any of them."
    }
}

fn list() -> Markup {
    let filters = ["Game", "Player", "Opponent", "Result", "Termination"];
    html! {
        div #game-list hidden {
            form #game-filters autocomplete="off" {
                @for filter in filters {
                    @let name = filter.to_lowercase();
                    div {
                        label for={ "filter-" (name) } { (filter) }
                        select #{ "filter-" (name) } name=(name) { option value="" { "Any" } }
                    }
                }
            }
            p #game-count .note aria-live="polite" {}
            div.scroll.games {
                table {
                    thead { tr {
                        th scope="col" { "#" }
                        @for heading in ["Game", "First", "Second", "Result"] {
                            th.label scope="col" { (heading) }
                        }
                        th scope="col" { "Turns" }
                        th scope="col" { "Iteration" }
                    } }
                    tbody #game-rows {}
                }
            }
            button #game-more type="button" {}
        }
    }
}

fn viewer() -> Markup {
    html! {
        dialog #replay aria-labelledby="replay-heading" {
            div #replay-layout {
                div.heading {
                    h3 #replay-heading {}
                    button #replay-close type="button" { "Close" }
                }
                p #replay-ending {}
                div #replay-picture {
                    svg #replay-board role="img" {}
                    pre #replay-position {}
                    p #replay-sides {}
                }
                div #replay-controls {
                    button #replay-back type="button" aria-label="Previous turn" { "←" }
                    input #replay-slider type="range" min="0" aria-label="Turn" autofocus;
                    button #replay-forward type="button" aria-label="Next turn" { "→" }
                }
                p #replay-status aria-live="polite" {}
                div #replay-details {
                    p #replay-course {}
                    div.scroll { table #replay-turns {} }
                    p #replay-note .note {}
                    p #replay-signs .note {
                        "A dot or an inner ring shows a piece that has just arrived, and a dashed ring one that has left. "
                        "A green square shows a point that the game marks, such as a winning line."
                    }
                    p.note.keys { "← and → step, Home and End jump, Esc closes." }
                    p #replay-others .note {}
                }
            }
        }
    }
}
