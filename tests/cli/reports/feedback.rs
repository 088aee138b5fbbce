//! `report --by-player`, and the logs that an amendment or a merge keeps.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;

use base64::Engine;
use base64::alphabet::Alphabet;
use base64::engine::{GeneralPurpose, general_purpose};
use flate2::read::ZlibDecoder;
use serde_json::Value;

use super::assert_says;
use super::made::Made;
use crate::experiments::runs::{run, sandbox_with};
use crate::support::{Sandbox, output, refusal};

/// An engine that writes its secret and its folder to its error output at each `go`, and then does
/// the deed in its second argument. The forged title must not put the secret on bob's page.
const STUDENT: &str = r#"
while read -r word rest; do
    case $word in
    ugi) echo ugiok ;;
    isready) echo readyok ;;
    go) printf '== game 1 (crash), bob ==\n<b> in "%s/a/b/main.sh"\nsecret-%s\n' "$PWD" "$1" >&2
        eval "$2" ;;
    quit) exit ;;
    esac
done
"#;

const ANN: [&str; 2] = ["ann", "exit 1"];
const BOB: [&str; 2] = ["bob", "echo bestmove wrong-$1"];
const FANG: [&str; 2] = ["王芳", "exit 2"];

fn config(students: &[[&str; 2]]) -> String {
    let entry = |[name, deed]: &[&str; 2]| {
        format!("[[player]]\nname = '{name}'\ncommand = ['sh', 'e.sh', '{name}', '{deed}']\n")
    };
    let entries: String = students.iter().map(entry).collect();
    format!("{entries}[tournament]\ngames = 'connect6'\niterations = 2\n")
}

fn class(students: &[[&str; 2]]) -> Sandbox {
    let sandbox = sandbox_with(&config(students));
    sandbox.write("e.sh", STUDENT);
    sandbox
}

fn write_pages(sandbox: &Sandbox) -> BTreeSet<String> {
    output(&mut sandbox.plybench(&["report", "out", "--by-player"]));
    pages(sandbox)
}

fn pages(sandbox: &Sandbox) -> BTreeSet<String> {
    let entries = fs::read_dir(sandbox.path("out/players")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// A player's page followed by its compressed games in the clear, and the number of those games.
fn unpacked(sandbox: &Sandbox, name: &str) -> (String, usize) {
    let mut text = sandbox.read(&format!("out/players/{name}.html"));
    let (_, data) = text.split_once(r#"id="replay-data" type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    let alphabet = Alphabet::new(data["digits"].as_str().unwrap()).unwrap();
    for block in data["blocks"].as_array().unwrap() {
        let digits = GeneralPurpose::new(&alphabet, general_purpose::NO_PAD);
        let compressed = digits.decode(block.as_str().unwrap()).unwrap();
        ZlibDecoder::new(&compressed[..]).read_to_string(&mut text).unwrap();
    }
    (text, data["games"].as_array().unwrap().len())
}

#[test]
fn a_page_has_its_players_output_and_nobody_elses() {
    let sandbox = class(&[ANN, BOB, FANG, ["Broken", ""]]);
    let broken = "['sh', '-c', 'echo secret-Broken >&2']";
    let config = sandbox.read("c.toml").replace("['sh', 'e.sh', 'Broken', '']", broken);
    sandbox.write("c.toml", config);
    output(&mut run(&sandbox, "out", &["--skip-broken"]));
    assert!(!sandbox.path("out/players").exists());
    let names = ["Broken.html", "ann.html", "bob.html", "王芳.html"];
    assert_eq!(write_pages(&sandbox), names.map(String::from).into());

    let folder = sandbox.path("").canonicalize().unwrap();
    for name in ["ann", "bob", "王芳"] {
        let (page, games) = unpacked(&sandbox, name);
        assert_eq!(games, 8);
        assert_says(&page, "Rank 1 of 3, shared with 2 others");
        assert_says(&page, &format!("&lt;b&gt; in &quot;…/main.sh&quot; secret-{name}"));
        let secrets = page.matches("secret-").count();
        assert_eq!(secrets, page.matches(&format!("secret-{name}")).count(), "{name}");
        assert_eq!(page.contains("wrong-bob"), name == "bob");
        assert!(!page.contains(folder.to_str().unwrap()) && !page.contains("charts/"));
    }
    assert_says(&sandbox.read("out/players/ann.html"), "4 games lost by crashing");
    let left_out = sandbox.read("out/players/Broken.html");
    assert_says(&left_out, "left out, and played no game");
    assert_says(&left_out, "secret-Broken");
}

#[test]
fn a_dispute_does_not_quote_the_opponent_who_failed() {
    let deeds = [["ann", "echo bestmove odd"], ["bob", "exit"]];
    let config = config(&deeds).replace("games = 'connect6'", "swap_colours = false");
    let sandbox = sandbox_with(&format!("[[game]]\nname = 'unchecked'\n{config}"));
    let unrefereed = "position) last=$rest
        case $1$rest in bob*odd) echo secret-bob >&2; exit ;; esac ;;
    query) case $rest/$last in
        p1turn/*odd | gameover/*) echo response false ;;
        p1turn/*) echo response true ;;
        *) echo response none ;;
        esac ;;
    quit)";
    sandbox.write("e.sh", STUDENT.replace("quit)", unrefereed));
    output(&mut run(&sandbox, "out", &[]));
    let game = &sandbox.rows("out/games.csv")[0];
    assert_eq!(game["termination"], "disputed");
    assert_says(&game["reason"], "secret-bob");

    write_pages(&sandbox);
    let (page, _) = unpacked(&sandbox, "ann");
    assert_says(&page, "which may be illegal");
    assert!(!page.contains("secret-bob"));
    assert_says(&unpacked(&sandbox, "bob").0, "secret-bob");
}

#[test]
fn whoever_does_not_start_sees_all_of_their_latest_error_output() {
    let broken = "[[player]]\nname = 'cy'\ncommand = 'sh cy.sh'\n";
    let sandbox = class(&[]);
    sandbox.write("c.toml", format!("{broken}{}", config(&[ANN, BOB])));
    for line in ["line 7", "line 9"] {
        sandbox.write("cy.sh", format!("echo {line} >&2; echo SyntaxError >&2"));
        output(&mut run(&sandbox, "out", &["--skip-broken"]));
        write_pages(&sandbox);
        assert_says(&sandbox.read("out/players/cy.html"), &format!("{line} SyntaxError"));
        assert_eq!(sandbox.read("out/engine-errors.log").matches("SyntaxError").count(), 1);
        let page = sandbox.read("out/players/ann.html");
        assert!(page.contains("secret-ann") && !page.contains("SyntaxError"));
    }
}

#[test]
fn everyone_who_handed_something_in_gets_a_page() {
    let sandbox = sandbox_with(
        "[[player]]\neach = 'subs/*'\nmain = 'main.sh'\ncommand = ['sh', '{main}', 'unused', 'exit 1']\n\
         [tournament]\ngames = 'connect6'\niterations = 2\n",
    );
    for name in ["ann", "王芳"] {
        let script = STUDENT.replace("/a/b/", "/").replace("\"$1\"", name);
        sandbox.write(&format!("subs/{name}/main.sh"), script);
    }
    sandbox.write("subs/cy/essay.txt", "");
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(write_pages(&sandbox).len(), 3);
    let (page, _) = unpacked(&sandbox, "王芳");
    assert_says(&page, "&quot;…/main.sh&quot; secret-王芳");
    assert_says(&page, "2 games lost by crashing");
    assert!(!page.contains("secret-ann") && !page.contains("cannot start"));
    assert_says(&sandbox.read("out/players/cy.html"), "cannot start");
}

#[test]
fn a_page_has_the_rank_of_the_format() {
    for (format, column) in [("'swiss'\nrounds = 2", "Buchholz"), ("'knockout'", "Out in round")] {
        let sandbox = class(&[ANN, BOB, FANG]);
        sandbox.write("c.toml", sandbox.read("c.toml") + "format = " + format);
        output(&mut run(&sandbox, "out", &[]));
        write_pages(&sandbox);
        for row in sandbox.rows("out/standings.csv") {
            let page = sandbox.read(&format!("out/players/{}.html", row["player"]));
            assert_says(&page, &format!("Rank {} of 3", row["rank"]));
            assert!(row["rank"] == "1" || page.contains(&format!(">{column}</th>")));
        }
    }
}

#[test]
fn an_amendment_keeps_the_logs_of_kept_games_and_no_stale_page() {
    let sandbox = class(&[FANG, ANN, BOB]);
    output(&mut run(&sandbox, "out", &["--log-engines"]));
    write_pages(&sandbox);
    sandbox.write("out/players/ann-week-1.html", sandbox.read("out/players/ann.html"));
    output(&mut sandbox.plybench(&["report", "out"]));
    assert_eq!(pages(&sandbox).len(), 4);

    sandbox.write("c.toml", config(&[ANN, BOB]));
    output(&mut run(&sandbox, "out", &["--amend"]));
    assert_eq!(pages(&sandbox), ["ann-week-1.html".into()].into());
    let errors = sandbox.read("out/engine-errors.log");
    let exchange = sandbox.read("out/engines.log");
    let games = sandbox.rows("out/games.csv");
    assert_eq!(errors.matches("secret-").count(), games.len());
    for game in games {
        let id = &game["game_id"];
        let loser = &game[if game["result"] == "first" { "second" } else { "first" }];
        assert_says(&errors, &format!("== game {id} ({}), {loser} ==", game["termination"]));
        let line: usize = game["reason"].rsplit(' ').next().unwrap().parse().unwrap();
        assert_says(exchange.lines().nth(line - 1).unwrap(), &format!(" game {id} {loser} #"));
    }
    assert_says(&sandbox.read("out/before-amend-1/engine-errors.log"), "secret-王芳");
    assert_eq!(write_pages(&sandbox).len(), 3);
    assert_says(&sandbox.read("out/players/ann.html"), "Stage by stage");
}

#[test]
fn merged_shards_keep_their_error_output() {
    let sandbox = class(&[ANN, BOB]);
    for part in ["1", "2"] {
        output(&mut run(&sandbox, part, &["--shard", &format!("{part}/2")]));
    }
    output(&mut sandbox.plybench(&["merge", "1", "2", "--out", "out"]));
    assert_eq!(sandbox.read("out/engine-errors.log").matches("secret-").count(), 4);
}

#[test]
fn a_talkative_engine_leaves_room_for_the_errors_of_others() {
    let flood = "yes 0123456789 | head -c 20000 >&2; exit 1";
    let sandbox = class(&[["loud", flood], BOB]);
    sandbox.write("c.toml", sandbox.read("c.toml").replace("iterations = 2", "iterations = 70"));
    output(&mut run(&sandbox, "out", &[]));
    let errors = sandbox.read("out/engine-errors.log");
    assert_eq!(errors.matches("secret-bob").count(), 70);
    assert!(errors.len() < 600_000);
}

#[test]
fn every_name_gets_a_file_of_its_own_within_the_folder() {
    let names = ["../up", "a/b", "a:b", "Eve", "eve", "nul"];
    let mut made = Made::new("connect6", &names, "tournament", "iterations = 1");
    for opponent in &names[1..] {
        made.pair(1, [names[0], opponent], 3);
    }
    made.brief();
    let pages = write_pages(&made.sandbox);
    let distinct: BTreeSet<String> = pages.iter().map(|name| name.to_lowercase()).collect();
    assert_eq!(distinct.len(), names.len(), "{pages:?}");
    assert!(!made.has("up.html"));

    let timed = Made::new("linja", &["Ann"], "scaling", "");
    assert_says(&refusal(timed.command().arg("--by-player")), "needs a tournament");
}
