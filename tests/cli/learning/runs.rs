//! Tournaments with learners are as reproducible as any other.

use std::fs;

use super::{MIXED, records, run};
use crate::support::{Sandbox, refusal};

const KNOWN: &str = include_str!("format-1.toml");

fn outcome(sandbox: &Sandbox) -> (Vec<String>, [String; 2]) {
    (records(sandbox), ["drake.toml", "kept/neutral.toml"].map(|file| sandbox.read(file)))
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("drake.toml", KNOWN);
    sandbox
}

#[test]
fn games_and_memories_are_the_same_under_any_jobs_and_after_a_resume() {
    let (whole, pieced) = (sandbox(), sandbox());
    run(&whole, &format!("{MIXED}iterations = 3"), &["--jobs", "1"]);
    assert_eq!(whole.read("out/memory-at-start-1-linja.toml"), KNOWN);

    // The first part changes the memories, and then loses games from the middle of their series.
    run(&pieced, &format!("{MIXED}iterations = 2"), &["--jobs", "7"]);
    assert_ne!(pieced.read("drake.toml"), KNOWN);
    let (games, lost) = (pieced.read("out/games.csv"), ["3,", "4,", "16,", "19,"]);
    let kept = games.split_inclusive('\n').filter(|row| !lost.iter().any(|id| row.starts_with(id)));
    pieced.write("out/games.csv", kept.collect::<String>());
    run(&pieced, &format!("{MIXED}iterations = 3"), &["--jobs", "7"]);
    assert_eq!(outcome(&pieced), outcome(&whole));

    fs::remove_file(pieced.path("out/memory-at-start-2-linja.toml")).unwrap();
    pieced.write("config.toml", format!("{MIXED}iterations = 4"));
    let message = refusal(&mut pieced.plybench(&["run", "config.toml", "--out", "out"]));
    assert!(message.contains("what `Neutral` began with is unknown"), "{message}");
}

#[test]
fn a_match_that_is_resumed_still_starts_over_on_time() {
    let config = |iterations| {
        format!(
            "[defaults]\ndepth = 1\n[[player]]\nname = 'Drake'\ndifficulty = 'normal'\n\
             [[player]]\nname = 'Kira'\n[tournament]\ngames = ['linja']\nopenings = 'one.txt'\n\
             relearn_every = 3\niterations = {iterations}"
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("one.txt", "start");
    run(&sandbox, &config(4), &[]);
    run(&sandbox, &config(6), &[]);
    let records = records(&sandbox);
    assert_eq!(records[..6], records[6..]);
    assert_ne!(records[..2], records[4..6]);
}

#[test]
fn a_sequential_test_leaves_the_memory_of_the_games_that_count() {
    let config = |keys: &str| {
        format!(
            "[defaults]\ndepth = 1\n[[player]]\nname = 'Drake'\ndifficulty = 'easy'\n\
             memory = 'drake.toml'\n[[player]]\nname = 'Random'\n\
             [tournament]\ngames = ['linja']\nself_play = true\n{keys}"
        )
    };
    let (tested, plain) = (Sandbox::new(), Sandbox::new());
    run(&tested, &config("iterations = 500\nsprt = { elo0 = 0, elo1 = 100 }"), &["--jobs", "4"]);
    let iterations = records(&tested).len() / 4;
    assert!(iterations < 500);
    run(&plain, &config(&format!("iterations = {iterations}")), &[]);
    assert_eq!(tested.read("drake.toml"), plain.read("drake.toml"));
}

#[test]
fn what_cannot_work_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    let refused = |config: &str, options: &[&str]| {
        sandbox.write("config.toml", config);
        refusal(sandbox.plybench(&["run", "config.toml", "--out", "out"]).args(options))
    };
    assert!(refused(MIXED, &["--shard", "1/2"]).contains("depends on all its earlier ones"));
    let with =
        |keys: &str| format!("[[player]]\nname = 'A'\n{keys}\n[tournament]\nself_play = true");
    for (config, cause) in [
        (MIXED.replace("kept/neutral", "./drake"), "have the same `memory`"),
        (format!("{MIXED}relearn_every = 2"), "makes learners forget"),
        (format!("{MIXED}challengers = 2"), "applies only to `format = \"gauntlet\"`"),
        (format!("{MIXED}format = 'gauntlet'\nchallengers = 3"), "fewer than the players"),
        ("[tournament]\nrelearn_every = 2".into(), "players with a `difficulty`"),
        (with("difficulty = 'hart'"), "did you mean `hard`"),
        (with("memory = 'a.toml'"), "a player with no `difficulty`"),
        (with("style = 'random'\ndifficulty = 'hard'"), "does not search"),
        (with("search = 'uct'\nnodes = 9\ndifficulty = 'hard'"), "the `uct` search"),
        (with("command = ['sh']\ndifficulty = 'hard'"), "an outside engine"),
    ] {
        let message = refused(&config, &[]);
        assert!(message.contains(cause), "{message}");
    }
    assert!(!sandbox.path("out").exists());
}
