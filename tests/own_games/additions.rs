//! The parameters, versions and threads of a user's searches, evaluations and players.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use plybench::{App, Context, Game, Idea, Linja, Param, Params};

use crate::einstein::Einstein;
use crate::faulty::has_fault;
use crate::players::first_turn;
use crate::support::{Sandbox, output, refusal, rows};
use crate::{assert_has, own, own_at};

crate::tests!(
    parameters_are_inherited_swept_and_stored_with_their_defaults,
    bad_parameters_are_refused_with_their_cause,
    whole_and_real_parameters_are_tuned,
    a_file_is_hashed_and_only_its_players_games_are_replayed,
    a_version_decides_whether_a_rebuild_keeps_the_games,
    a_player_has_its_threads_and_their_nodes_and_time,
    a_player_is_timed_to_a_depth_or_to_its_nodes,
    the_library_passes_over_rolls,
    a_search_has_parameters_and_is_timed_beside_the_built_in_one,
);

/// The rounds of busy work in each worker but the first, which take some tens of milliseconds.
const WORK: u64 = 3_000_000;

pub fn add_to(app: App) -> App {
    let scaled = [Param::integer("scale", 100, 1..=1000), Param::real("gain", 1.0, 0.5..=2.0)];
    let crew = [Param::integer("busy", 0, 0..=1)];
    app.evaluation_with("scaled", &scaled, |params| {
        let scale = (f64::from(params.integer("scale")) * params.real("gain")) as i32;
        Ok(move |position: &Linja| {
            let home = |side| i32::from(position.pieces(side)[0]);
            scale * (home(position.to_move().other()) - home(position.to_move()))
        })
    })
    .player_with("reader", &[Param::file("value")], |params: &Params| {
        let file = params.file("value").ok_or("set `params.value`")?;
        let value: i32 = fs::read_to_string(file)?.trim().parse()?;
        Ok(move |position: &Linja, context: &mut Context| {
            context.set_value(100 * value);
            first_turn(position, context)
        })
    })
    .version("reader", if has_fault("next version") { "2" } else { "1" })
    .search("futile", &[Param::integer("margin", 0, 0..=20_000)], |params| {
        let margin = params.integer("margin");
        Ok(Idea::<Linja>::new().prune(2.., move |node| {
            (node.evaluate() - margin >= node.beta()).then_some(node.beta())
        }))
    })
    .player_with("crew", &crew, |params| {
        let rounds = WORK * params.integer("busy") as u64;
        Ok(move |position: &Linja, context: &mut Context| {
            let indices = context.run_workers(|index| {
                context.add_nodes(10);
                for round in 0..rounds * index.min(1) as u64 {
                    std::hint::black_box(round);
                }
                index
            });
            assert_eq!(indices, Vec::from_iter(0..context.threads()));
            first_turn(position, context)
        })
    })
}

/// A config in which `players` play Linja for two turns.
fn config(players: &str) -> String {
    format!("player = [{players}]\n[tournament]\ngames = 'linja'\niterations = 1\nmax_turns = 2\n")
}

/// A copy of this program with another hash.
pub fn rebuilt(sandbox: &Sandbox) -> PathBuf {
    let path = sandbox.path("rebuilt");
    let mut copy = Command::new("sh");
    copy.args(["-c", "cp \"$0\" \"$1\" && echo >> \"$1\""]).arg(std::env::current_exe().unwrap());
    assert!(copy.arg(&path).status().unwrap().success());
    path
}

fn parameters_are_inherited_swept_and_stored_with_their_defaults() {
    let sandbox = Sandbox::new();
    let players = "{ name = 'S', style = 'scaled', sweep = { params.scale = [100, 300] } }";
    let defaults = "opening_turns = 0\n[defaults]\ndepth = 1\nparams = { gain = 1.5 }";
    sandbox.write("c.toml", config(players) + defaults);
    output(&mut own(&sandbox, "run c.toml --quiet"));
    let turns = sandbox.rows("results/c/turns.csv");
    let first_turns = turns.iter().filter(|turn| turn["number"] == "1");
    let values: Vec<_> = first_turns.map(|turn| (&*turn["player"], &*turn["value"])).collect();
    // The first turn takes two pieces from home.
    assert_eq!(values, [("S params.scale=100", "3"), ("S params.scale=300", "9")]);

    sandbox.write("c.toml", config("{ name = 'Scaled', depth = 1 }, { name = 'Random' }"));
    output(&mut own(&sandbox, "run c.toml --quiet --out plain"));
    assert_has(&sandbox.read("plain/run.toml"), "scale = 100\ngain = 1.0");
    output(&mut sandbox.plybench(&["report", "plain"]));
}

fn bad_parameters_are_refused_with_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "seven");
    for (spec, cause) in [
        ("scaled,params.scal=3", "did you mean `scale`"),
        ("scaled,params.scale=0", "`params.scale` must be a whole number from 1 to 1000, not `0`"),
        ("scaled,params.scale=1.5", "a whole number"),
        ("scaled,params.gain=nan", "a number from 0.5 to 2"),
        ("scaled,params=3", "a table"),
        ("drake,params.scale=3", "declare no parameters"),
        ("reader", "set `params.value`"),
        ("reader,params.value=none.txt", "there is no file none.txt"),
        ("reader,params.value=words.txt", "invalid digit"),
    ] {
        assert_has(&refusal(&mut own(&sandbox, &format!("analyse linja --player {spec}"))), cause);
    }
    sandbox.write("c.toml", config("{ name = 'Scaled' }") + "[defaults]\nparams.scael = 3");
    assert_has(&refusal(&mut own(&sandbox, "run c.toml")), "c.toml:7: unknown parameter `scael`");
}

fn whole_and_real_parameters_are_tuned() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "player = [{ name = 'Scaled', depth = 1 }]\n\
         [tuning]\ngame = 'linja'\npairs = 2\npairs_per_step = 1\nmatch_pairs = 1\nmax_turns = 2\n\
         [tuning.parameters]\n\
         'params.scale' = { min = 50, max = 200 }\n'params.gain' = { min = 1, max = 2 }",
    );
    output(&mut own(&sandbox, "run c.toml --quiet"));
    let stored = sandbox.read("results/c/run.toml");
    assert_has(&stored, "start = 100\nmin = 50\n");
    assert_has(&stored, "start = 1.0\nmin = 1.0\n");
    output(&mut own(&sandbox, "analyse linja --player results/c/tuned.toml:Scaled"));
}

fn a_file_is_hashed_and_only_its_players_games_are_replayed() {
    let sandbox = Sandbox::new();
    let players = "{ name = 'Reader', params.value = 'n.txt' }, { name = 'Random' }, \
                   { name = 'Alex', depth = 1 }";
    sandbox.write("study/c.toml", config(players));
    sandbox.write("study/n.txt", "7");
    output(&mut own(&sandbox, "run study/c.toml --quiet --out out"));
    sandbox.write("study/n.txt", "8");
    let error = refusal(&mut own(&sandbox, "run study/c.toml --out out"));
    assert_has(&error, "`n.txt (Reader in linja)` has changed");
    output(&mut own(&sandbox, "run study/c.toml --quiet --out out --amend"));
    let turns = sandbox.rows("out/turns.csv");
    let own_turns = turns.iter().filter(|turn| turn["player"] == "Reader");
    assert_eq!(own_turns.map(|turn| &*turn["value"]).collect::<Vec<_>>(), ["8"; 4]);
    assert_has(&sandbox.read("out/run.toml"), "amended by changing Reader\"");
}

fn a_version_decides_whether_a_rebuild_keeps_the_games() {
    let sandbox = Sandbox::new();
    let players = "{ name = 'Reader', params.value = 'n.txt' }, { name = 'First' }, \
                   { name = 'Random' }, { name = 'Eager', depth = 1 }";
    sandbox.write("c.toml", config(players));
    sandbox.write("n.txt", "7");
    output(&mut own(&sandbox, "run c.toml --quiet"));

    let rebuilt = rebuilt(&sandbox);
    output(&mut own_at(&rebuilt, &sandbox, "run c.toml --quiet --amend"));
    assert_has(&sandbox.read("results/c/run.toml"), "amended by changing First and Eager\"");
    let error = refusal(own_at(&rebuilt, &sandbox, "run c.toml").env("FAULT", "next version"));
    assert_has(&error, "`the version of reader (Reader in linja)` has changed");
}

fn a_player_has_its_threads_and_their_nodes_and_time() {
    let sandbox = Sandbox::new();
    let players = "{ name = 'Crew', params.busy = 1 }, { name = 'First' }";
    sandbox.write("c.toml", config(players) + "[defaults]\nthreads = 3");
    output(&mut own(&sandbox, "run c.toml --quiet --jobs 1"));
    for turn in sandbox.rows("results/c/turns.csv") {
        let figures = [&*turn["threads"], &*turn["nodes"]];
        if turn["player"] == "Crew" {
            assert_eq!(figures, ["3", "30"]);
            // Only the started threads work, and no processor does six rounds a nanosecond.
            assert!(turn["cpu_ms"].parse::<f64>().unwrap() > 1.0, "{turn:?}");
        } else {
            assert_eq!(figures, ["1", ""], "it never asks for its threads");
        }
    }

    let input = "go depth 1\nsetoption name Threads value 4\ngo depth 1\n";
    let text = output(own(&sandbox, "engine linja --player crew").write_stdin(input));
    assert_has(&text, " nodes 10 ");
    assert_has(&text, " nodes 40 ");
}

fn a_player_is_timed_to_a_depth_or_to_its_nodes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "player = [{ name = 'Crew', depth = 2 }, { name = 'Counted', style = 'crew', nodes = 9 }]\n\
         [scaling]\ngames = 'linja'\nplayer = ['Crew', 'Counted']\nthreads = 2\n\
         positions = 2\nrepeats = 1",
    );
    for shard in 1..=2 {
        output(&mut own(&sandbox, &format!("run c.toml --quiet --shard {shard}/2 --out {shard}")));
    }
    output(&mut sandbox.plybench(&["merge", "1", "2", "--out", "all"]));
    let timed = rows(&sandbox.read("all/scaling.csv"));
    let columns = ["player", "depth", "parallel", "threads", "nodes"];
    let timed = timed.iter().take(4).map(|row| columns.map(|column| &*row[column]).join(" "));
    let expected = [
        "Crew 2 serial 1 10",
        "Crew 2 engine 2 20",
        "Counted  serial 1 10",
        "Counted  engine 2 20",
    ];
    assert_eq!(timed.collect::<Vec<_>>(), expected);
}

fn a_search_has_parameters_and_is_timed_beside_the_built_in_one() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "player = [{ name = 'F', search = 'futile', sweep = { params.margin = [0, 20000] } }, \
                   { name = 'Plain' }]\n\
         [scaling]\ngames = 'linja'\nplayer = ['F', 'Plain']\nsearch = ['pvs', 'futile']\n\
         parallel = 'serial'\ndepth = 4\npositions = 1\nrepeats = 1",
    );
    output(&mut own(&sandbox, "run c.toml --quiet"));
    let timed = sandbox.rows("results/c/scaling.csv");
    let searches: Vec<_> = timed.iter().map(|row| &*row["search"]).collect();
    assert_eq!(searches, ["pvs", "futile"].repeat(3));
    let nodes: Vec<u64> = timed.iter().map(|row| row["nodes"].parse().unwrap()).collect();
    let [plain, pruned] = [nodes[0], nodes[1]];
    assert!(pruned < plain, "{nodes:?}");
    assert_eq!(nodes, [plain, pruned, plain, plain, plain, pruned]);

    output(&mut sandbox.plybench(&["report", "results/c"]));
    assert_has(&sandbox.read("results/c/report.html"), "futile");
    let error = refusal(&mut own_at(&rebuilt(&sandbox), &sandbox, "run c.toml"));
    assert_has(&error, "with `App::version`, a rebuild would keep");
    let error = refusal(&mut own(&sandbox, "analyse connect6 --player search=futile"));
    assert_has(&error, "connect6 has no `futile` search");
}

fn the_library_passes_over_rolls() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "player = [{ name = 'Random' }]\n\
         tournament = { games = 'einstein', self_play = true, iterations = 1 }",
    );
    output(&mut own(&sandbox, "run c.toml --quiet"));
    let refusal = App::new().read_games::<Einstein>(sandbox.path("results/c")).err().unwrap();
    assert_has(&refusal.to_string(), "call `.game::<");

    let app = App::new().game::<Einstein>();
    let game = app.read_games::<Einstein>(sandbox.path("results/c")).unwrap().next();
    let turns = game.unwrap().unwrap().turns;
    assert_eq!(turns.len().to_string(), sandbox.rows("results/c/games.csv")[0]["turns"]);
    let mut searcher = app.searcher::<Einstein>("depth=2").unwrap();
    let (mut position, _) = turns[0];
    let found = searcher.search(&position).unwrap();
    assert_eq!(found.line.len(), 1);
    position.play(found.turn);
    assert_has(&searcher.search(&position).err().unwrap().to_string(), "a roll comes next");
}
