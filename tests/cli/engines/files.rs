//! The `files` key, and what a config's errors suggest.

use super::SCRIPTED;
use crate::experiments::runs::{assert_says, run, sandbox_with};
use crate::support::{Sandbox, output, refusal};

/// A config in a folder of its own, whose engine has these `files`.
fn with_files(files: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let config = format!(
        "[[player]]\nname = 'E'\ncommand = ['sh', 'e.sh', 'echo bestmove resign']\nfiles = {files}\n\
         [[player]]\nname = 'Random'\n[tournament]\ngames = 'connect6'\niterations = 1\n"
    );
    sandbox.write("a[1]/c.toml", config);
    sandbox.write("a[1]/e.sh", SCRIPTED);
    for name in ["brain[2].py", "nets/small.nn", "nets/old/big.nn", "notes.txt"] {
        sandbox.write(&format!("a[1]/{name}"), "1");
    }
    sandbox
}

#[test]
fn a_change_to_a_file_that_a_pattern_matches_is_another_run() {
    let sandbox = with_files("['brain[2].py', 'nets/**/*.nn']");
    let run = || sandbox.plybench(&["run", "a[1]/c.toml", "--out", "out"]);
    output(&mut run());
    sandbox.write("a[1]/notes.txt", "2");
    output(&mut run());
    for name in ["brain[2].py", "nets/small.nn", "nets/old/big.nn"] {
        sandbox.write(&format!("a[1]/{name}"), "2");
        assert_says(&refusal(&mut run()), &[name, "has changed"]);
        sandbox.write(&format!("a[1]/{name}"), "1");
    }
    sandbox.write("a[1]/nets/new.nn", "1");
    assert_says(&refusal(&mut run()), &["nets/new.nn"]);
    std::fs::remove_dir_all(sandbox.path("a[1]")).unwrap();
    output(&mut sandbox.plybench(&["report", "out"]));
}

#[test]
fn a_change_to_a_module_that_a_script_imports_is_another_run() {
    let sandbox = sandbox_with(
        "[[player]]\nname = 'E'\ncommand = ['sh', 'bot/start.sh']\n[[player]]\nname = 'Random'\n\
         [tournament]\ngames = 'connect6'\niterations = 1\nopening_turns = 0\n",
    );
    let start = "[ -z \"$0\" ] && exec python3 bot.py\n. \"$(dirname \"$0\")/../loop.sh\"";
    sandbox.write("bot/start.sh", start);
    sandbox.write("loop.sh", SCRIPTED.replace("eval \"$1\"", "echo bestmove resign"));
    sandbox.write("bot/bot.py", "import os, brain  # notes\r\nfrom search.deep import plot");
    sandbox.write("bot/brain.py", "def think():\n    import tables as t");
    for name in ["tables", "search/deep", "notes", "plot"] {
        sandbox.write(&format!("bot/{name}.py"), "");
    }
    output(&mut run(&sandbox, "out", &[]));
    sandbox.write("bot/notes.py", "2");
    sandbox.write("bot/plot.py", "2");
    output(&mut run(&sandbox, "out", &[]));
    for name in ["loop.sh", "bot/bot.py", "bot/brain.py", "bot/tables.py", "bot/search/deep.py"] {
        let text = sandbox.read(name);
        sandbox.write(name, format!("{text}\n# edited"));
        let cause = format!("`the module {name} (E in connect6)` has changed");
        assert_says(&refusal(&mut run(&sandbox, "out", &[])), &[&cause]);
        sandbox.write(name, text);
    }

    // A run that was stored without them carries on, and then has them.
    let manifest = sandbox.read("out/run.toml");
    let lines: Vec<&str> = manifest.lines().filter(|line| !line.contains("the module")).collect();
    sandbox.write("out/run.toml", lines.join("\n"));
    output(&mut run(&sandbox, "out", &[]));
    assert_eq!(sandbox.read("out/run.toml"), manifest);
}

#[test]
fn a_pattern_that_matches_nothing_is_refused() {
    for (files, cause) in [
        ("'net/*'", "`net/*` in `files` matches no file"),
        ("'nets'", "write `nets/**/*`"),
        ("'nets/[a'", "is no pattern"),
    ] {
        let said = refusal(&mut with_files(files).plybench(&["run", "a[1]/c.toml", "--dry-run"]));
        assert_says(&said, &["c.toml:4", cause]);
    }
}

#[test]
fn only_a_near_word_is_suggested() {
    let said = |game| {
        refusal(&mut run(&sandbox_with(&format!("[tournament]\ngames = '{game}'")), "out", &[]))
    };
    assert_says(&said("backgammon"), &["`backgammon` (valid: linja, connect6, chess)"]);
    assert_says(&said("go"), &["`go` (valid: "]);
    assert_says(&said("ninja"), &["did you mean `linja`?"]);
    assert_says(&said("Connect"), &["did you mean `connect6`?"]);
}
