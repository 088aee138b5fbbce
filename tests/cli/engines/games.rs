//! Games whose rules live in engines.

use std::fs;

use crate::experiments::runs::{assert_says, column, distinct, messages, run, sandbox_with};
use crate::support::{Row, Sandbox, output, refusal, repository};

/// Players take 1 to 3 of 21 stones, and whoever takes the last one wins. Its arguments are Python
/// statements that run before each command is answered.
const NIM: &str = r#"
import os, sys
start, moves = 21, []
for line in sys.stdin:
    word, *rest = line.split()
    if word == "position":
        start = int(rest[1]) if rest[0] == "fen" else 21
        moves = rest[rest.index("moves") + 1:] if "moves" in rest else []
    left = start - sum(map(int, moves))
    legal = [str(n) for n in (3, 2, 1) if n <= left]
    turn, best, score = len(moves) % 2 == 0, left % 4 or 1, 100 if left % 4 else -100
    result = "none" if left > 0 else "p2win" if turn else "p1win"
    for statement in sys.argv[1:]:
        exec(statement)
    answers = {
        "ugi": "option name Threads type spin\nugiok",
        "isready": "readyok",
        "query result": f"response {result}",
        "query p1turn": f"response {str(turn).lower()}",
        "query moves": "response " + " ".join(legal),
        "perft": "".join(f"{move}: 1\n" for move in legal) + f"\nNodes: {len(legal)}",
    }
    if word == "go":
        print(f"info depth 1 nodes 3 score cp {score}\nbestmove {best}", flush=True)
    elif word == "quit":
        break
    elif line.strip() in answers:
        print(answers[line.strip()], flush=True)
"#;

const REFEREE: &str = "referee = ['python3', '-S', 'referee.py']\nlist_moves = 'query moves'";

/// A match of `A` and `B`, each with a statement that changes the engine.
fn nim(game: &str, [a, b]: [&str; 2], tournament: &str) -> Sandbox {
    let player = |name, change| {
        format!(
            "[[player]]\nname = '{name}'\ncommand = ['python3', '-S', 'nim.py', \"{change}\"]\n"
        )
    };
    let sandbox = sandbox_with(&format!(
        "[[game]]\nname = 'nim'\n{game}\n{}{}[tournament]\ngames = 'nim'\njobs = 2\n{tournament}\n",
        player("A", a),
        player("B", b)
    ));
    sandbox.write("nim.py", NIM);
    sandbox.write("referee.py", NIM);
    sandbox
}

fn games(sandbox: &Sandbox) -> Vec<Row> {
    output(&mut run(sandbox, "out", &[]));
    sandbox.rows("out/games.csv")
}

fn change_referee(sandbox: &Sandbox, statement: &str) {
    sandbox.write(
        "referee.py",
        NIM.replace("    answers = {", &format!("    {statement}\n    answers = {{")),
    );
}

#[test]
fn with_no_referee_the_players_say_who_moves_and_who_has_won() {
    let games = games(&nim("", ["", "best = 1"], "iterations = 1"));
    assert_eq!(column(&games, "result"), ["first", "second"]);
    assert_eq!(column(&games, "opening"), ["startpos"; 2]);
    assert_eq!(games[0]["record"], "1 1 3 1 3 1 3 1 3 1 3");
}

#[test]
fn a_side_may_move_twice_running() {
    let change = "turn = len(moves) % 3 < 2";
    let sandbox = nim("", [change; 2], "iterations = 1");
    games(&sandbox);
    assert_eq!(column(&sandbox.rows("out/turns.csv")[..4], "player"), ["A", "A", "B", "A"]);
}

#[test]
fn a_disputed_game_counts_nowhere_and_the_test_goes_on() {
    let liar = "best = 1; result = 'draw' if start == 21 and left == 0 else result";
    let sprt = "iterations = 60\nopenings = 'o.txt'\nsprt = { elo0 = 0, elo1 = 200 }";
    let sandbox = nim("", ["", liar], sprt);
    sandbox.write("o.txt", (21..81).map(|stones| format!("{stones}\n")).collect::<String>());
    let said = output(&mut run(&sandbox, "out", &["--require", "h1"]));
    assert_says(&said, &["disputed", "H1"]);
    let games = sandbox.rows("out/games.csv");
    assert_eq!(column(&games[..3], "termination"), ["disputed", "disputed", "normal"]);
    assert_eq!(column(&games[..2], "result"), ["none"; 2]);
    assert_says(&games[0]["reason"], &["p1 has won", "drawn"]);
    assert!(games.len() < 120);
    let counted = (games.len() - 2).to_string();
    assert_eq!(column(&sandbox.rows("out/standings.csv"), "wins"), [&counted, "0"]);
}

#[test]
fn a_player_that_must_answer_queries_and_does_not_is_refused() {
    let sandbox = nim("", ["", "word == 'query' and sys.exit('what?')"], "");
    assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["`B` cannot start", "what?"]);
}

#[test]
fn an_illegal_move_forfeits_with_either_kind_of_listing() {
    for command in ["query moves", "perft"] {
        let sandbox =
            nim(&REFEREE.replace("query moves", command), ["", "best = 4"], "iterations = 1");
        let games = games(&sandbox);
        assert_eq!(column(&games, "termination"), ["illegal"; 2]);
        assert_eq!(column(&games, "result"), ["first", "second"]);
        assert_eq!(games[0]["reason"], "played `4`: the legal moves are 1 2 3");
    }
}

#[test]
fn default_openings_have_a_million_lines_but_a_stored_run_keeps_its_own() {
    let lengths = |sandbox: &Sandbox| -> Vec<usize> {
        games(sandbox).iter().map(|game| game["opening"].split(' ').count() - 1).collect()
    };
    let long_nim = |tournament| {
        let sandbox = nim(REFEREE, ["", ""], tournament);
        for file in ["nim.py", "referee.py"] {
            sandbox.write(file, NIM.replace("21", "81"));
        }
        sandbox
    };
    // 3 to the power of 13 is the first above a million.
    assert_eq!(lengths(&long_nim("iterations = 1")), [13; 2]);

    let stored = long_nim("iterations = 1\nopening_turns = 4");
    games(&stored);
    let config = stored.read("c.toml");
    stored.write("c.toml", config.replace("iterations = 1\nopening_turns = 4", "iterations = 2"));
    assert_eq!(lengths(&stored), [4; 4]);
}

#[test]
fn random_openings_are_distinct_and_the_same_in_shards_and_after_resuming() {
    let sandbox =
        nim(REFEREE, ["", ""], "iterations = 10\nopening_turns = 2\nplayers = ['A', 'random']");
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["distinct nim openings (9)"]);
    let lines = |folder: &str| -> Vec<_> {
        let games = sandbox.rows(&format!("{folder}/games.csv"));
        games.iter().map(|it| ["opening", "record", "result"].map(|key| it[key].clone())).collect()
    };
    assert_eq!(distinct(&sandbox.rows("out/games.csv")[..18], "opening").len(), 9);
    for (folder, shard) in [("one", "1/2"), ("two", "2/2")] {
        output(&mut run(&sandbox, folder, &["--shard", shard]));
    }
    output(&mut sandbox.plybench(&["merge", "one", "two", "--out", "both"]));
    assert_eq!(lines("both"), lines("out"));

    let config = sandbox.read("c.toml");
    sandbox.write("c.toml", config.replace("iterations = 10", "iterations = 3"));
    output(&mut run(&sandbox, "again", &[]));
    sandbox.write("c.toml", config);
    output(&mut run(&sandbox, "again", &[]));
    assert_eq!(lines("again"), lines("out"));

    change_referee(&sandbox, "pass");
    for flags in [&[][..], &["--amend"]] {
        assert_says(&refusal(&mut run(&sandbox, "out", flags)), &["referee.py", "has changed"]);
    }
}

#[test]
fn a_file_gives_fens_and_moves_and_its_bad_lines_are_named() {
    let sandbox = nim(REFEREE, ["", ""], "iterations = 3\nopenings = 'o.txt'");
    sandbox.write(
        "o.txt",
        "\u{feff}# Three\r\n8 # lost\r\n\"moves 1  2\",\r\nfen 8\r\nposition fen 9 moves 3\r\n",
    );
    let games = games(&sandbox);
    assert_eq!(distinct(&games, "opening"), ["8", "moves 1 2", "9 moves 3"].into());
    assert_eq!((&*games[0]["record"], &*games[0]["result"]), ("1 3 1 3", "second"));
    for (line, cause) in [("moves 1 7", "o.txt:2: move 2, `7`, is illegal"), ("0", "already over")]
    {
        sandbox.write("o.txt", format!("8\n{line}\n"));
        assert_says(&refusal(&mut run(&sandbox, "bad", &[])), &[cause]);
    }
}

#[test]
fn a_referee_that_fails_is_restarted_and_is_never_a_loss() {
    let sandbox = nim(REFEREE, ["", ""], "iterations = 1\nopening_turns = 0");
    change_referee(
        &sandbox,
        "if left < 9 and os.path.exists('once'): os.remove('once'); sys.exit(3)",
    );
    sandbox.write("once", "");
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["referee of nim is restarted"]);
    assert_eq!(column(&sandbox.rows("out/games.csv"), "termination"), ["normal"; 2]);

    change_referee(&sandbox, "if left < 9: sys.exit('lost count')");
    let failed = run(&sandbox, "failed", &[]).assert().code(1);
    let said = String::from_utf8_lossy(&failed.get_output().stderr);
    assert_says(&said, &["failed 3 times", "lost count", "position startpos moves 1 1 3"]);
    assert!(sandbox.rows("failed/games.csv").is_empty());

    fs::remove_file(sandbox.path("referee.py")).unwrap();
    assert_says(&refusal(&mut run(&sandbox, "none", &[])), &["referee of nim cannot start"]);
}

#[test]
fn max_turns_draws_a_game_that_would_not_end_but_not_one_that_ends_then() {
    let endless = games(&nim("", ["best = 0"; 2], "iterations = 1\nmax_turns = 7"));
    assert_eq!(
        ["termination", "result", "turns"].map(|it| &endless[0][it]),
        ["adjudicated", "draw", "7"]
    );
    let ended = games(&nim("", ["", ""], "iterations = 1\nmax_turns = 11"));
    assert_eq!(["termination", "turns"].map(|it| &ended[0][it]), ["normal", "11"]);
}

#[test]
fn adjudication_needs_both_players_to_agree_for_long_enough() {
    let rules = "iterations = 1\nadjudicate = { resign = { value = 1, turns = 2 }, \
                 draw = { value = 0.1, turns = 2, after = 7 } }";
    for (changes, expected) in [
        (["", ""], ["adjudicated", "first", "4"]),
        (["", "score = 0 if len(moves) == 3 else score"], ["adjudicated", "first", "8"]),
        (["score = -10", "score = 10"], ["adjudicated", "draw", "7"]),
        (["", "score = 100"], ["normal", "first", "11"]),
        (["score = 0", "score = 'unknown'"], ["normal", "first", "11"]),
    ] {
        let game = &games(&nim("", changes, rules))[0];
        assert_eq!(["termination", "result", "turns"].map(|it| &game[it]), expected, "{changes:?}");
    }
}

#[test]
fn an_engines_threads_are_timed_on_seeded_positions() {
    let scaling =
        "[scaling]\ngames = 'nim'\nplayer = 'A'\nthreads = [1, 2]\npositions = 3\nrepeats = 1";
    let sandbox = nim(REFEREE, ["", ""], &format!("iterations = 1\n{scaling}"));
    games(&sandbox);
    let rows = sandbox.rows("out/scaling.csv");
    assert_eq!(
        (distinct(&rows, "position").len(), distinct(&rows, "threads")),
        (3, ["1", "2"].into())
    );
}

#[test]
fn what_needs_the_rules_or_a_listing_is_a_config_error() {
    for (game, tournament, cause) in [
        ("", "opening_turns = 2", "`list_moves`"),
        ("", "players = ['A', 'random']", "`list_moves`"),
        (REFEREE, "players = ['A', 'neutral']", "`command`"),
        ("list_moves = 'perft'", "", "`referee`"),
        ("[[game]]\nname = 'nim'", "", "twice"),
        ("[[game]]\nname = 'linja'", "", "already"),
        ("", "adjudicate.resign.turns = 2", "needs a `value`"),
        ("", "[scaling]\ngames = 'nim'\nplayer = 'A'", "`list_moves`"),
    ] {
        assert_says(&refusal(&mut run(&nim(game, ["", ""], tournament), "out", &[])), &[cause]);
    }
}

#[test]
fn check_plays_a_game_under_the_referee() {
    let sandbox = nim(REFEREE, ["turn = True", "best = 4"], "");
    let check = |player| sandbox.plybench(&["check", "nim", "--player", player]);
    assert_says(
        &output(&mut check("c.toml:A")),
        &["ok    plays a whole game", "says that p1 is to move after `position startpos moves 1`"],
    );
    let failed = check("c.toml:B").assert().code(1);
    assert_says(&String::from_utf8_lossy(&failed.get_output().stdout), &["played `4`"]);
    assert_says(&refusal(&mut sandbox.plybench(&["check", "conect6", "sh"])), &["did you mean"]);
}

#[test]
fn the_kalah_example_goes_to_a_report() {
    let (sandbox, config) = (Sandbox::new(), repository("configs/kalah.toml"));
    output(&mut sandbox.plybench(&[
        "run",
        config.to_str().unwrap(),
        "--shard",
        "1/4",
        "--out",
        "out",
    ]));
    assert_eq!(distinct(&sandbox.rows("out/games.csv"), "termination"), ["normal"].into());
    assert_eq!(sandbox.rows("out/standings.csv")[0]["player"], "Deep");
    assert_says(&sandbox.read("out/report.html"), &["Greedy"]);
}
