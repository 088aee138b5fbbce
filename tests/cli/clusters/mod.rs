//! `run --via`, with shell scripts as launchers.

mod failures;
mod results;

use assert_cmd::Command;

use crate::experiments::runs::{run, sandbox_with};
use crate::support::Sandbox;

/// Twenty-four quick games, in which the two games of a pair are not neighbours.
const ROUND_ROBIN: &str = "
    defaults = { depth = 1, hash_mb = 1 }
    player = [{ name = 'Alex' }, { name = 'Kira' }, { name = 'Random' }]
    tournament = { games = 'linja', iterations = 4 }
";

/// Numbers its launches from 1, in `$launch`.
const COUNTING: &str =
    "launch=1; until mkdir launch-$launch 2>/dev/null; do launch=$((launch + 1)); done";

/// A sandbox with `config`, and with a launcher whose script ends in `launcher`.
fn sandbox_and_launcher(config: &str, launcher: &str) -> Sandbox {
    let sandbox = sandbox_with(config);
    sandbox.write("launcher.sh", format!("{COUNTING}\n{launcher}\n"));
    sandbox
}

/// The command that runs the config into `via`, through that launcher.
fn via(sandbox: &Sandbox, flags: &[&str]) -> Command {
    run(sandbox, "via", &[&["--via", "sh launcher.sh"], flags].concat())
}

fn launches(sandbox: &Sandbox) -> usize {
    (1..).take_while(|launch| sandbox.path(&format!("launch-{launch}")).exists()).count()
}
