//! What a report writes for papers and for programs.

use serde_json::{Value, json};

use super::made::Made;
use super::names::round_robin;
use super::{assert_figures, assert_says};
use crate::support::{Sandbox, output};

const CONFIG: &str = "defaults.threats = false\n\
    player = [{ name = 'Alex', depth = 1 }, { name = 'Kira', depth = 2, hash_mb = 2 }]\n\
    tournament = { games = ['linja'], iterations = 1 }\n";

#[test]
fn summary_json_has_the_findings_and_the_rows_with_their_types() {
    let made = Made::of_pairs([34, 54, 63, 64, 75], "");
    made.brief();
    let summary: Value = serde_json::from_str(&made.read("summary.json")).unwrap();
    assert_eq!(summary["format"], 1);
    assert_eq!(summary["sections"][0]["answer"], "Ann is stronger than Bob, with 95% confidence.");
    let pairing = &summary["pairings"][0];
    assert_eq!(
        json!([pairing["player"], pairing["wins"], pairing["elo"], pairing["llr"]]),
        json!(["Ann", 277, 55.58, null])
    );
    let files = summary["files"].as_array().unwrap();
    assert!(files.len() > 10 && files.iter().all(|file| made.has(file.as_str().unwrap())));
}

#[test]
fn only_a_reports_own_files_are_removed_whatever_summary_json_lists() {
    let made = Made::of_pairs([1, 0, 1, 0, 1], "");
    let kept = ["../mine.csv", "charts/../../mine.csv", "games.csv", "run.toml", "notes.txt"];
    let listed = [&kept[..], &["tables/old.tex"]].concat();
    made.sandbox.write("out/summary.json", json!({ "files": listed }).to_string());
    for file in
        ["mine.csv", "out/notes.txt", "out/tables/old.tex", "out/tables/mine.tex", "out/charts/a"]
    {
        made.sandbox.write(file, "");
    }
    made.brief();
    assert!(kept.iter().all(|file| made.has(file)) && made.has("tables/mine.tex"));
    assert!(!made.has("tables/old.tex"));
}

#[test]
fn names_stay_text_in_latex() {
    let made = round_robin(&[r"50%_&#\x", "[a]--{b}", "$~^<"]);
    made.brief();
    let table = made.read("tables/connect6-pairings.tex");
    assert_says(&table, r"\midrule 50\%\_\&\#\textbackslash{}x & {[}a]-{}-\{b\} &");
    assert_says(&table, r"\$\textasciitilde{}\textasciicircum{}\textless{}");
    assert_says(&table, r"\bottomrule \end{tabular}");

    let made = Made::of_pairs([34, 54, 63, 64, 75], "");
    made.brief();
    assert_says(&made.read("tables/connect6-standings.tex"), r"Bob & $-$28 $\pm$ 14 & 42.1\%");
}

#[test]
fn a_run_records_its_players_keys_its_game_and_its_origin() {
    let sandbox = Sandbox::new();
    sandbox.write("my run.toml", CONFIG);
    output(&mut sandbox.plybench(&["run", "my run.toml", "--out", "out"]));
    let [alex, kira] = &sandbox.rows("out/players.csv")[..] else { panic!() };
    assert_figures(alex, &[("game", "linja"), ("player", "Alex"), ("depth", "1")]);
    assert_figures(kira, &[("style", "kira"), ("depth", "2"), ("hash_mb", "2")]);
    assert!(sandbox.rows("out/turns.csv").iter().all(|turn| turn["game"] == "linja"));

    let manifest: toml::Table = sandbox.read("out/run.toml").parse().unwrap();
    assert!(manifest["command"].as_str().unwrap().ends_with(" run 'my run.toml' --out out"));
    let date = humantime::parse_rfc3339(manifest["date"].as_str().unwrap()).unwrap();
    assert!(date.elapsed().unwrap().as_secs() < 3600);

    // The look of the report is no part of the run, so changing it plays nothing again.
    let games = sandbox.read("out/games.csv");
    sandbox
        .write("my run.toml", format!("{CONFIG}[report]\ntitle = 'Class <of> 2026'\nbare = true"));
    output(&mut sandbox.plybench(&["run", "my run.toml", "--out", "out"]));
    assert_eq!(games, sandbox.read("out/games.csv"));
    output(&mut sandbox.plybench(&["report", "out"]));
    assert_says(&sandbox.read("out/report.html"), "<h1>Class &lt;of&gt; 2026</h1>");
    assert!(!sandbox.read("out/charts/linja-standings.svg").contains("Linja: standings"));
}
