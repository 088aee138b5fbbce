//! The formats with rounds: Swiss and knockout.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::runs::{
    assert_same_rows, assert_says, column, distinct, edit, messages, run, sandbox_with,
};
use crate::support::{BINARY, Row, Sandbox, output, refusal};

/// Five random players of Linja, who are often level after a pair.
fn random_players(keys: &str) -> Sandbox {
    let player = |name| format!("[[player]]\nname = '{name}'\nstyle = 'random'\n");
    let players = ["A", "B", "C", "D", "E"].map(player).concat();
    sandbox_with(&format!("{players}[tournament]\ngames = 'linja'\niterations = 1\n{keys}\n"))
}

/// Engines called A, B and so on, which run `higher.sh` with these arguments.
fn engines(arguments: &[&str], keys: &str) -> Sandbox {
    let player = |(name, arguments)| {
        format!("[[player]]\nname = '{name}'\ncommand = 'sh higher.sh {arguments}'\n")
    };
    let players: String = ('A'..).zip(arguments).map(player).collect();
    let sandbox = sandbox_with(&format!(
        "[[game]]\nname = 'higher'\n{players}[tournament]\nopenings = 'numbers.txt'\n{keys}\n"
    ));
    sandbox.write("higher.sh", include_str!("higher.sh"));
    sandbox.write("numbers.txt", (1..=99).map(|number| format!("{number}\n")).collect::<String>());
    sandbox
}

/// The answer that a run prints, on one line.
fn answer(sandbox: &Sandbox) -> String {
    output(&mut run(sandbox, "out", &[])).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each pair of games as its round and its players, such as `1AB`.
fn pairs(games: &[Row]) -> Vec<String> {
    let pair = |two: &[Row]| {
        for (own, partners) in [("first", "second"), ("second", "first"), ("opening", "opening")] {
            assert_eq!(two[0][own], two[1][partners]);
        }
        let players = BTreeSet::from([two[0]["first"].as_str(), &two[0]["second"]]);
        two[0]["round"].clone() + &players.into_iter().collect::<String>()
    };
    games.chunks(2).map(pair).collect()
}

/// Leaves in `out` what a crash could have left of the finished run in `whole`.
fn crashed(sandbox: &Sandbox, keeps: impl Fn(&str, u64) -> bool) {
    sandbox.write("out/run.toml", sandbox.read("whole/run.toml"));
    edit(sandbox, "out/run.toml", "finished = true", "finished = false");
    for file in ["games.csv", "turns.csv"] {
        let text = sandbox.read(&format!("whole/{file}"));
        let is_kept = |line: &&str| {
            line.split(',').next().unwrap().parse().map_or(true, |id| keeps(file, id))
        };
        let kept: String = text.split_inclusive('\n').filter(is_kept).collect();
        sandbox.write(&format!("out/{file}"), kept);
    }
}

#[test]
fn a_swiss_ranks_by_its_score_and_a_bye_is_no_game() {
    let sandbox =
        engines(&["1", "2", "3", "4", "5"], "format = 'swiss'\nrounds = 3\niterations = 2");
    assert_says(&answer(&sandbox), &["E wins the Swiss", "do not show that it is the strongest"]);
    let games = sandbox.rows("out/games.csv");
    assert_eq!(distinct(&games, "round"), ["1", "2", "3"].into());
    assert_eq!((games.len(), distinct(&games, "opening").len()), (24, 6));
    let met: BTreeSet<String> = pairs(&games).iter().map(|pair| pair[1..].into()).collect();
    assert_eq!(met.len(), 6);

    let standings = sandbox.rows("out/standings.csv");
    let number = |row: &Row, key: &str| row[key].parse::<f64>().unwrap();
    for row in &standings {
        let byes = number(row, "byes");
        assert!(byes <= 1.0);
        assert_eq!(number(row, "played"), 4.0 * (3.0 - byes));
        assert_eq!(number(row, "swiss_score"), number(row, "points") + 4.0 * byes);
        let has_met = |other: &&Row| {
            let [own, other] = [row, other].map(|row| row["player"].as_str());
            met.contains(&(own.min(other).to_owned() + own.max(other)))
        };
        let opponents = standings.iter().filter(has_met).map(|other| number(other, "swiss_score"));
        assert_eq!(number(row, "buchholz"), opponents.sum::<f64>());
        let key = |row: &Row| [number(row, "swiss_score"), number(row, "buchholz")];
        let above = standings.iter().filter(|other| key(other) > key(row)).count();
        assert_eq!(row["rank"], (above + 1).to_string());
    }
}

#[test]
fn a_player_who_had_only_a_bye_is_in_the_standings() {
    let sandbox = engines(&["1", "2", "3"], "format = 'swiss'\nrounds = 1");
    assert!(!answer(&sandbox).contains("NaN"));
    let standings = sandbox.rows("out/standings.csv");
    assert_eq!((standings.len(), distinct(&standings, "played")), (3, ["0", "6"].into()));
}

#[test]
fn a_knockout_seeds_its_byes_and_gives_a_level_match_to_the_better_seed() {
    let sandbox = engines(&["3", "2", "2", "1", "4"], "format = 'knockout'\niterations = 2");
    let said = answer(&sandbox);
    assert_says(&said, &["E wins the knockout, but", "won by the better seed: B against C"]);
    assert!(!said.contains("planned"), "{said}");
    let expected = "1DE 1DE 2AE 2BC 2AE 2BC ".to_owned() + &"2BC ".repeat(10) + "3BE 3BE";
    assert_eq!(pairs(&sandbox.rows("out/games.csv")).join(" "), expected);
    let standings = sandbox.rows("out/standings.csv");
    assert_eq!(column(&standings, "player")[..2], ["E", "B"]);
    assert_eq!(column(&standings, "rank"), ["1", "2", "3", "3", "5"]);
    assert_eq!(column(&standings, "out_in_round"), ["", "3", "2", "2", "1"]);
    assert_says(&sandbox.read("out/charts/higher-bracket.svg"), &["Final", "12–12*", "4–0"]);
}

#[test]
fn a_win_that_rests_on_disputes_is_not_taken_at_its_word() {
    for format in ["knockout", "swiss"] {
        let keys = format!("format = '{format}'\niterations = 1");
        let sandbox = engines(&["1 liar", "2"], &keys);
        let said = answer(&sandbox);
        assert!(!said.contains("strongest"), "{said}");
        assert_says(&said, &["disputed", "without a result may have decided"]);
    }
}

#[test]
fn enough_games_show_that_the_winner_is_the_strongest() {
    let sandbox = engines(&["1", "2"], "format = 'knockout'\niterations = 12");
    assert_says(&answer(&sandbox), &["B wins the knockout, and is the strongest"]);
}

#[test]
fn the_rows_are_the_same_under_any_jobs_and_after_a_kill() {
    for format in ["swiss", "knockout"] {
        let sandbox = random_players(&format!("format = '{format}'"));
        edit(&sandbox, "c.toml", "'linja'", "['linja', 'connect6']");
        output(&mut run(&sandbox, "whole", &["--jobs", "1"]));

        let mut command = Command::new(BINARY);
        command.args(["run", "c.toml", "--out", "out", "-j", "5"]).current_dir(sandbox.path(""));
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let text = || fs::read_to_string(sandbox.path("out/games.csv")).unwrap_or_default();
        while text().lines().count() <= 6 && process.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        let _ = process.kill();
        process.wait().unwrap();
        output(&mut run(&sandbox, "out", &["--jobs", "7"]));
        assert_same_rows(&sandbox, ["whole", "out"]);
    }
}

#[test]
fn games_that_were_paired_from_a_lost_result_are_played_again() {
    let sandbox = random_players("format = 'swiss'\nrounds = 3");
    output(&mut run(&sandbox, "whole", &[]));
    crashed(&sandbox, |_, id| id <= 4 || id == 7);
    assert_says(&output(&mut sandbox.plybench(&["report", "out"])), &["in round 2 of 3", "5 of"]);
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["Resuming after 5 games"]);
    assert_same_rows(&sandbox, ["whole", "out"]);

    let lacks_turns = |file: &str, id| (file, id) != ("turns.csv", 6);
    crashed(&sandbox, lacks_turns);
    assert_says(&messages(&mut run(&sandbox, "out", &[])), &["Resuming after 7 games"]);
    assert_same_rows(&sandbox, ["whole", "out"]);

    crashed(&sandbox, |_, id| id != 2);
    edit(&sandbox, "out/run.toml", "finished = false", "finished = true");
    assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["game 5 was paired from"]);
    crashed(&sandbox, |_, _| true);
    edit(&sandbox, "out/games.csv", "\n5,linja,2,", "\n5,linja,1,");
    for mut command in [run(&sandbox, "out", &[]), sandbox.plybench(&["report", "out"])] {
        assert_says(&refusal(&mut command), &["games.csv: game 5 is not the game"]);
    }
}

#[test]
fn a_swiss_takes_more_rounds_but_no_other_change() {
    let sandbox = random_players("format = 'swiss'\nrounds = 2");
    output(&mut run(&sandbox, "out", &[]));
    edit(&sandbox, "c.toml", "rounds = 2", "rounds = 6");
    assert_says(&answer(&sandbox), &["Played again"]);
    output(&mut run(&sandbox, "whole", &[]));
    assert_same_rows(&sandbox, ["whole", "out"]);

    edit(&sandbox, "c.toml", "iterations = 1", "iterations = 2");
    assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["`tournament.iterations` is 2"]);
    edit(&sandbox, "c.toml", "iterations = 2", "iterations = 1");
    edit(&sandbox, "c.toml", "'E'", "'F'");
    assert!(!refusal(&mut run(&sandbox, "out", &[])).contains("--amend"));
    let refused = refusal(&mut run(&sandbox, "out", &["--amend"]));
    assert_says(&refused, &["--amend cannot be used", "results decide who meets whom"]);
}

#[test]
fn what_cannot_apply_is_refused_with_the_reason() {
    for format in ["swiss", "knockout"] {
        for (keys, flags, reason) in [
            ("sprt = {}", &[][..], "a match of its own"),
            ("self_play = true", &[], "one opponent in each round"),
            ("swap_colours = false", &[], "only in pairs"),
            ("relearn_every = 2", &[], "only one match"),
            ("challengers = 2", &[], "only to `format = \"gauntlet\"`"),
            ("players = ['A']", &[], "needs two players"),
            ("rounds = 0", &[], "`rounds`"),
            ("", &["--shard", "1/2"], "all the earlier results"),
            ("", &["--amend"], "results decide who meets whom"),
        ] {
            let sandbox = random_players(&format!("format = '{format}'\n{keys}"));
            assert_says(&refusal(&mut run(&sandbox, "out", flags)), &[reason]);
            assert!(!sandbox.path("out").exists());
        }
    }
    let sandbox = random_players("format = 'knockout'\nrounds = 2");
    assert_says(&refusal(&mut run(&sandbox, "out", &[])), &["only to `format = \"swiss\"`"]);
}

#[test]
fn broken_players_lose_by_forfeit_and_stop_nobody() {
    // An engine that is given no number names no turn.
    for (format, winner) in [("swiss", "D wins the Swiss"), ("knockout", "D wins the knockout")] {
        let sandbox = engines(&["", "1", "", "2"], &format!("format = '{format}'\niterations = 1"));
        assert_says(&answer(&sandbox), &[winner, "forfeit"]);
        let standings = sandbox.rows("out/standings.csv");
        assert_eq!(column(&standings, "player")[..2], ["D", "B"]);
        assert_eq!(column(&standings, "forfeits")[..2], ["0", "0"]);
    }
}
