//! How a batch hears from the runner and answers it, and how it ends once the runner has gone.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{process, thread};

use parking_lot::Mutex;

use super::message::{HEARTBEAT, Order, Report, Sequence};
use crate::error::{Error, Result};
use crate::search::Stop;

/// After this many heartbeats with no word from the runner, it is taken to be dead.
const SILENT_BEATS: u32 = 20;
/// How long the process may go on once it should stop.
const STOP_GRACE: Duration = Duration::from_secs(10);
/// How often the stop flag is looked at while there is nothing to do.
const STOP_POLL: Duration = Duration::from_millis(50);

/// A batch's end of the line to the runner.
pub struct RunnerLine {
    orders: Mutex<Receiver<Order>>,
    reports: Mutex<Sequence>,
    silent_beats: AtomicU32,
    pub stop: Stop,
}

impl RunnerLine {
    /// Sends `hello`, and starts to listen and to send heartbeats.
    pub fn open(hello: &Report, stop: &Stop) -> Result<Arc<Self>> {
        let (sender, orders) = mpsc::channel();
        let line = Arc::new(Self {
            orders: Mutex::new(orders),
            reports: Mutex::default(),
            silent_beats: AtomicU32::new(0),
            stop: stop.clone(),
        });
        line.send(hello);
        let listening = line.clone();
        thread::Builder::new().spawn(move || listening.listen(&sender)).map_err(no_thread)?;
        let beating = line.clone();
        thread::Builder::new().spawn(move || beating.beat()).map_err(no_thread)?;
        Ok(line)
    }

    /// Sends a report, unless the batch is stopping. The runner takes silence after a forfeit to
    /// mean that a shutdown may have caused it.
    pub fn send(&self, report: &Report) {
        let mut reports = self.reports.lock();
        let mut line = Vec::new();
        reports.write(report, &mut line);
        if self.stop.is_requested() || io::stdout().write_all(&line).is_err() {
            self.stop.request();
        }
    }

    /// Waits for an order, unless the batch is stopping.
    pub fn next_order(&self) -> Option<Order> {
        let orders = self.orders.lock();
        while !self.stop.is_requested() {
            match orders.recv_timeout(STOP_POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                order => return order.ok(),
            }
        }
        None
    }

    fn listen(&self, orders: &Sender<Order>) {
        let mut sequence = Sequence::default();
        for line in io::stdin().lines().map_while(io::Result::ok) {
            self.silent_beats.store(0, Relaxed);
            match sequence.read(&line) {
                Ok(None | Some(Order::Alive)) => {}
                Ok(Some(order)) => drop(orders.send(order)),
                Err(_) => break,
            }
        }
        self.stop.request();
    }

    /// A launcher that loses its connection may never close the input, so silence ends a batch too.
    fn beat(&self) {
        while self.stop.sleep(HEARTBEAT).is_ok()
            && self.silent_beats.fetch_add(1, Relaxed) < SILENT_BEATS
        {
            self.send(&Report::Alive);
        }
        self.stop.request();
        thread::sleep(STOP_GRACE);
        process::exit(Error::Interrupted.exit_status().into());
    }
}

pub fn no_thread(cause: io::Error) -> Error {
    Error::Failure(format!("cannot start a thread: {cause}"))
}
