//! Keeps track of descendants whose parents have ended, such as a helper started as `(helper &)`.
//!
//! Linux would hand them to `init`, where their memory and CPU time would count for nobody. So
//! plybench asks to adopt them. They become children of its main thread, which starts no engine
//! itself, and each is traced to its engine by its process group or by a mark in its environment.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Once;
use std::time::Duration;
use std::{fs, mem, process};

use parking_lot::Mutex;
use rustix::process::{getpgrp, getpid, set_child_subreaper};

/// The orphans of every running engine, by its process group.
static FAMILIES: Mutex<BTreeMap<u32, Family>> = Mutex::new(BTreeMap::new());

struct Family {
    /// An entry that is in the environment of this engine's descendants and of no others.
    mark: String,
    living: BTreeSet<u32>,
    /// The CPU time of the orphans that have ended.
    ended: Duration,
}

/// The children of one thread of `process`, if the system lists them.
pub fn children_of(process: u32, thread: u32) -> Option<Vec<u32>> {
    let list = fs::read_to_string(format!("/proc/{process}/task/{thread}/children")).ok()?;
    Some(list.split_whitespace().filter_map(|id| id.parse().ok()).collect())
}

fn children_of_main_thread() -> Option<Vec<u32>> {
    children_of(process::id(), process::id())
}

/// Makes this process the parent of its descendants' orphans.
pub fn adopt_from_now_on() {
    static ADOPTING: Once = Once::new();
    ADOPTING.call_once(|| {
        // Orphans that could not be listed would never be waited for, and pile up as zombies.
        if children_of_main_thread().is_some() {
            let _ = set_child_subreaper(Some(getpid()));
        }
    });
}

/// The descendants of a group's leader that have lost their parents.
pub struct Orphans {
    group: u32,
}

impl Orphans {
    /// Starts to keep track of the orphans that are in `group`, or have `mark` in their environment.
    pub fn of(group: u32, mark: String) -> Self {
        let family = Family { mark, living: BTreeSet::new(), ended: Duration::ZERO };
        FAMILIES.lock().insert(group, family);
        // This clears away what is left of engines that have been killed.
        update_families();
        Self { group }
    }

    /// The ids of the orphans that are running now.
    pub fn living(&self) -> Vec<u32> {
        update_families();
        let families = FAMILIES.lock();
        families.get(&self.group).into_iter().flat_map(|family| &family.living).copied().collect()
    }

    /// The CPU time of the orphans that have been seen to end.
    pub fn ended_time(&self) -> Duration {
        FAMILIES.lock().get(&self.group).map_or(Duration::ZERO, |family| family.ended)
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        FAMILIES.lock().remove(&self.group);
    }
}

/// Gives each new orphan to its family, and waits for the orphans that have ended.
fn update_families() {
    for orphan in children_of_main_thread().unwrap_or_default() {
        let mut families = FAMILIES.lock();
        let Some(group) = foreign_group_of(orphan) else { continue };
        let owner = owner_of(orphan, group, &families);
        let final_time = reap(orphan);
        let Some(family) = owner.and_then(|owner| families.get_mut(&owner)) else { continue };
        match final_time {
            Some(time) => {
                family.living.remove(&orphan);
                family.ended += time;
            }
            None => {
                family.living.insert(orphan);
            }
        }
    }
}

/// The group of `process`, unless that is plybench's own. A child in plybench's group was started
/// by a user's player, which will wait for it itself.
fn foreign_group_of(process: u32) -> Option<u32> {
    // SAFETY: the call takes no pointer. It returns -1 if the process has gone.
    let group = unsafe { libc::getpgid(process.cast_signed()) };
    u32::try_from(group).ok().filter(|_| group != getpgrp().as_raw_pid())
}

/// The key of the family that `orphan`, which is in `group`, belongs to.
fn owner_of(orphan: u32, group: u32, families: &BTreeMap<u32, Family>) -> Option<u32> {
    if families.contains_key(&group) {
        return Some(group);
    }
    if let Some((&owner, _)) = families.iter().find(|(_, family)| family.living.contains(&orphan)) {
        return Some(owner);
    }
    let environment = fs::read(format!("/proc/{orphan}/environ")).ok()?;
    let entries: BTreeSet<&[u8]> = environment.split(|&byte| byte == 0).collect();
    let (&owner, _) =
        families.iter().find(|(_, family)| entries.contains(family.mark.as_bytes()))?;
    Some(owner)
}

/// If `child` has ended, waits for it and returns the CPU time of it and its own children.
fn reap(child: u32) -> Option<Duration> {
    let mut status = 0;
    // SAFETY: all zeros is a valid value, and the call writes only the status and the usage.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(child.cast_signed(), &raw mut status, libc::WNOHANG, &raw mut usage), usage)
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    (reaped > 0).then(|| duration(usage.ru_utime) + duration(usage.ru_stime))
}
