//! File systems that refuse locks or syncs, played by a library that replaces those calls.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::process::Command;

use crate::experiments::runs::{assert_says, run, sandbox_with};
use crate::support::{Sandbox, output};

/// A run that writes rows and a memory.
const CONFIG: &str = "
player = [{ name = 'Alex', depth = 1, difficulty = 'hard', memory = 'm.toml' }, { name = 'Random' }]
tournament = { games = ['linja'], iterations = 1 }
";

/// The run into `out`, on a file system where each of `calls` fails with the error `code`.
fn run_failing(sandbox: &Sandbox, out: &str, calls: &[&str], code: i32) -> assert_cmd::Command {
    let failing = |call| format!("int {call}() {{ errno = {code}; return -1; }}\n");
    let functions: String = calls.iter().map(failing).collect();
    sandbox.write("failing.c", format!("#include <errno.h>\n{functions}"));
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o", "failing.so", "failing.c"]);
    assert!(compiler.current_dir(sandbox.path("")).status().unwrap().success());
    let mut command = run(sandbox, out, &[]);
    command.env("LD_PRELOAD", sandbox.path("failing.so"));
    command
}

#[test]
fn a_run_goes_on_without_locks_and_syncs() {
    let sandbox = sandbox_with(CONFIG);
    for code in [libc::ENOSYS, libc::ENOTSUP, libc::EINVAL, 524] {
        let out = code.to_string();
        output(&mut run_failing(&sandbox, &out, &["flock", "fsync", "fdatasync"], code));
        assert_eq!(sandbox.rows(&format!("{out}/games.csv")).len(), 2);
        assert_says(&sandbox.read("m.toml"), &["[opponents.linja.random]"]);
    }
}

#[test]
fn a_sync_that_loses_data_fails_the_run() {
    let sandbox = sandbox_with(CONFIG);
    for (call, code) in [("fsync", libc::EIO), ("fdatasync", libc::ENOSPC)] {
        let failure = run_failing(&sandbox, call, &[call], code).assert().code(1);
        let said = String::from_utf8_lossy(&failure.get_output().stderr);
        assert_says(&said, &["cannot write", &format!("os error {code}")]);
    }
}
