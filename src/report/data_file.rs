//! Figures for programs: a derived CSV file, and the same rows for `summary.json`.

use std::borrow::Cow;

use serde::Serialize;

use super::words::fixed;
use crate::results::escape;

/// The most rows of one file that `summary.json` repeats.
const MAX_KEPT_ROWS: usize = 10_000;

/// The value in one cell.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Datum {
    Empty,
    Flag(bool),
    Text(String),
    /// A finite number, in the digits that the CSV file has.
    #[serde(serialize_with = "as_number")]
    Number(String),
}

/// A finished CSV file.
pub struct DataFile {
    /// The file's name, without the extension.
    pub name: &'static str,
    pub columns: Vec<String>,
    pub csv: String,
    pub first_rows: Vec<Vec<Datum>>,
    pub row_count: usize,
}

impl DataFile {
    /// Every row must have a cell for each column.
    pub fn new(
        name: &'static str,
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Datum>>,
    ) -> Self {
        let columns: Vec<String> = columns.into_iter().map(Into::into).collect();
        let mut first_rows = Vec::new();
        let mut row_count = 0;
        let mut writer = csv_writer();
        writer.write_record(&columns).expect("memory can be written to");
        for row in rows {
            row.iter()
                .try_for_each(|datum| writer.write_field(&*datum.cell()))
                .and_then(|()| writer.write_record(None::<&str>))
                .expect("a row has a cell for each column");
            row_count += 1;
            first_rows.extend((row_count <= MAX_KEPT_ROWS).then_some(row));
        }
        Self { name, columns, csv: csv_text(writer), first_rows, row_count }
    }

    /// Replaces the text in each cell by what `change` makes of it.
    pub fn map_texts(&mut self, change: impl Fn(&str) -> String) {
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(self.csv.as_bytes());
        let mut writer = csv_writer();
        for record in reader.into_records() {
            record
                .and_then(|record| writer.write_record(record.iter().map(&change)))
                .expect("the file was written in this form");
        }
        self.csv = csv_text(writer);
        for datum in self.first_rows.iter_mut().flatten() {
            if let Datum::Text(text) = datum {
                *text = change(text);
            }
        }
    }
}

fn csv_writer() -> csv::Writer<Vec<u8>> {
    // Many spreadsheets also split at semicolons. A cell with the comment character is quoted.
    csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new())
}

fn csv_text(writer: csv::Writer<Vec<u8>>) -> String {
    let bytes = writer.into_inner().expect("memory can be written to");
    String::from_utf8(bytes).expect("every cell is text")
}

impl Datum {
    /// `value` with that many decimals.
    pub fn decimal(value: Option<f64>, decimals: usize) -> Self {
        let finite = value.filter(|value| value.is_finite());
        finite.map_or(Self::Empty, |value| Self::Number(fixed(value, decimals)))
    }

    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// The value as a table shows it, if there is one.
    pub fn shown(self) -> Option<String> {
        match self {
            Self::Empty => None,
            Self::Flag(flag) => Some(if flag { "yes" } else { "no" }.into()),
            Self::Text(text) | Self::Number(text) => Some(text),
        }
    }

    fn cell(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Flag(flag) => flag.to_string().into(),
            Self::Text(text) => escape(text),
            Self::Number(digits) => digits.into(),
        }
    }
}

impl From<String> for Datum {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u64> for Datum {
    fn from(number: u64) -> Self {
        Self::Number(number.to_string())
    }
}

impl From<usize> for Datum {
    fn from(number: usize) -> Self {
        Self::Number(number.to_string())
    }
}

impl From<f64> for Datum {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number.to_string()) } else { Self::Empty }
    }
}

impl<T: Into<Self>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

fn as_number<S: serde::Serializer>(digits: &str, to: S) -> Result<S::Ok, S::Error> {
    digits.parse::<serde_json::Number>().map_err(serde::ser::Error::custom)?.serialize(to)
}
