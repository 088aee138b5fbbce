//! A board with a panel beside it, within 80 columns and 20 lines.

use unicode_width::UnicodeWidthChar;

use crate::game::{Diagram, GameId, Side};

/// The columns that a board takes, with the gap after it.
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
        Self { width: text.len(), text }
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
        let mut frame = String::from("\n");
        for index in 0..board.len().max(panel.len()) {
            let Line { text, width } = board.get(index).cloned().unwrap_or_default();
            let gap = " ".repeat(BOARD_WIDTH.saturating_sub(width));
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
        format!("{} {text}", self.piece(side, false))
    }

    /// A board of points, with a letter for each column and each row.
    fn grid(self, diagram: &Diagram, earlier: &Diagram) -> Vec<Line> {
        let top: String = diagram.columns.iter().flat_map(|&letter| [' ', letter]).collect();
        let space = self.paint(WOOD, " ");
        let mut lines = vec![Line::plain(format!("  {top}"))];
        for ((label, points), (_, earlier_points)) in diagram.rows.iter().zip(&earlier.rows) {
            let mut drawn = String::new();
            for (now, before) in points.iter().zip(earlier_points) {
                drawn += &match now {
                    Some(side) => format!("{space}{}", self.piece(*side, now != before)),
                    None => self.paint(WOOD, " ."),
                };
            }
            lines.push(Line {
                text: format!(" {label}{drawn}{space}{label}"),
                width: top.len() + 4,
            });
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
                line.text += &format!(" {}", self.piece(side, false));
                line.width += 2;
            }
            lines.push(line);
        }
        lines
    }

    fn piece(self, side: Side, is_new: bool) -> String {
        if !self.is_coloured {
            let letter = ["x", "o"][side.index()];
            return if is_new { letter.to_uppercase() } else { letter.into() };
        }
        let ground = if is_new { GREEN } else { WOOD };
        let colour = match self.game.colours()[side.index()] {
            "red" => "91".into(),
            "blue" => "38;5;33".into(),
            "black" => format!("{ground};38;5;16"),
            _ => format!("{ground};38;5;231"),
        };
        self.paint(&colour, "●")
    }

    fn paint(self, colour: &str, text: &str) -> String {
        if self.is_coloured { format!("\x1b[{colour}m{text}\x1b[0m") } else { text.into() }
    }
}
