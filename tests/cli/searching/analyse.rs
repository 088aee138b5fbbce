//! `analyse`: values, limits and proofs.

use super::analyse;
use crate::support::{output, plybench, rows};

const QUIET: &str = "JJ IKKK JHHJ";
/// Black has two open threes that cross.
const BLACK_WINS: &str = "JJ AAAC JKJL SASC KJLJ ASCS";

#[test]
fn every_search_finds_minimaxs_turn_and_value() {
    for (game, position, keys) in [
        ("linja", "start", "kira,depth=3"),
        ("connect6", QUIET, "alex,depth=3,width=8,threats=false"),
    ] {
        let answer = |more: &str| {
            let row = analyse(game, position, &format!("{keys},{more}"), &[]).remove(0);
            (row["turn"].clone(), row["value"].clone())
        };
        let expected = answer("search=minimax");
        for more in
            ["search=alphabeta", "search=mtdf,threads=3", "threads=8", "threads=2,parallel=root"]
        {
            assert_eq!(answer(more), expected, "{game} {more}");
        }
    }
}

#[test]
fn minimax_counts_every_position_once() {
    let row = &analyse("linja", "start", "search=minimax,depth=3", &[])[0];
    assert_eq!(row["nodes"], (1 + 33 + 2263 + 123_412).to_string());
}

#[test]
fn a_node_limit_is_kept_and_gives_the_same_answer_twice() {
    for (game, position) in [("linja", "start"), ("connect6", QUIET)] {
        for search in ["pvs", "mtdf", "alphabeta", "uct"] {
            let answer = || {
                let keys = format!("search={search},nodes=20000");
                let row = analyse(game, position, &keys, &[]).remove(0);
                (row["nodes"].parse::<u32>().unwrap(), row["turn"].clone(), row["value"].clone())
            };
            let first = answer();
            assert!((20_000..20_500).contains(&first.0), "{game} {search}: {first:?}");
            assert_eq!(answer(), first);
        }
    }
}

#[test]
fn searches_that_need_not_equal_minimax_still_find_a_plain_win() {
    for keys in
        ["search=uct,nodes=20000,threads=2", "depth=3,threads=3,parallel=lazy", "movetime=50ms"]
    {
        let turn =
            &analyse("connect6", BLACK_WINS, &format!("{keys},threats=false"), &[])[0]["turn"];
        let reply = &analyse("connect6", &format!("{BLACK_WINS} {turn}"), "depth=4", &[])[0];
        assert_eq!(reply["proof"], "loss", "{keys}: {turn}");
    }
}

#[test]
fn a_forced_win_is_proved_with_or_without_threat_search() {
    for keys in ["depth=1", "depth=3,threats=false"] {
        assert_eq!(analyse("connect6", BLACK_WINS, keys, &[])[0]["proof"], "win", "{keys}");
    }
    assert_eq!(analyse("connect6", QUIET, "depth=3", &[])[0]["proof"], "");
}

#[test]
fn a_win_that_only_a_narrow_search_sees_is_no_proof() {
    let row = &analyse("connect6", "JJ JHLL KJLJ HJNJ", "depth=9,width=2,threats=false", &[])[0];
    assert!(row["value"].parse::<i32>().unwrap() > 29_000);
    assert_eq!(row["proof"], "");
}

#[test]
fn a_linja_search_that_reaches_the_end_proves_the_result() {
    let row = &analyse("linja", "00026022/80000400/b", "depth=30", &[])[0];
    assert_eq!((row["value"].as_str(), row["proof"].as_str()), ("6", "win"));
}

#[test]
fn all_lists_every_branch_best_first() {
    let rows = analyse("linja", "start", "depth=2", &["--all"]);
    let values: Vec<f64> = rows.iter().map(|row| row["value"].parse().unwrap()).collect();
    assert_eq!((values.len(), values[0]), (33, -1.0));
    assert!(values.is_sorted_by(|a, b| a >= b));
    assert_eq!((rows[0]["grade"].as_str(), rows[32]["grade"].as_str()), ("optimal", "worst"));
}

#[test]
fn each_position_starts_cold() {
    let arguments = ["analyse", "connect6", "--positions", "-", "--csv"];
    let input = format!("\u{feff}{QUIET}\r\n# again\r\n\r\n{}\r\n", QUIET.to_lowercase());
    let rows = rows(&output(plybench(&arguments).write_stdin(input)));
    assert_eq!(rows.len(), 2);
    assert_eq!((&rows[0]["nodes"], &rows[0]["line"]), (&rows[1]["nodes"], &rows[1]["line"]));
}
