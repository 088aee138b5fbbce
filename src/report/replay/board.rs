//! A diagram as cells of text, which the terminal prints and the page's script reads.

use crate::game::Diagram;
use crate::report::words::plain;

/// What stands between two lines of cells.
pub const LINE_BREAK: &str = "\n";

/// A line of the columns' labels, then a line for each row: its label, and a cell for each point.
/// `x` is the first side's piece, `o` the second's and `.` a free point. A marked point is `X`, `O`
/// or `*`. What is written on a piece follows in the same cell.
pub fn cells(diagram: &Diagram) -> Vec<String> {
    let mut cells: Vec<String> = diagram.columns.iter().map(|label| plain(label)).collect();
    for (row, (label, points)) in diagram.rows.iter().enumerate() {
        cells.extend([LINE_BREAK.into(), plain(label)]);
        cells.extend(points.iter().enumerate().map(|(column, point)| {
            let is_marked = diagram.marks.contains(&(column, row));
            let [first, second, free] = if is_marked { ["X", "O", "*"] } else { ["x", "o", "."] };
            let sign = point.map_or(free, |side| [first, second][side.index()]);
            sign.to_owned() + &plain(diagram.letter(column, row))
        }));
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Side;

    #[test]
    fn any_point_can_be_marked_and_no_label_breaks_a_line() {
        let piece = |column, _| [Some(Side::First), Some(Side::Second), None][column];
        let diagram = Diagram::grid("a\nc", "2\r", piece).mark([(0, 0), (1, 1), (2, 1), (9, 9)]);
        assert_eq!(cells(&diagram).concat(), "a\u{fffd}c\n2Xo.\n\u{fffd}xO*");
    }
}
