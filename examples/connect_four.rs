//! The whole of plybench with one more game: Connect Four, by default on seven columns and six rows.
//!
//! ```text
//! cargo run --release --example connect_four -- analyse connect4 --position 4453 --player depth=12
//! cargo run --release --example connect_four -- play connect4 --second sharp
//! cargo run --release --example connect_four -- perft connect4,columns=8,rows=7 --depth 8
//! ```

use std::process::ExitCode;

use plybench::{App, Diagram, Game, Outcome, Param, Params, Side};

fn main() -> ExitCode {
    App::new().game::<ConnectFour>().main()
}

// A set of cells has a byte for each column, from the bottom up. A column's top bit is always clear,
// so that no line runs from the top of one column into the next.
const COLUMN: u64 = 0xff;
const BOTTOM_ROW: u64 = 0x0101_0101_0101_0101;
/// The rows on which each side's threats usually decide: odd for the first, even for the second.
const GOOD_ROWS: [u64; 2] = [BOTTOM_ROW * 0b0101_0101, BOTTOM_ROW * 0b1010_1010];
/// The distance in bits to the next cell of a row and of the two diagonals.
const SIDEWAYS: [u32; 3] = [8, 7, 9];

/// A position of Connect Four.
#[derive(Clone, Copy)]
pub struct ConnectFour {
    /// The discs of the side to move.
    own: u64,
    /// The discs of the other side.
    other: u64,
    /// All the cells.
    board: u64,
    columns: u8,
    side: Side,
}

impl ConnectFour {
    fn empty(columns: u8, rows: u8) -> Self {
        let board = (BOTTOM_ROW >> (64 - 8 * columns)) * ((1 << rows) - 1);
        Self { own: 0, other: 0, board, columns, side: Side::First }
    }

    fn taken(&self) -> u64 {
        self.own | self.other
    }

    /// The cell on which a disc lands in `column`, or no cell if that is full.
    fn landing(&self, column: u8) -> u64 {
        (self.taken() + BOTTOM_ROW) & self.board & COLUMN << (8 * column)
    }

    /// The empty cells that would give `discs` four in a line.
    fn threats(&self, discs: u64) -> u64 {
        let mut cells = discs << 1 & discs << 2 & discs << 3;
        for step in SIDEWAYS {
            let before = discs << step;
            let after = discs >> step;
            cells |= before & before << step & (before << (2 * step) | after);
            cells |= after & after >> step & (after >> (2 * step) | before);
        }
        cells & self.board & !self.taken()
    }

    /// What the `discs` of `side` are worth.
    fn worth(&self, discs: u64, side: Side, weights: &[i32]) -> i32 {
        let threats = self.threats(discs);
        let centre = COLUMN << ((self.columns - 1) / 2 * 8) | COLUMN << (self.columns / 2 * 8);
        let beside_centre = (centre << 8 | centre >> 8) & !centre;
        let features =
            [discs & centre, discs & beside_centre, threats, threats & GOOD_ROWS[side.index()]];
        let terms = features.into_iter().zip(&weights[..4]);
        terms.map(|(cells, weight)| cells.count_ones() as i32 * weight).sum()
    }
}

fn has_four(discs: u64) -> bool {
    let fours = |step: u32| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step)
    };
    SIDEWAYS.into_iter().fold(fours(1), |found, step| found | fours(step)) != 0
}

impl Game for ConnectFour {
    // The rules, the notation and an evaluation are all that a game must have.

    const NAME: &'static str = "connect4";

    /// A column, counted from 0.
    type Turn = u8;

    fn start() -> Self {
        Self::empty(7, 6)
    }

    fn to_move(&self) -> Side {
        self.side
    }

    /// Central columns are more often best, so they come first.
    fn turns(&self) -> impl IntoIterator<Item = u8> {
        [3, 2, 4, 1, 5, 0, 6, 7].into_iter().filter(|&column| self.landing(column) != 0)
    }

    fn play(&mut self, column: u8) {
        let discs = self.own | self.landing(column);
        *self = Self { own: self.other, other: discs, side: self.side.other(), ..*self };
    }

    fn outcome(&self) -> Option<Outcome> {
        if has_four(self.other) {
            return Some(Outcome::Win(self.side.other()));
        }
        (self.taken() == self.board).then_some(Outcome::Draw)
    }

    fn evaluate(&self, weights: &[i32]) -> i32 {
        self.worth(self.own, self.side, weights)
            - self.worth(self.other, self.side.other(), weights)
    }

    fn turn_text(&self, column: u8) -> String {
        (column + 1).to_string()
    }

    // The rest is optional.

    const TITLE: &'static str = "Connect Four";
    const COLOURS: [&'static str; 2] = ["red", "yellow"];
    const DEFAULT_DEPTH: u8 = 8;
    const TURN_SEPARATOR: &'static str = "";
    const WEIGHTS: &'static [(&'static str, i32)] =
        &[("centre", 4), ("beside_centre", 2), ("threat", 8), ("good_threat", 12)];
    const STYLES: &'static [(&'static str, &'static [i32])] =
        &[("central", &[4, 2, 0, 0]), ("sharp", &[0, 0, 8, 12])];
    const PARAMS: &'static [Param] =
        &[Param::integer("columns", 7, 4..=8), Param::integer("rows", 6, 4..=7)];

    fn start_with(params: &Params) -> Result<Self, String> {
        Ok(Self::empty(params.integer("columns") as u8, params.integer("rows") as u8))
    }

    /// Adding the taken cells marks each column's height, so no two positions share a key.
    fn key(&self) -> Option<u64> {
        Some(self.own + self.taken())
    }

    fn mirror_images(&self) -> impl IntoIterator<Item = Self> {
        let mirror = |cells: u64| cells.swap_bytes() >> (64 - 8 * self.columns);
        [Self { own: mirror(self.own), other: mirror(self.other), ..*self }]
    }

    fn diagram(&self) -> Option<Diagram> {
        let rows = self.board.trailing_ones() as usize;
        Some(Diagram::labelled(1..=self.columns, (1..=rows).rev(), |column, row| {
            let cell = 1 << (8 * column + rows - 1 - row);
            let side = if self.own & cell != 0 { self.side } else { self.side.other() };
            (self.taken() & cell != 0).then_some(side)
        }))
    }
}
