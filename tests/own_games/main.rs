//! Tests of a program that is built on the public API. This binary is that program too: the tests
//! run it again with `OWN_APP` set.

mod additions;
mod conformance;
#[allow(dead_code, reason = "the example's own `main`")]
#[path = "../../examples/connect_four.rs"]
mod connect_four;
#[allow(dead_code, reason = "the example's own `main`")]
#[path = "../../examples/einstein.rs"]
mod einstein;
mod failures;
mod faulty;
mod games;
mod ideas;
mod optional;
mod players;
mod playing;
#[allow(dead_code, reason = "the example's own `main`")]
#[path = "../../examples/probcut.rs"]
mod probcut;
#[allow(dead_code, reason = "the other test crate uses the rest")]
#[path = "../cli/support.rs"]
mod support;

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use assert_cmd::Command;
use connect_four::ConnectFour;
use faulty::{Heaps, has_fault};
use games::{Coins, Matches};
use libtest_mimic::{Arguments, Trial};
use plybench::{App, Connect6, Game, Linja};
use support::Sandbox;

/// A module's tests, each by its function's name.
macro_rules! tests {
    ($($test:ident),+ $(,)?) => {
        pub const TESTS: &[(&str, fn())] =
            &[$((concat!(module_path!(), "::", stringify!($test)), $test)),+];
    };
}
use tests;

fn main() -> ExitCode {
    if let Ok(name) = env::var("OWN_APP") {
        return app(&name).main();
    }
    let tests = [
        additions::TESTS,
        conformance::TESTS,
        failures::TESTS,
        ideas::TESTS,
        optional::TESTS,
        players::TESTS,
        playing::TESTS,
    ]
    .concat();
    let trial = |(name, test): (&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), tests.into_iter().map(trial).collect()).exit_code()
}

fn app(name: &str) -> App {
    let app = App::new().game::<Coins>().game::<Matches<1>>().game::<Heaps>();
    match name {
        "whole" => additions::add_to(app.game::<ConnectFour>())
            .game::<einstein::Einstein>()
            .game::<optional::Ring<false>>()
            .game::<optional::Ring<true>>()
            .evaluation("fragile", fragile)
            .evaluation("eager", eager)
            .player("first", players::first_turn::<Linja>)
            .player("first", players::first_turn::<Connect6>)
            .player("first", players::first_turn::<Heaps>)
            .player("any", players::any_turn)
            .player("echo", players::Echo::default())
            .player("slow", players::slow)
            .player("cheat", players::cheat),
        "probcut" => probcut::with_probcut(App::new()),
        "same game" => app.game::<Coins>(),
        "no game" => app.evaluation("fragile", fragile),
        "own style" => app.evaluation("kira", eager),
        "same style" => app.evaluation("one", eager).player("one", players::first_turn::<Linja>),
        "reserved" => app.evaluation("random", eager),
        "spelling" => app.evaluation("My Own", eager),
        _ => App::new().game::<Matches<2>>(),
    }
}

/// `neutral`'s evaluation, which can be made to panic on every thread but the first.
fn fragile(position: &ConnectFour) -> i32 {
    let is_main = || std::thread::current().name() == Some("main");
    assert!(!has_fault("threads") || is_main(), "the evaluation broke");
    position.evaluate(&[4, 2, 8, 12])
}

/// How many more pieces the opponent has at home.
fn eager(position: &Linja) -> i32 {
    let home = |side| i32::from(position.pieces(side)[0]);
    let scale = if has_fault("other evaluation") { 101 } else { 100 };
    scale * (home(position.to_move().other()) - home(position.to_move()))
}

/// The program, running in `sandbox` with the words of `line` for arguments.
fn own(sandbox: &Sandbox, line: &str) -> Command {
    own_at(&env::current_exe().unwrap(), sandbox, line)
}

fn own_at(program: &Path, sandbox: &Sandbox, line: &str) -> Command {
    let mut command = Command::new(program);
    command.args(line.split(' ')).current_dir(sandbox.path("")).timeout(Duration::from_secs(300));
    command.env("OWN_APP", "whole").env("PLYBENCH_CACHE", sandbox.path("cache"));
    command.env_remove("RUST_BACKTRACE");
    command
}

/// The standard error of a command that must exit with status 1.
fn failure(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
