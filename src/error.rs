//! The ways a command can fail, each with its own exit status.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::os::files::is_held_open;

/// Why a command did not finish.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// Bad usage, config or input. Nothing was written.
    Input(String),
    /// Something failed on the way, such as a full disk.
    Failure(String),
    /// Everything was written, but the results fail a condition that the user set.
    Unmet(String),
    /// The user asked to stop.
    Interrupted,
}

/// A result whose failure ends the command.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A failure to `action` ("write", "create") the file at `path`.
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        let cause: &dyn Display = if is_held_open(cause) {
            &"a spreadsheet or another program has it open; close it there, and try again"
        } else {
            cause
        };
        Self::Failure(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// The process's exit status.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Failure(_) => 1,
            Self::Unmet(_) => 3,
            Self::Interrupted => 130,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(message) | Self::Failure(message) | Self::Unmet(message) => {
                f.write_str(message)
            }
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}

/// The start of a user's text, short and printable enough for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 24;
    let start: String = text.chars().take(SHOWN).flat_map(char::escape_debug).collect();
    if text.chars().nth(SHOWN).is_some() { start + "..." } else { start }
}
