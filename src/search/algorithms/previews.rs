//! Ordering by a look at the position after each branch, in a tree that the search adapts to.

use super::ordering::KNOWN_CUT;
use crate::search::node::Node;
use crate::search::table::{Probe, Table};
use crate::search::tree::{Preview, Tree};
use crate::search::value::{Candidate, Value};
use crate::search::worker::Worker;

/// The priority that an evaluation adds for each spread. History adds up to 1,024.
const SPREAD_PRIORITY: f32 = 8_000.0;
/// The priority added for a branch after which the same side moves again.
const MOVES_AGAIN_PRIORITY: i32 = 12_000;
/// Up to this depth, a branch's search is so short that previews are worth saving.
const SHALLOW: u8 = 3;

impl<T: Tree> Worker<'_, T> {
    /// Adds what the previews show to the priorities of the candidates on the stack from `start`.
    #[inline(never)]
    pub fn order_by_previews(&mut self, table: &Table, node: &Node, start: usize) {
        let candidates = &mut self.stack[start..];
        let is_shallow = node.depth <= SHALLOW;
        // Hooks may leave branches out, and so need the whole order.
        let may_stop = is_shallow && node.tried == 0 && !self.has_hooks;
        let enough = if may_stop { node.beta + self.shape.spread() } else { Value::MAX };
        self.previews.clear();
        self.tree.preview(candidates, enough, &mut self.previews);
        if self.previews.last().is_some_and(|last| last.value >= enough) {
            let likely_cut = &mut candidates[self.previews.len() - 1];
            *likely_cut = Candidate::new(likely_cut.branch(), KNOWN_CUT);
            return;
        }
        if !is_shallow {
            for preview in &self.previews {
                table.prefetch(preview.key);
            }
        }
        self.shape.note_previews(&self.previews);
        let weight = SPREAD_PRIORITY / self.shape.spread() as f32;
        for (candidate, preview) in candidates.iter_mut().zip(&self.previews) {
            let again = if preview.moves_again { MOVES_AGAIN_PRIORITY } else { 0 };
            let priority = candidate.priority() + again + (weight * preview.value as f32) as i32;
            *candidate = Candidate::new(candidate.branch(), priority);
        }
        if !is_shallow
            && let Some(index) = self.previews.iter().position(|next| cuts(table, node, next))
        {
            candidates[index] = Candidate::new(candidates[index].branch(), KNOWN_CUT);
        }
    }
}

/// Whether the table shows that the branch with this `preview` cuts `node`.
#[inline]
fn cuts(table: &Table, node: &Node, preview: &Preview) -> bool {
    let (sign, alpha, beta) = if preview.moves_again {
        (1, node.alpha, node.beta)
    } else {
        (-1, -node.beta, -node.alpha)
    };
    let probe = table.probe(preview.key, node.depth - 1, alpha, beta);
    matches!(probe, Probe::Answer(score) if sign * score.value >= node.beta)
}
