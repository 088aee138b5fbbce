//! `plybench play`.

mod network;

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::experiments::runs::{SMALL, assert_says, column, run, sandbox_with};
use crate::support::{BINARY, Row, Sandbox, output, refusal};

/// What the screen shows, given the lines that are typed.
fn play(sandbox: &Sandbox, arguments: &[&str], typed: &str) -> String {
    let mut command = sandbox.plybench(&[&["play"], arguments].concat());
    output(command.env_remove("CLICOLOR_FORCE").write_stdin(typed))
}

fn games(sandbox: &Sandbox) -> Vec<Row> {
    sandbox.rows("results/play/games.csv")
}

#[test]
fn two_people_play_connect6_to_its_end_on_a_screen_of_80_by_24() {
    let typed = "help\nj10\njjkk\njj\njj\nzz\naa\nundo\nab\nab\nac\nkj lj\nss sq\nundo\nBA,BB\r\nmjnj\nqqqs\noj\n";
    let sandbox = Sandbox::new();
    let screen = play(&sandbox, &["connect6", "--second", "human"], typed);
    let rules = ["two letters", "first turn is one stone", "JJ is taken", "A to S", "both stones"];
    assert_says(&screen, &rules);
    assert_says(&screen, &["Six or more", "OJ          optimal", "human (black) wins."]);
    assert!(screen.lines().all(|line| line.len() <= 80) && !screen.contains('\x1b'));
    assert!(screen.split("> ").all(|between_prompts| between_prompts.lines().count() <= 24));
    assert_eq!(games(&sandbox)[0]["record"], "JJ ABAC KJLJ BABB MJNJ QQQS OJ");
}

#[test]
fn linja_is_entered_by_steps_and_each_illegal_one_names_its_rule() {
    let sandbox = Sandbox::new();
    let typed = "hg\nba\nac\npass\nxyz\nab\nab\nd\ngrade\nhint\nresign\n";
    let screen = play(&sandbox, &["linja", "--second", "drake,depth=1"], typed);
    let said = [
        "Initial step, one row: ab bc cd de ef fg gh",
        "no piece on row h",
        "only toward row h",
        "exactly one row",
        "compulsory",
        "two of the rows",
        "Following step, 2 rows: ac bd ce df eg fh gh",
        "is 2 rows, one for each piece that stood on row b",
        "ab-df was ",
        "Hint, by a search",
        "drake,depth=1 (blue) wins: human (red) resigned.",
    ];
    assert_says(&screen, &said);
    assert!(!sandbox.path("cache").exists(), "a game must not solve Linja");

    let crowded = ["linja", "--position", "63000003/03000009/r"];
    assert_says(
        &play(&sandbox, &crowded, "ab\nbc-cd\n"),
        &["row b is full", "empty row has no following"],
    );
}

#[test]
fn games_collect_in_one_folder_with_both_sides_times() {
    let sandbox = Sandbox::new();
    assert_says(&play(&sandbox, &["linja"], ""), &["nothing to save"]);
    play(&sandbox, &["linja", "--second", "kira,depth=1"], "ab-df\nundo\nab-ac\n");
    play(&sandbox, &["linja", "--first", "alex,depth=1", "--second", "random"], "");
    let games = games(&sandbox);
    assert_eq!(column(&games, "game_id"), ["1", "2"]);
    assert_eq!(column(&games, "termination"), ["abandoned", "normal"]);
    assert_eq!(["result", "turns"].map(|name| &games[0][name]), ["second", "2"]);
    assert!(games[0]["record"].starts_with("ab-ac "));
    for side in ["first_wall_ms", "second_wall_ms"] {
        assert!(games[0][side].parse::<f64>().unwrap() > 0.0);
    }
    assert_eq!(column(&sandbox.rows("results/play/turns.csv"), "source")[..2], ["human", "search"]);
    assert_says(&output(&mut sandbox.plybench(&["report", "results/play"])), &["kira,depth=1"]);
}

#[test]
fn ctrl_c_saves_the_game_whoever_is_to_move() {
    for (first, second, awaited, result) in [
        ("human", "depth=1", "red> ab-ac\n", "second"),
        ("human", "depth=99", "depth=99 is thinking", "second"),
        ("depth=1", "depth=99", "depth=99 is thinking", "none"),
    ] {
        let sandbox = Sandbox::new();
        let mut command = Command::new(BINARY);
        command.args(["play", "linja", "--first", first, "--second", second]);
        command.current_dir(sandbox.path("")).env("PLYBENCH_CACHE", sandbox.path("cache"));
        let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut keyboard, mut screen) = (game.stdin.take().unwrap(), Vec::new());
        keyboard.write_all(b"ab-ac\n").unwrap();
        while !screen.ends_with(awaited.as_bytes()) {
            screen.push(0);
            game.stdout
                .as_mut()
                .unwrap()
                .read_exact(screen.last_chunk_mut::<1>().unwrap())
                .unwrap();
        }
        kill_process(Pid::from_child(&game), Signal::INT).unwrap();
        assert_eq!(game.wait().unwrap().code(), Some(130));
        let games = games(&sandbox);
        assert_eq!(["termination", "result"].map(|name| &games[0][name]), ["abandoned", result]);
        assert_eq!(sandbox.path("results/play/standings.csv").exists(), result != "none");
    }
}

#[test]
fn an_outside_engine_plays_on_after_an_undo() {
    let sandbox = Sandbox::new();
    let command = format!("['{BINARY}', 'engine', 'connect6', '--protocol', 'cloudict']");
    sandbox.write(
        "c.toml",
        format!("[[player]]\nname = 'E'\ncommand = {command}\nprotocol = 'cloudict'\ndepth = 1"),
    );
    play(&sandbox, &["connect6", "--first", "c.toml:E"], "aaab\nundo\nundo\nssaa\nresign\n");
    let game = &games(&sandbox)[0];
    assert_eq!(["first", "termination", "turns"].map(|name| &game[name]), ["E", "resigned", "3"]);
    assert!(game["record"].starts_with("JJ AASS "));
}

#[test]
fn colours_give_way_to_no_color() {
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.plybench(&["play", "linja"]);
        let screen = output(command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color));
        assert_eq!(screen.contains('\x1b'), is_coloured);
    }
}

#[test]
fn a_tournaments_folder_is_refused_before_the_first_turn() {
    let sandbox = sandbox_with(SMALL);
    output(&mut run(&sandbox, "out", &[]));
    assert_says(
        &refusal(&mut sandbox.plybench(&["play", "linja", "--out", "out"])),
        &["another --out"],
    );
}

#[test]
fn a_learner_remembers_the_person_and_leaves_a_damaged_memory_alone() {
    let sandbox = Sandbox::new();
    let arguments = ["linja", "--second", "depth=2,difficulty=hard,memory=m.toml"];
    play(&sandbox, &arguments, "ab-ac\n");
    let once = sandbox.read("m.toml");
    assert_says(&once, &["human"]);
    play(&sandbox, &arguments, "ab-ac\n");
    assert_ne!(sandbox.read("m.toml"), once);

    sandbox.write("m.toml", "spoilt");
    assert_says(&refusal(sandbox.plybench(&["play"]).args(arguments)), &["damaged"]);
    assert_eq!(sandbox.read("m.toml"), "spoilt");
}

#[test]
fn a_players_name_has_no_command_or_path() {
    let sandbox = Sandbox::new();
    for depth in [1, 2] {
        let engine = format!("command='{BINARY}' engine linja,depth={depth}");
        play(&sandbox, &["linja", "--first", &engine], "resign\n");
    }
    let games = games(&sandbox);
    let names = column(&games, "first");
    assert!(names.iter().all(|name| name.starts_with("plybench #")), "{names:?}");
    assert_ne!(names[0], names[1]);
}
