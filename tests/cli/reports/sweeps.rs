//! The figures of a sweep, from games whose ratings are known.

use super::made::Made;
use super::{assert_figures, assert_says};
use crate::support::Row;

/// 400·log₁₀ 3: the Elo of winning three games in four.
const STEP: &str = "190.85";

/// Players with these names and keys. For each of `matches`, the first wins three games in four.
fn made(players: &[(&str, &str)], matches: &[[usize; 2]], rest: &str) -> Made {
    let names: Vec<&str> = players.iter().map(|&(name, _)| name).collect();
    let mut made =
        Made::new("connect6", &names, "tournament", &format!("iterations = 120\n{rest}"));
    for (_, keys) in players {
        made.manifest = made.manifest.replacen("depth = 3\n", &format!("{keys}\n"), 1);
    }
    for iteration in 1..=120 {
        for pairing in matches {
            let half_points = [3, 3, 4, 2, 2, 4][iteration as usize % 6];
            made.pair(iteration, pairing.map(|place| names[place]), half_points);
        }
    }
    made
}

fn figure(made: &Made, name: &str) -> Row {
    made.rows("sweeps.csv").into_iter().find(|row| row["figure"] == name).unwrap()
}

#[test]
fn the_elo_of_a_doubling_is_the_slope_of_the_ratings() {
    let players = ["A nodes=100", "A nodes=400", "A nodes=1600"].map(|name| (name, ""));
    let rest = "anchor = 'A nodes=100'\n\
        [[config.sweep]]\nname = 'A'\nkeys = ['nodes']\nvalues = [['1600'], ['100'], ['400']]";
    let made = made(&players, &[[1, 0], [2, 1]], rest);
    assert_says(&made.report(), "nodes from 100 to 1600, a doubling is worth +95 ±");
    let standings = made.rows("standings.csv");
    assert_figures(&standings[1], &[("elo", STEP)]);
    assert_figures(&standings[2], &[("elo", "0.00"), ("elo_error", "0.00")]);
    // With three evenly spaced values, the slope is the lead of the last over the first, shared out.
    let top = |column: &str| format!("{:.2}", standings[0][column].parse::<f64>().unwrap() / 4.0);
    let expected = [("value", "95.42"), ("low", &top("elo_low")), ("high", &top("elo_high"))];
    assert_figures(&figure(&made, "elo_per_doubling"), &expected);
    assert_says(&made.read("charts/connect6-elo-by-nodes.svg"), "Nodes (log scale)");
    assert!(!made.has("charts/connect6-time-by-nodes.svg"));
}

#[test]
fn threads_are_set_against_as_many_times_the_time() {
    let players = [
        ("A threads=1", "threads = 1\nmovetime = '500ms'"),
        ("A threads=4", "threads = 4\nmovetime = '500ms'"),
        ("Twice", "threads = 1\nmovetime = '1s'"),
        ("Four times", "threads = 1\nmovetime = '2s'"),
    ];
    let rest = "[[config.sweep]]\nname = 'A'\nkeys = ['threads']\nvalues = [['1'], ['4']]";
    let made = made(&players, &[[1, 0], [2, 0], [3, 2]], rest);
    assert_says(&made.report(), "a ratio of 50% (");
    assert_figures(&figure(&made, "elo_of_threads"), &[("value", STEP)]);
    assert_figures(&figure(&made, "elo_of_time"), &[("value", "381.70")]);
}

#[test]
fn an_anchor_with_no_finite_rating_is_not_passed_off_as_zero() {
    let mut made = made(&[("Ann", ""), ("Bob", ""), ("Cy", "")], &[[0, 1]], "anchor = 'Cy'");
    (1..=120).for_each(|iteration| made.pair(iteration, ["Bob", "Cy"], 4));
    assert_says(&made.report(), "the anchor Cy has no finite rating");
    assert_eq!(made.rows("standings.csv")[2]["elo"], "");
}
