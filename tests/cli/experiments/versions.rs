//! The versions of the built-in players, each tied to the games that it plays.

use super::runs::{SMALL, assert_says, edit, run, sandbox_with};
use crate::support::{Sandbox, output, refusal};

/// For each game and kind, the digest of every version so far. When one's games change, append
/// the new digest and raise its version in the game's `rules.rs`. Never edit a digest.
const DIGESTS: [(&str, &str, &[u32]); 16] = [
    ("linja", "openings", &[0xaf0c_3b28]),
    ("linja", "fixed-depth search", &[0xdc4c_f4b9]),
    ("linja", "search", &[0x2fb6_a8c7]),
    ("linja", "exact search", &[0x9a2f_44ac]),
    ("linja", "uct", &[0x6a03_ace4]),
    ("linja", "random", &[0xa303_6d50]),
    ("linja", "perfect", &[0xa9ba_3869]),
    ("linja", "learning", &[0xaf44_8660]),
    ("connect6", "openings", &[0x82f4_ed76]),
    ("connect6", "fixed-depth search", &[0x2d5c_a026]),
    ("connect6", "search", &[0x85b6_33b6]),
    ("connect6", "exact search", &[0x2508_ef5b, 0x6051_aa0c]),
    ("connect6", "uct", &[0xb937_ceb5]),
    ("connect6", "random", &[0xb3ce_76dc]),
    ("connect6", "learning", &[0xa839_31f4]),
    ("connect6", "expert", &[0x9554_916a, 0x6ec9_6964]),
];

const STYLES: [&str; 4] = ["alex", "drake", "kira", "neutral"];

/// The keys of the players that stand for a kind.
fn players(game: &str, kind: &str) -> Vec<String> {
    let styles = |keys: [&str; 4]| {
        STYLES.iter().zip(keys).map(|(style, keys)| format!("style = '{style}', {keys}")).collect()
    };
    let deep = if game == "linja" { "depth = 4" } else { "depth = 2" };
    match kind {
        "fixed-depth search" => styles([deep, "depth = 2", "depth = 2, search = 'mtdf'", deep]),
        "search" => {
            styles(["nodes = 1500", "nodes = 500, search = 'mtdf'", "nodes = 500", "nodes = 3000"])
        }
        "exact search" => styles([
            "nodes = 1500",
            "nodes = 500, search = 'mtdf'",
            "nodes = 500, search = 'alphabeta'",
            "nodes = 3000",
        ]),
        // In Linja, `uct` refuses the styles, since they would make no difference.
        "uct" if game == "linja" => vec!["search = 'uct', nodes = 150".into(); 4],
        "uct" => styles(["search = 'uct', nodes = 150"; 4]),
        "learning" => styles([
            "depth = 1, difficulty = 'easy'",
            "depth = 1, difficulty = 'normal'",
            "depth = 1",
            "depth = 2, difficulty = 'hard'",
        ]),
        "expert" => [
            "depth = 3",
            "nodes = 1500",
            "nodes = 500, search = 'mtdf'",
            "search = 'uct', nodes = 150",
        ]
        .map(|keys| format!("style = 'expert', {keys}"))
        .into(),
        "perfect" => vec!["style = 'perfect'".into(); 2],
        _ => vec!["style = 'random'".into(); 2],
    }
}

/// Runs a kind, and returns the digest of what it did and the version that `run.toml` gives it.
fn play(game: &str, kind: &str) -> (u32, Option<String>) {
    let sandbox = Sandbox::new();
    let openings = match (game, kind) {
        (_, "perfect") => "30110106/61000005/r\n40100007/60011202/b",
        ("linja", _) => "61111110/01111116/r\n41112210/02111016/r",
        _ => "JJ\nJJ HKJK",
    };
    sandbox.write("openings.txt", openings);
    let player = |(number, keys)| format!("{{ name = 'P{number}', {keys} }},\n");
    let players: String = players(game, kind).into_iter().enumerate().map(player).collect();
    let scaling = format!("[scaling]\ngames = '{game}'\nplayer = 'S'\nthreads = 1\nrepeats = 1");
    let experiments = match kind {
        "openings" => format!("iterations = 8\n{scaling}\ndepth = 1\npositions = 4"),
        "exact search" => format!(
            "iterations = 1\nopenings = 'openings.txt'\n{scaling}\ndepth = 2\n\
             positions = 'openings.txt'\nsearch = ['minimax', 'alphabeta', 'pvs', 'mtdf']"
        ),
        _ => "iterations = 2\nopenings = 'openings.txt'".into(),
    };
    let timed = if experiments.contains("scaling") { "{ name = 'S' }" } else { "" };
    let names = if players.contains("P3") { "'P3', 'P2', 'P1', 'P0'" } else { "'P0', 'P1'" };
    let config = format!(
        "player = [{players}{timed}]\n[tournament]\ngames = '{game}'\nplayers = [{names}]\n\
         format = 'gauntlet'\n{experiments}"
    );
    sandbox.write("c.toml", config);
    output(&mut run(&sandbox, "out", &[]));

    let columns: &[(&str, &[&str])] = match kind {
        "openings" => &[("games", &["opening"]), ("scaling", &["position"])],
        "search" => &[("turns", &["turn", "value", "nodes"])],
        "exact search" => {
            &[("turns", &["turn", "value", "nodes"]), ("scaling", &["value", "nodes"])]
        }
        _ => &[("games", &["record", "result", "first_score", "second_score"])],
    };
    let mut digest = crc32fast::Hasher::new();
    for (file, names) in columns {
        for row in sandbox.rows(&format!("out/{file}.csv")) {
            names.iter().for_each(|&name| digest.update(format!("{}\n", row[name]).as_bytes()));
        }
    }
    let version = recorded(&sandbox).get(&format!("built-in {game} {kind}")).cloned();
    (digest.finalize(), version.and_then(|it| it.try_into().ok()))
}

fn recorded(sandbox: &Sandbox) -> toml::Table {
    let manifest: toml::Table = sandbox.read("out/run.toml").parse().unwrap();
    manifest["hashes"].as_table().unwrap().clone()
}

#[test]
fn each_kind_plays_the_games_of_its_version() {
    let mut faults = Vec::new();
    for (game, kind, digests) in DIGESTS {
        let (digest, version) = play(game, kind);
        if digests.last() != Some(&digest) {
            faults.push(format!("{game} {kind} plays other games: append {digest:#010x}"));
        } else if version != Some(format!("version {}", digests.len())) {
            faults.push(format!("{game} {kind} must have version {}", digests.len()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_run_depends_only_on_the_kinds_that_it_uses() {
    let sandbox = sandbox_with(SMALL);
    output(&mut run(&sandbox, "out", &[]));
    let names = ["linja fixed-depth search", "linja openings", "linja random"];
    let found: Vec<String> = recorded(&sandbox).into_iter().map(|(name, _)| name).collect();
    assert_eq!(found, names.map(|name| format!("built-in {name}")));

    edit(&sandbox, "out/run.toml", "random\" = \"version ", "random\" = \"version 9");
    let message = refusal(&mut run(&sandbox, "out", &[]));
    assert_says(&message, &["built-in linja random has changed (version 9", "--fresh"]);
}

#[test]
fn timings_of_ybw_depend_on_the_version_of_parallel_search() {
    let sandbox = sandbox_with(
        "[scaling]\ngames = 'linja'\nparallel = 'ybw'\nthreads = 2\ndepth = 1\npositions = 1",
    );
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(recorded(&sandbox)["built-in linja parallel search"].as_str(), Some("version 2"));
}
