//! The schedule and the rows of a tournament.

use super::runs::{
    SMALL, assert_same_rows, assert_says, column, distinct, messages, run, sandbox_with,
};
use crate::support::{Row, output, refusal};

fn pairings(games: &[Row]) -> String {
    let initials = |game: &Row| format!("{}{}", &game["first"][..1], &game["second"][..1]);
    games.iter().map(initials).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_schedule_runs_by_iteration_game_and_pairing_whatever_the_jobs() {
    let both_games = SMALL.replace("\"linja\"", "\"linja\", \"connect6\"");
    let sandbox = sandbox_with(&format!("{both_games}self_play = true"));
    output(&mut run(&sandbox, "one", &["--jobs", "1"]));
    output(&mut run(&sandbox, "five", &["--jobs", "5"]));
    assert_same_rows(&sandbox, ["one", "five"]);

    let games = sandbox.rows("five/games.csv");
    assert_eq!(column(&games, "game_id"), (1..=36).map(|id| id.to_string()).collect::<Vec<_>>());
    let blocks = [("1", "linja"), ("1", "connect6"), ("2", "linja"), ("2", "connect6")];
    for (block, (iteration, game)) in games.chunks(9).zip(blocks) {
        assert_eq!(pairings(block), "AA AK AR KA KK KR RA RK RR");
        assert_eq!(distinct(block, "iteration"), [iteration].into());
        assert_eq!(distinct(block, "game"), [game].into());
        assert_eq!(distinct(block, "opening").len(), 1);
    }
    assert_eq!(distinct(&games, "opening").len(), 4);
}

#[test]
fn a_games_row_sums_its_turns_and_first_is_red_even_if_blue_begins() {
    let sandbox = sandbox_with(&format!("{SMALL}opening_turns = 1"));
    output(&mut run(&sandbox, "out", &[]));
    let all_turns = sandbox.rows("out/turns.csv");
    let number = |row: &Row, name: &str| row[name].parse::<f64>().unwrap();
    for game in sandbox.rows("out/games.csv") {
        let turns: Vec<Row> =
            all_turns.iter().filter(|turn| turn["game_id"] == game["game_id"]).cloned().collect();
        assert_eq!(column(&turns, "turn").join(" "), game["record"]);
        assert_eq!(turns.last().unwrap()["number"], game["turns"]);
        assert_eq!(turns[0]["player"], game["second"]);
        for side in ["first", "second"] {
            for measure in ["nodes", "wall_ms", "cpu_ms"] {
                let own = turns.iter().filter(|turn| turn["player"] == game[side]);
                let sum: f64 = own.map(|turn| number(turn, measure)).sum();
                assert!((sum - number(&game, &format!("{side}_{measure}"))).abs() < 1e-6);
            }
        }
        let lead = number(&game, "first_score") - number(&game, "second_score");
        let winner = if lead > 0.0 {
            "first"
        } else if lead < 0.0 {
            "second"
        } else {
            "draw"
        };
        assert_eq!(game["result"], winner);
    }
}

#[test]
fn a_gauntlet_has_only_the_first_players_games_and_colours_can_be_fixed() {
    for (keys, expected) in [
        ("format = 'gauntlet'", "AK AR KA RA"),
        ("swap_colours = false", "AK AR KR"),
        ("players = ['random', 'Drake']", "Rd dR"),
    ] {
        let sandbox = sandbox_with(&format!("{SMALL}{keys}"));
        output(&mut run(&sandbox, "out", &[]));
        assert_eq!(pairings(&sandbox.rows("out/games.csv")), format!("{expected} {expected}"));
    }
}

#[test]
fn another_seed_gives_other_games() {
    let sandbox = sandbox_with(SMALL);
    output(&mut run(&sandbox, "a", &[]));
    output(&mut run(&sandbox, "b", &["--seed", "2"]));
    let [a, b] = ["a/games.csv", "b/games.csv"].map(|file| sandbox.rows(file));
    assert!(distinct(&a, "opening").is_disjoint(&distinct(&b, "opening")));
    assert_says(&sandbox.read("b/run.toml"), &["seed = 2"]);
}

#[test]
fn more_threads_than_cores_is_warned_of_and_far_more_is_refused() {
    let config = SMALL.replace("depth = 2", "depth = 2, threads = 1000");
    let sandbox = sandbox_with(&config);
    assert_says(&output(&mut run(&sandbox, "out", &["--dry-run"])), &["1 at a time"]);
    let warning = messages(&mut run(&sandbox, "out", &["--dry-run", "--jobs", "2"]));
    assert_says(&warning, &["2 × 1000", "more than the cores"]);
    assert_says(&refusal(&mut run(&sandbox, "out", &["--jobs", "12"])), &["limit of 8192"]);
    assert_eq!(messages(&mut run(&sandbox_with(SMALL), "out", &["--quiet"])), "");
}

#[test]
fn odd_names_stay_text_and_are_recognised_when_the_run_is_extended() {
    let config = SMALL.replace("\"Alex\"", "'=1+1'").replace("\"Kira\"", "'<b>\"王, Ж\";'");
    let sandbox = sandbox_with(&config);
    output(&mut run(&sandbox, "out", &[]));
    sandbox.write("c.toml", config.replace("iterations = 2", "iterations = 3"));
    assert_says(&output(&mut run(&sandbox, "out", &[])), &[" =1+1"]);
    let games = sandbox.rows("out/games.csv");
    assert_eq!(games.len(), 18);
    assert_eq!(distinct(&games, "first"), ["'=1+1", "<b>\"王, Ж\";", "Random"].into());
}
