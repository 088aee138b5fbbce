//! What a search needs of a game.

use std::any::Any;

use super::frontier::Frontier;
use super::hooks::Hooks;
use super::value::{Branch, Candidate, Score, Value};

/// The best of the leaves valued so far.
#[derive(Debug, Clone, Copy)]
pub struct BestLeaf {
    /// The best leaf's score.
    pub score: Score,
    /// How many leaves were valued.
    pub leaves: u64,
    /// How many positions [`Tree::search_depth_2`] built at the cost of an inner node.
    pub played: u64,
    beta: Value,
}

impl BestLeaf {
    /// Starts with no leaf. One that is worth `beta` or more will be good enough.
    #[inline]
    pub fn new(beta: Value) -> Self {
        Self { score: Score::certain(Value::MIN), leaves: 0, played: 0, beta }
    }

    /// [`Tree::best_leaf`] the plain way: list the branches, and play each.
    pub fn by_playing<T: Tree>(tree: &mut T, beta: Value, scratch: &mut Vec<Candidate>) -> Self {
        let mut best = Self::new(beta);
        let start = scratch.len();
        tree.candidates(scratch);
        for candidate in scratch.drain(start..) {
            let undo = tree.play(candidate.branch());
            let leaf = if tree.moves_again() { tree.leaf() } else { -tree.leaf() };
            tree.undo(candidate.branch(), undo);
            if best.is_cut_by(leaf) {
                break;
            }
        }
        best
    }

    /// Takes a leaf into account, and says whether it is good enough to stop at.
    #[inline]
    pub fn is_cut_by(&mut self, leaf: Score) -> bool {
        self.leaves += 1;
        if leaf.value >= self.beta {
            self.score = leaf;
            return true;
        }
        self.score.value = self.score.value.max(leaf.value);
        self.score.is_estimate |= leaf.is_estimate;
        false
    }
}

/// What the position after a branch shows with no search.
#[derive(Debug, Clone, Copy)]
pub struct Preview {
    /// The position's key.
    pub key: u64,
    /// The position's value, for the side that takes the branch.
    pub value: Value,
    /// Whether that side is to move in the position.
    pub moves_again: bool,
}

/// The nanoseconds that a simulated core is charged for a game's work.
#[derive(Debug, Clone, Copy)]
pub struct WorkTimes {
    /// The time of any node, at least 1.
    pub node: u64,
    /// The time added for a node that is not a leaf.
    pub inner_node: u64,
    /// The time of copying a position to or from another core.
    pub copy: u64,
}

/// A position as one player searches it.
///
/// Every answer depends only on the position and the player's keys, never on the path or the depth.
/// That is why all algorithms and thread counts agree. A clone need not be able to take back the
/// branches that led to it.
pub trait Tree: Clone + Send + Sync {
    /// What it takes to take a branch back.
    type Undo: Send + Sync;

    /// The least remaining depth at which a node is worth sharing among threads.
    const SPLIT_DEPTH: u8;

    /// The least remaining depth at which a cut-off says something of other positions.
    const HISTORY_DEPTH: u8 = 2;

    /// The greatest remaining depth at which [`Tree::guess`] is tried. Above it, a wrong guess costs
    /// more than a list does.
    const GUESS_DEPTH: u8 = 2;

    /// The best step between the iterations that lead up to a fixed depth.
    const DEEPENING_STRIDE: u8 = 1;

    /// Whether it pays to look up every branch in the table before any is searched.
    const TRANSPOSES_OFTEN: bool = false;

    /// Whether the search fits itself to the tree as it goes, as it must for a game that it was not
    /// tuned on. It then orders by [`Tree::preview`], narrows the root's window, and shares those
    /// nodes from [`Tree::SPLIT_DEPTH`] that it measures to be large.
    const ADAPTS: bool = false;

    /// What the tree's work costs on simulated cores. The default suits a small board.
    const WORK_TIMES: WorkTimes = WorkTimes { node: 20, inner_node: 100, copy: 300 };

    /// The hooks that the game adds to a selective search.
    fn selective_hooks(&self) -> Hooks {
        Hooks::default()
    }

    /// The turns, 0 or 1, that a search with hooks adds to `depth` on reaching this position. No line
    /// may be extended for ever.
    #[inline]
    fn extension(&self, _depth: u8) -> u8 {
        0
    }

    /// A copy of the position for hooks, as the type that implements `Game`. A tree that no player
    /// searches needs none.
    fn position(&self) -> Box<dyn Any> {
        Box::new(())
    }

    /// Whether chance moves next, in a position that is not terminal. The candidates are then all
    /// its outcomes, each with its weight for a priority, and taking one uses no depth. No value of
    /// a tree with rolls is beyond `DECISIVE`, and the root is no roll.
    #[inline]
    fn is_roll(&self) -> bool {
        false
    }

    /// How many noisy turns a search follows beyond its depth, at most.
    #[inline]
    fn quiescence_depth(&self) -> u8 {
        0
    }

    /// Appends the candidates that are noisy, which may be none. The position is neither terminal
    /// nor a roll.
    #[inline]
    fn noisy_candidates(&self, _list: &mut Vec<Candidate>) {}

    /// A well-mixed hash of the position.
    fn key(&self) -> u64;

    /// The key of the position that `branch` leads to.
    fn key_after(&self, branch: Branch) -> u64;

    /// The value, if the game is over or its result is plain without a search.
    fn terminal_value(&self) -> Option<Value>;

    /// The value at any depth from 2, or a bound on it outside the window, if that is plain without
    /// a search. The position is not terminal.
    #[inline]
    fn shortcut(&self, _alpha: Value, _beta: Value) -> Option<Value> {
        None
    }

    /// The value of a position that is not terminal, within `MAX_EVALUATION`.
    fn evaluate(&self) -> Value;

    /// Appends the branches worth searching: at least one, and none twice. The game is not over.
    fn candidates(&self, list: &mut Vec<Candidate>);

    /// One of the candidates that often cuts, if it can be found much sooner than they are listed.
    /// The position is not terminal.
    #[inline]
    fn guess(&self) -> Option<Branch> {
        None
    }

    /// What the style adds to a branch's value at the root; at most 2,000 either way.
    fn root_bonus(&mut self, branch: Branch) -> Value;

    /// Takes a branch.
    fn play(&mut self, branch: Branch) -> Self::Undo;

    /// Whether the side that took the last branch is also the side to move.
    #[inline]
    fn moves_again(&self) -> bool {
        false
    }

    /// Whether the side to move is also the one at an `ancestor` that is so many `turns` above.
    #[inline]
    fn has_same_mover(&self, _ancestor: &Self, turns: u8) -> bool {
        turns.is_multiple_of(2)
    }

    /// Takes the last branch back.
    fn undo(&mut self, branch: Branch, undo: Self::Undo);

    /// A number that is equal for branches that do the same thing in different positions.
    fn history_key(&self, branch: Branch) -> u64;

    /// The priority of a candidate whose history key has this history, from -1,024 to 1,024.
    #[inline]
    fn order_score(&self, candidate: Candidate, history: i32) -> i32 {
        candidate.priority() + history
    }

    /// Appends a preview of each of the `candidates` in turn, and stops after one that is worth
    /// `enough`. Only a tree that the search [adapts](Tree::ADAPTS) to needs it.
    #[inline]
    fn preview(&self, _candidates: &[Candidate], _enough: Value, _previews: &mut Vec<Preview>) {}

    /// A search of depth 1 that need not list or play its branches.
    /// It may stop at any value of `beta` or more. The position is not terminal.
    fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
        BestLeaf::by_playing(self, beta, scratch)
    }

    /// The best branch at depth 2 and what [`Tree::best_leaf`] gives at depth 1, if the game has a
    /// quicker way than the general search. A value outside the window is a bound.
    #[inline]
    fn search_depth_2(
        &self,
        _alpha: Value,
        _beta: Value,
        _frontier: &mut Frontier,
    ) -> Option<(Branch, BestLeaf)> {
        None
    }

    /// The candidates, the most promising first.
    fn best_first(&self) -> Vec<Candidate> {
        let mut list = Vec::new();
        self.candidates(&mut list);
        list.sort_unstable_by(|left, right| right.cmp(left));
        list
    }

    /// The value with no search.
    #[inline]
    fn leaf(&self) -> Score {
        self.terminal_value().map_or_else(|| Score::estimate(self.evaluate()), Score::certain)
    }
}
