//! What the machine does is never a game's result.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::experiments::runs::{assert_says, column, messages, run, sandbox_with};
use crate::support::{BINARY, Sandbox, output};

/// Notes its process id at its first `go` and then hangs. Started again, it is plybench's engine.
const HANGS_ONCE: &str = r#"
[ -e pid ] && exec "$1" engine connect6
eval "$2"
while read -r word rest; do
    case $word in
    ugi) echo ugiok ;;
    isready) echo readyok ;;
    go) echo $$ >pid ;;
    quit) exit ;;
    esac
done
"#;

fn duel(keys: &str) -> Sandbox {
    sandbox_with(&format!(
        "[[player]]\nname = 'E'\n{keys}\n[[player]]\nname = 'Random'\n\
         [tournament]\ngames = 'connect6'\niterations = 1\nopening_turns = 0\njobs = 1\n"
    ))
}

fn hanging_duel(prelude: &str, keys: &str) -> Sandbox {
    let sandbox = duel(&format!("command = ['sh', 'e.sh', '{BINARY}', '{prelude}']\n{keys}"));
    sandbox.write("e.sh", HANGS_ONCE);
    sandbox
}

/// Starts the run, and returns once `file` has a line.
fn start(sandbox: &Sandbox, file: &str) -> Child {
    let mut command = Command::new(BINARY);
    command.args(["run", "c.toml", "--out", "out"]).current_dir(sandbox.path(""));
    command.stdout(Stdio::null()).stderr(fs::File::create(sandbox.path("log")).unwrap());
    let (child, started) = (command.spawn().unwrap(), Instant::now());
    while !fs::read(sandbox.path(file)).is_ok_and(|bytes| bytes.ends_with(b"\n")) {
        assert!(started.elapsed() < Duration::from_secs(60));
        sleep(Duration::from_millis(2));
    }
    child
}

fn pause(runner: &Child, time: Duration) {
    kill_process(Pid::from_child(runner), Signal::STOP).unwrap();
    sleep(time);
    kill_process(Pid::from_child(runner), Signal::CONT).unwrap();
}

#[test]
fn a_shutdown_that_reaches_the_engine_first_stores_no_forfeit() {
    for (prelude, signal, delay_ms) in [
        (":", Signal::TERM, 1500),
        ("trap \"exit 0\" TERM", Signal::TERM, 100),
        (":", Signal::KILL, 100),
    ] {
        let sandbox = hanging_duel(prelude, "depth = 1");
        let mut runner = start(&sandbox, "pid");
        let engine = Pid::from_raw(sandbox.read("pid").trim().parse().unwrap()).unwrap();
        kill_process(engine, signal).unwrap();
        sleep(Duration::from_millis(delay_ms));
        kill_process(Pid::from_child(&runner), signal).unwrap();
        assert!(!runner.wait().unwrap().success());
        output(&mut run(&sandbox, "out", &[]));
        assert_eq!(column(&sandbox.rows("out/games.csv"), "termination"), ["normal"; 2]);
    }
}

#[test]
fn an_engine_that_is_late_because_of_a_pause_plays_that_game_again() {
    let sandbox = hanging_duel(":", "depth = 1\nmovetime = '1s'\ntime_margin = '1s'");
    let mut runner = start(&sandbox, "pid");
    pause(&runner, Duration::from_secs(2));
    assert!(runner.wait().unwrap().success());
    assert_eq!(column(&sandbox.rows("out/games.csv"), "termination"), ["normal"; 2]);
    assert_says(&sandbox.read("log"), &["paused during game 1, so it is played again"]);
}

#[test]
fn a_loss_on_time_after_a_pause_in_every_try_is_disputed() {
    let sandbox = duel("command = ['sh', 'e.sh']\nmovetime = '1s'");
    sandbox.write("c.toml", sandbox.read("c.toml") + "swap_colours = false");
    let pause = "kill -STOP $PPID; sleep 0.6; kill -CONT $PPID";
    sandbox.write("e.sh", HANGS_ONCE.replace("echo $$ >pid", pause));
    let unmet = run(&sandbox, "out", &["--require", "no-forfeits"]).assert().code(3);
    assert_says(&String::from_utf8_lossy(&unmet.get_output().stderr), &["games disputed: 1"]);
    assert_eq!(column(&sandbox.rows("out/games.csv"), "result"), ["none"]);
    assert_eq!(column(&sandbox.rows("out/pairings.csv"), "draws"), ["0"]);
}

#[test]
fn no_stored_time_includes_a_pause() {
    let tournament = "defaults = { movetime = '40ms', time_margin = '5s' }\n\
                      [tournament]\ngames = 'linja'\nplayers = ['alex', 'kira']\niterations = 2\njobs = 1";
    let scaling = "[[player]]\nname = 'U'\nsearch = 'uct'\nnodes = 20000\n[scaling]\nplayer = 'U'\n\
                   games = 'linja'\nparallel = 'serial'\npositions = 4\nrepeats = 8";
    for (config, file) in [(tournament, "out/turns.csv"), (scaling, "out/scaling.csv")] {
        let sandbox = sandbox_with(config);
        let mut runner = start(&sandbox, file);
        while sandbox.read(file).lines().count() < 2 {
            sleep(Duration::from_millis(2));
        }
        sleep(Duration::from_millis(50));
        pause(&runner, Duration::from_secs(4));
        assert!(runner.wait().unwrap().success());
        let rows = sandbox.rows(file);
        assert!(rows.iter().all(|row| row["wall_ms"].parse::<f64>().unwrap() < 4000.0));
        assert_says(&sandbox.read("log"), &["plybench was paused"]);
    }
}

/// Pauses the run again and again until it ends.
fn throttle(sandbox: &Sandbox) {
    let mut runner = start(sandbox, "out/games.csv");
    let started = Instant::now();
    while runner.try_wait().unwrap().is_none() {
        if started.elapsed() > Duration::from_secs(120) {
            runner.kill().unwrap();
        }
        pause(&runner, Duration::from_millis(100));
        sleep(Duration::from_millis(100));
    }
    assert!(runner.wait().unwrap().success());
}

#[test]
fn a_throttled_run_ends_and_plays_only_timed_games_again() {
    let slow = "while read -r line; do case $line in go*) sleep 0.1;; esac; echo $line; done";
    for limit in ["depth = 1", "movetime = '20s'"] {
        let sandbox = duel(&format!(
            "command = ['sh', '-c', '{slow} | \"$0\" engine connect6 --player depth=1', '{BINARY}']\n{limit}"
        ));
        throttle(&sandbox);
        assert_eq!(sandbox.read("log").contains("played again"), limit != "depth = 1");
        assert_eq!(column(&sandbox.rows("out/games.csv"), "termination"), ["normal"; 2]);
        assert!(column(&sandbox.rows("out/turns.csv"), "wall_ms").contains(&""));
    }
}

#[test]
fn an_engine_that_uses_its_opponents_time_is_named() {
    for (prelude, is_named) in [("(while :; do :; done) &", true), ("", false)] {
        let sandbox = sandbox_with(&format!(
            "[[player]]\nname = 'E'\ndepth = 1\n\
             command = ['sh', '-c', '{prelude} exec \"$0\" engine linja', '{BINARY}']\n\
             [[player]]\nname = 'Kira'\nmovetime = '30ms'\ntime_margin = '1h'\n\
             [tournament]\ngames = 'linja'\niterations = 1\njobs = 1\n"
        ));
        let warning = "engine `E` used CPU time during its opponents' turns";
        assert_eq!(messages(&mut run(&sandbox, "out", &[])).contains(warning), is_named);
        assert_eq!(
            output(&mut sandbox.plybench(&["report", "out"])).contains("engine \"E\" used"),
            is_named
        );
    }
}

#[test]
fn an_engine_that_waits_is_not_taken_for_a_busy_machine() {
    let slow = "while read -r it; do case $it in go*) sleep 0.05;; esac; echo $it; done";
    let sandbox = duel(&format!(
        "command = ['sh', '-c', '{slow} | \"$0\" engine connect6 --player depth=1', '{BINARY}']\n\
         movetime = '5s'"
    ));
    let summary = output(&mut run(&sandbox, "out", &[]));
    assert!(
        summary.contains("Connect6 tournament") && !summary.contains("E ran for only"),
        "{summary}"
    );
}

#[test]
fn an_engines_spelling_of_a_turn_is_not_stored_or_passed_on() {
    for game in ["connect6", "linja"] {
        let respell = r#"while read -r word turn; do
            case $word$1 in
            bestmovelinja) turn=$(echo "$turn" | tr a-z A-Z) ;;
            bestmove*) turn=$(echo "$turn" | sed -E 's/(..)(..)/\2\1/' | tr A-Z a-z) ;;
            esac
            echo "$word $turn"
        done"#;
        let config = |player: &str| {
            format!(
                "defaults.depth = 1\n[[player]]\nname = 'E'\n{player}\n[[player]]\nname = 'Kira'\n\
                 [tournament]\ngames = '{game}'\niterations = 1\n"
            )
        };
        let sandbox = sandbox_with(&config(&format!(
            "command = ['sh', '-c', 'tee -a heard | \"$0\" engine {game} | sh respell.sh {game}', '{BINARY}']"
        )));
        sandbox.write("respell.sh", respell);
        output(&mut run(&sandbox, "out", &["--jobs", "1"]));
        sandbox.write("c.toml", config(""));
        output(&mut run(&sandbox, "plain", &[]));
        let [games, plain] = ["out/games.csv", "plain/games.csv"].map(|file| sandbox.rows(file));
        assert_eq!(column(&games, "record"), column(&plain, "record"));
        let first_turns: Vec<_> = games[0]["record"].split(' ').take(2).collect();
        assert_says(&sandbox.read("heard"), &[&first_turns.join(" ")]);
    }
}
