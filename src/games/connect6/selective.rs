//! What a selective search adds in Connect6, through the hooks that any idea has.

use super::board::Connect6;
use crate::game::{Idea, SearchNode};
use crate::search::{DECISIVE, Value};

// SPSA tuned these together with the constants of `expert`'s tree.

/// The square of a reduction, as a percentage of the depth times the branches tried.
const REDUCTION_PERCENT: u32 = 30;
/// How far above beta an evaluation prunes: a base, and a part for each turn of depth.
const MARGIN_ABOVE: [Value; 2] = [100, 200];
/// How far below alpha an evaluation prunes: a base, and a part for each turn of depth.
const MARGIN_BELOW: [Value; 2] = [450, 450];

/// The idea of the styles that have weights. Its reductions are even, since values that swing
/// between odd and even depths would mislead after an odd step.
pub fn for_weights() -> Idea<Connect6> {
    without_late_turns().reduce(3.., |node, _| {
        let steps = u8::from(node.tried() >= 3) + u8::from(node.tried() >= 16);
        2 * steps.min((node.depth() - 1) / 2)
    })
}

/// The idea of `expert`.
pub fn for_expert() -> Idea<Connect6> {
    without_late_turns().prune(.., evaluation_far_from_window).reduce(2.., |node, _| {
        (node.tried() * u32::from(node.depth() - 1) * REDUCTION_PERCENT / 100).isqrt() as u8
    })
}

/// The candidates are ranked so well that the late ones are seldom best.
fn without_late_turns() -> Idea<Connect6> {
    Idea::new().breadth(2.., |node| 5 + 4 * usize::from(node.depth()))
}

fn evaluation_far_from_window(node: &SearchNode<Connect6>) -> Option<Value> {
    if node.beta() - node.alpha() > 1 || node.beta().abs() > DECISIVE {
        return None;
    }
    let margin = |[base, each]: [Value; 2]| base + each * Value::from(node.depth());
    let value = node.evaluate();
    let is_far_above = value >= node.beta() + margin(MARGIN_ABOVE);
    let is_far_below = value <= node.alpha() - margin(MARGIN_BELOW);
    (is_far_above || is_far_below).then_some(value)
}
