//! C6, the form of the Chinese computer-games championship.

use encoding_rs::GB18030;

use super::record::{Draft, Ending, RecordedGame, SIZE, name, point};
use crate::games::Side;

/// The first word for each result is the one that is written.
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

/// Whether a record starts at the start of `text`.
pub fn starts(text: &str) -> bool {
    let inside = text.strip_prefix('{').unwrap_or_default().trim_start();
    inside.starts_with(['[', ';']) || inside.starts_with("B(")
}

/// Gives `each` game of `text` in turn.
pub fn read(text: &str, mut each: impl FnMut(Result<Draft, String>)) {
    let braces = text.match_indices('{').map(|(at, _)| at);
    let mut beginnings = braces.filter(|&at| starts(&text[at..])).peekable();
    while let Some(at) = beginnings.next() {
        each(draft(&text[at + 1..beginnings.peek().copied().unwrap_or(text.len())]));
    }
}

/// The game in what follows a record's opening brace.
fn draft(mut text: &str) -> Result<Draft, String> {
    let mut fields = Vec::new();
    while let Some(rest) = text.trim_start().strip_prefix('[') {
        let (field, rest) = rest.split_once(']').ok_or("its header is cut short")?;
        fields.push(field.trim());
        text = rest;
    }
    let mut draft = header(&fields);
    let (items, is_whole) = text.split_once('}').map_or((text, false), |(items, _)| (items, true));
    for item in items.split([';', '；']).map(str::trim).filter(|item| !item.is_empty()) {
        let (side, at) = stone(item).map_or((draft.next_side(), None), |it| (it.0, Some(it.1)));
        draft.place(side, item, at)?;
    }
    if is_whole { Ok(draft) } else { Err("it is cut short: its `}` is missing".into()) }
}

/// Fields may be missing, so the names are those that come before the result or the date.
fn header(fields: &[&str]) -> Draft {
    let has_tag = fields.first().is_some_and(|tag| tag.eq_ignore_ascii_case("C6"));
    let fields = &fields[usize::from(has_tag)..];
    let result = |at: usize| Some((at, RESULTS.iter().find(|it| fields.get(at) == Some(&it.0))?.1));
    let result = [2, 1, 0, 3].into_iter().find_map(result);
    let is_date = |field: &str| match field.as_bytes() {
        [b'1' | b'2', _, _, _, b'.' | b'-' | b'/', day, ..] => day.is_ascii_digit(),
        _ => false,
    };
    let names = result.map(|(at, _)| at).or(fields.iter().position(|field| is_date(field)));
    let names = &fields[..names.unwrap_or(fields.len())];
    let mut draft = Draft::default();
    draft.ending = result.map(|(_, winner)| Ending::stated(winner));
    for (player, field) in draft.players.iter_mut().zip(names) {
        *player = name(&field.replace('［', "[").replace('］', "]"));
    }
    draft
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
    // The form has no escapes, so a name's brackets become their full-width twins.
    let [black, white] = game.players.clone().map(|it| it.replace('[', "［").replace(']', "］"));
    let result = game.ending.and_then(|ending| RESULTS.iter().find(|it| it.1 == ending.winner));
    let mut text =
        format!("{{[C6][{black}][{white}][{}][][plybench]", result.map_or("", |it| it.0));
    for (side, stones) in game.stones() {
        for (column, row) in stones {
            let (colour, column) = (["B", "W"][side.index()], char::from(b'A' + column));
            text += &format!(";{colour}({column},{})", SIZE - row);
        }
    }
    GB18030.encode(&(text + "}\n")).0.into()
}
