//! Chess. Its rules and evaluation use only the public [`Game`] trait.

mod books;
mod evaluation;
mod notation;
mod pgn_reader;
mod pgn_writer;
mod position;

pub use pgn_writer::write_pgn;
pub use position::Chess;

use crate::engine::ugi::{Client, Dialect, serve};
use crate::engine::{Protocol, UGI};
use crate::game::{Game, rules_with_records};
use crate::plugin::Plugin;

const UCI_WORDS: Dialect = Dialect {
    greeting: "uci",
    greeting_done: "uciok",
    new_game: "ucinewgame",
    times: ["wtime", "btime"],
    increments: ["winc", "binc"],
    no_turn: "0000",
    reports_unfinished_depths: true,
    names_mates: true,
};

/// The Universal Chess Interface, which is UGI with other words and no `query`.
const UCI: Protocol = Protocol {
    name: "uci",
    game: Some(Chess::NAME),
    is_default: true,
    answers_queries: false,
    client: || Box::new(Client::new(UCI_WORDS)),
    serve: |player| serve(UCI_WORDS, player),
    ..UGI
};

/// All that chess adds to the program.
pub fn plugin() -> Plugin {
    let rules = rules_with_records::<Chess>(&books::BookFormats);
    Plugin { protocols: vec![UCI], ..Plugin::new::<Chess>(rules) }
}
