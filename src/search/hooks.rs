//! What an idea adds to the search, in a form that is the same for every game.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::value::{Branch, Candidate, Value};

/// The search at the node that a hook is asked about.
pub trait Explorer {
    /// A copy of the position, as the type that implements `Game`.
    fn position(&self) -> Box<dyn Any>;

    /// The position's evaluation.
    fn evaluate(&self) -> Value;

    /// Searches the position, or what its `branch` leads to, for the side that is to move now.
    /// `None` means that the work was cancelled.
    fn search(
        &mut self,
        branch: Option<Branch>,
        depth: u8,
        alpha: Value,
        beta: Value,
    ) -> Option<Value>;
}

/// How far the search of a node has got when a hook is asked.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    /// The turns left to search.
    pub depth: u8,
    /// The lower end of the window.
    pub alpha: Value,
    /// The upper end of the window.
    pub beta: Value,
    /// How many branches have been searched.
    pub tried: u32,
}

type AtNode<R> = dyn Fn(&mut dyn Explorer, Progress) -> R + Send + Sync;
type AtBranch<R> = dyn Fn(&mut dyn Explorer, Progress, Branch) -> R + Send + Sync;
type AtList = dyn Fn(&mut dyn Explorer, Progress, &mut [Candidate]) + Send + Sync;

/// Hooks of one kind, each with the depths at which it is asked.
pub struct HookList<F: ?Sized>(Vec<(RangeInclusive<u8>, Arc<F>)>);

impl<F: ?Sized> HookList<F> {
    /// Adds a hook after the others.
    pub fn add(&mut self, depths: RangeInclusive<u8>, hook: Arc<F>) {
        self.0.push((depths, hook));
    }

    /// The hooks to ask at a node of `depth`.
    pub(super) fn at(&self, depth: u8) -> impl Iterator<Item = &F> {
        self.0.iter().filter(move |(depths, _)| depths.contains(&depth)).map(|(_, hook)| &**hook)
    }

    pub(super) fn has_any_at(&self, depth: u8) -> bool {
        self.at(depth).next().is_some()
    }
}

impl<F: ?Sized> Default for HookList<F> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<F: ?Sized> Clone for HookList<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// The hooks of a search. The public `Idea` says what each kind does.
#[derive(Clone, Default)]
pub struct Hooks {
    /// Hooks that value a node in place of its search. At depth 0 the node is a leaf.
    pub prune: HookList<AtNode<Option<Value>>>,
    /// Hooks that sort a node's candidates, the first to be searched first.
    pub order: HookList<AtList>,
    /// Hooks that limit how many listed branches are searched.
    pub breadth: HookList<AtNode<usize>>,
    /// Hooks that give a branch a shallower first look.
    pub reduce: HookList<AtBranch<u8>>,
    /// Hooks that search a branch one turn deeper.
    pub extend: HookList<AtBranch<bool>>,
}

impl Hooks {
    /// These hooks, followed by the `later` ones.
    pub(super) fn then(mut self, later: Self) -> Self {
        self.prune.0.extend(later.prune.0);
        self.order.0.extend(later.order.0);
        self.breadth.0.extend(later.breadth.0);
        self.reduce.0.extend(later.reduce.0);
        self.extend.0.extend(later.extend.0);
        self
    }

    /// Whether no hook is set.
    pub fn is_empty(&self) -> bool {
        self.prune.0.is_empty()
            && self.order.0.is_empty()
            && self.breadth.0.is_empty()
            && self.reduce.0.is_empty()
            && self.extend.0.is_empty()
    }

    /// Whether a hook must see the branches of a node of `depth`, or the nodes that they lead to.
    pub(super) fn looks_below(&self, depth: u8) -> bool {
        self.prune.has_any_at(depth - 1)
            || self.order.has_any_at(depth)
            || self.breadth.has_any_at(depth)
            || self.reduce.has_any_at(depth)
            || self.extend.has_any_at(depth)
    }
}
