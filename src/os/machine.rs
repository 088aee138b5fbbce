//! The machine that a run's times come from, and what it has to spare.

use std::fmt::{self, Display};
use std::num::NonZero;
use std::sync::LazyLock;

use memmap2::MmapRaw;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::platform::memory_allowance;

/// The bytes of memory that this process's cgroup allows, if it sets a limit.
static ALLOWANCE: LazyLock<Option<u64>> = LazyLock::new(memory_allowance);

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
    /// The machine's memory in MiB, where the system tells.
    pub memory_mb: Option<u64>,
    /// The operating system, its release and the architecture.
    pub os: String,
    /// `release`, or `debug` for a build whose times mean little.
    pub build: String,
}

impl Machine {
    /// The machine that this process runs on.
    pub fn current() -> Self {
        let system = system_with(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let first_cpu = system.as_ref().and_then(|system| system.cpus().first());
        let model = first_cpu.map(|cpu| cpu.brand().trim());
        let architecture = System::cpu_arch();
        Self {
            host: System::host_name().unwrap_or_default(),
            os: format!("{} {architecture}", System::kernel_long_version().unwrap_or_default()),
            cpu: model.filter(|model| !model.is_empty()).map_or(architecture, String::from),
            cores: cores(),
            memory_mb: system.map(|system| system.total_memory() >> 20).filter(|&size| size > 0),
            build: if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
        }
    }

    /// The cores of the machine that this process runs on, whether or not it may use them.
    pub fn installed_cores() -> usize {
        let system = system_with(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        system.map_or(0, |system| system.cpus().len()).max(cores())
    }

    /// The most MiB that this process could have: the machine's memory, or its cgroup's limit.
    pub fn usable_memory_mb(&self) -> Option<u64> {
        [self.memory_mb, ALLOWANCE.map(|bytes| bytes >> 20)].into_iter().flatten().min()
    }
}

impl Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, cpu, cores, os, build, .. } = self;
        let unit = if *cores == 1 { "core" } else { "cores" };
        write!(f, "{host} ({cpu}, {cores} {unit}, {os}, {build} build)")
    }
}

/// The cores that this process may use, after its affinity mask and cgroup quota.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// The bytes of memory that this process can still get, if the system tells.
///
/// A cgroup counts with its whole limit, because its usage includes a file cache that it would
/// give up.
pub fn available_memory() -> Option<u64> {
    let of_machine = system_with(RefreshKind::nothing()).map(|system| system.available_memory());
    [of_machine, *ALLOWANCE].into_iter().flatten().filter(|&size| size > 0).min()
}

/// Asks for huge pages, where the system has them. The memory works on small pages too.
pub fn prefer_huge_pages(_memory: &MmapRaw) {
    #[cfg(target_os = "linux")]
    let _ = _memory.advise(memmap2::Advice::HugePage);
}

fn system_with(wanted: RefreshKind) -> Option<System> {
    System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram())).ok()
}
