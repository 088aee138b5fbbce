//! Input and output that never block: a child process's three pipes, and a wait on a socket.
//!
//! Windows cannot wait on an anonymous pipe with a timeout, so each has a thread. Those end when
//! the child does.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::os::windows::io::{AsRawHandle, AsRawSocket};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use windows_sys::Win32::Networking::WinSock::{POLLRDNORM, SOCKET_ERROR, WSAPOLLFD, WSAPoll};
use windows_sys::Win32::Storage::FileSystem::FlushFileBuffers;

/// The bytes that are held for each pipe, as in a pipe on Unix.
const CAPACITY: usize = 64 << 10;
/// The places of the two outputs in [`State::received`].
const OUTPUT: usize = 0;
const ERRORS: usize = 1;

/// The three pipes. A read or write gives its count of bytes, which is 0 if it would have had to
/// wait, or `None` if the pipe is closed.
pub struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    shared: Arc<Shared>,
    has_errors: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The output and the error output.
    received: [Received; 2],
    /// The bytes of input that the child has yet to read.
    unread: usize,
    is_dropped: bool,
}

#[derive(Default)]
struct Received {
    bytes: VecDeque<u8>,
    is_closed: bool,
}

impl Received {
    fn is_worth_reading(&self) -> bool {
        self.is_closed || !self.bytes.is_empty()
    }
}

impl Pipes {
    pub(in crate::os) fn new(
        input: ChildStdin,
        output: ChildStdout,
        errors: ChildStderr,
    ) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let pipes = Self { input: Some(sender), shared: Arc::default(), has_errors: true };
        let shared = Arc::clone(&pipes.shared);
        thread::Builder::new().spawn(move || shared.send(&receiver, input))?;
        let shared = Arc::clone(&pipes.shared);
        thread::Builder::new().spawn(move || shared.receive(OUTPUT, output))?;
        let shared = Arc::clone(&pipes.shared);
        thread::Builder::new().spawn(move || shared.receive(ERRORS, errors))?;
        Ok(pipes)
    }

    /// Writes as much as the child's input will take.
    pub fn write(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut state = self.shared.state.lock();
        if state.unread >= CAPACITY {
            return Some(0);
        }
        self.input.as_ref()?.send(bytes.into()).ok()?;
        state.unread += bytes.len();
        Some(bytes.len())
    }

    /// Reads what the child has written to its output.
    pub fn read_output(&mut self, buffer: &mut [u8]) -> Option<usize> {
        self.read(OUTPUT, buffer)
    }

    /// Reads what the child has written to its error output.
    pub fn read_errors(&mut self, buffer: &mut [u8]) -> Option<usize> {
        let count = self.read(ERRORS, buffer);
        // A closed pipe would end every wait at once.
        self.has_errors = count.is_some();
        count
    }

    /// Waits up to `timeout`, and says whether the output and the error output are worth reading.
    pub fn wait(&self, timeout: Duration) -> [bool; 2] {
        let ready = |state: &State| {
            let [output, errors] = &state.received;
            [output.is_worth_reading(), errors.is_worth_reading() && self.has_errors]
        };
        let mut state = self.shared.state.lock();
        self.shared.changed.wait_while_for(&mut state, |state| ready(state) == [false; 2], timeout);
        ready(&state)
    }

    /// Whether the child has yet to read some of its input.
    pub fn has_unread_input(&self) -> bool {
        self.shared.state.lock().unread > 0
    }

    /// Closes the child's input, after what has been written.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    fn read(&self, stream: usize, buffer: &mut [u8]) -> Option<usize> {
        let Received { bytes, is_closed } = &mut self.shared.state.lock().received[stream];
        if bytes.len() >= CAPACITY {
            self.shared.changed.notify_all();
        }
        bytes.make_contiguous();
        bytes.read(buffer).ok().filter(|&count| count > 0 || !*is_closed)
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        self.shared.state.lock().is_dropped = true;
        self.shared.changed.notify_all();
    }
}

impl Shared {
    fn send(&self, messages: &Receiver<Vec<u8>>, mut pipe: ChildStdin) {
        for bytes in messages {
            // What a closed pipe refuses is lost, and the child shows that by not answering.
            if pipe.write_all(&bytes).is_ok() {
                // SAFETY: the handle is open. The call returns once the child has read it all.
                unsafe { FlushFileBuffers(pipe.as_raw_handle()) };
            }
            self.state.lock().unread -= bytes.len();
        }
    }

    fn receive(&self, stream: usize, mut pipe: impl Read) {
        let mut buffer = vec![0; CAPACITY];
        loop {
            let count = pipe.read(&mut buffer).unwrap_or(0);
            let mut state = self.state.lock();
            state.received[stream].bytes.extend(&buffer[..count]);
            state.received[stream].is_closed = count == 0;
            self.changed.notify_all();
            if count == 0 {
                return;
            }
            self.changed.wait_while(&mut state, |state| {
                state.received[stream].bytes.len() >= CAPACITY && !state.is_dropped
            });
            if state.is_dropped {
                return;
            }
        }
    }
}

/// Waits up to `timeout`, and says whether a read of `socket` would now return at once.
///
/// A read timeout would not do, because Windows forbids any use of a socket after one.
pub fn wait_until_readable(socket: &TcpStream, timeout: Duration) -> io::Result<bool> {
    let mut entry =
        WSAPOLLFD { fd: socket.as_raw_socket() as usize, events: POLLRDNORM, revents: 0 };
    let millis = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(i32::MAX);
    // SAFETY: the socket is open, and the call writes only to the one entry.
    match unsafe { WSAPoll(&raw mut entry, 1, millis) } {
        SOCKET_ERROR => Err(io::Error::last_os_error()),
        ready => Ok(ready > 0),
    }
}
