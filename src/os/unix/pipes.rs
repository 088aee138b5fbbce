//! Input and output that never block: a child process's three pipes, and a wait on a socket.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::os::fd::AsFd;
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

/// The three pipes. A read or write gives its count of bytes, which is 0 if it would have had to
/// wait, or `None` if the pipe is closed.
pub struct Pipes {
    input: Option<ChildStdin>,
    output: ChildStdout,
    errors: Option<ChildStderr>,
}

impl Pipes {
    pub(in crate::os) fn new(
        input: ChildStdin,
        output: ChildStdout,
        errors: ChildStderr,
    ) -> io::Result<Self> {
        for pipe in [input.as_fd(), output.as_fd(), errors.as_fd()] {
            ioctl_fionbio(pipe, true)?;
        }
        Ok(Self { input: Some(input), output, errors: Some(errors) })
    }

    /// Writes as much as the child's input will take.
    pub fn write(&mut self, bytes: &[u8]) -> Option<usize> {
        count_of(self.input.as_mut()?.write(bytes))
    }

    /// Reads what the child has written to its output.
    pub fn read_output(&mut self, buffer: &mut [u8]) -> Option<usize> {
        count_of(self.output.read(buffer))
    }

    /// Reads what the child has written to its error output.
    pub fn read_errors(&mut self, buffer: &mut [u8]) -> Option<usize> {
        let count = count_of(self.errors.as_mut()?.read(buffer));
        // A closed pipe would end every wait at once.
        if count.is_none() {
            self.errors = None;
        }
        count
    }

    /// Waits up to `timeout`, and says whether the output and the error output are worth reading.
    pub fn wait(&self, timeout: Duration) -> [bool; 2] {
        let output = self.output.as_fd();
        let errors = self.errors.as_ref().map_or(output, AsFd::as_fd);
        let mut pipes = [output, errors].map(|pipe| PollFd::from_borrowed_fd(pipe, PollFlags::IN));
        let _ = poll(&mut pipes, Some(&Timespec::try_from(timeout).unwrap_or_default()));
        pipes.map(|pipe| !pipe.revents().is_empty())
    }

    /// Whether the child has yet to read some of its input.
    pub fn has_unread_input(&self) -> bool {
        self.input.as_ref().is_some_and(holds_bytes)
    }

    /// Closes the child's input.
    pub fn close_input(&mut self) {
        self.input = None;
    }
}

/// Waits up to `timeout`, and says whether a read of `socket` would now return at once.
pub fn wait_until_readable(socket: &TcpStream, timeout: Duration) -> io::Result<bool> {
    let timeout = Timespec::try_from(timeout).unwrap_or_default();
    match poll(&mut [PollFd::new(socket, PollFlags::IN)], Some(&timeout)) {
        Err(Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

/// Whether a pipe holds unread bytes, asked at the end that writes.
fn holds_bytes(pipe: &ChildStdin) -> bool {
    if cfg!(target_os = "macos") {
        // There, `FIONREAD` at this end is always 0, and the size is that of the other end.
        rustix::fs::fstat(pipe).is_ok_and(|status| status.st_size > 0)
    } else {
        rustix::io::ioctl_fionread(pipe).is_ok_and(|bytes| bytes > 0)
    }
}

fn count_of(transfer: io::Result<usize>) -> Option<usize> {
    match transfer.map_err(|error| error.kind()) {
        Ok(count @ 1..) => Some(count),
        Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => Some(0),
        _ => None,
    }
}
