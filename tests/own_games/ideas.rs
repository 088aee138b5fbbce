//! The example of a search idea, and its study.

use crate::own;
use crate::support::{Row, Sandbox, output, repository, rows};

crate::tests!(
    probcut_saves_nodes_and_with_a_huge_margin_changes_nothing,
    the_study_of_probcut_runs
);

fn run(sandbox: &Sandbox, line: &str) -> String {
    output(own(sandbox, line).env("OWN_APP", "probcut"))
}

fn probcut_saves_nodes_and_with_a_huge_margin_changes_nothing() {
    let sandbox = Sandbox::new();
    let analyse = |keys: &str| {
        rows(&run(&sandbox, &format!("analyse linja --csv --player depth=6,{keys}"))).remove(0)
    };
    let nodes = |row: &Row| row["nodes"].parse::<u64>().unwrap();
    let plain = analyse("search=pvs");
    assert!(nodes(&analyse("search=probcut,params.margin=0")) < nodes(&plain));
    let careful = analyse("search=probcut,params.margin=10000,threads=2");
    assert_eq!([&careful["turn"], &careful["value"]], [&plain["turn"], &plain["value"]]);
}

fn the_study_of_probcut_runs() {
    let sandbox = Sandbox::new();
    let study = std::fs::read_to_string(repository("examples/probcut.toml")).unwrap();
    let small = study
        .replace("movetime = \"20ms\"", "nodes = 1000")
        .replace("iterations = 100", "iterations = 1")
        .replace("depth = 9", "depth = 5\npositions = 1\nrepeats = 1\nthreads = 2");
    sandbox.write("c.toml", small);
    run(&sandbox, "run c.toml --quiet --out out");
    assert_eq!(sandbox.rows("out/games.csv").len(), 8);
    let simulated = sandbox.rows("out/simulated.csv");
    assert!(simulated.iter().any(|row| row["search"] == "probcut"));
}
