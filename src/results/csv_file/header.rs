//! Finds the header of any CSV file as people save it: under titles, and with any usual separator.

use std::collections::HashMap;
use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};

/// What may stand between cells.
pub const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many lines of titles or notes may stand above the header.
const MAX_TITLE_LINES: usize = 50;
/// The most bytes in a header. A title's unclosed quote is followed no further.
const MAX_HEADER_BYTES: u64 = 4 << 20;

/// A row that may be a file's header.
pub struct CsvHeader {
    /// What stands between its cells.
    pub separator: u8,
    /// The offset of its first byte in the text.
    pub start: usize,
    /// How many cells it has.
    pub width: usize,
    /// The place and the text of each cell, by its loose spelling.
    cells: HashMap<String, Vec<(usize, String)>>,
}

impl CsvHeader {
    /// Each of the first lines of `text` that are not blank, as each separator would split it.
    pub fn candidates(text: &[u8]) -> impl Iterator<Item = Self> {
        let later_starts = memchr::memchr2_iter(b'\n', b'\r', text).map(|end| end + 1);
        let has_text = |&start: &usize| text.get(start).is_some_and(|byte| !b"\r\n".contains(byte));
        let starts = [0].into_iter().chain(later_starts).filter(has_text);
        starts.take(MAX_TITLE_LINES + 1).flat_map(move |start| {
            SEPARATORS.into_iter().filter_map(move |separator| {
                let reader = csv_reader(text[start..].take(MAX_HEADER_BYTES), separator);
                let row = reader.into_byte_records().next()?.ok()?;
                Some(Self { start, ..Self::new(&row, separator) })
            })
        })
    }

    /// The header that `row` would be.
    pub fn new(row: &ByteRecord, separator: u8) -> Self {
        let mut cells: HashMap<_, Vec<_>> = HashMap::new();
        for (place, cell) in row.iter().enumerate() {
            // A header in the middle of joined files may follow a byte order mark.
            let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}');
            let text = String::from_utf8_lossy(cell).trim_matches(is_padding).to_owned();
            cells.entry(loose(&text)).or_default().push((place, text));
        }
        Self { separator, start: 0, width: row.len(), cells }
    }

    /// Every place of the column `name`, also where it is spelt as in `Game ID`.
    pub fn places(&self, name: &str) -> Vec<usize> {
        let cells = self.cells.get(&loose(name)).map_or(&[][..], Vec::as_slice);
        // The options `Move Overhead` and `Move_Overhead` are two columns.
        let exact: Vec<_> = cells.iter().filter(|(_, text)| text == name).collect();
        let found = if exact.is_empty() { cells.iter().collect() } else { exact };
        found.into_iter().map(|&(place, _)| place).collect()
    }
}

fn loose(name: &str) -> String {
    name.to_lowercase().replace([' ', '-'], "_")
}

/// A reader of rows of any length, the header among them.
pub fn csv_reader<T: Read>(text: T, separator: u8) -> Reader<T> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}
