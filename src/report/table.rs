//! A table of finished text, for the terminal, the page and LaTeX.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::words::{NOTHING, count, plain};

/// The most rows of a table in the page.
pub const MAX_ROWS: usize = 1000;
const TERMINAL_WIDTH: usize = 100;
const MAX_CELL_WIDTH: usize = 40;

#[derive(Debug, Clone)]
pub struct Table {
    pub title: String,
    /// The name of its LaTeX file, if it has one.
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
                lines.iter_mut().for_each(|line| drop(line.remove(column)));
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

    /// Has it written to `tables/NAME.tex` too.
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

    /// The headings and rows alone, aligned.
    pub fn columns(&self) -> String {
        let fit = |line: &Vec<String>| line.iter().map(|cell| shorten(&plain(cell))).collect();
        let lines: Vec<Vec<String>> = self.lines.iter().map(fit).collect();
        let width = |column: usize| lines.iter().map(|line| line[column].width()).max();
        let widths: Vec<usize> = (0..lines[0].len()).filter_map(width).collect();
        let mut text = String::new();
        for (number, line) in lines.iter().enumerate() {
            let mut row = String::new();
            for (column, cell) in line.iter().enumerate() {
                let room = " ".repeat(widths[column] - cell.width());
                row.extend(if column < self.labels {
                    ["  ", cell, &room]
                } else {
                    ["  ", &room, cell]
                });
            }
            if number > 0 && self.marked.contains(&(number - 1)) {
                row.replace_range(..1, "*");
            }
            text.extend([row.trim_end(), "\n"]);
        }
        text
    }
}

/// `text` wrapped for the terminal, with `lead` before its first line and as much space before the
/// others.
pub fn paragraph(lead: &str, text: &str) -> String {
    let (mut lines, mut line) = (String::new(), String::new());
    for word in plain(text).split(' ').filter(|word| !word.is_empty()) {
        if line.is_empty() {
            line = format!("{lead}{word}");
        } else if line.width() + 1 + word.width() <= TERMINAL_WIDTH {
            line.extend([" ", word]);
        } else {
            lines.extend([&line, "\n"]);
            line = " ".repeat(lead.width()) + word;
        }
    }
    if line.is_empty() { lines } else { lines + &line + "\n" }
}

/// Cuts the middle out of a cell that would push the figures off the screen.
fn shorten(cell: &str) -> String {
    fn half(letters: impl Iterator<Item = char>) -> Vec<char> {
        let mut width = 0;
        let fits = |letter: &char| {
            width += letter.width().unwrap_or(0);
            width < MAX_CELL_WIDTH / 2
        };
        letters.take_while(fits).collect()
    }
    if cell.width() <= MAX_CELL_WIDTH {
        return cell.into();
    }
    let tail = half(cell.chars().rev()).into_iter().rev();
    half(cell.chars()).into_iter().chain(['…']).chain(tail).collect()
}
