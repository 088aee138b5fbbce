//! What differs between the runs: their machines, configs and files.

use std::collections::{BTreeMap, HashSet};

use super::Runs;
use crate::config::StoredPlan;
use crate::os::Machine;
use crate::report::document::{Answer, Block, Document, Section};
use crate::report::summary::Summary;
use crate::report::table::{MAX_ROWS, Table};
use crate::report::words::{self, NOTHING, capitalised, config_value, short_list};
use crate::results::Owner;

/// The characters of a hash that are shown.
const HASH_LENGTH: usize = "sha256:".len() + 12;

/// The most differences that the headline lists.
const MAX_LISTED: usize = 6;

/// One thing that `run.toml` says of a run.
#[derive(Clone)]
struct Fact {
    /// The name and value as they are stored, by which runs are compared.
    key: String,
    value: String,
    /// What may be shown of the two.
    label: String,
    shown: Option<String>,
    /// The name in a sentence.
    words: String,
}

pub fn add(document: &mut Document, runs: &Runs) {
    let facts: Vec<_> = runs.summaries.iter().map(|run| facts(run, runs)).collect();
    let mut seen = HashSet::new();
    let distinct = facts.iter().flatten().filter(|fact| seen.insert(&fact.key));
    let by_key: Vec<BTreeMap<_, _>> =
        facts.iter().map(|facts| facts.iter().map(|fact| (&fact.key, fact)).collect()).collect();
    let row = |fact: &Fact| {
        let of_runs: Vec<_> = by_key.iter().map(|facts| facts.get(&fact.key)).collect();
        let value = |run: usize| of_runs[run].map(|fact| &fact.value);
        let shown = |run: usize| of_runs[run].map(|fact| &fact.shown);
        let cell = |run: usize| match shown(run) {
            None => NOTHING.into(),
            Some(Some(text)) if (value(run) == value(0)) == (shown(run) == shown(0)) => {
                text.clone()
            }
            _ if run == 0 => "not shown".into(),
            _ if value(run) == value(0) => "the same".into(),
            _ => "another".into(),
        };
        let differs = (1..of_runs.len()).any(|run| value(run) != value(0));
        let cells = (0..of_runs.len()).map(cell);
        differs.then(|| [fact.label.clone()].into_iter().chain(cells).collect())
    };
    let (differing, rows): (Vec<&Fact>, Vec<Vec<String>>) =
        distinct.filter_map(|fact| Some((fact, row(fact)?))).unzip();

    let mut said = HashSet::new();
    let phrases = differing.iter().map(|fact| fact.words.clone());
    let headline = match short_list(phrases.filter(|words| said.insert(words.clone())), MAX_LISTED)
    {
        none if none.is_empty() => "Nothing that run.toml records.".into(),
        phrases => capitalised(&phrases) + ".",
    };
    let mut headings = vec!["Setting"];
    headings.extend(runs.names.iter().map(String::as_str));
    let table = (!rows.is_empty()).then(|| {
        let table = Table::new("Settings that differ", headings.len(), &headings, rows);
        table.named("differences").limit(MAX_ROWS, "Each run.toml")
    });
    let answer = Answer { headline, table: table.clone(), ..Answer::default() };
    let block = Block::new("").table(table);
    document.add(Section::new("differences", "What differs").answer(answer).block(block));
}

/// A dotted key of the config as a sentence names it, such as `Kira's depth`.
fn in_words(key: &str, plan: &StoredPlan) -> String {
    let of_player = plan.players.iter().find_map(|player| {
        let (_game, key) =
            key.strip_prefix(&format!("player.{}.", player.name))?.split_once('.')?;
        Some(format!("{}'s {}", player.name, words::key(key)))
    });
    let mut parts = key.split('.');
    of_player.unwrap_or_else(|| match (parts.next(), parts.next()) {
        (Some("game"), _) => "the game's rules".into(),
        (Some(table), Some(key)) => format!("the {table}'s {}", words::key(key)),
        _ => format!("the {}", words::key(key)),
    })
}

/// What `run.toml` says of `run`. The keys and files of a player that some run lacks are left out,
/// since the list of players already differs.
fn facts(run: &Summary, runs: &Runs) -> Vec<Fact> {
    let mut manifest = run.manifest.clone();
    let is_shared = |name: &str| {
        runs.summaries
            .iter()
            .all(|run| run.manifest.plan.players.iter().any(|player| player.name == name))
    };
    manifest.plan.players.retain(|player| is_shared(&player.name));

    let of_machines = |fact: fn(&Machine) -> String| {
        let mut all: Vec<String> = manifest.machines.iter().map(fact).collect();
        all.dedup();
        all.join(", ")
    };
    let fact = |key: &str, value: String, shown: Option<String>| Fact {
        key: key.into(),
        label: key.into(),
        words: format!("the {key}"),
        value,
        shown,
    };
    let public = |key, value: String| fact(key, value.clone(), Some(value));
    let described = |key, value: String| {
        let shown = runs.privacy.description(&value).map(String::from);
        fact(key, value, shown)
    };
    let mut facts = vec![
        public("plybench version", manifest.version.clone()),
        public("build", of_machines(|machine| machine.build.clone())),
        fact("host", of_machines(|machine| machine.host.clone()), None),
        described("processor", of_machines(|machine| machine.cpu.clone())),
        public("cores", of_machines(|machine| machine.cores.to_string())),
        described("system", of_machines(|machine| machine.os.clone())),
        public("games at once", manifest.jobs.to_string()),
        public("shard", manifest.shard.to_string()),
    ];
    for (key, value) in manifest.plan.flat_keys() {
        let shown = runs.privacy.value(&key, &value).as_ref().map(config_value);
        let stored = fact(&key, config_value(&value), shown);
        facts.push(Fact { words: in_words(&key, &manifest.plan), ..stored });
    }
    for (owner, part, hash) in manifest.identities.parts() {
        if matches!(owner, Owner::Player(name, _) if !is_shared(name)) {
            continue;
        }
        let start = hash.chars().take(HASH_LENGTH).collect();
        let label = runs.privacy.part(owner, part);
        let stored = fact(&part.label(owner), hash.clone(), Some(start));
        facts.push(Fact { words: label.clone(), label, ..stored });
    }
    facts
}
