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

/// The id of each game in the page, with its players, result and termination.
fn games_in_page(made: &Made) -> Vec<(u64, String)> {
    let page = made.read("report.html");
    let (_, data) = page.split_once(r#"id="replay-data" type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    let word = |place: &Value| data["words"][place.as_u64().unwrap() as usize].as_str().unwrap();
    let listed = |game: &Value| {
        let words = [0, 1, 2, 3].map(|index| word(&game[4][index]));
        (game[0].as_u64().unwrap(), words.join(" "))
    };
    data["games"].as_array().unwrap().iter().map(listed).collect()
}

#[test]
fn show_prints_each_turn_with_what_is_known_of_it() {
    let made = forfeited();
    made.report();
    let text = output(&mut made.sandbox.plybench(&["show", "out", "7"]));
    assert_says(&text, "Linja, game 7: Ann (red) against Bob (blue)");
    assert_says(&text, "Ann (red) wins after 3 turns. Bob (blue) forfeited on time.");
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
    assert_eq!(games_in_page(&made), [(7, "Ann Bob first time".into())]);
    assert_says(&show(&made, &["7"]), "game 7 cannot be replayed: turn 2: step 2 may be");
}

#[test]
fn show_marks_the_winning_six_and_no_other_stone() {
    let mut made = Made::new("connect6", &["Ann", "Bob"], "tournament", "iterations = 1");
    made.games += "1,connect6,1,Ann,Bob,AA,second,0,1,normal,5,,,,,,,BACB SSQS DCED SQQQ FEGF\n";
    made.report();
    let show = |turn| output(&mut made.sandbox.plybench(&["show", "out", "1", "--turn", turn]));
    let marked = |text: String| -> Vec<String> {
        let rows = text.split_once("After turn").unwrap().1.lines().skip(2).take(19);
        let in_row = |row: &str| -> Vec<String> {
            let (label, points) = row.trim().split_once(' ').unwrap();
            let points =
                points.split_whitespace().zip('A'..).filter(|(point, _)| "XO*".contains(point));
            points.map(|(_, column)| format!("{column}{label}")).collect()
        };
        rows.flat_map(in_row).collect()
    };
    assert_eq!(marked(show("5")), ["BA", "CB", "DC", "ED", "FE", "GF"]);
    assert!(marked(show("4")).is_empty());
}

#[test]
fn without_the_rules_show_gives_the_turns_and_no_board() {
    let mut made = Made::new("mine", &["Ann", "Bob"], "tournament", "iterations = 1");
    made.manifest +=
        "[[game]]\nname = 'mine'\ntitle = 'Mine'\ncolours = ['up', 'down']\nhas_points = false\n";
    made.games += "1,mine,1,Ann,Bob,start,none,0,0,disputed,3,,,,,,,a \u{1b}[2Jb c\n";
    made.turns += "1,1,Ann,a,,,10,,,,,,\n1,2,Ann,b,,,20,,,,,,\n1,3,Bob,c,,,30,,,,,,\n";
    made.report();
    assert_eq!(games_in_page(&made), [(1, "Ann Bob none disputed".into())]);
    let text = output(&mut made.sandbox.plybench(&["show", "out", "1", "--turn", "2"]));
    assert_says(&text, "No result after 3 turns. The game is disputed. Opening: start");
    assert_says(&text, "1 up a 10 2 up \u{fffd}[2Jb 20 3 down c 30 There is no board");
}

#[test]
fn a_graded_game_marks_where_the_result_changed_and_not_the_largest_regret() {
    let mut made = forfeited();
    made.turns = "game_id,number,player,turn,value,depth,nodes,threads,wall_ms,cpu_ms,cpu_percent,\
        source,regret,exact_value\n\
        7,1,Ann,ab-df,,,,,,,,,9,10\n7,2,Bob,hg-hf,,,,,,,,,0,-1\n7,3,Ann,ab-cf,,,,,,,,,3,1\n"
        .into();
    made.report();
    let text = output(&mut made.sandbox.plybench(&["show", "out", "7"]));
    assert_says(
        &text,
        "opening is red +10. The result changed once, at turn 3, from red +1 to blue +2.",
    );
    assert_says(
        &text,
        "Regret 1 red ab-df red +1 8–6 9 2 blue hg-hf red +1 8–6 0 * 3 red ab-cf blue +2",
    );
}

#[test]
fn show_prints_the_board_that_a_referee_drew() {
    let mut made = Made::new("mine", &["Ann", "Bob"], "tournament", "iterations = 1");
    made.manifest +=
        "[[game]]\nname = 'mine'\ntitle = 'Mine'\ncolours = ['up', 'down']\nhas_points = false\n";
    made.games = made.games.replace("record", "record,opening_board");
    made.games += "1,mine,1,Ann,Bob,start,first,1,0,normal,1,,,,,,,a,|  |\\n|oo|\n";
    made.turns = made.turns.replace("regret", "regret,board");
    made.turns += "1,1,Ann,a,,,,,,,,,,|o |\\n| o|\n";
    made.report();
    let show = |turn| output(&mut made.sandbox.plybench(&["show", "out", "1", "--turn", turn]));
    assert!(show("0").ends_with("At the opening\n|  |\n|oo|\n"), "{}", show("0"));
    assert!(show("1").ends_with("After turn 1\n|o |\n| o|\n"), "{}", show("1"));
}

#[test]
fn a_game_with_no_result_is_in_the_page_too() {
    let mut made = forfeited();
    made.games = made.games.replace("first,7,6,time", "draw,7,6,abandoned");
    made.report();
    assert_eq!(games_in_page(&made), [(7, "Ann Bob none abandoned".into())]);
}

#[test]
fn past_the_limit_each_pairing_keeps_its_first_games_in_whatever_order_the_rows_are() {
    let keys = "iterations = 5100\nswap_colours = false";
    let mut made = Made::new("connect6", &["Ann", "Bob", "Cy"], "tournament", keys);
    let header = made.games.clone();
    let row = |id: u64| {
        let (second, termination) = match id {
            5050 => ("Bob", "crash"),
            5091.. => ("Cy", "normal"),
            _ => ("Bob", "normal"),
        };
        format!("{id},connect6,{id},Ann,{second},JJ,first,1,0,{termination},0,,,,,,,\n")
    };
    let expected: Vec<u64> = (1..=4989).chain([5050]).chain(5091..=5100).collect();
    // 77 has no factor in common with 5,100, so that step shuffles the rows.
    for step in [1, 77] {
        let rows = (0..5100).map(|index| row(index * step % 5100 + 1));
        made.games = header.clone() + &rows.collect::<String>();
        made.report();
        assert_eq!(games_in_page(&made).iter().map(|game| game.0).collect::<Vec<_>>(), expected);
    }
    let page = made.read("report.html");
    assert_says(&page, "holds 5,000 of 5,100 Connect6 games");
    assert_says(&page, "plybench show DIR GAME_ID</code> prints any of them");
    assert!(page.len() < 500_000, "{} bytes", page.len());
    assert!(!made.read("charts/connect6-scores.svg").contains("href"));
}

#[test]
fn long_games_are_limited_by_their_turns() {
    let keys = "iterations = 30\nswap_colours = false";
    let mut made = Made::new("connect6", &["Ann", "Bob"], "tournament", keys);
    let record = "AA ".repeat(10_000);
    for id in 1..=30 {
        made.games += &format!("{id},connect6,{id},Ann,Bob,JJ,first,1,0,normal,0,,,,,,,{record}\n");
    }
    made.report();
    assert_says(&made.read("report.html"), "holds 25 of 30 Connect6 games");
}
