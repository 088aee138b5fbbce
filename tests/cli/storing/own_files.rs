//! No command replaces or removes a file that is not plybench's, or mixes two kinds of folder.

use std::fs;

use crate::experiments::runs::{assert_says, run, sandbox_with, snapshot};
use crate::support::{Sandbox, output, refusal};

const MINE: &str = "my,notes\n";
const SWEEP: &str = "player = [{ name = 'N', hash_mb = 1, sweep = { depth = [1, 2] } }]\n\
    tournament = { games = 'linja', iterations = 1 }";
const SCALING: &str = "[scaling]\ngames = 'linja'\nparallel = 'serial'\ndepth = 1\npositions = 1";
const TUNING: &str = "player = [{ name = 'N', depth = 1 }]\n[tuning]\ngame = 'linja'\npairs = 1\n\
    match_pairs = 1\nparameters.depth = { min = 1, max = 2 }";
const PLAY: &str = "play linja --first random --second random --out";

fn command(sandbox: &Sandbox, line: &str) -> assert_cmd::Command {
    sandbox.plybench(&line.split(' ').collect::<Vec<_>>())
}

#[test]
fn a_new_run_is_refused_before_any_game_if_a_file_is_in_the_way() {
    for (config, names) in [
        (SWEEP, "sweeps.csv players.csv summary.json turns.csv memory-at-start-1-linja.toml"),
        (SCALING, "speedup.csv scaling.csv report.html"),
        (TUNING, "tuning.csv tuning-faults.csv tuned.toml closing-match/run.toml"),
    ] {
        for name in names.split(' ') {
            let sandbox = sandbox_with(config);
            sandbox.write(&format!("out/{name}"), MINE);
            let before = snapshot(&sandbox, "out");
            assert_says(&refusal(&mut run(&sandbox, "out", &["--fresh"])), &[name, "in the way"]);
            assert!(snapshot(&sandbox, "out") == before, "{name}");
        }
    }
}

#[test]
fn files_that_the_run_did_not_write_outlive_every_command() {
    let sandbox = sandbox_with(SCALING);
    output(&mut run(&sandbox, "out", &[]));
    let names = "games.csv standings.csv sweeps.csv tuning.csv tuned.toml engines.log .lock \
        engine-errors.log memory-at-start-notes.toml closing-match/games.csv charts/linja-scores.svg";
    let files: Vec<String> = names.split(' ').map(|name| format!("out/{name}")).collect();
    for file in &files {
        sandbox.write(file, MINE);
    }
    for line in ["report out", "run c.toml --out out", "run c.toml --out out --fresh"] {
        output(&mut command(&sandbox, line));
    }
    sandbox.write("c.toml", SWEEP);
    assert_says(&refusal(&mut run(&sandbox, "out", &["--fresh"])), &["in the way"]);
    assert!(sandbox.path("out/scaling.csv").exists());
    for file in &files {
        assert_eq!(sandbox.read(file), MINE, "{file}");
    }
}

#[test]
fn a_chart_that_is_in_the_way_keeps_the_report_from_being_written() {
    let sandbox = sandbox_with(SWEEP);
    sandbox.write("out/charts/linja-scores.png", MINE);
    let failed = run(&sandbox, "out", &[]).assert().code(1);
    assert_says(
        &String::from_utf8_lossy(&failed.get_output().stderr),
        &["linja-scores.png is in the way"],
    );
    assert_eq!(sandbox.read("out/charts/linja-scores.png"), MINE);

    fs::remove_file(sandbox.path("out/charts/linja-scores.png")).unwrap();
    output(&mut command(&sandbox, "report out"));
    fs::remove_file(sandbox.path("out/summary.json")).unwrap();
    output(&mut command(&sandbox, "report out --greyscale"));
}

#[test]
fn a_tuned_toml_that_has_become_a_config_is_kept() {
    let sandbox = sandbox_with(TUNING);
    output(&mut run(&sandbox, "out", &[]));
    let next = sandbox.read("out/tuned.toml") + &TUNING[TUNING.find("[tuning]").unwrap()..];
    sandbox.write("out/tuned.toml", &next);
    assert_says(
        &refusal(&mut command(&sandbox, "run out/tuned.toml --out out --fresh")),
        &["in the way"],
    );
    assert_eq!(sandbox.read("out/tuned.toml"), next);
}

#[test]
fn no_command_writes_into_a_folder_of_another_kind() {
    let sandbox = sandbox_with(SCALING);
    sandbox.write("tuning.toml", TUNING);
    sandbox.write("a.sgf", "(;GM[511]RE[B+R];B[jj];W[kjkl];B[aabc])");
    let makers = [
        ("run c.toml --out", "timed"),
        ("run tuning.toml --out", "tuned"),
        ("import a.sgf --out", "imported"),
        (PLAY, "played"),
        ("merge timed --out", "merged"),
        ("compare timed merged --out", "compared"),
    ];
    for (maker, folder) in makers {
        output(&mut command(&sandbox, &format!("{maker} {folder}")));
    }
    for (maker, own) in makers {
        // A merge of a whole run is that run.
        let is_other = |folder: &&str| *folder != own && (own, *folder) != ("timed", "merged");
        for folder in makers.map(|(_, folder)| folder).into_iter().filter(is_other) {
            let before = snapshot(&sandbox, folder);
            refusal(&mut command(&sandbox, &format!("{maker} {folder}")));
            assert!(snapshot(&sandbox, folder) == before, "{maker} {folder}");
        }
    }
}
