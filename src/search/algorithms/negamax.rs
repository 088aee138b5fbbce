//! The recursion: negamax, which is `minimax` with a full window and `alphabeta` with a narrowing one.
//! `pvs` adds null windows, and hooks add reductions, extensions and pruning.
//!
//! Every function returns `None` when its work was cancelled, and leaves the board as it found it.

use std::ops::Range;

use crate::search::method::{Algorithm, Scheme};
use crate::search::node::Node;
use crate::search::root::TieBreak;
use crate::search::table::{Bound, Entry, Probe};
use crate::search::tree::Tree;
use crate::search::value::{Branch, Candidate, DECISIVE, INFINITE, Score, Value};
use crate::search::worker::Worker;

impl<T: Tree> Worker<'_, T> {
    /// The current position's value if it lies inside the window, or else a bound beyond it.
    #[inline]
    fn search(&mut self, depth: u8, alpha: Value, beta: Value) -> Option<Score> {
        self.nodes += 1;
        if depth == 0 && !self.has_hooks {
            return self.leaf(alpha, beta);
        }
        if let Some(value) = self.tree.terminal_value() {
            return Some(Score::certain(value));
        }
        if depth > 0 {
            self.proceed()?;
        }
        if self.has_hooks
            && let Some(value) = self.prune(depth, alpha, beta)?
        {
            return Some(Score::estimate(value));
        }
        if depth == 0 {
            return self.leaf(alpha, beta);
        }
        if self.tree.is_roll() {
            return self.search_with_table(depth, alpha, beta);
        }
        if depth == 1 && self.quick_depth >= 1 {
            let best = self.tree.best_leaf(beta, &mut self.stack);
            self.nodes += best.leaves;
            return Some(best.score);
        }
        let has_entry = !T::ADAPTS || depth > 2 || self.quick_depth < 2 || self.shape.is_wide();
        if T::ADAPTS
            && has_entry
            && let Some(table) = self.shared.table
        {
            table.prefetch(self.tree.key());
        }
        if depth > 1
            && let Some(value) = self.shortcut(alpha, beta)
        {
            return Some(Score::certain(value));
        }
        if has_entry {
            return self.search_with_table(depth, alpha, beta);
        }
        self.search_without_table(depth, alpha, beta)
    }

    /// [`Tree::shortcut`], where it is likely to pay.
    #[inline]
    fn shortcut(&mut self, alpha: Value, beta: Value) -> Option<Value> {
        if self.algorithm() == Algorithm::Minimax {
            return None;
        }
        // A proof of a win ends the search, and no hook may prune a win away.
        let is_needed = alpha.abs() > DECISIVE || beta.abs() > DECISIVE || self.has_hooks;
        if !T::ADAPTS || is_needed {
            return self.tree.shortcut(alpha, beta);
        }
        if !self.shape.is_shortcut_due() {
            return None;
        }
        let value = self.tree.shortcut(alpha, beta);
        self.shape.note_shortcut(value.is_some());
        value
    }

    /// One copy of [`Worker::search`] for all callers that are off the hottest path.
    #[inline(never)]
    pub fn search_aside(&mut self, depth: u8, alpha: Value, beta: Value) -> Option<Score> {
        self.search(depth, alpha, beta)
    }

    /// Answers from the table if it can, and otherwise searches the branches and stores the result.
    #[inline(never)]
    fn search_with_table(&mut self, depth: u8, alpha: Value, beta: Value) -> Option<Score> {
        let Some(table) = self.shared.table else {
            return self.search_without_table(depth, alpha, beta);
        };
        let mut node = Node::new(depth, false, alpha, beta);
        let key = self.tree.key();
        match table.probe(key, depth, alpha, beta) {
            Probe::Answer(score) => return Some(score),
            Probe::Hint(hint) => self.expand(&mut node, hint)?,
        }
        let bound = match node.score.value {
            value if value >= beta => Bound::Lower,
            value if value <= alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        table.store(key, Entry::new(depth, node.score, bound, node.best?.branch()));
        Some(node.score)
    }

    #[inline]
    fn search_without_table(&mut self, depth: u8, alpha: Value, beta: Value) -> Option<Score> {
        let mut node = Node::new(depth, false, alpha, beta);
        self.expand(&mut node, None).map(|()| node.score)
    }

    /// Searches the node's branches, `hint` first: if that cuts, the others are never listed.
    #[inline]
    fn expand(&mut self, node: &mut Node, hint: Option<Branch>) -> Option<()> {
        if self.tree.is_roll() {
            return self.expect(node);
        }
        if node.depth == 2
            && self.quick_depth == 2
            && let Some((branch, best)) =
                self.tree.search_depth_2(node.alpha, node.beta, &mut self.frontier)
        {
            self.nodes += best.leaves;
            if best.played > 0 {
                self.core.charge_nodes(self.nodes, best.played);
            }
            node.record(Candidate::new(branch, 0), best.score);
            return Some(());
        }
        let hint = hint.filter(|_| self.shared.method.ordering).or_else(|| self.guess(node));
        if T::ADAPTS && node.depth >= self.split_depth && self.shares_eldest(node) {
            return self.try_all_siblings(node, hint);
        }
        if let Some(branch) = hint {
            self.try_branch(node, Candidate::new(branch, 0))?;
        }
        let start = self.stack.len();
        let mut outcome = Some(());
        if !node.is_cut() {
            self.list_candidates(node, hint);
            outcome = self.try_listed(node, start);
        }
        if node.is_cut() {
            self.update_history(node, start);
        }
        self.stack.truncate(start);
        outcome
    }

    /// Searches the candidates on the stack from `start`, the most promising first.
    pub fn try_listed(&mut self, node: &mut Node, start: usize) -> Option<()> {
        let end = self.stack.len();
        let breadth = if self.has_hooks { self.order_and_limit(node, start)? } else { usize::MAX };
        let orders = self.algorithm() != Algorithm::Minimax;
        let mut next = start;
        if node.best.is_none() {
            // The best-ordered branch usually cuts, which saves the sorting.
            if orders {
                let first = (start..end).max_by_key(|&index| self.stack[index])?;
                self.stack.swap(start, first);
            }
            self.try_branch(node, self.stack[start])?;
            next += 1;
        }
        if node.is_cut() {
            return Some(());
        }
        if orders {
            self.stack[next..].sort_unstable_by(|left, right| right.cmp(left));
        }
        let late = end.min(next.saturating_add(breadth));
        self.try_range(node, next..late)?;
        if late < end && !node.is_cut() {
            if node.score.value < -DECISIVE {
                return self.try_range(node, late..end);
            }
            node.score.is_estimate = true;
        }
        Some(())
    }

    /// Searches these candidates on the stack until one cuts.
    #[inline]
    fn try_range(&mut self, node: &mut Node, range: Range<usize>) -> Option<()> {
        if node.depth >= self.split_depth && self.may_share(node) {
            return self.try_range_in_parallel(node, range);
        }
        for index in range {
            self.try_branch(node, self.stack[index])?;
            if node.is_cut() {
                break;
            }
        }
        Some(())
    }

    #[inline(never)]
    fn try_range_in_parallel(&mut self, node: &mut Node, range: Range<usize>) -> Option<()> {
        match self.shared.method.scheme {
            Scheme::Abdada => {
                let candidates = self.stack[range].to_vec();
                self.try_deferring(node, &candidates)
            }
            _ => self.try_younger_siblings(node, range),
        }
    }

    /// Searches `candidates` until one cuts.
    pub fn try_each<'c>(
        &mut self,
        node: &mut Node,
        candidates: impl IntoIterator<Item = &'c Candidate>,
    ) -> Option<()> {
        for &candidate in candidates {
            if node.is_cut() {
                break;
            }
            self.try_branch(node, candidate)?;
        }
        Some(())
    }

    /// Searches one branch of `node` and records the result there.
    #[inline]
    pub fn try_branch(&mut self, node: &mut Node, candidate: Candidate) -> Option<()> {
        let score = self.score_branch(node, candidate)?;
        node.record(candidate, score);
        Some(())
    }

    /// What one branch of `node` is worth to it.
    #[inline]
    pub fn score_branch(&mut self, node: &Node, candidate: Candidate) -> Option<Score> {
        if node.is_root {
            return self.score_root_branch(node, candidate);
        }
        let nodes_before = self.nodes;
        let score = self.descend(node, candidate.branch(), node.alpha, node.beta)?;
        if T::ADAPTS && node.depth >= self.split_depth {
            self.shape.note_branch(node.depth, self.nodes - nodes_before);
        }
        Some(score)
    }

    #[inline(never)]
    fn score_root_branch(&mut self, node: &Node, candidate: Candidate) -> Option<Score> {
        let tie_break = TieBreak::of(candidate);
        let alpha = tie_break.value(node.alpha);
        let beta = tie_break.value(node.beta - 1) + 1;
        let score = self.descend(node, candidate.branch(), alpha, beta)?;
        Some(Score { value: tie_break.root_score(score.value), ..score })
    }

    /// Plays `branch`, searches the position that it leads to, and takes it back.
    #[inline]
    fn descend(&mut self, node: &Node, branch: Branch, alpha: Value, beta: Value) -> Option<Score> {
        // The entry arrives while the branch is played. A quick search of depth 1 has none. An adapting
        // search asks later, since its trees must play a branch to know its key.
        if let Some(table) = self.shared.table.filter(|_| node.depth > 2 && !T::ADAPTS) {
            table.prefetch(self.tree.key_after(branch));
        }
        if self.has_hooks {
            return self.descend_with_hooks(node, branch, alpha, beta);
        }
        let undo = self.tree.play(branch);
        let score = self.search_child(node, node.depth - 1, alpha, beta);
        self.tree.undo(branch, undo);
        score
    }

    /// Searches the position on the board, with the window that its algorithm wants.
    #[inline]
    pub fn search_child(
        &mut self,
        parent: &Node,
        depth: u8,
        alpha: Value,
        beta: Value,
    ) -> Option<Score> {
        let algorithm = self.algorithm();
        if algorithm == Algorithm::Minimax {
            return self.search_for_parent(depth, -INFINITE, INFINITE);
        }
        if algorithm == Algorithm::Pvs && parent.best.is_some() && depth > 1 && beta - alpha > 1 {
            return self.scout(depth, alpha, beta);
        }
        self.search_for_parent(depth, alpha, beta)
    }

    /// Plays `branch`, searches `depth` turns beyond it with the whole window, and takes it back.
    pub fn search_after(
        &mut self,
        branch: Branch,
        depth: u8,
        alpha: Value,
        beta: Value,
    ) -> Option<Score> {
        let undo = self.tree.play(branch);
        let score = self
            .for_parent(alpha, beta, |worker, alpha, beta| worker.search_aside(depth, alpha, beta));
        self.tree.undo(branch, undo);
        score
    }

    /// Searches the current position with the window, and for the side, of the node above it.
    #[inline(always)]
    fn search_for_parent(&mut self, depth: u8, alpha: Value, beta: Value) -> Option<Score> {
        self.for_parent(
            alpha,
            beta,
            #[inline(always)]
            |worker, alpha, beta| worker.search(depth, alpha, beta),
        )
    }

    /// Turns the window of the node above into the current position's, and the score back.
    #[inline(always)]
    pub fn for_parent(
        &mut self,
        alpha: Value,
        beta: Value,
        search: impl FnOnce(&mut Self, Value, Value) -> Option<Score>,
    ) -> Option<Score> {
        let is_same_side = self.tree.moves_again();
        let (alpha, beta) = if is_same_side { (alpha, beta) } else { (-beta, -alpha) };
        let score = search(self, alpha, beta)?;
        Some(if is_same_side { score } else { -score })
    }

    /// Principal variation search tries every branch but the first with a null window. That shows
    /// cheaply that the branch just played is no better than `alpha`, as most are. If it is better,
    /// it is searched again for its value.
    #[inline(always)]
    fn scout(&mut self, depth: u8, alpha: Value, beta: Value) -> Option<Score> {
        let scout = self.search_for_parent(depth, alpha, alpha + 1)?;
        if scout.value <= alpha || scout.value >= beta {
            return Some(scout);
        }
        self.search_for_parent(depth, scout.value - 1, beta)
    }
}
