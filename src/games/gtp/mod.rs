//! The Go Text Protocol, whose games have a referee engine and no rules in Rust.

mod client;
mod referee;
mod session;
mod sgf;

use crate::engine::Protocol;
use crate::error::Error;

pub use sgf::GtpWriter;

/// Version 2 of the protocol.
pub const GTP: Protocol = Protocol {
    name: "gtp",
    game: None,
    is_default: false,
    keys: &["movetime", "clock", "options"],
    max_depth: 0,
    sets_up_positions: true,
    answers_queries: false,
    searches_until_stopped: false,
    keeps_board: true,
    has_coarse_time: true,
    records: Some(&sgf::GoRecords),
    client: || Box::<client::Client>::default(),
    serve: |_| Err(Error::Input("plybench cannot be a `gtp` engine".into())),
};
