//! How many games a machine can play at once, and whether their tables fit its memory.

use crate::config::{MAX_JOBS, Plan, PlayerConfig, Tournament, Tuning};
use crate::error::{Error, Result};
use crate::os::Machine;

/// The most search threads of all jobs together.
const MAX_TOTAL_THREADS: usize = 8192;
/// The memory that the program needs besides its tables, in MiB.
const OWN_MB: u64 = 16;

/// The jobs that were `asked` for, or else as many as fit the machine; and a warning if they do not.
pub fn choose_jobs(
    plan: &Plan,
    tournament: &Tournament,
    asked: Option<usize>,
    machine: &Machine,
) -> Result<(usize, Option<String>)> {
    let threads = most_threads(plan, tournament);
    // Each side of a game has a table of its own.
    let job_mb = 2 * players(plan, tournament).map(table_mb).max().unwrap_or(0);
    let games = tournament.games_per_iteration() * tournament.iterations;
    let jobs = asked
        .or(tournament.jobs)
        .unwrap_or_else(|| fitting_jobs(threads, job_mb, machine))
        .min(games as usize);

    check_memory(jobs as u64 * job_mb, machine)?;
    let total = jobs * threads;
    let cores = machine.cores;
    let demand = format!("jobs × search threads is {jobs} × {threads} = {total}");
    if total > MAX_TOTAL_THREADS {
        return Err(Error::Input(format!("{demand}, above the limit of {MAX_TOTAL_THREADS}")));
    }
    let warning = (total > cores).then(|| {
        format!(
            "{demand}, more than the cores ({cores}), so searches will wait for each other and \
             times will be too long; lower {}",
            if jobs > 1 { "--jobs" } else { "`threads`" }
        )
    });
    Ok((jobs, warning))
}

/// The most real cores that one of the tournament's games needs.
pub fn most_threads(plan: &Plan, tournament: &Tournament) -> usize {
    let on_real_cores = players(plan, tournament).filter(|player| !player.is_simulated());
    on_real_cores.map(PlayerConfig::threads).max().unwrap_or(1)
}

fn players<'a>(
    plan: &'a Plan,
    tournament: &'a Tournament,
) -> impl Iterator<Item = &'a PlayerConfig> {
    let names = tournament.players.iter();
    names.flat_map(|name| tournament.games.iter().filter_map(|&game| plan.settings(name, game)))
}

/// A match as demanding as any game of `tuning`, whose parameters may be `threads` or `hash_mb`.
pub fn largest_match(plan: &Plan, tuning: &Tuning) -> Result<Plan> {
    plan.closing_match(tuning, &tuning.values(|parameter| parameter.max))
        .or_else(|_| plan.closing_match(tuning, &tuning.values(|parameter| parameter.start)))
}

/// How many jobs fit the machine, if each needs that many `threads` and `job_mb` MiB of tables.
pub fn fitting_jobs(threads: usize, job_mb: u64, machine: &Machine) -> usize {
    let by_memory =
        room_for_tables_mb(machine).and_then(|mb| mb.checked_div(job_mb)).unwrap_or(u64::MAX);
    (machine.cores / threads).min(by_memory as usize).clamp(1, MAX_JOBS)
}

/// The memory that a player's transposition table takes, in MiB.
pub fn table_mb(player: &PlayerConfig) -> u64 {
    let with_table = player.search().filter(|search| search.method.algorithm.uses_table());
    with_table.map_or(0, |search| search.method.hash_mb as u64)
}

/// Refuses tables that would get the process killed.
pub fn check_memory(needed_mb: u64, machine: &Machine) -> Result<()> {
    match room_for_tables_mb(machine) {
        Some(room_mb) if needed_mb > room_mb => Err(Error::Input(format!(
            "the transposition tables need {needed_mb} MiB, and this machine, container or batch \
             job has room for {room_mb} MiB; lower `hash_mb` or --jobs"
        ))),
        _ => Ok(()),
    }
}

fn room_for_tables_mb(machine: &Machine) -> Option<u64> {
    Some(machine.usable_memory_mb()?.saturating_sub(OWN_MB))
}
