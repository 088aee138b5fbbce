//! The whole game. These tests share the cache that `PLYBENCH_CACHE` names, or the user's own.

use std::fs;

use super::{assert_regrets_add_up, number};
use crate::support::{Row, Sandbox, output, plybench, repository, rows};

#[test]
#[ignore = "solves the whole game"]
fn the_whole_solution_has_red_win_by_one_point() {
    let printed = output(&mut plybench(&["solve"]));
    assert!(printed.contains("red wins by one point"), "{printed}");
    assert!(printed.contains("ab-ac, ab-gh (2 of 33"), "{printed}");
}

#[test]
#[ignore = "solves the whole game, and reads data from outside the repository"]
fn the_whole_solution_agrees_with_shared_data() {
    let known =
        rows(&fs::read_to_string(repository("../shared/data/linja-positions.csv")).unwrap());
    let positions: Vec<&str> = known.iter().map(|row| row["position"].as_str()).collect();
    let mut command = plybench(&["analyse", "linja", "--player", "perfect", "--all", "--csv"]);
    let all = rows(&output(command.args(["--positions", "-"]).write_stdin(positions.join("\n"))));
    let mut rest = &all[..];
    for row in &known {
        // A finished game has no branch, and one row.
        let (own, later) = rest.split_at((number(row, "branches") as usize).max(1));
        let optimal = own.iter().filter(|it| it["grade"] == "optimal").count();
        let found = [&own[0]["position"], &own[0]["value"], &optimal.to_string()];
        assert_eq!(found, ["position", "exact_value", "optimal_branches"].map(|it| &row[it]));
        rest = later;
    }
    assert!(rest.is_empty());
}

#[test]
#[ignore = "solves the whole game"]
fn the_whole_solution_grades_games_from_fair_openings() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "config.toml",
        "[defaults]\ndepth = 2\n[tournament]\ngames = ['linja']\niterations = 30\ngrade = true\n\
         fair_openings = true\nplayers = ['perfect', 'drake', 'random']",
    );
    let mut command = plybench(&["run", "--quiet"]);
    output(command.arg(sandbox.path("config.toml")).arg("--out").arg(sandbox.path("out")));
    let turns = sandbox.rows("out/turns.csv");
    assert_regrets_add_up(&sandbox.rows("out/games.csv"), &turns);
    let is_fair = |turn: &Row| turn["number"] != "1" || number(turn, "exact_value").abs() <= 1.0;
    assert!(turns.iter().all(is_fair));
    assert!(turns.iter().all(|turn| turn["player"] != "perfect" || turn["regret"] == "0"));
}
