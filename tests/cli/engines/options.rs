//! UGI options, whose types and forms are UCI's.

use std::collections::BTreeSet;

use super::{SCRIPTED, duel};
use crate::experiments::runs::{assert_says, messages, run};
use crate::support::{Sandbox, output, refusal};

const LISTED: &str = "\
option name Hash type spin default 16 min 1 max 1024
option name Threads type spin default 1 min 1 max 2
option name Play Style type combo default Solid var Solid var Very Risky
option name Ponder type check default false
option name Clear Hash type button
option name Clear Log type button
option name Book File type string default book.bin
";

/// A duel with an engine that lists [`LISTED`], and copies its commands to `heard`.
fn with_options(keys: &str) -> Sandbox {
    let sandbox = duel(&format!("command = ['sh', 'scripted.sh', 'echo bestmove resign']\n{keys}"));
    let script = SCRIPTED.replace("ugi) echo", "ugi) cat listed; echo");
    sandbox.write("scripted.sh", script.replace("case $", "echo $word $rest >>heard; case $"));
    sandbox.write("listed", LISTED);
    sandbox
}

#[test]
fn threads_come_first_and_then_each_option_in_its_own_form_and_the_configs_order() {
    let sandbox = with_options(
        "threads = 2\noptions = { ponder = 'TRUE', hash = 64, 'play style' = 'very risky', \
         'Clear Hash' = true, 'Clear Log' = false, 'Book File' = '' }",
    );
    assert!(!messages(&mut run(&sandbox, "out", &[])).contains("its option"));
    let expected = "\
ugi
setoption name Threads value 2
setoption name Ponder value true
setoption name Hash value 64
setoption name Play Style value Very Risky
setoption name Clear Hash
setoption name Book File value <empty>
isready
";
    let (check, games) = (format!("{expected}quit\n"), format!("{expected}uginewgame\nisready\n"));
    assert_says(&sandbox.read("heard"), &[&(check + &games)]);
}

#[test]
fn a_value_that_the_engine_does_not_list_is_a_warning_everywhere() {
    let sandbox =
        with_options("threads = 3\noptions = { Hash = 0, 'Play Style' = 'Wild', Ponder = 'yes' }");
    let warnings =
        ["from 1 to 1024", "from 1 to 2", "one of Solid, Very Risky", "which takes true or false"];
    let said = messages(&mut run(&sandbox, "out", &["--dry-run"]));
    assert_says(&said, &warnings);
    assert_says(&said, &["warning: the engine `E` is given `0` for its option `Hash`"]);
    assert_says(&messages(&mut run(&sandbox, "out", &["--quiet"])), &warnings);
    assert_says(&sandbox.read("heard"), &["setoption name Hash value 0"]);

    let report = output(&mut sandbox.plybench(&["report", "out"]));
    assert_says(&report.split_whitespace().collect::<Vec<_>>().join(" "), &warnings);
    assert_says(&sandbox.read("out/report.html"), &warnings);
    let analysed = sandbox.plybench(&["analyse", "connect6", "--player", "c.toml:E"]).assert();
    assert_says(&String::from_utf8_lossy(&analysed.get_output().stderr), &warnings);
    let checked = sandbox.plybench(&["check", "connect6", "--player", "c.toml:E"]).assert();
    assert_says(&String::from_utf8_lossy(&checked.get_output().stdout), &warnings);
}

#[test]
fn any_of_thousands_of_options_can_be_set_and_a_typo_gets_a_short_error() {
    let option = |index| format!("option name Map[{index}] type spin default 0 min -9 max 9\n");
    let listed: String = (0..3000).map(option).collect();
    let sandbox = with_options("options = { 'map[2999]' = 3 }");
    sandbox.write("listed", &listed);
    output(&mut run(&sandbox, "out", &["--dry-run"]));
    assert_says(&sandbox.read("heard"), &["setoption name Map[2999] value 3"]);

    let sandbox = with_options("options = { 'Mop[2999]' = 3 }");
    sandbox.write("listed", &listed);
    let said = refusal(&mut run(&sandbox, "out", &[]));
    assert_says(&said, &["did you mean `Map[2999]`", "and 2950 more"]);
}

#[test]
fn a_spin_is_never_sent_a_fraction() {
    for keys in ["options = { Hash = 1.5 }", "sweep = { 'options.Hash' = [1, 1.5] }"] {
        let sandbox = with_options(keys);
        let said = refusal(&mut run(&sandbox, "out", &[]));
        assert_says(&said, &["`1.5` for its option `Hash`, which takes a whole number"]);
        assert!(!sandbox.read("heard").contains("1.5"));
    }
    let sandbox = with_options("options = { Hash = '64.0' }");
    output(&mut run(&sandbox, "out", &["--dry-run"]));
    assert_says(&sandbox.read("heard"), &["setoption name Hash value 64\n"]);
}

#[test]
fn a_spin_is_tuned_in_whole_numbers_however_small_its_step() {
    let sandbox = with_options("");
    let config = sandbox.read("c.toml");
    let (player, _) = config.split_once("[[player]]\nname = 'Random'").unwrap();
    let tuning = "[tuning]\ngame = 'connect6'\npairs = 4\npairs_per_step = 1\nmatch_pairs = 1\n\
                  parameters = { 'options.hash' = { start = 3.0, min = 1, max = 6, step = 0.3 } }";
    sandbox.write("c.toml", format!("{player}{tuning}"));
    output(&mut run(&sandbox, "out", &[]));
    let heard = sandbox.read("heard");
    let values = heard.lines().filter_map(|line| line.strip_prefix("setoption name Hash value "));
    let values: BTreeSet<u8> = values.map(|value| value.parse().unwrap()).collect();
    assert!(values.contains(&2) || values.contains(&4), "{values:?}");
    // The stored tuning is the one that the same config leads to again.
    output(&mut run(&sandbox, "out", &[]));
}
