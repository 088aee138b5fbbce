//! A board with a panel beside it, within 80 columns and 20 lines.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::game::{Diagram, GameId, Side};
use crate::report::words::{plain, right_aligned};

/// The fewest columns that a board takes, with the gap after it.
const BOARD_WIDTH: usize = 45;
/// The columns that are left for the panel.
const PANEL_WIDTH: usize = 34;
/// Dark text on wood, against which both black and white stones show in any terminal.
const WOOD: &str = "48;5;179;38;5;94";
/// The ground under the stones of the last turn.
const GREEN: &str = "48;5;71";

/// A line of a board. Its colour codes take no room, so its width is not its length.
#[derive(Clone, Default)]
struct Line {
    text: String,
    width: usize,
}

impl Line {
    fn plain(text: String) -> Self {
        Self { width: text.width(), text }
    }
}

/// Draws the boards of one game.
#[derive(Clone, Copy)]
pub struct BoardPrinter {
    pub game: GameId,
    pub is_coloured: bool,
}

impl BoardPrinter {
    /// `diagram`, with the stones that `earlier` lacks marked, and `panel` on its right.
    pub fn frame(self, diagram: &Diagram, earlier: &Diagram, panel: &[String]) -> String {
        let board = if diagram.columns.is_empty() {
            self.rows(diagram)
        } else {
            self.grid(diagram, earlier)
        };
        let board_width = board.iter().map(|line| line.width + 1).fold(BOARD_WIDTH, usize::max);
        let mut frame = String::from("\n");
        for index in 0..board.len().max(panel.len()) {
            let Line { text, width } = board.get(index).cloned().unwrap_or_default();
            let gap = " ".repeat(board_width - width);
            let beside = panel.get(index).map_or("", String::as_str);
            frame += format!("{text}{gap}{beside}").trim_end();
            frame += "\n";
        }
        frame
    }

    /// A line of the panel: the piece of `side`, and as much of `text` as fits.
    pub fn label(self, side: Side, text: &str) -> String {
        let mut width = 2;
        let fits = |letter: &char| {
            width += letter.width().unwrap_or(0);
            width <= PANEL_WIDTH
        };
        let text: String = text.chars().take_while(fits).collect();
        format!("{} {text}", self.piece(side, "", false))
    }

    /// A board of points, with a label for each column and each row.
    fn grid(self, diagram: &Diagram, earlier: &Diagram) -> Vec<Line> {
        let piece_width = |letter: &str| match self.is_coloured {
            true => plain(letter).width().max(1),
            false => plain(letter).width() + 1,
        };
        let pieces = diagram.letters.values().map(|letter| piece_width(letter));
        let labels = diagram.columns.iter().map(|label| plain(label).width());
        let cell_width = 1 + pieces.chain(labels).fold(1, usize::max);
        let label_width = diagram.rows.iter().map(|(label, _)| plain(label).width()).max();
        let margin = |label: &str| right_aligned(&plain(label), 1 + label_width.unwrap_or(0));
        let top = diagram.columns.iter().map(|label| right_aligned(&plain(label), cell_width));
        let top = Line::plain(margin("") + &top.collect::<String>());
        let mut lines = vec![top.clone()];
        for (row, (label, points)) in diagram.rows.iter().enumerate() {
            let mut text = margin(label);
            for (column, point) in points.iter().enumerate() {
                let Some(side) = *point else {
                    text += &self.paint(WOOD, &right_aligned(".", cell_width));
                    continue;
                };
                let letter = diagram.letter(column, row);
                let before = earlier.rows.get(row).and_then(|(_, points)| points.get(column));
                let is_new = before != Some(point) || earlier.letter(column, row) != letter;
                let letter = letter.unwrap_or_default();
                text += &self.paint(WOOD, &" ".repeat(cell_width - piece_width(letter)));
                text += &self.piece(side, &plain(letter), is_new);
            }
            let label = plain(label);
            let width = top.width + 1 + label.width();
            lines.push(Line { text: text + &self.paint(WOOD, " ") + &label, width });
        }
        lines
    }

    /// A board of rows that each hold several pieces, after the game's note on each row.
    fn rows(self, diagram: &Diagram) -> Vec<Line> {
        let mut notes = self.game.known_rules().into_iter().flat_map(|rules| rules.row_notes());
        let mut lines = vec![Line::plain(format!(" {}  row", notes.next().unwrap_or_default()))];
        for ((label, pieces), note) in diagram.rows.iter().zip(notes) {
            let mut line = Line::plain(format!(" {note}   {label} |"));
            for &side in pieces.iter().flatten() {
                line.text += &format!(" {}", self.piece(side, "", false));
                line.width += 2;
            }
            lines.push(line);
        }
        lines
    }

    fn piece(self, side: Side, letter: &str, is_new: bool) -> String {
        if !self.is_coloured {
            let signs = if is_new { ["X", "O"] } else { ["x", "o"] };
            return format!("{}{letter}", signs[side.index()]);
        }
        let ground = if is_new { GREEN } else { WOOD };
        let colours = self.game.colours();
        let has_colour = |side: Side| ["red", "blue", "black"].contains(&colours[side.index()]);
        // Of two sides that would both be white, the one that is not called so is black.
        let dark_side = if colours[0] == "white" { Side::Second } else { Side::First };
        let is_dark = side == dark_side && !has_colour(side.other());
        let colour = match colours[side.index()] {
            "red" => "91".into(),
            "blue" => "38;5;33".into(),
            name if name == "black" || is_dark => format!("{ground};38;5;16"),
            _ => format!("{ground};38;5;231"),
        };
        self.paint(&colour, if letter.is_empty() { "●" } else { letter })
    }

    fn paint(self, colour: &str, text: &str) -> String {
        if self.is_coloured { format!("\x1b[{colour}m{text}\x1b[0m") } else { text.into() }
    }
}
