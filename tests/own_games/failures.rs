//! Names that cannot be used, panics, and code that changes in the middle of a run.

use crate::support::{Sandbox, output, refusal};
use crate::{assert_has, failure, own, own_at};

crate::tests!(
    what_cannot_be_added_is_refused,
    a_panic_ends_a_run_and_loses_no_game,
    a_panic_on_any_thread_is_one_error,
    changed_rules_or_evaluations_do_not_resume,
    a_rule_that_only_a_stored_game_meets_is_noticed,
    another_build_of_a_player_neither_merges_nor_resumes,
);

fn what_cannot_be_added_is_refused() {
    for (app, cause) in [
        ("same game", "there is a game called `coins` already"),
        ("no game", "`fragile` is for a game that has not been added"),
        ("own style", "`kira` cannot name a style: that name is taken"),
        ("same style", "`one` cannot name a style: that name is taken"),
        ("reserved", "`random` cannot name a style"),
        ("spelling", "`My Own` cannot name a style: use up to 40 lower-case letters"),
        ("weights", "the style `odd` must have a number for each of `WEIGHTS`: it has 2, not 1"),
    ] {
        assert_has(&refusal(own(&Sandbox::new(), "--version").env("OWN_APP", app)), cause);
    }
}

#[track_caller]
fn assert_one_error(error: &str, message: &str) {
    assert_has(error, "error: a panic at ");
    assert_eq!((error.matches("error").count(), error.matches(message).count()), (1, 1), "{error}");
}

fn a_panic_ends_a_run_and_loses_no_game() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "defaults.depth = 2\nplayer = [{ name = 'Sharp' }, { name = 'Central' }, { name = 'Fragile' }]\n\
         tournament = { games = ['connect4'], iterations = 2 }",
    );
    let error = failure(own(&sandbox, "run c.toml --quiet --jobs 1").env("FAULT", "threads"));
    assert_one_error(&error, "the evaluation broke");
    assert_has(&error, "own_games/main.rs:");
    assert_has(&error, "while choosing a turn in the position `");
    let finished = sandbox.rows("results/c/games.csv");
    assert!(!finished.is_empty());

    let error = failure(own(&sandbox, "run c.toml --quiet --jobs 2").env("FAULT", "threads"));
    assert_one_error(&error, "the evaluation broke");
    output(&mut own(&sandbox, "run c.toml --quiet"));
    let all = sandbox.rows("results/c/games.csv");
    assert_eq!((all.len(), &all[..finished.len()]), (12, &finished[..]));
}

fn a_panic_on_any_thread_is_one_error() {
    let sandbox = Sandbox::new();
    for scheme in ["root", "ybw", "lazy", "abdada"] {
        let player = format!("fragile,movetime=200s,threads=3,parallel={scheme}");
        let mut analyse = own(&sandbox, &format!("analyse connect4 --player {player}"));
        assert_one_error(&failure(analyse.env("FAULT", "threads")), "the evaluation broke");
    }
    let mut engine = own(&sandbox, "engine connect4 --player fragile");
    let error = failure(engine.env("FAULT", "threads").write_stdin("go depth 2\n"));
    assert_one_error(&error, "the evaluation broke");
    let error = failure(own(&sandbox, "perft heaps --depth 3").env("FAULT", "play"));
    assert_one_error(&error, "the rules broke");
    let error = failure(own(&sandbox, "analyse heaps --player depth=15").env("FAULT", "no turns"));
    assert_one_error(&error, "`turns` gives no turn");

    let mut simulated = own(&sandbox, "analyse heaps --player depth=15,threads=4,simulate=true");
    assert_one_error(&failure(simulated.env("FAULT", "no turns")), "`turns` gives no turn");

    sandbox.write("c.toml", HEAPS);
    let error = failure(own(&sandbox, "run c.toml --quiet").env("FAULT", "diagram"));
    assert_one_error(&error, "the diagram broke");
    assert_eq!(sandbox.rows("results/c/games.csv").len(), 4);
}

const HEAPS: &str = "player = [{ name = 'First' }, { name = 'Neutral' }]\n\
    tournament = { games = ['heaps'], iterations = 2 }";

fn changed_rules_or_evaluations_do_not_resume() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "defaults.depth = 1\nplayer = [{ name = 'A', linja.style = 'eager' }, { name = 'B' }]\n\
         tournament = { games = ['heaps', 'linja'], iterations = 1 }",
    );
    output(&mut own(&sandbox, "run c.toml --quiet"));
    for (fault, line, cause) in [
        ("other rules", "run c.toml", "`the code of heaps` has changed"),
        ("other rules", "run c.toml --amend", "`the code of heaps` has changed"),
        ("range", "run c.toml", "`the evaluation (B in heaps)` has changed"),
        ("other evaluation", "run c.toml", "`the evaluation (A in linja)` has changed"),
    ] {
        assert_has(&refusal(own(&sandbox, line).env("FAULT", fault)), cause);
    }
    // A key changes no game's rules or values.
    output(own(&sandbox, "run c.toml --quiet").env("FAULT", "apart"));
}

fn a_rule_that_only_a_stored_game_meets_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("o.txt", "9990");
    sandbox.write("c.toml", HEAPS.replace("iterations = 2", "iterations = 1, openings = 'o.txt'"));
    output(own(&sandbox, "run c.toml --quiet").env("FAULT", "own text"));
    sandbox.write("c.toml", sandbox.read("c.toml").replace("iterations = 1", "iterations = 2"));
    let error = refusal(own(&sandbox, "run c.toml").env("FAULT", "own text+rare win"));
    assert_has(&error, "the rules of heaps have changed: in game 1, play now ends after 1 of its");
    output(own(&sandbox, "run c.toml --quiet").env("FAULT", "own text"));
}

fn another_build_of_a_player_neither_merges_nor_resumes() {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", HEAPS);
    let rebuilt = crate::additions::rebuilt(&sandbox);

    let first = "run c.toml --quiet --shard 1/2 --out one";
    output(&mut own(&sandbox, first));
    let error = refusal(&mut own_at(&rebuilt, &sandbox, first));
    assert_has(&error, "the code of the player (First in heaps)` has changed");
    output(&mut own_at(&rebuilt, &sandbox, "run c.toml --quiet --shard 2/2 --out two"));
    // The plain program has neither the game nor the player.
    let merge = || sandbox.plybench(&["merge", "one", "two", "--out", "all"]);
    assert_has(&refusal(&mut merge()), "its players come from a different build");
    assert!(!sandbox.path("all").exists());
    output(&mut own(&sandbox, "run c.toml --quiet --shard 2/2 --out two --fresh"));
    output(&mut merge());
    assert_eq!(sandbox.rows("all/games.csv").len(), 4);
}
