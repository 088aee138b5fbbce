//! `compare`.

use super::made::Made;
use crate::experiments::runs::{SCALING, assert_says, edit, run, sandbox_with};
use crate::support::{Row, Sandbox, output, refusal};

const MATCH: &str = "
    defaults = { depth = 1, hash_mb = 1 }
    player = [{ name = 'Drake' }, { name = 'Kira' }]
    [tournament]
    games = 'linja'
    iterations = 12
";

fn find(rows: &[Row], run: &str, subject: &str, figure: &str) -> Row {
    let is_it =
        |row: &&Row| [&row["run"], &row["subject"], &row["figure"]] == [run, subject, figure];
    rows.iter().find(is_it).unwrap_or_else(|| panic!("{run} {subject} {figure}")).clone()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn compare(sandbox: &Sandbox, runs: &[&str]) -> (String, Vec<Row>) {
    let said = output(sandbox.plybench(&["compare", "--out", "both"]).args(runs));
    (said, sandbox.rows("both/compare.csv"))
}

#[test]
fn each_figure_is_its_own_runs_and_differences_have_intervals() {
    let sandbox = sandbox_with(MATCH);
    output(&mut run(&sandbox, "old", &[]));
    // The players change places, which must not turn the pairing's Elo round.
    edit(&sandbox, "c.toml", "'Drake' }, { name = 'Kira'", "'Kira', depth = 2 }, { name = 'Drake'");
    output(&mut run(&sandbox, "new", &["--seed", "2"]));
    let (said, rows) = compare(&sandbox, &["old", "new"]);
    assert_says(&said, &["Kira searches more nodes", "Kira's depth", "player.Kira.linja.depth"]);

    let [old, new] = ["old", "new"].map(|run| find(&rows, run, "Drake v Kira", "pairing_elo"));
    let own = ["old", "new"].map(|run| sandbox.rows(&format!("{run}/pairings.csv")).remove(0));
    assert!((number(&old, "value") - number(&own[0], "elo")).abs() < 0.01);
    assert!((number(&new, "high") + number(&own[1], "elo_low")).abs() < 0.01);
    let difference = number(&new, "value") - number(&old, "value");
    let margin = |row: &Row, end| number(row, end) - number(row, "value");
    let high = difference + margin(&new, "high").hypot(margin(&old, "low"));
    assert!((number(&new, "difference") - difference).abs() < 1e-4 && old["difference"].is_empty());
    assert!((number(&new, "difference_high") - high).abs() < 1e-4);

    let standings = sandbox.rows("new/standings.csv");
    let kira = standings.iter().find(|row| row["player"] == "Kira").unwrap();
    for figure in ["mean_turn_ms", "mean_turn_nodes", "nodes_per_second"] {
        let found = number(&find(&rows, "new", "Kira", figure), "value");
        assert!((found / number(kira, figure) - 1.0).abs() < 1e-3, "{figure}");
    }
    assert!(number(&find(&rows, "new", "Kira", "mean_turn_nodes"), "ratio_low") > 1.5);
    assert_says(&sandbox.read("both/charts/linja-compare-pairing-elo.svg"), &["old", "new"]);

    // Among other players, a rating has another zero. Drake is the same in both runs.
    edit(&sandbox, "c.toml", "{ name = 'Drake' }", "{ name = 'Drake' }, { name = 'Alex' }");
    output(&mut run(&sandbox, "more", &[]));
    let (_, rows) = compare(&sandbox, &["old", "new", "more"]);
    let lead = |run| {
        number(&find(&rows, run, "Kira", "elo"), "value")
            - number(&find(&rows, run, "Drake", "elo"), "value")
    };
    let difference = number(&find(&rows, "more", "Kira", "elo"), "difference");
    assert!((difference - (lead("more") - lead("old"))).abs() < 1e-4);
}

#[test]
fn times_of_the_same_positions_are_paired() {
    let sandbox = sandbox_with(&SCALING.replace("depth = 3", "depth = 1\nplayer = 'Drake'"));
    output(&mut run(&sandbox, "a/run", &[]));
    sandbox.write("b/run/run.toml", sandbox.read("a/run/run.toml"));
    for (folder, factor) in [("b", 2), ("a", 1)] {
        let (rows, mut writer) =
            (sandbox.rows("a/run/scaling.csv"), csv::Writer::from_writer(vec![]));
        let columns: Vec<&String> = rows[0].keys().collect();
        writer.write_record(&columns).unwrap();
        for row in &rows {
            // Positions differ far more than the runs do.
            let place = rows.iter().position(|it| it["position"] == row["position"]).unwrap();
            let time = (factor * (1 + 100 * place)).to_string();
            let cells = columns.iter().map(|&it| if it == "wall_ms" { &time } else { &row[it] });
            writer.write_record(cells).unwrap();
        }
        sandbox.write(&format!("{folder}/run/scaling.csv"), writer.into_inner().unwrap());
    }
    let (said, rows) = compare(&sandbox, &["a/run", "b/run"]);
    let serial = find(&rows, "b/run", "Drake pvs depth=1 serial threads=1", "mean_wall_ms");
    assert_eq!(["ratio", "ratio_low", "ratio_high"].map(|it| number(&serial, it)), [2.0; 3]);
    assert_says(&said, &["Nothing that run.toml records"]);

    sandbox.write("mine/report.html", "mine");
    for (arguments, cause) in [
        (["a/run", "b/run", "--out", "b/run"], "holds a run"),
        (["a/run", "b/run", "--out", "mine"], "is in the way"),
        (["a/run", "a/../a/run", "--out", "c"], "named twice"),
        (["a/run", "none", "--out", "c"], "no such folder"),
    ] {
        assert_says(&refusal(sandbox.plybench(&["compare"]).args(arguments)), &[cause]);
    }
}

/// A round robin in which a player earns from a pair the even 2 half points, plus its lead in `levels`.
fn field(levels: &[(&str, i32)]) -> Made {
    let names: Vec<&str> = levels.iter().map(|&(name, _)| name).collect();
    let mut made = Made::new("connect6", &names, "tournament", "iterations = 30");
    for iteration in 1..=30 {
        for (place, &(player, level)) in levels.iter().enumerate() {
            for &(opponent, theirs) in &levels[place + 1..] {
                let luck = (iteration + place as i32) % 3 - 1;
                let half_points = (2 + level - theirs + luck).clamp(0, 4);
                made.pair(iteration as u32, [player, opponent], half_points as u32);
            }
        }
    }
    made.brief();
    made
}

#[test]
fn in_a_changed_field_players_are_compared_through_shared_opponents() {
    // At a level of 4 Ann wins every game, and has only a bound for a rating.
    for level in [2, 4] {
        let old = field(&[("Ann", -2), ("Bob", 0), ("Cy", 0), ("Di", 0), ("Gone", -1)]);
        let new = field(&[("Ann", level), ("Bob", 0), ("Cy", 0), ("Di", 0), ("Come", 1)]);
        for file in ["run.toml", "games.csv", "turns.csv"] {
            old.sandbox.write(&format!("new/{file}"), new.read(file));
        }
        let (said, rows) = compare(&old.sandbox, &["out", "new"]);
        super::assert_says(&said, "In new, Ann is stronger");
        assert!(number(&find(&rows, "new", "Ann", "elo"), "difference_low") > 400.0);
        for name in ["Bob", "Cy", "Di"] {
            let row = find(&rows, "new", name, "elo");
            assert!(number(&row, "difference_low") < 0.0 && number(&row, "difference_high") > 0.0);
        }
    }
}
