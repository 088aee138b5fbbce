//! The log of every line to and from the engines, which `--log-engines` turns on.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use parking_lot::{Mutex, MutexGuard};

use crate::error::{Error, Result};
use crate::text::{Charset, decode};

/// The most of an engine's output that is logged between two commands, so that one that floods
/// cannot fill the disk.
const MAX_BYTES: usize = 256 << 10;

static LOG: OnceLock<Mutex<Log>> = OnceLock::new();

struct Log {
    target: Target,
    lines: u64,
}

enum Target {
    /// The lines that came before there was a results folder.
    Memory(Vec<u8>),
    /// A file, and its name.
    File(File, String),
    StandardOutput,
}

/// Starts to log. The lines are kept for [`append_to`].
pub fn start() {
    start_with(Target::Memory(Vec::new()));
}

/// Starts to log on standard output.
pub fn start_printing() {
    start_with(Target::StandardOutput);
}

fn start_with(target: Target) {
    LOG.get_or_init(|| Mutex::new(Log { target, lines: 0 }));
}

/// If [`start`] was called, adds the lines so far and all later ones to the file at `path`.
pub fn append_to(path: &Path) -> Result<()> {
    let Some(mut log) = log() else { return Ok(()) };
    let Target::Memory(lines) = &log.target else { return Ok(()) };
    let failed = |cause| Error::io("write", path, &cause);
    let mut file =
        File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
    let earlier = BufReader::new(&file).split(b'\n').map_while(io::Result::ok).count();
    file.write_all(lines).map_err(failed)?;
    let name = path.file_name().unwrap_or_default().display().to_string();
    *log = Log { target: Target::File(file, name), lines: log.lines + earlier as u64 };
    Ok(())
}

/// If the log is on, adds a line that another process has logged.
pub fn append(line: &str) {
    if let Some(mut log) = log() {
        log.add(line);
    }
}

impl Log {
    fn add(&mut self, line: &str) {
        let line = line.replace(|letter: char| letter.is_control() && letter != '\t', " ") + "\n";
        // The log is only an aid, and no reason to end a run.
        let _ = match &mut self.target {
            Target::Memory(lines) => lines.write_all(line.as_bytes()),
            Target::File(file, _) => file.write_all(line.as_bytes()),
            Target::StandardOutput => io::stdout().write_all(line.as_bytes()),
        };
        self.lines += 1;
    }
}

fn log() -> Option<MutexGuard<'static, Log>> {
    Some(LOG.get()?.lock())
}

/// One of an engine's two outputs.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Output,
    Errors,
}

/// One process's part of the log.
pub(super) struct Transcript {
    /// What the process's lines are marked with, such as `game 3 Mine`.
    pub label: String,
    /// For each stream, a line that has not ended yet.
    partial: [Vec<u8>; 2],
    /// The bytes received since the last command.
    received: usize,
    last_line: u64,
}

impl Transcript {
    /// A new transcript, if the log is on.
    pub fn new(label: &str) -> Option<Self> {
        LOG.get()?;
        Some(Self { label: label.into(), partial: Default::default(), received: 0, last_line: 0 })
    }

    pub fn sent(&mut self, line: &str) {
        self.received = 0;
        self.write('>', line);
    }

    pub fn received(&mut self, stream: Stream, bytes: &[u8]) {
        let room = MAX_BYTES.checked_sub(self.received);
        self.received += bytes.len();
        let Some(room) = room else { return };
        for part in bytes[..bytes.len().min(room)].split_inclusive(|&byte| byte == b'\n') {
            self.partial[stream as usize].extend(part);
            if part.ends_with(b"\n") {
                self.end_line(stream);
            }
        }
        if bytes.len() > room {
            self.end_line(stream);
            self.write('#', "the rest of its output is not logged, until the next command");
        }
    }

    /// Logs `note`. Returns a clause that points to it, if the log is a file.
    pub fn note(&mut self, note: &str) -> Option<String> {
        self.end_lines();
        self.write('#', note);
        let Target::File(_, name) = &log()?.target else { return None };
        Some(format!("; see {name} line {}", self.last_line))
    }

    fn end_lines(&mut self) {
        self.end_line(Stream::Output);
        self.end_line(Stream::Errors);
    }

    fn end_line(&mut self, stream: Stream) {
        let line = std::mem::take(&mut self.partial[stream as usize]);
        if !line.is_empty() {
            let mark = match stream {
                Stream::Output => '<',
                Stream::Errors => '!',
            };
            self.write(mark, decode(&line, Charset::UTF_8).trim_end());
        }
    }

    fn write(&mut self, mark: char, text: &str) {
        let Some(mut log) = log() else { return };
        let time = humantime::format_rfc3339_micros(SystemTime::now());
        log.add(&format!("{time} {} {mark} {text}", self.label));
        self.last_line = log.lines;
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        self.end_lines();
    }
}
