//! Outside engines as players, and plybench as an engine.

mod checking;
mod classes;
mod faults;
mod files;
mod games;
mod gtp;
mod habits;
mod matches;
mod options;
mod processes;
mod protocols;
mod referees;
mod serving;
mod starting;
mod submissions;

use crate::experiments::runs::sandbox_with;
use crate::support::{BINARY, Sandbox};

/// A UGI engine that runs its first argument on `go`. Given plybench's path too, it becomes
/// plybench's own engine when it is restarted after that.
const SCRIPTED: &str = r#"
[ -n "$2" ] && [ -e asked ] && exec "$2" engine connect6
while read -r word rest; do
    case $word in
    ugi) echo ugiok ;;
    isready) echo readyok ;;
    go) : >asked; eval "$1" ;;
    quit) exit ;;
    esac
done
"#;

/// Two games of Connect6 from the empty board, in which `E` with these keys is black first.
fn duel(keys: &str) -> Sandbox {
    let sandbox = sandbox_with(&format!(
        "[[player]]\nname = 'E'\n{keys}\n[[player]]\nname = 'Random'\n\
         [tournament]\ngames = 'connect6'\niterations = 1\nopening_turns = 0\njobs = 1\n"
    ));
    sandbox.write("scripted.sh", SCRIPTED);
    sandbox
}

/// The `command` key of the scripted engine that does `deed` in its first game.
fn once(deed: &str) -> String {
    format!("command = ['sh', 'scripted.sh', '{deed}', '{BINARY}']")
}
