//! Connect6's `expert`.

use crate::support::{Sandbox, output, refusal};

/// Both sides are deterministic, so the figure is fixed. A network of zeros wins no game.
#[test]
fn it_beats_neutral_at_equal_nodes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "defaults = { nodes = 2000, book = false, hash_mb = 1 }\n\
         player = [{ name = 'E', style = 'expert' }, { name = 'N' }]\n\
         tournament = { games = 'connect6', opening_turns = 3, iterations = 20 }",
    );
    output(&mut sandbox.plybench(&["run", "c.toml", "--out", "out", "--quiet"]));
    let games = sandbox.rows("out/games.csv");
    let wins = games.iter().filter(|it| it.get(&it["result"]).is_some_and(|name| name == "E"));
    assert!(wins.count() >= 26);
    assert!(sandbox.read("out/run.toml").contains("built-in connect6 expert"));
}

#[test]
fn a_player_that_is_named_expert_has_that_style() {
    let sandbox = Sandbox::new();
    let config = "player = [{ name = 'Expert' }, { name = 'Kira' }]\ntournament.games = 'connect6'";
    sandbox.write("c.toml", config);
    let plan = output(&mut sandbox.plybench(&["run", "c.toml", "--dry-run"]));
    assert!(plan.contains("style = \"expert\""), "{plan}");
}

#[test]
fn it_has_no_weights_and_does_not_play_linja() {
    let sandbox = Sandbox::new();
    for (game, spec, cause) in [
        ("connect6", "expert,weights.own1=3", "an evaluation of its own"),
        ("linja", "expert", "expert"),
    ] {
        let message = refusal(&mut sandbox.plybench(&["analyse", game, "--player", spec]));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn each_parameter_changes_a_selective_search() {
    let nodes = |param: &str| {
        let spec = format!("expert,depth=6,selective=true,threats=false,book=false{param}");
        super::analyse("connect6", "JJ HJMI HLMK HMKK", &spec, &[]).pop().unwrap()["nodes"].clone()
    };
    let usual = nodes("");
    for param in [
        "spread=300",
        "leaf_spread=0",
        "leaf_width=2",
        "breadth=100",
        "breadth_per_depth=0",
        "reduction=0",
        "margin_above=900",
        "margin_above_per_depth=900",
        "margin_below=0",
        "margin_below_per_depth=0",
        "forced_depth=0",
        "history_weight=1000",
    ] {
        assert_ne!(nodes(&format!(",params.{param}")), usual, "{param}");
    }
}

#[test]
fn a_run_records_its_parameters_and_does_not_depend_on_the_build() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "defaults = { nodes = 100, hash_mb = 1 }\n\
         player = [{ name = 'expert', params = { spread = 1234 } }, { name = 'N' }]\n\
         tournament = { games = 'connect6', iterations = 1 }",
    );
    output(&mut sandbox.plybench(&["run", "c.toml", "--out", "out", "--quiet"]));
    let stored = sandbox.read("out/run.toml");
    assert!(stored.contains("spread = 1234"), "{stored}");
    let manifest: toml::Table = stored.parse().unwrap();
    let labels = Vec::from_iter(manifest["hashes"].as_table().unwrap().keys());
    assert!(labels.iter().all(|label| !label.contains("program")), "{labels:?}");
}
