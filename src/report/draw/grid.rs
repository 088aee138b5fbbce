//! Square tables of coloured cells, with the same labels on rows and columns.

use super::canvas::{Anchor, Canvas, Link, MARGIN, Options, WIDTH};
use super::colour::Colour;
use super::font::{BODY, SMALL, STRONG};
use super::key::Key;

const GAP: f64 = 8.0;
/// The room for the words that say what the rows, or the columns, are.
const ROLE: f64 = 18.0;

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
    labels: &'a [String],
    roles: [&'a str; 2],
    cell: (f64, f64),
    /// From a grid's top left corner to that of its first cell.
    inset: (f64, f64),
    upward_labels: bool,
}

impl Grids {
    pub(super) fn lay_out(&self, options: Options) -> Canvas {
        let Self { title, subtitle, labels, roles, grids, legend } = self;
        let roles = roles.each_ref().map(String::as_str);
        let layout = Layout::new(labels, roles, grids);
        let count = labels.len() as f64;
        let width = layout.inset.0 + (count * layout.cell.0).max(SMALL.width(roles[1]));
        let height = layout.inset.1 + (count * layout.cell.1).max(SMALL.width(roles[0]));
        let columns = if grids.len() > 1 && 2.0 * width < 1.3 * WIDTH { 2 } else { 1 };
        let used = columns as f64 * (width + 2.0 * MARGIN);
        let mut canvas = Canvas::new([title, subtitle], used.max(WIDTH), options);
        canvas.reserve_hatchings(legend.iter().map(|&(colour, _)| colour));
        let spare = (canvas.width - used) / columns as f64;
        for row in grids.chunks(columns) {
            for (column, grid) in row.iter().enumerate() {
                let left = column as f64 * (width + 2.0 * MARGIN + spare) + MARGIN + spare / 2.0;
                layout.draw(&mut canvas, grid, left);
            }
            canvas.height += height + MARGIN;
        }
        canvas.height -= GAP;
        canvas.finish(
            legend.iter().map(|(colour, label)| (Key::Patch(*colour).into(), label.as_str())),
        )
    }
}

impl<'a> Layout<'a> {
    fn new(labels: &'a [String], roles: [&'a str; 2], grids: &[Grid]) -> Self {
        let cells = grids.iter().flat_map(|grid| grid.cells.iter().flatten());
        let text =
            cells.map(|it| BODY.width(&it.text).max(SMALL.width(&it.detail))).fold(0.0, f64::max);
        let label = BODY.widest(labels);
        let cell = if text > 0.0 { ((text + 12.0).max(64.0), 36.0) } else { (18.0, 18.0) };
        let upward_labels = label + GAP > cell.0;
        let inset =
            (ROLE + label + GAP, 2.0 * ROLE + GAP + if upward_labels { label } else { 14.0 });
        Self { labels, roles, cell, inset, upward_labels }
    }

    fn draw(&self, canvas: &mut Canvas, grid: &Grid, left: f64) {
        let (top, size) = (canvas.height, self.labels.len());
        let x = |column: f64| left + self.inset.0 + column * self.cell.0;
        let y = |row: f64| top + self.inset.1 + row * self.cell.1;
        let half = size as f64 / 2.0;
        canvas.text(&grid.heading, (x(half), top + 7.0), Anchor::Middle, STRONG);
        canvas.text(self.roles[0], (left + 6.0, y(half)), Anchor::UpwardMiddle, SMALL);
        canvas.text(self.roles[1], (x(half), top + ROLE + 8.0), Anchor::Middle, SMALL);
        let (anchor, lift) =
            if self.upward_labels { (Anchor::UpwardStart, 5.0) } else { (Anchor::Middle, 11.0) };
        for (index, label) in self.labels.iter().enumerate() {
            let middle = index as f64 + 0.5;
            canvas.text(label, (x(0.0) - GAP, y(middle)), Anchor::End, BODY);
            canvas.text(label, (x(middle), y(0.0) - lift), anchor, BODY);
        }
        canvas.rectangle((x(0.0), y(0.0)), (x(2.0 * half), y(2.0 * half)), Colour::FAINT);
        for (index, cell) in grid.cells.iter().enumerate() {
            let (row, column) = ((index / size) as f64, (index % size) as f64);
            let corners =
                [(x(column) + 0.7, y(row) + 0.7), (x(column + 1.0) - 0.7, y(row + 1.0) - 0.7)];
            let Some(cell) = cell else {
                canvas.rectangle(corners[0], corners[1], Colour::WHITE);
                continue;
            };
            canvas.area(corners[0], corners[1], cell.colour);
            let (across, down) = (x(column + 0.5), y(row + 0.5));
            let lift = if cell.detail.is_empty() { 0.0 } else { 7.0 };
            canvas.text_on(&cell.text, (across, down - lift), BODY, cell.colour);
            canvas.text_on(&cell.detail, (across, down + lift), SMALL, cell.colour);
            canvas.links.extend(cell.link.clone().map(|link| (corners, link)));
        }
    }
}
