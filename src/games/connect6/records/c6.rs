//! C6, the form of the Chinese computer-games championship.

use encoding_rs::GB18030;
use memchr::memmem;

use super::record::{Ending, ParsedGame, RecordedGame, SIZE, name, point};
use crate::game::Side;
use crate::games::sgf::next_record;
use crate::text::Charset;

/// The words for results, with their winners. The first word for each result is the one that is written.
const RESULTS: [(&str, Option<Side>); 8] = [
    ("先手胜", Some(Side::First)),
    ("后手胜", Some(Side::Second)),
    ("平局", None),
    ("和棋", None),
    ("先手负", Some(Side::Second)),
    ("后手负", Some(Side::First)),
    ("黑胜", Some(Side::First)),
    ("白胜", Some(Side::Second)),
];

/// The event in the records that plybench writes, whose names are exact.
const OWN_EVENT: &str = "plybench";
/// The words before and the letter after a team's name that give its colour.
const COLOUR_LABELS: [(&str, [char; 2]); 2] =
    [("先手参赛队 ", ['B', 'b']), ("后手参赛队 ", ['W', 'w'])];

/// Where each record of `bytes` starts, with the form's encoding.
pub fn charsets(bytes: &[u8]) -> Vec<(usize, Charset)> {
    let has_tag =
        |at: usize| bytes[at + 2..].get(..3).is_some_and(|tag| tag.eq_ignore_ascii_case(b"C6]"));
    let mut starts: Vec<_> = memmem::find_iter(bytes, b"{[").filter(|&at| has_tag(at)).collect();
    if starts.is_empty() && memmem::find(bytes, b"(;").is_none() {
        starts.extend(memmem::find(bytes, b"{[").or(memmem::find(bytes, b"[C6]")));
    }
    starts.into_iter().map(|at| (at, Charset::UnicodeOr(GB18030))).collect()
}

/// `text` from its first stone on, if it has one.
pub fn find_stone(text: &str) -> Option<&str> {
    let at = text.find(";B(").or(text.find(";W("))?;
    Some(&text[at + 1..])
}

/// Gives `each` the game that `text` starts with, and returns the length of its record.
pub fn read(text: &str, each: impl FnOnce(Result<ParsedGame, String>)) -> usize {
    let mut rest = &text[1..];
    let mut fields = Vec::new();
    while let Some(inside) = rest.trim_start().strip_prefix('[') {
        // Only a field with a `[` in it can extend into the next record.
        let plain_end = inside.find(['[', ']']).filter(|&at| inside[at..].starts_with(']'));
        let Some(end) = plain_end.or_else(|| inside[..next_record(inside)].find(']')) else {
            each(Err("its header is cut short".into()));
            return text.len() - inside.len() + next_record(inside);
        };
        fields.push(&inside[..end]);
        rest = &inside[end + 1..];
    }
    let body = &rest[..next_record(rest)];
    let end = body.find('}');
    each(match end {
        Some(end) => parse(&fields, &body[..end]),
        None => Err("it is cut short: its `}` is missing".into()),
    });
    text.len() - rest.len() + end.unwrap_or(body.len())
}

fn parse(fields: &[&str], items: &str) -> Result<ParsedGame, String> {
    let mut parsed = header(fields);
    for item in items.split([';', '；']).map(str::trim).filter(|item| !item.is_empty()) {
        match stone(item) {
            Some((side, point)) => parsed.place(side, item, Some(point))?,
            None => parsed.place(parsed.next_side(), item, None)?,
        }
    }
    Ok(parsed)
}

/// Fields may be missing, so the names are those that come before the result or the date.
fn header(fields: &[&str]) -> ParsedGame {
    let has_tag = fields.first().is_some_and(|tag| tag.trim().eq_ignore_ascii_case("C6"));
    let fields = &fields[usize::from(has_tag)..];
    let result = |at: usize| {
        let field = fields.get(at)?.trim();
        let &(_, winner) = RESULTS.iter().find(|&&(word, _)| field == word)?;
        Some((at, winner))
    };
    let result = [2, 1, 0, 3].into_iter().find_map(result);
    let is_date = |field: &str| match field.trim().as_bytes() {
        [b'1' | b'2', _, _, _, b'.' | b'-' | b'/', day, ..] => day.is_ascii_digit(),
        _ => false,
    };
    let names = result.map(|(at, _)| at).or(fields.iter().position(|field| is_date(field)));
    let names = &fields[..names.unwrap_or(fields.len())];
    let mut parsed = ParsedGame::default();
    parsed.ending = result.map(|(_, winner)| Ending::stated(winner));
    let mut teams = [0, 1].map(|at| names.get(at).map_or("", |field| field.trim_end()));
    if fields.last() != Some(&OWN_EVENT) {
        teams = without_colours(teams);
    }
    parsed.players = teams.map(|team| name(&team.replace('［', "[").replace('］', "]")));
    parsed
}

/// The teams without the labels of their colours. `Team B` against `Team A` has no labels.
fn without_colours(teams: [&str; 2]) -> [&str; 2] {
    let bare = [0, 1].map(|at| match teams[at] {
        "" => Some(""),
        // Chinese puts no space before the letter.
        team => (team.strip_suffix(COLOUR_LABELS[at].1))
            .filter(|name| name.ends_with(|last: char| last.is_whitespace() || last >= '\u{2e80}')),
    });
    let teams = if let [Some(black), Some(white)] = bare { [black, white] } else { teams };
    [0, 1].map(|at| teams[at].trim().strip_prefix(COLOUR_LABELS[at].0).unwrap_or(teams[at]))
}

/// The side and point of an item such as `B(J,10)MARK[1]`, whose row counts from the bottom.
fn stone(item: &str) -> Option<(Side, (u8, u8))> {
    let (colour, rest) = item.split_once('(')?;
    let side = match colour.trim() {
        "B" | "b" => Side::First,
        "W" | "w" => Side::Second,
        _ => return None,
    };
    // A second stone after a missing `;` must not pass for a comment.
    let (inside, _) = rest.split_once(')').filter(|(_, comment)| !comment.contains('('))?;
    let (column, row) = inside.split_once([',', '，'])?;
    let (column, row) = point(&format!("{}{}", column.trim(), row.trim().parse::<u8>().ok()?))?;
    Some((side, (column, (SIZE - 1).checked_sub(row)?)))
}

/// The record of `game`, in the superset of GB2312 that can hold any name.
pub fn write(game: &RecordedGame) -> Vec<u8> {
    // The form has no escapes, so a name's brackets become full-width ones.
    let [black, white] =
        game.players.clone().map(|name| name.replace('[', "［").replace(']', "］"));
    let word_for = |ending: Ending| RESULTS.iter().find(|&&(_, winner)| winner == ending.winner);
    let result = game.ending.and_then(word_for).map_or("", |&(word, _)| word);
    let mut text = format!("{{[C6][{black}][{white}][{result}][][{OWN_EVENT}]");
    for (side, stones) in game.stones() {
        for (column, row) in stones {
            let colour = ["B", "W"][side.index()];
            let column = char::from(b'A' + column);
            text += &format!(";{colour}({column},{})", SIZE - row);
        }
    }
    GB18030.encode(&(text + "}\n")).0.into()
}
