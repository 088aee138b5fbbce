//! Games as CSV: a row for each, with its stones in a `moves` column.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::record::{Draft, Ending, excerpt, name, point};
use crate::games::Side;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// How many lines of titles may stand above the header.
const MAX_TITLE_LINES: usize = 20;

/// The text from its header on, and its separator, if it has a `moves` column.
pub fn find(text: &str) -> Option<(&str, char)> {
    let mut rest = text;
    for line in text.split_inclusive('\n').take(MAX_TITLE_LINES + 1) {
        let is_moves = |cell: &str| cell.trim().trim_matches('"').eq_ignore_ascii_case("moves");
        let separator = SEPARATORS.into_iter().find(|&it| line.split(it).any(is_moves));
        if let Some(separator) = separator.filter(|_| !line.starts_with('#')) {
            return Some((rest, separator));
        }
        rest = &rest[line.len()..];
    }
    None
}

/// Gives `each` game of what [`find`] found in turn, with its `game_id` if it has one.
pub fn read(text: &str, separator: char, mut each: impl FnMut(&str, Result<Draft, String>)) {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator as u8).has_headers(false).flexible(true).trim(Trim::All);
    // Text in memory with rows of any length gives the reader nothing to fail at.
    let mut rows = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let header = rows.next().unwrap_or_default();
    let column =
        |name| header.iter().position(|it| it.replace(' ', "_").eq_ignore_ascii_case(name));
    let columns = ["game_id", "moves", "winner", "black", "white"].map(column);
    let is_blank = |row: &StringRecord| row.iter().all(str::is_empty);
    for row in rows.filter(|row| !is_blank(row) && *row != header) {
        let [id, moves, winner, black, white] =
            columns.map(|at| row.get(at?)).map(|it| it.unwrap_or(""));
        if row.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            each(id, Err("it has more cells than the header; put its moves in quotes".into()));
        } else {
            each(id, draft(moves, winner, [black, white]));
        }
    }
}

fn draft(moves: &str, winner: &str, players: [&str; 2]) -> Result<Draft, String> {
    let mut draft = Draft::default();
    draft.players = players.map(name);
    draft.ending = match winner.to_lowercase().as_str() {
        "" => None,
        "black" | "b" | "first" => Some(Ending::stated(Some(Side::First))),
        "white" | "w" | "second" => Some(Ending::stated(Some(Side::Second))),
        "draw" | "tie" => Some(Ending::stated(None)),
        _ => return Err(format!("its winner is `{}`, not black, white or draw", excerpt(winner))),
    };
    if moves.is_empty() {
        return Err("it has no turns".into());
    }
    let is_gap = |c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c);
    for stone in moves.split(is_gap).filter(|stone| !stone.is_empty()) {
        draft.place(draft.next_side(), stone, point(stone))?;
    }
    Ok(draft)
}
