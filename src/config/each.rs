//! The key `each`: one `[[player]]` as a player for each file or folder that a pattern matches.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::entry::{Entry, Value};
use crate::error::Result;
use crate::os::portable;

const PATH: &str = "{path}";
pub const NAME: &str = "{name}";

/// A file or folder that a pattern matches.
pub struct Match {
    /// The path from the config's folder.
    pub path: String,
    pub name: String,
    pub is_folder: bool,
}

/// The first `most` matches of the pattern in `entry`, in the order of their paths. Each is named
/// after what the pattern's wildcards stand for.
pub fn find(entry: &Entry, most: usize) -> Result<Vec<Match>> {
    let pattern = entry.pattern()?;
    let base = entry.origin.folder();
    let own = parts_of(Path::new(&pattern));
    let is_literal = |part: &&String| !part.contains(['*', '?', '[']);
    let before = own.iter().take_while(is_literal).count().min(own.len().saturating_sub(1));
    let after = own.iter().skip(before + 1).rev().take_while(is_literal).count();
    let skipped = if Path::new(&pattern).has_root() { 0 } else { parts_of(base).len() };

    let whole = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(&pattern);
    let mut found = Vec::new();
    for path in glob::glob(&whole.to_string_lossy()).map_err(|cause| entry.error(cause))? {
        let path = path.map_err(|cause| entry.error(cause))?;
        let parts = parts_of(&path).split_off(skipped);
        let wild = parts.get(before..parts.len().saturating_sub(after)).unwrap_or_default();
        // Such as `.git`, `__pycache__` and `__MACOSX`.
        let is_hidden = |part: &String| part.starts_with('.') || part.starts_with("__");
        if wild.is_empty() || wild.iter().any(is_hidden) {
            continue;
        }
        // A bare name would be sought on `PATH`, or be taken for a flag.
        let mut relative = PathBuf::from(if parts.len() == 1 { "." } else { "" });
        relative.extend(&parts);
        found.push(Match {
            path: portable(&relative),
            name: wild.join("/"),
            is_folder: path.is_dir(),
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
    Ok(found)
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

/// The table of one `player`'s match, with `{path}` and `{name}` replaced. If `{path}` is nowhere,
/// a folder is the player's `dir`, and a file is its `command`.
pub fn table_for(player: &Entry, found: &Match, has_command: bool) -> Result<Entry> {
    let mut table = replaced(player, found)?;
    let Value::Table(entries) = &mut table.value else { return Ok(table) };
    if mentions(player, PATH) {
        return Ok(table);
    }
    let path = &found.path;
    let origin = &player.origin;
    let has_dir = entries.iter().any(|entry| entry.is("dir"));
    match (found.is_folder, has_command) {
        (true, true) if !has_dir => entries.push(origin.text("dir", path)),
        (false, false) => {
            entries.push(origin.entry("command", Value::List(vec![origin.text("command", path)])));
        }
        (true, false) => {
            return Err(player.error(format!(
                "`each` matches the folder {path}, so this player needs a `command` to run in it"
            )));
        }
        _ => {
            return Err(player.error(format!(
                "`each` matches {path}, but no key of this player has `{PATH}` to stand for it; \
                 write command = [\"python3\", \"{PATH}\"], or match folders only, with a `/` at \
                 the pattern's end"
            )));
        }
    }
    Ok(table)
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
