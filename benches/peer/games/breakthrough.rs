//! Breakthrough on eight rows and columns. Nothing in the search is tuned on this game.

use plybench::{Game, Outcome, Side};

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const HOME_ROW: u64 = 0xff;

/// Both sets of pawns as the side to move sees them: its home row is the lowest byte.
#[derive(Clone, Copy)]
pub struct Breakthrough {
    own: u64,
    other: u64,
    side: Side,
}

fn squares(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let square = set.checked_ilog2()?;
        set ^= 1 << square;
        Some(square as u8)
    })
}

/// What `pawns` that move up the board are worth.
fn worth(pawns: u64, weights: &[i32]) -> i32 {
    let advance = squares(pawns).map(|square| i32::from(square / 8).pow(2)).sum::<i32>();
    let guards = (pawns & HOME_ROW).count_ones() as i32;
    weights[0] * pawns.count_ones() as i32 + weights[1] * advance + weights[2] * guards
}

impl Game for Breakthrough {
    const NAME: &'static str = "breakthrough";
    const TITLE: &'static str = "Breakthrough";
    const WEIGHTS: &'static [(&'static str, i32)] = &[("pawn", 100), ("advance", 3), ("guard", 15)];

    /// The squares that a pawn leaves and reaches, as its side sees them.
    type Turn = (u8, u8);

    fn start() -> Self {
        Self { own: 0xffff, other: 0xffff << 48, side: Side::First }
    }

    fn to_move(&self) -> Side {
        self.side
    }

    fn turns(&self) -> impl IntoIterator<Item = (u8, u8)> {
        let steps = [
            (7, (self.own & !LEFT_COLUMN) << 7 & !self.own),
            (9, (self.own & !(LEFT_COLUMN << 7)) << 9 & !self.own),
            (8, self.own << 8 & !(self.own | self.other)),
        ];
        steps.into_iter().flat_map(|(step, ends)| squares(ends).map(move |to| (to - step, to)))
    }

    fn play(&mut self, (from, to): (u8, u8)) {
        let own = self.own ^ (1 << from | 1 << to);
        let other = self.other & !(1 << to);
        *self = Self { own: other.swap_bytes(), other: own.swap_bytes(), side: self.side.other() };
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.other & HOME_ROW != 0 || self.own == 0).then_some(Outcome::Win(self.side.other()))
    }

    fn evaluate(&self, weights: &[i32]) -> i32 {
        worth(self.own, weights) - worth(self.other.swap_bytes(), weights)
    }

    fn turn_text(&self, (from, to): (u8, u8)) -> String {
        let name = |square: u8| format!("{}{}", char::from(b'a' + square % 8), square / 8 + 1);
        name(from) + &name(to)
    }

    fn key(&self) -> Option<u64> {
        let product = u128::from(self.own ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        Some(product as u64 ^ (product >> 64) as u64 ^ self.other)
    }

    fn order(&self, (_, to): (u8, u8)) -> i32 {
        (self.other >> to & 1) as i32
    }
}
