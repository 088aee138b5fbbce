//! Linja as the search sees it.

use std::ops::ControlFlow::{Break, Continue};

use super::rows::{self, Rows, Weights};
use super::styles::{self, POINT, WEIGHT_UNIT};
use super::turns::{all_turns, for_each_turn, list_branches};
use crate::games::Style;
use crate::games::instructions::with_best_instructions;
use crate::random::mix;
use crate::search::{BestLeaf, Branch, Candidate, Score, Tree, Value};

/// A position and a style's evaluation. A branch is where the mover's pieces end up.
#[derive(Debug, Clone)]
pub struct LinjaTree {
    rows: Rows,
    weights: Weights,
    style: Style,
}

impl LinjaTree {
    pub fn new(rows: Rows, style: Style) -> Self {
        Self { rows, weights: styles::weights(style), style }
    }

    #[inline(always)]
    fn value_leaves(&self, beta: Value) -> BestLeaf {
        let mut best = BestLeaf::new(beta);
        let other = self.weights.total(self.rows.other.swap_bytes());
        let _ = for_each_turn(
            self.rows,
            #[inline(always)]
            |own, _| {
                let rows = Rows { own, ..self.rows };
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
}

impl Tree for LinjaTree {
    type Undo = Rows;

    const SPLIT_DEPTH: u8 = 4;
    const LEARNING_DEPTH: u8 = 3;
    const TRANSPOSES_OFTEN: bool = true;

    #[inline]
    fn key(&self) -> u64 {
        mix(self.rows.code())
    }

    #[inline]
    fn key_after(&self, branch: Branch) -> u64 {
        mix(self.rows.after(rows::unpack(branch)).code())
    }

    #[inline]
    fn settled(&self) -> Option<Value> {
        self.rows.is_over().then(|| POINT * self.rows.margin())
    }

    #[inline]
    fn evaluate(&self) -> Value {
        let Rows { own, other } = self.rows;
        WEIGHT_UNIT * (self.weights.total(own) - self.weights.total(other.swap_bytes()))
    }

    #[inline]
    fn candidates(&self, list: &mut Vec<Candidate>) {
        let candidate = |own| Candidate::new(rows::pack(own), self.weights.total(own));
        with_best_instructions!(list_branches(self.rows, list, candidate));
    }

    fn root_bonus(&mut self, branch: Branch) -> Value {
        let texts = all_turns(self.rows).into_iter().filter(|&(own, _)| rows::pack(own) == branch);
        texts.map(|(_, steps)| styles::liking(self.style, steps)).max().unwrap_or(0)
    }

    #[inline]
    fn play(&mut self, branch: Branch) -> Rows {
        let next = self.rows.after(rows::unpack(branch));
        std::mem::replace(&mut self.rows, next)
    }

    #[inline]
    fn undo(&mut self, _branch: Branch, before: Rows) {
        self.rows = before;
    }

    #[inline]
    fn likeness(&self, branch: Branch) -> u64 {
        rows::unpack(branch).wrapping_sub(self.rows.own)
    }

    /// History counts most. Of untried branches the shortest go first: more of them transpose.
    #[inline]
    fn urgency(&self, candidate: Candidate, history: i32) -> i32 {
        history - 32 * candidate.priority()
    }

    #[inline]
    fn best_leaf(&mut self, beta: Value, _scratch: &mut Vec<Candidate>) -> BestLeaf {
        with_best_instructions!(self.value_leaves(beta))
    }
}
