//! `plybench engine`.

use crate::experiments::runs::assert_says;
use crate::support::{output, plybench, refusal};

fn answers(arguments: &[&str], commands: &str) -> String {
    output(plybench(&[&["engine"], arguments].concat()).write_stdin(commands))
}

#[test]
fn a_limit_in_go_replaces_the_players_own_of_that_kind_and_the_default_depth() {
    for (spec, go, depth) in [
        ("depth=2", "go", 2),
        ("depth=2", "go depth 3", 3),
        ("depth=2", "go p1time 600000 p2time 1 p1inc 0 p2inc 0", 2),
        ("neutral", "go", 5),
        ("neutral", "go nodes 1", 1),
    ] {
        let said = answers(&["linja", "--player", spec], &format!("{go}\r\n"));
        assert!(said.starts_with(&format!("info depth {depth} ")), "{spec}, {go}: {said}");
    }
}

#[test]
fn every_search_has_a_turn_however_soon_it_is_stopped() {
    for search in ["pvs", "alphabeta"] {
        let commands = "go depth 99\nisready\nstop\ngo infinite\nstop\ngo depth 1\ngo infinite\n";
        let said = answers(&["linja", "--player", &format!("search={search}")], commands);
        assert!(said.starts_with("readyok\n"));
        assert_eq!(
            said.lines().filter(|it| it.starts_with("bestmove") && it.contains('-')).count(),
            4
        );
    }
}

#[test]
fn bad_commands_are_named_and_no_turn_is_played_in_a_stale_position() {
    let long = "x".repeat(200_000);
    let commands =
        format!("frob\n{long}\nposition startpos moves JJ JJKK\ngo\ngo depth x\nisready\n");
    let said = answers(&["connect6"], &commands);
    assert_says(
        &said,
        &["unknown command `frob`", "turn 2 of `moves`: JJ is taken", "bestmove none"],
    );
    assert!(said.ends_with("readyok\n") && !said.contains("xxx"));
}

#[test]
fn one_winning_stone_is_written_so_that_no_referee_misreads_it() {
    let turns = "black BBBB\nwhite SSSQ\nblack CBDB\nwhite QQQS\nblack EBFB\nwhite GBOO\nnext\n";
    let said = answers(&["connect6", "--protocol", "cloudict"], &format!("new xxx\n{turns}"));
    assert!(said.ends_with("move ABAB\n"), "{said}");
    let said = answers(&["connect6", "--protocol", "sau"], "name?\nnew black\nend\nquit\nname?\n");
    assert_eq!(said, "name plybench-neutral\nmove JJ@@\n");
}

#[test]
fn what_cannot_be_served_is_refused() {
    assert_says(
        &refusal(&mut plybench(&["engine", "linja", "--protocol", "sau"])),
        &["connect6 only"],
    );
    assert_says(
        &refusal(&mut plybench(&["engine", "linja", "--player", "command=sh"])),
        &["built-in"],
    );
}
