//! The steps at which a search asks its hooks. A roll's outcomes are never reordered, left out,
//! reduced or extended, and no hook is asked about a finished game.

use std::any::Any;

use super::ordering::keep_order;
use crate::search::hooks::{Explorer, Progress};
use crate::search::node::Node;
use crate::search::tree::Tree;
use crate::search::value::{Branch, INFINITE, Score, Value};
use crate::search::worker::Worker;

impl<T: Tree> Worker<'_, T> {
    /// The value that a hook gives the position on the board in place of its search, if one does.
    #[inline(never)]
    pub fn prune(&mut self, depth: u8, alpha: Value, beta: Value) -> Option<Option<Value>> {
        let progress = Progress { depth, alpha, beta, tried: 0 };
        for hook in self.shared.hooks.prune.at(depth) {
            if let Some(value) = self.ask(depth, |explorer| hook(explorer, progress))? {
                return Some(Some(value.clamp(1 - INFINITE, INFINITE - 1)));
            }
        }
        Some(None)
    }

    /// Lets the hooks order the candidates on the stack from `start`, and gives how many of them to
    /// search after the node's first branch.
    #[inline(never)]
    pub fn order_and_limit(&mut self, node: &Node, start: usize) -> Option<usize> {
        let hooks = &self.shared.hooks;
        let Node { depth, alpha, beta, tried, .. } = *node;
        let progress = Progress { depth, alpha, beta, tried };
        for hook in hooks.order.at(depth) {
            // A hook's own searches use the stack.
            let mut candidates = self.stack[start..].to_vec();
            candidates.sort_unstable_by(|left, right| right.cmp(left));
            self.ask(depth, |explorer| hook(explorer, progress, &mut candidates))?;
            keep_order(&mut candidates);
            self.stack[start..].copy_from_slice(&candidates);
        }
        let mut breadth = usize::MAX;
        for hook in hooks.breadth.at(depth) {
            breadth = breadth.min(self.ask(depth, |explorer| hook(explorer, progress))?);
        }
        Some(breadth.saturating_sub(1))
    }

    /// Searches a branch of `node` as deep as the hooks say.
    #[inline(never)]
    pub fn descend_with_hooks(
        &mut self,
        node: &Node,
        branch: Branch,
        alpha: Value,
        beta: Value,
    ) -> Option<Score> {
        let hooks = &self.shared.hooks;
        let progress = Progress { depth: node.depth, alpha, beta, tried: node.tried };
        let mut is_extended = false;
        for hook in hooks.extend.at(node.depth) {
            if self.extensions_left > 0 && !is_extended {
                is_extended = self.ask(node.depth, |explorer| hook(explorer, progress, branch))?;
            }
        }
        let depth = node.depth - 1 + u8::from(is_extended);
        let mut reduced = depth;
        for hook in hooks.reduce.at(node.depth) {
            let reduction = self.ask(node.depth, |explorer| hook(explorer, progress, branch))?;
            reduced = reduced.saturating_sub(reduction);
        }
        let undo = self.tree.play(branch);
        let reduced = reduced + self.tree.extension(reduced);
        let depth = depth + self.tree.extension(depth);
        self.extensions_left -= u8::from(is_extended);
        let score = self.search_reduced(node, reduced, depth, alpha, beta);
        self.extensions_left += u8::from(is_extended);
        self.tree.undo(branch, undo);
        score
    }

    /// Searches the position on the board to `depth`, unless a `reduced` search shows that it is no
    /// better than `alpha`.
    #[inline]
    fn search_reduced(
        &mut self,
        parent: &Node,
        reduced: u8,
        depth: u8,
        alpha: Value,
        beta: Value,
    ) -> Option<Score> {
        // The first branch has nothing to fall short of.
        if reduced < depth && alpha > -INFINITE {
            let shallow = self.for_parent(alpha, alpha + 1, |worker, alpha, beta| {
                worker.search_aside(reduced, alpha, beta)
            })?;
            if shallow.value <= alpha {
                return Some(shallow);
            }
        }
        self.search_child(parent, depth, alpha, beta)
    }

    /// A hook's answer at a node of `depth`, or `None` if a search of its own was cancelled.
    #[inline]
    fn ask<R>(&mut self, depth: u8, hook: impl FnOnce(&mut dyn Explorer) -> R) -> Option<R> {
        let mut explorer = AtNode { worker: self, depth, is_cancelled: false };
        let answer = hook(&mut explorer);
        (!explorer.is_cancelled).then_some(answer)
    }
}

/// A worker, lent to a hook at a node of `depth`.
struct AtNode<'w, 'a, T> {
    worker: &'w mut Worker<'a, T>,
    depth: u8,
    is_cancelled: bool,
}

impl<T: Tree> Explorer for AtNode<'_, '_, T> {
    fn position(&self) -> Box<dyn Any> {
        self.worker.tree.position()
    }

    fn evaluate(&self) -> Value {
        self.worker.tree.evaluate()
    }

    fn search(
        &mut self,
        branch: Option<Branch>,
        depth: u8,
        alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        // A search that is shallower than the node's own cannot recurse for ever.
        let depth = depth.min(self.depth.saturating_sub(1));
        let alpha = alpha.clamp(-INFINITE, INFINITE - 1);
        let beta = beta.clamp(alpha + 1, INFINITE);
        let worker = &mut *self.worker;
        let score = worker.proceed().and_then(|()| match branch {
            Some(branch) => worker.search_after(branch, depth, alpha, beta),
            None if self.depth == 0 => worker.leaf(alpha, beta),
            None => worker.search_aside(depth, alpha, beta),
        });
        self.is_cancelled |= score.is_none();
        score.map(|score| score.value)
    }
}
