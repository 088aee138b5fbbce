//! SGF's trees, properties and escapes. They are read by hand so that one broken game does not
//! lose its neighbours, which may be records in the C6 form.

use std::borrow::Cow;

/// The two-letter names that are read in any letter case, as in `Pb`.
const CASELESS: [&str; 7] = ["PB", "PW", "RE", "SZ", "AB", "AW", "AE"];

/// The most games and variations that one value may quote. Without a limit, each of many games that
/// are cut short would be read to the end of the file.
const MAX_QUOTED_STARTS: usize = 100;

/// One value of a property.
#[derive(Clone, PartialEq)]
pub struct Property<'a> {
    /// The property's name as FF\[4\] spells it.
    pub name: Cow<'a, str>,
    /// The value, with its escapes.
    pub value: &'a str,
}

#[derive(PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Value(Property<'a>),
}

/// Gives `each` the main line of the tree that `text` starts with, and returns the length read.
///
/// The trees inside one that is never closed are games too, and not its variations.
pub fn main_lines(text: &str, mut each: impl FnMut(Result<&[Property<'_>], String>)) -> usize {
    let Tree { tokens, unclosed, length } = Tree::read(text);
    let mut tokens = tokens.into_iter().enumerate();
    while let Some((index, _)) = tokens.find(|(_, token)| *token == Token::Open) {
        if unclosed.binary_search(&index).is_ok() {
            each(Err("it is cut short: its `)` is missing".into()));
            continue;
        }
        let (line, merged_games) = main_line(tokens.by_ref().map(|(_, token)| token));
        each(Ok(&line));
        for _ in 0..merged_games {
            each(Err("it is a variation of the game before, and only main lines are read".into()));
        }
    }
    length
}

/// Takes the tokens of a tree after its `(`, and returns its main line. A tree may merge several
/// games, each with its players or result in a variation of its own, and their number is returned too.
fn main_line<'a>(tokens: impl Iterator<Item = Token<'a>>) -> (Vec<Property<'a>>, usize) {
    let mut line = Vec::new();
    let mut merged_games = 0;
    let mut depth = 1;
    // The main line takes the first variation at each fork, so it ends at the first `)`.
    let mut is_main = true;
    let mut is_counted = false;
    for token in tokens {
        match token {
            Token::Open => depth += 1,
            Token::Close if depth == 1 => break,
            Token::Close => {
                depth -= 1;
                is_main = false;
                is_counted = false;
            }
            Token::Value(property) if is_main => line.push(property),
            Token::Value(Property { name, .. }) => {
                if !is_counted && matches!(&name[..], "PB" | "PW" | "RE") {
                    merged_games += 1;
                    is_counted = true;
                }
            }
        }
    }
    (line, merged_games)
}

/// A tree as far as its `)`, or as far as it is seen to be cut short.
struct Tree<'a> {
    tokens: Vec<Token<'a>>,
    /// The place among the tokens of each `(` that is not closed.
    unclosed: Vec<usize>,
    length: usize,
}

impl<'a> Tree<'a> {
    fn read(text: &'a str) -> Self {
        let mut tokens = vec![Token::Open];
        let mut unclosed = vec![0];
        let mut at = 1;
        let mut name = Cow::Borrowed("");
        // The place of the last `(` among the tokens, and in the text.
        let mut last_open = (0, 0);
        // Whether the root has named a player.
        let mut is_named = false;
        while let Some(first) = text[at..].chars().next().filter(|_| !unclosed.is_empty()) {
            let rest = &text[at..];
            let mut length = first.len_utf8();
            // Nothing but another variation or a `)` may follow a variation.
            let is_after_tree = tokens.last() == Some(&Token::Close)
                && !(first.is_whitespace() || matches!(first, '(' | ')' | ';'));
            match first {
                _ if is_after_tree || starts_c6(rest) => break,
                '(' if starts_sgf(rest) => {
                    last_open = (tokens.len(), at);
                    unclosed.push(tokens.len());
                    tokens.push(Token::Open);
                }
                // After a word, as in `2)` or `:)`, it belongs to the text between games.
                ')' if !text[..at]
                    .ends_with(|last: char| last.is_alphanumeric() || ":-".contains(last)) =>
                {
                    unclosed.pop();
                    tokens.push(Token::Close);
                }
                // Only a root has a format or a game, and a line names its players once, so the
                // last `(` started another game.
                '[' if last_open.0 > 0
                    && (name == "FF" || name == "GM" || name == "PB" && is_named) =>
                {
                    tokens.truncate(last_open.0);
                    unclosed.retain(|&open| open < last_open.0);
                    return Self { tokens, unclosed, length: last_open.1 };
                }
                '[' => {
                    let Some(value) = value_of(rest) else {
                        at += next_record(rest);
                        break;
                    };
                    if let Some(record) = next_record_in_value(value) {
                        at += 1 + record;
                        break;
                    }
                    length = value.len() + 2;
                    is_named |= name == "PB" && last_open.0 == 0;
                    tokens.push(Token::Value(Property { name: name.clone(), value }));
                }
                'A'..='Z' | 'a'..='z' => {
                    length =
                        rest.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(rest.len());
                    name = standard_name(&rest[..length]);
                }
                _ => {}
            }
            at += length;
        }
        Self { tokens, unclosed, length: at }
    }
}

/// The value in the brackets that `text` starts with, if they are closed.
fn value_of(text: &str) -> Option<&str> {
    let mut is_escaped = false;
    let mut starts = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b']' if !is_escaped => return Some(&text[1..at]),
            b'(' | b'{' if starts_record(&text[at..]) => starts += 1,
            _ => {}
        }
        if starts > MAX_QUOTED_STARTS {
            return None;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// Where the next record starts in a value that was cut short, and so ends at that record's `]`.
fn next_record_in_value(value: &str) -> Option<usize> {
    let is_cut_at = |&(at, bracket): &(usize, &str)| {
        let rest = &value[at..];
        if bracket == "{" {
            return rest.eq_ignore_ascii_case("{[C6");
        }
        let is_node = |mark: char| mark == ';' || mark.is_whitespace();
        let node = rest[1..].trim_start_matches(is_node);
        let inside = node.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let name = &node[..node.len() - inside.len()];
        if !starts_sgf(rest) || name.is_empty() || !inside.trim_start().starts_with('[') {
            return false;
        }
        // A comment that quotes a game has escaped brackets, which only a name or text has too.
        let may_have_text = !matches!(name, "B" | "W" | "FF" | "GM" | "SZ");
        inside.rsplit_once(']').is_none_or(|(_, after)| may_have_text && !after.contains(')'))
    };
    value.match_indices(['(', '{']).find(is_cut_at).map(|(at, _)| at)
}

/// Before FF\[4\] a name could have lower-case letters, which do not count: `PlayerBlack` is `PB`.
fn standard_name(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|letter| letter.is_ascii_uppercase()) {
        return word.into();
    }
    let capitals = word.replace(|letter: char| letter.is_ascii_lowercase(), "");
    let is_caseless =
        capitals.is_empty() || CASELESS.iter().any(|name| name.eq_ignore_ascii_case(word));
    if is_caseless { word.to_ascii_uppercase() } else { capitals }.into()
}

/// A value as SimpleText: with no escapes or soft line breaks, and with spaces for all white space.
pub fn unescaped(value: &str) -> String {
    let mut text = String::new();
    let mut is_escaped = false;
    for letter in value.chars() {
        match letter {
            '\\' if !is_escaped => {}
            '\n' if is_escaped => {}
            _ if letter.is_ascii() && letter.is_whitespace() => text.push(' '),
            _ => text.push(letter),
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    text
}

/// `text` as a value.
pub fn escaped(text: &str) -> String {
    let value = text.replace('\\', r"\\").replace(']', r"\]");
    if next_record_in_value(&value).is_some() { value.replace('[', r"\[") } else { value }
}

/// Where the first SGF or C6 record of `text` starts, or else the length of `text`.
pub fn next_record(text: &str) -> usize {
    let mut brackets = text.match_indices(['(', '{']).map(|(at, _)| at);
    brackets.find(|&at| starts_record(&text[at..])).unwrap_or(text.len())
}

/// Whether `text` starts with an SGF or C6 record.
pub fn starts_record(text: &str) -> bool {
    starts_sgf(text) || starts_c6(text)
}

/// Whether `text` starts with an SGF game tree.
pub fn starts_sgf(text: &str) -> bool {
    // Old programs leave out the root's semicolon.
    let inside = text.strip_prefix('(').unwrap_or_default().trim_start();
    inside.starts_with(';') || ["GM[", "FF[", "GaMe["].iter().any(|name| inside.starts_with(name))
}

/// Whether `text` starts with a C6 record.
pub fn starts_c6(text: &str) -> bool {
    let inside = text.strip_prefix('{').unwrap_or_default().trim_start();
    inside.starts_with(['[', ';']) || inside.starts_with("B(")
}
