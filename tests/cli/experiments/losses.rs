//! A results folder that is removed or cut during a run.

use std::fs;

use super::runs::{SCALING, assert_says, run, sandbox_with};
use crate::support::{BINARY, Sandbox, output};

/// An engine that does the deed in its second argument at the `go` whose number is in its third.
const CARELESS: &str = r#"
count=0
while read -r line; do
    case $line in go*)
        count=$((count + 1))
        if [ $count = "$3" ] && [ ! -e done ]; then touch done; eval "$2"; fi ;;
    esac
    echo "$line"
done | "$1" engine linja --player depth=1
"#;

const TOURNAMENT: &str = "[tournament]\ngames = 'linja'\niterations = 2\njobs = 1\n";
/// The engine then thinks for longer than any test may take, unless the run stops by itself.
const HANG: &str = "; sleep 600";

fn careless(deed: &str, at_go: u32, experiments: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "defaults = {{ depth = 1 }}\n[[player]]\nname = 'Kira'\nhash_mb = 1\n[[player]]\nname = 'E'\n\
         stall = '1h'\ncommand = ['sh', 'e.sh', '{BINARY}', '{deed}', '{at_go}']\n{experiments}"
    ));
    sandbox.write("e.sh", CARELESS);
    sandbox
}

#[track_caller]
fn assert_stops(sandbox: &Sandbox, cause: &str) {
    let ended = run(sandbox, "out", &[]).assert().code(1);
    let said = String::from_utf8_lossy(&ended.get_output().stderr);
    assert_says(&said, &[cause, "may be lost"]);
    assert!(!said.contains("are saved"), "{said}");
}

#[test]
fn a_run_stops_in_the_middle_of_a_game_when_its_files_are_harmed() {
    for (deed, cause) in [
        ("rm -r out; mkdir out", "was removed"),
        ("mv out elsewhere", "was removed or moved"),
        ("rm out/run.toml", "run.toml was removed"),
        ("cp out/games.csv copy; mv copy out/games.csv", "games.csv was replaced"),
        (": >out/turns.csv", "turns.csv was cut short"),
        ("echo note >>out/games.csv", "games.csv was written to"),
    ] {
        assert_stops(&careless(&format!("{deed}{HANG}"), 1, TOURNAMENT), cause);
    }
}

#[test]
fn no_row_follows_a_cut_so_the_same_command_mends_the_run() {
    let sandbox = careless(": >out/games.csv", 20, TOURNAMENT);
    assert_stops(&sandbox, "games.csv was cut short");
    assert_eq!(sandbox.read("out/games.csv"), "");
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(sandbox.rows("out/games.csv").len(), 4);
}

#[test]
fn the_games_are_still_watched_while_searches_are_timed() {
    let deed = "rm out/games.csv";
    let tournament = format!("{TOURNAMENT}players = ['Kira', 'alex']\n");
    let scaling = SCALING.replace("[1, 2]", "[1]").replace("depth = 3", "depth = 1");
    let sandbox = careless(deed, 1, &format!("{tournament}{scaling}player = 'E'"));
    assert_stops(&sandbox, "games.csv was removed");
    assert!(sandbox.read("out/run.toml").contains("finished = false"));
}

#[test]
fn ctrl_c_does_not_say_that_a_removed_folder_is_saved() {
    let sandbox = careless(&format!("rm -r out; kill -INT $PPID{HANG}"), 1, TOURNAMENT);
    assert_stops(&sandbox, "was removed");
    assert!(fs::metadata(sandbox.path("out")).is_err());
}

#[test]
fn tuning_and_its_closing_match_stop_too() {
    let peak = "[[game]]\nname = 'peak'\n[[player]]\nname = 'E'\ncommand = ['sh', 'e.sh']\n\
        [tuning]\ngame = 'peak'\nopenings = 'numbers.txt'\npairs = 2\nmatch_pairs = 1\njobs = 1\n\
        parameters = { 'options.Aim' = { start = 20, min = 0, max = 100 } }";
    for moment in ["out/tuning.csv", "out/closing-match/games.csv"] {
        let sandbox = sandbox_with(peak);
        let deed = format!("case $line in go*) [ -e {moment} ] && rm -f out/tuning.csv; esac");
        let filter = format!("while read -r line; do {deed}; echo \"$line\"; done");
        sandbox.write("e.sh", format!("{filter} | sh peak.sh"));
        sandbox.write("peak.sh", include_str!("peak.sh"));
        sandbox.write("numbers.txt", "1\n2\n3\n4\n5\n");
        assert_stops(&sandbox, "tuning.csv was removed");
    }
}
