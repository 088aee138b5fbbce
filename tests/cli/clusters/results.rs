//! A launcher changes where games are played, and nothing in them.

use std::fs;

use assert_cmd::Command;

use super::{ROUND_ROBIN, launches, sandbox_and_launcher, via};
use crate::experiments::runs::{SCALING, assert_same_rows, assert_says, messages, run};
use crate::support::{BINARY, Sandbox, output, refusal};

const PLAIN: &str = r#"exec "$@""#;

fn assert_as_local(sandbox: &Sandbox) {
    output(&mut run(sandbox, "local", &[]));
    assert_same_rows(sandbox, ["local", "via"]);
}

#[test]
fn a_tournament_has_the_local_rows_and_takes_one_launch_a_slot() {
    let banner = "echo 'Welcome'; printf 'no line end \\377'; echo 'Last login' >&2";
    let sandbox = sandbox_and_launcher(ROUND_ROBIN, &format!("{banner}\n{PLAIN}"));
    output(&mut via(&sandbox, &["--slots", "3", "--seed", "9"]));
    assert!(launches(&sandbox) <= 3);
    output(&mut run(&sandbox, "local", &["--seed", "9"]));
    assert_same_rows(&sandbox, ["local", "via"]);
}

#[test]
fn every_format_has_the_local_rows() {
    let players = ["A", "B", "C", "D", "E"].map(|name| format!("{{ name = '{name}' }}")).join(", ");
    for keys in [
        "format = 'swiss', rounds = 3",
        "format = 'knockout'",
        "format = 'gauntlet', swap_colours = false, self_play = true",
    ] {
        let config = format!(
            "defaults = {{ style = 'random' }}\nplayer = [{players}]
            tournament = {{ games = 'linja', iterations = 2, {keys} }}"
        );
        let sandbox = sandbox_and_launcher(&config, PLAIN);
        output(&mut via(&sandbox, &["--slots", "3"]));
        assert_as_local(&sandbox);
    }
}

#[test]
fn a_test_ends_at_the_same_pair() {
    let config = "
        player = [{ name = 'Deep', depth = 2, hash_mb = 1 }, { name = 'Random' }]
        tournament = { games = 'linja', iterations = 5000, sprt = { elo0 = 0, elo1 = 100 } }
    ";
    let sandbox = sandbox_and_launcher(config, PLAIN);
    output(&mut via(&sandbox, &["--slots", "2", "--via", "env", "--require", "h1"]));
    assert_as_local(&sandbox);
}

#[test]
fn tuning_takes_the_same_steps_and_its_closing_match_is_launched_too() {
    let config = "
        player = [{ name = 'Mine', depth = 1, hash_mb = 1 }]
        [tuning]
        game = 'linja'
        pairs = 24
        pairs_per_step = 2
        match_pairs = 3
        parameters = { 'weights.row4' = { min = 0, max = 20 } }
    ";
    let sandbox = sandbox_and_launcher(config, PLAIN);
    output(&mut via(&sandbox, &["--jobs", "3"]));
    assert_eq!(launches(&sandbox), 2);
    output(&mut run(&sandbox, "local", &[]));
    assert_eq!(sandbox.read("via/tuning.csv"), sandbox.read("local/tuning.csv"));
    assert_same_rows(&sandbox, ["local/closing-match", "via/closing-match"]);
}

#[test]
fn both_games_of_a_pair_go_to_one_batch() {
    let sandbox = sandbox_and_launcher(ROUND_ROBIN, r#"tee "orders-$launch" | "$@""#);
    output(&mut via(&sandbox, &["--slots", "3"]));
    let orders: Vec<String> = (1..=launches(&sandbox))
        .map(|launch| fs::read_to_string(sandbox.path(&format!("orders-{launch}"))))
        .map(Result::unwrap_or_default)
        .collect();
    let mut batches = std::collections::HashMap::new();
    for game in sandbox.rows("via/games.csv") {
        let order = format!("\"game_id\":{},", game["game_id"]);
        let batch = orders.iter().position(|orders| orders.contains(&order)).unwrap();
        let mut pair = ["iteration", "first", "second"].map(|column| game[column].clone());
        pair.sort();
        assert_eq!(*batches.entry(pair).or_insert(batch), batch);
    }
    assert_eq!(batches.len(), 12);
}

#[test]
fn paths_with_spaces_work_whether_or_not_a_shell_joins_the_arguments() {
    for launcher in [PLAIN, r#"cd / && exec sh -c "$*""#] {
        let sandbox = sandbox_and_launcher("", launcher);
        sandbox.write("Ann's work/my config.toml", ROUND_ROBIN);
        let program = sandbox.path("Ann's work/ply bench");
        // A copy by this process could be kept open by another test's child, and then not be run.
        output(Command::new("cp").arg(BINARY).arg(&program));
        let mut command = Command::new(program);
        command.current_dir(sandbox.path("")).args(["run", "Ann's work/my config.toml"]);
        output(command.args(["--out", "my results", "--via", "sh 'launcher.sh'"]));
        assert_eq!(sandbox.rows("my results/games.csv").len(), 24);
    }
}

#[test]
fn engines_play_and_their_logs_reach_the_folder() {
    let config = "
        player = [{ name = 'E', command = ['sh', 'e.sh'], depth = 1 }, { name = 'Random' }]
        tournament = { games = 'linja', iterations = 2 }
    ";
    let sandbox = sandbox_and_launcher(config, r#"cd / && exec "$@""#);
    let engine = format!(
        "while read -r line; do echo grumble >&2; echo \"$line\"; done | '{BINARY}' engine linja"
    );
    sandbox.write("e.sh", engine);
    output(&mut via(&sandbox, &["--log-engines"]));
    assert_as_local(&sandbox);
    assert_says(&sandbox.read("via/engine-errors.log"), &["== game 4 (normal), E ==", "grumble"]);
    assert_says(&sandbox.read("via/engines.log"), &["game 4 E > go", "game 4 E < bestmove"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_machines_are_those_that_played() {
    let cores = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..).find(|&core| cores.is_set(core)).unwrap();
    let sandbox = sandbox_and_launcher(ROUND_ROBIN, &format!(r#"exec taskset -c {core} "$@""#));
    output(&mut via(&sandbox, &[]));
    let manifest = sandbox.read("via/run.toml");
    assert_says(&manifest, &["\njobs = 1\n", "\ncores = 1\n"]);
    assert!(!manifest.contains("other_machines"));

    if std::thread::available_parallelism().unwrap().get() > 1 {
        sandbox.write("c.toml", ROUND_ROBIN.replace("iterations = 4", "iterations = 5"));
        assert_says(
            &output(&mut run(&sandbox, "via", &["--via", "env"])),
            &["2 different machines"],
        );
    }
}

#[test]
fn searches_are_timed_here_and_what_no_launcher_can_play_is_refused() {
    let scaling = SCALING.replace("positions = 3", "positions = 1");
    let sandbox = sandbox_and_launcher(&format!("{ROUND_ROBIN}{scaling}"), PLAIN);
    assert_says(&messages(&mut via(&sandbox, &[])), &["`[scaling]` runs on this machine"]);
    assert!(!sandbox.rows("via/scaling.csv").is_empty());

    let learner = ROUND_ROBIN.replace("name = 'Alex'", "name = 'Alex', difficulty = 'hard'");
    for (config, launcher, cause) in [
        (format!("player = [{{ name = 'Alex' }}]{scaling}"), "env", "split it with --shard"),
        (learner, "env", "`Alex` has a `difficulty`, which cannot be used with --via"),
        (ROUND_ROBIN.into(), "no-such-launcher -n1", "there is no program `no-such-launcher`"),
    ] {
        sandbox.write("c.toml", config);
        assert_says(&refusal(&mut run(&sandbox, "refused", &["--via", launcher])), &[cause]);
        assert!(!sandbox.path("refused").exists());
    }
    assert_says(&refusal(&mut run(&sandbox, "refused", &["--slots", "2"])), &["--via"]);
}
