//! Standard output, standard error and Ctrl-C, for every command.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use indicatif::ProgressBar;
use parking_lot::Mutex;

use crate::error::{Error, Result};
use crate::os::on_stop_signal;
use crate::search::Stop;

static PROGRESS_BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Writes results to standard output. A reader that has gone, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failure(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes rows of CSV to standard output.
pub fn print_csv<C: AsRef<[u8]>>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = C>>,
) -> Result<()> {
    let failed = |cause: &dyn Display| Error::Failure(format!("cannot write CSV: {cause}"));
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|cause| failed(&cause))?;
    }
    let bytes = writer.into_inner().map_err(|cause| failed(&cause))?;
    print(&String::from_utf8_lossy(&bytes))
}

/// Writes a line of progress, warning or error. Unlike `eprintln!`, it cannot panic.
pub fn tell(line: &str) {
    // A closed terminal is no reason to lose a run.
    let write = || drop(writeln!(io::stderr(), "{line}"));
    match &*PROGRESS_BAR.lock() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Makes [`tell`] write above this progress bar, whose next drawing would otherwise erase the line.
pub fn keep_above(bar: Option<ProgressBar>) {
    *PROGRESS_BAR.lock() = bar;
}

/// A stop flag that Ctrl-C, SIGTERM and SIGHUP set. Call it at most once.
pub fn stop_on_signal() -> Result<Stop> {
    let stop = Stop::default();
    let flag = stop.clone();
    on_stop_signal(move || flag.request())
        .map_err(|cause| Error::Failure(format!("cannot listen for Ctrl-C: {cause}")))?;
    Ok(stop)
}
