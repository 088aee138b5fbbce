//! Clocks and openings as other runners have them.

use super::runs::{assert_says, column, messages, run, sandbox_with};
use crate::support::{Sandbox, output, refusal};

#[test]
fn a_clock_may_be_spelt_in_seconds_and_have_periods() {
    let plan = |clock: &str| {
        let config = format!("defaults.clock = '{clock}'\n[tournament]\ngames = 'linja'");
        run(&sandbox_with(&config), "out", &["--dry-run"]).output().unwrap()
    };
    for (clock, written) in [
        ("10+0.1", "10s+100ms"),
        ("40/60", "40/1m+0s"),
        ("40/60s+0.5s", "40/1m+500ms"),
        (" 40 / 1:30 + 2 ", "40/1m 30s+2s"),
        ("40/1m 30s+2s", "40/1m 30s+2s"),
        ("0+1", "0s+1s"),
    ] {
        let printed = String::from_utf8(plan(clock).stdout).unwrap();
        assert_says(&printed, &[&format!("clock = \"{written}\"")]);
    }
    for clock in ["60", "0/60", "40/0+1", "-1+1", "1+nan", "1e99+1", "40/", "1/2/3", "1+2+3"] {
        assert_says(&String::from_utf8(plan(clock).stderr).unwrap(), &["`clock` must be"]);
    }
}

#[test]
fn an_engine_is_told_its_turns_to_go_and_gets_its_time_again() {
    let sandbox = sandbox_with(&format!(
        "[[player]]\nname = 'Mine'\nclock = '2/1000'\n\
         command = ['{}', 'engine', 'linja', '--player', 'depth=1']\n\
         [[player]]\nname = 'Random'\n\
         [tournament]\ngames = 'linja'\niterations = 1\nswap_colours = false\nopening_turns = 0\n\
         max_turns = 6",
        crate::support::BINARY
    ));
    output(&mut run(&sandbox, "out", &["--quiet", "--log-engines"]));
    let log = sandbox.read("out/engines.log");
    let after = |line: &str, word: &str| -> u64 {
        line.split(' ').skip_while(|&other| other != word).nth(1).unwrap().parse().unwrap()
    };
    let asked = log.lines().filter(|line| line.contains("go p1time"));
    let thousands = |line| after(line, "p1time").div_ceil(1_000_000);
    let told: Vec<_> = asked.map(|line| (thousands(line), after(line, "movestogo"))).collect();
    assert_eq!(told, [(1, 2), (1, 1), (2, 2)]);
}

const BOOK: [&str; 6] = ["JJ JKKJ", "JJ IIKK", "JJ HHGJ", "JJ JLLJ", "JJ AAKK", "JJ JMKK"];

/// A sandbox with `book.txt`, and a config of one short game an iteration with these `keys`.
fn with_book(keys: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "player = [{{ name = 'Random' }}]\n\
         [tournament]\ngames = 'connect6'\nself_play = true\nmax_turns = 1\n{keys}"
    ));
    sandbox.write("book.txt", BOOK.join("\n"));
    sandbox
}

/// The openings of a run with `seed`, and its warnings.
fn play(sandbox: &Sandbox, seed: &str) -> (Vec<String>, String) {
    let said = messages(&mut run(sandbox, seed, &["--quiet", "--seed", seed]));
    let games = sandbox.rows(&format!("{seed}/games.csv"));
    (column(&games, "opening").into_iter().map(String::from).collect(), said)
}

#[test]
fn a_random_order_follows_the_seed_and_a_seed_that_chooses_nothing_is_warned_of() {
    let (in_order, said) = play(&with_book("openings = 'book.txt'\niterations = 6"), "1");
    assert_says(&said, &["--seed does not choose", "uses all of them"]);
    let (first_three, said) = play(&with_book("openings = 'book.txt'"), "2");
    assert_eq!(first_three, in_order[..3]);
    assert_says(&said, &["--seed does not choose", "opening_order = \"random\""]);

    let random = "openings = 'book.txt'\nopening_order = 'random'";
    let (mut shuffled, _) = play(&with_book(&format!("{random}\niterations = 6")), "1");
    let sandbox = with_book(random);
    assert_eq!(play(&sandbox, "1"), (shuffled[..3].to_vec(), String::new()));
    assert_ne!(play(&sandbox, "2").0, shuffled[..3]);
    assert_ne!(shuffled, in_order);
    shuffled.sort_by_key(|opening| in_order.iter().position(|other| other == opening));
    assert_eq!(shuffled, in_order);

    let error = refusal(&mut run(&with_book("opening_order = 'random'"), "out", &[]));
    assert_says(&error, &["`opening_order` applies only when"]);
}

#[test]
fn a_folder_gives_each_opening_of_its_records_once_and_is_hashed() {
    let sandbox = with_book("openings = 'starts'\nopening_turns = 2");
    sandbox.write("starts/.DS_Store", [0, 1, 2]);
    assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["holds no file of openings"]);

    sandbox.write("starts/b.sgf", "(;GM[511]SZ[19];B[jj];W[ii][kk];B[aa][ab])");
    sandbox.write("starts/a.sgf", "(;GM[511]SZ[19];B[jj];W[jk][kj])");
    sandbox.write("starts/c.sgf", "(;GM[511]SZ[19];B[jj];W[ik][ki])");
    assert_says(&messages(&mut run(&sandbox, "out", &["--quiet"])), &["openings (2)"]);
    let games = sandbox.rows("out/games.csv");
    let openings = column(&games, "opening");
    assert_eq!((openings[1], openings[2]), ("JJ IIKK", openings[0]));

    sandbox.write("starts/d.sgf", "(;GM[511]SZ[19];B[jj];W[aa][kk])");
    assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["`starts` has changed"]);
    sandbox.write("starts/e.sgf", "(;GM[511]SZ[19];B[jj];W[jj][kk])");
    assert_says(&refusal(&mut run(&sandbox, "other", &[])), &["e.sgf"]);
}

#[test]
fn operations_after_a_position_are_no_part_of_it() {
    let (plain, _) = play(&with_book("openings = 'book.txt'"), "1");
    let sandbox = with_book("openings = 'book.txt'");
    let [first, second, third, ..] = BOOK;
    let book = format!("{first} ; id \"one\"\n{second};c0 \"a; b\";\n{third} ; ce 12; bm AAAB");
    sandbox.write("book.txt", book);
    assert_eq!(play(&sandbox, "1").0, plain);
}
