//! Finds the descendants of a process, and adds up their CPU time.

use std::sync::Arc;
use std::time::Duration;

use super::kernel::{self, CpuClock, Orphans};

/// A process and its descendants, including those whose parents have ended.
pub struct ProcessTree {
    root: u32,
    orphans: Orphans,
}

impl ProcessTree {
    pub fn new(root: u32, orphans: Orphans) -> Self {
        Self { root, orphans }
    }

    /// The root and its living descendants. Finding them takes tens of microseconds.
    pub fn processes(&self) -> Vec<u32> {
        let mut found = Vec::new();
        let mut waiting = self.orphans.living();
        waiting.push(self.root);
        while let Some(process) = waiting.pop() {
            if !found.contains(&process) {
                found.push(process);
                waiting.extend(kernel::children(process));
            }
        }
        found
    }
}

/// Reads the CPU clocks of a process and its descendants. A launcher script has next to no time of its
/// own, so its children must count.
pub struct CpuMeter {
    tree: Arc<ProcessTree>,
    clocks: Vec<CpuClock>,
    /// The time of descendants that have ended.
    ended: Duration,
}

impl CpuMeter {
    /// A meter that knows no process until [`CpuMeter::refresh`].
    pub(super) fn new(tree: Arc<ProcessTree>) -> Self {
        Self { tree, clocks: Vec::new(), ended: Duration::ZERO }
    }

    /// Finds the processes that there are now.
    pub fn refresh(&mut self) {
        let processes = self.tree.processes();
        self.clocks.clear();
        self.ended = self.tree.orphans.ended_time();
        for process in processes {
            self.clocks.extend(CpuClock::of(process));
            self.ended += kernel::ended_children_time(process).unwrap_or_default();
        }
    }

    /// The CPU time of all the processes so far, if the system tells.
    pub fn read(&mut self) -> Option<Duration> {
        self.total().or_else(|| {
            self.refresh();
            self.total()
        })
    }

    /// `None` if no process is known, or one that was known has gone.
    fn total(&self) -> Option<Duration> {
        let running: Option<Duration> = self.clocks.iter().map(CpuClock::read).sum();
        running.filter(|_| !self.clocks.is_empty()).map(|running| running + self.ended)
    }
}
