//! The command line: a file for each command.

use std::process::ExitCode;

/// Runs the command in the process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    ExitCode::SUCCESS
}
