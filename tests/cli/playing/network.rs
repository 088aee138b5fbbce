//! `plybench play --host` and `--join`, between real processes on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::experiments::runs::assert_says;
use crate::support::{BINARY, Row, Sandbox, refusal};

/// A running `plybench play`, with a results folder of its own.
struct End {
    process: Child,
    sandbox: Sandbox,
}

impl End {
    fn start(arguments: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        let file = |name| std::fs::File::create(sandbox.path(name)).unwrap();
        let mut command = Command::new(BINARY);
        command.arg("play").args(arguments).current_dir(sandbox.path(""));
        command.env("PLYBENCH_CACHE", sandbox.path("cache")).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(file("out")).stderr(file("err"));
        Self { process: command.spawn().unwrap(), sandbox }
    }

    /// A host, with the address and the code that it prints.
    fn host(arguments: &[&str]) -> (Self, String, String) {
        let host = Self::start(&[arguments, &["--host", "0"]].concat());
        host.wait_for("err", "\n", 1);
        let line = host.sandbox.read("err").lines().next().unwrap().to_owned();
        let words: Vec<&str> = line.split(' ').collect();
        let [.., "plybench", "play", "--join", address, "--code", code] = words[..] else {
            panic!("{line}");
        };
        assert!(address.starts_with("127.0.0.1:") && code.len() >= 16, "{line}");
        (host, address.into(), code.into())
    }

    fn guest(address: &str, code: &str, more: &[&str]) -> Self {
        Self::start(&[&["--join", address, "--code", code], more].concat())
    }

    fn types(&mut self, lines: &str) {
        self.process.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    }

    /// Waits until its output `file` has `text` so many `times`.
    fn wait_for(&self, file: &str, text: &str, times: usize) {
        let start = Instant::now();
        while self.sandbox.read(file).matches(text).count() < times {
            assert!(start.elapsed().as_secs() < 200, "no `{text}` in: {}", self.said());
            thread::sleep(Duration::from_millis(10));
        }
    }

    fn said(&self) -> String {
        self.sandbox.read("out") + &self.sandbox.read("err")
    }

    fn exits_with(&mut self, status: i32) -> String {
        let keyboard = self.process.stdin.take();
        assert_eq!(self.process.wait().unwrap().code(), Some(status), "{}", self.said());
        drop(keyboard);
        self.said()
    }

    fn saved_game(&mut self) -> Row {
        self.exits_with(0);
        let mut games = self.sandbox.rows("results/play/games.csv");
        assert_eq!(games.len(), 1);
        games.remove(0)
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The game that both ends have saved.
fn same_game(host: &mut End, guest: &mut End) -> Row {
    let (game, copy) = (host.saved_game(), guest.saved_game());
    let columns =
        "game first second opening record result termination first_score second_score reason";
    for column in columns.split(' ') {
        assert_eq!(game[column], copy[column], "{column}");
    }
    game
}

fn ending(game: &Row) -> [&str; 3] {
    ["record", "result", "termination"].map(|column| game[column].as_str())
}

/// Sends `bytes`, and returns all that comes back until the connection is closed.
fn answer_to(address: &str, bytes: &[u8]) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    let _ = stream.write_all(bytes).and_then(|()| stream.read_to_string(&mut answer));
    answer
}

/// A guest that is this test, once it has joined as `info` says.
fn scripted_guest(address: &str, code: &str, info: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    writeln!(stream, "plybench play 1 {code}\n{{\"join\":{info}}}").unwrap();
    let mut lines = BufReader::new(stream.try_clone().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().contains("your_turn")).unwrap().unwrap();
    stream
}

/// What a guest says to a host that is this test, and sends these `lines`.
fn guest_of_scripted_host(lines: &str, status: i32) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut guest = End::guest(&listener.local_addr().unwrap().to_string(), "x", &[]);
    guest.types("kkll\n");
    let (mut stream, _) = listener.accept().unwrap();
    writeln!(stream, "{lines}").unwrap();
    let said = guest.exits_with(status);
    assert!(!guest.sandbox.path("results/play/games.csv").exists() && !said.contains('\x1b'));
    said
}

#[test]
fn two_ais_play_a_whole_game_of_each_kind() {
    for (game, sides, first) in [
        ("linja", ["--first", "kira,depth=1"], "kira,depth=1@host"),
        ("connect6", ["--first=remote", "--second=kira,depth=1"], "random@guest"),
    ] {
        let (mut host, address, code) = End::host(&[&[game][..], &sides].concat());
        let mut guest = End::guest(&address, &code.to_uppercase(), &["--player", "random"]);
        let saved = same_game(&mut host, &mut guest);
        assert_eq!([&saved["first"], &saved["termination"]], [first, "normal"]);
    }
}

#[test]
fn two_people_take_turns_back_only_by_consent_and_get_grades_only_at_the_end() {
    let (mut host, address, code) = End::host(&["connect6"]);
    let mut guest = End::guest(&address, &code, &[]);
    host.types("hint\nkk\nundo\nundo\njj\nkjlj\nno\nyes\nijhj\ngjfj\nkj\n");
    guest.types("aaab\nmaybe\nno\nyes\naaac\nundo\nundo\nsasc\nseqs\nssqq\n");
    let game = same_game(&mut host, &mut guest);
    assert_eq!(ending(&game), ["JJ SASC HJIJ QSSE FJGJ QQSS KJ", "first", "normal"]);
    assert_says(
        &host.said(),
        &["off until the game ends", "has not agreed", "human@host (black) wins"],
    );
    assert_says(&guest.said(), &["The host does not agree", "KJ          optimal"]);
    for said in [host.said(), guest.said()] {
        let while_playing = &said[..said.rfind("> ").unwrap()];
        assert!(!["optimal", "valid", "worst"].iter().any(|grade| while_playing.contains(grade)));
    }
}

#[test]
fn either_end_may_resign_or_quit() {
    for (host_types, guest_types, expected) in [
        ("jj\n", "resign\n", ["JJ", "first", "resigned"]),
        ("jj\n", "quit\n", ["JJ", "first", "abandoned"]),
        ("jj\nresign\n", "aaab\n", ["JJ AAAB", "second", "resigned"]),
        ("jj\nquit\n", "aaab\n", ["JJ AAAB", "second", "abandoned"]),
    ] {
        let (mut host, address, code) = End::host(&["connect6"]);
        let mut guest = End::guest(&address, &code, &[]);
        host.types(host_types);
        guest.types(guest_types);
        assert_eq!(ending(&same_game(&mut host, &mut guest)), expected);
    }
}

#[test]
fn strangers_disturb_neither_the_wait_nor_the_game() {
    let (mut host, address, code) = End::host(&["connect6"]);
    let join = |code: &str| {
        refusal(&mut Sandbox::new().plybench(&["play", "--join", &address, "--code", code]))
    };
    let _silent: Vec<_> = (0..100).map(|_| TcpStream::connect(&address).unwrap()).collect();
    let start = Instant::now();
    assert_says(&join("wrong"), &["refused the code"]);
    assert!(start.elapsed() >= Duration::from_secs(1));

    let mut guest = End::guest(&address, &code, &[]);
    host.types("jj\n");
    guest.wait_for("out", "white> ", 1);
    assert_says(&join(&code), &["already has its guest"]);
    assert_eq!(answer_to(&address, b"GET / HTTP/1.1\r\n\xff\0\n"), "");
    assert_eq!(answer_to(&address, &vec![b'x'; 1 << 20]), "");
    assert_eq!(answer_to(&address, b"plybench play 2 x\n"), "plybench play 1 wrong-version\n");
    guest.types("resign\n");
    assert_eq!(ending(&same_game(&mut host, &mut guest)), ["JJ", "first", "resigned"]);
    assert_eq!(host.sandbox.read("err").lines().count(), 1);
}

#[test]
fn a_guest_that_is_cut_off_in_mid_turn_joins_again() {
    let (mut host, address, code) = End::host(&["connect6"]);
    let mut guest = End::guest(&address, &code, &[]);
    host.types("jj\nkjlj\nresign\n");
    guest.types("aaab\nss\n");
    guest.wait_for("out", "Place your second stone", 1);
    drop(guest);
    host.wait_for("err", "dropped", 1);
    assert_says(
        &End::guest(&address, &code, &["--player", "random"]).exits_with(2),
        &["same command"],
    );

    let mut guest = End::guest(&address, &code, &[]);
    guest.types("qqss\n");
    let game = same_game(&mut host, &mut guest);
    assert_eq!(ending(&game), ["JJ AAAB KJLJ QQSS", "second", "resigned"]);
}

#[test]
fn a_guest_that_sends_garbage_and_never_returns_leaves_a_game_that_does_not_count() {
    for garbage in [b"{\"play\"\n".to_vec(), vec![b'x'; 1 << 20]] {
        let (mut host, address, code) = End::host(&["connect6", "--rejoin-time", "200ms"]);
        host.types("jj\n");
        let info = r#"{"name":"=\u001b[2J<b>\nx","is_person":true,"clock_us":null}"#;
        let _ = scripted_guest(&address, &code, info).write_all(&garbage);
        let game = host.saved_game();
        assert_eq!(ending(&game), ["JJ", "none", "abandoned"]);
        assert_eq!(game["second"], "'= [2J<b> x@guest");
        assert!(host.said().contains("does not count") && !host.said().contains('\x1b'));
    }
}

#[test]
fn the_host_checks_the_guests_turns_and_keeps_its_clock() {
    for (clock, sent, termination) in [
        ("null", r#"{"play":{"after":1,"turn":"jj\u001bkk"}}"#, "illegal"),
        ("[100000,0,0]", r#""ping""#, "time"),
    ] {
        let (mut host, address, code) = End::host(&["connect6", "--rejoin-time", "1s"]);
        host.types("jj\n");
        let info = format!(r#"{{"name":"x","is_person":false,"clock_us":{clock}}}"#);
        let mut guest = scripted_guest(&address, &code, &info);
        writeln!(guest, "{sent}").unwrap();
        while !host.said().contains("Saved") && writeln!(guest, r#""ping""#).is_ok() {
            thread::sleep(Duration::from_millis(50));
        }
        let _ = guest.shutdown(Shutdown::Both);
        assert_eq!(ending(&host.saved_game()), ["JJ", "first", termination]);
        assert!(!host.said().contains('\x1b'));
    }
}

#[test]
fn a_guest_that_falls_silent_for_longer_than_its_clock_plays_on() {
    let (mut host, address, code) = End::host(&["connect6", "--rejoin-time", "1s"]);
    host.types("jj\nresign\n");
    let info = r#"{"name":"x","is_person":false,"clock_us":[1000000,0,0]}"#;
    let mut guest = scripted_guest(&address, &code, info);
    thread::sleep(Duration::from_secs(4));
    writeln!(guest, r#"{{"play":{{"after":1,"turn":"aaab"}}}}"#).unwrap();
    assert_eq!(ending(&host.saved_game()), ["JJ AAAB", "second", "resigned"]);
}

#[test]
fn the_guest_checks_all_that_the_host_says() {
    let offer = |game: &str| {
        let offer = format!(
            r#""game":"{game}","opening":"start","host_name":"\u001bH","guest_is_first":false"#
        );
        format!("plybench play 1 welcome\n{{\"offer\":{{{offer}}}}}\n")
    };
    let played =
        |turn| format!("{{\"played\":{{\"turn\":\"{turn}\",\"wall_us\":1,\"by_person\":true}}}}\n");
    let end = |how| format!(r#"{{"end":{{"result":"first","termination":"{how}","reason":""}}}}"#);
    let asks = "{\"your_turn\":{\"clocks_us\":[null,null],\"increments_us\":[0,0]}}\n";
    let opened = offer("connect6") + &played("JJ");
    for (lines, status, said) in [
        ("plybench play 2 wrong-version".into(), 2, "version 2 of the network protocol"),
        ("SSH-2.0-x".into(), 1, "not a plybench host"),
        (offer("go"), 2, "`go`, a game that this program does not have"),
        (opened.clone() + &played("JJKK"), 1, "illegal"),
        (opened.clone() + asks + &played("AAAB"), 1, "in this end's place"),
        (opened.clone() + &end("normal"), 1, "a result that the game does not have"),
        (opened.clone() + &end("resigned"), 1, "a result that the game does not have"),
        (opened.clone() + &"x".repeat(20_000), 1, "longer than"),
    ] {
        assert_says(&guest_of_scripted_host(&lines, status), &[said]);
    }
}

#[test]
fn a_remote_side_and_a_host_need_each_other() {
    let refused =
        |arguments: &[&str]| refusal(Sandbox::new().plybench(&["play", "linja"]).args(arguments));
    assert_says(&refused(&["--second", "remote"]), &["needs --host"]);
    assert_says(&refused(&["--second", "kira", "--host", "0"]), &["must be `remote`"]);
    assert_says(&refused(&["--host", "99999"]), &["[ADDRESS:]PORT"]);
}
