//! `grade`, `fair_openings` and the `perfect` style in tournaments.

use super::{ENDGAMES, UNREACHABLE, assert_regrets_add_up, endgames_file, number};
use crate::support::{Row, Sandbox, output, refusal};

const RUN: [&str; 5] = ["run", "config.toml", "--out", "out", "--quiet"];

fn sandbox_with(keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("endgames.txt", endgames_file());
    let players = "[defaults]\ndepth = 1\n[tournament]\nplayers = ['perfect', 'random', 'kira']";
    sandbox.write("config.toml", format!("{players}\n{keys}"));
    sandbox
}

#[test]
fn regrets_explain_every_margin_and_the_report_sums_them() {
    let sandbox =
        sandbox_with("games = ['linja']\nopenings = 'endgames.txt'\niterations = 8\ngrade = true");
    let printed = output(&mut sandbox.plybench(&RUN));
    let (games, turns) = (sandbox.rows("out/games.csv"), sandbox.rows("out/turns.csv"));
    assert_regrets_add_up(&games, &turns);
    let openings = turns.iter().filter(|turn| turn["number"] == "1").zip(&games);
    for (turn, game) in openings {
        let known = ENDGAMES.iter().find(|known| known.0 == game["opening"]).unwrap();
        assert_eq!(number(turn, "exact_value"), f64::from(known.2));
    }

    for standing in sandbox.rows("out/standings.csv") {
        let own: Vec<&Row> = turns.iter().filter(|it| it["player"] == standing["player"]).collect();
        let regrets = || own.iter().map(|turn| number(turn, "regret"));
        let mean = regrets().sum::<f64>() / own.len() as f64;
        let optimal = regrets().filter(|&regret| regret == 0.0).count() as f64 / own.len() as f64;
        let values = own.iter().map(|turn| number(turn, "exact_value")).zip(regrets());
        let thrown = values.filter(|&(value, regret)| value > 0.0 && value - regret <= 0.0).count();
        assert!((number(&standing, "mean_regret") - mean).abs() < 1e-4);
        assert!((number(&standing, "optimal_percent") - 100.0 * optimal).abs() < 1e-2);
        assert_eq!(number(&standing, "wins_thrown_away"), thrown as f64);
        let is_perfect = standing["player"] == "perfect";
        assert_eq!((mean == 0.0, thrown == 0), (is_perfect, is_perfect), "{standing:?}");
        assert!(own.iter().all(|turn| (turn["source"] == "table") == is_perfect));
    }
    assert!(printed.contains("Wins thrown away"), "{printed}");
    for chart in ["regret-by-phase", "true-value"] {
        assert!(sandbox.read(&format!("out/charts/linja-{chart}.svg")).contains("random"));
    }
}

#[test]
fn fair_openings_are_those_within_a_point_in_their_order() {
    let sandbox =
        sandbox_with("games = ['linja']\nopenings = 'endgames.txt'\nfair_openings = true");
    sandbox.write("endgames.txt", endgames_file() + "\n11010009/A0100010/r\n21000009/A0000020/r");
    output(&mut sandbox.plybench(&RUN));
    let mut openings: Vec<String> =
        sandbox.rows("out/games.csv").iter().map(|game| game["opening"].clone()).collect();
    openings.dedup();
    assert_eq!(openings, [ENDGAMES[2].0, ENDGAMES[6].0, "11010009/A0100010/r"]);
    assert!(sandbox.rows("out/turns.csv").iter().all(|turn| turn["regret"].is_empty()));

    sandbox.write("endgames.txt", "21000009/A0000020/r");
    assert!(refusal(&mut sandbox.plybench(&RUN)).contains("leaves no opening"));
}

#[test]
fn a_dry_run_states_the_cost_and_a_refusal_solves_nothing() {
    let sandbox = sandbox_with("games = ['linja']");
    assert!(output(sandbox.plybench(&RUN).arg("--dry-run")).contains("MB of disk"));

    sandbox.write("bad.txt", format!("start\n{UNREACHABLE}"));
    for (keys, cause) in [
        ("games = ['linja']\nopenings = 'bad.txt'\ngrade = true", "bad.txt:2: 70111110"),
        ("games = ['connect6']\ngrade = true", "config.toml:3: `grade` applies only to linja"),
    ] {
        sandbox.write("config.toml", format!("[tournament]\n{keys}"));
        let message = refusal(&mut sandbox.plybench(&RUN));
        assert!(message.contains(cause), "{message}");
    }
    assert!(!sandbox.path("cache").exists() && !sandbox.path("out").exists());
}
