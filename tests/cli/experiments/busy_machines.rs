//! Timings on a machine whose cores are held by other work.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::thread;

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use super::runs::{assert_says, column, distinct, run, sandbox_with};
use crate::support::{BINARY, output};

#[test]
fn a_search_that_shares_its_core_is_timed_again_and_then_gives_no_speed_up() {
    let sandbox = sandbox_with(
        "[[player]]\nname = 'U'\nsearch = 'uct'\nnodes = 100000\n[scaling]\nplayer = 'U'\n\
         games = 'linja'\nparallel = 'root'\nthreads = 2\npositions = 2\nrepeats = 1",
    );
    // Processes inherit the one core of the thread that starts them.
    let on_one_core = || {
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        sched_setaffinity(None, &core).unwrap();
        let mut other_work =
            Command::new("sh").args(["-c", "while :; do :; done"]).spawn().unwrap();
        let said = run(&sandbox, "out", &[]).output();
        other_work.kill().unwrap();
        other_work.wait().unwrap();
        said.unwrap()
    };
    let said = thread::scope(|scope| scope.spawn(on_one_core).join().unwrap());
    assert!(said.status.success());
    assert_says(&String::from_utf8_lossy(&said.stderr), &["are timed again"]);
    assert_says(&String::from_utf8_lossy(&said.stdout), &["No speed-up could be measured", "busy"]);
    assert_eq!(distinct(&sandbox.rows("out/speedup.csv"), "speedup"), [""].into());
}

#[test]
fn an_engine_that_sleeps_has_lost_no_time_to_the_machine() {
    let slow = "while read -r line; do case $line in go*) sleep 2;; esac; echo $line; done";
    let sandbox = sandbox_with(&format!(
        "[[player]]\nname = 'E'\ncommand = ['sh', '-c', '{slow} | \"$0\" engine linja', '{BINARY}']\n\
         [scaling]\nplayer = 'E'\ngames = 'linja'\nparallel = 'serial'\ndepth = 1\npositions = 1\n\
         repeats = 1"
    ));
    let answer = output(&mut run(&sandbox, "out", &[]));
    assert!(!answer.contains("busy") && !answer.contains("their cores"), "{answer}");
    assert_ne!(column(&sandbox.rows("out/speedup.csv"), "typical_wall_ms"), [""]);
}
