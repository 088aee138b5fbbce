//! Progress and warnings in a terminal.

use std::process::Command;

use super::runs::sandbox_with;
use crate::support::BINARY;

/// Runs its arguments in a terminal, pauses them once there is a sign of progress, and prints all that
/// they wrote there.
const TERMINAL: &str = r#"
import fcntl, os, pty, signal, struct, sys, termios, time
pid, terminal = pty.fork()
if pid == 0:
    fcntl.ioctl(2, termios.TIOCSWINSZ, struct.pack("4H", 40, 200, 0, 0))
    os.execv(sys.argv[1], sys.argv[1:])
written = b""
while b"0/2 games" not in written or not os.path.exists("thinking"):
    written += os.read(terminal, 4096)
os.kill(pid, signal.SIGSTOP)
time.sleep(0.2)
os.kill(pid, signal.SIGCONT)
open("go", "w").close()
try:
    while more := os.read(terminal, 4096):
        written += more
except OSError:
    pass
sys.stdout.buffer.write(written)
"#;

/// What a run writes to a terminal of this kind, if its engine waits until progress has been shown.
fn written_to(kind: &str) -> String {
    let waiting = "while read -r line; do case $line in go*) : > thinking; \
                   until [ -e go ]; do sleep 0.05; done;; esac; echo $line; done";
    let sandbox = sandbox_with(&format!(
        "[[player]]\nname = 'E'\nmovetime = '1min'\n\
         command = ['sh', '-c', '{waiting} | \"$0\" engine linja --player random', '{BINARY}']\n\
         [[player]]\nname = 'Random'\n[tournament]\ngames = 'linja'\niterations = 1\njobs = 1\n"
    ));
    let mut python = Command::new("python3");
    python.args(["-c", TERMINAL, BINARY, "run", "c.toml"]).env("TERM", kind);
    String::from_utf8(python.current_dir(sandbox.path("")).output().unwrap().stdout).unwrap()
}

#[test]
fn the_bar_is_cleared_before_a_warning_and_so_cannot_erase_it() {
    let written = written_to("xterm");
    let (before, _) = written.split_once("warning: plybench was paused").unwrap();
    let after_last_bar = before.rsplit_once("games").unwrap().1;
    assert!(after_last_bar.contains("\x1b[2K"), "{written:?}");
}

#[test]
fn a_dumb_terminal_gets_lines_of_progress() {
    let written = written_to("dumb");
    assert!(written.contains("\n0/2 games\r\n") && !written.contains('\x1b'), "{written:?}");
}
