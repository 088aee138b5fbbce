//! Folders that the released plybench 0.1.0 wrote, each beside its config.

use std::fs;
use std::path::Path;

use crate::experiments::runs::{assert_says, edit, messages};
use crate::support::{Sandbox, output, repository};

/// Each folder, with a file of its rows and a column that no machine changes.
const FOLDERS: [(&str, &str, &str); 4] = [
    ("tuning", "tuning.csv", "weights.row5"),
    ("sweep", "games.csv", "record"),
    ("simulated", "scaling-simulated.csv", "value"),
    ("engine", "games.csv", "result"),
];

fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&repository("tests/cli/storing/released"), &sandbox.path(""));
    sandbox
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

fn run(sandbox: &Sandbox, name: &str, flags: &[&str]) -> String {
    messages(sandbox.plybench(&["run", &format!("{name}.toml"), "--out", name]).args(flags))
}

fn cells(sandbox: &Sandbox, file: &str, column: &str) -> Vec<String> {
    sandbox.rows(file).into_iter().map(|row| row[column].clone()).collect()
}

#[test]
fn each_is_redrawn_and_found_finished() {
    let sandbox = released();
    for (name, file, _) in FOLDERS {
        let rows = sandbox.read(&format!("{name}/{file}"));
        output(&mut sandbox.plybench(&["report", name]));
        assert_says(&run(&sandbox, name, &[]), &["already finished"]);
        assert_eq!(sandbox.read(&format!("{name}/{file}")), rows);
    }
    assert_eq!(sandbox.rows("sweep/standings.csv").len(), 2);
    assert_eq!(sandbox.rows("simulated/simulated.csv").len(), 2);
}

#[test]
fn each_is_resumed_and_replaced_with_the_same_rows() {
    let sandbox = released();
    for (name, file, column) in FOLDERS {
        let file = format!("{name}/{file}");
        let expected = cells(&sandbox, &file, column);
        let start: String = sandbox.read(&file).split_inclusive('\n').take(3).collect();
        sandbox.write(&file, start);
        edit(&sandbox, &format!("{name}/run.toml"), "finished = true", "finished = false");
        assert_says(&run(&sandbox, name, &[]), &["Resuming after"]);
        assert_eq!(cells(&sandbox, &file, column), expected, "{name}");
        run(&sandbox, name, &["--fresh"]);
        assert_eq!(cells(&sandbox, &file, column), expected, "{name}");
    }
}

#[test]
fn a_page_with_no_summary_says_which_charts_are_its_own() {
    let sandbox = released();
    sandbox.write(
        "sweep/report.html",
        "<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\">\
         <figcaption>charts/linja-scores.svg and .png</figcaption>\
         <figcaption>charts/linja-projection.svg and .png</figcaption>",
    );
    let charts = ["scores.png", "projection.svg", "mine.svg"]
        .map(|name| format!("sweep/charts/linja-{name}"));
    for chart in &charts {
        sandbox.write(chart, "old");
    }
    output(&mut sandbox.plybench(&["report", "sweep"]));
    assert!(fs::read(sandbox.path(&charts[0])).unwrap().starts_with(b"\x89PNG"));
    assert!(!sandbox.path(&charts[1]).exists());
    assert_eq!(sandbox.read(&charts[2]), "old");
}
