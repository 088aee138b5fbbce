//! `[tuning]`.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::runs::{assert_says, column, distinct, edit, messages, run, sandbox_with};
use crate::support::{BINARY, Sandbox, output, refusal, repository, rows};

const WEIGHTS: &str = "
    player = [{ name = 'Mine', depth = 1, hash_mb = 1 }]
    [tuning]
    game = 'linja'
    pairs = 45
    pairs_per_step = 2
    match_pairs = 4
    parameters = { 'weights.row4' = { min = 0, max = 20 }, weights.row5 = { min = 0, max = 20 } }
";

/// Tunes the engine in `peak.sh` from half its range below its best value.
fn peak(keys: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "[[game]]\nname = 'peak'\n[[player]]\nname = 'E'\ncommand = ['sh', 'peak.sh']\n\
         [tuning]\ngame = 'peak'\nopenings = 'numbers.txt'\n{keys}\n\
         parameters = {{ 'options.Aim' = {{ start = 20, min = 0, max = 100 }} }}"
    ));
    sandbox.write("peak.sh", include_str!("peak.sh"));
    sandbox.write("numbers.txt", (1..=5000).map(|it| format!("{it}\n")).collect::<String>());
    sandbox
}

fn last_value(sandbox: &Sandbox, folder: &str, key: &str) -> f64 {
    sandbox.rows(&format!("{folder}/tuning.csv")).last().unwrap()[key].parse().unwrap()
}

#[test]
fn the_result_is_the_same_under_any_jobs_and_after_kills() {
    let sandbox = sandbox_with(WEIGHTS);
    let said = output(&mut run(&sandbox, "one", &["--jobs", "1"]));
    assert_says(&said, &["after tuning", "Elo", "weights.row5", "tuned.toml:Mine"]);
    let steps = sandbox.rows("one/tuning.csv");
    assert_eq!((steps.len(), &column(&steps, "pairs")[21..]), (23, &["44", "45"][..]));
    assert!(distinct(&steps, "weights.row4").len() > 3);
    assert_says(&sandbox.read("one/charts/linja-tuning.svg"), &["weights.row4", "weights.row5"]);

    for lines in [0, 3, 12] {
        let mut command = Command::new(BINARY);
        command.args(["run", "c.toml", "--out", "out", "-j", "5"]).current_dir(sandbox.path(""));
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let text = || fs::read_to_string(sandbox.path("out/tuning.csv")).unwrap_or_default();
        while text().lines().count() <= lines && process.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        let _ = process.kill();
        assert!(process.wait().unwrap().code().is_none_or(|status| status == 0));
    }
    // However far those came, this leaves a torn line early on.
    let whole = sandbox.read("one/tuning.csv");
    sandbox.write("out/tuning.csv", &whole[..whole.find("\n14,").unwrap() + 6]);
    sandbox.write("out/run.toml", sandbox.read("one/run.toml"));
    edit(&sandbox, "out/run.toml", "finished = true", "finished = false");
    assert_says(&output(&mut sandbox.plybench(&["report", "out"])), &["12 of 45 pairs"]);
    assert_says(&messages(&mut run(&sandbox, "out", &["--jobs", "16"])), &["12 pairs of tuning"]);
    for file in ["tuning.csv", "tuned.toml", "closing-match/pairings.csv"] {
        assert_eq!(sandbox.read(&format!("one/{file}")), sandbox.read(&format!("out/{file}")));
    }
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["already finished"]);

    // The tuned player is the one that played the closing match.
    let games = sandbox.rows("out/closing-match/games.csv");
    let (opening, player) = (&games[0]["opening"], "out/tuned.toml:Mine");
    let analyse = ["analyse", "linja", "--position", opening, "--player", player, "--csv"];
    let turn = &rows(&output(&mut sandbox.plybench(&analyse)))[0];
    assert_eq!(turn["value"], sandbox.rows("out/closing-match/turns.csv")[0]["value"]);
    let row5 = last_value(&sandbox, "out", "weights.row5").round();
    assert_says(&sandbox.read("out/tuned.toml"), &[&format!("row5 = {row5}\n")]);

    edit(&sandbox, "c.toml", "depth = 1", "depth = 2");
    assert_says(&refusal(&mut run(&sandbox, "out", &["--amend"])), &["being tuned has changed"]);
    sandbox.write("c.toml", "defaults.depth = 1\ntournament = { games = 'linja', iterations = 1 }");
    output(&mut run(&sandbox, "out", &["--fresh"]));
    for gone in ["tuning.csv", "tuned.toml", "closing-match/games.csv", "closing-match/run.toml"] {
        assert!(!sandbox.path("out").join(gone).exists(), "{gone}");
    }
}

#[test]
fn an_engines_option_moves_toward_its_peak_and_the_match_has_openings_of_its_own() {
    let sandbox = peak("pairs = 400\nmatch_pairs = 20");
    output(&mut run(&sandbox, "out", &["--log-engines", "--require", "no-forfeits"]));
    let aim = last_value(&sandbox, "out", "options.Aim");
    assert!((45.0..95.0).contains(&aim), "{aim}");
    assert_says(&sandbox.read("out/tuned.toml"), &["Aim", &aim.round().to_string()]);

    let log = sandbox.read("out/engines.log");
    let tuning = log.lines().filter(|line| line.contains(" tuning game "));
    let numbers =
        tuning.filter_map(|line| line.split("fen ").nth(1)?.split(' ').next()?.parse().ok());
    assert_eq!(numbers.min(), Some(21));
    assert_eq!(distinct(&sandbox.rows("out/closing-match/games.csv"), "opening").len(), 20);

    sandbox.write(
        "again.toml",
        sandbox.read("out/tuned.toml") + "[tournament]\ngames = 'peak'\nself_play = true",
    );
    output(&mut sandbox.plybench(&["run", "again.toml", "--dry-run"]));

    sandbox.write("numbers.txt", "1\n2\n3");
    edit(&sandbox, "c.toml", "pairs = 400", "pairs = 8");
    assert_says(&output(&mut run(&sandbox, "few", &[])), &["openings (3) are fewer"]);
}

/// The figures in the manual: `cargo test tuning::four_thousand -- --ignored --nocapture`.
#[test]
#[ignore = "plays 40,000 games"]
fn four_thousand_pairs_end_within_a_tenth_of_the_range_of_the_peak() {
    let sandbox = peak("pairs = 4000\nmatch_pairs = 200");
    for seed in ["1", "2", "3", "4", "5"] {
        output(&mut run(&sandbox, seed, &["--seed", seed]));
        let aim = last_value(&sandbox, seed, "options.Aim");
        println!("seed {seed}: {aim:.1}");
        assert!((aim - 70.0).abs() <= 10.0);
    }
}

#[test]
fn weights_that_the_game_refuses_together_never_end_the_run() {
    // Each bound is valid alone, but two weights may differ by no more than 63.
    let ranges =
        WEIGHTS.replace("min = 0, max = 20", "min = -40, max = 60, step = 50, rate = 0.05");
    let sandbox = sandbox_with(&ranges);
    output(&mut run(&sandbox, "out", &[]));
    let steps = sandbox.rows("out/tuning.csv");
    assert!(distinct(&steps, "weights.row4").len() > 3);
    for step in steps {
        let [a, b] =
            ["weights.row4", "weights.row5"].map(|it| step[it].parse::<f64>().unwrap().round());
        assert!(a.max(b).max(20.0) - a.min(b).min(0.0) <= 63.0, "{step:?}");
    }
}

#[test]
fn forfeits_count_and_fail_a_gate() {
    let sandbox = peak("pairs = 2\nmatch_pairs = 1");
    edit(&sandbox, "peak.sh", "go) ", "go) [ $aim -lt 20 ] && exit; ");
    let failure = run(&sandbox, "out", &["--require", "no-forfeits"]).assert().code(3);
    assert_says(&String::from_utf8_lossy(&failure.get_output().stderr), &["in tuning: 4"]);
    assert!(last_value(&sandbox, "out", "options.Aim") > 20.0);
}

#[test]
fn a_bad_table_is_refused_before_any_game() {
    for (parameter, cause) in [
        ("'weights.row9' = { start = 1, min = 0, max = 2 }", "unknown weight `row9`"),
        ("'weights.row5' = { min = 0, max = 99 }", "`weights.row5` = 99"),
        ("'weights.row5' = { min = 5, max = 9 }", "starts at 4"),
        ("'weights.row5' = { min = 4, max = 4 }", "`max` above"),
        ("'weights.row5' = { min = 0.5, max = 9 }", "whole number"),
        ("'weights.row5' = { min = 0, max = 9, step = 0 }", "positive"),
        ("'weights.row5' = { min = 0 }", "`min` and `max`"),
        ("depth = { min = 0, max = 3 }", "`depth` = 0"),
        ("nodes = { min = 1, max = 9 }", "needs `start`"),
        ("depth = { min = 1, max = 3 }, Depth = { min = 1, max = 3 }", "twice"),
        ("'options.Aim' = { start = 1, min = 0, max = 2 }", "no `command`"),
        ("", "is empty"),
    ] {
        let config = WEIGHTS.split("parameters").next().unwrap();
        let sandbox = sandbox_with(&format!("{config}parameters = {{ {parameter} }}"));
        assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["c.toml:8", cause]);
        assert!(!sandbox.path("out").exists());
    }
    assert_says(
        &refusal(&mut run(&sandbox_with(WEIGHTS), "out", &["--shard", "1/2"])),
        &["--shard"],
    );
    let sandbox = peak("");
    edit(&sandbox, "c.toml", "options.Aim", "options.Aym");
    assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["did you mean `Aim`"]);
}

#[test]
fn the_printed_plan_runs_again_as_the_same_plan() {
    let sandbox = peak("jobs = 1\nmax_turns = 9");
    edit(&sandbox, "c.toml", "max = 100", "max = 100.0");
    // A `spin` option would be a whole number.
    edit(&sandbox, "peak.sh", "type spin", "type string");
    fs::copy(repository("configs/tuning.toml"), sandbox.path("shipped.toml")).unwrap();
    for (config, part) in [("c.toml", "start = 20.0\n"), ("shipped.toml", "max = 20\n")] {
        let plan =
            |file| output(&mut sandbox.plybench(&["run", file, "--dry-run", "--out", "out"]));
        sandbox.write("printed.toml", plan(config));
        assert_eq!(plan("printed.toml"), sandbox.read("printed.toml"));
        assert_says(&sandbox.read("printed.toml"), &[part, "rate = 0.0063"]);
    }
}

#[test]
fn a_dry_run_draws_no_openings_for_the_closing_match() {
    let sandbox = sandbox_with(&WEIGHTS.replace("match_pairs = 4", "match_pairs = 10000000"));
    edit(&sandbox, "c.toml", "pairs = 45", "pairs = 45\nopening_turns = 12");
    let mut dry_run = run(&sandbox, "out", &["--dry-run"]);
    assert_says(&output(dry_run.timeout(Duration::from_secs(120))), &["closing match of 10000000"]);
}

#[test]
fn a_forfeit_in_tuning_keeps_its_cause() {
    let sandbox = sandbox_with(
        "[[game]]\nname = 'counters'\n[[player]]\nname = 'E'\n\
         command = ['python3', '-S', 'counters.py', 'E', '50', 'crash']\n\
         [tuning]\nopenings = 'sizes.txt'\npairs = 8\nmatch_pairs = 1\n\
         parameters = { 'options.Skill' = { start = 50, min = 0, max = 100 } }",
    );
    sandbox.write("counters.py", include_str!("counters.py"));
    sandbox.write("sizes.txt", (40..60).map(|size| format!("{size}\n")).collect::<String>());
    assert_says(&output(&mut run(&sandbox, "out", &[])), &["crash"]);
    let faults = sandbox.rows("out/tuning-faults.csv");
    assert_eq!(distinct(&faults, "termination"), ["crash"].into());
    assert_eq!(sandbox.rows("out/tuning.csv")[0]["forfeits"], faults.len().to_string());
}

#[test]
fn a_longer_tuning_has_more_games_under_way_unless_its_keys_say_otherwise() {
    for (keys, parameter_keys, steps, games) in [
        ("pairs = 100", "", 4, 64),
        ("", "", 33, 528),
        ("pairs = 16000", "", 128, 1024),
        ("pairs = 16000", ", rate = 0.02", 20, 320),
        ("pairs_per_step = 100", "", 4, 800),
        ("steps_at_once = 64", "", 64, 1024),
    ] {
        let sandbox = peak(keys);
        edit(&sandbox, "c.toml", "max = 100", &format!("max = 100{parameter_keys}"));
        let plan = output(&mut run(&sandbox, "out", &["--dry-run", "--jobs", "1024"]));
        let at_once = format!(" {games} games at a time");
        assert_says(&plan, &[&format!("steps_at_once = {steps}\n"), &at_once]);
    }
}

#[test]
fn a_run_that_stored_no_steps_at_once_goes_on_with_four() {
    let sandbox = peak("pairs = 600\nmatch_pairs = 1\nsteps_at_once = 4");
    output(&mut run(&sandbox, "out", &[]));
    let whole = sandbox.read("out/tuning.csv");
    sandbox.write("out/tuning.csv", &whole[..=whole.find("\n560,").unwrap()]);
    edit(&sandbox, "out/run.toml", "finished = true", "finished = false");
    edit(&sandbox, "out/run.toml", "steps_at_once = 4\n", "");
    edit(&sandbox, "c.toml", "steps_at_once = 4", "steps_at_once = 5");
    assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["steps_at_once` is 5, but was 4"]);
    edit(&sandbox, "c.toml", "steps_at_once = 5", "");
    assert_says(&output(&mut run(&sandbox, "new", &["--dry-run"])), &["steps_at_once = 5"]);
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(sandbox.read("out/tuning.csv"), whole);
}
