//! The memory file.

use super::{records, run};
use crate::support::{Sandbox, refusal};

/// Drake's memory of Kira at depth 1, in both games.
const KNOWN: &str = include_str!("format-1.toml");

fn config(opponent: &str) -> String {
    format!(
        "[defaults]\ndepth = 1\n[[player]]\nname = 'Drake'\ndifficulty = 'easy'\n\
         memory = 'memory.toml'\n[[player]]\nname = '{opponent}'\nstyle = 'kira'\n\
         [tournament]\ngames = ['linja']\niterations = 2"
    )
}

/// The games against `opponent` from this memory, and the memory after them.
fn play_from(memory: Option<&str>, opponent: &str) -> (Vec<String>, String) {
    let sandbox = Sandbox::new();
    memory.inspect(|text| sandbox.write("memory.toml", text));
    run(&sandbox, &config(opponent), &[]);
    (records(&sandbox), sandbox.read("memory.toml"))
}

#[test]
fn a_memory_of_format_1_changes_the_games_against_its_opponent_alone() {
    let (blank, _) = play_from(None, "Kira");
    let saved_on_windows = format!("\u{feff}{}", KNOWN.replace('\n', "\r\n"));
    assert_ne!(play_from(Some(&saved_on_windows), "KIRA").0, blank);

    let (games, memory) = play_from(Some(KNOWN), "A \"stranger\".x");
    assert_eq!(games, blank);
    let [before, after] = [KNOWN, &memory].map(|text| text.parse::<toml::Table>().unwrap());
    for game in ["linja", "connect6"] {
        assert_eq!(before["opponents"][game]["kira"], after["opponents"][game]["kira"]);
    }
    let shares = &after["opponents"]["linja"]["a \"stranger\".x"];
    let share = |style: &str| shares[style][0].as_integer().unwrap();
    assert!(["alex", "drake", "neutral"].iter().all(|other| share(other) < share("kira")));
}

#[test]
fn a_damaged_memory_is_reported_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", config("Kira"));
    let last_line = KNOWN.trim_end().rfind('\n').unwrap();
    for (text, cause) in [
        (String::new(), "lacks `format = 1`"),
        (KNOWN[..last_line].into(), "checksum"),
        (KNOWN[..KNOWN.len() - 4].into(), "damaged"),
        (KNOWN.replacen("kira = [", "kira = [1", 1), "checksum"),
        (KNOWN.replacen("alex", "\0\0\0\0", 1), "not a text file"),
        (KNOWN.replace("format = 1", "format = 2"), "upgrade plybench"),
    ] {
        sandbox.write("memory.toml", &text);
        let message = refusal(&mut sandbox.plybench(&["run", "config.toml", "--out", "out"]));
        assert!(message.contains("memory.toml") && message.contains(cause), "{message}");
        assert_eq!(sandbox.read("memory.toml"), text);
    }
    assert!(!sandbox.path("out").exists());
}
