//! Advice for the slips that people make in configs, where the bare cause would mislead.

use super::player_keys::PLAYER_KEYS;
use super::{scaling, tournament};

/// Where `key` belongs, if it is a valid key of some table.
pub fn home_of(key: &str) -> Option<String> {
    let homes: [(&[&str], &str); 4] = [
        (&["seed"], "above the first table"),
        (&PLAYER_KEYS, "under `[defaults]` or `[[player]]`"),
        (&tournament::KEYS, "under `[tournament]`"),
        (&scaling::KEYS, "under `[scaling]`"),
    ];
    let has_key = |keys: &[&str]| keys.iter().any(|it| it.eq_ignore_ascii_case(key));
    let homes: Vec<_> = homes.iter().filter(|(keys, _)| has_key(keys)).map(|it| it.1).collect();
    (!homes.is_empty()).then(|| homes.join(", or "))
}

/// What is hard to see in a `line` that is not valid TOML.
pub fn for_invalid(line: &str) -> Option<&'static str> {
    if line.contains(['“', '”', '„', '‘', '’']) {
        Some("type straight quotes, not curly ones")
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        Some("the line has a no-break or wide space; type a plain one")
    } else if line.contains('"') && line.contains('\\') {
        Some("put a path with backslashes in single quotes")
    } else {
        None
    }
}
