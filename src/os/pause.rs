//! Notices when this process was not running: stopped by a signal, frozen, or on a sleeping machine.
//!
//! A thread looks at the clocks at short intervals, and a look that comes late shows a gap. The
//! calendar clock plays no part, since it can be set to any time.

use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::platform::{continuations, time_with_sleep};

/// How often the thread checks that the process is running.
const INTERVAL: Duration = Duration::from_millis(20);
/// A check that is this late shows a stop, if SIGCONT comes with it.
const STOP: Duration = Duration::from_millis(15);
/// A check that is this late shows a stall: enough to lose on time, but possible on a busy machine.
const STALL: Duration = Duration::from_millis(50);
/// A check that is this late shows a pause, even without a signal.
const PAUSE: Duration = Duration::from_millis(500);

/// `None` if the thread could not be started. Without it, every long turn would look like a pause.
static GAPS: LazyLock<Option<Mutex<Gaps>>> = LazyLock::new(|| {
    let keep_checking = || {
        loop {
            thread::sleep(INTERVAL);
            PauseWatch::start();
        }
    };
    thread::Builder::new().spawn(keep_checking).ok()?;
    Some(Mutex::new(Gaps::starting_at(Reading::now())))
});

/// The clocks at one moment.
#[derive(Debug, Clone, Copy)]
struct Reading {
    /// The clock of all wall times. On Unix it stands still while the machine sleeps.
    steady: Instant,
    with_sleep: Duration,
    /// How often SIGCONT has come.
    continuations: u64,
}

impl Reading {
    fn now() -> Self {
        Self {
            steady: Instant::now(),
            with_sleep: time_with_sleep(),
            continuations: continuations(),
        }
    }
}

/// The late checks so far.
#[derive(Debug, Clone, Copy)]
struct Gaps {
    last_check: Reading,
    /// The length of all stalls and pauses, by the steady clock.
    lost: Duration,
    pauses: u64,
    /// The time and the lateness of the last late check that no SIGCONT has explained.
    unexplained: Option<(Instant, Duration)>,
}

impl Gaps {
    fn starting_at(now: Reading) -> Self {
        Self { last_check: now, lost: Duration::ZERO, pauses: 0, unexplained: None }
    }

    fn check(&mut self, now: Reading) {
        let before = std::mem::replace(&mut self.last_check, now);
        let lateness = (now.steady - before.steady).saturating_sub(INTERVAL);
        if lateness > STOP {
            self.unexplained = Some((now.steady, lateness));
        }
        if lateness > STALL {
            self.lost += lateness;
        }
        if now.with_sleep.saturating_sub(before.with_sleep) > INTERVAL + PAUSE {
            self.pauses += 1;
        }
        // The signal's handler may run only after the first check that follows the stop.
        if now.continuations > before.continuations
            && let Some((noticed, lateness)) = self.unexplained.take()
            && now.steady - noticed < 2 * INTERVAL
        {
            self.pauses += 1;
            if lateness <= STALL {
                self.lost += lateness;
            }
        }
    }
}

/// Tells whether, and for how long, the process has been kept from running since the watch started.
#[derive(Debug, Clone, Copy)]
pub struct PauseWatch(Gaps);

impl PauseWatch {
    /// Starts to watch. It also makes a check, since after a pause any thread may be first to wake.
    pub fn start() -> Self {
        let Some(gaps) = &*GAPS else { return Self(Gaps::starting_at(Reading::now())) };
        let mut gaps = gaps.lock();
        gaps.check(Reading::now());
        Self(*gaps)
    }

    /// Whether the process has been paused: stopped by a signal for 35 ms, or kept from running in
    /// any way for half a second. A SIGCONT that ends no stop is no pause.
    pub fn saw_pause(self) -> bool {
        self.saw_pause_by(Self::start())
    }

    /// Whether the process was paused between the starts of this watch and of a `later` one.
    pub fn saw_pause_by(self, later: Self) -> bool {
        later.0.pauses > self.0.pauses
    }

    /// How long the process has been kept from running, by pauses and by stalls of 50 ms or more.
    ///
    /// It can be subtracted from a wall time, because it leaves out a machine's sleep wherever wall
    /// times do. Each stretch may be counted up to 20 ms short.
    pub fn time_lost(self) -> Duration {
        Self::start().0.lost - self.0.lost
    }

    /// The wall time since the watch started, less [`PauseWatch::time_lost`].
    pub fn time_awake(self) -> Duration {
        let now = Self::start().0;
        let wall = now.last_check.steady - self.0.last_check.steady;
        wall.saturating_sub(now.lost - self.0.lost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether some checks show a pause, and the milliseconds lost. Each check comes after so many
    /// milliseconds awake, so many asleep, and so many SIGCONTs.
    fn judge(checks: &[[u64; 3]]) -> (bool, u128) {
        let mut now = Reading::now();
        let mut gaps = Gaps::starting_at(now);
        for &[awake_ms, asleep_ms, signals] in checks {
            now.steady += Duration::from_millis(awake_ms);
            now.with_sleep += Duration::from_millis(awake_ms + asleep_ms);
            now.continuations += signals;
            gaps.check(now);
        }
        (gaps.pauses > 0, gaps.lost.as_millis())
    }

    #[test]
    fn a_signal_is_a_pause_only_if_a_check_was_late_just_before() {
        assert_eq!(judge(&[[21, 0, 1]]), (false, 0));
        assert_eq!(judge(&[[50, 0, 1]]), (true, 30));
        assert_eq!(judge(&[[120, 0, 0], [1, 0, 1]]), (true, 100));
        assert_eq!(judge(&[[50, 0, 0], [21, 0, 0], [21, 0, 1]]), (false, 0));
    }

    #[test]
    fn without_a_signal_only_a_long_gap_is_a_pause() {
        assert_eq!(judge(&[[120, 0, 0]]), (false, 100));
        assert_eq!(judge(&[[1020, 0, 0]]), (true, 1000));
    }

    #[test]
    fn a_machines_sleep_is_a_pause_that_is_in_no_wall_time() {
        assert_eq!(judge(&[[21, 60_000, 0]]), (true, 0));
    }
}
