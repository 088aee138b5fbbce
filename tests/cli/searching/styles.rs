//! The styles, as they show in the records.

use super::analyse;
use crate::support::{Sandbox, output};

#[test]
fn the_styles_run_from_alex_to_kira_in_both_games() {
    let sandbox = Sandbox::new();
    let config =
        "[defaults]\ndepth = 2\n[tournament]\ngames = ['linja', 'connect6']\niterations = 4\n";
    sandbox.write("styles.toml", config);
    output(&mut sandbox.plybench(&["run", "styles.toml", "--out", "out", "--quiet"]));
    let standings = sandbox.rows("out/standings.csv");
    for game in ["linja", "connect6"] {
        let measures = ["Alex", "Drake", "Kira"].map(|name| {
            let row = standings.iter().find(|row| row["game"] == game && row["player"] == name);
            row.unwrap()["style_measure"].parse::<f64>().unwrap()
        });
        assert!(measures.is_sorted_by(|a, b| a < b), "{game}: {measures:?}");
    }
}

#[test]
fn every_style_takes_a_win_and_stops_a_loss() {
    let black_has_four = "JJ AAAC JKJL AEAG JMKK";
    for style in ["alex", "drake", "kira", "neutral"] {
        for keys in ["depth=1,threats=false,width=2", "depth=2", "nodes=1", "search=uct,nodes=1"] {
            let player = format!("{style},{keys}");
            let value_after = |position: &str| {
                let turn = &analyse("connect6", position, &player, &[])[0]["turn"];
                analyse("connect6", &format!("{position} {turn}"), "depth=1", &[]).remove(0)
            };
            let blocked = value_after(black_has_four);
            assert_ne!(blocked["value"], "29993", "{player} lets black make six");
            let ended = value_after(&format!("{black_has_four} SASC"));
            assert_eq!((ended["turn"].as_str(), ended["proof"].as_str()), ("", "loss"), "{player}");
        }
    }
    let careless = analyse("connect6", &format!("{black_has_four} SASC"), "depth=1", &[]);
    assert_eq!(careless[0]["value"], "29993");
}
