//! A file name for each player, which every platform takes and no two players share.

use std::collections::HashMap;

use crate::random::hash_text;
use crate::report::words::plain;

/// File systems take 255 bytes, and mail programs fewer.
const MAX_BYTES: usize = 120;
const FORBIDDEN: [char; 10] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|', '\u{fffd}'];
/// Windows takes these for devices, whatever follows a dot.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];

/// The name of each player's file, without its extension. It is the player's name if that can be.
/// Any other ends in a hash of the name, so it stays the same as other players come and go.
pub fn stems(names: &[String]) -> Vec<String> {
    let hashed = |name: &String| format!("{}-{:08x}", safe(name), hash_text(name) as u32);
    let mut uses: HashMap<String, usize> = HashMap::new();
    for stem in names.iter().cloned().chain(names.iter().map(hashed)) {
        *uses.entry(stem.to_lowercase()).or_default() += 1;
    }
    let is_usable = |name: &String| safe(name) == *name && uses[&name.to_lowercase()] == 1;
    names.iter().map(|name| if is_usable(name) { name.clone() } else { hashed(name) }).collect()
}

fn safe(name: &str) -> String {
    let name = plain(name).replace(FORBIDDEN, "_");
    let name = name[..name.floor_char_boundary(MAX_BYTES)].trim_matches(['.', ' ']);
    let first_word = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = ["com", "lpt"].iter().any(|port| {
        first_word.strip_prefix(port).is_some_and(|number| number.parse::<u8>().is_ok())
    });
    if name.is_empty() || is_port || DEVICES.contains(&first_word.as_str()) {
        format!("_{name}")
    } else {
        name.into()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn plain_names_stay_and_all_others_become_safe_and_distinct() {
        let long = "王".repeat(100);
        let plain_names = ["王芳", "Ann Lee", "a_b", "v1.2"];
        let others = ["Bob", "bob", "a/b", "a\\b", "..", "../x", "NUL", "com1.py", "a\nb", &long];
        let longer = format!("{long}2");
        let copied = stems(&["a/b".into()]).remove(0);
        let names: Vec<String> = plain_names
            .iter()
            .chain(&others)
            .map(|&name| name.into())
            .chain([longer, copied])
            .collect();
        let stems = stems(&names);
        assert_eq!(stems[..4], plain_names);
        let distinct: HashSet<String> = stems.iter().map(|stem| stem.to_lowercase()).collect();
        assert_eq!(distinct.len(), names.len());
        for stem in &stems[4..] {
            assert!(stem.len() < 200 && !stem.contains(['/', '\\', '\n']), "{stem}");
            assert!(!["NUL", "com1", "."].iter().any(|start| stem.starts_with(start)), "{stem}");
        }
    }
}
