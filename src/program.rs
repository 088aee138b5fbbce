//! What the running program is called, since a user's own program has all of plybench's commands.

use std::env;
use std::path::Path;

use crate::os::shell_word;

/// The name of the program that this crate builds.
pub const PLYBENCH: &str = "plybench";

/// The name of the program's file, with no folder and no `.exe`.
pub fn program_name() -> String {
    let path = env::args_os().next().unwrap_or_default();
    let name = Path::new(&path).file_name().unwrap_or(PLYBENCH.as_ref()).to_string_lossy();
    name.strip_suffix(env::consts::EXE_SUFFIX).unwrap_or(&name).into()
}

/// The command that runs this program with `arguments`, for a hint such as `plybench solve`.
pub fn own_command(arguments: &str) -> String {
    format!("{} {arguments}", shell_word(&program_name()))
}
