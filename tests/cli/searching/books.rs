//! Building opening books, and playing from them.

use crate::support::{Sandbox, output, refusal};

/// The source and text of the first turn that a player with `book` makes from each opening.
fn first_turns(sandbox: &Sandbox, book: &str, openings: &[&str]) -> Vec<(String, String)> {
    let first_turn = |opening: &&str| {
        sandbox.write("opening.txt", opening);
        let config = format!(
            "[defaults]\ndepth = 1\nbook = {book}\n[[player]]\nname = 'A'\n[[player]]\nname = 'B'\n\
             [tournament]\ngames = ['connect6']\niterations = 1\nopenings = 'opening.txt'\n"
        );
        sandbox.write("match.toml", config);
        output(&mut sandbox.plybench(&["run", "match.toml", "--out", "out", "--fresh", "--quiet"]));
        let row = sandbox.rows("out/turns.csv").remove(0);
        (row["source"].clone(), row["turn"].clone())
    };
    openings.iter().map(first_turn).collect()
}

fn from_book(turn: &str) -> (String, String) {
    ("book".into(), turn.into())
}

#[test]
fn a_format_1_book_answers_mirror_images_but_never_ignores_a_threat() {
    let sandbox = Sandbox::new();
    let threat = "JJ AAAC JKJL SASC JMKK";
    let book =
        format!("\u{feff}plybench book format 1\r\n# mine\r\njj kjkl: aabc\r\n{threat}: ABAD\r\n");
    sandbox.write("my.book", book);
    // The second opening is the first turned by a quarter.
    let turns = first_turns(&sandbox, "'my.book'", &["JJ KJKL", "JJ HKJK", threat]);
    assert_eq!(turns[..2], [from_book("AABC"), from_book("QBSA")]);
    assert_eq!(turns[2].0, "search");
}

#[test]
fn the_built_in_book_knows_every_reply_near_the_centre() {
    let sandbox = Sandbox::new();
    assert_eq!(first_turns(&sandbox, "true", &["JJ GMLI"])[0].0, "book");
    assert_eq!(first_turns(&sandbox, "false", &["JJ GMLI"])[0].0, "search");
}

#[test]
fn a_book_from_records_takes_the_turn_that_scored_best() {
    let sandbox = Sandbox::new();
    // White wins twice with mirror images of one reply, and loses with another.
    let games = "moves,winner\n\"j10,k10,k12\",white\n\"j10,i10,i12\",white\n\"j10,a1,a2\",black\n\"j10,j10\",black\n";
    sandbox.write("games.csv", games);
    let mut build = sandbox.plybench(&["book", "games.csv", "--out", "my.book"]);
    build.assert().success().stderr(predicates::str::contains("left out"));
    assert_eq!(sandbox.read("my.book"), "plybench book format 1\nstart: JJ\nJJ: KJKL\n");
    assert!(refusal(&mut build).contains("--force"));
}

#[test]
fn a_book_from_a_search_holds_that_players_turns() {
    let sandbox = Sandbox::new();
    output(
        &mut sandbox.plybench(&["book", "--player", "depth=1", "--turns", "3", "--out", "my.book"]),
    );
    let book = sandbox.read("my.book");
    assert!(book.lines().count() > 150);
    let (position, turn) = book.lines().last().unwrap().split_once(": ").unwrap();
    assert_eq!(super::analyse("connect6", position, "depth=1", &[])[0]["turn"], turn);
}

#[test]
fn a_bad_book_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("plybench book format 1\nJJ: JJKK\n", "line 2: JJ is taken"),
        ("plybench book format 1\nJJ: JIJK\nJJ: AAAB\n", "line 3: an earlier line"),
        ("plybench book format 2\n", "format 2"),
        ("JJ: JIJK\n", "a book starts with"),
    ] {
        sandbox.write("my.book", text);
        let message =
            refusal(&mut sandbox.plybench(&["analyse", "connect6", "--player", "book=my.book"]));
        assert!(message.contains(cause) && message.contains("my.book"), "{message}");
    }
}
