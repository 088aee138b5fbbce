//! Rolls, and the seeded dice that decide them.

use rand::RngExt;

use super::side::Side;
use crate::random::{Generator, generator};

/// One outcome of a roll.
#[derive(Debug, Clone, PartialEq)]
pub struct Roll {
    /// The outcome's word in a record.
    pub text: String,
    /// How likely the outcome is, relative to the others. It is finite and above zero.
    pub weight: f64,
}

impl Roll {
    /// One of `rolls`, by their weights, if there are any. It takes one number from `generator`.
    pub fn draw<'a>(rolls: &'a [Self], generator: &mut Generator) -> Option<&'a Self> {
        let (last, others) = rolls.split_last()?;
        let total: f64 = rolls.iter().map(|roll| roll.weight).sum();
        let mut left = generator.random::<f64>() * total;
        for roll in others {
            left -= roll.weight;
            if left < 0.0 {
                return Some(roll);
            }
        }
        Some(last)
    }
}

/// The dice of one game, which only its referee has. Each side has its own, so that in two games
/// with one seed a side's rolls are the same however often the other side rolls.
pub struct Dice([Generator; 2]);

impl Dice {
    /// Dice whose rolls follow from `seed`.
    pub fn new(seed: u64) -> Self {
        Self([0, 1].map(|side| generator(&[seed, side])))
    }

    /// The next roll of `side` among `rolls`, if there are any.
    pub fn roll(&mut self, side: Side, rolls: &[Roll]) -> Option<String> {
        Roll::draw(rolls, &mut self.0[side.index()]).map(|roll| roll.text.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_follow_their_weights() {
        let rolls = [("a", 1.0), ("b", 6.0), ("c", 3.0)]
            .map(|(text, weight)| Roll { text: text.into(), weight });
        let mut dice = Dice::new(1);
        let drawn: Vec<_> = (0..10_000).filter_map(|_| dice.roll(Side::First, &rolls)).collect();
        for Roll { text, weight } in &rolls {
            let count = drawn.iter().filter(|&word| word == text).count() as f64;
            // Four standard deviations of the likeliest outcome.
            assert!((count - 1_000.0 * weight).abs() < 200.0, "{text}: {count}");
        }
    }
}
