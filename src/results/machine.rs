//! The machine that a run's times come from.

use std::fmt::{self, Display};
use std::fs;

use serde::{Deserialize, Serialize};

use crate::clock::cores;

/// Whatever makes times incomparable when it differs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    /// The host's name.
    pub host: String,
    /// The processor's model.
    pub cpu: String,
    /// The cores that the process could use: what `cpu_percent` is a share of.
    pub cores: usize,
    /// Its memory in MiB, where the system tells.
    pub memory_mb: Option<u64>,
    /// The operating system, its release and the architecture.
    pub os: String,
    /// `release`, or `debug` for a build whose times mean little.
    pub build: String,
}

impl Machine {
    /// The machine that this process runs on.
    pub fn current() -> Self {
        let system = rustix::system::uname();
        let [host, name, release, architecture] =
            [system.nodename(), system.sysname(), system.release(), system.machine()]
                .map(|text| text.to_string_lossy().into_owned());
        let memory_kb = system_fact("/proc/meminfo", "MemTotal")
            .and_then(|text| text.trim_end_matches(" kB").parse::<u64>().ok());
        Self {
            host,
            os: format!("{name} {release} {architecture}"),
            cpu: system_fact("/proc/cpuinfo", "model name").unwrap_or(architecture),
            cores: cores(),
            memory_mb: memory_kb.map(|kb| kb >> 10),
            build: if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
        }
    }
}

impl Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, cpu, cores, os, build, .. } = self;
        let unit = if *cores == 1 { "core" } else { "cores" };
        write!(f, "{host} ({cpu}, {cores} {unit}, {os}, {build} build)")
    }
}

/// The value of `key` in a Linux file of `key: value` lines.
fn system_fact(path: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let mut facts = text.lines().filter_map(|line| line.split_once(':'));
    facts.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().to_owned())
}
