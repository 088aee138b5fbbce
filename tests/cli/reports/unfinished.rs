//! Games that were not played to the end: they have a winner, but no final score and no length.

use std::fmt::Write;

use super::made::Made;
use super::{assert_figures, assert_says};

/// Ann against Bob with colours swapped. A game is given from `result` to `turns`.
fn match_of(game: &'static str, games: &[&str]) -> Made {
    let keys = format!("iterations = {}", games.len() / 2);
    let mut made = Made::new(game, &["Ann", "Bob"], "tournament", &keys);
    for (index, ending) in games.iter().enumerate() {
        let (id, iteration, seats) = (index + 1, index / 2 + 1, ["Ann,Bob", "Bob,Ann"][index % 2]);
        let ms = if ending.contains("normal") { 800 } else { 20 };
        writeln!(made.games, "{id},{game},{iteration},{seats},start,{ending},,,{ms},{ms},,,")
            .unwrap();
    }
    made
}

fn cells(matrix: &str) -> Vec<&str> {
    let is_cell = |line: &&str| !line.contains('<') && (line.contains('/') || *line == "–");
    matrix.lines().filter(is_cell).collect()
}

#[test]
fn forfeits_and_resignations_are_losses_with_no_score_or_length() {
    let made = match_of(
        "linja",
        &[
            "first,50,40,normal,30",
            "first,44,42,normal,20",
            "second,9,6,time,2",
            "second,12,7,resigned,4",
            "second,6,6,crash,0",
            "second,8,6,illegal,1",
        ],
    );
    let text = made.report();
    let [ann, bob] = &made.rows("standings.csv")[..] else { panic!() };
    for (row, mean_score, forfeits, resignations) in [(ann, "46", "2", "0"), (bob, "42", "1", "1")]
    {
        assert_figures(row, &[("played", "6"), ("losses", "3"), ("played_out", "2")]);
        assert_figures(row, &[("mean_score", mean_score), ("mean_game_turns", "25")]);
        assert_figures(row, &[("forfeits", forfeits), ("resignations", resignations)]);
    }
    assert_says(&text, "Lost Forfeits Resigned Mean score");
    assert_says(&text, "50.0% 3 6 3 0 3 2 0 46.0");
    assert_says(&text, "Left out of the mean score: 4 games not played to the end.");
    assert_says(&text, "3 Linja games ended in a forfeit");

    let matrix = made.read("charts/linja-scores.svg");
    let (iterations, total) = (cells(&matrix), cells(&matrix).split_off(10));
    assert_eq!(iterations[..4], ["42/44", "40/50", "–", "won 1/0, 1 unfinished"]);
    assert_eq!(total, ["42/44", "won 2/1, 2 unfinished", "40/50", "won 2/1, 2 unfinished"]);
    let lengths = made.read("charts/linja-length-and-time.svg");
    for words in ["> 25.0 <", "> 800 ms <", "Left out of the means: 4 games"] {
        assert_says(&lengths, words);
    }
}

#[test]
fn with_no_game_played_out_there_is_no_mean_and_no_chart_of_lengths() {
    let made = match_of("connect6", &["first,1,0,resigned,9", "second,0,1,resigned,8"]);
    let text = made.report();
    assert!(!text.to_lowercase().contains("forfeit"), "{text}");
    let ann = &made.rows("standings.csv")[0];
    assert_figures(ann, &[("wins", "2"), ("mean_score", ""), ("mean_game_turns", "")]);
    assert!(!made.has("charts/connect6-length-and-time.svg"));
}

#[test]
fn an_imported_draw_before_the_end_has_no_length() {
    let mut made = match_of("connect6", &["first,1,0,normal,21", "draw,0.5,0.5,normal,3"]);
    made.games = made.games.replacen("record\n", "record,reason\n", 1);
    made.games = format!("{},drawn before the board was full\n", made.games.trim_end());
    made.report();
    let ann = &made.rows("standings.csv")[0];
    assert_figures(ann, &[("draws", "1"), ("mean_game_turns", "21"), ("forfeits", "0")]);
}

#[test]
fn the_turns_of_an_unfinished_game_have_a_regret_but_no_phase() {
    let mut made = match_of("linja", &["first,9,6,crash,1", "first,9,6,crash,1"]);
    made.turns += "1,1,Ann,x,,,,,,,,search,2\n";
    made.report();
    assert_figures(&made.rows("standings.csv")[0], &[("mean_regret", "2")]);
    assert!(!made.has("charts/linja-regret-by-phase.svg"));

    made.games = made.games.replacen("crash", "normal", 1);
    made.report();
    assert!(made.has("charts/linja-regret-by-phase.svg"));
}

#[test]
fn a_learner_gains_nothing_from_a_forfeit() {
    let games = [
        "first,50,40,normal,30",
        "first,20,9,resigned,8",
        "first,6,6,crash,1",
        "second,40,50,normal,30",
    ];
    let mut made = match_of("linja", &games);
    made.manifest = made.manifest.replacen("depth = 3", "depth = 3\ndifficulty = 'hard'", 1);
    let text = made.report();
    assert_says(&text, "Learner Opponent Games Forfeits Score Ann Bob 2 1 50.0%");
    assert_says(&text, "Iterations Ann 1 50.0 2 –");
    assert_says(&made.read("charts/linja-learning.svg"), "forfeited");
}
