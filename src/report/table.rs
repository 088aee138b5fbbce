//! A table of finished text, for the terminal, the page and LaTeX.

use unicode_width::UnicodeWidthStr;

use super::data_file::{DataFile, Datum};
use super::draw::wrap;
use super::words::{NOTHING, count, plain};
use crate::results::escape;

/// The most rows of a table in the page.
pub const MAX_ROWS: usize = 1000;
const TERMINAL_WIDTH: usize = 100;
/// A wider cell would push the figures off the terminal, so it is wrapped.
const MAX_CELL_WIDTH: f64 = 44.0;

#[derive(Debug, Clone)]
pub struct Table {
    pub title: String,
    /// The name of the table's LaTeX file, if it has one.
    pub name: Option<String>,
    /// The headings, then the rows.
    pub lines: Vec<Vec<String>>,
    /// How many columns at the left hold words. The rest hold figures.
    pub labels: usize,
    /// The places, from 0, of the rows that stand out.
    pub marked: Vec<usize>,
    /// Remarks on these rows. What holds for any table of its kind is a note of its block.
    pub notes: Vec<String>,
}

impl Table {
    /// Leaves out each column in which nothing was measured.
    pub fn new(
        title: impl Into<String>,
        labels: usize,
        headings: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let headings = headings.iter().map(|&heading| heading.to_owned()).collect();
        let mut lines: Vec<Vec<String>> = [headings].into_iter().chain(rows).collect();
        for column in (labels..lines[0].len()).rev() {
            if lines[1..].iter().all(|row| row[column] == NOTHING) {
                for line in &mut lines {
                    line.remove(column);
                }
            }
        }
        Self {
            title: title.into(),
            name: None,
            lines,
            labels,
            marked: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Has the table written to `tables/NAME.tex` too.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Makes each row stand out whose place in `marks` is true.
    pub fn marking(self, marks: impl IntoIterator<Item = bool>) -> Self {
        let marked = (0..).zip(marks).filter_map(|(row, is_marked)| is_marked.then_some(row));
        Self { marked: marked.collect(), ..self }
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.title].into_iter().chain(self.lines.iter_mut().flatten()).chain(&mut self.notes)
    }

    pub fn note_if(self, applies: bool, note: impl Into<String>) -> Self {
        self.notes(applies.then_some(note))
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    /// Keeps the first `most` rows, and points to `file` for the rest.
    pub fn limit(mut self, most: usize, file: &str) -> Self {
        let total = self.lines.len() - 1;
        self.lines.truncate(most + 1);
        self.first_of(total, file)
    }

    /// Points to `file` if the rows are only the first of `total`.
    pub fn first_of(self, total: usize, file: &str) -> Self {
        let more = total - (self.lines.len() - 1);
        self.note_if(more > 0, format!("{file} has {}.", count(more, "more row")))
    }

    /// The table in aligned columns.
    pub fn text(&self) -> String {
        let notes = paragraph("  ", &self.notes.join(" "));
        format!("{}\n{}{notes}", plain(&self.title), self.columns())
    }

    /// The headings and the rows as CSV. A cell in which nothing was measured is empty.
    pub fn csv(&self) -> String {
        let cell = |(column, text): (usize, &String)| match text.strip_prefix('-') {
            _ if column < self.labels => Datum::Text(plain(text)),
            _ if text == NOTHING => Datum::Empty,
            _ if text.parse::<f64>().is_ok() => Datum::Number(text.clone()),
            // A spreadsheet would take a sign before anything but a number for a formula.
            Some(rest) => Datum::Text(format!("−{rest}")),
            None => Datum::text(text.trim_start_matches('+')),
        };
        let headings = self.lines[0].iter().map(|heading| escape(&plain(heading)).into_owned());
        let rows = self.lines[1..].iter().map(|line| line.iter().enumerate().map(cell).collect());
        DataFile::new("", headings, rows).csv
    }

    /// The headings and the rows, with a star before each row that stands out.
    pub fn marked_lines(&self) -> Vec<Vec<String>> {
        let mut lines = self.lines.clone();
        for &row in &self.marked {
            if let Some(first) = lines.get_mut(row + 1).and_then(|line| line.first_mut()) {
                first.insert_str(0, "* ");
            }
        }
        lines
    }

    /// The headings and rows alone, aligned.
    pub fn columns(&self) -> String {
        let mut lines: Vec<Vec<String>> = Vec::new();
        for cells in self.marked_lines() {
            let start = lines.len();
            for (column, cell) in cells.iter().enumerate() {
                let parts = wrap(&plain(cell), MAX_CELL_WIDTH, |part| part.width() as f64);
                lines
                    .resize(lines.len().max(start + parts.len()), vec![String::new(); cells.len()]);
                for (line, part) in lines[start..].iter_mut().zip(parts) {
                    line[column] = part;
                }
            }
        }
        let width = |column: usize| lines.iter().map(|line| line[column].width()).max();
        let widths: Vec<usize> = (0..self.lines[0].len()).filter_map(width).collect();
        let mut text = String::new();
        for line in &lines {
            let mut row = String::new();
            for (column, cell) in line.iter().enumerate() {
                let room = " ".repeat(widths[column] - cell.width());
                row.extend(if column < self.labels {
                    ["  ", cell, &room]
                } else {
                    ["  ", &room, cell]
                });
            }
            text.extend([row.trim_end(), "\n"]);
        }
        text
    }
}

/// `text` wrapped for the terminal, with `lead` before its first line and as much space before the
/// others.
pub fn paragraph(lead: &str, text: &str) -> String {
    let text = plain(text);
    if text.trim().is_empty() {
        return String::new();
    }
    // A word that is too long, such as a path, stays whole so that it can be copied.
    let width = |line: &str| if line.contains(' ') { line.width() as f64 } else { 0.0 };
    let lines = wrap(text.trim(), (TERMINAL_WIDTH - lead.width()) as f64, width);
    format!("{lead}{}\n", lines.join(&format!("\n{}", " ".repeat(lead.width()))))
}
