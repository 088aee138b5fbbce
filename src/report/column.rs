//! One definition of a column, which gives it to CSV, JSON, LaTeX, the page and the terminal.
//!
//! A column with a key goes to the files for programs, and one with a heading to the tables for
//! people. Most have both.

use std::borrow::Borrow;
use std::rc::Rc;

use super::data_file::{DataFile, Datum};
use super::table::Table;
use super::words::{NOTHING, fixed, whole};

/// Takes one cell from a row. Each caller's closure becomes one at once, so that the code behind it
/// is compiled for each kind of row and not for each column.
type Getter<'a, Row, Cell> = Rc<dyn Fn(&Row) -> Cell + 'a>;

/// The columns of one kind of row, in the order of its CSV file.
pub struct Columns<'a, Row>(Vec<Column<'a, Row>>);

/// One fact about each row.
pub struct Column<'a, Row> {
    data: Option<(String, Getter<'a, Row, Datum>)>,
    heading: Option<String>,
    text: Getter<'a, Row, Option<String>>,
    /// Whether it says which row this is, and so stands at the left.
    is_label: bool,
    hides_zeros: bool,
}

/// A new column of measurements, which tables may show in another form than its file.
pub struct DecimalColumn<'c, 'a, Row> {
    column: &'c mut Column<'a, Row>,
    value: Getter<'a, Row, Option<f64>>,
}

impl<Row> Default for Columns<'_, Row> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'a, Row: 'a> Columns<'a, Row> {
    /// Adds a column of any kind of value.
    pub fn datum(&mut self, key: &str, value: impl Fn(&Row) -> Datum + 'a) -> &mut Column<'a, Row> {
        self.add_datum(key, Rc::new(value))
    }

    /// Adds a column of names or words.
    pub fn text<Text: ToString>(
        &mut self,
        key: &str,
        value: impl Fn(&Row) -> Text + 'a,
    ) -> &mut Column<'a, Row> {
        self.add_datum(key, Rc::new(move |row| Datum::text(value(row))))
    }

    /// Adds a column of whole numbers, which tables group in thousands.
    pub fn count<Count: Into<Datum>>(
        &mut self,
        key: &str,
        value: impl Fn(&Row) -> Count + 'a,
    ) -> &mut Column<'a, Row> {
        self.add_count(key, Rc::new(move |row| value(row).into()))
    }

    /// Adds a column of measurements, with that many `decimals` in its file.
    pub fn decimal<Value: Into<Option<f64>>>(
        &mut self,
        key: &str,
        decimals: usize,
        value: impl Fn(&Row) -> Value + 'a,
    ) -> DecimalColumn<'_, 'a, Row> {
        self.add_decimal(key, decimals, Rc::new(move |row| value(row).into()))
    }

    /// Adds a figure that only tables have, such as a value with its interval.
    pub fn figure<Text: Into<Option<String>>>(
        &mut self,
        heading: &str,
        text: impl Fn(&Row) -> Text + 'a,
    ) -> &mut Column<'a, Row> {
        self.add(Rc::new(move |row| text(row).into())).heading(heading)
    }

    /// Adds a label that only tables have.
    pub fn label(&mut self, heading: &str, text: impl Fn(&Row) -> String + 'a) {
        self.add(Rc::new(move |row| Some(text(row)))).label(heading);
    }

    /// `NAME.csv`, with every column that has a key.
    pub fn data_file(
        &self,
        name: &'static str,
        rows: impl IntoIterator<Item = impl Borrow<Row>>,
    ) -> DataFile {
        let columns = self.0.iter().filter_map(|column| column.data.as_ref());
        let cells = |row: &Row| columns.clone().map(|(_, value)| value(row)).collect();
        let keys = columns.clone().map(|(key, _)| key);
        DataFile::new(name, keys, rows.into_iter().map(|row| cells(row.borrow())))
    }

    /// A table with every column that has a heading.
    pub fn table(
        &self,
        title: impl Into<String>,
        rows: impl IntoIterator<Item = impl Borrow<Row>>,
    ) -> Table {
        let columns = self.0.iter().filter(|column| column.heading.is_some());
        table(title.into(), columns.collect(), rows)
    }

    /// A table of the columns with these `headings`, in that order.
    pub fn table_of(
        &self,
        title: impl Into<String>,
        headings: &[&str],
        rows: impl IntoIterator<Item = impl Borrow<Row>>,
    ) -> Table {
        let column = |&heading: &&str| {
            let found = self.0.iter().find(|column| column.heading.as_deref() == Some(heading));
            found.expect("a table names only columns that are defined")
        };
        table(title.into(), headings.iter().map(column).collect(), rows)
    }

    fn add_datum(&mut self, key: &str, value: Getter<'a, Row, Datum>) -> &mut Column<'a, Row> {
        let data = Some((key.into(), Rc::clone(&value)));
        let column = self.add(Rc::new(move |row| value(row).shown()));
        column.data = data;
        column
    }

    fn add_count(&mut self, key: &str, value: Getter<'a, Row, Datum>) -> &mut Column<'a, Row> {
        let column = self.add_datum(key, Rc::clone(&value));
        column.text = Rc::new(move |row| {
            let digits = value(row).shown()?;
            Some(digits.parse().map_or(digits, whole))
        });
        column
    }

    fn add_decimal(
        &mut self,
        key: &str,
        decimals: usize,
        value: Getter<'a, Row, Option<f64>>,
    ) -> DecimalColumn<'_, 'a, Row> {
        let in_file = Rc::clone(&value);
        let column =
            self.add_datum(key, Rc::new(move |row| Datum::decimal(in_file(row), decimals)));
        DecimalColumn { column, value }
    }

    fn add(&mut self, text: Getter<'a, Row, Option<String>>) -> &mut Column<'a, Row> {
        self.0.push_mut(Column {
            data: None,
            heading: None,
            text,
            is_label: false,
            hides_zeros: false,
        })
    }
}

impl<Row> Column<'_, Row> {
    /// Shows the column in tables, as a figure.
    pub fn heading(&mut self, heading: &str) -> &mut Self {
        self.heading = Some(heading.into());
        self
    }

    /// Shows the column in tables, as words that say which row this is.
    pub fn label(&mut self, heading: &str) {
        self.heading(heading).is_label = true;
    }

    /// Leaves the column out of a table in which it has only zeros.
    pub fn unless_all_zero(&mut self) {
        self.hides_zeros = true;
    }
}

impl<'c, 'a, Row: 'a> DecimalColumn<'c, 'a, Row> {
    /// Shows the column in tables, in the words that `text` gives each value.
    pub fn shown(
        self,
        heading: &str,
        text: impl Fn(f64) -> String + 'a,
    ) -> &'c mut Column<'a, Row> {
        let Self { column, value } = self;
        column.text = Rc::new(move |row| value(row).filter(|value| value.is_finite()).map(&text));
        column.heading(heading)
    }

    /// Shows the column in tables, with that many decimals.
    pub fn rounded(self, heading: &str, decimals: usize) -> &'c mut Column<'a, Row> {
        self.shown(heading, move |value| fixed(value, decimals))
    }
}

fn table<Row>(
    title: String,
    columns: Vec<&Column<'_, Row>>,
    rows: impl IntoIterator<Item = impl Borrow<Row>>,
) -> Table {
    let cells = |row: &Row| -> Vec<String> {
        columns.iter().map(|column| (column.text)(row).unwrap_or(NOTHING.into())).collect()
    };
    let mut rows: Vec<_> = rows.into_iter().map(|row| cells(row.borrow())).collect();
    for (index, column) in columns.iter().enumerate() {
        if column.hides_zeros && rows.iter().all(|row| row[index] == "0") {
            for row in &mut rows {
                row[index] = NOTHING.into();
            }
        }
    }
    let labels = columns.iter().take_while(|column| column.is_label).count();
    let headings: Vec<_> = columns.iter().filter_map(|column| column.heading.as_deref()).collect();
    Table::new(title, labels, &headings, rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::words::time;

    #[test]
    fn one_definition_gives_the_file_and_the_table() {
        type Row = (&'static str, u64, Option<f64>);
        let mut columns = Columns::<Row>::default();
        columns.text("player", |row| row.0).label("Player");
        columns.count("wins", |row| row.1).heading("Won");
        columns.count("forfeits", |_| 0_u64).heading("Forfeits").unless_all_zero();
        columns.decimal("turn_ms", 2, |row| row.2).shown("Time", time);
        let rows = [("Ann", 1200, Some(1500.0)), ("=Bob", 3, None)];

        let csv = "player,wins,forfeits,turn_ms\nAnn,1200,0,1500.00\n'=Bob,3,0,\n";
        assert_eq!(columns.data_file("file", rows).csv, csv);
        let lines = [["Player", "Won", "Time"], ["Ann", "1,200", "1.50 s"], ["=Bob", "3", "–"]];
        assert_eq!(columns.table("", rows).lines, lines);
        assert_eq!(columns.table_of("", &["Won", "Player"], rows).lines[1], ["1,200", "Ann"]);
    }
}
