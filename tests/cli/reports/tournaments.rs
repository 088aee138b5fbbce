//! Standings, pairings and findings.

use super::made::Made;
use super::stats::figures;
use super::{assert_figures, assert_says};
use crate::support::refusal;

#[test]
fn a_pairing_has_the_figures_of_its_pair_counts() {
    let made = Made::of_pairs([34, 54, 63, 64, 75], "");
    assert_says(&made.report(), "Ann is ahead of Bob");
    let [pairing] = &made.rows("pairings.csv")[..] else { panic!("one row for two players") };
    assert_figures(
        pairing,
        &[("player", "Ann"), ("wins", "277"), ("draws", "118"), ("losses", "185")],
    );
    assert_figures(
        pairing,
        &[("pairs", "290"), ("duplicates", "0"), ("lost_lost", "34"), ("won_won", "75")],
    );
    assert_figures(
        pairing,
        &[("elo", "55.58"), ("elo_error", "27.65"), ("nelo", "57.94"), ("verdict", "")],
    );
    let standings = made.rows("standings.csv");
    assert_figures(
        &standings[0],
        &[("player", "Ann"), ("points", "336"), ("elo", "27.8"), ("elo_error", "13.9")],
    );
    assert_figures(&standings[1], &[("player", "Bob"), ("played", "580"), ("elo", "-27.8")]);
}

#[test]
fn what_was_not_measured_is_empty_and_has_no_chart() {
    let made = Made::of_pairs([1, 1, 1, 1, 1], "");
    made.report();
    let columns = ["mean_turn_ms", "nodes_per_second", "cpu_percent", "mean_regret"];
    assert_figures(&made.rows("standings.csv")[0], &columns.map(|column| (column, "")));
    assert!(made.has("charts/connect6-standings.png") && !made.has("charts/connect6-nodes.svg"));
    assert!(!made.has("speedup.csv"));
}

#[test]
fn duplicates_add_no_certainty() {
    let mut made = Made::new("linja", &["Ann", "Bob"], "tournament", "iterations = 60");
    // Linja openings here recur every six iterations.
    (1..=60).for_each(|iteration| {
        made.pair(iteration, ["Ann", "Bob"], [4, 4, 1][iteration as usize % 3])
    });
    let text = made.report();
    assert_says(&text, "108 Linja games repeated earlier ones");
    assert_says(&text, "too few games to tell");
    let pairing = &made.rows("pairings.csv")[0];
    assert_figures(pairing, &[("wins", "80"), ("pairs", "6"), ("duplicates", "54")]);
    assert_eq!(pairing["nelo_error"], figures("--pairs 0,2,0,0,4")["nelo_error"]);
}

#[test]
fn a_gauntlet_is_rated_through_its_first_player() {
    let keys = "iterations = 40\nformat = \"gauntlet\"";
    let mut made =
        Made::new("connect6", &["Hero", "Strong", "Weak", "Hopeless"], "tournament", keys);
    for iteration in 1..=40 {
        for (opponent, half_points) in [("Strong", 1), ("Weak", 3), ("Hopeless", 4)] {
            made.pair(iteration, ["Hero", opponent], half_points);
        }
    }
    made.report();
    let [strong, hero, weak, hopeless] = &made.rows("standings.csv")[..] else { panic!() };
    assert_figures(strong, &[("player", "Strong"), ("points", "60"), ("elo", "190.85")]);
    assert_figures(hero, &[("player", "Hero"), ("points", "160"), ("elo", "0")]);
    assert_figures(weak, &[("elo", "-190.85")]);
    assert_figures(hopeless, &[("elo", ""), ("elo_error", ""), ("elo_low", "")]);
    assert!(hopeless["elo_high"].parse::<f64>().unwrap() < -300.0);
}

#[test]
fn the_sequential_test_has_its_verdict_and_its_path() {
    let mut made = Made::of_pairs([1, 2, 3, 4, 5], "sprt = { elo0 = 0, elo1 = 20 }");
    let text = made.report();
    assert_says(&text, "too few games to tell. - Ann has 66.7% of the points in 30 games, +120 ");
    assert_says(&text, "The sequential test is undecided");
    let llr = &figures("--pairs 1,2,3,4,5 --sprt 0,20")["llr"];
    assert_figures(&made.rows("pairings.csv")[0], &[("llr", llr), ("verdict", "undecided")]);
    assert_says(&made.read("charts/connect6-llr.svg"), "Accept H1 at 2.94");

    // Pairs beyond one that an interrupted run lacks are not yet in the test.
    made.manifest = made.manifest.replace("finished = true", "finished = false");
    made.games = made
        .games
        .lines()
        .filter(|row| !row.starts_with("8,"))
        .map(|row| format!("{row}\n"))
        .collect();
    let text = made.report();
    assert_says(&text, "This run is not finished: games.csv has 29 of the 30 games planned");
    assert_says(&text, "leave out 1 Connect6 game whose partner");
    assert_eq!(
        made.rows("pairings.csv")[0]["llr"],
        figures("--pairs 1,2,0,0,0 --sprt 0,20")["llr"]
    );
}

#[test]
fn totals_are_ratios_of_sums_over_committed_games_against_others() {
    let mut made =
        Made::new("linja", &["Ann", "Bob"], "tournament", "iterations = 1\nself_play = true");
    let start = "61111110/01111116/r";
    made.games += &format!(
        "1,linja,1,Ann,Ann,{start},first,9,8,normal,1,,,,,,,ab-df\n\
         2,linja,1,Ann,Bob,{start},first,51,37,normal,2,,,,,,,ab-df hg-hf\n\
         3,linja,1,Bob,Ann,{start},second,40,45,normal,2,,,,,,,ab-ac gf-ec\n"
    );
    made.turns += "1,1,Ann,x,,,7,1,500,500,50,search,\n\
        2,1,Ann,x,,,1000,1,10,10,50,search,\n2,2,Bob,x,,,,1,8,4,25,engine,2\n\
        3,1,Bob,x,,,,1,4,2,25,engine,1\n3,2,Ann,x,,,9000,1,30,6,10,search,\n\
        4,1,Bob,x,,,1,1,999,999,50,search,\n";
    made.report();
    let [ann, bob] = &made.rows("standings.csv")[..] else { panic!() };
    assert_figures(ann, &[("played", "2"), ("mean_score", "48"), ("mean_turn_ms", "20")]);
    assert_figures(
        ann,
        &[("nodes_per_second", "250000"), ("cpu_percent", "20"), ("style_measure", "2.75")],
    );
    assert_figures(
        bob,
        &[
            ("mean_turn_ms", "6"),
            ("nodes_per_second", ""),
            ("mean_regret", "1.5"),
            ("style_measure", "1"),
        ],
    );
    let matrix = made.read("charts/linja-scores.svg");
    let cells: Vec<&str> =
        matrix.lines().filter(|line| line.contains('/') && !line.contains('<')).collect();
    assert_eq!(cells, ["8/9", "45/40", "37/51"], "rows are the second player, columns the first");
}

#[test]
fn the_linja_papers_order_is_reported_as_it_falls() {
    let mut made = Made::new("linja", &["Alex", "Drake", "Kira"], "tournament", "iterations = 6");
    for iteration in 1..=6 {
        made.pair(iteration, ["Alex", "Drake"], 2);
        made.pair(iteration, ["Alex", "Kira"], 4);
        made.pair(iteration, ["Drake", "Kira"], 4);
    }
    let text = made.report();
    assert_says(&text, "Here the points give Alex (18) = Drake (18) > Kira (0)");
    assert_says(
        &text,
        "support Drake > Kira; they contradict Kira > Alex; they are too few to test Drake > Alex",
    );
}

#[test]
fn a_folder_with_no_games_yet_has_a_report() {
    let mut made = Made::new("linja", &["Ann", "Bob"], "tournament", "iterations = 2");
    made.manifest = made.manifest.replace("finished = true", "finished = false");
    assert_says(&made.report(), "0 of the 4 games planned");
    assert_says(&made.read("report.html"), "no results yet");
}

#[test]
fn rows_that_contradict_each_other_are_refused_and_nothing_is_written() {
    let cases = [
        ("\n2,connect6", "\n1,connect6", "game 1 has two rows"),
        ("\"Bob\",\"Ann\"", "\"Bop\",\"Ann\"", "run.toml enters no player `Bop`"),
        ("first,1,0", "frist,1,0", "games.csv:2"),
    ];
    for (from, to, cause) in cases {
        let mut made = Made::of_pairs([0, 0, 0, 0, 1], "");
        made.games = made.games.replace(from, to);
        assert_says(&refusal(&mut made.command()), cause);
        assert!(!made.has("standings.csv") && !made.has("charts"));
    }
}

#[test]
fn redrawing_removes_its_own_stale_charts_and_no_other_file() {
    let test = "sprt = { elo0 = 0, elo1 = 20 }";
    let mut made = Made::of_pairs([1, 0, 1, 0, 1], test);
    made.report();
    assert!(made.has("charts/connect6-llr.png"));
    made.manifest = made.manifest.replace(test, "");
    made.sandbox.write("out/charts/mine.png", "the user's");
    made.report();
    assert!(!made.has("charts/connect6-llr.png") && made.has("charts/mine.png"));
}

#[test]
fn a_match_with_fixed_colours_says_that_its_elo_is_mixed() {
    let keys = "iterations = 2\nswap_colours = false";
    let mut made = Made::new("connect6", &["Ann", "Bob"], "tournament", keys);
    (1..=2).for_each(|iteration| made.game(iteration, ["Ann", "Bob"], 2));
    assert_says(&made.report(), "one choice of colours only");
    made.game(3, ["Bob", "Ann"], 2);
    assert!(!made.report().contains("choice of colours"));
}

#[test]
fn game_times_are_by_ai_whichever_colour_the_person_had() {
    let mut made = Made::new("linja", &["human", "Alex", "Kira"], "tournament", "iterations = 1");
    let games = [
        ("human,Alex", "normal", "500000,2000"),
        ("Alex,human", "normal", "4000,300000"),
        ("Alex,human", "resigned", "1000,2000"),
        ("human,Alex", "time", "9000,"),
        ("Kira,Alex", "normal", "1000,1000"),
    ];
    for (id, (seats, end, times)) in (1..).zip(games) {
        made.games += &format!("{id},linja,1,{seats},start,first,6,6,{end},0,,,{times},,,\n");
    }
    made.report();
    assert!(!made.has("charts/linja-game-times.svg"), "no turn shows a person yet");

    made.turns += "1,1,human,ab-df,,,,,500000,,,human,\n";
    assert_says(&made.report(), "took 403 s against Alex. That leaves out 2 games not played");
    let chart = made.read("charts/linja-game-times.svg");
    for words in ["403 s (2 games)", "> 400 <", "Alex, unfinished", "6.00 s (2 games)"] {
        assert_says(&chart, words);
    }
    assert!(!chart.contains("Kira"));
}
