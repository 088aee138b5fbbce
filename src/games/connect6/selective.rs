//! What a selective search adds for the styles that have weights, through the hooks that any idea has.

use super::board::Connect6;
use crate::game::Idea;

/// Skips and reduces late turns: the candidates are ranked so well that those are seldom best. The
/// reductions are even, since values that swing between odd and even depths would mislead after an
/// odd step.
pub fn idea() -> Idea<Connect6> {
    Idea::new().breadth(2.., |node| 5 + 4 * usize::from(node.depth())).reduce(3.., |node, _| {
        let steps = u8::from(node.tried() >= 3) + u8::from(node.tried() >= 16);
        2 * steps.min((node.depth() - 1) / 2)
    })
}
