//! A position as a picture, for whatever draws boards without knowing the rules.

use std::collections::BTreeMap;

use super::side::Side;

/// Where the pieces stand, for the terminal and for the report's replay.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagram {
    /// The labels of the columns, from the left. There are none if only a piece's row matters.
    pub(crate) columns: Vec<String>,
    /// Each row's label and its points, from the top. Without columns, a row lists only its
    /// pieces, the first side's in front.
    pub(crate) rows: Vec<(String, Vec<Option<Side>>)>,
    /// The column and the row of each marked point.
    pub(crate) marks: Vec<(usize, usize)>,
    /// What is written on a piece, by its column and its row.
    pub(crate) letters: BTreeMap<(usize, usize), String>,
}

impl Diagram {
    /// A board with a column and a row for each character of `columns` and `rows`, which label
    /// them. `piece` is given a column counted from the left and a row counted from the top.
    ///
    /// ```
    /// # use plybench::{Diagram, Side};
    /// let centre = |column, row| ((column, row) == (1, 1)).then_some(Side::First);
    /// let board = Diagram::grid("abc", "321", centre);
    /// ```
    pub fn grid(columns: &str, rows: &str, piece: impl Fn(usize, usize) -> Option<Side>) -> Self {
        Self::labelled(columns.chars(), rows.chars(), piece)
    }

    /// A board as [`Diagram::grid`] makes it, with labels of any length.
    ///
    /// ```
    /// # use plybench::Diagram;
    /// let board = Diagram::labelled('a'..='l', (1..=12).rev(), |_column, _row| None);
    /// ```
    pub fn labelled(
        columns: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = impl ToString>,
        piece: impl Fn(usize, usize) -> Option<Side>,
    ) -> Self {
        let columns: Vec<String> = columns.into_iter().map(|label| label.to_string()).collect();
        let points = |row| (0..columns.len()).map(|column| piece(column, row)).collect();
        let rows = (0..).zip(rows).map(|(row, label)| (label.to_string(), points(row))).collect();
        Self { columns, rows, marks: Vec::new(), letters: BTreeMap::new() }
    }

    /// Writes a letter or a number on pieces. `letter` is given the column and the row of each.
    ///
    /// ```
    /// # use plybench::{Diagram, Side};
    /// let top_row = |_column, row| (row == 0).then_some(Side::First);
    /// let board = Diagram::grid("abc", "321", top_row).lettered(|column, _row| Some(column + 1));
    /// ```
    #[must_use]
    pub fn lettered<T: ToString>(mut self, letter: impl Fn(usize, usize) -> Option<T>) -> Self {
        for (row, (_, points)) in self.rows.iter().enumerate() {
            for column in (0..points.len()).filter(|&column| points[column].is_some()) {
                let text = letter(column, row).map(|letter| letter.to_string());
                self.letters.extend(text.map(|text| ((column, row), text)));
            }
        }
        self
    }

    /// What is written on the piece at a point, if anything is. It is never an empty text in place
    /// of `None`, because comparing two empty texts is very slow on some processors.
    pub(crate) fn letter(&self, column: usize, row: usize) -> Option<&str> {
        self.letters.get(&(column, row)).map(String::as_str)
    }

    /// Marks points, such as the line that has won. Each is a column and a row, counted as in
    /// [`Diagram::grid`]. A point that is off the board is ignored.
    ///
    /// ```
    /// # use plybench::{Diagram, Side};
    /// let top_row = |_column, row| (row == 0).then_some(Side::First);
    /// let board = Diagram::grid("abc", "321", top_row).mark([(0, 0), (1, 0), (2, 0)]);
    /// ```
    #[must_use]
    pub fn mark(mut self, points: impl IntoIterator<Item = (usize, usize)>) -> Self {
        self.marks.extend(points);
        self
    }
}
