//! `tuning.csv` as spreadsheets save it, and as crashes leave it.

use super::runs::{assert_says, edit, messages, run, sandbox_with};
use crate::support::{Sandbox, output, refusal};

const TUNING: &str = "[[player]]\nname = 'Mine'\ndepth = 1\n\
    [tuning]\ngame = 'linja'\npairs = 7\npairs_per_step = 1\nmatch_pairs = 1\n\
    parameters = { 'weights.row4' = { min = 0, max = 20 }, 'weights.row5' = { min = 0, max = 20 } }";

/// A sandbox with a finished tuning in `out`, and the text of its steps.
fn tuned() -> (Sandbox, String) {
    let sandbox = sandbox_with(TUNING);
    output(&mut run(&sandbox, "out", &[]));
    let steps = sandbox.read("out/tuning.csv");
    (sandbox, steps)
}

#[test]
fn steps_are_read_under_a_title_in_any_order_and_with_decimal_commas() {
    let (sandbox, steps) = tuned();
    let report = || output(&mut sandbox.plybench(&["report", "out", "--full"]));
    let expected = report();
    let (header, rows) = steps.split_once('\n').unwrap();
    let mut saved = format!("\u{feff}My tuning\r\n\r\nnote;{}\r\n", header.to_uppercase());
    saved = saved.replace(',', ";");
    for row in rows.lines().rev() {
        saved += &format!("x;{}\r\n", row.replace(',', ";").replace('.', ","));
    }
    sandbox.write(
        "out/tuning.csv",
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(report(), expected);
}

#[test]
fn steps_after_a_lost_one_are_played_again() {
    let (sandbox, steps) = tuned();
    let third = steps.lines().nth(3).unwrap();
    sandbox.write("out/tuning.csv", steps.replace(third, &"\0".repeat(third.len())));
    edit(&sandbox, "out/run.toml", "finished = true", "finished = false");
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["2 pairs of tuning"]);
    assert_eq!(sandbox.read("out/tuning.csv"), steps);
}

#[test]
fn steps_that_are_not_the_runs_are_refused() {
    let (sandbox, steps) = tuned();
    let third = format!("{}\n", steps.lines().nth(3).unwrap());
    for (text, cause) in [
        (steps.replace(&third, ""), "`pairs` = 3 is missing"),
        (steps.clone() + &third, "`pairs` = 3 has two rows"),
        (steps.clone() + "8,1,1,2,0,0,0\n", "`pairs` = 8 is no step"),
        (steps.replace(&third, "3,1,21,2,0,0,0\n"), "`weights.row5` outside its range"),
        (
            format!("Title\n{}", steps.replace(&third, "3,x,1,2,0,0,0\n")),
            "tuning.csv:5: column `weights.row4`",
        ),
    ] {
        sandbox.write("out/tuning.csv", text);
        assert_says(&refusal(&mut sandbox.plybench(&["report", "out"])), &[cause]);
    }
}
