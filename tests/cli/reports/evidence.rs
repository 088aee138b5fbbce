//! Repeated, disputed and forfeited games, and limits that a player ignores.

use std::fmt::Write;

use super::made::Made;
use super::{assert_figures, assert_says};
use crate::support::{Row, Sandbox, output};

const TEST: &str = "sprt = { elo0 = 0, elo1 = 100 }";

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no {column} in {row:?}"))
}

/// Ann against Bob. For each iteration, `pair` gives the opening's number and Ann's two results.
fn match_of(iterations: u32, keys: &str, pair: impl Fn(u32) -> (u32, [char; 2])) -> Made {
    let keys = format!("iterations = {iterations}\n{keys}");
    let mut made = Made::new("connect6", &["Ann", "Bob"], "tournament", &keys);
    for iteration in 1..=iterations {
        let (opening, results) = pair(iteration);
        let [column, row] = [opening, opening / 19].map(|at| char::from(b'A' + (at % 19) as u8));
        for (side, result) in (0..).zip(results) {
            let ending = match result {
                '?' => "none,0,0,disputed",
                _ if (result == 'W') == (side == 0) => "first,1,0,normal",
                _ => "second,0,1,normal",
            };
            let id = 2 * iteration - 1 + side;
            let seats = if side == 0 { "Ann,Bob" } else { "Bob,Ann" };
            let opening = format!("SS {column}{row}SR");
            writeln!(made.games, "{id},connect6,{iteration},{seats},{opening},{ending},0,,,,,,,")
                .unwrap();
        }
    }
    made
}

#[test]
fn repeated_wins_outweigh_varied_losses() {
    // Ann wins the same pair 160 times, and Bob wins 40 different ones.
    let pair = |iteration| if iteration % 5 == 0 { (iteration, ['L'; 2]) } else { (0, ['W'; 2]) };
    let made = match_of(200, "", pair);
    assert_says(&made.brief(), "Ann is stronger than Bob");
    let pairing = &made.rows("pairings.csv")[0];
    assert_figures(pairing, &[("elo", "240.82"), ("pairs", "41"), ("duplicates", "159")]);
    assert_figures(&made.rows("standings.csv")[0], &[("player", "Ann"), ("elo", "120.41")]);

    let tested = match_of(200, TEST, pair);
    tested.brief();
    assert_figures(&tested.rows("pairings.csv")[0], &[("verdict", "h1")]);
}

#[test]
fn one_pair_played_200_times_proves_no_more_than_once() {
    for results in [['W', 'W'], ['W', 'L']] {
        let [once, often] = [1, 200].map(|iterations| {
            let made = match_of(iterations, TEST, |_| (0, results));
            assert_says(&made.brief(), "too few games to tell");
            [&made.rows("pairings.csv")[0], &made.rows("standings.csv")[0]]
                .map(|row| ["elo_low", "elo_high"].map(|end| row[end].clone()))
        });
        assert_eq!(once, often);
    }
}

#[test]
fn a_player_that_disputes_its_losses_has_no_lead_and_no_verdict() {
    let pair = |iteration| (iteration, if iteration % 3 == 0 { ['W'; 2] } else { ['?'; 2] });
    for keys in ["", TEST] {
        let made = match_of(90, keys, pair);
        let text = made.brief();
        assert_says(&text, "Ann cannot be ranked against Bob");
        assert_says(&text, "Ann against Bob (120)");
        let pairing = &made.rows("pairings.csv")[0];
        assert_figures(pairing, &[("wins", "60"), ("disputed", "120"), ("elo", ""), ("los", "")]);
        assert!(number(pairing, "elo_low") < -120.0, "had Ann lost them all: {pairing:?}");
        assert!(!["h0", "h1"].contains(&pairing["verdict"].as_str()));
        assert!(number(&made.rows("standings.csv")[0], "elo_low") < -60.0);
    }
}

#[test]
fn a_draw_by_a_referees_score_is_played_out() {
    let mut made = Made::new("mine", &["Ann", "Bob"], "tournament", "iterations = 1");
    made.manifest +=
        "[[game]]\nname = 'mine'\ntitle = 'Mine'\ncolours = ['up', 'down']\nhas_points = false\n";
    made.game(1, ["Ann", "Bob"], 1);
    made.games = made.games.replace("record\n", "record,reason\n").replace(",\n", ",,0\n");
    made.brief();
    assert_figures(&made.rows("standings.csv")[0], &[("draws", "1"), ("played_out", "1")]);
}

#[test]
fn a_lead_that_survives_the_disputed_games_stands() {
    let pair = |iteration| (iteration, ['W', if iteration % 4 == 0 { '?' } else { 'W' }]);
    let made = match_of(40, "", pair);
    assert_says(&made.brief(), "Ann is ahead of Bob: 87.5% to 100.0% of the points");
    assert_figures(&made.rows("pairings.csv")[0], &[("elo", "338.04")]);
}

/// A heap of stones, from which a turn takes one or two; taking the last wins. The arguments are
/// the chance of a random turn, and whether the engine denies its losses.
const HEAP: &str = r#"
import random, sys
moves, mine = [], None
for line in sys.stdin:
    word, *rest = line.split() or [""]
    if word == "position": moves = rest[2:]
    left = 20 - sum(map(int, moves))
    if word == "ugi": print("ugiok")
    elif word == "isready": print("readyok")
    elif word == "quit": break
    elif word == "go":
        mine = len(moves) % 2
        best = left % 3 if random.random() > float(sys.argv[1]) else 0
        print("bestmove", best or random.randint(1, min(2, left)))
    elif rest == ["p1turn"]: print("response", str(len(moves) % 2 == 0).lower())
    elif rest == ["result"]:
        winner = (len(moves) - 1) % 2
        denies = sys.argv[2] == "denies" and winner != mine
        print("response", "none" if left or denies else f"p{winner + 1}win")
    sys.stdout.flush()
"#;

#[test]
fn the_gate_and_the_report_give_one_verdict_on_disputes() {
    for (slips, status, verdict) in [([0.0, 1.0], 0, "h1"), ([1.0, 0.0], 3, "undecided")] {
        let sandbox = Sandbox::new();
        sandbox.write("heap.py", HEAP);
        let [new, old] = slips;
        sandbox.write(
            "c.toml",
            format!(
                "game = [{{ name = 'heap' }}]\n\
                 player = [{{ name = 'New', command = ['python3', 'heap.py', '{new}', 'denies'] }}, \
                 {{ name = 'Old', command = ['python3', 'heap.py', '{old}', 'admits'] }}]\n\
                 [tournament]\ngames = 'heap'\niterations = 60\nself_play = true\n{TEST}"
            ),
        );
        let run = |required| {
            sandbox.plybench(&["run", "c.toml", "-q", "--out", "o", "--require", required])
        };
        run("h1").assert().code(status);
        assert_eq!(sandbox.rows("o/pairings.csv")[0]["verdict"], verdict);
        let failure = run("no-forfeits").assert().code(3);
        let message = String::from_utf8_lossy(&failure.get_output().stderr);
        assert_says(&message, "games disputed");
        assert_says(&message, "between `New` and `New`");
    }
}

#[test]
fn working_entrants_are_rated_when_more_are_broken() {
    let names = ["Ann", "Bob", "Cy", "X1", "X2", "X3", "X4"];
    let mut made = Made::new("connect6", &names, "tournament", "iterations = 1");
    let seatings =
        (0..49).map(|cell| [cell / 7, cell % 7]).filter(|[first, second]| first != second);
    for (id, [first, second]) in (1..).zip(seatings) {
        let ending = match (first, second) {
            (3.., _) => "second,0,1,crash",
            (_, 3..) => "first,1,0,crash",
            _ => "first,1,0,normal",
        };
        let seats = format!("{},{}", names[first], names[second]);
        writeln!(made.games, "{id},connect6,1,{seats},start,{ending},0,,,,,,,").unwrap();
    }
    made.brief();
    for row in made.rows("standings.csv") {
        assert_eq!(row["elo"].is_empty(), row["player"].starts_with('X'), "{row:?}");
    }
}

/// A sweep of nodes in which the larger limit wins three games in four. In each iteration each
/// player has one turn, with the nodes and the milliseconds that `turn` gives for its limit.
fn sweep(turn: impl Fn(u64, u32) -> (u64, f64)) -> Made {
    let names = ["A nodes=100", "A nodes=400"];
    let keys = "iterations = 4\n[[config.sweep]]\nname = 'A'\nkeys = ['nodes']\n\
                values = [['100'], ['400']]";
    let mut made = Made::new("connect6", &names, "tournament", keys);
    for limit in [100, 400] {
        made.manifest = made.manifest.replacen("depth = 3", &format!("nodes = {limit}"), 1);
    }
    for iteration in 1..=4 {
        made.pair(iteration, names, 1);
        for (name, limit) in names.into_iter().zip([100, 400]) {
            let (nodes, ms) = turn(limit, iteration);
            writeln!(made.turns, "{},1,{name},x,,,{nodes},1,{ms},,,search,", 2 * iteration)
                .unwrap();
        }
    }
    made
}

#[test]
fn a_player_that_ignores_its_limit_is_named_and_gives_no_worth() {
    for (nodes_factor, is_ignored) in [(1, false), (5000, true)] {
        let made = sweep(|limit, _| (limit * nodes_factor, 1.0));
        let text = made.brief();
        let has_worth = made.read("sweeps.csv").contains("elo_per_doubling");
        assert_eq!([has_worth, text.contains("is worth")], [!is_ignored; 2], "{text}");
        if is_ignored {
            assert_says(&text, "cannot be measured: A nodes=100 and A nodes=400 searched far more");
            assert_says(&text, "A nodes=100 (nodes up to 500,000, where 100 was allowed)");
        }
    }
}

#[test]
fn the_interval_of_a_time_stays_above_zero() {
    let made = sweep(|limit, iteration| (limit, if iteration == 1 { 90.0 } else { 1.0 }));
    made.brief();
    let rows = made.rows("sweeps.csv");
    let times: Vec<_> = rows.iter().filter(|row| row["figure"] == "turn_ms").collect();
    assert_eq!(times.len(), 2);
    assert!(times.iter().all(|row| number(row, "low") > 0.0), "{times:?}");
}

#[test]
fn players_csv_has_the_defaults_too() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "defaults.depth = 1\nplayer = [{ name = 'Own', weights.row5 = 37 }, { name = 'Plain' }]\n\
         tournament = { games = 'linja', iterations = 1 }",
    );
    output(&mut sandbox.plybench(&["run", "c.toml", "-q", "--out", "o"]));
    let [own, plain] = &sandbox.rows("o/players.csv")[..] else { panic!() };
    assert_figures(own, &[("weights.row5", "37"), ("simulate", "false")]);
    assert_eq!(number(own, "weights.row4"), number(plain, "weights.row4"));
    assert_ne!(number(plain, "weights.row5"), 37.0);
}

#[test]
fn a_search_that_waits_for_a_core_gets_a_caution_under_time_limits_only() {
    for (limit, is_cautioned) in [("movetime = '1s'", true), ("depth = 3", false)] {
        let mut made = Made::of_pairs([0, 0, 1, 0, 0], "");
        made.manifest = made.manifest.replace("depth = 3", limit);
        made.turns += "1,1,Ann,x,,,,1,100,50,25,search,\n";
        assert_eq!(made.brief().contains("Ann ran for only 50.0%"), is_cautioned);
        // A whole core is a small share of a larger machine of the run.
        made.turns = made.turns.replace(",100,50,25,", ",100,100,2,");
        assert!(!made.brief().contains("ran for only"));
    }
}
