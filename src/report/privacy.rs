//! Keeps hosts, absolute paths and engines' commands out of a report, which people send on.
//!
//! Every text of a document passes through [`Privacy::text`] before it is written. What a config or
//! an engine wrote needs more care, and goes through the method for its kind first.

use std::collections::BTreeSet;

use toml::Value;

use crate::player::Termination;
use crate::results::{GameRow, Manifest, Owner, Part};

/// Stands where something was left out.
const HIDDEN: &str = "…";
/// The keys that say how an engine or a referee is started.
const COMMAND_KEYS: [&str; 6] = ["command", "referee", "dir", "files", "submission", "main"];
/// The keys whose text is one of this program's own words, a name or a time.
const OWN_WORD_KEYS: [&str; 14] = [
    "name",
    "player",
    "players",
    "games",
    "format",
    "style",
    "search",
    "parallel",
    "protocol",
    "difficulty",
    "movetime",
    "clock",
    "time_margin",
    "stall",
];
/// In a stored warning, an engine's own words can come only after one of these.
const CAUSE_STARTS: [&str; 3] =
    [" cannot start: ", "; the last line received was: ", "; its last error output was: "];
/// A stored warning quotes a part of a command between these, even if its player was left out.
const QUOTED_COMMANDS: [(&str, char); 4] =
    [("no program `", '`'), ("cannot run `", '`'), ("; `", '`'), ("no folder ", '\n')];

/// What must not be seen in a report on some runs.
#[derive(Debug, Clone, Default)]
pub struct Privacy {
    /// Whether the machine's description and all that engines said are left out too.
    is_private: bool,
    /// The hosts, and the words of commands that are not plain words, the longest first.
    secrets: Vec<String>,
    /// The commands and paths in players' names, as a sweep makes them, each with what stands for it.
    aliases: Vec<(String, String)>,
}

impl Privacy {
    pub fn new<'a>(manifests: impl IntoIterator<Item = &'a Manifest>, is_private: bool) -> Self {
        let mut secrets = BTreeSet::new();
        let mut aliases = Vec::new();
        for manifest in manifests {
            secrets.extend(hosts(manifest));
            secrets.extend(command_words(manifest).filter(|word| is_telling(word)));
            add_aliases(manifest, &mut aliases);
        }
        aliases.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        Self { is_private, secrets: longest_first(secrets), aliases }
    }

    /// The privacy of a page that shows a player only its own output. Hosts and paths stay hidden,
    /// but a traceback keeps the names of its files, and `private` does not apply.
    pub fn for_own_output(&self, manifest: &Manifest) -> Self {
        let secrets = longest_first(hosts(manifest).collect());
        Self { is_private: false, secrets, aliases: self.aliases.clone() }
    }

    /// Any text, with each absolute path cut down to its file's name.
    pub fn text(&self, text: &str) -> String {
        let alias =
            |text: String, (value, alias): &(String, String)| replace_word(&text, value, alias);
        without_paths(&self.aliases.iter().fold(text.into(), alias))
    }

    /// Whether [`Privacy::text`] could change `text` or a part of it.
    pub fn may_change(&self, text: &str) -> bool {
        !self.aliases.is_empty() || text.contains(SEPARATORS)
    }

    /// A warning from `run.toml`. It keeps the names of the players that it is about.
    pub fn warning(&self, warning: &str) -> String {
        let start = CAUSE_STARTS.iter().filter_map(|start| warning.find(start)).min();
        let (subject, cause) = warning.split_at(start.unwrap_or(warning.len()));
        if self.is_private {
            let verb = if cause.starts_with(CAUSE_STARTS[0]) { " cannot start" } else { "" };
            return hide_between(subject, "is given `", '`') + verb;
        }
        let hide = |text: String, &(start, end): &(&str, char)| hide_between(&text, start, end);
        format!("{subject}{}", self.quote(&QUOTED_COMMANDS.iter().fold(cause.into(), hide)))
    }

    /// Why a game ended.
    pub fn reason(&self, game: &GameRow) -> String {
        match game.termination {
            Termination::Normal | Termination::Adjudicated => self.quote(&game.reason),
            _ if self.is_private => String::new(),
            _ => self.quote(&game.reason),
        }
    }

    /// The value of a config's dotted `key`, if it may be shown.
    pub fn value(&self, key: &str, value: &Value) -> Option<Value> {
        // An engine's option or a parameter may have the name of any key.
        let (tables, name) = key.rsplit_once('.').unwrap_or(("", key));
        let is_users_name = tables.split('.').any(|table| ["options", "params"].contains(&table));
        let name = if is_users_name { "" } else { name };
        if COMMAND_KEYS.contains(&name) {
            return None;
        }
        Some(match value {
            Value::String(text) if OWN_WORD_KEYS.contains(&name) || text.parse::<f64>().is_ok() => {
                value.clone()
            }
            Value::String(_) if self.is_private => return None,
            Value::String(path) if starts_with_path(path) => stand_in(path).into(),
            Value::String(text) => self.quote(text).into(),
            Value::Array(items) => {
                let items = items.iter().map(|item| self.value(key, item));
                Value::Array(items.collect::<Option<_>>()?)
            }
            Value::Table(table) => {
                let entry =
                    |(key, value): (&String, _)| Some((key.clone(), self.value(key, value)?));
                Value::Table(table.iter().filter_map(entry).collect())
            }
            _ => value.clone(),
        })
    }

    /// The name of a part of an identity. That of an engine's file is a word of its command.
    pub fn part(&self, owner: &Owner, part: &Part) -> String {
        match part {
            Part::File(_) | Part::Module(_) => format!("a file{}", owner.suffix()),
            Part::Text(_) if self.is_private => "a file".into(),
            Part::Text(name) if starts_with_path(name) => format!("the file {}", last_part(name)),
            _ => part.label(owner),
        }
    }

    /// A part of a machine's description, such as its processor, if it may be shown.
    pub fn description<'a>(&self, part: &'a str) -> Option<&'a str> {
        (!self.is_private).then_some(part)
    }

    /// Text that an engine wrote, or that quotes a config.
    pub fn quote(&self, text: &str) -> String {
        let hide = |text: String, secret: &String| replace_word(&text, secret, HIDDEN);
        without_paths(&self.secrets.iter().fold(without_paths(text), hide))
    }
}

/// The name of every host, with and without its domain.
fn hosts(manifest: &Manifest) -> impl Iterator<Item = String> {
    let hosts = manifest.machines.iter().map(|machine| machine.host.as_str());
    hosts.flat_map(|host| [host, host.split('.').next().unwrap_or(host)]).map(String::from)
}

fn longest_first(secrets: BTreeSet<String>) -> Vec<String> {
    let mut secrets: Vec<String> = secrets.into_iter().filter(|word| word.len() > 1).collect();
    secrets.sort_by_key(|word| std::cmp::Reverse(word.len()));
    secrets
}

/// The words of every engine's and referee's command, and the last part of each that is a path.
fn command_words(manifest: &Manifest) -> impl Iterator<Item = String> {
    let keys = manifest.plan.players.iter().flat_map(|player| player.settings.values());
    let commands = keys.filter_map(|keys| keys.0.get("command")?.as_array());
    let of_players = commands.flatten().filter_map(Value::as_str);
    let referees = manifest.plan.engine_games.iter().filter_map(|game| game.referee.as_ref());
    let words = of_players.chain(referees.flatten().map(String::as_str));
    words.flat_map(|word| [word, last_part(word)]).map(String::from)
}

/// Whether a word of a command is unlikely to be in a message by chance, as `4` or `engine` are.
fn is_telling(word: &str) -> bool {
    word.contains(char::is_alphabetic) && !word.chars().all(char::is_lowercase)
}

/// Adds what stands for each command or path in a player's name. No two get the same.
fn add_aliases(manifest: &Manifest, aliases: &mut Vec<(String, String)>) {
    let plan = &manifest.plan;
    let swept = plan.sweeps.iter().flat_map(|sweep| {
        sweep.values.iter().flat_map(|values| sweep.keys.iter().map(String::as_str).zip(values))
    });
    for (key, value) in swept.chain(plan.players.iter().map(|player| ("name", &player.name))) {
        let has_path = without_paths(value) != *value;
        let alias = match key {
            _ if key != "command" && !has_path => continue,
            _ if aliases.iter().any(|(known, _)| known == value) => continue,
            "name" if aliases.iter().any(|(known, _)| value.contains(&format!("={known}"))) => {
                continue;
            }
            "command" => format!("command {}", aliases.len() + 1),
            _ if starts_with_path(value) => format!("{HIDDEN}/{}", last_part(value)),
            _ => without_paths(value),
        };
        let is_taken = aliases.iter().any(|(_, taken)| *taken == alias);
        let alias = if is_taken { format!("{alias} ({})", aliases.len() + 1) } else { alias };
        aliases.push((value.clone(), alias));
    }
}

/// `text` with `new` for each `old` that is not a part of a longer word.
fn replace_word(text: &str, old: &str, new: &str) -> String {
    let mut replaced = String::new();
    let mut done = 0;
    for (start, _) in text.match_indices(old) {
        let end = start + old.len();
        if !text[..start].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            replaced.extend([&text[done..start], new]);
            done = end;
        }
    }
    replaced + &text[done..]
}

/// `text` without what stands between the first `start` and the next `end`.
fn hide_between(text: &str, start: &str, end: char) -> String {
    let Some((before, rest)) = text.split_once(start) else { return text.into() };
    format!("{before}{start}{HIDDEN}{}", &rest[rest.find(end).unwrap_or(rest.len())..])
}

const SEPARATORS: [char; 2] = ['/', '\\'];
const QUOTES: [char; 3] = ['\'', '"', '`'];

fn without_paths(text: &str) -> String {
    if !text.contains(SEPARATORS) {
        return text.into();
    }
    let mut kept = String::new();
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let is_start = may_precede_path(&kept) && starts_with_path(rest);
        let path = &rest[..if is_start { path_length(kept.chars().next_back(), rest) } else { 0 }];
        // A slash with one word after it, as in `/fast`, tells nothing and may be part of a name.
        if path.trim_start_matches('/').contains(SEPARATORS) {
            kept += &stand_in(path);
            rest = &rest[path.len()..];
        } else {
            kept.push(letter);
            rest = &rest[letter.len_utf8()..];
        }
    }
    kept
}

/// Whether a slash after `before` would start a path, and not stand within a word or a fraction.
fn may_precede_path(before: &str) -> bool {
    let mut letters = before.chars().rev();
    match [letters.next(), letters.next(), letters.next()] {
        // A flag of one letter, as in `-I/usr/include`.
        [Some(_), Some('-'), None | Some(' ')] => true,
        [Some(last), ..] => {
            last.is_whitespace() || QUOTES.contains(&last) || "([{>=,:;@|：".contains(last)
        }
        [None, ..] => true,
    }
}

/// Whether `text` starts with a path that leads from the root, a drive, a home or a parent folder.
fn starts_with_path(text: &str) -> bool {
    let after_root = match text.as_bytes() {
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => &text[2..],
        [b'~', b'/' | b'\\', ..] => &text[1..],
        [b'.', b'.', b'/' | b'\\', ..] => &text[2..],
        [b'/', ..] | [b'\\', b'\\', ..] => text,
        _ => return false,
    };
    let name = after_root.trim_start_matches(SEPARATORS);
    name.starts_with(|letter: char| letter.is_alphanumeric() || "._~?$".contains(letter))
}

/// The length of the path at the start of `text`, which follows the character `before`.
///
/// A folder's name may have spaces, so a path that no quote ends goes on for as long as one of the
/// next words has a separator.
fn path_length(before: Option<char>, text: &str) -> usize {
    /// The most words in a folder's name.
    const REACH: usize = 5;
    if let Some(end) =
        before.filter(|letter| QUOTES.contains(letter)).and_then(|quote| text.find(quote))
    {
        return end;
    }
    let mut length = 0;
    let mut words_since = 0;
    let mut end = 0;
    for word in text.split_inclusive(' ') {
        let starts_another = word.starts_with("--")
            || word.contains("://")
            || starts_with_path(word.trim_start_matches(QUOTES));
        if words_since == REACH || end > 0 && starts_another {
            break;
        }
        words_since += 1;
        if word.contains(SEPARATORS) {
            let closers = [' ', ',', ';', ':', '.', ')', ']', '>', '\'', '"', '`'];
            length = end + word.trim_end_matches(closers).len();
            words_since = 0;
        }
        if word.ends_with(": ") || word.ends_with("; ") {
            break;
        }
        end += word.len();
    }
    length.max(1)
}

/// What stands for a path: its file's name. A last part with no extension may be a user's name.
fn stand_in(path: &str) -> String {
    let is_extension = |end: &str| end.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let is_deep = path.split(SEPARATORS).filter(|part| !part.is_empty()).count() > 3;
    match last_part(path).rsplit_once('.') {
        Some((_, end)) if is_deep && is_extension(end) => format!("{HIDDEN}/{}", last_part(path)),
        _ => HIDDEN.into(),
    }
}

fn last_part(path: &str) -> &str {
    path.trim_end_matches(SEPARATORS).rsplit(SEPARATORS).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_of_every_system_are_cut_down() {
        for (text, left) in [
            ("File \"/home/Ann Lee/bot/main.py\", line 3", "File \"…/main.py\", line 3"),
            (r"at C:\Users\Ann B Lee\bot\a.js:7 again", "at …/a.js:7 again"),
            (r"no file 'C:\\Users\\ann\\net.bin'", "no file '…/net.bin'"),
            (r"see \\server\share\ann.", "see …."),
            ("sh: /home/ann.lee: is a folder, as is a/b", "sh: …: is a folder, as is a/b"),
            ("copy /srv/a to ~/b (file:///home/ann/x/y.txt)", "copy … to … (file:…/y.txt)"),
            ("cc -I/home/ann --net=../../ann/n.bin", "cc -I… --net=…/n.bin"),
            ("no /home/王芳/引擎", "no …"),
        ] {
            assert_eq!(without_paths(text), left);
        }
    }

    #[test]
    fn fractions_units_and_relative_names_stay() {
        let text = r"37/51, 1 / 2, Time/turn, (ms)/turn, subs/ann, 611110/011116/r, a\b, …/x.bin, </b>, A /B";
        assert_eq!(without_paths(text), text);
    }
}
