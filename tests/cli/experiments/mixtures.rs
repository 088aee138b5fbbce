//! Configs drawn across the features, and what must hold for every one of them.

use std::fs;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::runs::{assert_same_rows, run};
use crate::support::{BINARY, Row, Sandbox, output};

/// How a run reaches its end, besides in one go.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Route {
    Killed,
    Amended,
    Sharded,
    Extended,
}

#[derive(Debug, Clone)]
struct Mixture {
    /// Each player's skill and fault.
    players: Vec<(u32, &'static str)>,
    is_swept: bool,
    is_gauntlet: bool,
    self_play: bool,
    has_sprt: bool,
    has_referee: bool,
    is_tuned: bool,
    iterations: u32,
    route: Route,
}

impl Mixture {
    fn draw(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let route =
            [Route::Killed, Route::Amended, Route::Sharded, Route::Extended][seed as usize % 4];
        let is_whole = route != Route::Sharded;
        let has_sprt = is_whole && random.random_bool(0.6);
        let count = if has_sprt { 2 } else { random.random_range(2..=3) };
        let mut player = |_| {
            let skill = *[10, 50, 95].choose(&mut random).unwrap();
            (skill, *["none", "none", "crash", "blind"].choose(&mut random).unwrap())
        };
        Self {
            players: (0..count).map(&mut player).collect(),
            is_swept: !has_sprt && random.random_bool(0.5),
            is_gauntlet: random.random_bool(0.3),
            self_play: random.random_bool(0.4),
            has_sprt,
            has_referee: random.random_bool(0.25),
            is_tuned: is_whole && random.random_bool(0.4),
            iterations: if has_sprt { 30 } else { 4 },
            route,
        }
    }

    fn config(&self) -> String {
        let command = |name: &str, skill, fault| {
            format!("['python3', '-S', 'counters.py', '{name}', '{skill}', '{fault}']")
        };
        let mut text = "[[game]]\nname = 'counters'\n".to_owned();
        if self.has_referee {
            text += &format!("referee = {}\n", command("referee", 0, "none"));
        }
        for (index, &(skill, fault)) in self.players.iter().enumerate() {
            let name = format!("P{index}");
            text += &format!(
                "[[player]]\nname = '{name}'\ncommand = {}\n",
                command(&name, skill, fault)
            );
        }
        if self.is_swept {
            text += "sweep = { 'options.Skill' = [20, 80] }\n";
        }
        text += &format!(
            "[tournament]\ngames = 'counters'\nopenings = 'openings.txt'\niterations = {}\n\
             self_play = {}\nformat = '{}'\n",
            self.iterations,
            self.self_play,
            if self.is_gauntlet { "gauntlet" } else { "round-robin" }
        );
        if self.has_sprt {
            text += "sprt = { elo0 = 0, elo1 = 200 }\n";
        }
        if self.is_tuned {
            text += "[tuning]\ngame = 'counters'\nplayer = 'P0'\nopenings = 'openings.txt'\n\
                     pairs = 12\npairs_per_step = 2\nmatch_pairs = 3\n\
                     parameters = { 'options.Skill' = { start = 50, min = 0, max = 100 } }\n";
        }
        text
    }

    /// Takes its route into the folder `other`.
    fn take_route(&self, sandbox: &Sandbox) {
        let mut earlier = self.clone();
        match self.route {
            Route::Killed => kill_half_way(sandbox),
            Route::Amended => earlier.players.last_mut().unwrap().0 += 1,
            Route::Extended => earlier.iterations /= 2,
            Route::Sharded => {
                for shard in ["1", "2"] {
                    output(&mut run(sandbox, shard, &["--shard", &format!("{shard}/2")]));
                }
                output(&mut sandbox.plybench(&["merge", "1", "2", "--out", "other"]));
            }
        }
        if matches!(self.route, Route::Amended | Route::Extended) {
            sandbox.write("c.toml", earlier.config());
            output(&mut run(sandbox, "other", &[]));
            sandbox.write("c.toml", self.config());
        }
        let flags: &[&str] = if self.route == Route::Amended { &["--amend"] } else { &[] };
        output(run(sandbox, "other", flags).args(["--jobs", "3"]));
    }
}

/// Kills a run once it has stored half of the games, or the first step of its tuning.
fn kill_half_way(sandbox: &Sandbox) {
    let lines =
        |file: &str| fs::read_to_string(sandbox.path(file)).unwrap_or_default().lines().count();
    let (file, wanted) = match lines("fresh/tuning.csv") {
        0 => ("other/games.csv", lines("fresh/games.csv") / 2),
        _ => ("other/tuning.csv", 2),
    };
    let mut command = Command::new(BINARY);
    command.args(["run", "c.toml", "--out", "other", "--jobs", "2"]).current_dir(sandbox.path(""));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while lines(file) < wanted && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

fn meets(sandbox: &Sandbox, folder: &str, requirement: &str) -> bool {
    let status = run(sandbox, folder, &["--require", requirement]).output().unwrap().status.code();
    assert!(matches!(status, Some(0 | 3)), "{status:?}");
    status == Some(0)
}

fn rows_if_any(sandbox: &Sandbox, file: &str) -> Vec<Row> {
    if sandbox.path(file).exists() { sandbox.rows(file) } else { Vec::new() }
}

/// Checks one mixture, and returns what came of it.
fn check(mixture: &Mixture) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("counters.py", include_str!("counters.py"));
    sandbox.write("openings.txt", (9..49).map(|size| format!("{size}\n")).collect::<String>());
    sandbox.write("c.toml", mixture.config());
    output(&mut run(&sandbox, "fresh", &["--jobs", "1"]));
    mixture.take_route(&sandbox);

    assert_same_rows(&sandbox, ["fresh", "other"]);
    let both =
        |file: &str| ["fresh", "other"].map(|out| rows_if_any(&sandbox, &format!("{out}/{file}")));
    for file in ["pairings.csv", "tuning.csv", "closing-match/pairings.csv"] {
        let [fresh, other] = both(file);
        assert_eq!(fresh, other, "{file}");
    }
    let endings = |rows: Vec<Row>| -> Vec<String> {
        rows.into_iter().map(|row| row["termination"].clone()).collect()
    };
    let [faults, other_faults] = both("tuning-faults.csv").map(endings);
    assert_eq!(faults, other_faults);

    let mut seen = faults;
    for file in ["other/games.csv", "other/closing-match/games.csv"] {
        seen.extend(endings(rows_if_any(&sandbox, file)));
    }
    let is_clean = seen.iter().all(|ending| ending == "normal");
    assert_eq!(meets(&sandbox, "other", "no-forfeits"), is_clean);

    if mixture.has_sprt {
        let verdict = sandbox.rows("other/pairings.csv")[0]["verdict"].clone();
        let page = sandbox.read("other/report.html");
        for hypothesis in ["h0", "h1"] {
            assert_eq!(meets(&sandbox, "other", hypothesis), verdict == hypothesis);
            let claim = format!("accepts {}", hypothesis.to_uppercase());
            assert_eq!(page.contains(&claim), verdict == hypothesis, "{claim}");
        }
        let games = sandbox.rows("other/games.csv");
        let reached_cap = games.last().unwrap()["iteration"] == mixture.iterations.to_string();
        assert!(verdict != "undecided" || reached_cap);
        seen.push(verdict);
    }
    seen
}

/// `MIXTURES=200` draws more of them.
#[test]
fn every_route_gives_the_rows_of_a_fresh_run_and_every_output_one_verdict() {
    let count = std::env::var("MIXTURES").map_or(16, |count| count.parse().unwrap());
    let mut seen = Vec::new();
    for seed in 0..count {
        let mixture = Mixture::draw(seed);
        println!("{seed}: {mixture:?}");
        seen.extend(check(&mixture));
    }
    for case in ["normal", "crash", "disputed", "h0", "h1"] {
        assert!(seen.iter().any(|seen| seen == case), "no mixture came to `{case}`");
    }
}
