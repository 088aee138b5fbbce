//! `export --format pgn`.

use assert_cmd::Command;

use super::{recited, scripted};
use crate::experiments::runs::{assert_says, column, run};
use crate::support::{Sandbox, output, refusal};

fn export(sandbox: &Sandbox, out: &str) -> Command {
    sandbox.plybench(&["export", "out", "--format", "pgn", "--out", out])
}

/// The words of a PGN text, with `TIME` for each move's time.
fn words(text: &str) -> String {
    let is_time =
        |word: &str| word.strip_suffix("s}").is_some_and(|time| time.parse::<f64>().is_ok());
    let words = text.split_whitespace().map(|word| if is_time(word) { "TIME}" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_game_has_its_tags_its_moves_in_san_and_their_figures() {
    let script = [
        r"info depth 9 score cp -31\ninfo depth 10 score cp 5 lowerbound\nbestmove e8c8",
        r"info depth 4 score mate 3\ninfo depth 5 currmove h7h8n\nbestmove h7h8n",
        r"info depth 2 score mate -2\nbestmove d8h8",
        "bestmove {oops}",
    ];
    let sandbox = scripted(&script, "", "iterations = 1\nopenings = 'book'");
    sandbox.write("c.toml", sandbox.read("c.toml").replace("'A'", r#"'A "1" \ x'"#));
    sandbox.write("book", "r3k3/7P/8/8/8/8/4K3/R6R w q - 0 30 moves a1b1");
    output(&mut run(&sandbox, "out", &[]));
    output(&mut export(&sandbox, "games.pgn"));
    let expected = [
        r#"[Round "1"] [White "A \"1\" \\ x"] [Black "B"] [Result "0-1"] [SetUp "1"]"#,
        r#"[FEN "r3k3/7P/8/8/8/8/4K3/R6R w q - 0 30"] [GameId "1"] [PlyCount "4"]"#,
        "[Termination \"rules infraction\"] 30. Rab1 {book} 30... O-O-O {-0.31/9 TIME} \
         31. h8=N {+M5/4 TIME} 31... Rxh8 {-M4/2 TIME} {Black wins: White played `(oops)`",
        "} 0-1 [Event",
    ];
    assert_says(&words(&sandbox.read("games.pgn")), &expected);
}

#[test]
fn exported_games_are_a_book_and_no_other_file_is_replaced() {
    let sandbox = recited("1. e4 d5", "e4d5 c7c5 d5c6");
    output(&mut run(&sandbox, "out", &[]));
    assert_says(&refusal(&mut export(&sandbox, "book")), &["holds something else"]);
    assert_eq!(sandbox.read("book"), "1. e4 d5");
    output(&mut export(&sandbox, "new/games.pgn"));
    output(&mut export(&sandbox, "new/games.pgn"));

    sandbox.write("book", sandbox.read("new/games.pgn"));
    output(&mut run(&sandbox, "again", &[]));
    let games = sandbox.rows("again/games.csv");
    assert_eq!(column(&games, "opening"), ["moves e2e4 d7d5 e4d5 c7c5 d5c6"; 2]);
}
