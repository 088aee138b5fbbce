//! The memory limit that a container, Slurm or systemd has set through cgroups.

use std::fs;
use std::path::{Path, PathBuf};

/// The most bytes that this process's cgroup and those above it allow, if any sets a limit.
pub fn memory_allowance() -> Option<u64> {
    let read = |path| fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    least_limit(&read("/proc/self/cgroup")?, &read("/proc/self/mountinfo")?)
}

#[derive(Clone, Copy, PartialEq)]
enum Version {
    One,
    Two,
}

/// A place where cgroups that can limit memory are shown as folders.
struct Mount {
    version: Version,
    /// The cgroup that `folder` stands for. In a container it is not the topmost one.
    root: PathBuf,
    folder: PathBuf,
}

/// The least limit, given the texts that cgroups(7) and proc_pid_mountinfo(5) describe.
fn least_limit(memberships: &str, mount_table: &str) -> Option<u64> {
    let mut limits = Vec::new();
    for mount in mount_table.lines().filter_map(Mount::parse) {
        let own = memberships.lines().find_map(|line| cgroup_in(line, mount.version));
        let Some(own) = own.and_then(|own| own.strip_prefix(&mount.root).ok()) else { continue };
        // A cgroup that has no limit, or no such file, is still held to those above it.
        for cgroup in own.ancestors() {
            limits.extend(limit_of(&mount.folder.join(cgroup), mount.version));
        }
    }
    limits.into_iter().min()
}

impl Mount {
    fn parse(line: &str) -> Option<Self> {
        let (place, file_system) = line.split_once(" - ")?;
        let version = match file_system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => Version::Two,
            ["cgroup", _, options] if names_memory(options) => Version::One,
            _ => return None,
        };
        let unescape = |field: &str| field.replace(r"\040", " ").replace(r"\134", r"\").into();
        let mut paths = place.split(' ').skip(3).map(unescape);
        Some(Self { version, root: paths.next()?, folder: paths.next()? })
    }
}

/// The cgroup in a line such as `4:memory:/slurm/job_7`, if it is of this version's hierarchy.
fn cgroup_in(line: &str, version: Version) -> Option<&Path> {
    let (_, rest) = line.split_once(':')?;
    let (controllers, cgroup) = rest.split_once(':')?;
    let is_wanted = match version {
        Version::One => names_memory(controllers),
        Version::Two => controllers.is_empty(),
    };
    is_wanted.then_some(Path::new(cgroup))
}

fn names_memory(controllers: &str) -> bool {
    controllers.split(',').any(|controller| controller == "memory")
}

/// The limit of the cgroup in `folder`. For none, version 2 says `max` and version 1 a huge number.
fn limit_of(folder: &Path, version: Version) -> Option<u64> {
    let read = |name| fs::read_to_string(folder.join(name)).unwrap_or_default();
    match version {
        Version::Two => read("memory.max").trim().parse().ok(),
        Version::One => {
            // This figure also covers the cgroups that a container cannot see.
            let statistics = read("memory.stat");
            let inherited =
                statistics.lines().find_map(|line| line.strip_prefix("hierarchical_memory_limit "));
            inherited.unwrap_or(read("memory.limit_in_bytes").trim()).parse().ok()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit of a process with these `memberships`, where a mount of `root` shows these `files`.
    fn limit(memberships: &str, root: &str, kind: &str, files: &[(&str, &str)]) -> Option<u64> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let folder = folder.path().display();
        least_limit(memberships, &format!("40 36 0:36 {root} {folder} rw shared:9 - {kind}\n"))
    }

    #[test]
    fn version_2_takes_the_least_limit_above_a_cgroup_that_has_none() {
        let files = [
            ("jobs/memory.max", "9000\n"),
            ("jobs/7/memory.max", "4000\n"),
            ("jobs/7/step/memory.max", "max\n"),
            ("jobs/8/memory.max", "1000\n"),
        ];
        let kind = "cgroup2 cgroup2 rw";
        assert_eq!(limit("0::/jobs/7/step/task\n", "/", kind, &files), Some(4000));
        assert_eq!(limit("0::/other\n", "/", kind, &files), None);
    }

    #[test]
    fn version_1_is_read_where_a_container_mounts_its_own_cgroup() {
        let memberships = "5:cpu:/\n4:memory:/docker/abc/inner\n0::/\n";
        let limit = |files| limit(memberships, "/docker/abc", "cgroup cgroup rw,memory", files);
        let own = ("inner/memory.limit_in_bytes", "9223372036854771712\n");
        let seen = [own, ("memory.limit_in_bytes", "5000\n")];
        assert_eq!(limit(&seen), Some(5000));
        let unseen = [own, ("inner/memory.stat", "rss 1\nhierarchical_memory_limit 3000\n")];
        assert_eq!(limit(&unseen), Some(3000));
    }
}
