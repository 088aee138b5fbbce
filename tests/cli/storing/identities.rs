//! Engines and referees whose files change during a run.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::experiments::runs::{assert_says, messages, run, sandbox_with};
use crate::support::{BINARY, Sandbox, output};

const TOURNAMENT: &str = "[tournament]\nself_play = true\niterations = 4\nopenings = 'numbers.txt'";
const TUNING: &str = "[tuning]\npairs = 2\npairs_per_step = 1\nmatch_pairs = 2\n\
    openings = 'numbers.txt'\nparameters = { 'options.Aim' = { start = 20, min = 0, max = 99 } }";

/// An engine that logs each of its turns, two a game, and runs `action` in the `turn`-th of all.
fn engine(tables: &str, turn: u32, action: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "[[game]]\nname = 'peak'\nreferee = ['sh', 'referee.sh']\n\
         [[player]]\nname = 'E'\ncommand = ['sh', 'engine.sh', 'turns.txt']\nfiles = 'nets/*'\n{tables}"
    ));
    let script = include_str!("../experiments/peak.sh");
    let on_turn = format!(
        "go) echo x | tee -a nets/turns.log >> $1; [ $(wc -l < $1) = {turn} ] && {{ {action}; }}; "
    );
    sandbox.write("engine.sh", script.replace("go) ", &on_turn));
    sandbox.write("referee.sh", script);
    sandbox.write("numbers.txt", "1\n2\n3\n4\n5\n6\n");
    for file in ["nets/net.bin", "nets/turns.log", "turns.txt"] {
        sandbox.write(file, if file.ends_with("bin") { "old" } else { "" });
    }
    // On some file systems every file is executable.
    fs::set_permissions(sandbox.path("turns.txt"), Permissions::from_mode(0o755)).unwrap();
    sandbox
}

fn failure(sandbox: &Sandbox) -> String {
    let failed = run(sandbox, "out", &["--jobs", "1"]).assert().code(1);
    String::from_utf8_lossy(&failed.get_output().stderr).into()
}

#[test]
fn a_change_ends_the_run_and_its_game_is_not_stored() {
    let same_size_and_time = "printf new > n; touch -r nets/net.bin n; cp -p n nets/net.bin";
    for (action, cause) in [
        ("echo '#' >> engine.sh", "`engine.sh (E in peak)` has changed"),
        ("echo '#' >> referee.sh", "`referee.sh (the referee of peak)` has changed"),
        (same_size_and_time, "`nets/net.bin (E in peak)` has changed"),
        ("rm nets/net.bin", "`nets/net.bin (E in peak)` has gone"),
    ] {
        let sandbox = engine(TOURNAMENT, 5, action);
        assert_says(&failure(&sandbox), &[cause]);
        assert_eq!(sandbox.rows("out/games.csv").len(), 2, "{action}");
    }
}

#[test]
fn a_change_is_noticed_in_tuning_and_in_the_closing_match() {
    for (turn, steps) in [(5, 1), (11, 2)] {
        let sandbox = engine(TUNING, turn, "echo new > nets/net.bin");
        assert_says(&failure(&sandbox), &["nets/net.bin", "has changed"]);
        assert_eq!(sandbox.rows("out/tuning.csv").len(), steps);
    }
}

#[test]
fn a_change_is_noticed_in_a_timed_search() {
    let sandbox = sandbox_with(
        "[[player]]\nname = 'E'\ncommand = ['sh', 'e.sh']\n\
         [scaling]\ngames = 'linja'\nplayer = 'E'\nparallel = 'serial'\ndepth = 1\npositions = 1",
    );
    sandbox.write("e.sh", format!("echo '#' >> e.sh; exec '{BINARY}' engine linja\n"));
    assert_says(&failure(&sandbox), &["`e.sh (E in linja)` has changed"]);
    assert!(sandbox.rows("out/scaling.csv").is_empty());
}

#[test]
fn an_engines_logs_and_a_file_saved_as_it_was_end_nothing() {
    let sandbox = engine(TOURNAMENT, 3, "cp nets/net.bin n; mv n nets/net.bin; touch engine.sh");
    output(&mut run(&sandbox, "out", &["--jobs", "1"]));
    assert_eq!(sandbox.rows("out/games.csv").len(), 4);
}

#[test]
fn amending_plays_again_only_the_games_of_a_player_with_a_new_version() {
    let sandbox = sandbox_with(crate::experiments::runs::SMALL);
    output(&mut run(&sandbox, "out", &[]));
    let manifest = sandbox.read("out/run.toml");
    sandbox
        .write("out/run.toml", manifest.replace("random\" = \"version ", "random\" = \"version 9"));
    let said = messages(&mut run(&sandbox, "out", &["--amend"]));
    assert_says(&said, &["changing Random", "keeps 4 games and discards 8"]);
}
