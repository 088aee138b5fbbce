//! Players' names stay text, and many of them stay readable.

use super::assert_says;
use super::made::Made;

pub fn round_robin(players: &[&str]) -> Made {
    let mut made = Made::new("connect6", players, "tournament", "iterations = 1");
    for (i, player) in players.iter().enumerate() {
        for (j, opponent) in players.iter().enumerate().skip(i + 1) {
            made.pair(1, [player, opponent], (i * j + j) as u32 % 5);
        }
    }
    made
}

#[test]
fn odd_names_stay_text_everywhere() {
    let names = ["<b>&\"x\", y; z</b>", "=1+1", "棋士", "</svg><script>", &"long".repeat(50)];
    let made = round_robin(&names);
    assert!(made.report().lines().all(|line| line.chars().count() < 320));

    let mut found: Vec<_> =
        made.rows("standings.csv").iter().map(|row| row["player"].clone()).collect();
    let mut expected = names.map(|name| name.replace('=', "'="));
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "only a formula gets an apostrophe");
    for file in ["report.html", "charts/connect6-standings.svg", "charts/connect6-scores.svg"] {
        let text = made.read(file);
        assert!(!text.contains("<b>") && !text.contains("<script>"), "{file}");
        assert_says(&text, "&lt;b&gt;&amp;");
        assert_says(&text, "棋士");
    }
}

#[test]
fn a_name_with_a_semicolon_is_quoted() {
    let made = round_robin(&["a;b", "c"]);
    made.brief();
    assert_says(&made.read("pairings.csv"), "connect6,\"a;b\",c,");
}

#[test]
fn the_page_needs_no_other_file_and_stays_small_with_thirty_players() {
    let names: Vec<String> = (1..=30).map(|number| format!("Player {number}")).collect();
    let made = round_robin(&names.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(made.brief().lines().count() <= 50);
    assert_eq!(made.rows("pairings.csv").len(), 435);
    let page = made.read("report.html");
    assert!(page.len() < 1 << 20, "{} bytes", page.len());
    assert!(page.contains("<svg") && !page.contains(" src=") && !page.contains("url("));
    let links = page.split("href=\"").skip(1).map(|rest| rest.split_once('"').unwrap().0);
    assert!(links.filter(|link| !link.starts_with('#')).all(|file| made.has(file)));
}

#[test]
fn long_names_are_whole_in_the_terminal_and_in_every_chart() {
    let owner = "assignment3_maria_garcia_connect6_final";
    let made = round_robin(&[owner, &format!("{owner}_{owner}"), "Bob"]);
    let said = made.brief();
    assert!(said.contains(owner) && !said.contains('…'), "{said}");
    for chart in ["standings", "ratings", "scores"] {
        let svg = made.read(&format!("charts/connect6-{chart}.svg"));
        let text: String = svg.lines().filter(|line| !line.starts_with('<')).collect();
        assert_says(&text, &format!("{owner}_{owner}"));
        assert!(svg.starts_with("<svg width=\"660\""), "{chart} is too wide for a page");
    }
}
