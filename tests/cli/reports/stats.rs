//! `plybench stats`. The reference values are from the tests of fastchess.

use super::{assert_figures, assert_says};
use crate::support::{Row, output, plybench, refusal, rows};

fn stats(arguments: &str) -> assert_cmd::Command {
    plybench(&["stats"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
}

pub fn figures(arguments: &str) -> Row {
    rows(&output(&mut stats(&format!("{arguments} --csv")))).remove(0)
}

#[test]
fn elo_agrees_with_fastchess() {
    let cases = [
        ("--wdl 76,123,89", ["-15.69", "30.46", "-20.76", "40.13", "15.53", ""]),
        ("--wdl 34,0,356", ["-407.99", "63.16", "-508.44", "34.48", "0.00", ""]),
        ("--pairs 34,54,63,64,75", ["55.58", "27.65", "57.94", "28.28", "100.00", ""]),
    ];
    for (arguments, expected) in cases {
        let columns = ["elo", "elo_error", "nelo", "nelo_error", "los", "llr"];
        assert_figures(&figures(arguments), &columns.into_iter().zip(expected).collect::<Vec<_>>());
    }
}

#[test]
fn the_sequential_test_agrees_with_fastchess() {
    let cases = [
        ("--wdl 36433,68692,36027 --sprt 0,2", "0.9233", "undecided"),
        ("--wdl 4250,0,0 --sprt 0,10", "120.55", "h1"),
        ("--pairs 365,16618,36229,16974,390 --sprt 0,2", "2.2504", "undecided"),
        ("--pairs 365,16618,36229,16974,390 --sprt 0,2 --alpha 0.2", "2.2504", "h1"),
        ("--pairs 223,9863,21279,10037,246 --sprt 0.5,2.5 --model logistic", "-3.0741", "h0"),
        ("--pairs 246,10037,21279,9863,223 --sprt -2.5,-0.5 --model LOGISTIC", "3.0741", "h1"),
    ];
    for (arguments, llr, verdict) in cases {
        assert_figures(&figures(arguments), &[("llr", llr), ("verdict", verdict)]);
    }
}

#[test]
fn a_perfect_or_zero_score_is_a_bound() {
    // Padded, twenty wins are a score of 0.9194 with a standard error of 0.0582.
    let empty = [("elo", ""), ("elo_error", ""), ("nelo", ""), ("los", "")];
    let perfect = [&empty[..], &[("elo_low", "246.6"), ("elo_high", "")]].concat();
    assert_figures(&figures("--wdl 20,0,0"), &perfect);
    assert_figures(&figures("--wdl 0,0,20"), &[("elo_low", ""), ("elo_high", "-246.6")]);
    assert_says(&output(&mut stats("--wdl 20,0,0")), "above scale (≥ +246.");
}

#[test]
fn results_that_never_vary_do_not_claim_certainty() {
    // Padded, ten even pairs have a standard error of 0.0766.
    let expected = [("elo", "0"), ("elo_error", "107.6"), ("nelo", ""), ("los", "")];
    assert_figures(&figures("--pairs 0,0,10,0,0"), &expected);
    assert_says(&output(&mut stats("--pairs 0,0,10,0,0")), "no variance");
}

#[test]
fn a_lead_is_claimed_only_on_enough_games() {
    assert_says(&output(&mut stats("--wdl 4,1,0")), "too few games to tell; about 2 more needed");
    assert_says(&output(&mut stats("--wdl 70,0,30")), "The player is ahead of the opponent");
    assert_says(&output(&mut stats("--wdl 30,0,70")), "The player is behind the opponent");
}

#[test]
fn bad_counts_and_tests_are_refused_with_the_cause() {
    let cases = [
        ("--csv", "--wdl"),
        ("--wdl 1,2", "expected 3 numbers"),
        ("--wdl -1,2,3", "`-1` is not a whole number"),
        ("--wdl 0,0,0", "every count is zero"),
        ("--wdl 1,2,3 --pairs 1,2,3,4,5", "cannot be used with"),
        ("--wdl 18446744073709551615,1,1", "above the limit"),
        ("--wdl 1,2,3 --sprt 5,0", "less than `elo1`"),
        ("--wdl 1,2,3 --sprt 0,nan", "`elo1` must be from"),
        ("--wdl 1,2,3 --sprt 0,5 --beta 1", "`beta` must be"),
        ("--wdl 1,2,3 --model logistik", "did you mean `logistic`"),
    ];
    for (arguments, cause) in cases {
        assert_says(&refusal(&mut stats(arguments)), cause);
    }
}
