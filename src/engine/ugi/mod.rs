//! The Universal Game Interface, which carries any game, and protocols that differ from it only in
//! their words.

mod client;
mod option;
mod queries;
mod server;

use super::protocol::Protocol;
use crate::search::MAX_DEPTH;

pub use client::{Client, Dialect, mate_in, set_position};
pub use server::serve;

const WORDS: Dialect = Dialect {
    greeting: "ugi",
    greeting_done: "ugiok",
    new_game: "uginewgame",
    times: ["p1time", "p2time"],
    increments: ["p1inc", "p2inc"],
    reports_unfinished_depths: false,
    no_turn: "none",
    names_mates: false,
};

/// The protocol of an engine that names none, in a game with no protocol of its own.
pub const UGI: Protocol = Protocol {
    name: "ugi",
    game: None,
    is_default: true,
    keys: &["depth", "nodes", "movetime", "clock", "threads", "threads_option", "options"],
    max_depth: MAX_DEPTH,
    sets_up_positions: true,
    answers_queries: true,
    searches_until_stopped: true,
    keeps_board: false,
    has_coarse_time: false,
    records: None,
    client: || Box::new(Client::new(WORDS)),
    serve: |player| serve(WORDS, player),
};
