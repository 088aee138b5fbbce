//! Lines over TCP, with a limit on every line and every wait.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::message::Message;
use crate::os::wait_until_readable;

/// The longest line, in bytes.
const MAX_LINE: usize = 16 << 10;
/// The time between two pings.
pub const PING_INTERVAL: Duration = Duration::from_secs(2);
/// An end that has sent nothing for this long, or read nothing, is taken to be gone.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(15);
/// How many messages may wait to be dealt with. A whole game is sent to a guest that joins again.
pub const QUEUE_LENGTH: usize = 64;
/// How often a wait for a message looks at the keyboard and the clock.
pub const POLL: Duration = Duration::from_millis(20);

/// The sending half of a connection, which several threads may hold.
#[derive(Clone)]
pub struct Output(Arc<Mutex<TcpStream>>);

impl Output {
    /// Sends `line`. One that cannot be sent closes the connection, which the receiving half then finds.
    pub fn send_line(&self, line: &str) {
        let mut stream = self.0.lock();
        if stream.write_all(format!("{line}\n").as_bytes()).is_err() {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }

    pub fn send(&self, message: &Message) {
        self.send_line(&serde_json::to_string(message).expect("a message has no map"));
    }

    pub fn close(&self) {
        let _ = self.0.lock().shutdown(Shutdown::Both);
    }
}

/// One end of a game's connection.
pub struct Connection {
    pub output: Output,
    input: BufReader<TcpStream>,
    /// The start of a line whose end has not come yet.
    line: Vec<u8>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(SILENCE_LIMIT))?;
        let output = Output(Arc::new(Mutex::new(stream.try_clone()?)));
        Ok(Self { output, input: BufReader::new(stream), line: Vec::new() })
    }

    /// Waits for more input, and says whether some has come by the `deadline`.
    fn fill(&mut self, deadline: Instant) -> io::Result<bool> {
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if !self.input.buffer().is_empty() {
                return Ok(true);
            }
            if wait_until_readable(self.input.get_ref(), left)? && self.input.fill_buf()?.is_empty()
            {
                return Err(io::Error::other("the connection was closed"));
            }
        }
        Ok(false)
    }

    /// The next line, or `None` if it is not whole by the `deadline`.
    pub fn read_line(&mut self, deadline: Instant) -> io::Result<Option<String>> {
        // One read at a time, so that a line that comes byte by byte still meets the deadline.
        while self.fill(deadline)? {
            let length = self.input.buffer().read_until(b'\n', &mut self.line)?;
            self.input.consume(length);
            if self.line.len() > MAX_LINE {
                return Err(io::Error::other(format!("a line was longer than {MAX_LINE} bytes")));
            } else if self.line.ends_with(b"\n") {
                let line = String::from_utf8(std::mem::take(&mut self.line));
                return line.map(|line| Some(line.trim_end().into())).map_err(io::Error::other);
            }
        }
        Ok(None)
    }

    /// Discards whatever comes for `time`, or until the connection is closed.
    pub fn ignore_for(&mut self, time: Duration) {
        let deadline = Instant::now() + time;
        while let Ok(true) = self.fill(deadline) {
            self.input.consume(self.input.buffer().len());
        }
    }

    /// Gives `each` message, until it refuses one or the connection fails. Then it closes the
    /// connection, and returns the cause. It sends pings meanwhile.
    pub fn receive_all(mut self, mut each: impl FnMut(Message) -> Result<(), String>) -> String {
        let mut last_heard = Instant::now();
        let mut next_ping = last_heard + PING_INTERVAL;
        let cause = loop {
            let line = match self.read_line(next_ping) {
                Err(cause) => break cause.to_string(),
                Ok(Some(line)) => line,
                Ok(None) if last_heard.elapsed() > SILENCE_LIMIT => {
                    break format!("nothing came for {} s", SILENCE_LIMIT.as_secs());
                }
                Ok(None) => {
                    self.output.send(&Message::Ping);
                    next_ping = Instant::now() + PING_INTERVAL;
                    continue;
                }
            };
            let Ok(message) = serde_json::from_str(&line) else {
                break "a line was no message of this protocol".into();
            };
            if let Err(cause) = each(message) {
                break cause;
            }
            last_heard = Instant::now();
        };
        self.output.close();
        cause
    }
}
