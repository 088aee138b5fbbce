//! How long the threads of another program had work to do, whether or not they had a core.
//!
//! This tells a busy machine from an engine that sleeps or waits for a GPU. Both use little CPU
//! time, but only on a busy machine do threads queue for a core.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ThreadTime;
use super::platform::Group;

/// The least time between two samples. Each takes some microseconds for every thread.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(15);

/// Follows the threads of a process and its descendants through one piece of work.
pub struct BusyMeter {
    group: Arc<Group>,
    /// Each thread's times when the work began, by its id.
    first: HashMap<u32, ThreadTime>,
    /// Each thread's times when it was last seen.
    last: HashMap<u32, ThreadTime>,
    sampled_at: Instant,
}

impl BusyMeter {
    pub(super) fn start(group: Arc<Group>) -> Self {
        let first = group.thread_times().into_iter().collect();
        Self { group, first, last: HashMap::new(), sampled_at: Instant::now() }
    }

    /// Notes the threads' times, unless it has just done so. Call it often during the work,
    /// because the system forgets a thread when it ends.
    pub fn sample(&mut self) {
        if self.sampled_at.elapsed() >= SAMPLE_INTERVAL {
            self.last.extend(self.group.thread_times());
            self.sampled_at = Instant::now();
        }
    }

    /// The time that the threads ran or queued for a core, summed, given that they ran for `cpu`.
    /// It is `None` if the system does not tell.
    pub fn finish(mut self, cpu: Duration) -> Option<Duration> {
        self.last.extend(self.group.thread_times());
        let mut seen = ThreadTime::default();
        for (thread, last) in &self.last {
            let first = self.first.get(thread).copied().unwrap_or_default();
            seen.running += last.running.saturating_sub(first.running);
            seen.queued += last.queued.saturating_sub(first.queued);
        }
        busy_time(cpu, seen)
    }
}

/// The samples miss the last moments of a thread that ends. Those are taken to be like the rest,
/// provided that at least half of the CPU time was `seen`.
fn busy_time(cpu: Duration, seen: ThreadTime) -> Option<Duration> {
    if seen.running.is_zero() || seen.running < cpu / 2 {
        return None;
    }
    let scale = cpu.div_duration_f64(seen.running).max(1.0);
    Some(cpu + seen.queued.mul_f64(scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_that_was_not_sampled_is_like_the_rest_unless_it_is_most_of_it() {
        let seconds = Duration::from_secs;
        let seen = ThreadTime { running: seconds(4), queued: seconds(2) };
        assert_eq!(busy_time(seconds(4), seen), Some(seconds(6)));
        assert_eq!(busy_time(seconds(6), seen), Some(seconds(9)));
        assert_eq!(busy_time(seconds(9), seen), None);
        assert_eq!(busy_time(Duration::ZERO, ThreadTime::default()), None);
    }

    /// The CPU time and the busy time of a shell `script` on one core, up to its first output.
    #[cfg(target_os = "linux")]
    fn times_of(script: &str) -> (Duration, Option<Duration>) {
        use crate::os::{Process, ResourceLimits};

        let arguments = ["-c".into(), format!("read -r go; {script}; echo; read -r end")];
        let limits = ResourceLimits { cores: Some(1), memory_mb: None };
        let (process, mut pipes) =
            Process::spawn("/bin/sh".as_ref(), &arguments, ".".as_ref(), limits).unwrap();
        let mut meter = process.busy_meter();
        pipes.write(b"\n");
        while !pipes.wait(SAMPLE_INTERVAL)[0] {
            meter.sample();
        }
        let cpu = process.cpu_meter().read().unwrap();
        (cpu, meter.finish(cpu))
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn waiting_for_a_core_is_busy_time_and_sleep_is_not() {
        let work = "n=0; while [ $n -lt 200000 ]; do n=$((n + 1)); done";
        let (cpu, busy) = times_of(&format!("({work}) & ({work}) & wait"));
        assert!(busy.unwrap() > cpu * 3 / 2, "{busy:?} against {cpu:?}");
        let (_, busy) = times_of("sleep 1");
        assert!(busy.unwrap_or_default() < Duration::from_secs(1), "{busy:?}");
    }
}
