//! Which files are programs, and why one cannot be run where the system's own error would mislead.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::io::Errno;

/// The most that is read of a first line.
const MAX_LINE: u64 = 1024;
const CRLF: &str = "has Windows (CRLF) line ends; save it with LF";

/// What `error`, from starting `program`, means and what to do about it.
pub fn explain_failure(program: &Path, error: &io::Error) -> String {
    let line = first_line(program);
    let cause = match (Errno::from_io_error(error), line.strip_prefix("#!")) {
        (Some(Errno::ACCESS), _) => "make it executable with `chmod +x`".into(),
        (Some(Errno::NOEXEC | Errno::NOENT), Some(_)) if line.ends_with("\r\n") => {
            format!("it {CRLF}")
        }
        (Some(Errno::NOEXEC), _) if line.starts_with("\u{feff}#!") => {
            "a byte order mark stands before its `#!`; save it without one".into()
        }
        (Some(Errno::NOEXEC), None) if line.contains('\0') => {
            "it is not a program for this system or processor".into()
        }
        (Some(Errno::NOEXEC), None) => {
            let advice = "it has no `#!` line; add one, or put its interpreter first in `command`";
            if line.ends_with("\r\n") { format!("{advice}. It also {CRLF}") } else { advice.into() }
        }
        (Some(Errno::NOENT), Some(interpreter)) => {
            let interpreter = interpreter.trim().escape_debug();
            format!("its `#!` line names `{interpreter}`, which is not installed")
        }
        _ => return explain_limit(error),
    };
    format!("{error}: {cause}")
}

/// `error`, with its remedy if it comes from the limit on open files.
pub fn explain_limit(error: &io::Error) -> String {
    match Errno::from_io_error(error) {
        Some(Errno::MFILE) => format!("{error}: lower --jobs, or raise `ulimit -Hn`"),
        _ => error.to_string(),
    }
}

/// The program that `path` names, if there is one.
pub fn program_at(path: &Path) -> Option<PathBuf> {
    path.is_file().then(|| path.into())
}

/// Whether `file` is marked as a program.
pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

/// A sentence without its subject, if a carriage return breaks a shell script, or the `#!` line of
/// a file that is run directly. Those start, and only then fail.
pub fn line_end_problem(file: &Path, is_run_directly: bool) -> Option<&'static str> {
    let line = first_line(file);
    let is_shell_script = file.extension().is_some_and(|extension| extension == "sh");
    let is_affected = is_shell_script || is_run_directly && line.starts_with("#!");
    (is_affected && line.ends_with("\r\n")).then_some(CRLF)
}

/// A file's first line with its line end, or nothing if the file cannot be read.
fn first_line(path: &Path) -> String {
    let mut line = Vec::new();
    let _ = File::open(path)
        .and_then(|file| BufReader::new(file.take(MAX_LINE)).read_until(b'\n', &mut line));
    // Not `decode`, which would remove a byte order mark.
    String::from_utf8_lossy(&line).into()
}
