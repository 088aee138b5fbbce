//! The scaling experiment.

use super::runs::{
    SCALING, assert_same_rows, assert_says, column, distinct, edit, messages, report_as_if_idle,
    run, sandbox_with,
};
use crate::support::{Row, output, rows};

#[test]
fn every_set_up_times_the_search_that_analyse_does_in_interleaved_repeats() {
    let player = "player = [{ name = 'Kira', movetime = '1h', selective = true }]";
    let sandbox = sandbox_with(&format!("{player}{SCALING}player = 'Kira'"));
    output(&mut run(&sandbox, "out", &[]));
    assert!(!sandbox.path("out/games.csv").exists());
    let timings = sandbox.rows("out/scaling.csv");
    assert_eq!((timings.len(), distinct(&timings, "position").len()), (30, 3));

    for timings in timings.chunks(10) {
        let set_up = |row: &Row| format!("{}{}", row["parallel"], row["threads"]);
        let order = timings.iter().map(set_up).collect::<Vec<_>>().join(" ");
        assert_eq!(order, "serial1 root1 root2 ybw1 ybw2 root1 root2 ybw1 ybw2 serial1");
        assert_eq!(column(timings, "repeat").concat(), "1111122222");

        let position = timings[0]["position"].as_str();
        let mut analyse = sandbox.plybench(&["analyse", "linja", "--csv", "--position", position]);
        let cold = &rows(&output(analyse.args(["--player", "kira,depth=3"])))[0];
        assert_eq!(distinct(timings, "value"), [cold["value"].as_str()].into());
        // A table left over from the warm-up, or from an earlier search, would make them smaller.
        assert_eq!([&timings[0]["nodes"], &timings[9]["nodes"]], [&cold["nodes"]; 2]);
    }
}

#[test]
fn searches_and_depths_can_be_swept_over_a_file_of_positions() {
    let sandbox = sandbox_with(
        "defaults.width = 6
        [scaling]
        games = 'connect6'
        search = ['minimax', 'pvs']
        parallel = 'lazy'
        threads = 2
        depth = { connect6 = [1, 2] }
        positions = 'p.txt'
        repeats = 1",
    );
    sandbox.write("p.txt", "jj jkkj\n");
    output(&mut run(&sandbox, "out", &[]));
    let timings = sandbox.rows("out/scaling.csv");
    let set_up = |row: &Row| format!("{} {} {}", row["search"], row["depth"], row["parallel"]);
    assert_eq!(
        timings.iter().map(set_up).collect::<Vec<_>>().join(", "),
        "minimax 1 serial, minimax 2 serial, pvs 1 serial, pvs 1 lazy, pvs 2 serial, pvs 2 lazy"
    );
    assert_eq!(distinct(&timings, "player"), ["neutral"].into());
    assert_eq!(distinct(&timings, "position"), ["JJ JKKJ"].into());
}

#[test]
fn uct_is_timed_to_the_players_nodes_beside_searches_to_a_depth() {
    let sandbox = sandbox_with(&format!("defaults.nodes = 3000{SCALING}search = ['mtdf', 'uct']"));
    output(&mut run(&sandbox, "out", &[]));
    report_as_if_idle(&sandbox, "out");
    let page = sandbox.read("out/report.html");
    assert_says(
        &page,
        &["uct root on 2", "serial search at its node limit:", "mtdf ybw on 2", "need not"],
    );
    let (uct, mtdf): (Vec<Row>, Vec<Row>) =
        sandbox.rows("out/scaling.csv").into_iter().partition(|row| row["search"] == "uct");
    assert_eq!((distinct(&uct, "depth"), distinct(&mtdf, "depth")), ([""].into(), ["3"].into()));
    assert_eq!(distinct(&uct, "parallel"), ["root", "serial"].into());
    for nodes in column(&uct, "nodes") {
        assert!((3000..6000).contains(&nodes.parse::<u64>().unwrap()), "{nodes}");
    }
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["already finished"]);
}

#[test]
fn players_are_compared_and_one_thread_gives_the_critical_path() {
    let sandbox = sandbox_with(&format!("{SCALING}player = ['alex', 'kira']"));
    output(&mut run(&sandbox, "out", &[]));
    for row in sandbox.rows("out/scaling.csv") {
        let splits_alone = row["parallel"] != "serial" && row["threads"] == "1";
        let [path, nodes] = ["critical_nodes", "nodes"].map(|it| row[it].parse::<u64>().ok());
        assert_eq!(path.is_some(), splits_alone);
        assert!(path < nodes && path != Some(0));
    }
    report_as_if_idle(&sandbox, "out");
    let speedups = sandbox.rows("out/speedup.csv");
    assert_eq!(column(&speedups, "player"), [["Alex"; 5], ["Kira"; 5]].concat());
    assert!(!column(&speedups, "versus_first").contains(&""));
}

#[test]
fn only_missing_searches_are_timed_and_a_differing_value_is_an_error() {
    let sandbox = sandbox_with(SCALING);
    output(&mut run(&sandbox, "whole", &[]));
    let whole = sandbox.read("whole/scaling.csv");
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    sandbox.write("out/run.toml", sandbox.read("whole/run.toml"));
    sandbox.write("out/scaling.csv", [&lines[..4], &lines[6..20]].concat().concat());
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["17 searches"]);
    assert_same_rows(&sandbox, ["whole", "out"]);
    assert_says(&sandbox.read("out/scaling.csv"), &lines[6..20]);

    sandbox.write("out/scaling.csv", lines[..2].concat());
    let first = &sandbox.rows("out/scaling.csv")[0];
    let answer = |value| format!("{},{value},", first["turn"]);
    edit(&sandbox, "out/scaling.csv", &answer(first["value"].as_str()), &answer("99"));
    run(&sandbox, "out", &[]).assert().code(1).stderr(predicates::str::contains("values differ"));
    assert!(!sandbox.path("out/report.html").exists());
}

const SIMULATED: &str = "[scaling]\ngames = ['linja']\nparallel = ['ybw', 'abdada']\nthreads = 2\n\
                         simulate = [2, 8]\ndepth = 5\npositions = 3\nrepeats = 1\n";

#[test]
fn simulated_cores_give_the_same_files_whole_resumed_or_in_shards() {
    let sandbox = sandbox_with(SIMULATED);
    assert!(output(&mut run(&sandbox, "whole", &[])).contains("On 8 simulated cores, ybw"));
    let rows = sandbox.rows("whole/simulated.csv");
    assert_eq!(column(&rows, "parallel").join(" "), "ybw ybw abdada abdada");
    assert_eq!(column(&rows, "cores").concat(), "2828");
    let speedup = |row: usize| rows[row]["speedup"].parse::<f64>().unwrap();
    assert!(1.0 < speedup(0) && speedup(0) < speedup(1) && speedup(1) < 8.0, "{rows:?}");
    report_as_if_idle(&sandbox, "whole");
    assert!(sandbox.read("whole/report.html").contains("Real speed-up"));

    let files = |out: &str| {
        ["simulated.csv", "scaling-simulated.csv"].map(|it| sandbox.read(&format!("{out}/{it}")))
    };
    let expected = files("whole");
    let kept: String = expected[1].split_inclusive('\n').take(7).collect();
    sandbox.write("whole/scaling-simulated.csv", kept);
    output(&mut run(&sandbox, "whole", &[]));
    assert_eq!(files("whole"), expected);

    let shards = ["1", "2", "3", "4"];
    for shard in shards {
        output(&mut run(&sandbox, shard, &["--shard", &format!("{shard}/4")]));
    }
    output(sandbox.plybench(&["merge", "--out", "merged"]).args(shards));
    assert_eq!(files("merged"), expected);
}

#[test]
fn simulated_cores_share_the_nodes_that_uct_is_timed_to() {
    let sandbox = sandbox_with(
        "player = [{ name = 'U', search = 'uct', nodes = 20000 }]\n[scaling]\nplayer = 'U'\n\
         games = ['linja']\nparallel = 'tree'\nthreads = 1\nsimulate = 4\npositions = 2\nrepeats = 1",
    );
    output(&mut run(&sandbox, "out", &[]));
    let row = &sandbox.rows("out/simulated.csv")[0];
    let figure = |name: &str| row[name].parse::<f64>().unwrap();
    assert!(
        figure("node_overhead").abs() < 0.02 && (2.0..4.0).contains(&figure("speedup")),
        "{row:?}"
    );
}

#[test]
fn a_player_on_simulated_cores_repeats_its_games_and_takes_no_time_limit() {
    let config = "defaults = { nodes = 1500, book = false }\n\
                  player = [{ name = 'One' }, { name = 'Many', threads = 6, simulate = true }]\n\
                  tournament = { games = ['linja', 'connect6'], iterations = 1 }";
    let sandbox = sandbox_with(config);
    let [first, second] = ["a", "b"].map(|out| {
        assert!(output(&mut run(&sandbox, out, &[])).contains("The cores of Many are simulated"));
        sandbox.rows(&format!("{out}/games.csv"))
    });
    for name in ["record", "first_nodes", "second_nodes"] {
        assert_eq!(column(&first, name), column(&second, name));
    }
    let spec = "threads=4,simulate=true,movetime=1s";
    let refused =
        crate::support::refusal(&mut sandbox.plybench(&["analyse", "linja", "--player", spec]));
    assert!(refused.contains("`simulate` takes no `movetime`"), "{refused}");
}
