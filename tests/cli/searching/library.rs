//! Searching and reading results from Rust.

use plybench::{App, Connect6, Game, Linja, Outcome, Side};

use crate::support::{Sandbox, output, plybench, rows};

#[test]
fn a_searcher_finds_what_analyse_prints() {
    let spec = "drake,depth=3";
    let printed = output(&mut plybench(&["analyse", "linja", "--csv", "--player", spec]));
    let printed = rows(&printed).remove(0);
    let mut searcher = App::new().searcher::<Linja>(spec).unwrap();
    let mut position = Linja::start();
    for _ in 0..2 {
        let found = searcher.search(&position).unwrap();
        assert_eq!(Some(found.turn), position.parse_turn(&printed["turn"]));
        assert_eq!(found.value.to_string(), printed["value"]);
        assert_eq!((found.depth, found.nodes.to_string()), (3, printed["nodes"].clone()));
    }
    let line = searcher.search(&position).unwrap().line;
    assert_eq!(line.len(), 3);
    for (turn, text) in line.into_iter().zip(printed["line"].split(' ')) {
        assert_eq!(Some(turn), position.parse_turn(text));
        position.play(turn);
    }
}

#[test]
fn each_app_searches_with_its_own_code() {
    let searcher = |worth: i32| {
        let app = App::new().evaluation("flat", move |_: &Linja| worth);
        app.searcher::<Linja>("flat,depth=2").unwrap()
    };
    App::new().searcher::<Linja>("depth=1").unwrap();
    let values = [searcher(100), searcher(300)]
        .map(|mut searcher| searcher.search(&Linja::start()).unwrap().value);
    assert_eq!(values, [1.0, 3.0]);
    let refusal = App::new().searcher::<Linja>("random").err().unwrap();
    assert_eq!(refusal.to_string(), "`random` is not one of plybench's searches");
}

#[test]
fn stored_games_are_read_as_positions_without_the_forfeits() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.toml",
        "player = [{ name = 'Alex', depth = 1 }, { name = 'Random' }]\n\
         [tournament]\ngames = 'linja'\niterations = 1",
    );
    output(&mut sandbox.plybench(&["run", "c.toml", "--quiet", "--out", "out"]));
    let read = || {
        let games = App::new().read_games::<Linja>(sandbox.path("out")).unwrap();
        games.collect::<Result<Vec<_>, _>>().unwrap()
    };
    let stored = sandbox.rows("out/games.csv");
    assert_eq!(read().len(), 2);
    for (game, row) in read().into_iter().zip(&stored) {
        assert_eq!(game.players, [&*row["first"], &*row["second"]]);
        assert_eq!(game.turns.len().to_string(), row["turns"]);
        let outcome = match &*row["result"] {
            "first" => Outcome::Win(Side::First),
            "second" => Outcome::Win(Side::Second),
            _ => Outcome::Draw,
        };
        assert_eq!((game.outcome, game.end.outcome()), (outcome, Some(outcome)));
        let mut position = Linja::parse_position(&row["opening"]).unwrap();
        for (before, turn) in game.turns {
            assert_eq!(before.position_text(), position.position_text());
            position.play(turn);
        }
        assert!(App::new().searcher::<Linja>("depth=1").unwrap().search(&position).is_err());
    }

    sandbox.write("out/games.csv", sandbox.read("out/games.csv").replacen(",normal,", ",time,", 1));
    assert_eq!(read().iter().map(|game| game.id).collect::<Vec<_>>(), [2]);
    let refusal = App::new().read_games::<Connect6>(sandbox.path("out")).err().unwrap();
    assert!(refusal.to_string().ends_with("holds no game of connect6"));
}
