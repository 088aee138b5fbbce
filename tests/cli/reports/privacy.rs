//! What a report must not give away. Each test plants strings, and searches every output for them.

use std::io::Read;

use base64::Engine;
use base64::alphabet::Alphabet;
use base64::engine::{GeneralPurpose, general_purpose};

use super::assert_says;
use super::made::Made;
use crate::support::{BINARY, Sandbox, output};

/// The text of all of a report's files, with the games that its page holds compressed.
fn everything(sandbox: &Sandbox, folder: &str) -> String {
    let read = |name: &str| sandbox.read(&format!("{folder}/{name}"));
    let mut text = read("summary.json");
    let summary: serde_json::Value = serde_json::from_str(&text).unwrap();
    let names = summary["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    text.extend(names.filter(|name| !name.ends_with(".png") && !name.ends_with(".pdf")).map(read));
    let page = read("report.html");
    if let Some((_, rest)) = page.split_once("type=\"application/json\">") {
        let data: serde_json::Value =
            serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
        let alphabet = Alphabet::new(data["digits"].as_str().unwrap()).unwrap();
        let base64 = GeneralPurpose::new(&alphabet, general_purpose::NO_PAD);
        for block in data["blocks"].as_array().unwrap() {
            let bytes = base64.decode(block.as_str().unwrap()).unwrap();
            flate2::read::ZlibDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap();
        }
    }
    text
}

#[track_caller]
fn assert_lacks(text: &str, planted: &str) {
    let line = text.lines().find(|line| line.to_lowercase().contains(planted));
    let near = line.map(|line| &line[line.to_lowercase().find(planted).unwrap()..]);
    assert!(near.is_none(), "{:.200}", near.unwrap());
}

/// A stored run with `secret` in all that no report may hold, and `personal` in all that a private
/// one may not.
fn planted(number: u32) -> Made {
    let openings = format!("openings = {{ connect6 = '/home/secret {number}/x/personal.txt' }}");
    let mut made = Made::of_pairs([0, 0, 1, 0, 1], &openings);
    let keys = format!(
        "command = ['secret{number}.exe', '--token=secret', '/opt/secret/bot.py']\n\
         dir = 'secret{number}'\nfiles = ['secret{number}/*']\n\
         options = {{ Net = 'C:\\Users\\A secret{number}\\personal.bin', Mood = 'personal{number}', \
         Server = 'secret-host{number}:80', Hash = '1{number}' }}"
    );
    let warnings = toml::Value::from(vec![
        "left out by --skip-broken: the engine `Carol` cannot start: there is no program `secret`",
        "left out by --skip-broken: the engine `Dave` cannot start: there is no folder a secret",
        "left out by --skip-broken: the engine `Erin` cannot start: it exited with status 1; its \
         last error output was: personal: can't open '/home/the secret/main.py'",
        "the engine `Ann` is given `personal` for its option `Mood`, which takes true or false",
        "the run was amended by changing Bob",
    ]);
    made.manifest = format!(
        "warnings = {warnings}\ncommand = 'plybench run secret.toml'\n{}\n\
         [hashes]\n'secret.py (Ann in connect6)' = 'sha256:{number}'\n\
         '/home/secret {number}/x/personal.txt' = 'sha256:0'\n",
        made.manifest
            .replace("host = \"h\"", &format!("host = 'secret-host{number}.example.org'"))
            .replace("cpu = \"c\"", &format!("cpu = 'personal processor {number}'"))
            .replace("search = 'pvs'", &keys)
    );
    let reason = format!(
        "exited; its last error output was: secret{number}.exe on secret-host{number}: personal \
         error in /home/A secret/b/c.py"
    );
    made.games = made.games.replacen("record\n", "record,reason\n", 1);
    made.games = made.games.replacen("normal,0,,,,,,,", &format!("crash,0,,,,,,,,{reason}"), 1);
    made
}

#[test]
fn no_report_has_a_host_path_or_command_and_a_private_one_keeps_its_cautions() {
    let made = planted(1);
    let names = ["Carol", "Dave", "Erin", "amended by changing Bob", "Mood", "options.Hash=11"];
    let usual = made.report() + &everything(&made.sandbox, "out");
    assert_lacks(&usual, "secret");
    for kept in names.into_iter().chain(["personal error", "personal processor", "personal.bin"]) {
        assert_says(&usual, kept);
    }

    let private = output(made.command().arg("--private")) + &everything(&made.sandbox, "out");
    assert_lacks(&private, "secret");
    assert_lacks(&private, "personal");
    for kept in names {
        assert_says(&made.read("report.html"), kept);
    }
}

#[test]
fn a_comparison_says_what_differs_without_giving_it_away() {
    let runs = [1, 2].map(planted);
    let folders = runs.each_ref().map(|made| {
        made.brief();
        made.sandbox.path("out")
    });
    let sandbox = Sandbox::new();
    let compare = |flags: &[&str]| {
        let mut command = sandbox.plybench(&["compare", "--out", "both"]);
        output(command.args(flags).args(&folders)) + &everything(&sandbox, "both")
    };
    let usual = compare(&[]);
    assert_lacks(&usual, "secret");
    assert_lacks(&usual, &folders[1].parent().unwrap().to_string_lossy().to_lowercase());
    for kept in ["out 2", "host", "command", "personal2"] {
        assert_says(&usual, kept);
    }
    let private = compare(&["--private"]);
    assert_lacks(&private, "secret");
    assert_lacks(&private, "personal");
}

#[test]
fn swept_paths_and_commands_stay_apart_without_being_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("secret one/bot/keep", "");
    sandbox.write("secret two/bot/keep", "");
    let folders = ["one", "two"].map(|name| sandbox.path(&format!("secret {name}/bot")));
    let [one, two] = folders.map(|folder| folder.display().to_string());
    let engine = |player: &str| format!("['{BINARY}', 'engine', 'linja', '--player', '{player}']");
    let config = format!(
        "[[player]]\nname = 'A'\ncommand = {}\ndepth = 1\nsweep = {{ dir = ['{one}', '{two}'] }}\n\
         [[player]]\nname = 'B'\ndepth = 1\nsweep = {{ command = [{}, {}] }}\n\
         [tournament]\ngames = 'linja'\niterations = 1\n",
        engine("Alex"),
        engine("Drake"),
        engine("Kira"),
    );
    sandbox.write("c.toml", config);
    output(&mut sandbox.plybench(&["run", "c.toml", "--out", "out", "--jobs", "1"]));
    let text = everything(&sandbox, "out");
    assert_lacks(&text, "secret");
    assert_lacks(&text, "engine linja");
    let standings = sandbox.rows("out/standings.csv");
    let mut names: Vec<&str> = standings.iter().map(|row| row["player"].as_str()).collect();
    names.sort_unstable();
    assert_eq!(
        names,
        ["A dir=…/bot", "A dir=…/bot (2)", "B command=command 3", "B command=command 4"]
    );
}
