//! Launchers and hosts that fail, and runs that are ended.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::{ROUND_ROBIN, launches, sandbox_and_launcher, via};
use crate::experiments::runs::{assert_same_rows, assert_says, column, messages, run};
use crate::support::{BINARY, Sandbox, output, refusal};

const DUEL: &str = "
    player = [{ name = 'E', command = ['sh', 'e.sh'], depth = 1 }, { name = 'Random' }]
    tournament = { games = 'connect6', iterations = 1, opening_turns = 0, jobs = 1 }
";

/// A duel whose engine does `deed` at its first `go`. Started again, it is plybench's engine.
fn duel(launcher: &str, deed: &str) -> Sandbox {
    let sandbox = sandbox_and_launcher(DUEL, launcher);
    let engine = format!(
        "[ -e asked ] && exec '{BINARY}' engine connect6
        while read -r word rest; do
            case $word in
            ugi) echo ugiok ;;
            isready) echo readyok ;;
            go) echo $PPID >asked; {deed} ;;
            quit) exit ;;
            esac
        done"
    );
    sandbox.write("e.sh", engine);
    sandbox
}

/// The standard error of a run that must fail.
fn failure(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap()
}

fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60));
        sleep(Duration::from_millis(5));
    }
}

#[test]
fn what_a_failed_batch_had_is_played_again_once() {
    let launcher = r#"
        next() { while read -r line && [ -z "$line" ]; do :; done; }
        pass() { for _ in $(seq "$1"); do next; printf '%s\n' "$line"; done; }
        case $launch in
        1) echo 'node is down' >&2; exit 1 ;;
        2) "$@" | { pass 7; head -c 99; } ;;
        3) "$@" | { pass 6; next; cat; } ;;
        4) "$@" | { pass 6; next; printf '%s\n' "$line" "$line"; cat; } ;;
        *) exec "$@" ;;
        esac"#;
    let sandbox = sandbox_and_launcher(ROUND_ROBIN, launcher);
    let said = messages(&mut via(&sandbox, &[]));
    assert_says(&said, &["exited with status 1:\n  node is down", "lost or damaged a line"]);
    assert_eq!(launches(&sandbox), 5);
    output(&mut run(&sandbox, "local", &[]));
    assert_same_rows(&sandbox, ["local", "via"]);
}

#[test]
#[ignore = "it waits for 15 s"]
fn a_batch_that_hangs_is_replaced() {
    let sandbox = duel(r#"exec "$@""#, "kill -STOP $PPID");
    assert_says(&messages(&mut via(&sandbox, &[])), &["gave no answer for 15 s"]);
    assert_eq!(column(&sandbox.rows("via/games.csv"), "termination"), ["normal"; 2]);
}

#[test]
fn a_launcher_that_never_works_fails_the_run_with_its_own_error() {
    let sandbox = sandbox_and_launcher(ROUND_ROBIN, "echo 'invalid partition' >&2; exit 7");
    let said = failure(&mut via(&sandbox, &["--slots", "2"]));
    assert_says(&said, &["error: no launcher works", "status 7:\n  invalid partition"]);
    assert_eq!(launches(&sandbox), 10);

    // Beside a good one it does no harm, and the folder can be carried on.
    output(&mut via(&sandbox, &["--via", "env"]));
    assert_eq!(sandbox.rows("via/games.csv").len(), 24);
    assert!(!sandbox.read("via/run.toml").contains("other_machines"));
}

#[test]
fn a_host_with_another_build_is_refused() {
    let launcher = r#"[ -e other ] || { cp "$1" other; echo >>other; }; exec ./other "$2""#;
    let sandbox = sandbox_and_launcher(ROUND_ROBIN, launcher);
    assert_says(&failure(&mut via(&sandbox, &[])), &["another build of the program"]);
    assert!(sandbox.rows("via/games.csv").is_empty());
}

#[test]
fn a_host_with_other_engine_files_is_refused() {
    let sandbox = duel(r#"echo '# changed' >>e.sh; exec "$@""#, ":");
    assert_says(&failure(&mut via(&sandbox, &[])), &["`e.sh (E in connect6)` differs"]);
    assert!(sandbox.rows("via/games.csv").is_empty());
}

#[test]
fn a_host_where_an_engine_cannot_start_charges_it_nothing() {
    let sandbox = duel(r#"BROKEN=yes exec "$@""#, ":");
    let guard = "[ \"$BROKEN\" ] && echo 'no libgpu' >&2 && exit 1";
    sandbox.write("e.sh", format!("{guard}\n{}", sandbox.read("e.sh")));
    assert_says(&failure(&mut via(&sandbox, &[])), &["no libgpu"]);
    assert!(sandbox.rows("via/games.csv").is_empty());
}

#[test]
fn an_engine_that_dies_with_its_batch_forfeits_nothing_but_one_that_crashes_does() {
    for (deed, first) in [
        ("kill -TERM $PPID $$", "normal"),
        ("setsid sh -c \"sleep 0.1; kill -KILL $PPID\" <&- >&- 2>&- & sleep 0.05; exit", "normal"),
        ("exit 1", "crash"),
    ] {
        // Only Linux has `setsid`.
        if cfg!(target_os = "linux") || !deed.starts_with("setsid") {
            let sandbox = duel(r#"exec "$@""#, deed);
            output(&mut via(&sandbox, &[]));
            assert_eq!(column(&sandbox.rows("via/games.csv"), "termination"), [first, "normal"]);
        }
    }
}

/// A runner that has come as far as the file `asked`, and what that holds.
fn start(sandbox: &Sandbox) -> (Child, String) {
    let mut command = Command::new(BINARY);
    command.args(["run", "c.toml", "--out", "via", "--via", "sh launcher.sh"]);
    command.current_dir(sandbox.path("")).stdout(Stdio::null()).stderr(Stdio::null());
    let runner = command.spawn().unwrap();
    wait_until(|| fs::read(sandbox.path("asked")).is_ok_and(|bytes| bytes.ends_with(b"\n")));
    (runner, sandbox.read("asked").trim().into())
}

#[cfg(target_os = "linux")]
#[test]
fn a_batch_beyond_the_runners_reach_ends_with_it_and_the_run_resumes() {
    for (signal, flags) in [(Signal::INT, &["--via", "env"][..]), (Signal::KILL, &[])] {
        let sandbox = duel(r#"setsid "$@"; exit"#, ":");
        let (mut runner, batch) = start(&sandbox);
        kill_process(Pid::from_child(&runner), signal).unwrap();
        assert!(!runner.wait().unwrap().success());
        // A process that has ended has no command line, even before it is waited for.
        wait_until(|| fs::read(format!("/proc/{batch}/cmdline")).unwrap_or_default().is_empty());
        output(&mut run(&sandbox, "via", flags));
        assert_eq!(column(&sandbox.rows("via/games.csv"), "termination"), ["normal"; 2]);
        assert!(!sandbox.read("via/run.toml").contains("other_machines"));
    }
}

#[test]
fn a_launcher_in_a_queue_is_asked_to_withdraw_its_job_however_the_run_ends() {
    let launcher = "trap 'echo >withdrawn; exit' TERM
        echo 'job 7 queued and waiting for resources' >&2; echo >asked; sleep 600 & wait";
    for signal in [Signal::INT, Signal::KILL] {
        let sandbox = sandbox_and_launcher(ROUND_ROBIN, launcher);
        let (mut runner, _) = start(&sandbox);
        kill_process(Pid::from_child(&runner), signal).unwrap();
        runner.wait().unwrap();
        wait_until(|| sandbox.path("withdrawn").exists());
    }

    let sandbox = sandbox_and_launcher(ROUND_ROBIN, launcher);
    sandbox.write("later.sh", r#"until [ -e asked ]; do sleep 0.05; done; exec "$@""#);
    output(&mut via(&sandbox, &["--via", "sh later.sh"]));
    assert!(sandbox.path("withdrawn").exists());
}

#[test]
fn more_slots_than_the_open_files_allow_are_refused() {
    let sandbox = sandbox_and_launcher(ROUND_ROBIN, "");
    let mut command = assert_cmd::Command::new("sh");
    command.args(["-c", r#"ulimit -n 256; exec "$0" run c.toml --via env --slots 49"#, BINARY]);
    assert_says(&refusal(command.current_dir(sandbox.path(""))), &["allows 48 batches at once"]);
}
