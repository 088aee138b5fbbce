//! Ratings over the amendments of a run.

use super::made::Made;
use super::{assert_figures, assert_says};
use crate::experiments::runs::{SMALL, edit, run, sandbox_with};
use crate::support::{Row, output};

const ITERATIONS: u32 = 24;

/// A round robin of players, each with its depth and its strength. Of eight half points, a player
/// takes four from an equal and six from one who is weaker.
fn stage(players: &[(&str, u32, u32)]) -> Made {
    let names: Vec<&str> = players.iter().map(|&(name, ..)| name).collect();
    let keys = format!("iterations = {ITERATIONS}");
    let mut made = Made::new("connect6", &names, "tournament", &keys);
    for (index, &(name, depth, strength)) in players.iter().enumerate() {
        made.manifest = made.manifest.replacen("depth = 3\n", &format!("depth = {depth} \n"), 1);
        for &(opponent, _, other) in &players[index + 1..] {
            for iteration in 1..=ITERATIONS {
                let even = 1 + 2 * (iteration / 2 % 2);
                let half_points = even + u32::from(strength > other) - u32::from(strength < other);
                made.pair(iteration, [name, opponent], half_points);
            }
        }
    }
    made
}

/// The `later` run, as if it had been amended from the `earlier`.
fn amended(earlier: &Made, mut later: Made) -> Made {
    let files = [
        ("run.toml", &earlier.manifest),
        ("games.csv", &earlier.games),
        ("turns.csv", &earlier.turns),
    ];
    for (name, text) in files {
        later.sandbox.write(&format!("out/before-amend-1/{name}"), text);
    }
    later.manifest.insert_str(0, "warnings = ['the run was amended by hand']\n");
    later
}

fn place<'a>(rows: &'a [Row], stage: &str, player: &str) -> &'a Row {
    rows.iter().find(|row| row["stage"] == stage && row["player"] == player).unwrap()
}

#[test]
fn weak_newcomers_move_nobodys_rating() {
    let before = stage(&[("Ann", 1, 5), ("Bob", 1, 5)]);
    let made = amended(&before, stage(&[("Ann", 1, 5), ("Bob", 1, 5), ("Cy", 1, 1), ("Di", 1, 1)]));
    made.brief();
    let rows = made.rows("ladder.csv");
    // A score of 75% is 190.85 Elo, and the mean of all four lies in the middle.
    let expected = [("elo_then", "0.00"), ("elo", "95.42"), ("players", "2")];
    assert_figures(place(&rows, "1", "Ann"), &expected);
    assert_figures(place(&rows, "2", "Ann"), &[("elo", "95.42"), ("status", "unchanged")]);
    assert_figures(place(&rows, "2", "Cy"), &[("elo", "-95.42"), ("status", "new")]);
}

#[test]
fn a_player_that_improves_gains_and_the_others_lose_nothing() {
    let before = stage(&[("Ann", 1, 5), ("Bob", 1, 5), ("Cy", 1, 5)]);
    let made = amended(&before, stage(&[("Ann", 1, 5), ("Bob", 1, 5), ("Cy", 2, 9)]));
    assert_says(&made.report(), "Clearly stronger: Cy.");
    let rows = made.rows("ladder.csv");
    assert_figures(place(&rows, "2", "Cy"), &[("gain", "190.85"), ("status", "changed")]);
    assert_eq!(place(&rows, "1", "Ann")["elo"], place(&rows, "2", "Ann")["elo"]);
    assert!(made.has("charts/connect6-ladder.png") && made.has("charts/connect6-ladder-gains.svg"));
}

#[test]
fn stages_that_share_no_unchanged_player_share_no_scale() {
    let before = stage(&[("Ann", 1, 5), ("Bob", 1, 1)]);
    let made = amended(&before, stage(&[("Ann", 2, 5), ("Bob", 2, 9)]));
    assert_says(&made.report(), "No rated player stayed unchanged after stage 1");
    let rows = made.rows("ladder.csv");
    assert_figures(place(&rows, "1", "Ann"), &[("elo", ""), ("rank", "1")]);
    assert_figures(place(&rows, "2", "Ann"), &[("gain", ""), ("rank", "2")]);

    made.sandbox.write("out/before-amend-1/games.csv", "what");
    assert_says(&made.brief(), "leaves out before-amend-1, which cannot be read");
}

#[test]
fn a_fresh_run_has_no_ladder_from_the_run_that_it_replaced() {
    let sandbox = sandbox_with(&SMALL.replace("depth = 2", "depth = 1"));
    output(&mut run(&sandbox, "out", &[]));
    edit(&sandbox, "c.toml", "Kira", "Drake");
    output(&mut run(&sandbox, "out", &["--amend"]));
    let rows = sandbox.rows("out/ladder.csv");
    assert_figures(place(&rows, "2", "Drake"), &[("status", "new")]);
    assert!(rows.iter().all(|row| row["date"].len() == 10));
    output(&mut run(&sandbox, "out", &["--fresh"]));
    assert!(!sandbox.path("out/ladder.csv").exists());
}

#[test]
fn the_elo_of_two_sequential_tests_is_not_judged_by_a_ladder_or_a_comparison() {
    let sandbox = sandbox_with(
        "defaults = { hash_mb = 1 }
         player = [{ name = 'New', depth = 3 }, { name = 'Old', depth = 2 }]
         tournament = { games = 'linja', iterations = 200, sprt = { elo0 = 0, elo1 = 50 } }",
    );
    output(&mut run(&sandbox, "out", &[]));
    edit(&sandbox, "c.toml", "depth = 3", "depth = 1");
    assert_says(&output(&mut run(&sandbox, "out", &["--amend"])), "accepts H0");
    assert!(sandbox.path("out/before-amend-1").exists());
    assert!(!sandbox.path("out/ladder.csv").exists());

    let compare = ["compare", "out/before-amend-1", "out", "--out", "both"];
    assert_says(&output(&mut sandbox.plybench(&compare)), "no change in Elo is judged");
    let mut rows = sandbox.rows("both/compare.csv");
    rows.retain(|row| row["figure"].ends_with("elo") && !row["difference"].is_empty());
    // These are the pairing and the rating of New. Old has no unchanged opponent.
    assert_eq!(rows.len(), 2);
    assert!(rows.iter().all(|row| row["difference_low"].is_empty()));
}
