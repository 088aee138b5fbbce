//! Stopping a tournament when its sequential test is decided.

use super::runs::{assert_same_rows, assert_says, edit, run, sandbox_with};
use crate::support::{output, refusal};

const STRONGER_FIRST: &str = "
    player = [{ name = 'Deep', depth = 2, hash_mb = 1 }, { name = 'Shallow', depth = 1, hash_mb = 1 }]
    [tournament]
    games = 'linja'
    iterations = 5000
    sprt = { elo0 = 0, elo1 = 50 }
";

#[test]
fn the_run_stops_at_the_deciding_pair_whatever_the_jobs() {
    let sandbox = sandbox_with(STRONGER_FIRST);
    output(&mut run(&sandbox, "one", &["--jobs", "1"]));
    output(&mut run(&sandbox, "many", &["--jobs", "16"]));
    assert_same_rows(&sandbox, ["one", "many"]);
    let pairing = &sandbox.rows("many/pairings.csv")[0];
    assert_eq!((pairing["player"].as_str(), pairing["verdict"].as_str()), ("Deep", "h1"));

    // One pair fewer leaves it open, and raising the cap then ends it at the same place.
    let cap = format!("iterations = {}", sandbox.rows("one/games.csv").len() / 2 - 1);
    edit(&sandbox, "c.toml", "iterations = 5000", &cap);
    output(&mut run(&sandbox, "capped", &[]));
    assert_eq!(sandbox.rows("capped/pairings.csv")[0]["verdict"], "undecided");
    for raised in ["iterations = 6000", "iterations = 7000"] {
        sandbox.write("c.toml", STRONGER_FIRST.replace("iterations = 5000", raised));
        output(&mut run(&sandbox, "capped", &[]));
        assert_same_rows(&sandbox, ["one", "capped"]);
    }
}

#[test]
fn a_weaker_first_player_is_rejected() {
    let sandbox = sandbox_with(&format!("{STRONGER_FIRST}players = ['Shallow', 'Deep']"));
    output(&mut run(&sandbox, "out", &[]));
    let pairing = &sandbox.rows("out/pairings.csv")[0];
    assert_eq!((pairing["player"].as_str(), pairing["verdict"].as_str()), ("Shallow", "h0"));
}

#[test]
fn duplicate_pairs_decide_nothing() {
    let sandbox = sandbox_with(&STRONGER_FIRST.replace("5000", "200\nopening_turns = 0"));
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(sandbox.rows("out/games.csv").len(), 400);
    assert_eq!(sandbox.rows("out/pairings.csv")[0]["verdict"], "undecided");
}

#[test]
fn it_cannot_be_sharded() {
    let sandbox = sandbox_with(STRONGER_FIRST);
    assert_says(&refusal(&mut run(&sandbox, "out", &["--shard", "1/2"])), &["`sprt`", "--shard"]);
}
