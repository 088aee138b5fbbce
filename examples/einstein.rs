//! The whole of plybench with a game of chance: EinStein würfelt nicht!, from a fixed set-up.
//!
//! ```text
//! cargo run --release --example einstein -- analyse einstein --position d3 --player depth=5
//! cargo run --release --example einstein -- play einstein
//! ```

use std::process::ExitCode;

use plybench::{App, Diagram, Game, Outcome, Side};

fn main() -> ExitCode {
    App::new().game::<Einstein>().main()
}

// Each side counts squares from its own corner: 0 is that corner, 4 the end of its row, and 24 the
// goal. So the square `n` of one side is the square `24 - n` of the other.
const GOAL: u8 = 24;
/// The square of a cube that has been captured.
const GONE: u8 = 31;
/// The squares on which the cubes 1 to 6 start.
const SET_UP: [u8; 6] = [0, 6, 2, 10, 1, 5];

/// A position of EinStein würfelt nicht!
#[derive(Clone, Copy)]
pub struct Einstein {
    /// The square of each cube of the first and of the second side.
    squares: [[u8; 6]; 2],
    side: Side,
    /// The face that the side to move has rolled, counted from 0, once it has.
    die: Option<u8>,
}

impl Einstein {
    /// The cube of the number on `face`, or if that is gone, the next lower and the next higher.
    fn movable(&self, side: Side, face: u8) -> impl Iterator<Item = u8> {
        let is_there = |&cube: &u8| self.square(side, cube) != GONE;
        let lower = (0..=face).rev().find(is_there);
        let higher = (face..6).find(is_there).filter(|&cube| cube != face);
        lower.into_iter().chain(higher)
    }

    fn square(&self, side: Side, cube: u8) -> u8 {
        self.squares[side.index()][usize::from(cube)]
    }

    /// The side and the number of the cube on a point of the diagram.
    fn cube_at(&self, column: usize, row: usize) -> Option<(Side, u8)> {
        [Side::First, Side::Second].into_iter().find_map(|side| {
            let square = seen_by(side, (5 * row + column) as u8);
            Some((side, (0..6).find(|&cube| self.square(side, cube) == square)? + 1))
        })
    }

    /// Each face counts for the best cube that it can move, and a step nearer the goal doubles that.
    fn worth(&self, side: Side, weights: &[i32]) -> i32 {
        let advance = |cube| {
            let square = self.square(side, cube);
            1 << (square / 5).min(square % 5)
        };
        let best_advance = |face| self.movable(side, face).map(advance).max().unwrap_or(0);
        let cubes = (0..6).filter(|&cube| self.square(side, cube) != GONE).count() as i32;
        weights[0] * (0..6).map(best_advance).sum::<i32>() + weights[1] * cubes
    }
}

/// The first side's `square` as `side` counts it, or the other way round.
fn seen_by(side: Side, square: u8) -> u8 {
    if side == Side::First { square } else { GOAL - square }
}

/// The squares one step nearer the goal, the diagonal one first.
fn steps_from(square: u8) -> impl Iterator<Item = u8> {
    let has_right = square % 5 < 4;
    let has_below = square / 5 < 4;
    let steps = [(has_right && has_below, 6), (has_right, 1), (has_below, 5)];
    steps.into_iter().filter(|&(is_on_board, _)| is_on_board).map(move |(_, step)| square + step)
}

impl Game for Einstein {
    const NAME: &'static str = "einstein";
    const TITLE: &'static str = "EinStein würfelt nicht!";
    const COLOURS: [&'static str; 2] = ["red", "blue"];
    const WEIGHTS: &'static [(&'static str, i32)] = &[("advance", 100), ("cube", 20)];
    const HAS_CHANCE: bool = true;
    const HELP: Option<&'static str> = Some(
        "Move the cube whose number is rolled, or if it is gone, the next lower or higher.\n\
         A cube steps toward the far corner, straight or diagonally, and captures any\n\
         cube that it lands on. Reach that corner, or capture all the other side's cubes.\n\
         Type the two squares, such as b4c3.",
    );

    /// A cube and the square that it goes to. At a roll, a face and 0.
    type Turn = (u8, u8);

    fn start() -> Self {
        Self { squares: [SET_UP; 2], side: Side::First, die: None }
    }

    fn to_move(&self) -> Side {
        self.side
    }

    /// All six faces are equally likely, so `roll_weight` keeps its default.
    fn is_roll(&self) -> bool {
        self.die.is_none()
    }

    fn turns(&self) -> impl IntoIterator<Item = (u8, u8)> {
        let faces = (0..6).filter(|_| self.is_roll()).map(|face| (face, 0));
        let cubes = self.die.into_iter().flat_map(|face| self.movable(self.side, face));
        let steps = |cube| steps_from(self.square(self.side, cube)).map(move |to| (cube, to));
        faces.chain(cubes.flat_map(steps))
    }

    fn play(&mut self, (number, to): (u8, u8)) {
        if self.is_roll() {
            self.die = Some(number);
            return;
        }
        for (side, target) in [(self.side, to), (self.side.other(), GOAL - to)] {
            for square in &mut self.squares[side.index()] {
                if *square == target {
                    *square = GONE;
                }
            }
        }
        self.squares[self.side.index()][usize::from(number)] = to;
        self.side = self.side.other();
        self.die = None;
    }

    fn outcome(&self) -> Option<Outcome> {
        let last_mover = self.side.other();
        let has_arrived = self.squares[last_mover.index()].contains(&GOAL);
        let has_captured_all = self.squares[self.side.index()] == [GONE; 6];
        (has_arrived || has_captured_all).then_some(Outcome::Win(last_mover))
    }

    fn evaluate(&self, weights: &[i32]) -> i32 {
        self.worth(self.side, weights) - self.worth(self.side.other(), weights)
    }

    fn turn_text(&self, (number, to): (u8, u8)) -> String {
        if self.is_roll() {
            return format!("d{}", number + 1);
        }
        let name = |square| {
            let square = seen_by(self.side, square);
            format!("{}{}", char::from(b'a' + square % 5), 5 - square / 5)
        };
        name(self.square(self.side, number)) + &name(to)
    }

    /// Five bits for each cube, and three for the die.
    fn key(&self) -> Option<u64> {
        let die = u64::from(self.die.unwrap_or(6));
        let squares = self.squares.as_flattened().iter();
        Some(squares.fold(die, |key, &square| key << 5 | u64::from(square)))
    }

    /// The board may be mirrored in the diagonal between the two goals.
    fn mirror_images(&self) -> impl IntoIterator<Item = Self> {
        let mirror = |square| if square == GONE { GONE } else { square % 5 * 5 + square / 5 };
        [Self { squares: self.squares.map(|own| own.map(mirror)), ..*self }]
    }

    fn diagram(&self) -> Option<Diagram> {
        let board =
            Diagram::grid("abcde", "54321", |column, row| Some(self.cube_at(column, row)?.0));
        Some(board.lettered(|column, row| Some(self.cube_at(column, row)?.1)))
    }
}
