//! Moves, draws and the built-in player.

use super::recited;
use crate::experiments::runs::{assert_says, column, run, sandbox_with};
use crate::support::{Row, Sandbox, output, plybench, refusal, repository, rows};

/// The counts are those of the Chess Programming Wiki's "Perft Results", and then two that go on
/// through positions with too little material.
#[test]
fn perft_gives_the_published_counts() {
    for (position, depth, count) in [
        ("start", "4", "197281"),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", "3", "97862"),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", "4", "43238"),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", "4", "422333"),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", "3", "62379"),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", "3", "89890"),
        ("8/P1k5/K7/8/8/8/8/8 w - - 0 1", "6", "92683"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1", "2", "25"),
    ] {
        let arguments = ["perft", "chess", "--position", position, "--depth", depth];
        assert_eq!(output(&mut plybench(&arguments)).trim(), count, "{position}");
    }
}

#[test]
fn each_rule_ends_a_game_at_its_move_and_no_sooner() {
    let shuffle = "g1f3 g8f6 f3g1 f6g8";
    let kings = "e8d8 e1d1 d8e8 d1e1";
    for (opening, moves, ending) in [
        ("start", "f2f3 e7e5 g2g4 d8h4", "Black wins by checkmate"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - -", "f1f7", "Draw by stalemate"),
        ("start", &format!("{shuffle} {shuffle}"), "Draw by threefold repetition"),
        // The book's moves count.
        ("1. Nf3 Nf6 2. Ng1 Ng8", shuffle, "Draw by threefold repetition"),
        // A double step that no pawn can take en passant makes no other position.
        ("4k3/8/8/8/8/8/P7/4K3 w - -", &format!("a2a4 {kings} {kings}"), "threefold repetition"),
        ("4k3/8/8/8/1p6/8/P7/4K3 w - -", &format!("a2a4 {kings} {kings} e8d8"), "threefold"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 98 70", "a1a2 h8g8", "Draw by the fifty-move rule"),
        ("7k/8/6K1/8/8/8/8/R7 w - - hmvc 99;", "a1a2", "Draw by the fifty-move rule"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 70", "a1a8", "White wins by checkmate"),
        ("7k/8/8/8/8/8/1r6/K6N w - -", "a1b2", "Draw by insufficient material"),
        ("6bk/8/8/8/8/8/1r6/K6B w - -", "a1b2", "Draw by insufficient material"),
        ("5b1k/8/8/8/8/8/1r6/K6B w - -", "a1b2", "Black resigned"),
        ("7k/8/8/8/8/8/1r6/K5NN w - -", "a1b2", "Black resigned"),
    ] {
        let sandbox = recited(opening, moves);
        output(&mut run(&sandbox, "out", &[]));
        assert_eq!(column(&sandbox.rows("out/games.csv"), "record"), [moves; 2], "{opening}");
        output(&mut sandbox.plybench(&["export", "out", "--format", "pgn", "--out", "out.pgn"]));
        assert_says(&sandbox.read("out.pgn"), &[ending]);
    }
}

fn analysis(position: &str, player: &str) -> Row {
    let arguments = ["analyse", "chess", "--csv", "--position", position, "--player", player];
    rows(&output(&mut plybench(&arguments))).remove(0)
}

#[test]
fn the_built_in_player_counts_pawns_by_its_weights_and_sees_a_recapture() {
    let material = "depth=1,weights.mobility=0,weights.centre=0,weights.advance=0,\
        weights.shelter=0,weights.active_king=0";
    // The queen would be lost for the pawn on d5.
    let guarded = "4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1";
    assert_eq!(analysis(guarded, material)["value"], "7.5");
    assert_eq!(analysis(guarded, &format!("{material},weights.queen=1000"))["value"], "8");
    assert_eq!(analysis("4k3/8/8/3p4/8/8/8/3QK3 w - - 0 1", material)["turn"], "d1d5");
}

#[test]
fn a_suite_in_epd_names_its_best_moves_in_san() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.epd", "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"back rank\";\r\n");
    let arguments =
        ["analyse", "chess", "--positions", "suite.epd", "--player", "depth=2", "--csv"];
    let row = rows(&output(&mut sandbox.plybench(&arguments))).remove(0);
    assert_eq!([&row["turn"], &row["solved"]], ["a1a8", "true"]);
}

#[test]
fn an_impossible_position_is_refused_with_its_cause() {
    for (position, cause) in [
        ("4k3/8/8/8/8/8/4K3 w - -", "has 7"),
        ("4k3/8/8/8/8/8/8/8 w - -", "one king"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "`w` or `b`"),
        ("4k3/8/8/8/8/8/8/R2K4 w Q -", "Chess960"),
        ("4k3/8/8/8/8/8/8/R3K3 w - e6", "`e6`"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - -3 1", "`-3`"),
        ("moves e2e4 e2é4", "turn 2"),
    ] {
        let arguments = ["perft", "chess", "--depth", "1", "--position", position];
        assert_says(&refusal(&mut plybench(&arguments)), &[cause]);
    }
}

#[test]
fn a_config_that_names_no_games_plays_no_chess() {
    let sandbox = sandbox_with("player = [{ name = 'A' }, { name = 'B' }]\n[tournament]");
    let plan = output(&mut run(&sandbox, "out", &["--dry-run"]));
    assert!(plan.contains("connect6") && !plan.contains("chess"), "{plan}");
}

#[test]
fn a_configs_own_game_may_be_called_chess() {
    let sandbox = sandbox_with(
        "game = [{ name = 'chess', referee = ['python3', 'kalah.py'], list_moves = 'query moves' }]\n\
         defaults = { style = 'random' }\nplayer = [{ name = 'A' }, { name = 'B' }]\n\
         [tournament]\niterations = 1\nmax_turns = 2",
    );
    sandbox.write("kalah.py", std::fs::read(repository("examples/kalah.py")).unwrap());
    output(&mut run(&sandbox, "out", &[]));
    assert_says(&output(&mut sandbox.plybench(&["show", "out", "1"])), &["A (first)", "2 turns"]);
}

#[test]
fn chess_keeps_to_what_the_game_trait_asks() {
    output(&mut plybench(&["check-game", "chess"]));
}
