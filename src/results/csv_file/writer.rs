//! Writes rows with the csv crate.

use std::io::{self, Write};

use super::cell::Cell;

/// Rows on their way to `W`, a cell at a time.
pub struct RowWriter<W: Write> {
    csv: csv::Writer<W>,
    text: Vec<u8>,
}

impl<W: Write> RowWriter<W> {
    /// A writer with no row yet.
    pub fn new(output: W) -> Self {
        // As the comment character, a semicolon is quoted too: many spreadsheets split on it.
        let csv = csv::WriterBuilder::new().comment(Some(b';')).from_writer(output);
        Self { csv, text: Vec::new() }
    }

    /// Adds a cell to the row.
    pub fn cell(&mut self, value: &impl Cell) -> io::Result<()> {
        self.text.clear();
        value.write(&mut self.text);
        Ok(self.csv.write_field(&self.text)?)
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        Ok(self.csv.write_record(None::<&[u8]>)?)
    }

    /// The output, with every row in it.
    pub fn finish(self) -> io::Result<W> {
        self.csv.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// The text of the rows that `write` writes, which all have the same number of cells.
pub fn lines(write: impl FnOnce(&mut RowWriter<Vec<u8>>) -> io::Result<()>) -> Vec<u8> {
    let mut writer = RowWriter::new(Vec::new());
    write(&mut writer).and_then(|()| writer.finish()).expect("writing to memory cannot fail")
}
