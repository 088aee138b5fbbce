//! An engine's processes: when they end, and which of them count.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::duel;
use crate::experiments::runs::{assert_says, column, run};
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

/// `setpriv` asks for the signal that `bwrap --die-with-parent` does, and needs no namespaces.
#[test]
fn an_engine_that_dies_with_its_parent_lives_until_it_has_quit() {
    let script = format!("echo >>started; {BINARY} engine connect6; sleep 0.2; echo >>ended");
    let command = format!("['setpriv', '--pdeathsig', 'KILL', 'sh', '-c', '{script}']");
    let sandbox = duel(&format!("command = {command}\ndepth = 1"));
    output(&mut run(&sandbox, "out", &["--jobs", "2"]));
    assert_eq!(sandbox.read("started"), sandbox.read("ended"));
}

#[test]
fn a_detached_helpers_memory_counts() {
    let helper =
        "echo $$ $$ >>pids; hoard=$(head -c 30000000 /dev/zero | tr '\\0' x); sleep 120; :";
    for detached in ["(env -i sh helper.sh &)", "setsid --fork sh helper.sh"] {
        let keys = format!("command = ['sh', 'scripted.sh', '{detached}']\nmax_memory_mb = 20");
        let sandbox = duel(&format!("{keys}\nstall = '60s'"));
        sandbox.write("helper.sh", helper);
        output(&mut run(&sandbox, "out", &[]));
        for reason in column(&sandbox.rows("out/games.csv"), "reason") {
            assert_says(reason, &["more than `max_memory_mb`"]);
        }
        wait_until(|| all_have_ended(&sandbox));
    }
}

#[test]
fn a_detached_helpers_cpu_time_counts() {
    // It works until it has had 30 clock ticks, which are 300 ms, and then gives the first turn.
    let helper = "until read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ </proc/$$/stat
                  [ $((user + system)) -ge 30 ]; do :; done; echo bestmove JJ; sleep $1";
    for detached in ["(sh helper.sh 0 &)", "setsid --fork sh helper.sh 1"] {
        let deed = format!("[ -e helped ] && exit; : >helped; {detached}");
        let sandbox = duel(&format!("command = ['sh', 'scripted.sh', '{deed}']"));
        sandbox.write("helper.sh", helper);
        output(&mut run(&sandbox, "out", &[]));
        let cpu_ms: f64 = sandbox.rows("out/turns.csv")[0]["cpu_ms"].parse().unwrap();
        assert!(cpu_ms > 250.0, "{cpu_ms}");
    }
}

#[test]
fn a_pause_does_not_count_against_the_stall_limit() {
    // Once, plybench and the engine are both held up for longer than the limit.
    let pause =
        "[ -e done ] || { : >done; kill -STOP $PPID; sleep 3.5; kill -CONT $PPID; sleep 0.1; }";
    for (at_start, in_turn) in [(pause, ":"), (":", pause)] {
        let engine = format!(r#"{at_start}; exec sh scripted.sh "$0; echo bestmove resign""#);
        let command = format!("command = ['sh', '-c', '{engine}', '{in_turn}']");
        let sandbox = duel(&format!("{command}\ndepth = 1\nstall = '3s'"));
        output(&mut run(&sandbox, "out", &[]));
        assert_eq!(column(&sandbox.rows("out/games.csv"), "termination"), ["resigned"; 2]);
    }
}
