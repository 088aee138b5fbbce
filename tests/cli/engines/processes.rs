//! No process outlives a run, however that ends.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::duel;
use crate::experiments::runs::run;
use crate::support::{BINARY, Sandbox, output};

/// Starts a child that ignores polite signals, and notes both process ids.
const BREED: &str = r#"trap "" INT TERM HUP; sleep 120 & echo $$ $! >>pids"#;

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60));
        sleep(Duration::from_millis(10));
    }
}

fn all_have_ended(sandbox: &Sandbox) -> bool {
    let pids = sandbox.read("pids");
    assert!(pids.split_whitespace().count() >= 2);
    let stat = |pid| fs::read_to_string(format!("/proc/{pid}/stat"));
    pids.split_whitespace().filter_map(|pid| stat(pid).ok()).all(|stat| stat.contains(") Z "))
}

#[test]
fn an_engine_and_its_children_end_with_the_run() {
    let sandbox = duel(&format!("command = ['sh', 'scripted.sh', '{BREED}; echo bestmove JJ']"));
    output(&mut run(&sandbox, "out", &[]));
    wait_until(|| all_have_ended(&sandbox));
}

#[test]
fn a_thinking_engine_and_its_children_end_on_ctrl_c_and_on_kill_9() {
    for (signal, status) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let sandbox = duel(&format!("command = ['sh', 'scripted.sh', '{BREED}; wait']"));
        let mut run = Command::new(BINARY);
        run.args(["run", "c.toml"]).current_dir(sandbox.path("")).stderr(Stdio::null());
        let mut run = run.spawn().unwrap();
        wait_until(|| fs::read(sandbox.path("pids")).is_ok_and(|pids| pids.ends_with(b"\n")));
        assert!(!all_have_ended(&sandbox));
        kill_process(Pid::from_child(&run), signal).unwrap();
        assert_eq!(run.wait().unwrap().code(), status);
        wait_until(|| all_have_ended(&sandbox));
        assert!(sandbox.rows("results/c/games.csv").is_empty());
    }
}

#[test]
fn restarts_leak_no_descriptors() {
    let sandbox =
        duel("command = ['sh', 'scripted.sh', 'ls /proc/$PPID/fd | wc -l >>counts; exit']");
    sandbox.write("c.toml", sandbox.read("c.toml").replace("iterations = 1", "iterations = 10"));
    output(&mut run(&sandbox, "out", &[]));
    let counts = sandbox.read("counts");
    let counts: Vec<u32> = counts.lines().map(|count| count.trim().parse().unwrap()).collect();
    assert_eq!(counts, [counts[0]; 20]);
}
