//! The cached table is shared, and never trusted blindly.

use std::fs;
use std::process::Command;

use super::{ENDGAMES, endgames_file, number};
use crate::support::{BINARY, Sandbox, rows};

const TABLE: &str = "cache/linja-endgames.table";

/// Analyses the endgames, checks their values, and returns the standard error.
fn look_up(sandbox: &Sandbox) -> String {
    let arguments = ["analyse", "linja", "--player", "perfect", "--csv", "--positions", "-"];
    let assert = sandbox.plybench(&arguments).write_stdin(endgames_file()).assert().success();
    let found = rows(str::from_utf8(&assert.get_output().stdout).unwrap());
    let values: Vec<f64> = found.iter().map(|row| number(row, "value")).collect();
    assert_eq!(values, ENDGAMES.map(|(_, _, value, _)| f64::from(value)));
    String::from_utf8_lossy(&assert.get_output().stderr).into()
}

#[test]
fn processes_share_one_table_and_rebuild_it_once_it_is_damaged() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert!(!look_up(&sandbox).contains("damaged")));
        }
    });
    let written = || fs::metadata(sandbox.path(TABLE)).unwrap().modified().unwrap();
    let (sound, first_written) = (fs::read(sandbox.path(TABLE)).unwrap(), written());
    assert_eq!((look_up(&sandbox).as_str(), written()), ("", first_written));

    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.truncate(bytes.len() - 1),
        |bytes| *bytes.iter_mut().find(|byte| **byte == b'1').unwrap() = b'2',
        |bytes| bytes.iter_mut().skip(100).take(2_000_000).for_each(|margin| *margin ^= 1),
        |bytes| bytes[100..].fill(0),
    ];
    for damage in damages {
        let mut bytes = sound.clone();
        damage(&mut bytes);
        sandbox.write(TABLE, bytes);
        assert!(look_up(&sandbox).contains("will be rebuilt"));
        assert!(fs::read(sandbox.path(TABLE)).unwrap() == sound);
    }
}

#[test]
fn too_little_room_is_explained_and_leaves_no_table() {
    let sandbox = Sandbox::new();
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 1000; exec \"$0\" solve", BINARY]);
    let outcome = limited.env("PLYBENCH_CACHE", sandbox.path("cache")).output().unwrap();
    assert_eq!(outcome.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&outcome.stderr).contains("too little disk"));
    let left = fs::read_dir(sandbox.path("cache")).unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(left.collect::<Vec<_>>(), ["linja.lock"]);

    sandbox.write("file", "");
    let assert = sandbox.plybench(&["solve"]).env("PLYBENCH_CACHE", "file/below").assert().code(1);
    assert.stderr(predicates::str::contains("set PLYBENCH_CACHE"));
}
