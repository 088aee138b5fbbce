//! A launcher, and the runner's end of the line to one batch that it has started.

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::message::{HEARTBEAT, Order, Report, Sequence};
use crate::config::{split_unquoted, unquoted};
use crate::engine::log;
use crate::error::{Error, Result};
use crate::os::{Pipes, Process, ResourceLimits, shell_word};

/// The hidden command that plays a batch.
pub const BATCH_COMMAND: &str = "batch";

/// How long a batch may take to end, in which its engines can save their files.
const QUIT_TIME: Duration = Duration::from_secs(10);
/// How long a launcher may take to exit by itself, once its batch has failed.
const EXIT_TIME: Duration = Duration::from_secs(1);
/// How long a launcher may take to withdraw its job, once it is asked to stop.
const CLEAN_UP_TIME: Duration = Duration::from_secs(5);
/// How often a launcher is looked at while its input is full, or while it should be ending.
const SHORT_WAIT: Duration = Duration::from_millis(5);
/// How many of a launcher's last lines are quoted when it fails.
const QUOTED_LINES: usize = 6;
/// Longer lines are cut, so that a launcher that floods cannot fill the memory.
const MAX_LINE_BYTES: usize = 256 << 20;
const MAX_QUOTED_LETTERS: usize = 500;
/// Words with which schedulers say that a job is in their queue.
const QUEUE_WORDS: [&str; 3] = ["waiting", "queued", "retrying"];
const SILENT_START: &str = " (a launcher must ask nothing, and pass output on as it comes)";

/// A command that runs the words after it somewhere, such as `ssh node1`.
pub struct Launcher {
    text: String,
    program: PathBuf,
    arguments: Vec<String>,
}

impl Launcher {
    /// Splits `text` into words, as an engine's `command` is split, and finds its program.
    pub fn new(text: &str) -> Result<Self> {
        let mut words = split_unquoted(text, char::is_whitespace).into_iter().map(unquoted);
        let name = words.next().unwrap_or_default();
        let program = which::which(&name).map_err(|_| {
            Error::Input(format!("--via: there is no program `{name}`, or it is not executable"))
        })?;
        Ok(Self { text: text.trim().into(), program, arguments: words.collect() })
    }

    /// Has the program at `path` started as a batch. It fails if that is silent for `patience`.
    pub fn start(&self, path: &str, patience: Duration) -> Result<Connection> {
        let mut arguments = self.arguments.clone();
        let mut unsent = Vec::new();
        let quoted = shell_word(path);
        // ssh gives its arguments to a shell and srun does not, so no quoting suits both. A path
        // that needs quotes goes to a shell of its own, as the first line of input.
        if quoted != path && path.starts_with('/') {
            arguments.push("sh".into());
            unsent.extend(format!("exec {quoted} {BATCH_COMMAND}\n").as_bytes());
        } else {
            arguments.extend([path.into(), BATCH_COMMAND.into()]);
        }
        let (process, pipes) =
            Process::spawn(&self.program, &arguments, Path::new("."), ResourceLimits::default())
                .map_err(|cause| Error::Failure(format!("cannot be run: {cause}")))?;
        process.warn_before_killing();
        Ok(Connection {
            process,
            pipes,
            orders: Sequence::default(),
            reports: Sequence::default(),
            unsent,
            buffer: vec![0; 64 << 10],
            output: LineBuffer::default(),
            errors: LineBuffer::default(),
            is_closed: false,
            last_words: VecDeque::new(),
            warnings: Vec::new(),
            patience,
            last_heard: Instant::now(),
            last_sent: Instant::now(),
        })
    }
}

impl Display for Launcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--via {}", shell_word(&self.text))
    }
}

/// A running launcher. Dropping it ends the launcher.
pub struct Connection {
    process: Process,
    pipes: Pipes,
    orders: Sequence,
    reports: Sequence,
    unsent: Vec<u8>,
    buffer: Vec<u8>,
    output: LineBuffer,
    errors: LineBuffer,
    is_closed: bool,
    /// The last lines that were not messages, which may explain a failure.
    last_words: VecDeque<String>,
    /// What the user should be told now: the batch's warnings, and that it is in a queue.
    pub warnings: Vec<String>,
    patience: Duration,
    last_heard: Instant,
    last_sent: Instant,
}

impl Connection {
    /// Queues an order, which [`Connection::receive`] then writes.
    pub fn send(&mut self, order: &Order) {
        self.orders.write(order, &mut self.unsent);
        self.last_sent = Instant::now();
    }

    /// The next report, if one comes within `wait`. An error is a sentence without its subject.
    pub fn receive(&mut self, wait: Duration) -> Result<Option<Report>> {
        if self.orders.has_begun() && self.last_sent.elapsed() >= HEARTBEAT {
            self.send(&Order::Alive);
        }
        let has_read = !self.output.lines.is_empty() || self.transfer(wait);
        while let Some(line) = self.output.lines.pop_front() {
            if let Some(report) = self.reports.read(&line)? {
                self.last_heard = Instant::now();
                return Ok(Some(report));
            }
            self.pass_over(&line);
        }
        if self.is_closed || !has_read && self.process.exit().is_some() {
            self.wait_for_exit(EXIT_TIME);
            let exit = self.process.exit().unwrap_or("closed its output".into());
            return Err(self.failure(&exit));
        }
        if self.is_in_queue() {
            self.last_heard = Instant::now();
        } else if self.last_heard.elapsed() > self.patience {
            let hint = if self.reports.has_begun() { "" } else { SILENT_START };
            let seconds = self.patience.as_secs();
            return Err(self.failure(&format!("gave no answer for {seconds} s{hint}")));
        }
        Ok(None)
    }

    /// Ends the batch, and gives it time to do so if it `is_sound`.
    pub fn close(mut self, is_sound: bool) {
        self.pipes.close_input();
        if self.reports.has_begun() {
            self.wait_for_exit(if is_sound { QUIT_TIME } else { EXIT_TIME });
        }
        while let Some(line) = self.output.lines.pop_front() {
            if matches!(self.reports.read::<Report>(&line), Ok(None)) {
                self.pass_over(&line);
            }
        }
    }

    /// Takes a line of output that is no message: the launcher's, or later one of the engines' log.
    fn pass_over(&mut self, line: &str) {
        if !self.reports.has_begun() {
            self.remember(line);
        } else if let Some(text) = self.reports.unlabelled(line) {
            log::append(text);
        }
    }

    /// Writes what the launcher will take, and reads what comes within `wait`. Says whether any did.
    fn transfer(&mut self, mut wait: Duration) -> bool {
        if !self.unsent.is_empty() {
            // A launcher that has closed its input shows that by what it does next.
            let written = self.pipes.write(&self.unsent).unwrap_or(self.unsent.len());
            self.unsent.drain(..written);
        }
        if !self.unsent.is_empty() {
            wait = wait.min(SHORT_WAIT);
        }
        let [has_output, has_errors] = self.pipes.wait(wait);
        let mut total = 0;
        if has_output {
            let count = self.pipes.read_output(&mut self.buffer);
            self.is_closed = count.is_none();
            total += self.output.add(&self.buffer[..count.unwrap_or(0)]);
        }
        if has_errors {
            let count = self.pipes.read_errors(&mut self.buffer);
            total += self.errors.add(&self.buffer[..count.unwrap_or(0)]);
        }
        while let Some(line) = self.errors.lines.pop_front() {
            match line.strip_prefix("warning: ") {
                Some(warning) => self.warnings.push(printable(warning)),
                None => self.remember(&line),
            }
        }
        total > 0
    }

    fn wait_for_exit(&mut self, most: Duration) {
        let start = Instant::now();
        while start.elapsed() < most {
            let has_exited = self.process.exit().is_some();
            if !self.transfer(Duration::ZERO) {
                if has_exited {
                    return;
                }
                std::thread::sleep(SHORT_WAIT.max(start.elapsed() / 4));
            }
        }
    }

    fn remember(&mut self, line: &str) {
        if !line.trim().is_empty() {
            self.last_words.push_back(printable(line));
        }
        if self.last_words.len() > QUOTED_LINES {
            self.last_words.pop_front();
        }
    }

    /// Whether the launcher's last words are that it waits for a scheduler, which may take any time.
    pub fn is_in_queue(&self) -> bool {
        let last = self.last_words.back().filter(|_| !self.reports.has_begun());
        last.is_some_and(|line| QUEUE_WORDS.iter().any(|word| line.to_lowercase().contains(word)))
    }

    fn failure(&mut self, event: &str) -> Error {
        let unended = String::from_utf8_lossy(&self.errors.partial).into_owned();
        self.remember(&unended);
        let quote: String = self.last_words.iter().map(|line| format!("\n  {line}")).collect();
        Error::Failure(format!("{event}{}{quote}", if quote.is_empty() { "" } else { ":" }))
    }
}

impl Drop for Connection {
    /// An `srun` that is simply killed leaves its job in the queue, or holding its cores.
    fn drop(&mut self) {
        self.pipes.close_input();
        self.process.ask_to_stop();
        self.wait_for_exit(CLEAN_UP_TIME);
    }
}

fn printable(line: &str) -> String {
    let letters = line.trim().chars().take(MAX_QUOTED_LETTERS);
    letters.map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

/// One output of a launcher, split into lines.
#[derive(Default)]
struct LineBuffer {
    lines: VecDeque<String>,
    partial: Vec<u8>,
}

impl LineBuffer {
    /// Takes in `bytes`, and returns their count.
    fn add(&mut self, bytes: &[u8]) -> usize {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes) {
            self.partial.extend(&bytes[start..end]);
            self.lines.push_back(String::from_utf8_lossy(&self.partial).into());
            self.partial.clear();
            start = end + 1;
        }
        self.partial.extend(&bytes[start..]);
        self.partial.truncate(MAX_LINE_BYTES);
        bytes.len()
    }
}
