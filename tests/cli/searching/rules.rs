//! The rules, against counts and values from an independent referee.

use std::fs;

use super::analyse;
use crate::support::{output, plybench, refusal, repository, rows};

fn perft(game: &str, position: &str, depth: u8) -> String {
    let arguments = ["perft", game, "--position", position, "--depth", &depth.to_string()];
    output(&mut plybench(&arguments)).trim().into()
}

fn agrees_with(table: &str) {
    let expected = rows(&fs::read_to_string(repository(table)).unwrap());
    let positions: String = expected.iter().map(|row| format!("{}\n", row["position"])).collect();
    let arguments = ["analyse", "linja", "--positions", "-", "--player", "depth=2", "--csv"];
    let found = rows(&output(plybench(&arguments).write_stdin(positions)));
    assert_eq!(found.len(), expected.len());
    for (row, found) in expected.iter().zip(found) {
        let position = &row["position"];
        assert_eq!(perft("linja", position, 1), row["branches"], "{position}");
        assert_eq!(perft("linja", position, 2), row["perft_2"], "{position}");
        assert_eq!(found["value"], row["minimax_2"], "{position}");
    }
}

#[test]
fn linja_agrees_with_a_sample_of_the_referees_positions() {
    agrees_with("tests/cli/searching/linja-positions.csv");
}

#[test]
#[ignore = "needs ../shared/data"]
fn linja_agrees_with_every_position_in_shared_data() {
    agrees_with("../shared/data/linja-positions.csv");
}

#[test]
fn linjas_start_has_the_known_counts_and_values() {
    for (depth, count, value) in [(1, 33, 4), (2, 2263, -1), (3, 123_412, 4), (4, 7_043_631, -1)] {
        assert_eq!(perft("linja", "start", depth), count.to_string());
        let row = &analyse("linja", "start", &format!("search=minimax,depth={depth}"), &[])[0];
        assert_eq!(row["value"], value.to_string());
    }
}

#[test]
fn connect6_counts_every_point_then_every_pair() {
    assert_eq!(perft("connect6", "start", 1), "361");
    assert_eq!(perft("connect6", "start", 2), (361 * 360 * 359 / 2).to_string());
    // Black has five in a row, so two single stones are legal too.
    let five = "JJ AAAC JKJL AEAG JMJN SASC";
    assert_eq!(perft("connect6", five, 1), (350 * 349 / 2 + 2).to_string());
    assert_eq!(perft("connect6", &format!("{five} JO"), 1), "0");
}

#[test]
fn divide_gives_a_row_for_each_branch() {
    let rows = rows(&output(&mut plybench(&["perft", "linja", "--depth", "2", "--divide"])));
    assert_eq!(rows.len(), 33);
    assert_eq!(rows.iter().map(|row| row["count"].parse::<u32>().unwrap()).sum::<u32>(), 2263);
}

#[test]
fn an_illegal_position_is_refused_with_its_cause() {
    for (game, position, cause) in [
        ("connect6", "JJ JJKK", "JJ is taken"),
        ("connect6", "JJ KK", "two stones"),
        ("connect6", "JJ ZZKK", "A to S"),
        ("connect6", "JJ é", "turn 2"),
        ("linja", "61111111/01111116/r", "12"),
    ] {
        let message =
            refusal(&mut plybench(&["perft", game, "--depth", "1", "--position", position]));
        assert!(message.contains(cause), "{message}");
    }
}
