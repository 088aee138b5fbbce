//! Kalah, as the tutorial has it.

use plybench::{Game, Outcome, Side};

#[derive(Clone, Copy)]
pub struct Kalah {
    /// The first side's six pits and its store, and then the second side's.
    seeds: [u8; 14],
    side: Side,
}

impl Kalah {
    fn pits(&self, side: Side) -> &[u8] {
        &self.seeds[7 * side.index()..][..6]
    }

    fn in_pits(&self, side: Side) -> i32 {
        self.pits(side).iter().sum::<u8>().into()
    }

    fn in_store(&self, side: Side) -> i32 {
        self.seeds[7 * side.index() + 6].into()
    }

    fn totals(&self) -> [i32; 2] {
        [Side::First, Side::Second].map(|side| self.in_pits(side) + self.in_store(side))
    }
}

impl Game for Kalah {
    const NAME: &'static str = "kalah";

    /// One of the mover's pits, from 0.
    type Turn = usize;

    fn start() -> Self {
        Self { seeds: [4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0], side: Side::First }
    }

    fn to_move(&self) -> Side {
        self.side
    }

    fn turns(&self) -> impl IntoIterator<Item = usize> {
        (0..6).rev().filter(|&pit| self.pits(self.side)[pit] > 0)
    }

    fn play(&mut self, pit: usize) {
        let first = 7 * self.side.index();
        let store = first + 6;
        let other_store = 13 - first;
        let mut at = first + pit;
        for _ in 0..std::mem::take(&mut self.seeds[at]) {
            at = (at + if (at + 1) % 14 == other_store { 2 } else { 1 }) % 14;
            self.seeds[at] += 1;
        }
        if (first..store).contains(&at) && self.seeds[at] == 1 && self.seeds[12 - at] > 0 {
            self.seeds[store] += 1 + self.seeds[12 - at];
            (self.seeds[at], self.seeds[12 - at]) = (0, 0);
        }
        if at != store {
            self.side = self.side.other();
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_over = self.in_pits(Side::First) == 0 || self.in_pits(Side::Second) == 0;
        is_over.then(|| Outcome::by_points(self.totals()))
    }

    fn evaluate(&self, weights: &[i32]) -> i32 {
        let worth = |side| weights[0] * self.in_store(side) + weights[1] * self.in_pits(side);
        worth(self.side) - worth(self.side.other())
    }

    fn turn_text(&self, pit: usize) -> String {
        (pit + 1).to_string()
    }

    const TITLE: &'static str = "Kalah";
    const WEIGHTS: &'static [(&'static str, i32)] = &[("store", 4), ("pit", 1)];

    fn points(&self) -> Option<[i32; 2]> {
        Some(self.totals())
    }

    fn key(&self) -> Option<u64> {
        let add_pit = |key: u64, &seeds: &u8| key.wrapping_mul(49).wrapping_add(seeds.into());
        Some(self.seeds.iter().fold(0, add_pit))
    }
}
