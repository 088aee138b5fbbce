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
        cells.extend((0..points.len()).map(|column| cell(diagram, column, row)));
    }
    cells
}

/// The [`cells`] of `after` that differ from those of `before`, each with its place, if the two
/// have the same shape and labels and that is shorter than all the cells.
pub fn changes(before: &Diagram, after: &Diagram) -> Option<Vec<(usize, String)>> {
    if before.columns != after.columns || before.rows.len() != after.rows.len() {
        return None;
    }
    let mut changed = Vec::new();
    let mut place = after.columns.len();
    for (row, (old, (label, points))) in before.rows.iter().zip(&after.rows).enumerate() {
        if (&old.0, old.1.len()) != (label, points.len()) {
            return None;
        }
        // The row starts with a line break and its label.
        place += 2;
        for column in 0..points.len() {
            if point(before, column, row) != point(after, column, row) {
                changed.push((place, cell(after, column, row)));
            }
            place += 1;
        }
    }
    (changed.len() * r#"[123,"x"],"#.len() < place).then_some(changed)
}

fn cell(diagram: &Diagram, column: usize, row: usize) -> String {
    let (sign, letter) = point(diagram, column, row);
    format!("{sign}{}", letter.map(plain).unwrap_or_default())
}

/// A point's sign, and what is written on its piece.
fn point(diagram: &Diagram, column: usize, row: usize) -> (char, Option<&str>) {
    let is_marked = diagram.marks.contains(&(column, row));
    let [first, second, free] = if is_marked { ['X', 'O', '*'] } else { ['x', 'o', '.'] };
    match diagram.rows[row].1[column] {
        Some(side) => ([first, second][side.index()], diagram.letter(column, row)),
        None => (free, None),
    }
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

    #[test]
    fn changes_count_cells_and_a_board_of_another_size_has_none() {
        let before = Diagram::grid("αβγ", "12", |_, _| None);
        let piece = |column, row| ((column, row) == (1, 1)).then_some(Side::First);
        let after = Diagram::grid("αβγ", "12", piece).lettered(|_, _| Some('K'));
        assert_eq!(changes(&before, &after), Some(vec![(11, "xK".into())]));
        assert_eq!(cells(&after)[11], "xK");
        assert_eq!(changes(&before, &Diagram::grid("αβγ", "1", piece)), None);
    }
}
