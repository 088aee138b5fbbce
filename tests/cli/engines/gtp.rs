//! Games over the Go Text Protocol, with a mock engine as their referee and their players.

use crate::experiments::runs::{assert_says, column, run, sandbox_with};
use crate::support::{Row, Sandbox, output, refusal};

const FROM_THE_START: &str = "iterations = 1\nopening_turns = 0";

/// The command of the mock engine that has this name and these traits.
fn mock(words: &str) -> String {
    format!("'sh gtp_engine.sh {words}'")
}

/// A match of `A`, which has its `traits` and `keys`, and the plain `B`.
fn match_of(referee_traits: &str, traits: &str, keys: &str, tournament: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "[[game]]\nname = 'stones'\nprotocol = 'gtp'\nreferee = {}\n\
         setup = ['boardsize 3', 'komi 0.5']\n\
         [[player]]\nname = 'A'\ncommand = {}\n{keys}\n[[player]]\nname = 'B]'\ncommand = {}\n\
         [tournament]\njobs = 1\n{tournament}\n",
        mock(&format!("referee {referee_traits}")),
        mock(&format!("a {traits}")),
        mock("b"),
    ));
    sandbox.write("gtp_engine.sh", include_str!("gtp_engine.sh"));
    sandbox
}

fn games_of(sandbox: &Sandbox) -> Vec<Row> {
    output(&mut run(sandbox, "out", &[]));
    sandbox.rows("out/games.csv")
}

/// The commands in a mock's log that start with one of `names`.
fn heard(sandbox: &Sandbox, log: &str, names: &[&str]) -> Vec<String> {
    let is_wanted = |line: &&str| names.iter().any(|name| line.starts_with(name));
    sandbox.read(log).lines().filter(is_wanted).map(String::from).collect()
}

fn export(sandbox: &Sandbox) -> String {
    output(&mut sandbox.plybench(&["export", "out", "--format", "sgf", "--out", "sgf"]));
    sandbox.read("sgf/game-000001.sgf")
}

#[test]
fn two_passes_end_a_game_which_the_referee_scores_and_draws() {
    let sandbox = match_of("crlf=1", "crlf=1", "options = { level = 3 }", FROM_THE_START);
    let games = games_of(&sandbox);
    assert_eq!(column(&games, "record"), ["a1 a2 a3 b1 pass pass"; 2]);
    assert_eq!(column(&games, "result"), ["second"; 2]);
    assert_eq!(column(&games, "termination"), ["normal"; 2]);
    assert_eq!(column(&games, "reason"), ["W+0.5"; 2]);
    assert_eq!(sandbox.rows("out/turns.csv")[3]["board"], r"b . .\nw . .\nb w .");

    let names = ["boardsize", "clear_board", "komi", "level", "play", "genmove"];
    let last_game = "boardsize 3, clear_board, komi 0.5, level 3, play b a1, genmove w, play b a3, \
                     genmove w, play b pass, genmove w";
    let commands = heard(&sandbox, "a.log", &names).join(", ");
    assert!(commands.ends_with(last_game), "{commands}");
    assert_eq!(
        export(&sandbox),
        "(;FF[4]GM[1]CA[UTF-8]SZ[3]KM[0.5]PB[A]PW[B\\]]RE[W+0.5]\n;B[ac];W[ab];B[aa];W[bc];B[];W[])\n"
    );
}

#[test]
fn a_game_with_no_pass_ends_when_it_has_a_score_and_is_not_exported_as_go() {
    let sandbox = match_of("no_pass=1 lacks=all_legal,showboard", "", "", FROM_THE_START);
    let games = games_of(&sandbox);
    assert_eq!(column(&games, "record"), ["a1 a2 a3"; 2]);
    assert_eq!(column(&games, "reason"), ["B+0.5"; 2]);
    assert_says(&export(&sandbox), &["GM[0]", ";B[a1];W[a2];B[a3])"]);

    let hex = match_of("no_pass=1", "says=resign", "", FROM_THE_START);
    hex.write("c.toml", hex.read("c.toml").replace("stones", "hex3"));
    games_of(&hex);
    assert_says(&export(&hex), &["GM[11]CA[UTF-8]SZ[3]"]);
}

#[test]
fn a_player_loses_by_resigning_by_an_illegal_move_and_by_refusing_a_legal_one() {
    for (behaviour, termination, reason, result) in [
        ("says=Resign", "resigned", "resigned", "RE[W+R]"),
        ("says=D4", "illegal", "answered `play b d4` with `? illegal move`", "RE[W+F]"),
        ("says=C3#", "illegal", "has no `#`", "RE[W+F]"),
        ("refuses=1", "illegal", "answered `play w a2` with `? illegal move`", "RE[W+F]"),
    ] {
        let sandbox = match_of("", behaviour, "", FROM_THE_START);
        let games = games_of(&sandbox);
        assert_eq!(column(&games, "result"), ["second", "first"], "{behaviour}");
        assert_eq!(column(&games, "termination"), [termination; 2]);
        assert_says(&games[0]["reason"], &[reason]);
        assert_says(&export(&sandbox), &[result]);
    }
}

#[test]
fn openings_and_the_engines_seeds_follow_the_seed() {
    let draw = |seed| {
        let sandbox = match_of("", "", "", "iterations = 2\nopening_turns = 3");
        output(&mut run(&sandbox, "out", &["--seed", seed]));
        let games = sandbox.rows("out/games.csv");
        assert_eq!(column(&games, "termination"), ["normal"; 4]);
        assert_ne!(games[0]["opening"], games[2]["opening"]);
        (games[0]["opening"].clone(), heard(&sandbox, "a.log", &["set_random_seed"]).pop().unwrap())
    };
    let [first, again, other] = ["1", "1", "2"].map(draw);
    assert_eq!(first, again);
    assert!(first.0 != other.0 && first.1 != other.1);
}

#[test]
fn time_limits_are_told_in_whole_seconds_to_an_engine_that_has_the_commands() {
    let told = |traits, keys| {
        let sandbox = match_of("", traits, keys, FROM_THE_START);
        games_of(&sandbox);
        (heard(&sandbox, "a.log", &["time_"]), sandbox.read("out/run.toml"))
    };
    assert_eq!(told("", "movetime = '90.7s'").0[..2], ["time_settings 0 90 1", "time_left b 90 1"]);
    assert_eq!(told("", "clock = '60s+1s'").0[..2], ["time_settings 60 0 0", "time_left b 60 0"]);
    assert_eq!(told("", "clock = '5/60s'").0[..2], ["time_settings 0 60 5", "time_left b 60 5"]);
    let (commands, manifest) = told("lacks=time_settings,time_left", "clock = '60s'");
    assert!(commands.is_empty());
    assert_says(&manifest, &["a time limit that it cannot be told"]);
}

#[test]
fn sgf_records_are_openings() {
    let records = "\u{feff}(;GM[1]SZ[3]RE[B+R]C[a (;comment)]\r\n;B[cc](;W[tt];B[ca];W[ba];B[bb])(;W[aa]))\r\n\
                   (;SZ[3];B[bb])";
    for (keys, expected) in [
        ("", ["moves c1 pass c3 b3", "moves b2"]),
        ("opening_turns = 2", ["moves c1 pass", "moves b2"]),
    ] {
        let sandbox = match_of("", "", "", &format!("iterations = 2\nopenings = 'o.sgf'\n{keys}"));
        sandbox.write("o.sgf", records);
        let games = games_of(&sandbox);
        assert_eq!([&games[0]["opening"], &games[2]["opening"]], expected);
    }
}

#[test]
fn a_bad_opening_is_named() {
    for (text, cause) in [
        ("(;SZ[3];B[aa])(;B[aa])", "game 2: its board has size 19, and the game's has 3"),
        ("(;SZ[3];B[aa])(;SZ[3];B[aa];W[aa])", "game 2: move 2, `a3`, is illegal"),
        ("(;SZ[3]AB[aa][bb];W[cc])", "game 1: it sets up stones"),
        ("(;SZ[3];B[aa];B[bb])", "move 2: it is not the turn of `B`"),
        ("(;SZ[3];B[];W[])", "game 1: the game is already over"),
        ("(;SZ[3];B[aa]", "cut short"),
        ("A1 B2\nmoves A1 a1", "o:2: move 2, `a1`, is illegal"),
    ] {
        let sandbox = match_of("", "", "", "openings = 'o'");
        sandbox.write("o", text);
        assert_says(&refusal(&mut run(&sandbox, "out", &["--dry-run"])), &[cause]);
    }
}

#[test]
fn what_the_protocol_cannot_carry_is_refused_before_the_first_game() {
    for (old, new, cause) in [
        ("#keys", "depth = 3", "`depth` does not apply to the `gtp` protocol"),
        ("#keys", "movetime = '100ms'", "whole seconds"),
        ("#keys", "movetime = '1s'\nclock = '9s'", "not both"),
        ("#keys", "options = { levle = 3 }", "answered `levle 3` with `? unknown command`"),
        ("boardsize 3", "boardsize 4", "`? unacceptable size`"),
        ("komi 0.5", "fixed_handicap 2", "cannot place stones"),
        ("sh referee", "sh referee lacks=all_legal", "`opening_turns = 0`"),
        ("protocol = 'gtp'", "", "try `protocol = \"gtp\"`"),
        ("#keys", "protocol = 'ugi'", "try `protocol = \"gtp\"`"),
    ] {
        let sandbox = match_of("", "", "#keys", "");
        sandbox.write("c.toml", sandbox.read("c.toml").replace(old, new));
        assert_says(&refusal(&mut run(&sandbox, "out", &[])), &[cause]);
        assert!(!sandbox.path("out/games.csv").exists());
    }
}

#[test]
fn check_passes_a_good_engine_and_fails_an_illegal_move() {
    let check = ["check", "stones", "--player", "c.toml:A"];
    let good = match_of("", "", "", "");
    assert_says(&output(&mut good.plybench(&check)), &["can play stones over gtp"]);
    let bad = match_of("", "says=D4", "", "");
    let said = bad.plybench(&check).assert().code(1).get_output().stdout.clone();
    assert_says(&String::from_utf8(said).unwrap(), &["FAIL  plays a whole game", "played `d4`"]);
}
