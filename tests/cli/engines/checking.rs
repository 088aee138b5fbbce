//! `plybench check`.

use super::duel;
use crate::experiments::runs::assert_says;
use crate::support::{BINARY, output, plybench};

#[test]
fn plybench_passes_its_own_checks_over_every_protocol() {
    for (game, protocol) in [
        ("linja", "ugi"),
        ("connect6", "sau"),
        ("connect6", "cloudict"),
        ("connect6", "connectmore"),
    ] {
        let own = [game, "--protocol", protocol];
        let arguments =
            [&["check"], &own[..], &["--", BINARY, "engine", "--player", "depth=1"], &own].concat();
        let said = output(&mut plybench(&arguments));
        let others = said.lines().filter(|line| !line.starts_with("ok"));
        assert_eq!(
            others.collect::<Vec<_>>(),
            [format!("The engine can play {game} over {protocol}.")]
        );
    }
}

#[test]
fn what_is_wrong_is_named_with_its_position() {
    let sandbox = duel("command = ['sh', 'scripted.sh', 'echo bestmove JJ']");
    let checked = sandbox.plybench(&["check", "connect6", "--player", "c.toml:E"]).assert().code(1);
    assert_says(
        &String::from_utf8_lossy(&checked.get_output().stdout),
        &[
            "ok    starts",
            "FAIL  plays a whole game as black: it played `JJ`: JJ is taken (position: JJ ",
            "note  answers `query`: it sent no `response`",
            "it sent `bestmove` before `stop`",
        ],
    );
    let checked = sandbox.plybench(&["check", "linja", "./absent"]).assert().code(1);
    assert_says(&String::from_utf8_lossy(&checked.get_output().stdout), &["no program `./absent`"]);
}

#[test]
fn an_engine_that_ignores_a_limit_fails_and_one_that_polls_late_or_proves_a_mate_does_not() {
    for (info, faults) in [
        ("depth 1 nodes 8192", &[][..]),
        ("depth 30 nodes 900 score mate 15", &[]),
        ("depth 1 nodes 500000", &["limit on nodes: it was allowed 1000 and reported 500000"]),
        ("depth 9 nodes 900", &["limit on depth: it was allowed 1 and reported 9"]),
    ] {
        let engine = format!(
            "\"$0\" engine linja --player depth=1 | while read -r word rest; do \
             if [ $word = info ]; then echo info {info}; else echo $word $rest; fi; done"
        );
        let checked = plybench(&["check", "linja", "--", "sh", "-c", &engine, BINARY]).assert();
        let said = String::from_utf8_lossy(&checked.get_output().stdout);
        assert_eq!(said.matches("FAIL").count(), faults.len(), "{said}");
        assert_says(&said, faults);
        assert_eq!(checked.get_output().status.success(), faults.is_empty());
    }
}

#[test]
fn plybenchs_own_searches_keep_to_their_limits() {
    for (game, player) in [("connect6", "neutral"), ("linja", "search=uct,nodes=3000")] {
        output(&mut plybench(&["check", game, "--", BINARY, "engine", game, "--player", player]));
    }
}
