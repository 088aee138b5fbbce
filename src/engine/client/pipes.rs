//! Lines to and from an engine, with a deadline on every wait and a bound on every buffer.
//!
//! A deadline counts only time in which plybench ran, so that a pause cannot make an engine miss one.

use std::collections::VecDeque;
use std::thread::sleep;
use std::time::Duration;

use super::fault::{Fault, MAX_OUTPUT_MB, printable};
use super::log::{Stream, Transcript};
use crate::os::{PauseWatch, Pipes, Process, Scratch};
use crate::search::Stop;
use crate::text::{Charset, decode};

/// How the lines start that Java and Node write around an error's message.
const BOILERPLATE: [&str; 5] =
    ["\tat ", "\t... ", "    at ", "Node.js v", "Picked up JAVA_TOOL_OPTIONS"];
/// A longer line is ignored.
const MAX_LINE: usize = 1 << 20;
/// How much of the start of an engine's last line is kept, which is more than a message shows.
const KEPT_LINE_BYTES: usize = 1 << 10;
/// How much of the end of an engine's error output is kept.
const KEPT_ERROR_BYTES: usize = 16 << 10;
/// What a pipe holds, so that one read empties it.
const CHUNK: usize = 64 << 10;
/// How often a wait looks for Ctrl-C, and for an engine that died while a child holds its pipes.
const CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// How long an engine has to exit once it has closed its output.
pub const EXIT_TIMEOUT: Duration = Duration::from_millis(250);
/// How long an engine has to save its files and exit once it has been told to quit.
pub const QUIT_TIMEOUT: Duration = Duration::from_secs(5);
/// How long [`EnginePipes::send_alone`] waits for a line to be read, and then for it to be dealt with.
const READ_TIMEOUT: Duration = Duration::from_secs(2);
const COMMAND_GAP: Duration = Duration::from_millis(20);
/// How often a wait that no pipe can end looks again.
const POLL: Duration = Duration::from_micros(500);

/// A running engine. The caller's own thread reads and writes, which keeps a turn cheap.
pub struct EnginePipes {
    // The process comes first so that it is killed before its input closes: some engines then spin.
    pub(in crate::engine) process: Process,
    pipes: Pipes,
    transcript: Option<Transcript>,
    /// The stop flag, which ends any wait for an answer.
    pub stop: Stop,
    unsent: Vec<u8>,
    unread: Vec<u8>,
    /// Whether `unread` starts in the middle of a line that was too long.
    skipping: bool,
    /// Whether there has been text since the last line feed.
    line_has_text: bool,
    /// The start of the last line that was not blank.
    last_line: Vec<u8>,
    error_tail: VecDeque<u8>,
    chunk: Box<[u8]>,
}

impl EnginePipes {
    /// Takes over a new process. `label` marks its lines in the log.
    pub fn new(process: Process, pipes: Pipes, stop: Stop, label: &str) -> Self {
        Self {
            process,
            pipes,
            transcript: Transcript::new(label),
            stop,
            unsent: Vec::new(),
            unread: Vec::new(),
            skipping: false,
            line_has_text: false,
            last_line: Vec::new(),
            error_tail: VecDeque::new(),
            chunk: vec![0; CHUNK].into(),
        }
    }

    /// Changes what marks the engine's lines in the log.
    pub fn set_label(&mut self, label: &str) {
        if let Some(transcript) = &mut self.transcript {
            transcript.label = label.into();
        }
    }

    /// Notes a fault in the log, and returns a clause that says where, if there is such a file.
    pub fn log_fault(&mut self, fault: &Fault) -> Option<String> {
        self.transcript.as_mut()?.note(&fault.to_string())
    }

    /// Queues a line, which the next [`EnginePipes::wait_for`] sends.
    pub fn queue(&mut self, line: &str) {
        if let Some(transcript) = &mut self.transcript {
            transcript.sent(line);
        }
        self.unsent.extend_from_slice(line.as_bytes());
        self.unsent.push(b'\n');
    }

    /// Forgets what the engine has written unasked, so that it cannot pass for the next answer.
    pub fn discard_output(&mut self) {
        self.unread.clear();
        self.skipping = false;
        self.read_chunk(Stream::Output);
    }

    /// Sends what is queued, and gives `read` each line until it finds the one that is `awaited`.
    pub fn wait_for<T>(
        &mut self,
        awaited: &'static str,
        limit: Duration,
        read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        self.wait_and_tick(awaited, limit, read, || ())
    }

    /// Does [`EnginePipes::wait_for`], and calls `tick` at least every 20 ms meanwhile.
    pub fn wait_and_tick<T>(
        &mut self,
        awaited: &'static str,
        limit: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
        mut tick: impl FnMut(),
    ) -> Result<T, Fault> {
        let watch = PauseWatch::start();
        let mut received = 0;
        let mut scanned = 0;
        loop {
            self.send();
            if let Some(found) = self.read_lines(scanned, &mut read) {
                return Ok(found);
            }
            scanned = self.unread.len();
            if self.stop.is_requested() {
                return Err(Fault::Interrupted);
            } else if received > MAX_OUTPUT_MB << 20 {
                return Err(Fault::Flooded);
            }
            tick();
            let left = limit.checked_sub(watch.time_awake());
            let left = left.ok_or(Fault::Silent { awaited, limit })?;
            received += self.receive(left.min(CHECK_INTERVAL))?;
        }
    }

    /// Sends a line that gets no answer, and waits until the engine has read it. An engine that
    /// empties its input after each command would lose a line that came with it.
    pub fn send_alone(&mut self, line: &str) {
        self.queue(line);
        self.send();
        self.ends_while(READ_TIMEOUT, Pipes::has_unread_input);
        self.ends_while(COMMAND_GAP, |_| true);
    }

    /// Sends `quit`.
    pub fn quit(&mut self) {
        self.queue("quit");
        self.send();
    }

    /// Closes the engine's input, which ends a pipeline or a script that does not know `quit`.
    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// Whether the engine has exited, or does within `timeout`.
    pub fn ends_within(&mut self, timeout: Duration) -> bool {
        self.ends_while(timeout, |_| true)
    }

    /// Waits while `holds`, up to `timeout`, and says whether the engine has exited. Its output is
    /// discarded meanwhile, so that a full pipe cannot hold it up.
    fn ends_while(&mut self, timeout: Duration, holds: impl Fn(&Pipes) -> bool) -> bool {
        let watch = PauseWatch::start();
        while self.process.exit().is_none() {
            let waited = watch.time_awake();
            if waited >= timeout || !holds(&self.pipes) {
                return false;
            }
            self.discard_output();
            self.receive_errors();
            sleep((waited / 8).clamp(POLL, CHECK_INTERVAL));
        }
        true
    }

    /// The last line of the engine's output, even if it has not ended, as a clause to end a
    /// message with.
    pub fn last_output_line(&self) -> String {
        let quoted = |line: &[u8]| printable(&decode(line, Charset::UTF_8));
        match (quoted(&self.unread), quoted(&self.last_line)) {
            (unended, _) if !unended.is_empty() && !self.unread.contains(&b'\n') => {
                format!("; the last line received was: `{unended}`, with no line break after it")
            }
            (_, line) if !line.is_empty() => format!("; the last line received was: `{line}`"),
            _ => String::new(),
        }
    }

    /// The last line of the engine's error output, as a clause to end a message with.
    pub fn last_error_line(&mut self) -> String {
        self.receive_errors();
        let mut text = decode(self.error_tail.make_contiguous(), Charset::UTF_8);
        // A row must not depend on a temporary name, and the original's path says more.
        if let Some(scratch) = self.process.scratch() {
            text = text.replace(&*scratch.join(Scratch::COPY).to_string_lossy(), "");
            text = text.replace(&*scratch.to_string_lossy(), "");
        }
        let is_telling = |line: &&str| {
            !line.trim().is_empty() && !BOILERPLATE.iter().any(|start| line.starts_with(start))
        };
        let line = text.lines().rfind(is_telling);
        line.map(|line| format!("; its last error output was: {}", printable(line)))
            .unwrap_or_default()
    }

    /// The end of what the engine has written to its error output since the last call.
    pub fn take_errors(&mut self) -> Vec<u8> {
        self.receive_errors();
        self.error_tail.drain(..).collect()
    }

    /// Writes what the pipe will take. An engine that has closed it shows that by not answering.
    fn send(&mut self) {
        self.process.resume();
        if !self.unsent.is_empty() {
            let count = self.pipes.write(&self.unsent).unwrap_or(self.unsent.len());
            self.unsent.drain(..count);
        }
    }

    /// Gives `read` each whole line until it finds something. The first `scanned` bytes are known
    /// to hold no line's end. A carriage return ends a line too, but makes no empty one.
    fn read_lines<T>(
        &mut self,
        scanned: usize,
        read: &mut impl FnMut(&str) -> Option<T>,
    ) -> Option<T> {
        let mut start = 0;
        let mut found = None;
        let mut last_line = None;
        for end in memchr::memchr2_iter(b'\n', b'\r', &self.unread[scanned..]) {
            let line = &self.unread[start..scanned + end];
            start = scanned + end + 1;
            let is_line_feed = self.unread[scanned + end] == b'\n';
            let is_line = !line.is_empty() || is_line_feed && !self.line_has_text;
            self.line_has_text = !is_line_feed && (self.line_has_text || !line.is_empty());
            if !line.trim_ascii().is_empty() {
                last_line = Some(line);
            }
            if !std::mem::take(&mut self.skipping) && is_line {
                found = read(&decode(line, Charset::UTF_8));
            }
            if found.is_some() {
                break;
            }
        }
        if let Some(line) = last_line {
            self.last_line.clear();
            self.last_line.extend_from_slice(&line[..line.len().min(KEPT_LINE_BYTES)]);
        }
        self.unread.drain(..start);
        if self.unread.len() > MAX_LINE {
            self.unread.clear();
            self.skipping = true;
        }
        found
    }

    /// Waits up to `timeout` for output, and returns how many bytes came.
    fn receive(&mut self, timeout: Duration) -> Result<usize, Fault> {
        let [has_output, has_errors] = self.pipes.wait(timeout);
        if has_errors {
            self.receive_errors();
        }
        // The order matters: what it wrote before it ended must still be read.
        let exit = if has_output { None } else { self.process.exit() };
        match self.read_chunk(Stream::Output) {
            Some(0) => exit.map_or(Ok(0), |how| Err(Fault::Ended(how))),
            Some(count) => {
                self.unread.extend_from_slice(&self.chunk[..count]);
                Ok(count)
            }
            None => {
                self.ends_within(EXIT_TIMEOUT);
                Err(Fault::Ended(self.process.exit().unwrap_or("closed its output".into())))
            }
        }
    }

    fn receive_errors(&mut self) {
        if let Some(count) = self.read_chunk(Stream::Errors) {
            self.error_tail.extend(&self.chunk[..count]);
            self.error_tail.drain(..self.error_tail.len().saturating_sub(KEPT_ERROR_BYTES));
        }
    }

    /// Reads into `chunk`. Returns the count of bytes, or `None` if the stream is closed.
    fn read_chunk(&mut self, stream: Stream) -> Option<usize> {
        let count = match stream {
            Stream::Output => self.pipes.read_output(&mut self.chunk),
            Stream::Errors => self.pipes.read_errors(&mut self.chunk),
        }?;
        if let Some(transcript) = &mut self.transcript {
            transcript.received(stream, &self.chunk[..count]);
        }
        Some(count)
    }
}
