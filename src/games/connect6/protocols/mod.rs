//! The protocols of engines that play only Connect6.

mod cloudict;
mod sau;
mod server;
mod stones;

use self::cloudict::Cloudict;
use self::sau::Sau;
use self::server::{MAX_CLOUDICT_DEPTH, Variant, serve};
use super::position::NAME;
use crate::engine::Protocol;

/// The SAU Game Platform's.
const SAU: Protocol = Protocol {
    name: "sau",
    game: Some(NAME),
    is_default: false,
    keys: &[],
    max_depth: 0,
    sets_up_positions: false,
    answers_queries: false,
    searches_until_stopped: false,
    keeps_board: false,
    has_coarse_time: false,
    records: None,
    client: || Box::new(Sau::default()),
    serve: |player| serve(Variant::Sau, player),
};

const CLOUDICT: Protocol = Protocol {
    name: "cloudict",
    keys: &["depth", "threats"],
    max_depth: MAX_CLOUDICT_DEPTH,
    sets_up_positions: true,
    client: || Box::new(Cloudict::default()),
    serve: |player| serve(Variant::Cloudict, player),
    ..SAU
};

/// Cloudict's, with the whole board set up for each turn, as the ConnectMore GUI does.
const CONNECTMORE: Protocol =
    Protocol { name: "connectmore", client: || Box::new(Cloudict::connectmore()), ..CLOUDICT };

pub const ALL: [Protocol; 3] = [SAU, CLOUDICT, CONNECTMORE];
