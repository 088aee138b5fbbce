//! Running a config, and comparing what came of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;

use crate::support::{Row, Sandbox};

/// Twelve quick games of Linja between two styles and a random player.
pub const SMALL: &str = r#"
defaults = { depth = 2, hash_mb = 1 }
player = [{ name = "Alex" }, { name = "Kira" }, { name = "Random" }]
[tournament]
games = ["linja"]
iterations = 2
"#;

/// Thirty quick timed searches, to append to a config.
pub const SCALING: &str = r#"
[scaling]
games = ["linja"]
threads = [1, 2]
depth = 3
positions = 3
repeats = 2
"#;

/// A sandbox that holds `config` as `c.toml`.
pub fn sandbox_with(config: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", config);
    sandbox
}

/// The command that runs `c.toml` into `out`.
pub fn run(sandbox: &Sandbox, out: &str, flags: &[&str]) -> Command {
    sandbox.plybench(&[&["run", "c.toml", "--out", out], flags].concat())
}

/// The standard error of a command that must succeed.
pub fn messages(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stderr.clone()).unwrap()
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in: {text}");
    }
}

/// The cells of one column.
pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

/// The different cells of one column.
pub fn distinct<'a>(rows: &'a [Row], name: &str) -> BTreeSet<&'a str> {
    column(rows, name).into_iter().collect()
}

/// Asserts that two folders hold the same rows in the same order, times aside.
#[track_caller]
pub fn assert_same_rows(sandbox: &Sandbox, folders: [&str; 2]) {
    let files = ["games.csv", "turns.csv", "scaling.csv"];
    let written = files.iter().filter(|file| sandbox.path(folders[0]).join(file).exists());
    assert!(written.clone().count() > 0);
    for file in written {
        let [expected, found] = folders.map(|it| untimed(sandbox.rows(&format!("{it}/{file}"))));
        assert_eq!(expected.len(), found.len(), "{file}");
        expected.iter().zip(&found).for_each(|(expected, found)| assert_eq!(expected, found));
    }
}

fn untimed(mut rows: Vec<Row>) -> Vec<Row> {
    for row in &mut rows {
        // Threads race, so their node counts vary like times.
        let raced = row.get("threads").is_some_and(|threads| threads != "1");
        row.retain(|name, _| {
            !(name.ends_with("_ms") || name.ends_with("_percent") || raced && name == "nodes")
        });
    }
    rows
}

/// Reports on `out` again as if every timed search had had its cores, since tests share a machine.
pub fn report_as_if_idle(sandbox: &Sandbox, out: &str) {
    let file = format!("{out}/scaling.csv");
    let text = sandbox.read(&file);
    let (header, rows) = text.split_once('\n').unwrap();
    assert!(header.ends_with(",lost_ms"));
    let rows = rows.lines().map(|row| format!("{},0\n", row.rsplit_once(',').unwrap().0));
    sandbox.write(&file, format!("{header}\n{}", rows.collect::<String>()));
    sandbox.plybench(&["report", out]).assert().success();
}

/// The contents of the files directly in `folder`.
pub fn snapshot(sandbox: &Sandbox, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

/// Replaces `old`, which must be there, in a file.
#[track_caller]
pub fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert_says(&text, &[old]);
    sandbox.write(file, text.replacen(old, new, 1));
}
