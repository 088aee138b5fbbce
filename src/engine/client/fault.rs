//! The ways in which an engine fails.

use std::fmt::{self, Display};
use std::time::Duration;

use crate::player::Termination;

/// The most that an engine may write before one answer, in MiB.
pub const MAX_OUTPUT_MB: usize = 64;

/// Why an engine gave no usable answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// The engine's process ended, in the way described.
    Ended(String),
    /// The engine did not send what was awaited within the stall limit.
    Silent {
        /// The line that should have come.
        awaited: &'static str,
        /// How long the engine had.
        limit: Duration,
    },
    /// The engine missed its deadline, as described.
    Late(String),
    /// The engine wrote too much.
    Flooded,
    /// The engine sent something wrong, as described.
    Wrong(String),
    /// The engine said that it does not know its protocol's first command, as described.
    Misunderstood(String),
    /// A referee has found a turn illegal, as described, which is no fault of its own.
    Refused(String),
    /// The engine gave the game up.
    Resigned,
    /// The user asked to stop, which is no fault of the engine's.
    Interrupted,
}

impl Fault {
    /// How the game in which it happens has ended.
    pub fn termination(&self) -> Termination {
        match self {
            Self::Ended(_) | Self::Interrupted => Termination::Crash,
            Self::Silent { .. } => Termination::Stalled,
            Self::Resigned => Termination::Resigned,
            Self::Late(_) => Termination::Time,
            Self::Flooded | Self::Wrong(_) | Self::Misunderstood(_) | Self::Refused(_) => {
                Termination::Illegal
            }
        }
    }
}

/// A sentence without its subject, the engine.
impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ended(what)
            | Self::Late(what)
            | Self::Wrong(what)
            | Self::Misunderstood(what)
            | Self::Refused(what) => f.write_str(what),
            Self::Silent { awaited, limit } => {
                let advice = match *awaited {
                    word if word == "name" || word.ends_with("ok") => {
                        "; check that it flushes its output after each line and that `protocol` \
                         is right, or raise `stall` if it is slow to load"
                    }
                    "bestmove" | "move" | "=" => {
                        " (it is still searching, or did not flush its output)"
                    }
                    "response" => " (it must answer `query`)",
                    _ => "",
                };
                write!(f, "sent no `{awaited}` within {limit:?}{advice}")
            }
            Self::Resigned => f.write_str("resigned"),
            Self::Flooded => write!(f, "wrote more than {MAX_OUTPUT_MB} MiB without answering"),
            Self::Interrupted => f.write_str("was interrupted"),
        }
    }
}

/// The start of an engine's text, short and plain enough for one line of a message.
pub fn printable(text: &str) -> String {
    const MOST: usize = 160;
    let start: String =
        text.trim().chars().take(MOST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.trim().chars().nth(MOST).is_some() { start + "..." } else { start }
}
