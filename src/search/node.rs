//! A node in mid-search, and the result that the root gives.

use super::root::TieBreak;
use super::value::{Branch, Candidate, Score, Value};

/// A node in mid-search. At the root its numbers are root scores, and elsewhere values.
#[derive(Debug, Clone, Copy)]
pub struct Node {
    pub depth: u8,
    pub is_root: bool,
    pub alpha: Value,
    pub beta: Value,
    /// The best result so far, which may lie outside the window.
    pub score: Score,
    /// The branch that gave the best result.
    pub best: Option<Candidate>,
    /// How many branches have been searched.
    pub tried: u32,
    /// How often hooks may still extend a line from here. It is set when the node is shared.
    pub extensions_left: u8,
}

impl Node {
    #[inline]
    pub fn new(depth: u8, is_root: bool, alpha: Value, beta: Value) -> Self {
        Self {
            depth,
            is_root,
            alpha,
            beta,
            score: Score::certain(Value::MIN),
            best: None,
            tried: 0,
            extensions_left: 0,
        }
    }

    /// Whether the opponent would avoid this node, so that its other branches do not matter.
    #[inline]
    pub fn is_cut(&self) -> bool {
        self.score.value >= self.beta
    }

    /// Takes the result of one more branch into account.
    #[inline]
    pub fn record(&mut self, candidate: Candidate, score: Score) {
        self.tried += 1;
        // A cut-off rests on its own branch alone.
        self.score.is_estimate =
            score.is_estimate || (self.score.is_estimate && score.value < self.beta);
        if score.value > self.score.value {
            self.score.value = score.value;
            self.best = Some(candidate);
            self.alpha = self.alpha.max(score.value);
        }
    }
}

/// The outcome of the deepest finished iteration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SearchResult {
    /// The best branch.
    pub branch: Branch,
    /// The best branch's value, without the style's bonus.
    pub score: Score,
    /// The depth that the value holds for.
    pub depth: u8,
}

impl SearchResult {
    /// The best branch of `root` so far.
    pub(super) fn of(root: &Node) -> Option<Self> {
        let best = root.best?;
        let score = Score { value: TieBreak::of(best).value(root.score.value), ..root.score };
        Some(Self { branch: best.branch(), score, depth: root.depth })
    }
}
