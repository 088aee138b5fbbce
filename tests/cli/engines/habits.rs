//! Seeds, restarts, the threads option, and what is said of an engine that falls silent.

use std::collections::BTreeSet;

use super::duel;
use crate::experiments::runs::{assert_says, column, run, sandbox_with};
use crate::support::{Sandbox, output, refusal};

/// A UGI engine that resigns at once, and notes its starts and its options.
const NOTING: &str = r#"
echo "$1" >>starts
while read -r word rest; do
    case $word in
    ugi)
        echo 'option name seed type spin default 0 min -1 max 1000'
        echo 'option name Number of Threads type spin default 1 min 1 max 8'
        echo ugiok ;;
    setoption) echo "$rest" >>options ;;
    isready) echo readyok ;;
    go) echo bestmove resign ;;
    quit) exit ;;
    esac
done
"#;

fn noting(keys: &str) -> Sandbox {
    let sandbox = duel(&format!("command = ['sh', 'noting.sh', 'E']\n{keys}"));
    sandbox.write("noting.sh", NOTING);
    sandbox
}

fn options_sent(keys: &str, seed: &str) -> Vec<String> {
    let sandbox = noting(keys);
    output(&mut run(&sandbox, "out", &["--seed", seed]));
    sandbox.read("options").lines().map(String::from).collect()
}

#[test]
fn each_game_has_its_own_seed_in_the_options_range_unless_that_is_set() {
    let seeds = options_sent("", "1");
    let value = |line: &String| line.strip_prefix("name seed value ").unwrap().parse().unwrap();
    let values: BTreeSet<u32> = seeds.iter().map(value).collect();
    assert!(values.len() == 2 && values.iter().all(|value| (1..=1000).contains(value)));
    assert_eq!(options_sent("", "1"), seeds);
    assert_ne!(options_sent("", "2"), seeds);
    assert_eq!(options_sent("options = { Seed = 7 }", "1"), ["name seed value 7"; 2]);
}

#[test]
fn threads_go_to_the_option_that_is_named() {
    for threads in ["threads = 2", "options = { 'Number of Threads' = 2 }"] {
        let sent = options_sent(&format!("{threads}\nthreads_option = 'number of threads'"), "1");
        let sent: Vec<_> = sent.iter().filter(|line| line.contains("Threads")).collect();
        assert_eq!(sent, ["name Number of Threads value 2"; 2]);
    }
    for (keys, cause) in
        [("threads = 2", "set `threads_option`"), ("threads_option = 'Cores'", "option `Cores`")]
    {
        assert_says(&refusal(&mut run(&noting(keys), "out", &[])), &[cause]);
    }
}

#[test]
fn an_engine_is_started_for_its_trial_and_once_more_unless_it_restarts() {
    let player = |number| {
        let restart = number == 0;
        format!(
            "[[player]]\nname = 'E{number}'\ncommand = 'sh noting.sh {number}'\nrestart = {restart}\n"
        )
    };
    let players: String = (0..14).map(player).collect();
    let sandbox =
        sandbox_with(&format!("{players}[tournament]\ngames = 'linja'\niterations = 1\njobs = 1"));
    sandbox.write("noting.sh", NOTING);
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(sandbox.rows("out/games.csv").len(), 182);
    let starts = sandbox.read("starts");
    let count = |number: u32| starts.lines().filter(|line| line.parse() == Ok(number)).count();
    assert_eq!(count(0), 1 + 26);
    assert_eq!((1..14).map(count).collect::<Vec<_>>(), [2; 13]);
}

#[test]
fn a_time_loss_and_a_stall_quote_the_last_line_but_a_private_report_does_not() {
    for (deed, limit, termination, quote) in [
        ("printf musing; echo bestmove JJ", "movetime = '1s'", "time", "`musingbestmove JJ`"),
        ("printf musing", "stall = '1s'", "stalled", "`musing`, with no line break"),
    ] {
        let sandbox = duel(&format!("command = ['sh', 'scripted.sh', '{deed}']\n{limit}"));
        output(&mut run(&sandbox, "out", &["--jobs", "2"]));
        let games = sandbox.rows("out/games.csv");
        assert_eq!(column(&games, "termination"), [termination; 2]);
        assert_says(&games[0]["reason"], &["the last line received was", quote]);
        output(&mut sandbox.plybench(&["report", "out", "--private"]));
        assert!(!sandbox.read("out/report.html").contains("musing"));
    }
}
