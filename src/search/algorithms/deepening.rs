//! The root: iterative deepening, one pass over the root's branches, and series of passes with
//! narrow windows.

use crate::search::limits::MAX_DEPTH;
use crate::search::method::{Algorithm, Method, Scheme};
use crate::search::node::{Node, SearchResult};
use crate::search::root::{INFINITE_ROOT_SCORE, root_window, whole_value};
use crate::search::tree::Tree;
use crate::search::value::{Candidate, Score, Value};
use crate::search::worker::Worker;

/// The least depth at which a guess is good enough for an aspiration window.
const ASPIRATION_DEPTH: u8 = 5;
/// After so many narrow windows the whole one is used. Inexact searches might never settle.
const ASPIRATION_PASSES: u32 = 10;

impl<T: Tree> Worker<'_, T> {
    /// Searches the root's `candidates` as deep as the limits allow; `None` only if stopped first.
    pub fn deepen(&mut self, mut candidates: Vec<Candidate>) -> Option<SearchResult> {
        let control = &self.shared.control;
        let limits = control.limits;
        let last = limits.depth.unwrap_or(MAX_DEPTH);
        let Method { algorithm, deepening, ordering, .. } = self.shared.method;
        if !ordering {
            self.restore_listed_order(&mut candidates);
        }
        let deepens = (deepening && algorithm.uses_table()) || limits.can_cut_short();
        if !deepens {
            control.arm();
        }
        // A search that may end at any depth needs every depth, and a selective one depends on them all.
        let needs_all = limits.can_cut_short() || self.shared.method.selective;
        let stride = if needs_all { 1 } else { T::DEEPENING_STRIDE };
        let is_searched = |&depth: &u8| depth == 1 || (last - depth).is_multiple_of(stride);
        // Values swing between odd and even depths, so the best guess is two iterations old.
        let mut guesses = [0; 2];
        let mut result: Option<SearchResult> = None;
        let first = if deepens { 1 } else { last };
        for depth in (first..=last).filter(is_searched) {
            let guess = &mut guesses[usize::from(depth % 2)];
            let mut root = Node::new(depth, true, -INFINITE_ROOT_SCORE, INFINITE_ROOT_SCORE);
            self.extensions_left = depth;
            let finished = match algorithm {
                Algorithm::Mtdf => self.mtdf(&mut root, &mut candidates, *guess),
                Algorithm::Pvs if T::ADAPTS && depth >= ASPIRATION_DEPTH && result.is_some() => {
                    self.aspire(&mut root, &mut candidates, *guess)
                }
                _ => self.search_root(&mut root, &candidates),
            };
            if finished.is_none() {
                result = result.map(|last| self.partial_result(last, &root));
                break;
            }
            *guess = root.score.value;
            result = SearchResult::of(&root);
            self.promote(&mut candidates, root.best?);
            if !root.score.is_estimate {
                return result
                    .map(|found| SearchResult { depth: limits.depth.unwrap_or(depth), ..found });
            }
            if self.core.id == 0 {
                control.arm();
                self.check_limits();
                let is_forced = candidates.len() == 1;
                if limits.soft_time.is_some_and(|soft| is_forced || self.core.now() >= soft) {
                    break;
                }
            }
            if control.is_halted() {
                break;
            }
        }
        result
    }

    /// The result when `root` was cut short. If the `last` best branch went first, a selective
    /// search prefers one that has beaten it.
    fn partial_result(&self, last: SearchResult, root: &Node) -> SearchResult {
        let Method { selective, ordering, scheme, .. } = self.shared.method;
        let trusts_part = selective && ordering && scheme != Scheme::Root;
        match SearchResult::of(root) {
            Some(better) if trusts_part && better.branch != last.branch => SearchResult {
                depth: last.depth,
                score: Score::estimate(better.score.value),
                ..better
            },
            _ => last,
        }
    }

    /// One pass over the root's branches.
    fn search_root(&mut self, root: &mut Node, candidates: &[Candidate]) -> Option<()> {
        self.nodes += 1;
        let scheme = self.shared.method.scheme;
        if scheme == Scheme::Root {
            return self.split_root(root, candidates);
        }
        let (&first, others) = candidates.split_first()?;
        self.try_branch(root, first)?;
        match scheme {
            Scheme::Ybw if root.depth > 1 && !root.is_cut() => {
                self.share(root, self.split_point(root, others))
            }
            Scheme::Abdada => self.try_deferring(root, others),
            Scheme::Lazy => self.try_staggered(root, others),
            _ => self.try_each(root, others),
        }
    }

    /// Searches the root with a narrow window around `guess`, and with ever wider ones beside it
    /// until one holds the value.
    fn aspire(
        &mut self,
        root: &mut Node,
        candidates: &mut [Candidate],
        guess: Value,
    ) -> Option<()> {
        let mut width = (self.shape.spread() / 10).max(1);
        let mut least = whole_value(guess) - width + 1;
        let mut most = whole_value(guess) + width - 1;
        for _ in 0..ASPIRATION_PASSES {
            let (alpha, beta) = root_window(least, most);
            let mut pass = Node::new(root.depth, true, alpha, beta);
            if self.search_root(&mut pass, candidates).is_none() {
                // Bounds below the window do not show which branch is better.
                if pass.score.value > alpha {
                    *root = pass;
                }
                return None;
            }
            let value = whole_value(pass.score.value);
            width += (width + 1) / 2;
            if pass.is_cut() {
                self.promote(candidates, pass.best?);
                (least, most) = (value, value + width - 1);
            } else if pass.score.value <= alpha {
                (least, most) = (value - width + 1, value);
            } else {
                *root = pass;
                return Some(());
            }
        }
        self.search_root(root, candidates)
    }

    /// MTD(f) makes null-window searches, starting from `guess`. Each raises the lower bound or drops
    /// the upper one, until the two meet at the value.
    fn mtdf(&mut self, root: &mut Node, candidates: &mut [Candidate], guess: Value) -> Option<()> {
        let mut upper = INFINITE_ROOT_SCORE;
        let mut upper_is_estimate = false;
        let mut beta = guess;
        while root.score.value < upper {
            let mut pass = Node::new(root.depth, true, beta - 1, beta);
            self.search_root(&mut pass, candidates)?;
            if pass.is_cut() {
                root.score = pass.score;
                root.best = pass.best;
                self.promote(candidates, pass.best?);
                beta = pass.score.value + 1;
            } else {
                upper = pass.score.value;
                upper_is_estimate = pass.score.is_estimate;
                beta = upper;
            }
        }
        root.score.is_estimate |= upper_is_estimate;
        Some(())
    }
}
