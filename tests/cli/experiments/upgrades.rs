//! Folders that plybench 0.1.0 wrote, continued by this program.

use std::fs;

use super::runs::{assert_says, edit, messages, run, snapshot};
use crate::support::{Sandbox, output, refusal, repository};

const ROW_FILES: [&str; 3] = ["games.csv", "turns.csv", "scaling.csv"];

fn fixture(name: &str) -> Option<String> {
    fs::read_to_string(repository("tests/cli/experiments/release-0.1.0").join(name)).ok()
}

/// A sandbox with the released config as `c.toml`, and one of the released folders as `old`.
fn released(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", fixture("c.toml").unwrap());
    for file in ROW_FILES.into_iter().chain(["run.toml"]) {
        fixture(&format!("{folder}/{file}"))
            .inspect(|text| sandbox.write(&format!("old/{file}"), text));
    }
    sandbox
}

/// Takes the last column off each file in `old`, as if this program had added it.
fn drop_last_columns(sandbox: &Sandbox) {
    for file in ROW_FILES.map(|file| format!("old/{file}")) {
        let Ok(text) = fs::read_to_string(sandbox.path(&file)) else { continue };
        let lines = text.lines().map(|line| format!("{}\n", line.rsplit_once(',').unwrap().0));
        sandbox.write(&file, lines.collect::<String>());
    }
}

/// Asserts that `folder` has the header and the games of a run by this program alone.
#[track_caller]
fn assert_as_if_new(sandbox: &Sandbox, folder: &str) {
    output(&mut run(sandbox, "new", &[]));
    for (file, column) in ROW_FILES.into_iter().zip(["record", "turn", "value"]) {
        let [new, old] = ["new", folder].map(|folder| {
            let file = format!("{folder}/{file}");
            let cells = sandbox.rows(&file).into_iter().map(|row| row[column].clone());
            (sandbox.read(&file).lines().next().map(String::from), cells.collect::<Vec<_>>())
        });
        assert_eq!(new, old, "{file}");
    }
    assert_none_edited(sandbox, folder);
}

#[track_caller]
fn assert_none_edited(sandbox: &Sandbox, folder: &str) {
    let files = snapshot(sandbox, folder);
    assert!(files.keys().all(|file| !file.to_string_lossy().contains(".edited-")));
}

/// The folder as it was released, and as if every file had gained a column since.
fn both_ways(folder: &str) -> [Sandbox; 2] {
    let sandboxes = [released(folder), released(folder)];
    drop_last_columns(&sandboxes[1]);
    sandboxes
}

#[test]
fn an_unfinished_run_with_torn_lines_resumes() {
    for sandbox in both_ways("unfinished") {
        sandbox.write("old/games.csv", sandbox.read("old/games.csv") + "5,linja,2,Ki");
        sandbox.write("old/turns.csv", sandbox.read("old/turns.csv") + "5,1,Kira,a");
        output(&mut sandbox.plybench(&["report", "old"]));
        assert_says(&messages(&mut run(&sandbox, "old", &[])), &["Resuming after 4 games"]);
        assert_as_if_new(&sandbox, "old");
    }
}

#[test]
fn a_finished_run_extends() {
    for sandbox in both_ways("finished") {
        assert_says(&messages(&mut run(&sandbox, "old", &[])), &["already finished"]);
        edit(&sandbox, "c.toml", "iterations = 2", "iterations = 3");
        let said = messages(&mut run(&sandbox, "old", &["--jobs", "3"]));
        assert_says(&said, &["Resuming after 8 games and 4 searches"]);
        assert_as_if_new(&sandbox, "old");
    }
}

#[test]
fn a_shard_merges_with_a_new_one() {
    for sandbox in both_ways("shard") {
        output(&mut run(&sandbox, "second", &["--shard", "2/2"]));
        output(&mut sandbox.plybench(&["merge", "old", "second", "--out", "whole"]));
        assert_as_if_new(&sandbox, "whole");
    }
}

#[test]
fn a_folder_of_played_games_takes_another() {
    for sandbox in both_ways("play") {
        let before = sandbox.rows("old/games.csv");
        let players = ["--first", "random", "--second", "random"];
        output(sandbox.plybench(&["play", "linja", "--out", "old"]).args(players));
        let after = sandbox.rows("old/games.csv");
        assert_eq!((after.len(), &after[0]["record"]), (2, &before[0]["record"]));
        assert_none_edited(&sandbox, "old");
    }
}

#[test]
fn turns_in_an_engines_own_spelling_are_read() {
    let exported = |respell: fn(&str) -> String| {
        let sandbox = released("finished");
        let game = sandbox.rows("old/games.csv").remove(2);
        let turn = game["record"].split(' ').next().unwrap();
        edit(&sandbox, "old/games.csv", &format!(",{turn} "), &format!(",{} ", respell(turn)));
        edit(&sandbox, "old/turns.csv", &format!(",{turn},"), &format!(",{},", respell(turn)));
        output(&mut sandbox.plybench(&["show", "old", "3"]));
        output(&mut sandbox.plybench(&["report", "old"]));
        output(&mut sandbox.plybench(&["export", "old", "--format", "sgf", "--out", "sgf"]));
        (sandbox.read("sgf/game-000003.sgf"), sandbox.read("old/standings.csv"))
    };
    let reversed = |turn: &str| format!("{}{}", &turn[2..], &turn[..2]).to_lowercase();
    assert_eq!(exported(reversed), exported(str::to_owned));
}

#[test]
fn a_folder_from_other_source_code_is_read_but_not_continued() {
    let sandbox = released("shard");
    edit(&sandbox, "old/run.toml", "1d17919682730bf8", "684f066f662cd66d");
    output(&mut sandbox.plybench(&["report", "old"]));
    output(&mut run(&sandbox, "second", &["--shard", "2/2"]));
    for mut command in [
        run(&sandbox, "old", &["--shard", "1/2"]),
        sandbox.plybench(&["merge", "old", "second", "--out", "whole"]),
    ] {
        assert_says(&refusal(&mut command), &["`built-in players` is"]);
    }
}
