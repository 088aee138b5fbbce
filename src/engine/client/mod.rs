//! Talking to an engine: its pipes, and what every protocol's client does.

mod fault;
pub mod log;
mod pipes;
mod protocol_client;

pub use fault::{Fault, printable};
pub use pipes::{EXIT_TIMEOUT, EnginePipes, QUIT_TIMEOUT};
pub use protocol_client::{
    ClientSettings, ProtocolClient, RulesQuery, Ruling, SearchInfo, TurnQuery, after_word,
    node_count,
};
