//! How root branches are compared.
//!
//! A *root score* packs a branch's value, the style's bonus and its rank in a fixed order. No two
//! branches have the same one, so every search finds the same turn, in any order and on any number
//! of threads.

use super::tree::Tree;
use super::value::{Branch, Candidate, DECISIVE, INFINITE, Value};

/// More than any position has candidates.
const RANKS: i32 = 1 << 16;

/// No root score is as far from zero as this.
pub const INFINITE_ROOT_SCORE: Value = INFINITE * RANKS;

/// The value with its bonus that gave a `root_score`.
pub fn whole_value(root_score: Value) -> Value {
    (root_score + (RANKS - 1)).div_euclid(RANKS)
}

/// The window of root scores for the values with their bonus from `least` to `most`.
pub fn root_window(least: Value, most: Value) -> (Value, Value) {
    ((least - 1).max(-INFINITE) * RANKS, (most.min(INFINITE - 1)) * RANKS + 1)
}

/// Which branches the root has, and how they are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Root<'a> {
    /// Every candidate, with the style's bonus.
    Styled,
    /// Every candidate, by its value alone.
    Plain,
    /// These legal branches in this order, with the style's bonus.
    Among(&'a [Branch]),
    /// This legal branch alone.
    Only(Branch),
}

/// The part of a root branch's root score that is known before the search.
#[derive(Clone, Copy)]
pub struct TieBreak {
    bonus: Value,
    rank: i32,
}

impl TieBreak {
    /// The tie-break of one of [`root_candidates`].
    pub fn of(candidate: Candidate) -> Self {
        let packed = candidate.priority();
        Self { bonus: packed.div_euclid(RANKS), rank: packed.rem_euclid(RANKS) }
    }

    fn bonus_at(self, value: Value) -> Value {
        if value.abs() < DECISIVE { self.bonus } else { 0 }
    }

    /// The branch's root score, if it is worth `value`.
    pub fn root_score(self, value: Value) -> Value {
        (value + self.bonus_at(value)) * RANKS - self.rank
    }

    /// The highest value that gives the branch no more than `root_score`.
    pub fn value(self, root_score: Value) -> Value {
        let with_bonus = (root_score + self.rank).div_euclid(RANKS);
        with_bonus - self.bonus_at(with_bonus)
    }
}

/// The root's branches in their fixed order, each with its [`TieBreak`] for a priority.
pub fn root_candidates<T: Tree>(tree: &mut T, root: Root) -> Vec<Candidate> {
    let mut list = match root {
        Root::Only(branch) => vec![Candidate::new(branch, 0)],
        Root::Among(branches) => branches.iter().map(|&branch| Candidate::new(branch, 0)).collect(),
        Root::Styled | Root::Plain => tree.best_first(),
    };
    assert!(list.len() < RANKS as usize, "a rank must not spill into the value");
    for (rank, candidate) in (0..).zip(&mut list) {
        let bonus = if matches!(root, Root::Styled | Root::Among(_)) {
            tree.root_bonus(candidate.branch())
        } else {
            0
        };
        *candidate = Candidate::new(candidate.branch(), bonus * RANKS + rank);
    }
    list
}
