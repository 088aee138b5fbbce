//! Games as CSV: a row for each, with its stones in a `moves` column.

use std::iter;

use csv::StringRecord;

use super::record::{Ending, ParsedGame, excerpt, name, point};
use crate::game::Side;
use crate::games::sgf::{next_record, starts_record};
use crate::results::{CsvHeader, SEPARATORS, csv_reader};

const COLUMNS: [&str; 5] = ["game_id", "moves", "winner", "black", "white"];
const OPEN_QUOTE: &str = "it is cut short: a closing quote is missing";
/// How many lines are tried for a game, to tell a table from other text with a `moves` in it.
const SAMPLE_LINES: usize = 20;

/// A table's text, from its header on.
pub struct CsvTable<'a> {
    text: &'a str,
    separator: u8,
    /// Where the table ends in the text that it was found in.
    pub end: usize,
}

/// The table whose header, with a `moves` column, is near the start of `text`.
///
/// It ends where a line starts an SGF or C6 record.
pub fn find(text: &str) -> Option<CsvTable<'_>> {
    let is_comment = |header: &CsvHeader| text[header.start..].starts_with('#');
    let CsvHeader { start, separator, .. } =
        CsvHeader::candidates(&text.as_bytes()[..next_record(text)])
            .find(|header| !header.places("moves").is_empty() && !is_comment(header))?;
    let lines = text[start..].split_inclusive('\n');
    let rows = lines.take_while(|line| !starts_record(line.trim_start()));
    let end = start + rows.map(str::len).sum::<usize>();
    let table = CsvTable { text: &text[start..end], separator, end };
    // A table's cells may be whole records, or a name may look like the start of one.
    let is_table = next_record(table.text) == table.text.len() || table.starts_with_games();
    (is_table && end > start).then_some(table)
}

impl CsvTable<'_> {
    /// Whether one of the table's first lines is a list of stones.
    fn starts_with_games(&self) -> bool {
        let length = self.text.split_inclusive('\n').take(SAMPLE_LINES).map(str::len).sum();
        let mut any = false;
        CsvTable { text: &self.text[..length], ..*self }.read(|_, parsed| any |= parsed.is_ok());
        any
    }

    /// Gives `each` game in turn, with its `game_id` if it has one.
    pub fn read(&self, mut each: impl FnMut(&str, Result<ParsedGame, String>)) {
        let mut rows = self.rows(self.text);
        let Some(mut header) = rows.next().map(|(row, _)| Header::of(&row, self.separator)) else {
            return;
        };
        for (row, text) in rows {
            let parsed = header.parse(&row);
            let as_header = parsed.is_err().then(|| Header::of(&row, self.separator));
            if let Some(next_header) = as_header.filter(Header::has_moves) {
                header = next_header;
            } else if let Some(inner_rows) = self.rows_inside_quote(&header, &row, text) {
                each(header.cells(&row)[0], Err(OPEN_QUOTE.into()));
                for row in &inner_rows {
                    each(header.cells(row)[0], header.parse(row));
                }
            } else if header.is_cut_in_moves(&row, text) {
                each(header.cells(&row)[0], Err(OPEN_QUOTE.into()));
            } else {
                each(header.cells(&row)[0], parsed);
            }
        }
    }

    /// The rows of `text` that are not blank, each with its own text.
    fn rows<'t>(&self, text: &'t str) -> impl Iterator<Item = (StringRecord, &'t str)> + use<'t> {
        let mut reader = csv_reader(text.as_bytes(), self.separator);
        let next = move || {
            let start = reader.position().byte() as usize;
            let mut row = StringRecord::new();
            // Text in memory with rows of any length gives the reader nothing to fail at.
            reader.read_record(&mut row).ok().filter(|&is_read| is_read)?;
            row.trim();
            Some((row, text[start..reader.position().byte() as usize].trim()))
        };
        iter::from_fn(next).filter(|(row, _)| !row.iter().all(str::is_empty))
    }

    /// The later lines of a row, if they are games that a quote left open has made part of it.
    fn rows_inside_quote(
        &self,
        header: &Header,
        row: &StringRecord,
        text: &str,
    ) -> Option<Vec<StringRecord>> {
        let (_, later) = text.split_once('\n')?;
        let moves = header.cells(row)[1];
        let only_moves_wrap = row.iter().all(|cell| cell == moves || !cell.contains('\n'));
        if only_moves_wrap && header.parse(row).is_ok() {
            return None;
        }
        let rows = later.lines().flat_map(|line| self.rows(line));
        let rows: Vec<_> = rows.map(|(row, _)| row).collect();
        rows.iter().any(|row| header.parse(row).is_ok()).then_some(rows)
    }
}

/// The places of the columns that are read, and how many columns there are.
struct Header {
    places: [Option<usize>; 5],
    width: usize,
}

impl Header {
    fn of(row: &StringRecord, separator: u8) -> Self {
        let header = CsvHeader::new(row.as_byte_record(), separator);
        Self {
            places: COLUMNS.map(|name| header.places(name).first().copied()),
            width: header.width,
        }
    }

    fn has_moves(&self) -> bool {
        self.places[1].is_some()
    }

    /// The cells of `row` under [`COLUMNS`].
    fn cells<'r>(&self, row: &'r StringRecord) -> [&'r str; 5] {
        self.places.map(|at| at.and_then(|at| row.get(at)).unwrap_or(""))
    }

    fn parse(&self, row: &StringRecord) -> Result<ParsedGame, String> {
        if row.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err("it has more cells than the header; put its moves in quotes".into());
        }
        let [_, moves, winner, black, white] = self.cells(row);
        parse(moves, winner, [black, white])
    }

    /// Whether the row's `text` ends inside the quotes of its moves.
    fn is_cut_in_moves(&self, row: &StringRecord, text: &str) -> bool {
        let before = text.strip_suffix(self.cells(row)[1]).unwrap_or_default();
        before.ends_with('"') && text.matches('"').count() % 2 == 1
    }
}

fn parse(moves: &str, winner: &str, players: [&str; 2]) -> Result<ParsedGame, String> {
    let mut parsed = ParsedGame::default();
    parsed.players = players.map(name);
    parsed.ending = match winner.to_lowercase().as_str() {
        "" => None,
        "black" | "b" | "first" => Some(Ending::stated(Some(Side::First))),
        "white" | "w" | "second" => Some(Ending::stated(Some(Side::Second))),
        "draw" | "tie" => Some(Ending::stated(None)),
        _ => return Err(format!("its winner is `{}`, not black, white or draw", excerpt(winner))),
    };
    if moves.is_empty() {
        return Err("it has no turns".into());
    }
    let is_separator = |mark: char| {
        mark.is_whitespace() || mark == '"' || SEPARATORS.map(char::from).contains(&mark)
    };
    for stone in moves.split(is_separator).filter(|stone| !stone.is_empty()) {
        parsed.place(parsed.next_side(), stone, point(stone))?;
    }
    Ok(parsed)
}
