//! Every command and search, in games of every shape.

use plybench::Game;

use crate::games::Coins;
use crate::support::{Sandbox, output, rows};
use crate::{assert_has, own};

crate::tests!(
    connect_four_has_its_known_perft,
    every_search_finds_the_exact_margin,
    every_search_agrees_on_a_win_and_its_length,
    texts_stay_text_in_printed_csv,
    a_run_keeps_points_and_texts,
    show_names_each_mover_and_needs_no_diagram,
    a_short_game_has_short_openings,
    a_person_and_a_referee_can_play,
    a_config_that_names_no_games_plays_the_added_ones,
);

/// Every exact algorithm with every scheme.
pub fn exact_searches() -> impl Iterator<Item = String> {
    let with_table = ["pvs", "mtdf"].map(|it| (it, &["root", "ybw", "lazy", "abdada"][..]));
    let searches = ["minimax", "alphabeta"].map(|it| (it, &["root", "ybw"][..]));
    searches.into_iter().chain(with_table).flat_map(|(search, schemes)| {
        let keys = schemes.iter().map(|scheme| format!(",threads=2,parallel={scheme}"));
        keys.chain([String::new()]).map(move |keys| format!("search={search}{keys}"))
    })
}

fn connect_four_has_its_known_perft() {
    let counts = [7, 49, 343, 2_401, 16_807, 117_649, 823_536, 5_673_234, 39_394_572];
    for (depth, count) in (1..).zip(counts) {
        let text = output(&mut own(&Sandbox::new(), &format!("perft connect4 --depth {depth}")));
        assert_eq!(text, format!("{count}\n"));
    }
}

fn every_search_finds_the_exact_margin() {
    let (sandbox, mut position, mut positions) = (Sandbox::new(), Coins::start(), Vec::new());
    for turn in [Some(0), Some(0), Some(1), None, Some(0), Some(0)] {
        position.play(turn);
        positions.push(position.clone());
    }
    let texts: Vec<String> = positions.iter().filter_map(Coins::position_text).collect();
    sandbox.write("p.txt", format!("# A comment\n{}\n", texts.join("\n")));
    let values = positions.iter().map(Coins::margin).map(|it| it.signum() * 26_000 + it);
    let expected: Vec<_> = texts.iter().cloned().zip(values.map(|it| it.to_string())).collect();
    let found = |player: &str| -> Vec<_> {
        let line = format!("analyse coins --csv --positions p.txt --player {player}");
        let rows = rows(&output(&mut own(&sandbox, &line)));
        rows.iter().map(|row| (row["position"].clone(), row["value"].clone())).collect()
    };
    let shallow = found("search=minimax,depth=5");
    for search in exact_searches().chain(["threads=4,simulate=true".into()]) {
        assert_eq!(found(&format!("{search},depth=20")), expected, "{search}");
        assert_eq!(found(&format!("{search},depth=5")), shallow, "{search}");
    }
    // The last position is a clear result, which playouts find only if they know who moves.
    for keys in ["threads=1", "threads=2,parallel=root", "threads=2,parallel=tree"] {
        let mut found = found(&format!("search=uct,nodes=4000,{keys}"));
        let mean: f64 = found.pop().unwrap().1.parse().unwrap();
        assert!(mean * f64::from(position.margin().signum()) > 0.8, "{keys}: {mean}");
    }
}

fn every_search_agrees_on_a_win_and_its_length() {
    let sandbox = Sandbox::new();
    // Red makes an open three, and wins with the seventh turn. The others are not decided so soon.
    sandbox.write("p.txt", "4455\n44553\n4453\n4444335\n");
    let found = |search: &str| -> Vec<_> {
        let line = format!("analyse connect4 --csv --positions p.txt --player {search},depth=5");
        let rows = rows(&output(&mut own(&sandbox, &line)));
        rows.iter().map(|row| ["turn", "value", "proof"].map(|it| row[it].clone())).collect()
    };
    let expected = found("search=minimax");
    assert_eq!(
        [&expected[0][..], &expected[1][1..]].concat(),
        ["3", "29993", "win", "-29993", "loss"]
    );
    exact_searches().for_each(|search| assert_eq!(found(&search), expected, "{search}"));
}

fn texts_stay_text_in_printed_csv() {
    let rows = rows(&output(&mut own(&Sandbox::new(), "perft coins --depth 2 --divide")));
    let cells = ["turn", "position", "count"].map(|column| &*rows[0][column]);
    assert_eq!(cells, ["\"left\",", "\"[1, 8, 1, 5, 9, 2, 6, 4]\" #[3, 0, 1, 1],", "3"]);
}

const PLAYERS: &str = "player = [{ name = 'Deep', depth = 6 }, { name = 'Random' }, \
    { name = 'Uct', search = 'uct', nodes = 200 }, \
    { name = 'Timed', movetime = '2ms', time_margin = '1h' }, \
    { name = 'Learner', depth = 2, difficulty = 'hard', memory = 'memory.toml' }]";

/// Runs a tournament and a scaling experiment with every default, into the folder `out`.
fn run(game: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let scaling = "player = 'Deep', depth = 6, threads = [1, 2], repeats = 1, positions = 3";
    sandbox.write(
        "c.toml",
        format!(
            "{PLAYERS}\ntournament = {{ games = ['{game}'], iterations = 2 }}\n\
             scaling = {{ games = ['{game}'], {scaling} }}"
        ),
    );
    output(&mut own(&sandbox, "run c.toml --quiet --out out"));
    let games = sandbox.rows("out/games.csv");
    assert_eq!(games.len(), 40);
    assert!(games.iter().all(|row| row["termination"] == "normal"));
    let mut positions: Vec<_> = sandbox.rows("out/scaling.csv");
    positions.dedup_by_key(|row| row["position"].clone());
    assert_eq!(positions.len(), 3);
    assert_has(&sandbox.read("memory.toml"), game);
    sandbox
}

fn a_run_keeps_points_and_texts() {
    let sandbox = run("coins");
    let turns = sandbox.rows("out/turns.csv");
    let mut has_moved_again = false;
    for row in sandbox.rows("out/games.csv") {
        let mut position = Coins::parse_position(&row["opening"]).unwrap();
        let own_turns = turns.iter().filter(|turn| turn["game_id"] == row["game_id"]);
        for (text, turn) in row["record"].trim_start_matches('\'').split(' ').zip(own_turns) {
            let side = position.to_move();
            assert_eq!(turn["player"], row[["first", "second"][side.index()]]);
            position.play(position.parse_turn(text).unwrap());
            has_moved_again |= position.to_move() == side;
        }
        assert!(position.outcome().is_some());
        let scores = ["first_score", "second_score"].map(|it| row[it].parse::<i32>().unwrap());
        assert_eq!(position.points(), Some(scores));
    }
    assert!(has_moved_again);

    let check_page = || {
        let page = sandbox.read("out/report.html");
        assert_has(&page, "&lt;i&gt;Coins &amp; ");
        assert!(["<i>Coins", "<em>gold", "<u>right"].iter().all(|tag| !page.contains(tag)));
    };
    check_page();
    assert_has(&output(&mut own(&sandbox, "show out 1")), "\"[]\" #[");
    // The plain program does not have the game.
    output(&mut sandbox.plybench(&["report", "out"]));
    check_page();
    assert_has(&output(&mut sandbox.plybench(&["show", "out", "1"])), "<em>gold");
}

fn show_names_each_mover_and_needs_no_diagram() {
    let sandbox = run("coins");
    let mut has_moved_again = false;
    for row in sandbox.rows("out/games.csv").iter().take(6) {
        let text = output(&mut own(&sandbox, &format!("show out {}", row["game_id"])));
        let mut position = Coins::parse_position(&row["opening"]).unwrap();
        let lines = text.split_once("\nTurns\n").unwrap().1.lines().skip(1);
        for line in lines.take(row["turns"].parse().unwrap()) {
            let (cells, side) = (line.split_whitespace().collect::<Vec<_>>(), position.to_move());
            assert_eq!(cells[1], Coins::COLOURS[side.index()], "{text}");
            position.play(position.parse_turn(cells[2]).unwrap());
            has_moved_again |= position.to_move() == side;
        }
        let end = position.position_text().unwrap();
        assert_has(&text, &format!("After turn {}\nPosition: {end}\n", row["turns"]));
    }
    assert!(has_moved_again);
}

fn a_short_game_has_short_openings() {
    let sandbox = run("matches");
    assert!(sandbox.rows("out/games.csv").iter().all(|row| row["opening"].len() == 1));
    output(&mut own(&sandbox, "show out 1"));
}

fn a_person_and_a_referee_can_play() {
    let sandbox = Sandbox::new();
    let input = format!("hint\nhelp\n=pass\nundo\n9\n{}", "\"left\",\n".repeat(10));
    let text = output(own(&sandbox, "play coins --out out").write_stdin(input));
    assert_has(&text, "Illegal: it is not a legal turn");
    assert_eq!(sandbox.rows("out/games.csv")[0]["termination"], "normal");
    let text = output(own(&sandbox, "play matches --out out").write_stdin("1\n2\n1\n"));
    assert_has(&text, "human (first) wins");

    let input =
        "position fen \"[1, 2, 9]\" #[0, 0, 0, 0], moves \"left\",\nquery p1turn\ngo depth 9\n";
    let text = output(own(&sandbox, "engine coins").write_stdin(input));
    assert_has(&text, "response true");
    assert_has(&text, "bestmove <u>right");
}

fn a_config_that_names_no_games_plays_the_added_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", "tournament.players = ['neutral', 'random']\n[scaling]");
    let plan: toml::Table = output(&mut own(&sandbox, "run c.toml --dry-run")).parse().unwrap();
    for table in ["tournament", "scaling"] {
        let games = plan[table]["games"].as_array().unwrap();
        assert_eq!((games.len(), games[0].as_str()), (7, Some(Coins::NAME)));
    }
}
