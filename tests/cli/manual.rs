//! The README and the manual: their commands run, their configs pass, their links lead somewhere,
//! and their tables of keys, flags and columns agree with the program.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::support::{BINARY, Sandbox, output, refusal, repository};

/// Stands in for every config of the repository that the pages run, which would take minutes.
const SMALL: &str = "defaults = { depth = 1, threats = false }\n\
    player = [{ name = 'Alex' }, { name = 'Kira' }]\ntournament.iterations = 3";
const RECORD: &str = "(;GM[511]SZ[19];B[jj];W[aa];W[ac];B[jk];B[kk];W[ae];W[ag])";

/// The tables of a config, each with the headings under which the reference lists its keys, and a
/// config in which `KEYS` stands where those keys go.
const KEY_TABLES: [(&[&str], &str); 7] = [
    (
        &["`[[player]]`", "Built-in players", "Engines"],
        "[[player]]\nname = 'A'\n[[player]]\nname = 'B'\nsearch = 'uct'\nnodes = 9\n\
         [[player]]\nname = 'C'\ncommand = ['python3', 'ugi_engine.py', 'connect6']\n\
         [tournament]\ngames = 'connect6'\n[defaults]\nKEYS",
    ),
    (&["`[tournament]`"], "[tournament]\nKEYS"),
    (
        &["`sprt`"],
        "[tournament]\ngames = 'linja'\nplayers = ['alex', 'kira']\n[tournament.sprt]\nKEYS",
    ),
    (&["`[scaling]`"], "[scaling]\nKEYS"),
    (
        &["`[tuning]`"],
        "[[player]]\nname = 'A'\n\
         [tuning]\ngame = 'connect6'\nparameters.width = { min = 4, max = 20 }\nKEYS",
    ),
    (&["`[[game]]`"], "[tournament]\ngames = 'linja'\n[[game]]\nname = 'mine'\nKEYS"),
    (&["`[report]`"], "[tournament]\n[report]\nKEYS"),
];

fn pages() -> Vec<(PathBuf, String)> {
    let pattern = repository("docs/**/*.md");
    let docs = glob::glob(pattern.to_str().unwrap()).unwrap().map(Result::unwrap);
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    docs.chain(["README.md", "CHANGELOG.md"].map(repository)).map(read).collect()
}

fn reference(page: &str) -> String {
    fs::read_to_string(repository(&format!("docs/reference/{page}.md"))).unwrap()
}

/// Each fenced block's first line, such as `sh` or `toml mine.toml`, and its text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The cells of each row of the tables that lie between `heading` and the next heading.
fn table_rows<'a>(page: &'a str, heading: &str) -> Vec<Vec<&'a str>> {
    let (_, rest) = page.split_once(&format!("# {heading}\n")).expect(heading);
    let section = rest.lines().take_while(|line| !line.starts_with('#'));
    let rows = section.filter(|line| line.starts_with("| `"));
    rows.map(|row| row.trim_matches('|').split('|').map(str::trim).collect()).collect()
}

fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// A folder with the files that the pages take their reader to have.
fn readers_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    let engine = fs::read(repository("examples/ugi_engine.py")).unwrap();
    sandbox.write("examples/ugi_engine.py", &engine);
    sandbox.write("ugi_engine.py", &engine);
    sandbox.write("handed-in/ann.py", &engine);
    sandbox.write("handed-in/bob/main.py", &engine);
    sandbox.write("kalah.py", fs::read(repository("examples/kalah.py")).unwrap());
    sandbox.write("configs/quick.toml", SMALL);
    sandbox.write("big.toml", SMALL);
    sandbox.write("games.csv", "moves,winner\n\"j10,k11,i11\",white\n");
    sandbox.write("games.sgf", RECORD.replace("SZ[19]", "SZ[19]RE[B+R]"));
    sandbox.write("records/one.sgf", RECORD.replace("SZ[19]", "SZ[19]RE[W+R]"));
    sandbox
}

/// Saves each config that names its file, and runs the `sh` blocks. Lines that need Cargo are left
/// to `scripts/check-tutorial.sh`.
#[test]
fn every_command_runs() {
    let sandbox = readers_folder();
    output(&mut sandbox.plybench(&["run", "configs/quick.toml", "--quiet"]));
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut commands = 0;
    for (path, page) in pages() {
        for (kind, block) in blocks(&page) {
            if let Some(file) = kind.strip_prefix("toml ") {
                sandbox.write(file, block);
            }
            let lines = block.lines().filter(|_| kind == "sh");
            for line in lines.filter(|line| line.contains("plybench ") && !line.contains("cargo "))
            {
                let mut shell = Command::new("bash");
                shell.args(["-ec", line]).current_dir(sandbox.path("")).write_stdin("");
                shell.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
                shell.env("PLYBENCH_CACHE", sandbox.path("cache"));
                shell.assert().append_context("page", path.display().to_string()).success();
                commands += 1;
            }
        }
    }
    assert!(commands > 15, "only {commands} commands were found");
}

#[test]
fn every_config_passes() {
    let sandbox = readers_folder();
    for (_, page) in pages() {
        for (_, block) in blocks(&page).filter(|&(kind, _)| kind == "toml") {
            let experiments = ["[tournament]", "[scaling]", "[tuning]"];
            let is_whole = experiments.iter().any(|table| block.contains(table));
            let others = "[[player]]\nname = 'Other'\n[[player]]\nname = 'Third'\n[tournament]\n";
            let rest = if is_whole { "" } else { others };
            sandbox.write("page.toml", format!("{block}{rest}"));
            output(&mut sandbox.plybench(&["run", "page.toml", "--dry-run"]));
        }
    }
}

#[test]
fn the_tables_of_keys_list_just_the_keys_that_are_valid() {
    let sandbox = readers_folder();
    let page = reference("keys");
    for (headings, config) in KEY_TABLES {
        // A player has a few keys that `[defaults]` lacks.
        let config = config.replace("[defaults]", "[[player]]").replace("KEYS", "unknown = 1");
        sandbox.write("keys.toml", config);
        let error = refusal(&mut sandbox.plybench(&["run", "keys.toml", "--dry-run"]));
        let (_, valid) =
            error.trim_end().trim_end_matches(')').split_once("(valid: ").expect(&error);
        let games = ["linja", "connect6", "chess"];
        let valid: BTreeSet<_> = valid.split(", ").filter(|key| !games.contains(key)).collect();

        let rows = headings.iter().flat_map(|heading| table_rows(&page, heading));
        let listed: BTreeSet<_> = rows.flat_map(|row| code_spans(row[0])).collect();
        assert_eq!(listed, valid, "under {headings:?}");
    }
}

/// A default that is written as code must change nothing when a config states it. A key whose
/// default is "none" must have no value in the plan.
#[test]
fn the_tables_of_keys_give_the_true_defaults() {
    let sandbox = readers_folder();
    let page = reference("keys");
    let mut defaults = 0;
    for (headings, config) in KEY_TABLES {
        let plan_with = |keys: &str| {
            sandbox.write("keys.toml", config.replace("KEYS", keys));
            output(&mut sandbox.plybench(&["run", "keys.toml", "--dry-run", "--jobs", "1"]))
        };
        let plan = plan_with("");
        let table = config.lines().rfind(|line| line.starts_with('[')).unwrap();
        let (_, planned_keys) = plan.split_once(table).unwrap_or(("", &plan));
        let mut stated = String::new();
        for row in headings.iter().flat_map(|heading| table_rows(&page, heading)) {
            let value = code_spans(row[2]).next().filter(|value| row[2] == format!("`{value}`"));
            for key in code_spans(row[0]) {
                if let Some(value) = value {
                    stated += &format!("{key} = {value}\n");
                    defaults += 1;
                }
                // The config above gives its `uct` player the limit that it needs.
                if row[2] == "none" && key != "nodes" {
                    assert!(
                        !planned_keys.contains(&format!("\n{key} = ")),
                        "`{key}` has a default"
                    );
                }
            }
        }
        assert_eq!(plan_with(&stated), plan, "under {headings:?}");
    }
    assert!(defaults > 30, "only {defaults} defaults were found");
}

#[test]
fn the_reference_names_every_command_and_flag() {
    let sandbox = Sandbox::new();
    let page = reference("commands");
    let help = output(&mut sandbox.plybench(&["--help"]));
    let (commands, _) = help.split_once("Options:").unwrap();
    let lines = commands.lines().filter(|line| line.starts_with("  "));
    for command in lines.filter_map(|line| line.split_whitespace().next()) {
        assert!(page.contains(&format!("`{command}`")), "`{command}` is missing");
        let help = output(&mut sandbox.plybench(&[command, "--help"]));
        let words = help.split(|letter: char| letter != '-' && !letter.is_ascii_lowercase());
        for flag in words.filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(page.contains(flag), "`{command} {flag}` is missing");
        }
    }
}

#[test]
fn the_tables_of_columns_list_just_the_columns_that_are_written() {
    let sandbox = Sandbox::new();
    let scaling = "scaling = { games = 'linja', threads = 1, positions = 1, repeats = 1 }";
    sandbox.write("all.toml", format!("{SMALL}\ntournament.games = 'linja'\n{scaling}"));
    output(&mut sandbox.plybench(&["run", "all.toml", "--quiet"]));
    let page = reference("files");
    for file in ["games", "turns", "scaling", "standings", "pairings", "speedup"] {
        let text = sandbox.read(&format!("results/all/{file}.csv"));
        let written: BTreeSet<_> = text.lines().next().unwrap().split(',').collect();
        let rows = table_rows(&page, &format!("`{file}.csv`"));
        let listed: BTreeSet<_> = rows.iter().flat_map(|row| code_spans(row[0])).collect();
        assert_eq!(listed, written, "in {file}.csv");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    };
    let leads_somewhere = |page: &Path, link: &str| {
        let (file, heading) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
        if heading.is_empty() {
            return target.exists();
        }
        let text = fs::read_to_string(target).unwrap_or_default();
        text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
    };
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://") && !leads_somewhere(&path, link)) {
            broken.push(format!("{}: {link}", path.display()));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
