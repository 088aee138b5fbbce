//! How much of the host's wait for an answer is the guest's own time.
//!
//! A guest that thinks keeps sending pings, and one whose network has dropped is silent. So a stretch
//! of time is judged only when it ends with a sign of the guest. A silence or an absence is free, up
//! to an allowance for the whole game, since a guest could also think through one.

use std::time::{Duration, Instant};

use super::connection::{PING_INTERVAL, SILENCE_LIMIT};

/// A longer time between two signs of the guest means that a ping was lost or held up.
const LONGEST_GAP: Duration = PING_INTERVAL.saturating_add(Duration::from_secs(1));

/// Times the guest's answers through one game.
pub struct GuestTimer {
    last_heard: Instant,
    /// When the question that the guest has yet to answer was asked.
    asked: Option<Instant>,
    charged: Duration,
    /// How much more silence and absence is free.
    allowance: Duration,
}

impl GuestTimer {
    /// A timer whose allowance covers the longest drop from which the guest can join again.
    pub fn new(rejoin_time: Duration) -> Self {
        // Silence is looked for only when a ping is due.
        let allowance = rejoin_time.saturating_add(SILENCE_LIMIT + PING_INTERVAL);
        Self { last_heard: Instant::now(), asked: None, charged: Duration::ZERO, allowance }
    }

    /// Starts to time an answer.
    pub fn start(&mut self, now: Instant) {
        self.asked = Some(now);
        self.charged = Duration::ZERO;
    }

    /// Ends the timing, so that a drop in the host's own turn takes nothing from the allowance.
    pub fn stop(&mut self) {
        self.asked = None;
    }

    /// The time that the guest is known to have taken over its answer.
    pub fn charged(&self) -> Duration {
        self.charged
    }

    /// Notes a message from the guest, or the end of its connection.
    pub fn hear(&mut self, now: Instant) {
        self.end_stretch(now, now - self.last_heard > LONGEST_GAP);
    }

    /// Notes that the guest has joined after a time without a connection.
    pub fn hear_after_drop(&mut self, now: Instant) {
        self.end_stretch(now, true);
    }

    fn end_stretch(&mut self, now: Instant, was_cut_off: bool) {
        if let Some(asked) = self.asked {
            let stretch = now - asked.max(self.last_heard);
            let free = if was_cut_off { stretch.min(self.allowance) } else { Duration::ZERO };
            self.allowance -= free;
            self.charged += stretch - free;
        }
        self.last_heard = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds charged for a turn in which the guest is heard after each of these `gaps`.
    fn turn(timer: &mut GuestTimer, gaps: &[u64]) -> u64 {
        let mut now = timer.last_heard;
        timer.start(now);
        for &gap in gaps {
            now += Duration::from_secs(gap);
            timer.hear(now);
        }
        timer.stop();
        timer.charged().as_secs()
    }

    #[test]
    fn thinking_is_charged_and_silence_is_free_until_the_allowance_is_spent() {
        let mut timer = GuestTimer::new(Duration::from_secs(8));
        assert_eq!(turn(&mut timer, &[2, 2, 1]), 5);
        assert_eq!(turn(&mut timer, &[2, 10, 1]), 3);
        assert_eq!(turn(&mut timer, &[10]), 0);
        assert_eq!(turn(&mut timer, &[10]), 5);
        assert_eq!(turn(&mut timer, &[10]), 10);
    }

    #[test]
    fn even_a_short_absence_is_free_and_comes_out_of_the_allowance() {
        let mut timer = GuestTimer::new(Duration::ZERO);
        let start = timer.last_heard;
        timer.start(start);
        for second in 1..=20 {
            timer.hear_after_drop(start + Duration::from_secs(second));
        }
        assert_eq!(timer.charged(), Duration::from_secs(3));
    }
}
