//! Othello, whose positions cost much more to play and to value than those of Connect Four.

use plybench::{Game, Outcome, Side};

const PASS: u8 = 64;
const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares diagonally inside the corners.
const X_SQUARES: u64 = 0x0042_0000_0000_4200;
const NOT_A: u64 = 0xfefe_fefe_fefe_fefe;
const NOT_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;
/// Each direction's shift, and the squares that it can reach without wrapping.
const DIRECTIONS: [(i32, u64); 8] =
    [(1, NOT_A), (9, NOT_A), (-7, NOT_A), (-1, NOT_H), (-9, NOT_H), (7, NOT_H), (8, !0), (-8, !0)];

/// Bit 0 is a1, and bit 7 is h1.
#[derive(Clone, Copy)]
pub struct Othello {
    own: u64,
    other: u64,
    side: Side,
}

fn step(squares: u64, (shift, mask): (i32, u64)) -> u64 {
    mask & if shift > 0 { squares << shift } else { squares >> -shift }
}

/// The unbroken runs of `through` that begin beside `from`.
fn runs(from: u64, through: u64, direction: (i32, u64)) -> u64 {
    (0..6).fold(0, |run, _| run | step(from | run, direction) & through)
}

fn moves(own: u64, other: u64) -> u64 {
    let ends = DIRECTIONS.map(|direction| step(runs(own, other, direction), direction));
    ends.into_iter().fold(0, |all, end| all | end) & !(own | other)
}

impl Othello {
    fn discs(&self, side: Side) -> u64 {
        if side == self.side { self.own } else { self.other }
    }

    fn counts(&self) -> [i32; 2] {
        [Side::First, Side::Second].map(|side| self.discs(side).count_ones() as i32)
    }
}

impl Game for Othello {
    const NAME: &'static str = "othello";
    const TITLE: &'static str = "Othello";
    const WEIGHTS: &'static [(&'static str, i32)] =
        &[("mobility", 10), ("corner", 100), ("x_square", -40)];

    type Turn = u8;

    fn start() -> Self {
        Self { own: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36, side: Side::First }
    }

    fn to_move(&self) -> Side {
        self.side
    }

    fn turns(&self) -> impl IntoIterator<Item = u8> {
        let first = moves(self.own, self.other);
        let rests = std::iter::successors(Some(first), |&left| {
            Some(left & left.wrapping_sub(1)).filter(|&rest| rest != 0)
        });
        // With no move, the only item has 64 trailing zeros, which is the pass.
        rests.map(|left| left.trailing_zeros() as u8)
    }

    fn play(&mut self, square: u8) {
        let placed = if square == PASS { 0 } else { 1 << square };
        let mut flipped = 0;
        for direction in DIRECTIONS {
            let run = runs(placed, self.other, direction);
            if step(run, direction) & self.own != 0 {
                flipped |= run;
            }
        }
        let own = self.own | placed | flipped;
        *self = Self { own: self.other & !flipped, other: own, side: self.side.other() };
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_over = moves(self.own, self.other) == 0 && moves(self.other, self.own) == 0;
        is_over.then(|| Outcome::by_points(self.counts()))
    }

    fn evaluate(&self, weights: &[i32]) -> i32 {
        let open = CORNERS & !(self.own | self.other);
        let exposed = X_SQUARES & (open << 9 | open << 7 | open >> 7 | open >> 9);
        let worth = |own: u64, other: u64| {
            let features = [moves(own, other), own & CORNERS, own & exposed];
            features
                .iter()
                .zip(weights)
                .map(|(bits, weight)| bits.count_ones() as i32 * weight)
                .sum::<i32>()
        };
        worth(self.own, self.other) - worth(self.other, self.own)
    }

    fn turn_text(&self, square: u8) -> String {
        match square {
            PASS => "pass".into(),
            _ => format!("{}{}", char::from(b'a' + square % 8), square / 8 + 1),
        }
    }

    fn key(&self) -> Option<u64> {
        let product = u128::from(self.own ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        Some(product as u64 ^ (product >> 64) as u64 ^ self.other)
    }

    fn order(&self, square: u8) -> i32 {
        let is_in = |squares: u64| i32::from(square != PASS && squares >> square & 1 == 1);
        100 * (is_in(CORNERS) - is_in(X_SQUARES))
    }

    fn points(&self) -> Option<[i32; 2]> {
        Some(self.counts())
    }
}
