//! Finds the modules of its own that a script imports, so that they count as part of its engine.
//!
//! It parses no language. On each line that looks like an import, every word is tried as the name
//! of a file or a package. Hashing a whole folder instead would make another engine of a script
//! whenever any other file there is edited.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use parking_lot::Mutex;

use crate::os::files::{FileStamp, files_matching, folder_of, real_path};

/// The extensions of scripts, and the words that load a module in their language.
const LANGUAGES: [(&str, &[&str]); 7] = [
    ("py", &["import", "importlib.import_module"]),
    ("js", &["import", "from", "require"]),
    ("mjs", &["import", "from"]),
    ("rb", &["require", "require_relative", "load"]),
    ("lua", &["require", "dofile"]),
    ("jl", &["include"]),
    ("sh", &["source", ".", "exec"]),
];

/// The files that `script` imports from its own folder or by a relative path, and those that they
/// import in turn.
pub fn imported_by(script: &Path) -> BTreeSet<PathBuf> {
    let Ok(script) = real_path(script) else { return BTreeSet::new() };
    let mut found = BTreeSet::from([script.clone()]);
    let mut waiting = vec![script.clone()];
    while let Some(file) = waiting.pop() {
        let Some((extension, keywords)) = language_of(&file) else { continue };
        for name in &names_in(&file, keywords) {
            let folders = [folder_of(&file), folder_of(&script)];
            let modules = folders.iter().flat_map(|folder| files_called(name, extension, folder));
            let modules = modules.filter_map(|module| real_path(&module).ok());
            waiting.extend(modules.filter(|module| found.insert(module.clone())));
        }
    }
    found.remove(&script);
    found
}

fn language_of(file: &Path) -> Option<(&'static str, &'static [&'static str])> {
    let extension = file.extension()?;
    LANGUAGES.into_iter().find(|(known, _)| extension == *known)
}

/// The names that `file` may import. Many players may share it, so it is read only if it has changed.
fn names_in(file: &Path, keywords: &[&str]) -> Vec<String> {
    type Known = HashMap<PathBuf, (Option<FileStamp>, Vec<String>)>;
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

    let mut known = KNOWN.lock();
    let (last_stamp, names) = known.entry(file.into()).or_default();
    let stamp = FileStamp::of(file);
    if *last_stamp != stamp {
        let bytes = fs::read(file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        *names = imported_names(&text, keywords).into_iter().map(String::from).collect();
        *last_stamp = stamp;
    }
    names.clone()
}

/// The words that may name a module, on the lines that have one of the `keywords`.
fn imported_names<'a>(text: &'a str, keywords: &[&str]) -> BTreeSet<&'a str> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && !"_-./".contains(letter);
    let mut names = BTreeSet::new();
    for statement in text.lines().flat_map(|line| without_comment(line).split(';')) {
        let words: Vec<&str> = statement.split(is_gap).filter(|word| !word.is_empty()).collect();
        if !words.iter().any(|word| keywords.contains(word)) {
            continue;
        }
        // In `from brain import plot`, `plot` is no file.
        match words.iter().position(|&word| word == "from") {
            Some(index) => names.extend(words.get(index + 1).copied()),
            None => names.extend(words),
        }
    }
    names.retain(|name| name.contains(char::is_alphanumeric));
    names
}

fn without_comment(line: &str) -> &str {
    let start = ["#", "// "].iter().filter_map(|mark| line.find(mark)).min();
    &line[..start.unwrap_or(line.len())]
}

/// The files in `folder` that `name` may stand for: as a path, or as a name with dots. A package
/// stands for all its modules.
pub fn files_called(name: &str, extension: &str, folder: &Path) -> Vec<PathBuf> {
    // A shell writes `"$(dirname "$0")/brain.sh"`.
    let path = name.trim_start_matches('/');
    let top = path.split('.').find(|part| !part.is_empty()).filter(|_| !path.contains('/'));
    let mut files = vec![folder.join(path), folder.join(format!("{path}.{extension}"))];
    files.retain(|file| language_of(file).is_some());
    files.extend(top.map(|top| folder.join(format!("{top}.{extension}"))));
    let package = folder.join(top.unwrap_or(path));
    if package.is_dir() {
        let modules = files_matching(&package, &format!("**/*.{extension}"));
        files.extend(modules.into_iter().map(|(_, file)| file));
    }
    files.retain(|file| file.is_file());
    files
}
