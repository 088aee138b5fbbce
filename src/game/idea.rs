//! What a user can add to the built-in search.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::marker::PhantomData;
use std::ops::{RangeBounds, RangeInclusive};
use std::sync::Arc;

use super::api::Game;
use super::turn::Turn;
use crate::search::{Explorer, Hooks, MAX_DEPTH, Progress};

/// Hooks that are added to the search `pvs`. They inherit its table, parallel schemes, simulated
/// cores, limits and node counting. With no hook, an idea is `pvs` itself.
///
/// A hook is asked only at nodes whose [`SearchNode::depth`] is among its `depths`, and never about
/// a finished game. Only [`Idea::prune`] and [`Idea::leaf`] are asked at a roll. Several threads may
/// ask at once. Keep hooks at depth 3 and above where you can: below that they take the place of
/// quicker code.
///
/// ```
/// use plybench::{Idea, Linja};
///
/// let idea = Idea::<Linja>::new()
///     // Trust an evaluation that is far above the window.
///     .prune(2..=3, |node| (node.evaluate() - 300 >= node.beta()).then_some(node.beta()))
///     // Give late turns a shallower first look.
///     .reduce(4.., |node, _turn| if node.tried() >= 4 { 2 } else { 0 });
/// ```
#[must_use = "an idea does nothing until it is added to an app"]
pub struct Idea<G> {
    hooks: Hooks,
    game: PhantomData<G>,
}

impl<G: Game> Idea<G> {
    /// An idea with no hook.
    pub fn new() -> Self {
        Self { hooks: Hooks::default(), game: PhantomData }
    }

    /// Asks `hook` before a node below the root is searched. A value that it returns is the node's,
    /// and ends its search.
    pub fn prune(
        self,
        depths: impl RangeBounds<u8>,
        hook: impl Fn(&SearchNode<G>) -> Option<i32> + Send + Sync + 'static,
    ) -> Self {
        self.value_at(inner(depths), hook)
    }

    /// Asks `hook` where the depth has run out. A value that it returns takes the place of the
    /// evaluation and of the quiescence search.
    pub fn leaf(
        self,
        hook: impl Fn(&SearchNode<G>) -> Option<i32> + Send + Sync + 'static,
    ) -> Self {
        self.value_at(0..=0, hook)
    }

    fn value_at(
        mut self,
        depths: RangeInclusive<u8>,
        hook: impl Fn(&SearchNode<G>) -> Option<i32> + Send + Sync + 'static,
    ) -> Self {
        self.hooks.prune.add(
            depths,
            Arc::new(move |explorer, progress| hook(&SearchNode::new(explorer, progress))),
        );
        self
    }

    /// Searches first the turns that `hook` ranks highest, at nodes below the root. The built-in
    /// ordering settles ties, and the table's best turn still goes before all others.
    pub fn order(
        mut self,
        depths: impl RangeBounds<u8>,
        hook: impl Fn(&SearchNode<G>, G::Turn) -> i32 + Send + Sync + 'static,
    ) -> Self {
        self.hooks.order.add(
            inner(depths),
            Arc::new(move |explorer, progress, candidates| {
                let node = SearchNode::new(explorer, progress);
                candidates.sort_by_cached_key(|candidate| {
                    Reverse(hook(&node, G::Turn::from_bits(candidate.branch())))
                });
            }),
        );
        self
    }

    /// Searches only as many turns as `hook` says, and at least one, at nodes below the root. The
    /// others are searched if all those lose by force.
    pub fn breadth(
        mut self,
        depths: impl RangeBounds<u8>,
        hook: impl Fn(&SearchNode<G>) -> usize + Send + Sync + 'static,
    ) -> Self {
        self.hooks.breadth.add(
            inner(depths),
            Arc::new(move |explorer, progress| hook(&SearchNode::new(explorer, progress))),
        );
        self
    }

    /// Gives a turn a first look that is as many turns shallower as `hook` says. The turn is
    /// searched in full only if it then beats alpha. The reductions of several hooks add up.
    pub fn reduce(
        mut self,
        depths: impl RangeBounds<u8>,
        hook: impl Fn(&SearchNode<G>, G::Turn) -> u8 + Send + Sync + 'static,
    ) -> Self {
        self.hooks.reduce.add(
            inner(depths),
            Arc::new(move |explorer, progress, branch| {
                hook(&SearchNode::new(explorer, progress), G::Turn::from_bits(branch))
            }),
        );
        self
    }

    /// Searches one turn deeper after a turn for which `hook` is true. Extensions make no line more
    /// than twice as long as the search's depth.
    pub fn extend(
        mut self,
        depths: impl RangeBounds<u8>,
        hook: impl Fn(&SearchNode<G>, G::Turn) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.hooks.extend.add(
            inner(depths),
            Arc::new(move |explorer, progress, branch| {
                hook(&SearchNode::new(explorer, progress), G::Turn::from_bits(branch))
            }),
        );
        self
    }

    pub(crate) fn into_hooks(self) -> Hooks {
        self.hooks
    }
}

impl<G: Game> Default for Idea<G> {
    fn default() -> Self {
        Self::new()
    }
}

/// The `depths` that a node other than a leaf can have.
fn inner(depths: impl RangeBounds<u8>) -> RangeInclusive<u8> {
    let mut included = (1..=MAX_DEPTH).filter(|depth| depths.contains(depth));
    let first = included.next().unwrap_or(u8::MAX);
    first..=included.next_back().unwrap_or(first)
}

/// The node of the search that a hook of an [`Idea`] is asked about.
///
/// Values are for the side to move here, in the units of [`Game::evaluate`]. A value further than
/// 20,000 from zero is a won or lost game, or the end of a window that is still open.
pub struct SearchNode<'a, G> {
    explorer: RefCell<&'a mut dyn Explorer>,
    progress: Progress,
    position: OnceCell<Box<G>>,
}

impl<'a, G: Game> SearchNode<'a, G> {
    fn new(explorer: &'a mut dyn Explorer, progress: Progress) -> Self {
        Self { explorer: RefCell::new(explorer), progress, position: OnceCell::new() }
    }

    /// The node's position. The first call copies it.
    pub fn position(&self) -> &G {
        self.position.get_or_init(|| {
            self.explorer.borrow().position().downcast().expect("an idea is used in its own game")
        })
    }

    /// The turns that are left to search from the node: 0 at a leaf.
    pub fn depth(&self) -> u8 {
        self.progress.depth
    }

    /// The value that the side to move is sure of already. No value up to it matters.
    pub fn alpha(&self) -> i32 {
        self.progress.alpha
    }

    /// The value from which the opponent would avoid the node.
    pub fn beta(&self) -> i32 {
        self.progress.beta
    }

    /// How many of the node's turns have been searched.
    pub fn tried(&self) -> u32 {
        self.progress.tried
    }

    /// What the player's style makes of the position, with no search.
    pub fn evaluate(&self) -> i32 {
        self.explorer.borrow().evaluate()
    }

    /// Searches the node with the same table, threads and hooks, to `depth` but less deep than the
    /// node itself. At a leaf it gives the value that the leaf would have without hooks.
    ///
    /// The result is the value if it lies between `alpha` and `beta`, and otherwise a bound beyond
    /// them. `None` means that the node's search has been called off: return at once, with anything.
    pub fn search(&self, depth: u8, alpha: i32, beta: i32) -> Option<i32> {
        self.explorer.borrow_mut().search(None, depth, alpha, beta)
    }

    /// Searches `depth` turns beyond a legal `turn`, as [`SearchNode::search`] does. The window and
    /// the result are still for the side to move at this node.
    pub fn search_after(&self, turn: G::Turn, depth: u8, alpha: i32, beta: i32) -> Option<i32> {
        self.explorer.borrow_mut().search(Some(turn.to_bits()), depth, alpha, beta)
    }
}
