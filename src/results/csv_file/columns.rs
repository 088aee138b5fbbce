//! The columns that a CSV file should have.

use super::writer::lines;

/// The columns of one file, in the order in which plybench writes them.
pub struct Columns {
    /// The header's cells.
    pub names: Vec<String>,
    /// How many of the first columns a file must have. Later ones are empty if it lacks them.
    pub required: usize,
    /// The indices of the columns that show the file's decimal mark. A name, or a column that
    /// somebody has added, can look like any number.
    pub decimals: Vec<usize>,
}

impl Columns {
    /// Columns of which the times and the shares have decimals.
    pub fn new(names: &[&str], required: usize) -> Self {
        let is_decimal = |name: &str| name.ends_with("_ms") || name.ends_with("_percent");
        Self {
            names: names.iter().map(|&name| name.into()).collect(),
            required,
            decimals: (0..names.len()).filter(|&index| is_decimal(names[index])).collect(),
        }
    }

    /// The header's line.
    pub fn header(&self) -> Vec<u8> {
        lines(|writer| {
            for name in &self.names {
                writer.cell(name)?;
            }
            writer.end_row()
        })
    }
}
