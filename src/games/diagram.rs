//! A position as a picture, for whatever draws boards without knowing the rules.

use super::Side;

/// Where the pieces stand.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagram {
    /// The letters of the columns, from the left. There are none if only a piece's row matters.
    pub columns: Vec<char>,
    /// Each row's letter and its points, from the top. Without columns, a row lists only its
    /// pieces, the first side's in front.
    pub rows: Vec<(char, Vec<Option<Side>>)>,
}
