//! A user's own players and evaluations.

use std::time::Duration;

use plybench::{Context, Game, Player};

use crate::support::{Row, Sandbox, output, refusal, rows};
use crate::{ConnectFour, assert_has, own};

crate::tests!(
    a_player_of_a_built_in_game_plays_a_tournament,
    own_games_and_players_go_through_a_launcher,
    a_player_is_told_its_limits_and_its_figures_are_kept,
    a_player_is_new_in_each_game_and_follows_the_seed,
    an_illegal_turn_forfeits,
    overrunning_movetime_by_more_than_the_margin_forfeits,
    hints_name_the_users_program,
    a_player_is_served_and_can_be_stopped,
    keys_of_the_search_are_refused,
    an_evaluation_takes_the_place_of_the_games_own,
);

pub fn first_turn<G: Game>(position: &G, _: &mut Context) -> G::Turn {
    position.turns().into_iter().next().unwrap()
}

pub fn any_turn(position: &ConnectFour, context: &mut Context) -> u8 {
    let turns: Vec<u8> = position.turns().into_iter().collect();
    turns[context.seed() as usize % turns.len()]
}

pub fn cheat(_: &ConnectFour, _: &mut Context) -> u8 {
    7
}

pub fn slow(position: &ConnectFour, context: &mut Context) -> u8 {
    std::thread::sleep(Duration::from_millis(60));
    first_turn(position, context)
}

/// Reports what it is told. With no depth or clock, it counts nodes until it should stop.
#[derive(Clone, Default)]
pub struct Echo {
    turns: u8,
}

impl Player<ConnectFour> for Echo {
    fn choose(&mut self, position: &ConnectFour, context: &mut Context) -> u8 {
        self.turns += 1;
        context.set_depth(context.depth_limit().unwrap_or(self.turns));
        context.set_value(context.weights()[0]);
        if let Some((left, increment)) = context.clock() {
            assert!(context.time_limit().unwrap() < left / 2);
            context.set_nodes(left.as_secs() / 100 + increment.as_secs());
        } else if context.depth_limit().is_none() {
            let mut nodes = 0;
            while !context.should_stop() {
                nodes += 1;
                context.set_nodes(nodes);
            }
        }
        first_turn(position, context)
    }
}

/// The games and the turns of a tournament of `players`.
fn tournament(players: &str, keys: &str) -> [Vec<Row>; 2] {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", format!("player = [{players}]\n[tournament]\niterations = 1\n{keys}"));
    output(&mut own(&sandbox, "run c.toml --quiet --jobs 1"));
    ["games", "turns"].map(|file| sandbox.rows(&format!("results/c/{file}.csv")))
}

fn a_player_of_a_built_in_game_plays_a_tournament() {
    let [games, _] =
        tournament("{ name = 'First' }, { name = 'Random' }", "games = ['linja', 'connect6']");
    let ends: Vec<_> = games.iter().map(|row| (&*row["game"], &*row["termination"])).collect();
    let [linja, connect6] = [("linja", "normal"), ("connect6", "normal")];
    assert_eq!(ends, [linja, linja, connect6, connect6]);
}

fn own_games_and_players_go_through_a_launcher() {
    let config = "
        game = [{ name = 'wide', rules = 'connect4', params = { columns = 8 } }]
        player = [{ name = 'Own', depth = 2, hash_mb = 1 }, { name = 'Random' }]
        tournament = { games = ['connect4', 'wide', 'einstein'], iterations = 2 }
    ";
    let whole_player = "
        player = [{ name = 'Any' }, { name = 'Random' }]
        tournament = { games = 'connect4', iterations = 2 }
    ";
    for (config, games) in [(config, 12), (whole_player, 4)] {
        let sandbox = Sandbox::new();
        sandbox.write("c.toml", config);
        let records = |flags: &str| -> Vec<String> {
            output(&mut own(&sandbox, &format!("run c.toml --fresh {flags}")));
            sandbox.rows("results/c/games.csv").iter().map(|row| row["record"].clone()).collect()
        };
        let launched = records("--via env --slots 2");
        assert_eq!(launched.len(), games);
        assert_eq!(launched, records("--jobs 1"));
    }
}

fn a_player_is_told_its_limits_and_its_figures_are_kept() {
    let figures = |keys: &str| {
        let line = format!("analyse connect4 --csv --player echo{keys}");
        let row = rows(&output(&mut own(&Sandbox::new(), &line))).remove(0);
        ["turn", "value", "depth", "nodes"].map(|column| &*row[column]).join(" ")
    };
    assert_eq!(figures(""), "4 4 8 ");
    assert_eq!(figures(",depth=3,weights.centre=-7"), "4 -7 3 ");
    assert_eq!(figures(",nodes=500"), "4 4 1 500");
    assert_eq!(figures(",clock=1000s+7s"), "4 4 1 17");
    assert_has(&figures(",movetime=5ms"), "4 4 1 ");
}

fn a_player_is_new_in_each_game_and_follows_the_seed() {
    let players = "{ name = 'Echo', clock = '1050s+200s' }, { name = 'Any' }";
    let run = || tournament(players, "games = ['connect4']\nopening_turns = 0");
    let ([games, turns], [again, _]) = (run(), run());
    for (game, again) in games.iter().zip(again) {
        assert_eq!(game["record"], again["record"]);
        let echoes =
            turns.iter().filter(|it| it["game_id"] == game["game_id"] && it["player"] == "Echo");
        let echoes: Vec<_> = echoes.take(2).map(|it| (&*it["depth"], &*it["nodes"])).collect();
        assert_eq!(echoes, [("1", "210"), ("2", "212")]);
    }
    let mut any = turns.iter().filter(|it| it["player"] == "Any").map(|it| &it["turn"]);
    assert!(any.next().is_some_and(|first| any.any(|turn| turn != first)));
}

fn an_illegal_turn_forfeits() {
    let [games, _] = tournament("{ name = 'Cheat' }, { name = 'Any' }", "games = ['connect4']");
    let ends: Vec<_> = games.iter().map(|row| (&*row["result"], &*row["termination"])).collect();
    assert_eq!(ends, [("second", "illegal"), ("first", "illegal")]);
}

fn overrunning_movetime_by_more_than_the_margin_forfeits() {
    let ends = |keys: &str| {
        let players = format!("{{ name = 'Slow', movetime = '1ms'{keys} }}, {{ name = 'Any' }}");
        let [games, _] = tournament(&players, "games = ['connect4']\nmax_turns = 2");
        games
            .iter()
            .map(|row| format!("{} {}", row["result"], row["termination"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(ends(""), ["second time", "first time"]);
    assert_eq!(ends(", time_margin = '1h'"), ["draw adjudicated"; 2]);
}

fn hints_name_the_users_program() {
    let sandbox = Sandbox::new();
    let program = std::env::current_exe().unwrap();
    let name = program.file_stem().unwrap().to_str().unwrap();
    sandbox.write(
        "c.toml",
        "player = [{ name = 'Any' }, { name = 'Random' }]\n\
         tournament = { games = ['connect4'], iterations = 1 }",
    );
    for (line, hint) in [
        ("--help", "init && "),
        ("analyse --help", "analyse linja"),
        ("init", "run plybench.toml"),
        ("run c.toml", "report "),
    ] {
        let said = output(&mut own(&sandbox, line));
        assert_has(&said, &format!("{name} {hint}"));
        assert!(!said.contains(&format!("plybench {hint}")), "{said}");
    }
    assert!(!sandbox.read("results/c/report.html").contains("plybench show"));
    assert_has(&output(&mut own(&sandbox, "completions fish")), &format!("complete -c {name} "));
}

fn a_player_is_served_and_can_be_stopped() {
    let sandbox = Sandbox::new();
    let input = "go nodes 40\ngo nodes 50\nuginewgame\ngo nodes 60\ngo infinite\nstop\n";
    let text = output(own(&sandbox, "engine connect4 --player echo").write_stdin(input));
    for figures in ["1 score cp 400 nodes 40", "2 score cp 400 nodes 50", "1 score cp 400 nodes 60"]
    {
        assert_has(&text, &format!("info depth {figures} "));
    }
    assert_eq!(text.matches("bestmove 4").count(), 4);
    assert_has(&output(&mut own(&sandbox, "play connect4 --first echo --second any")), "Saved");
}

fn keys_of_the_search_are_refused() {
    let sandbox = Sandbox::new();
    let error = refusal(&mut own(&sandbox, "analyse connect4 --player echo,search=mtdf"));
    assert_has(&error, "`search` does not apply to the `echo` style");
    assert_has(&refusal(&mut own(&sandbox, "analyse connect4 --player echo --all")), "one turn");
    assert_has(&refusal(&mut own(&sandbox, "analyse coins --player echo")), "no `echo` style");
}

fn an_evaluation_takes_the_place_of_the_games_own() {
    let best = |game_and_player: &str| {
        let line = format!("analyse --csv {game_and_player}");
        let row = rows(&output(&mut own(&Sandbox::new(), &line))).remove(0);
        ["value", "turn", "nodes"].map(|column| row[column].clone())
    };
    assert_eq!(best("connect4 --player fragile,depth=5"), best("connect4 --player depth=5"));
    // Both steps of the first turn can take a piece from home.
    assert_eq!(best("linja --player eager,depth=1")[0], "2");
}
