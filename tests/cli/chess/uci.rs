//! UCI engines as players, and plybench as one.

use std::collections::BTreeSet;

use super::scripted;
use crate::experiments::runs::{assert_says, column, run, sandbox_with};
use crate::support::{BINARY, output, plybench, refusal};

#[test]
fn an_engine_hears_the_books_moves_and_the_clocks_by_colour() {
    let keys = "clock = '100s+2s'\nthreads = 2";
    let sandbox =
        scripted(&["bestmove e7e5 ponder g1f3"], keys, "iterations = 1\nopenings = 'book'");
    sandbox.write("book", "1. e4 *");
    output(&mut run(&sandbox, "out", &[]));
    let expected = [
        "uci\nsetoption name Threads value 2\nisready\n",
        "ucinewgame\nisready\n",
        "position startpos moves e2e4\ngo wtime 100000 btime 100000 winc 2000 binc 2000\n",
        "position startpos moves e2e4 e7e5\ngo wtime 100000 btime 10",
    ];
    assert_says(&sandbox.read("heard"), &expected);
}

#[test]
fn no_move_and_an_illegal_move_lose() {
    for answer in ["(none)", "0000", "e2e5", "e1g1"] {
        let script = format!("bestmove {answer}");
        let sandbox = scripted(&[&script], "", "iterations = 1\nopening_turns = 0");
        output(&mut run(&sandbox, "out", &[]));
        let game = &sandbox.rows("out/games.csv")[0];
        assert_eq!([&game["result"], &game["termination"]], ["second", "illegal"]);
        assert_says(&game["reason"], &[answer]);
    }
}

#[test]
fn the_served_player_counts_a_mate_in_moves_and_passes_the_check() {
    let answer = |position: &str| {
        let commands = format!("uci\nposition fen {position}\ngo depth 4\n");
        output(plybench(&["engine", "chess"]).write_stdin(commands))
    };
    let mate_in_two = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";
    assert_says(&answer(mate_in_two), &["uciok", "score mate 2 "]);
    assert_says(
        &answer(&format!("{mate_in_two} moves f6g6")),
        &["score mate -1 ", "bestmove h8g8"],
    );
    assert_says(&answer("R6k/8/6K1/8/8/8/8/8 b - - 0 1"), &["bestmove 0000"]);
    let arguments = ["check", "chess", "--stall", "60s", "--", BINARY, "engine", "chess"];
    assert_says(&output(&mut plybench(&arguments)), &["can play chess over uci"]);
}

#[test]
fn an_engine_is_swept_and_timed_on_its_threads() {
    let sandbox = sandbox_with(&format!(
        "[[player]]\nname = 'E'\ncommand = ['{BINARY}', 'engine', 'chess']\ndepth = 1\n\
         sweep = {{ 'options.Hash' = [1, 2] }}\n\
         [tournament]\ngames = 'chess'\niterations = 1\nmax_turns = 4\n\
         [scaling]\ngames = 'chess'\nplayer = 'E options.Hash=1'\nthreads = [1, 2]\n\
         positions = 1\nrepeats = 1\n"
    ));
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(column(&sandbox.rows("out/games.csv"), "turns"), ["4"; 2]);
    let searches = sandbox.rows("out/scaling.csv");
    assert_eq!(BTreeSet::from_iter(column(&searches, "threads")), BTreeSet::from(["1", "2"]));
}

#[test]
fn an_engine_of_another_protocol_is_named_as_such() {
    // One rejects a command that it does not know, as Stockfish does, and one ignores it.
    for otherwise in ["echo \"Unknown command: '$word'.\"", ":"] {
        let sandbox = sandbox_with(
            "[[player]]\nname = 'E'\ncommand = ['sh', 'e.sh']\nprotocol = 'ugi'\nstall = '1s'\n\
             [[player]]\nname = 'Random'\n[tournament]\ngames = 'chess'",
        );
        let cases = format!("uci) echo uciok ;; isready) echo readyok ;; *) {otherwise} ;;");
        sandbox.write("e.sh", format!("while read -r word; do case $word in {cases} esac; done"));
        assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["try `protocol = \"uci\"`"]);
    }
}
