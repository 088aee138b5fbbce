//! What a config means where it is silent, and what tuning writes for the next config.

use std::fs;

use crate::experiments::runs::{assert_says, run, sandbox_with};
use crate::support::{Sandbox, output, repository};

const KALAH: &str = "[[game]]\nname = 'kalah'\nreferee = ['python3', 'kalah.py']\n\
    list_moves = 'query moves'\nfiles = 'kalah.py'\n\
    [[player]]\nname = 'K'\ncommand = ['python3', 'kalah.py']\ndepth = 1\n";
const TUNING: &str =
    "[tuning]\npairs = 1\nmatch_pairs = 1\nparameters.depth = { min = 1, max = 2 }\n";

fn with_kalah(tables: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!("{KALAH}{tables}"));
    fs::copy(repository("examples/kalah.py"), sandbox.path("kalah.py")).unwrap();
    sandbox
}

fn plan(sandbox: &Sandbox) -> toml::Table {
    output(&mut run(sandbox, "out", &["--dry-run"])).parse().unwrap()
}

#[test]
fn a_config_with_a_game_of_its_own_plays_that_game() {
    let tables = format!(
        "[tournament]\nself_play = true\n[scaling]\nplayer = 'K'\nparallel = 'serial'\n{TUNING}"
    );
    let plan = plan(&with_kalah(&tables));
    assert_eq!(plan["tournament"]["games"].to_string(), "[\"kalah\"]");
    assert_eq!(plan["scaling"]["games"].to_string(), "[\"kalah\"]");
    assert_eq!(plan["tuning"]["game"].as_str(), Some("kalah"));
}

#[test]
fn few_threads_start_at_two_and_are_at_most_three_counts() {
    let plan = plan(&sandbox_with("[scaling]\nthreads = 'Few'"));
    let counts = plan["scaling"]["threads"].as_array().unwrap();
    assert_eq!(counts[0].as_integer(), Some(2));
    assert!(counts.len() <= 3);
}

#[test]
fn another_tuning_starts_from_tuned_toml_in_any_folder() {
    let sandbox = with_kalah(TUNING);
    output(&mut run(&sandbox, "out", &[]));
    let elsewhere = sandbox_with(&(sandbox.read("out/tuned.toml") + TUNING));
    let game = plan(&elsewhere)["game"][0].to_string();
    assert_says(&game, &["referee = [\"python3\", \"kalah.py\"]", "query moves"]);
}

#[test]
fn thousands_of_options_are_all_tuned() {
    let parameter =
        |number| format!("'options.Map{number}' = {{ start = 0, min = -9, max = 9 }}\n");
    let parameters: String = (0..4096).map(parameter).collect();
    let sandbox = sandbox_with(&format!(
        "[[game]]\nname = 'peak'\n[[player]]\nname = 'E'\ncommand = ['sh', 'peak.sh']\n\
         [tuning]\npairs = 1\nmatch_pairs = 1\n[tuning.parameters]\n{parameters}"
    ));
    // An engine that lists no options takes any.
    let script = include_str!("../experiments/peak.sh");
    sandbox.write("peak.sh", script.replace("option name", "id name"));
    assert_eq!(plan(&sandbox)["tuning"]["parameters"].as_table().unwrap().len(), 4096);
}
