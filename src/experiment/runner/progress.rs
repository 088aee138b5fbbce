//! Progress and warnings, on standard error.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::console::{keep_above, tell};

/// The time between lines of progress where there is no bar. It doubles from the first value to the
/// second, so that a night's log is short.
const FIRST_INTERVAL: Duration = Duration::from_secs(5);
const LONGEST_INTERVAL: Duration = Duration::from_secs(300);

/// Where a run says what it is doing.
#[derive(Debug, Clone, Copy)]
pub struct Console {
    /// Whether only warnings are shown.
    pub quiet: bool,
}

impl Console {
    /// Shows a warning, even when quiet.
    pub fn warn(self, warning: &str) {
        tell(&format!("warning: {warning}"));
    }

    /// Shows a line of progress.
    pub fn note(self, line: &str) {
        if !self.quiet {
            tell(line);
        }
    }

    /// Starts to follow an experiment that has this `status`.
    pub(super) fn progress(self, status: &Status) -> Progress {
        let style = ProgressStyle::with_template("{bar:24} {wide_msg}\n{prefix}");
        let bar = ProgressBar::new(status.total)
            .with_style(style.unwrap_or(ProgressStyle::default_bar()));
        // indicatif hides a bar in a file, in a pipe and on a dumb terminal.
        let bar = (!self.quiet && !bar.is_hidden()).then_some(bar);
        keep_above(bar.clone());
        Progress {
            console: self,
            bar,
            resumed_at: status.done,
            start: Instant::now(),
            next_line: FIRST_INTERVAL,
        }
    }
}

/// How far an experiment has come.
#[derive(Default)]
pub struct Status {
    pub done: u64,
    pub total: u64,
    /// What is counted, such as `games`.
    pub units: &'static str,
    /// A few words for the end of the line.
    pub detail: Option<String>,
    /// Lines to show below a bar.
    pub standings: Vec<String>,
}

/// A bar in a terminal, or a line now and then in a log.
pub struct Progress {
    console: Console,
    bar: Option<ProgressBar>,
    resumed_at: u64,
    start: Instant,
    next_line: Duration,
}

impl Progress {
    pub fn show(&mut self, status: &Status) {
        let Status { done, total, units, detail, standings } = status;
        let elapsed = self.start.elapsed();
        let mut line = format!("{done}/{total} {units}");
        if *done > self.resumed_at {
            let share = total.saturating_sub(*done) as f64 / (done - self.resumed_at) as f64;
            line += &format!(", about {} left", HumanDuration(elapsed.mul_f64(share)));
        }
        if let Some(detail) = detail {
            line += &format!(", {detail}");
        }
        if let Some(bar) = &self.bar {
            bar.set_prefix(standings.join("\n"));
            bar.set_position(*done);
            bar.set_message(line);
        } else if elapsed >= self.next_line {
            self.next_line = elapsed + elapsed.min(LONGEST_INTERVAL);
            self.console.note(&line);
        }
    }

    /// Replaces the bar with a line that says how long the work took.
    pub fn finish(self, status: &Status) {
        let Status { done, total, units, .. } = status;
        let seconds = self.start.elapsed().as_secs_f64();
        self.console.note(&format!("{done}/{total} {units} done in {seconds:.1} s"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        keep_above(None);
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
