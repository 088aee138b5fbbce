//! Linja as the search sees it.

use std::any::Any;

use super::leaves::Leaves;
use super::rows::{self, Linja, Rows};
use super::styles::{self, POINT, RowWeights};
use super::turns::{all_turns, list_branches, turn_that_empties_no_row};
use crate::game::{Side, Style};
use crate::games::instructions::with_best_instructions;
use crate::random::mix;
use crate::search::{BestLeaf, Branch, Candidate, Tree, Value, WorkTimes};

/// A position and a style's evaluation. A branch is where the mover's pieces end up.
#[derive(Debug, Clone)]
pub struct LinjaTree {
    rows: Rows,
    side: Side,
    weights: RowWeights,
    leaves: Leaves,
    style: &'static str,
}

impl LinjaTree {
    pub(super) fn new(rows: Rows, side: Side, style: &Style) -> Self {
        let weights = RowWeights::new(style.weights());
        Self { rows, side, weights, leaves: Leaves::new(weights), style: style.name() }
    }
}

impl Tree for LinjaTree {
    type Undo = Rows;

    const SPLIT_DEPTH: u8 = 4;
    const WORK_TIMES: WorkTimes = WorkTimes { node: 12, inner_node: 93, copy: 150 };
    const HISTORY_DEPTH: u8 = 3;
    const TRANSPOSES_OFTEN: bool = true;

    fn position(&self) -> Box<dyn Any> {
        Box::new(Linja { rows: self.rows, side: self.side })
    }

    #[inline]
    fn key(&self) -> u64 {
        mix(self.rows.code())
    }

    #[inline]
    fn key_after(&self, branch: Branch) -> u64 {
        mix(self.rows.after(rows::unpack(branch)).code())
    }

    #[inline]
    fn terminal_value(&self) -> Option<Value> {
        self.rows.is_over().then(|| POINT * self.rows.margin())
    }

    #[inline]
    fn evaluate(&self) -> Value {
        self.weights.evaluate(self.rows)
    }

    #[inline]
    fn candidates(&self, list: &mut Vec<Candidate>) {
        let candidate = |own| Candidate::new(rows::pack(own), self.weights.total(own));
        with_best_instructions!(list_branches(self.rows, list, candidate));
    }

    #[inline]
    fn guess(&self) -> Option<Branch> {
        with_best_instructions!(turn_that_empties_no_row(self.rows)).map(rows::pack)
    }

    fn root_bonus(&mut self, branch: Branch) -> Value {
        let texts = all_turns(self.rows).into_iter().filter(|&(own, _)| rows::pack(own) == branch);
        texts.map(|(_, steps)| styles::style_bonus(self.style, steps)).max().unwrap_or(0)
    }

    #[inline]
    fn play(&mut self, branch: Branch) -> Rows {
        let next = self.rows.after(rows::unpack(branch));
        self.side = self.side.other();
        std::mem::replace(&mut self.rows, next)
    }

    #[inline]
    fn undo(&mut self, _branch: Branch, before: Rows) {
        self.rows = before;
        self.side = self.side.other();
    }

    #[inline]
    fn history_key(&self, branch: Branch) -> u64 {
        rows::unpack(branch).wrapping_sub(self.rows.own)
    }

    /// History counts most. Of untried branches the shortest go first: more of them transpose.
    #[inline]
    fn order_score(&self, candidate: Candidate, history: i32) -> i32 {
        history - 32 * candidate.priority()
    }

    #[inline]
    fn best_leaf(&mut self, beta: Value, _scratch: &mut Vec<Candidate>) -> BestLeaf {
        with_best_instructions!(self.leaves.best(self.rows, beta))
    }
}
