//! The key `each`: one `[[player]]` as a player for each file or folder that a pattern matches.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::entry::{Entry, Value};
use super::name::is_unfit_for_name;
use crate::engine::{MAIN, Submission, is_archive};
use crate::error::Result;
use crate::os::portable;
use crate::text::{Charset, decode};

const PATH: &str = "{path}";
pub const NAME: &str = "{name}";

/// The folder that runs are kept in by default.
const RESULTS: &str = "results";

/// The most characters that a name takes from a match. It leaves room for a twin's number.
const MAX_NAME_LENGTH: usize = super::name::MAX_NAME_LENGTH - " (1000)".len();

const ANY_SHAPE: &str = "; with the key `main`, files, nested folders and zip archives all play";

/// A file or folder that a pattern matches.
pub struct Match {
    /// The path from the config's folder.
    pub path: String,
    pub name: String,
    pub is_folder: bool,
    /// All that was handed in: the match, or a folder on the way to it.
    pub submission: String,
}

/// A file or folder that looks like a submission, but that no player is made of.
#[derive(Debug, Clone, PartialEq)]
pub struct Unmatched {
    /// Where it is.
    pub path: PathBuf,
    /// What its player would be called.
    pub name: String,
    /// Why there is no such player, as a sentence.
    pub cause: String,
}

/// The first `most` matches of the pattern in `entry`, in the order of their paths. Each is named
/// after what the pattern's wildcards stand for, and none gets a name that is `taken`.
pub fn find(entry: &Entry, most: usize, has_main: bool, taken: &[&str]) -> Result<Vec<Match>> {
    let pattern = entry.pattern()?;
    let base = entry.origin.folder();
    let own = parts_of(Path::new(&pattern));
    let before = literal_start(&own);
    let after = own.iter().skip(before + 1).rev().take_while(is_literal).count();
    let skipped = if Path::new(&pattern).has_root() { 0 } else { parts_of(base).len() };

    let whole = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(&pattern);
    let mut found = Vec::new();
    for path in glob::glob(&whole.to_string_lossy()).map_err(|cause| entry.error(cause))? {
        let path = path.map_err(|cause| entry.error(cause))?;
        let parts = parts_of(&path).split_off(skipped);
        let wild = parts.get(before..parts.len().saturating_sub(after)).unwrap_or_default();
        let is_results = before == 0 && wild.first().is_some_and(|part| part == RESULTS);
        if wild.is_empty() || is_results || wild.iter().any(|part| is_hidden(part)) {
            continue;
        }
        // A bare name would be sought on `PATH`, or be taken for a flag.
        let mut relative = PathBuf::from(if parts.len() == 1 { "." } else { "" });
        relative.extend(&parts);
        let is_whole = has_main && (after == 0 || path.is_dir() || is_archive(&path));
        let submission = if is_whole { &parts } else { &parts[..=before] };
        found.push(Match {
            path: portable(&relative),
            name: wild.join("/"),
            is_folder: path.is_dir(),
            submission: portable(&PathBuf::from_iter(submission)),
        });
        if found.len() == most {
            break;
        }
    }
    if found.is_empty() {
        return Err(entry.error(format!("`{pattern}` in `each` matches no file or folder")));
    }
    if after == 0 {
        drop_extensions(&mut found);
    }
    part_shared_submissions(&mut found);
    make_names_usable(&mut found, taken);
    Ok(found)
}

/// The files and folders that may have been meant for the pattern in `entry`, whether or not it
/// matches them. Each has the cause to give if it does not.
pub fn candidates(entry: &Entry, has_main: bool) -> Result<Vec<Unmatched>> {
    let pattern = parts_of(Path::new(&entry.pattern()?));
    let (start, rest) = pattern.split_at(literal_start(&pattern));
    let class = entry.origin.folder().join(PathBuf::from_iter(start));
    let mut candidates = candidates_in(&class, rest, start.is_empty());

    // A second wildcard stands for the students of a group, unless it is a student's own file.
    if let [_, inner @ ..] = rest
        && (has_main || inner.len() > 1)
        && inner.first().is_some_and(|part| part != "**")
    {
        for group in candidates.clone() {
            for member in candidates_in(&group.path, inner, false) {
                let name = format!("{}/{}", group.name, member.name);
                candidates.push(Unmatched { name, ..member });
            }
        }
    }
    candidates.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(candidates)
}

/// The entries of `folder` that may have been meant for the first of a pattern's `parts`.
fn candidates_in(folder: &Path, parts: &[String], holds_config: bool) -> Vec<Unmatched> {
    let Some((wild, inner)) = parts.split_first().filter(|(first, _)| !is_literal(first)) else {
        return Vec::new();
    };
    // A malformed pattern is refused when its matches are sought.
    let wild = glob::Pattern::new(&wild.to_lowercase()).unwrap_or_default();
    let mut candidates = Vec::new();
    for item in fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten() {
        let file_name = item.file_name();
        // `unzip` leaves the names in an archive from Chinese Windows as they are.
        let name = decode(file_name.as_encoded_bytes(), Charset::UnicodeOr(encoding_rs::GB18030));
        let name = name.replace(is_unfit_for_name, " ");
        let path = folder.join(&file_name);
        // Beside the config lie the results, and other things that nobody has handed in.
        let is_teachers = holds_config && (name == RESULTS || path.is_file());
        // `*.py` in a folder of its own is meant for the whole class, unlike `team-*`.
        let is_for_all = wild.as_str().starts_with("*.") && !holds_config;
        let is_meant = is_for_all || wild.matches(&name.to_lowercase());
        if is_hidden(&name) || is_teachers || !is_meant {
            continue;
        }
        let cause = match (file_name.to_str(), path.is_dir()) {
            (None, _) => "its name is not in UTF-8; rename it".into(),
            (_, true) if !inner.is_empty() => {
                format!("it has no {} at its top{ANY_SHAPE}", inner.join("/"))
            }
            _ => format!("the pattern in `each` does not match it{ANY_SHAPE}"),
        };
        candidates.push(Unmatched { path, name, cause });
    }
    candidates
}

/// How many of a pattern's `parts` come before the first with a wildcard, or else before the last.
fn literal_start(parts: &[String]) -> usize {
    parts.iter().take_while(is_literal).count().min(parts.len().saturating_sub(1))
}

fn is_literal(part: &&String) -> bool {
    !part.contains(['*', '?', '['])
}

/// Whether `name` is one such as `.git`, `__pycache__` and `__MACOSX`, which nobody hands in.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("__") || ["Thumbs.db", "desktop.ini"].contains(&name)
}

fn parts_of(path: &Path) -> Vec<String> {
    let parts = path.components().filter(|&part| part != Component::CurDir);
    parts.map(|part| part.as_os_str().to_string_lossy().into()).collect()
}

/// Files keep their extensions only where nothing else tells them apart.
fn drop_extensions(matches: &mut [Match]) {
    let stem = |found: &Match| match found.is_folder {
        true => found.name.clone(),
        false => Path::new(&found.name).with_extension("").display().to_string(),
    };
    let mut uses = HashMap::new();
    for found in matches.iter() {
        *uses.entry(stem(found).to_lowercase()).or_insert(0) += 1;
    }
    for found in matches.iter_mut().filter(|found| uses[&stem(found).to_lowercase()] == 1) {
        found.name = stem(found);
    }
}

/// Narrows each submission that holds other matches to a folder of its own, if it has one. In
/// `class/*/*/main.py`, the first wildcard stands for a group of students.
fn part_shared_submissions(matches: &mut [Match]) {
    let mut holds: HashMap<PathBuf, usize> = HashMap::new();
    for folder in matches.iter().flat_map(|found| Path::new(&found.path).ancestors()) {
        *holds.entry(folder.into()).or_default() += 1;
    }
    for found in matches {
        let folders = Path::new(&found.path).ancestors().skip(usize::from(!found.is_folder));
        let within = folders.take_while(|folder| folder.starts_with(&found.submission));
        if let Some(own) = within.filter(|&folder| holds[folder] == 1).last() {
            found.submission = portable(own);
        }
    }
}

/// Mends the names that no player can have, so that one hand-in does not stop a class. A name that
/// is `taken`, or is an earlier match's in any letter case, gets a number.
fn make_names_usable(matches: &mut [Match], taken: &[&str]) {
    let mut used: HashSet<String> = taken.iter().map(|name| name.trim().to_lowercase()).collect();
    for found in matches {
        let name: String = found.name.chars().take(MAX_NAME_LENGTH).collect();
        let name = name.replace(is_unfit_for_name, " ");
        let name = if name.trim().is_empty() { "unnamed" } else { &name };
        found.name = name.into();
        let mut number = 1;
        while !used.insert(found.name.trim().to_lowercase()) {
            number += 1;
            found.name = format!("{name} ({number})");
        }
    }
}

/// The names of the `players` that are not made by `each`.
pub fn fixed_names(players: &[Entry]) -> Vec<&str> {
    let fixed = players.iter().filter(|player| word_of(player, "each").is_none());
    fixed.filter_map(|player| word_of(player, "name")).collect()
}

/// Whether a match of `player` is in another language. Of the `players` that have one pattern and
/// different `main`s, a match goes to the first whose `main` it has, or else to the first of all.
pub fn is_for_another(player: &Entry, players: &[Entry], found: &Match) -> bool {
    let Some(own) = word_of(player, "main") else { return false };
    let alike = players.iter().filter(|other| word_of(other, "each") == word_of(player, "each"));
    let mains: Vec<&str> = alike.filter_map(|other| word_of(other, "main")).collect();
    let path = player.origin.folder().join(&found.submission);
    let is_there = |main: &&&str| Submission::open(&path, Some(main)).is_ok();
    mains.iter().any(|&main| main != own)
        && *mains.iter().find(is_there).unwrap_or(&mains[0]) != own
}

fn word_of<'a>(table: &'a Entry, key: &str) -> Option<&'a str> {
    let Value::Table(entries) = &table.value else { return None };
    entries.iter().find(|entry| entry.is(key))?.word().ok()
}

/// The table of one `player`'s match, with `{path}` and `{name}` replaced, and with the keys that
/// the match stands for. `sets` tells whether the player or the defaults set a key.
pub fn table_for(player: &Entry, found: &Match, sets: &dyn Fn(&str) -> bool) -> Result<Entry> {
    let mut table = replaced(player, found)?;
    let Value::Table(entries) = &mut table.value else { return Ok(table) };
    let path = &found.path;
    let origin = &player.origin;
    let command = |word| origin.entry("command", Value::List(vec![origin.text("command", word)]));
    let has_dir = entries.iter().any(|entry| entry.is("dir"));
    // A path in `files` alone does not tell the command where the match is.
    let is_placed = mentions_outside_files(player, PATH)
        || mentions(player, PATH) && (!found.is_folder || mentions_outside_files(player, NAME));
    match (found.is_folder, sets("command")) {
        (_, false) if sets("main") => entries.push(command(MAIN)),
        (_, true) if sets("main") || is_placed => {}
        // A built-in player, with a book or a memory.
        (_, false) if is_placed => return Ok(table),
        (true, true) if has_dir && mentions(player, PATH) => {}
        (true, true) if !has_dir => entries.push(origin.text("dir", path)),
        (false, false) => entries.push(command(path)),
        (true, false) => {
            return Err(player.error(format!(
                "`each` matches the folder {path}, so this player needs a `command` to run in it"
            )));
        }
        _ => {
            return Err(player.error(format!(
                "`each` matches {path}, but no key of this player has `{PATH}` to stand for it; \
                 write command = [\"python3\", \"{PATH}\"] for files, or main = \"main.py\" and \
                 command = [\"python3\", \"{MAIN}\"] for files, folders and zip archives alike"
            )));
        }
    }
    if !sets("submission") {
        entries.push(origin.text("submission", &found.submission));
    }
    Ok(table)
}

fn mentions_outside_files(entry: &Entry, part: &str) -> bool {
    match &entry.value {
        _ if entry.is("files") || entry.is("name") && part == NAME => false,
        Value::Table(entries) => entries.iter().any(|inner| mentions_outside_files(inner, part)),
        _ => mentions(entry, part),
    }
}

/// Whether any text at or below `entry` holds `part`.
pub fn mentions(entry: &Entry, part: &str) -> bool {
    match &entry.value {
        Value::Text(text) => text.contains(part),
        Value::Literal(_) => false,
        Value::List(entries) | Value::Table(entries) => {
            entries.iter().any(|inner| mentions(inner, part))
        }
    }
}

fn replaced(entry: &Entry, found: &Match) -> Result<Entry> {
    let escaped = |text: &str| match entry.is("files") {
        true => glob::Pattern::escape(text),
        false => text.into(),
    };
    let filled_in = |text: &str| {
        let parts = text.split(PATH).map(|part| part.replace(NAME, &escaped(&found.name)));
        entry.origin.text(&entry.key, &parts.collect::<Vec<_>>().join(&escaped(&found.path)))
    };
    let value = match &entry.value {
        // A command is split first, so that a path with a space stays one argument.
        Value::Text(_) if entry.is("command") => {
            Value::List(entry.command()?.iter().map(|word| filled_in(word)).collect())
        }
        Value::Text(text) => return Ok(filled_in(text)),
        Value::Literal(_) => return Ok(entry.clone()),
        Value::List(items) => {
            let item = |item: &Entry| item.text().map(filled_in).or_else(|_| replaced(item, found));
            Value::List(items.iter().map(item).collect::<Result<_>>()?)
        }
        Value::Table(entries) => {
            Value::Table(entries.iter().map(|inner| replaced(inner, found)).collect::<Result<_>>()?)
        }
    };
    Ok(entry.origin.entry(&entry.key, value))
}
