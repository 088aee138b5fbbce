//! Rolls: expectiminimax, with Ballard's Star1 pruning.
//!
//! A roll is worth the weighted mean of its outcomes, rounded toward zero. The windows are worked
//! out on the exact weighted sum, so rounding never makes two algorithms disagree.

use crate::search::method::Algorithm;
use crate::search::node::Node;
use crate::search::tree::Tree;
use crate::search::value::{Candidate, DECISIVE, INFINITE, Score, Value};
use crate::search::worker::Worker;

/// The sum of the weights of a roll's `outcomes`.
pub fn total_weight(outcomes: &[Candidate]) -> i64 {
    outcomes.iter().map(|outcome| i64::from(outcome.priority())).sum()
}

impl<T: Tree> Worker<'_, T> {
    /// Searches the outcomes of the roll on the board, and records its score in `node`.
    #[inline(never)]
    pub fn expect(&mut self, node: &mut Node) -> Option<()> {
        let start = self.stack.len();
        self.tree.candidates(&mut self.stack);
        let first = self.stack[start];
        let score = self.weigh_outcomes(node, start);
        self.stack.truncate(start);
        node.record(first, score?);
        Some(())
    }

    /// The mean of the outcomes on the stack from `start`. It stops at a bound once even the best or
    /// the worst values of the others could not bring the mean back into the window.
    fn weigh_outcomes(&mut self, node: &Node, start: usize) -> Option<Score> {
        let total = total_weight(&self.stack[start..]);
        let highest_failing_sum = highest_sum_at_most(node.alpha, total);
        let lowest_cutting_sum = -highest_sum_at_most(-node.beta, total);
        let prunes = self.algorithm() != Algorithm::Minimax;
        let mut sum = 0;
        let mut weight_left = total;
        let mut is_estimate = false;
        for index in start..self.stack.len() {
            let outcome = self.stack[index];
            let weight = i64::from(outcome.priority());
            weight_left -= weight;
            let swing = weight_left * i64::from(DECISIVE);
            let (alpha, beta) = if prunes {
                let alpha = (highest_failing_sum - sum - swing).div_euclid(weight);
                let beta = -(sum - swing - lowest_cutting_sum).div_euclid(weight);
                window(alpha, beta)
            } else {
                (-INFINITE, INFINITE)
            };
            let score = self.search_after(outcome.branch(), node.depth, alpha, beta)?;
            sum += weight * i64::from(score.value);
            is_estimate |= score.is_estimate;
            if score.value <= alpha || score.value >= beta {
                sum += if score.value <= alpha { swing } else { -swing };
                break;
            }
        }
        Some(Score { value: (sum / total) as Value, is_estimate })
    }
}

/// The highest weighted sum whose rounded mean is no more than `value`.
fn highest_sum_at_most(value: Value, total: i64) -> i64 {
    let value = i64::from(value);
    if value < 0 { value * total } else { (value + 1) * total - 1 }
}

/// A window that is not empty, cut down to the range of values.
fn window(alpha: i64, beta: i64) -> (Value, Value) {
    let most = i64::from(INFINITE);
    (alpha.clamp(-most, most - 1) as Value, beta.clamp(1 - most, most) as Value)
}
