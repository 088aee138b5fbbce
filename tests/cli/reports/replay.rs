//! `show`, and the games that the page holds. `scripts/check-replay.sh` tests them in a browser.

use serde_json::Value;

use super::assert_says;
use super::made::Made;
use crate::support::{output, refusal};

/// One Linja game, in which blue runs out of time.
fn forfeited() -> Made {
    let mut made = Made::new("linja", &["Ann", "Bob"], "tournament", "iterations = 1");
    made.games +=
        "7,linja,1,Ann,Bob,61111110/01111116/r,first,7,6,time,3,,,,,,,ab-df hg-hf ab-cf\n";
    made.turns +=
        "7,2,Bob,hg-hf,,,,,1500,,,engine,\n7,1,Ann,ab-df,-1.25,4,12345,1,2.5,,,search,3\n";
    made
}

fn games_in_page(made: &Made) -> serde_json::Map<String, Value> {
    let page = made.read("report.html");
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn show_prints_each_turn_with_what_is_known_of_it() {
    let made = forfeited();
    made.report();
    let text = output(&mut made.sandbox.plybench(&["show", "out", "7"]));
    assert_says(&text, "Linja, game 7: Ann (red) against Bob (blue)");
    assert_says(&text, "Ann (red) wins after 3 turns (time).");
    assert_says(
        &text,
        "Value Time Nodes Regret Depth Source 1 red ab-df 8–6 -1.25 2.50 ms 12,345 3 4",
    );
    assert_says(&text, "2 blue hg-hf 8–6 – 1.50 s – – – engine 3 red ab-cf 10–6 – –");
    assert_says(&text, "Position: 43001310/01111224/b");

    let text = output(&mut made.sandbox.plybench(&["show", "out", "7", "--turn", "1"]));
    assert_says(&text, "h o o o o o o g x o f x x o e x o d o c x o b x x o a x x x x x Position");
}

#[test]
fn show_draws_connect6_by_column_then_row() {
    let mut made = Made::new("connect6", &["Ann", "Bob"], "tournament", "iterations = 1");
    made.games += "1,connect6,1,Ann,Bob,CA,second,0,1,crash,1,,,,,,,ABSB\n";
    made.report();
    let text = output(&mut made.sandbox.plybench(&["show", "out", "1"]));
    assert_says(&text, "1 white ABSB");
    assert_says(&text, &format!("S A . . x{} B o{} o C", " .".repeat(16), " .".repeat(17)));
}

#[test]
fn show_names_what_it_cannot_find_or_replay() {
    let mut made = forfeited();
    made.report();
    let show =
        |made: &Made, words: &[&str]| refusal(made.sandbox.plybench(&["show", "out"]).args(words));
    assert_says(&show(&made, &["8"]), "no game 8; its `game_id`s run from 7 to 7");
    assert_says(&show(&made, &["7", "--turn", "4"]), "game 7 has 3 turns");

    made.games = made.games.replace("hg-hf", "hg-ha");
    assert_says(&made.report(), "cannot be replayed");
    assert!(games_in_page(&made).is_empty());
    assert_says(&show(&made, &["7"]), "game 7 cannot be replayed: turn 2: step 2 may be");
}

#[test]
fn the_page_holds_the_first_games_in_whatever_order_the_rows_are() {
    let mut made = Made::of_pairs([40, 40, 40, 40, 40], "");
    let (header, rows) = made.games.split_once('\n').unwrap();
    let lines = [header].into_iter().chain(rows.lines().rev());
    made.games = lines.map(|line| format!("{line}\n")).collect();
    made.report();
    let mut ids: Vec<u64> = games_in_page(&made).keys().map(|id| id.parse().unwrap()).collect();
    ids.sort_unstable();
    assert_eq!(ids, (1..=250).collect::<Vec<_>>());
    assert_says(&made.read("report.html"), "the first 250 of 400 games");
    assert!(!made.read("charts/connect6-scores.svg").contains("href"));
}
