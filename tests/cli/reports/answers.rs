//! What the terminal and the top of the page say.

use super::made::Made;
use super::names::round_robin;
use super::scaling::experiment;
use super::{assert_figures, assert_says};
use crate::support::{Sandbox, output};

/// Ann, Bob and Cy. Each pairing's half points for its first player recur in every iteration.
fn three_players(iterations: u32, half_points: [[u32; 2]; 3]) -> Made {
    let keys = format!("iterations = {iterations}");
    let mut made = Made::new("connect6", &["Ann", "Bob", "Cy"], "tournament", &keys);
    for iteration in 1..=iterations {
        for (players, worth) in
            [["Ann", "Bob"], ["Ann", "Cy"], ["Bob", "Cy"]].iter().zip(half_points)
        {
            made.pair(iteration, *players, worth[iteration as usize / 2 % 2]);
        }
    }
    made
}

#[test]
fn the_first_line_says_who_is_ahead_and_how_surely() {
    let cases = [
        (20, [[4, 3], [4, 2], [2, 1]], "Ann is the strongest, with 95%"),
        (2, [[4, 3], [4, 2], [2, 1]], "Ann is first, but its lead over Cy and Bob may be luck."),
        (20, [[1, 1], [4, 4], [1, 2]], "Ann is first, but loses head to head to Bob."),
        (20, [[1, 3], [4, 3], [4, 3]], "Ann and Bob share first place."),
    ];
    for (iterations, half_points, headline) in cases {
        let made = three_players(iterations, half_points);
        let text = made.brief();
        assert_says(text.lines().next().unwrap(), headline);
        assert!(text.ends_with("Report: out/report.html\n") && !text.contains("nElo"), "{text}");
        assert_says(&made.read("report.html"), headline);
    }
}

#[test]
fn an_open_order_further_down_does_not_take_back_the_headline() {
    let text = three_players(20, [[4, 3], [4, 3], [1, 3]]).brief();
    assert_says(&text, "Ann is the strongest");
    assert_says(&text, "Further down, the order of");
    assert!(!text.contains("too few"), "{text}");
}

#[test]
fn tied_players_share_a_rank() {
    let made = three_players(4, [[1, 3], [4, 3], [4, 3]]);
    made.brief();
    for (row, rank) in made.rows("standings.csv").iter().zip(["1", "1", "3"]) {
        assert_figures(row, &[("rank", rank)]);
    }
}

#[test]
fn a_bound_that_says_nothing_is_not_printed() {
    let made = Made::of_pairs([0, 0, 0, 0, 1], "");
    for text in [made.report(), made.read("report.html")] {
        assert_says(&text, "100.0% of the points in 2 games.");
        assert!(!["≥ -", "≥ −", "≤ +"].iter().any(|bound| text.contains(bound)), "{text:.3000}");
    }
}

#[test]
fn the_terminal_gets_one_screen_and_the_cautions() {
    let names: Vec<String> =
        (1..=45).map(|number| format!("{number}{}", " x".repeat(60))).collect();
    let mut made = round_robin(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let warnings: Vec<String> = (10..70).map(|number| format!("warning {number}")).collect();
    made.manifest = format!("warnings = {warnings:?}\n{}", made.manifest);
    let text = made.brief();
    assert!(text.lines().count() <= 43, "{text}");
    assert_says(&text, "Warning 15. The report has 54 more cautions.");
}

#[test]
fn forfeits_are_given_by_player_and_cause() {
    let mut made = Made::of_pairs([2, 0, 0, 0, 1], "");
    for cause in ["time", "crash", "time", "resigned", "illegal"] {
        made.games = made.games.replacen("normal", cause, 1);
    }
    let text = made.report();
    assert_says(&text, "4 Connect6 games ended in a forfeit");
    assert_says(&text, "Ann (2 on time and 1 by crashing) and Bob (1 illegal turn)");
    assert_says(&text, "Player time illegal crash Total Ann 2 0 1 3 Bob 0 1 0 1");
}

#[test]
fn a_game_with_no_result_is_a_caution_and_is_not_missing() {
    let mut made = Made::of_pairs([0, 0, 0, 0, 2], "");
    made.games = made.games.replacen("first,1,0,normal", "none,0,0,disputed", 1);
    let text = made.brief();
    assert_says(&text, "1 Connect6 game ended as \"disputed\"");
    assert!(!text.contains("planned"), "{text}");
}

#[test]
fn four_cores_stand_beside_the_paper_and_simulated_ones_are_marked() {
    let mut made = experiment("threads = [4]\nsimulate = [4]");
    made.timed("Ann,pvs,3,serial,1", "AA", (1000, 100), &[100.0]);
    made.timed("Ann,pvs,3,ybw,4", "AA", (1000, 50), &[40.0]);
    made.sandbox.write(
        "out/scaling-simulated.csv",
        "game,player,search,depth,parallel,cores,position,turn,value,nodes,simulated_ms,busy_percent\n\
         connect6,Ann,pvs,3,serial,1,AA,AABB,7,1000,90,100\n\
         connect6,Ann,pvs,3,ybw,4,AA,AABB,7,1000,30,100\n",
    );
    let text = made.brief();
    assert_says(
        &text,
        "found 3.53× on 4 cores. On 4 simulated cores, this run gives 3.00× for ybw",
    );
    assert!(!text.contains("real cores"), "{text}");

    made.manifest = made.manifest.replace("cores = 2", "cores = 16");
    assert_says(&made.brief(), "On 4 real cores, this run gives 2.50× for ybw");
}

#[test]
fn a_paper_appears_only_where_the_run_tests_it_and_it_is_wanted() {
    let mut made = Made::of_pairs([1, 0, 1, 0, 1], "");
    assert!(!made.brief().contains("paper") && !made.read("report.html").contains("Cao"));
    made.manifest += "[config.report]\npapers = true\n";
    assert_says(&made.brief(), "3.53× on 4 cores, at 99.0% CPU. This run does not test that.");

    let mut made = experiment("threads = [4]");
    made.timed("Ann,pvs,3,serial,1", "AA", (1000, 100), &[100.0]);
    made.timed("Ann,pvs,3,ybw,4", "AA", (1000, 100), &[50.0]);
    assert_says(&made.brief(), "The Connect6 paper found");
    assert_says(&made.read("charts/connect6-speedup.svg"), "3.53× on 4 cores");
    let text = output(made.command().arg("--no-papers"));
    assert!(!text.contains("3.53") && !made.read("report.html").contains("3.53"));
    assert!(!made.has("tables/connect6-paper.tex"));
}

#[test]
fn a_note_on_method_is_in_the_page_once() {
    let mut made = Made::of_pairs([1, 0, 1, 0, 1], "");
    made.manifest = made.manifest.replace("[\"connect6\"]", "[\"connect6\", \"linja\"]");
    made.game = "linja";
    made.pair(1, ["Ann", "Bob"], 3);
    made.brief();
    let page = made.read("report.html");
    assert_says(&page, "Linja pairings");
    assert_eq!(page.matches("<p>Every figure of a pairing").count(), 1);
}

#[test]
fn a_lopsided_interval_is_given_by_its_ends() {
    // Padded, the score is 0.753 ± 0.207.
    assert_says(&Made::of_pairs([0, 0, 3, 0, 7], "").brief(), "+301 (+32 to +551) Elo.");
}

#[test]
fn only_a_match_at_a_fixed_depth_is_set_beside_the_papers_speed_up() {
    for (limit, is_compared) in [
        ("depth = 2", true),
        ("nodes = 500", false),
        ("movetime = '1ms', time_margin = '1h'", false),
    ] {
        let sandbox = Sandbox::new();
        let config = format!(
            "defaults = {{ {limit} }}\nplayer = [{{ name = 'A' }}, {{ name = 'B', threads = 2 }}]\n\
             tournament = {{ games = 'connect6', iterations = 1 }}\nreport.papers = true"
        );
        sandbox.write("c.toml", config);
        let printed = output(&mut sandbox.plybench(&["run", "c.toml", "--quiet"]));
        assert_eq!(printed.contains("This run's match"), is_compared, "{printed}");
    }
}
