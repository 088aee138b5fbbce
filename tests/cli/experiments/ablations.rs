//! Turning parts of the search off, and timing it deep in a game.

use super::runs::{assert_says, column, run, sandbox_with};
use crate::support::{Sandbox, output, plybench, refusal, rows};

/// The value and the nodes that the player with these `keys` has at the start of Linja.
fn searched(keys: &str) -> (String, u64) {
    let row =
        rows(&output(&mut plybench(&["analyse", "linja", "--csv", "--player", keys]))).remove(0);
    (row["value"].clone(), row["nodes"].parse().unwrap())
}

#[test]
fn each_ablation_changes_the_nodes_and_not_the_value() {
    let (value, nodes) = searched("drake,depth=4");
    for key in ["ordering", "history", "deepening"] {
        let without = searched(&format!("drake,depth=4,{key}=false"));
        assert_eq!(without.0, value, "{key}");
        assert_ne!(without.1, nodes, "{key}");
    }
}

#[test]
fn uct_explores_as_it_is_told_and_uses_a_style_or_refuses_it() {
    let uct = |keys: &str| searched(&format!("{keys},search=uct,nodes=3000")).0;
    assert_eq!(uct("neutral"), uct("exploration=1"));
    assert_ne!(uct("neutral"), uct("exploration=0.1"));
    assert_ne!(uct("alex,playout_turns=1"), uct("kira,playout_turns=1"));
    for (keys, cause) in [
        ("alex,search=uct,nodes=9", "would ignore the `alex` style"),
        ("weights.row5=9,search=uct,nodes=9", "set `playout_turns`"),
        ("exploration=2", "does not apply to the `pvs` search"),
        ("search=uct,nodes=9,exploration=-1", "a number from 0 to 100"),
        ("search=alphabeta,history=false", "does not apply to the `alphabeta` search"),
        ("deepening=false,nodes=9", "no limit but `depth`"),
    ] {
        assert_says(&refusal(&mut plybench(&["analyse", "linja", "--player", keys])), &[cause]);
    }
}

#[test]
fn a_printed_plan_has_only_the_defaults_that_apply_and_can_be_run() {
    let sandbox = sandbox_with(
        "player = [{ name = 'U', search = 'uct', nodes = 9 }, { name = 'Alex', history = false }]\n\
         [tournament]",
    );
    let plan = output(&mut run(&sandbox, "out", &["--dry-run"]));
    assert_says(&plan, &["exploration = 1.0", "history = false", "ordering = true"]);
    assert_eq!(output(&mut run(&sandbox_with(&plan), "out", &["--dry-run"])), plan);
}

fn timing(game: &str, turns: u32) -> Sandbox {
    sandbox_with(&format!(
        "[scaling]\ngames = '{game}'\nparallel = 'serial'\ndepth = 1\nrepeats = 1\npositions = 2\n\
         opening_turns = {turns}"
    ))
}

#[test]
fn scaling_positions_lie_as_deep_as_they_are_asked_to() {
    let sandbox = timing("connect6", 20);
    output(&mut run(&sandbox, "out", &["--quiet"]));
    let timed = sandbox.rows("out/scaling.csv");
    let turns = column(&timed, "position").into_iter().map(|text| text.split(' ').count());
    assert_eq!(turns.collect::<Vec<_>>(), [20, 21]);
}

#[test]
fn a_game_that_never_lasts_so_long_is_refused() {
    let error = refusal(&mut run(&timing("linja", 500), "out", &[]));
    assert_says(&error, &["do not last 500 turns"]);
}
