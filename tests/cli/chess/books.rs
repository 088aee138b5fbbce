//! EPD and PGN files as openings.

use std::collections::BTreeSet;

use crate::experiments::runs::{assert_says, column, run, sandbox_with};
use crate::support::{Sandbox, output, refusal};

const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq";
const ENDGAME: &str = "4k3/P7/8/8/8/8/8/4K2R w K -";

fn with_book(book: impl AsRef<[u8]>, keys: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "defaults = {{ style = 'random' }}\nplayer = [{{ name = 'A' }}, {{ name = 'B' }}]\n\
         [tournament]\ngames = 'chess'\nmax_turns = 1\nopenings = 'book'\n{keys}"
    ));
    sandbox.write("book", book);
    sandbox
}

/// The opening of each iteration.
fn openings(book: impl AsRef<[u8]>, keys: &str, flags: &[&str]) -> Vec<String> {
    let sandbox = with_book(book, keys);
    output(&mut run(&sandbox, "out", flags));
    column(&sandbox.rows("out/games.csv"), "opening")
        .into_iter()
        .step_by(2)
        .map(Into::into)
        .collect()
}

#[test]
fn epd_is_read_with_operations_counters_and_comments() {
    let book = format!(
        "\u{feff}# A book\r\n\r\n{AFTER_E4} e3 id \"few moves; #1\"; hmvc 0; fmvn 7;\r\n\
         {AFTER_E4} - 0 1\r\n\"{ENDGAME} 3 0\",\r\nd2d4 Nf6 # Indian\r\n{ENDGAME} moves O-O"
    );
    let expected = [
        format!("{AFTER_E4} - 0 7"),
        format!("{ENDGAME} 3 1"),
        "moves d2d4 g8f6".into(),
        format!("{ENDGAME} 0 1 moves e1g1"),
    ];
    assert_eq!(openings(&book, "iterations = 4", &[]), expected);
    let utf16: Vec<u8> = book.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(openings(utf16, "iterations = 4", &[]), expected);
}

#[test]
fn pgn_is_read_with_comments_variations_and_marks() {
    let book = format!(
        "% saved by a GUI\n[Event \"The \"big\" one]\"]\n[Result \"1/2-1/2\"]\n\n\
         1.e4 {{best (by test);\n[%eval 0.3] 1-0}} 1...e5!? $1 (1... c5 (1... e6 {{)}}) 2. Nf3)\n\
         2. Nf3 ; not 2. f4\nNc6 3. Bb5 a6 4. 0-0 +- 1/2-1/2\n\
         [Event \"?\"] [FEN \"{ENDGAME} 0 9\"]\n\n9. a8=Q+ Ke7\n\n\
         [Event \"no moves\"]\n[FEN \"{AFTER_E4} - 0 1\"]\n\n*\n1. d4 d5\n1. c2-c4"
    );
    let expected = [
        "moves e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 e1g1".into(),
        format!("{ENDGAME} 0 9 moves a7a8q e8e7"),
        format!("{AFTER_E4} - 0 1"),
        "moves d2d4 d7d5".into(),
        "moves c2c4".into(),
    ];
    for line_end in ["\r\n", "\r"] {
        assert_eq!(openings(book.replace('\n', line_end), "iterations = 5", &[]), expected);
    }
    assert_eq!(openings(book, "iterations = 1\nopening_turns = 2", &[]), ["moves e2e4 e7e5"]);
}

#[test]
fn a_bad_book_is_refused_with_its_line() {
    for (book, expected) in [
        (format!("{ENDGAME}\n\n4k3/8/8 w - -\n"), ["book:3:", "8 ranks"]),
        ("4k3/8/8/8/8/8/8/4K3 w - -".into(), ["book:1:", "already over"]),
        ("[Event \"?\"]\n\n1. e4 e5\n2. Ke3 *".into(), ["book:4:", "`Ke3` is no legal move"]),
        ("1. e4 *\n1. d4 {open\n\n[Event \"?\"]\n1. c4 {x}".into(), ["book:2:", "no `}`"]),
        ("1. e4 (1. d4\nd5".into(), ["book:1:", "no `)`"]),
        ("[Event \"?\"]\n[Variant \"Atomic\"]\n1. e4".into(), ["book:2:", "`Atomic`"]),
        ("[Event \"?\"]\n[FEN \"8/8".into(), ["book:2:", "a tag is written"]),
        ("1. f3 e5 2. g4 Qh4# 0-1".into(), ["book:1:", "`opening_turns`"]),
        ("# nothing\n".into(), ["book", "holds no position"]),
        ("\u{1}\u{2}\0\0".into(), ["book", "not a text file"]),
    ] {
        let sandbox = with_book(book, "iterations = 1");
        assert_says(&refusal(&mut run(&sandbox, "out", &[])), &expected);
        assert!(!sandbox.path("out").exists());
    }
}

/// 4,096 distinct positions, with a pawn on any file of each middle rank.
fn large_book() -> Vec<String> {
    let rank = |piece: char, file: usize| format!("{file}{piece}{}", 7 - file).replace('0', "");
    let files = || (0..8).flat_map(|one| (0..8).map(move |other| (one, other)));
    let pairs = files().flat_map(|pawns| files().map(move |others| (pawns, others)));
    let line = |((a, b), (c, d))| {
        let ranks = [rank('p', a), rank('p', b), rank('P', c), rank('P', d)].join("/");
        format!("4k3/8/{ranks}/8/4K3 w - - 0 1")
    };
    pairs.map(line).collect()
}

#[test]
fn only_the_start_of_a_large_book_is_checked() {
    let lines = large_book();
    let book = lines.join("\n") + "\nnot a position";
    assert_eq!(openings(book, "iterations = 3", &[]), lines[..3]);
}

#[test]
fn a_random_order_draws_on_the_whole_book_and_follows_the_seed_alone() {
    let lines = large_book();
    let drawn = |iterations: u32, seed| {
        let keys = format!("iterations = {iterations}\nopening_order = 'random'");
        openings(lines.join("\n"), &keys, &["--seed", seed])
    };
    let few = drawn(20, "1");
    let places: BTreeSet<usize> =
        few.iter().map(|text| lines.iter().position(|line| line == text).unwrap()).collect();
    assert_eq!(places.len(), 20);
    assert!(places.first() < Some(&1024) && places.last() > Some(&3072), "{places:?}");
    assert_eq!(drawn(30, "1")[..20], few);
    assert_ne!(drawn(20, "2"), few);
}
