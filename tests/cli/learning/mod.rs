//! `difficulty` and `memory`.

mod gains;
mod memories;
mod runs;

use crate::support::{Sandbox, output};

/// Two learners with memories, who also meet each other and themselves, in both games.
const MIXED: &str = "[defaults]\ndepth = 1\nhash_mb = 0\nwidth = 8\nthreats = false\n\
    [[player]]\nname = 'Drake'\ndifficulty = 'normal'\nmemory = 'drake.toml'\n\
    [[player]]\nname = 'Neutral'\ndifficulty = 'hard'\nmemory = 'kept/neutral.toml'\n\
    [[player]]\nname = 'Kira'\n[tournament]\nself_play = true\n";

/// Runs `config` into the folder `out`, and returns what is printed.
fn run(sandbox: &Sandbox, config: &str, options: &[&str]) -> String {
    sandbox.write("config.toml", config);
    output(sandbox.plybench(&["run", "config.toml", "--out", "out", "--quiet"]).args(options))
}

fn records(sandbox: &Sandbox) -> Vec<String> {
    sandbox.rows("out/games.csv").into_iter().map(|game| game["record"].clone()).collect()
}
