//! `analyse` with the `perfect` style, and its grades.

use super::{ENDGAMES, UNREACHABLE, endgames_file, number};
use crate::support::{Row, Sandbox, output, refusal, rows};

fn analyse(sandbox: &Sandbox, positions: &str, options: &[&str]) -> Vec<Row> {
    let mut command = sandbox.plybench(&["analyse", "linja", "--positions", "-", "--csv"]);
    rows(&output(command.args(options).write_stdin(positions)))
}

#[test]
fn values_and_grades_agree_with_an_independent_solver_and_with_search_to_the_end() {
    let sandbox = Sandbox::new();
    let all = analyse(&sandbox, &endgames_file(), &["--player", "perfect", "--all"]);
    for (position, branches, value, optimal) in ENDGAMES {
        let own: Vec<&Row> = all.iter().filter(|row| row["position"] == position).collect();
        let values: Vec<f64> = own.iter().map(|row| number(row, "value")).collect();
        assert_eq!((own.len(), values[0]), (branches, value.into()), "{position}");
        assert!(values.is_sorted_by(|a, b| a >= b));
        assert_eq!(own[0]["proof"], ["loss", "draw", "win"][(value.signum() + 1) as usize]);
        for (place, row) in own.iter().enumerate() {
            let is_worst = values[place] == values[branches - 1];
            let grade = if is_worst { "worst" } else { "valid" };
            assert_eq!(row["grade"], if place < optimal { "optimal" } else { grade });
        }
    }

    let late = "01010226/64110000/r\n00001029/81110010/r\n0000011A/90110010/b";
    let [exact, searched] = ["perfect", "depth=40"].map(|player| {
        let rows = analyse(&sandbox, late, &["--player", player, "--all"]);
        let branch = |row: &Row| ["position", "turn", "value", "grade"].map(|it| row[it].clone());
        rows.iter().map(branch).collect::<std::collections::BTreeSet<_>>()
    });
    assert_eq!(exact, searched);
}

#[test]
fn what_has_no_solution_is_refused_before_anything_is_solved() {
    let sandbox = Sandbox::new();
    let analyse = |options: &[&str]| refusal(sandbox.plybench(&["analyse"]).args(options));
    let message = analyse(&["linja", "--player", "perfect", "--position", UNREACHABLE]);
    assert!(message.contains("no game reaches it"), "{message}");
    assert!(analyse(&["connect6", "--player", "perfect"]).contains("connect6 has none"));
    assert!(analyse(&["linja", "--player", "perfect,depth=3"]).contains("does not search"));
    assert!(!sandbox.path("cache").exists());
}
