//! Shards and `merge`.

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use assert_cmd::Command;

use super::runs::{
    SCALING, SMALL, assert_same_rows, assert_says, distinct, edit, messages, run, sandbox_with,
};
use crate::support::{BINARY, Sandbox, output, refusal, repository};

/// Runs `config` in `count` shards, into `s1`, `s2` and so on.
fn sharded(config: &str, count: usize) -> Sandbox {
    let sandbox = sandbox_with(config);
    for index in 1..=count {
        output(&mut run(&sandbox, &format!("s{index}"), &["--shard", &format!("{index}/{count}")]));
    }
    sandbox
}

fn merge(sandbox: &Sandbox, shards: &[&str]) -> Command {
    sandbox.plybench(&[&["merge", "--out", "merged"], shards].concat())
}

#[test]
fn merged_shards_hold_the_rows_of_one_run() {
    let config = format!("{SMALL}{SCALING}").replace("iterations = 2", "iterations = 5");
    let sandbox = sharded(&config.replace("positions = 3", "positions = 4"), 3);
    assert_eq!(distinct(&sandbox.rows("s2/games.csv"), "iteration"), ["2", "5"].into());
    output(&mut run(&sandbox, "whole", &[]));
    assert_eq!(messages(&mut merge(&sandbox, &["s3", "s1", "s2"])), "");
    assert_same_rows(&sandbox, ["whole", "merged"]);

    // Merging again is harmless, but a run that was played in the folder is not given up.
    output(&mut merge(&sandbox, &["s1", "s2", "s3"]));
    assert_says(&messages(&mut run(&sandbox, "merged", &[])), &["already finished"]);
    let mut onto_whole = sandbox.plybench(&["merge", "s1", "s2", "s3", "--out", "whole"]);
    assert_says(&refusal(&mut onto_whole), &["--fresh"]);
}

#[test]
fn missing_overlapping_foreign_and_unfinished_shards_are_named() {
    // The third shard has no iteration to play.
    let sandbox = sharded(SMALL, 3);
    output(&mut run(&sandbox, "other", &["--shard", "2/3", "--seed", "9"]));
    let refused = |shards: &[&str], causes: &[&str]| {
        assert_says(&refusal(&mut merge(&sandbox, shards)), causes);
        assert!(!sandbox.path("merged").exists());
    };
    refused(&["s1", "s1", "s3"], &["overlap", "shard 2/3 is missing"]);
    refused(&["other", "s1", "s3"], &["other is foreign", "`seed`"]);
    refused(&["s1", "s2", "nowhere"], &["nowhere holds no results"]);

    let games = sandbox.read("s2/games.csv");
    sandbox.write("s2/games.csv", games.trim_end().rsplit_once('\n').unwrap().0);
    refused(&["s1", "s2", "s3"], &["s2 (shard 2/3) is missing rows"]);
    edit(&sandbox, "s2/run.toml", "finished = true", "finished = false");
    refused(&["s1", "s2", "s3"], &["s2 (shard 2/3) is unfinished"]);

    assert_says(&refusal(&mut run(&sandbox, "s1", &["--shard", "2/3"])), &["but was 1/3"]);
    assert_says(&refusal(&mut run(&sandbox, "s0", &["--shard", "0/3"])), &["K from 1 to N"]);
    let mut onto_shard = sandbox.plybench(&["merge", "s1", "s2", "s3", "--out", "./s1", "--fresh"]);
    assert_says(&refusal(&mut onto_shard), &["one of the shards"]);
}

#[test]
fn times_from_different_machines_are_not_pooled_silently() {
    let sandbox = sharded(SMALL, 2);
    edit(&sandbox, "s2/run.toml", "cpu = \"", "cpu = \"Abacus ");
    assert_says(&messages(&mut merge(&sandbox, &["s1", "s2"])), &["different machines", "Abacus"]);
    assert_says(&sandbox.read("merged/report.html"), &["Abacus"]);
}

/// `slurm.sh` with a mock `scontrol` that runs `script`, and a mock `sbatch` that logs its calls.
fn slurm(sandbox: &Sandbox, script: &str, shards: &str) -> Command {
    sandbox.write("big.toml", SMALL);
    sandbox.write("calls", "");
    for (name, script) in [("bin/scontrol", script), ("bin/sbatch", "echo \"$*\" >>calls; echo 7")]
    {
        sandbox.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", sandbox.path("bin").display(), env::var("PATH").unwrap());
    let mut command = Command::new(repository("scripts/slurm.sh"));
    command.current_dir(sandbox.path("")).env("PATH", path).env("PLYBENCH", BINARY);
    command.env_remove("SBATCH_CLUSTERS").args(["big.toml", shards, "out"]);
    command
}

const USUAL_LIMIT: &str = "echo 'MaxArraySize            = 1001'";

#[test]
fn slurm_gets_the_array_and_the_limit_on_shards_running_at_once() {
    let sandbox = Sandbox::new();
    for (scontrol, shards, array, count) in [
        (USUAL_LIMIT, "40%8", "--array 1-40%8 ", "big.toml 40 out"),
        (USUAL_LIMIT, "1000", "--array 1-1000 ", "big.toml 1000 out"),
        ("exit 1", "2000", "--array 1-2000 ", "big.toml 2000 out"),
    ] {
        output(&mut slurm(&sandbox, scontrol, shards));
        let calls = sandbox.read("calls");
        let (shard_call, merge_call) = calls.split_once('\n').unwrap();
        assert_says(shard_call, &[array, count, "--open-mode=append"]);
        assert!(!shard_call.contains("--exclusive"));
        assert_says(merge_call, &["afterany:7", count]);
    }
    // The local cluster's limit says nothing about another's.
    output(slurm(&sandbox, USUAL_LIMIT, "2000").args(["--clusters", "other"]));
}

#[test]
fn slurm_gets_no_job_that_its_folder_would_refuse() {
    let sandbox = sandbox_with(SMALL);
    let refused = |shards: &str, causes: &[&str]| {
        assert_says(&refusal(&mut slurm(&sandbox, USUAL_LIMIT, shards)), causes);
        assert_eq!(sandbox.read("calls"), "");
    };
    output(&mut run(&sandbox, "out/shards/2", &["--shard", "2/3"]));
    output(&mut slurm(&sandbox, USUAL_LIMIT, "3"));
    refused("4", &["out/shards/2 holds a different run", "but was 2/3"]);
    refused("1", &["out/shards/2 is none of the 1 shards"]);
    output(&mut run(&sandbox, "out/shards/3", &["--shard", "3/3", "--seed", "9"]));
    refused("3", &["out/shards/3 holds a different run", "`seed`", "Nothing was submitted"]);

    fs::remove_dir_all(sandbox.path("out/shards")).unwrap();
    output(&mut run(&sandbox, "out", &[]));
    refused("3", &["out holds a run that no merge made"]);
}

#[test]
fn too_many_shards_for_the_cluster_are_refused_before_anything_is_submitted() {
    let sandbox = Sandbox::new();
    let lower = format!("{USUAL_LIMIT}; echo 'SchedulerParameters     = defer,max_array_tasks=50'");
    for (scontrol, shards, cause) in [
        (USUAL_LIMIT, "1001%8", "(MaxArraySize = 1001); ask for 1000 or fewer"),
        (&lower, "51", "(max_array_tasks=50); ask for 50 or fewer"),
        ("echo 'MaxArraySize            = 0'", "2", "allows no job arrays"),
        (USUAL_LIMIT, "40%0", "not '40%0'"),
        (USUAL_LIMIT, "0", "not '0'"),
        (USUAL_LIMIT, "many", "not 'many'"),
    ] {
        assert_says(&refusal(&mut slurm(&sandbox, scontrol, shards)), &[cause]);
        assert_eq!(sandbox.read("calls"), "");
        assert!(!sandbox.path("out").exists());
    }
}
