//! A Unix that tells nothing of other processes.

use std::time::Duration;

pub use super::not_linux::*;

pub fn children(_process: u32) -> Vec<u32> {
    Vec::new()
}

pub struct Orphans;

impl Orphans {
    pub fn of(_group: u32, _mark: String) -> Self {
        Self
    }

    pub fn living(&self) -> Vec<u32> {
        Vec::new()
    }

    pub fn ended_time(&self) -> Duration {
        Duration::ZERO
    }
}

pub fn resident_and_peak_kb(_process: u32) -> (u64, u64) {
    (0, 0)
}

pub enum CpuClock {}

impl CpuClock {
    pub fn of(_process: u32) -> Option<Self> {
        None
    }

    pub fn read(&self) -> Option<Duration> {
        match *self {}
    }
}

pub fn ended_children_time(_process: u32) -> Option<Duration> {
    None
}
