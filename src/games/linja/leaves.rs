//! What the turns at the search's horizon are worth, found without listing them.

use std::ops::ControlFlow::{self, Break, Continue};

use super::rows::{self, EACH_ROW, ROW_CAPACITY, Rows, TARGET};
use super::styles::{MAX_SPREAD, POINT, RowWeights, WEIGHT_UNIT};
use super::turns::{Step, for_each_turn, initial_step, marked_rows, movable, moved, onto_empty};
use crate::search::{BestLeaf, Score, Value};

/// A turn and its extra turn have at most this many steps.
const MOST_STEPS: u32 = 4;
/// This is added to every gain, since a step may lose weight.
const GAIN_BIAS: Value = MAX_SPREAD;

/// A style's weights, with what every step adds to their total.
#[derive(Debug, Clone)]
pub struct Leaves {
    weights: RowWeights,
    /// For each length of step, a byte for each row that it may leave, with [`GAIN_BIAS`].
    gains: [u64; ROW_CAPACITY as usize],
}

impl Leaves {
    pub fn new(weights: RowWeights) -> Self {
        let weight = |row: usize| weights.total(1 << (8 * row.min(TARGET as usize)));
        let gains = std::array::from_fn(|length| {
            let gain = |row| (GAIN_BIAS + weight(row + length) - weight(row)) as u8;
            u64::from_le_bytes(std::array::from_fn(gain))
        });
        Self { weights, gains }
    }

    /// The best turn's score, or else a lower bound of `beta` or more. The game must not be over.
    #[inline(always)]
    pub fn best(&self, rows: Rows, beta: Value) -> BestLeaf {
        let other = self.weights.total(rows.other.swap_bytes());
        if may_end(rows) {
            return self.one_by_one(rows, other, beta);
        }
        let enough = other + (beta + WEIGHT_UNIT - 1).div_euclid(WEIGHT_UNIT);
        let mut totals = Totals { enough, best: Value::MIN, leaves: 0 };
        let _ = self.row_by_row::<true>(rows, &mut totals);
        let mut best = BestLeaf::new(beta);
        best.score = Score::estimate(WEIGHT_UNIT * (totals.best - other));
        best.leaves = totals.leaves.into();
        best
    }

    /// Values each turn separately. `other` is the total of the opponent's weights.
    #[inline(always)]
    fn one_by_one(&self, rows: Rows, other: Value, beta: Value) -> BestLeaf {
        let mut best = BestLeaf::new(beta);
        let _ = for_each_turn(
            rows,
            #[inline(always)]
            |own, _| {
                let rows = Rows { own, ..rows };
                let score = if rows.is_over() {
                    Score::certain(POINT * rows.margin())
                } else {
                    Score::estimate(WEIGHT_UNIT * (self.weights.total(own) - other))
                };
                if best.is_cut_by(score) { Break(()) } else { Continue(()) }
            },
        );
        best
    }

    /// Values all the following steps of each initial step at once. No turn may end the game.
    #[inline(always)]
    fn row_by_row<const MAY_EARN: bool>(&self, rows: Rows, totals: &mut Totals) -> ControlFlow<()> {
        let initials = movable(rows, 1);
        if initials == 0 {
            return totals.add(self.weights.total(rows.own), 0, 1);
        }
        for from in marked_rows(initials) {
            let (initial, length) = initial_step(rows, from);
            let rows = moved(rows, initial);
            let total = self.weights.total(rows.own);
            let starts = movable(rows, length);
            if length == 0 || starts == 0 {
                totals.add(total, 0, 1)?;
                continue;
            }
            let earning = if MAY_EARN { starts & onto_empty(rows, length) } else { 0 };
            if starts != earning {
                totals.add(total - GAIN_BIAS, self.gains[length as usize], starts ^ earning)?;
            }
            if MAY_EARN {
                for from in marked_rows(earning) {
                    let rows = moved(rows, Step { from, to: from + length });
                    self.row_by_row::<false>(rows, totals)?;
                }
            }
        }
        Continue(())
    }
}

/// The best total of the mover's weights so far.
struct Totals {
    enough: Value,
    best: Value,
    leaves: u32,
}

impl Totals {
    /// Takes in a leaf for each row in `marks`, worth `total` and that row's byte of `gains`.
    #[inline(always)]
    fn add(&mut self, total: Value, gains: u64, marks: u64) -> ControlFlow<()> {
        let most = (gains & (marks * 0xff)).to_le_bytes().into_iter().fold(0, u8::max);
        self.best = self.best.max(total + Value::from(most));
        if self.best < self.enough {
            self.leaves += marks.count_ones();
            return Continue(());
        }
        // Leaves behind the first that is enough do not count, as if they were valued in turn.
        let lacking = (self.enough - total).max(0) as u64;
        let sufficient = (gains + (0x80 - lacking) * EACH_ROW) >> 7 & marks;
        self.leaves += (marks >> sufficient.checked_ilog2().unwrap_or(0)).count_ones();
        Break(())
    }
}

/// Whether a turn might end the game. None can if too many pieces have yet to pass, and it takes
/// too many to block the opponent.
#[inline(always)]
fn may_end(rows: Rows) -> bool {
    let blocking = rows::occupied(rows.other) >> 8;
    let blockers = rows::sum((rows.own + rows.other) & (blocking * 0xff));
    // The opponent's target row is never full.
    let may_block =
        blocking & 1 == 0 && blockers + MOST_STEPS >= ROW_CAPACITY * blocking.count_ones();
    may_block || rows::sum(rows.own & rows.contested()) <= MOST_STEPS
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::styles::STYLES;
    use super::*;
    use crate::random::generator;
    use crate::search::INFINITE;

    /// Pieces dealt to a few rows, so that many are full or empty and the end is often near.
    fn crowded(seed: u64) -> Rows {
        let mut random = generator(&[seed]);
        let mut sides = [0; 2];
        for side in 0..2 {
            let favourites = [0; 4].map(|_| random.random_range(0..=TARGET));
            while rows::sum(sides[side]) < rows::PIECES {
                let liked = favourites[random.random_range(0..4_u32) as usize];
                let has_room = rows::count(rows::full(sides[0] + sides[1]), liked) == 0;
                sides[side] += 1 << (8 * if has_room { liked } else { [TARGET, 0][side] });
            }
        }
        Rows { own: sides[0], other: sides[1] }
    }

    #[test]
    fn valuing_row_by_row_gives_what_one_by_one_does() {
        let mut at_once = 0;
        let mut blocked = 0;
        for seed in 0..100_000 {
            let rows = crowded(seed);
            if rows.is_over() {
                continue;
            }
            let mut random = generator(&[seed, 1]);
            let any = [(); 8].map(|()| random.random_range(-20..=MAX_SPREAD - 20));
            let weights = STYLES.get(seed as usize % 6).map_or(&any[..], |style| style.1);
            let leaves = Leaves::new(RowWeights::new(weights));
            let other = leaves.weights.total(rows.other.swap_bytes());
            let plain = leaves.one_by_one(rows, other, INFINITE);
            let most = plain.score.value;
            let short = leaves.best(rows, most + 1);
            assert_eq!((short.score, short.leaves), (plain.score, plain.leaves), "{rows:x?}");
            for beta in [most, most - 1, most - POINT, -INFINITE] {
                let cut = leaves.best(rows, beta);
                assert!((beta..=most).contains(&cut.score.value), "{rows:x?} against {beta}");
                assert!((1..=plain.leaves).contains(&cut.leaves), "{rows:x?} against {beta}");
            }

            let ends =
                |own, _| if (Rows { own, ..rows }).is_over() { Break(own) } else { Continue(()) };
            let ending = for_each_turn(rows, ends).break_value();
            assert!(may_end(rows) || ending.is_none(), "{rows:x?}");
            at_once += u32::from(!may_end(rows));
            blocked += u32::from(ending.is_some_and(|own| own & rows.contested() != 0));
        }
        assert!(at_once > 10_000 && blocked > 20, "{at_once} at once, {blocked} blocked");
    }
}
