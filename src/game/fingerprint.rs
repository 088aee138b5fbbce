//! Numbers that change when a user's rules or evaluation do, and are the same on every machine.

use rand::seq::IndexedRandom;

use super::any_tree::TreeKeys;
use super::position::Position;
use super::rules::Rules;
use super::style::Style;
use crate::random::{combine, generator, hash_text};
use crate::search::Tree;

/// The number of positions, and the most that come from one game.
const POSITIONS: usize = 4_000;
const MAX_TURNS: usize = 500;
const KEYS: TreeKeys = TreeKeys { width: 8, selective: false, exhaustive: None };

/// The positions of seeded random games. A change that shows in none of them goes unnoticed.
pub struct Fingerprints {
    positions: Vec<Box<dyn Position>>,
    rules: u64,
}

impl Fingerprints {
    /// Plays the games.
    pub fn new(rules: &dyn Rules) -> Self {
        let neutral: Vec<i32> = rules.weights().iter().map(|&(_, value)| value).collect();
        let neutral = Style::new(Style::NEUTRAL, &neutral);
        let mut generator = generator(&[]);
        let mut positions = Vec::new();
        let mut hash = 0;
        while positions.len() < POSITIONS {
            let mut position = rules.start();
            for _ in 0..MAX_TURNS {
                let [first, second] = position.scores().map(f64::to_bits);
                let outcome =
                    position.outcome().map_or(0, |outcome| outcome.scores()[0].to_bits() + 1);
                hash = combine(&[hash, position.side().index() as u64, first, second, outcome]);
                positions.push(position.clone());
                if position.is_over() {
                    break;
                }
                if let Some(unseen) = rules.unseen_rules(&*position) {
                    hash = combine(&[hash, unseen]);
                }
                // In the search's order, which settles the choice among turns of equal value.
                let turns = position.weighted_tree(&neutral, KEYS).best_first();
                hash = turns.iter().fold(hash, |hash, turn| combine(&[hash, turn.branch().into()]));
                let Some(turn) = turns.choose(&mut generator) else { break };
                hash = combine(&[hash, hash_text(&position.turn_text(turn.branch()))]);
                position.play(turn.branch());
            }
            hash = combine(&[hash, hash_text(&position.text())]);
        }
        Self { positions, rules: hash }
    }

    /// The fingerprint of the turns, their order and text, and the results.
    pub fn of_rules(&self) -> u64 {
        self.rules
    }

    /// The fingerprint of what `style` makes of the positions.
    pub fn of_evaluation(&self, style: &Style) -> u64 {
        let values = self.positions.iter().map(|position| position.tree(style, KEYS).leaf().value);
        values.fold(0, |hash, value| combine(&[hash, value as u64]))
    }
}
