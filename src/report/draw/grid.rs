//! Square tables of coloured cells, with the same labels on rows and columns.

use super::canvas::{Anchor, Canvas, Link, MARGIN, Options, WIDTH};
use super::colour::Colour;
use super::font::{BODY, SMALL, STRONG};
use super::key::Key;

const GAP: f64 = 8.0;
/// The room for the words that say what the rows, or the columns, are.
const ROLE: f64 = 18.0;
/// The room above the cells, for the heading, the columns' role and their labels.
const HEAD: f64 = 58.0;
/// The least and the most room for a row's label.
const LABEL_ROOM: [f64; 2] = [100.0, 280.0];

#[derive(Debug, Clone)]
pub struct Cell {
    pub text: String,
    /// A smaller second line, which may be empty.
    pub detail: String,
    pub colour: Colour,
    pub link: Option<Link>,
}

#[derive(Clone)]
pub struct Grid {
    pub heading: String,
    /// Row by row; `None` where there is nothing to show.
    pub cells: Vec<Option<Cell>>,
}

/// Grids with the same labels, in as many columns as fit.
#[derive(Clone)]
pub struct Grids {
    pub title: String,
    pub subtitle: String,
    pub labels: Vec<String>,
    /// What the rows are, and what the columns are.
    pub roles: [String; 2],
    pub grids: Vec<Grid>,
    /// What each colour of a cell means.
    pub legend: Vec<(Colour, String)>,
}

/// The measurements that all grids of one chart share.
struct Layout<'a> {
    roles: [&'a str; 2],
    /// Each row's label, in lines.
    rows: Vec<Vec<String>>,
    /// The labels themselves if they fit a cell, or else the numbers that the rows then have.
    columns: Vec<String>,
    /// The numbered labels, if the rows have room only for their numbers.
    key: Vec<String>,
    cell_width: f64,
    /// The distance of each row's top from the first's, and then that of the last row's bottom.
    tops: Vec<f64>,
    /// From a grid's left edge to that of its first cell.
    inset: f64,
}

impl Grids {
    pub(super) fn lay_out(&self, options: Options, width: f64) -> Canvas {
        let layout = Layout::new(self, width);
        let outer = layout.width() + 2.0 * MARGIN;
        let columns = if self.grids.len() > 1 && 2.0 * outer < 1.1 * width { 2 } else { 1 };
        let used = columns as f64 * outer;
        let mut canvas = Canvas::new([&self.title, &self.subtitle], width, options);
        canvas.width = width.max(used);
        for entry in &layout.key {
            canvas.paragraph(entry, BODY, Colour::INK);
        }
        canvas.height += if layout.key.is_empty() { 0.0 } else { GAP };
        canvas.reserve_hatchings(self.legend.iter().map(|&(colour, _)| colour));
        let spare = (canvas.width - used) / columns as f64;
        for row in self.grids.chunks(columns) {
            for (column, grid) in row.iter().enumerate() {
                let left = column as f64 * (outer + spare) + MARGIN + spare / 2.0;
                layout.draw(&mut canvas, grid, left);
            }
            canvas.height += layout.height() + MARGIN;
        }
        canvas.height -= GAP;
        let legend = self.legend.iter();
        canvas.finish(legend.map(|(colour, label)| (Key::Patch(*colour).into(), label.as_str())))
    }
}

impl<'a> Layout<'a> {
    fn new(Grids { labels, roles, grids, .. }: &'a Grids, width: f64) -> Self {
        let cells = grids.iter().flat_map(|grid| grid.cells.iter().flatten());
        let widths = cells.map(|cell| BODY.width(&cell.text).max(SMALL.width(&cell.detail)));
        let text = widths.fold(0.0, f64::max);
        let count = labels.len() as f64;
        let spare = width - 2.0 * MARGIN - ROLE - GAP;
        let roomy = ((spare - LABEL_ROOM[0]) / count).min(64.0);
        let (cell_width, cell_height) =
            if text > 0.0 { ((text + GAP).max(roomy), 36.0) } else { (18.0, 18.0) };

        let room = (spare - count * cell_width).min(LABEL_ROOM[1]);
        let needs_key = width < WIDTH && room < BODY.widest(labels).min(LABEL_ROOM[0]);
        let numbers: Vec<String> = (1..=labels.len()).map(|number| number.to_string()).collect();
        let numbered =
            || (1..).zip(labels).map(|(number, label)| format!("{number}. {label}")).collect();
        let (rows, columns, key) = if needs_key {
            (numbers.clone(), numbers, numbered())
        } else if SMALL.widest(labels) + 2.0 > cell_width {
            (numbered(), numbers, Vec::new())
        } else {
            (labels.clone(), labels.clone(), Vec::new())
        };
        let rows: Vec<_> = rows.iter().map(|row| BODY.wrap(row, room.max(LABEL_ROOM[0]))).collect();
        let mut tops = vec![0.0];
        for (index, lines) in rows.iter().enumerate() {
            tops.push(tops[index] + (lines.len() as f64 * BODY.leading() + 3.0).max(cell_height));
        }
        let inset = ROLE + BODY.widest(rows.iter().flatten()) + GAP;
        let roles = roles.each_ref().map(String::as_str);
        Self { roles, rows, columns, key, cell_width, tops, inset }
    }

    fn width(&self) -> f64 {
        self.inset + (self.rows.len() as f64 * self.cell_width).max(SMALL.width(self.roles[1]))
    }

    fn height(&self) -> f64 {
        let cells = self.tops[self.rows.len()];
        // The rows' role is centred on the cells, and may reach beyond them at both ends.
        HEAD + cells.max(cells.midpoint(SMALL.width(self.roles[0])))
    }

    fn draw(&self, canvas: &mut Canvas, grid: &Grid, left: f64) {
        let top = canvas.height;
        let size = self.rows.len();
        let x = |column: usize| left + self.inset + column as f64 * self.cell_width;
        let y = |row: usize| top + HEAD + self.tops[row];
        let across = x(0).midpoint(x(size));
        let down = y(0).midpoint(y(size));
        canvas.text(&grid.heading, (across, top + 7.0), Anchor::Middle, STRONG);
        canvas.text(self.roles[0], (left + 6.0, down), Anchor::UpwardMiddle, SMALL);
        canvas.text(self.roles[1], (across, top + ROLE + 8.0), Anchor::Middle, SMALL);
        for (index, (row, column)) in self.rows.iter().zip(&self.columns).enumerate() {
            canvas.lines(row, (x(0) - GAP, y(index).midpoint(y(index + 1))), Anchor::End, BODY);
            canvas.text(
                column,
                (x(index).midpoint(x(index + 1)), y(0) - 11.0),
                Anchor::Middle,
                SMALL,
            );
        }
        canvas.rectangle((x(0), y(0)), (x(size), y(size)), Colour::FAINT);
        for (index, cell) in grid.cells.iter().enumerate() {
            let row = index / size;
            let column = index % size;
            let near = (x(column) + 0.7, y(row) + 0.7);
            let far = (x(column + 1) - 0.7, y(row + 1) - 0.7);
            let Some(cell) = cell else {
                canvas.rectangle(near, far, Colour::WHITE);
                continue;
            };
            canvas.area(near, far, cell.colour);
            let middle = (near.0.midpoint(far.0), near.1.midpoint(far.1));
            let lift = if cell.detail.is_empty() { 0.0 } else { 7.0 };
            canvas.text_on(&cell.text, (middle.0, middle.1 - lift), BODY, cell.colour);
            canvas.text_on(&cell.detail, (middle.0, middle.1 + lift), SMALL, cell.colour);
            canvas.links.extend(cell.link.clone().map(|link| ([near, far], link)));
        }
    }
}
