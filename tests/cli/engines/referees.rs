//! What a referee engine lists and draws, and `analyse` in its game.

use std::fs;

use crate::experiments::runs::{assert_says, column, distinct, run, sandbox_with};
use crate::support::{Sandbox, output, refusal, repository, rows};

/// Players take 1 to 3 of 7 stones. Like a UCI engine, it lists its moves on another thread and
/// answers `isready` at once. Its arguments say when `readyok` comes, whether the listing has a
/// total, and whether a query waits for the listing.
const THREADED: &str = r#"
import sys, threading
race, total, waits = sys.argv[1:]
moves, lister, ready = [], None, threading.Event()
def say(text):
    sys.stdout.write(text + "\n")
    sys.stdout.flush()
def perft(legal, begun):
    for index, move in enumerate(legal):
        if index == {"before": 0, "inside": 1, "after": 9}[race]:
            begun.set()
            ready.wait()
            threading.Event().wait(0.005)
        say(f"{move}: 1")
    if total == "total":
        say(f"\nNodes searched: {len(legal)}")
    begun.set()
for line in sys.stdin:
    word, *rest = line.split()
    if word == "isready":
        say("readyok")
        ready.set()
        continue
    if lister and waits == "waits":
        lister.join()
    left = 7 - sum(map(int, moves))
    legal = [n for n in (1, 2, 3) if n <= left]
    if word == "ugi":
        say("ugiok")
    elif word == "position":
        moves = rest[2:]
    elif rest == ["result"]:
        say("response " + ("none" if left else "p1win" if len(moves) % 2 else "p2win"))
    elif rest == ["p1turn"]:
        say("response " + str(len(moves) % 2 == 0).lower())
    elif rest == ["perft", "1"]:
        ready.clear()
        begun = threading.Event()
        lister = threading.Thread(target=perft, args=(legal, begun))
        lister.start()
        begun.wait()
    elif word == "go":
        say(f"bestmove {legal[-1]}")
    elif word == "quit":
        break
"#;

#[test]
fn a_listing_is_read_to_its_end_wherever_readyok_comes() {
    for habits in [
        "before total waits",
        "inside total hurries",
        "before none waits",
        "inside none waits",
        "after none waits",
    ] {
        let command = format!("['python3', '-S', 'nim.py', '{}']", habits.replace(' ', "', '"));
        let sandbox = sandbox_with(&format!(
            "[[game]]\nname = 'nim'\nreferee = {command}\nlist_moves = 'go perft 1'\n\
             [[player]]\nname = 'Greedy'\ncommand = {command}\n\
             [tournament]\ngames = 'nim'\niterations = 1\nopening_turns = 0\nself_play = true\n\
             jobs = 1"
        ));
        sandbox.write("nim.py", THREADED);
        output(&mut run(&sandbox, "out", &[]));
        assert_eq!(
            distinct(&sandbox.rows("out/games.csv"), "record"),
            ["3 3 1"].into(),
            "{habits}"
        );
    }
}

/// The example's game with these `[[game]]` keys. Its referee's commands are copied to `heard`,
/// and the file `change` may hold `OLD/NEW` for its answers.
fn kalah(keys: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "[[game]]\nname = 'kalah'\nreferee = ['sh', 'referee.sh']\n\
         list_moves = 'query moves'\n{keys}\n\
         [[player]]\nname = 'K'\ncommand = ['python3', '-S', 'kalah.py']\ndepth = 3\n\
         [[player]]\nname = 'Random'\n\
         [tournament]\ngames = 'kalah'\niterations = 1\nopenings = 'o.txt'\njobs = 1"
    ));
    fs::copy(repository("examples/kalah.py"), sandbox.path("kalah.py")).unwrap();
    sandbox.write("referee.sh", "tee -a heard | python3 -S kalah.py | python3 -S change.py");
    sandbox.write(
        "change.py",
        "import sys\nold, _, new = open('change').read().partition('/')\n\
         for line in sys.stdin: print(line.replace(old, new), end='', flush=True)",
    );
    sandbox.write("change", "");
    sandbox.write("o.txt", "0,0,0,0,0,1,20/0,0,0,0,0,2,25 1");
    sandbox
}

#[test]
fn a_board_is_kept_for_each_position_and_is_asked_for_only_if_the_config_names_it() {
    let sandbox = kalah("show_board = 'query board'");
    output(&mut run(&sandbox, "out", &[]));
    let board = |store: u8, pit: u8| {
        let stores = format!(" 25{store:21}");
        format!(r"p2   2  0  0  0  0  0\n{stores}\n     0  0  0  0  0  {pit}  p1")
    };
    assert_eq!(sandbox.rows("out/games.csv")[0]["opening_board"], board(20, 1));
    assert_eq!(sandbox.rows("out/turns.csv")[0]["board"], board(21, 0));

    let sandbox = kalah("");
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(column(&sandbox.rows("out/turns.csv"), "board"), ["", ""]);
    assert!(!sandbox.read("heard").contains("board"));

    let mute = kalah("show_board = 'draw'");
    assert_says(&refusal(&mut run(&mute, "out", &[])), &["printed no board for `draw`"]);
}

#[test]
fn analyse_takes_a_position_or_a_suite_of_a_configs_game() {
    let sandbox = kalah("");
    let analyse = |flags: &[&str]| {
        sandbox.plybench(&[&["analyse", "kalah", "--csv", "--player", "c.toml:K"], flags].concat())
    };
    let found = rows(&output(&mut analyse(&["--position", "moves 3"])));
    assert_eq!((&*found[0]["position"], &*found[0]["depth"]), ("moves 3", "3"));

    // Only pit 1 captures, and the last game is over.
    let capture = "1,0,0,2,0,0,0/1,1,1,1,9,1,0 1";
    let over = "0,0,0,0,0,0,24/0,0,0,0,0,0,24 1";
    sandbox
        .write("suite", format!("{capture} ; bm 1 # wins nine\r\n{capture}; bm 4\r\n{over}\r\n"));
    let found = rows(&output(&mut analyse(&["--positions", "suite"])));
    assert_eq!(column(&found, "turn"), ["1", "1", ""]);
    assert_eq!(column(&found, "solved"), ["true", "false", ""]);
    assert_eq!(found[0]["solved_depth"], "1");

    sandbox.write("suite", format!("{capture} ; bm 2"));
    let said = refusal(&mut analyse(&["--positions", "suite"]));
    assert_says(&said, &["suite:1: `bm 2`: the legal moves are 1 4"]);
    assert_says(&refusal(&mut analyse(&["--position", "moves 3 3"])), &["move 2, `3`, is illegal"]);
    assert_says(&refusal(&mut sandbox.plybench(&["analyse", "kalah"])), &["CONFIG.toml:NAME"]);
}

#[test]
fn a_run_does_not_go_on_once_a_referee_rules_differently_on_a_stored_game() {
    let sandbox = kalah("");
    output(&mut run(&sandbox, "out", &[]));
    let stored = sandbox.read("out/games.csv");
    sandbox.write("c.toml", sandbox.read("c.toml").replace("iterations = 1", "iterations = 2"));
    // Like a module that a referee imports, this file is not hashed unless `files` names it.
    for (change, difference) in [
        ("p2win/draw", "the result by the rules is now `draw`, and it was `second`"),
        ("response 6/response 5", "turn 1, `6`, is now illegal"),
    ] {
        sandbox.write("change", change);
        for flags in [&[][..], &["--amend"]] {
            let said = refusal(&mut run(&sandbox, "out", flags));
            assert_says(&said, &["the rules of kalah have changed: in game 1", difference]);
        }
    }
    assert_eq!(sandbox.read("out/games.csv"), stored);
    sandbox.write("change", "");
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(sandbox.rows("out/games.csv").len(), 4);
}

/// Players take 1 to 3 of 7 stones. Its arguments are its move, and what makes it crash: reading
/// that move, or `go`.
const FRAGILE: &str = r#"
import sys
best, fatal = sys.argv[1:]
for line in sys.stdin:
    word, *rest = line.split()
    if word == "position":
        moves = rest[2:]
    if word in (fatal, "quit") or word == "position" and fatal in moves:
        break
    if word == "query":
        is_over, p1turn = sum(map(int, moves)) >= 7, len(moves) % 2 == 0
        result = "none" if not is_over else "p2win" if p1turn else "p1win"
        print("response", result if rest == ["result"] else p1turn, flush=True)
    answers = {"ugi": "ugiok", "isready": "readyok", "go": f"bestmove {best}"}
    print(answers.get(word, ""), flush=True)
"#;

#[test]
fn a_crash_on_the_opponents_unchecked_move_is_a_dispute_and_any_other_a_loss() {
    for referee in ["", "referee = 'python3 -S nim.py 1 never'"] {
        for (first, second, result, termination) in [
            ("4 never", "1 4", "none", "disputed"),
            ("4 4", "1 never", "second", "crash"),
            ("4 never", "1 go", "first", "crash"),
        ] {
            let sandbox = sandbox_with(&format!(
                "[[game]]\nname = 'nim'\n{referee}\n\
                 [[player]]\nname = 'A'\ncommand = 'python3 -S nim.py {first}'\n\
                 [[player]]\nname = 'B'\ncommand = 'python3 -S nim.py {second}'\n\
                 [tournament]\niterations = 1\nswap_colours = false"
            ));
            sandbox.write("nim.py", FRAGILE);
            output(&mut run(&sandbox, "out", &[]));
            let game = &sandbox.rows("out/games.csv")[0];
            assert_eq!([&game["result"], &game["termination"]], [result, termination], "{game:?}");
            if result == "none" {
                assert_says(&game["reason"], &["the second player cannot read `4`"]);
            }
        }
    }
}
