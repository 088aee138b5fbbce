//! Values of the wrong shape.

use crate::experiments::runs::{assert_says, run, sandbox_with};
use crate::support::refusal;

const LIST: &str = "[[1], [2]]";
const TABLE: &str = "{ from = 1, to = 5 }";
const TUNING: &str = "[[player]]\nname = 'A'\ncommand = 'e'\n[tuning]\ngame = 'linja'\n";

#[track_caller]
fn assert_refused(config: &str, key: &str) {
    let message = refusal(&mut run(&sandbox_with(config), "out", &["--dry-run"]));
    assert_says(&format!("{message} for:\n{config}"), &["c.toml:"]);
    let is_blamed = message.contains(key) || message.contains("unknown");
    assert!(is_blamed, "{message} for:\n{config}");
}

#[test]
fn no_key_takes_a_list_of_lists_or_a_range() {
    let player = "command protocol dir stall files max_memory_mb max_cores style search threads \
        parallel simulate depth nodes movetime clock time_margin selective hash_mb width threats \
        book difficulty memory each";
    let tournament = "games players iterations self_play swap_colours jobs format challengers \
        openings opening_turns fair_openings grade relearn_every anchor sprt max_turns adjudicate";
    let scaling = "games player search parallel threads simulate repeats depth positions";
    let tuning = format!("{TUNING}parameters.depth = {{ min = 1, max = 9 }}");
    for (start, keys) in [
        ("[tournament]\n[[player]]\nname = 'A'", player),
        ("[tournament]", tournament),
        ("[scaling]", scaling),
        (&tuning, "player pairs pairs_per_step match_pairs"),
        ("[tournament]\n[[game]]\nname = 'g'", "referee list_moves dir files stall"),
        ("[tournament]\n[report]", "title papers bare greyscale private"),
    ] {
        for key in keys.split(' ') {
            for value in [LIST, TABLE] {
                assert_refused(&format!("{start}\n{key} = {value}"), key);
            }
        }
    }
}

#[test]
fn a_number_or_a_boolean_is_no_path_command_or_name() {
    for keys in
        ["memory = true", "memory = 64", "book = 1", "dir = 2", "command = true", "files = [1]"]
    {
        let config = format!("[tournament]\n[[player]]\nname = 'A'\ndifficulty = 'easy'\n{keys}");
        assert_refused(&config, "in quotes");
    }
    assert_refused("[tournament]\n[[player]]\nname = true", "`name`");
    assert_refused("[tournament]\n[report]\ntitle = false", "`title`");
    assert_refused(
        "[tournament]\n[[game]]\nname = 'g'\nreferee = 'e'\nlist_moves = true",
        "`list_moves`",
    );
    assert_refused(&format!("{TUNING}parameters.dir = {{ start = 1, min = 1, max = 3 }}"), "`dir`");
}

#[test]
fn a_table_in_a_sweep_or_a_parameter_names_no_option() {
    for sweep in [
        format!("'options.Hash' = {TABLE}"),
        format!("options.Hash = {TABLE}"),
        format!("depth = {TABLE}"),
        "depth = [1, 2], options = {}".into(),
    ] {
        let config =
            format!("[tournament]\n[[player]]\nname = 'A'\ncommand = 'e'\nsweep = {{ {sweep} }}");
        assert_refused(&config, "a list of the values to sweep");
    }
    let nested = "'options.Aim' = { range = { start = 1, min = 0, max = 9 } }";
    assert_refused(&format!("{TUNING}parameters = {{ {nested} }}"), "unknown key `range`");
}
