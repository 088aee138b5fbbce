//! A search tree whose game is chosen at run time.

use super::side::Side;
use crate::error::Result;
use crate::search::{
    BestLeaf, Branch, Candidate, Hooks, SearchCost, SearchResult, Searcher, Task, Tree, Value,
};

/// The keys of a player, other than its style, that shape its tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TreeKeys {
    /// How many points are combined into candidate turns, in a game that has a width.
    pub width: usize,
    /// Whether candidates may be chosen for strength alone.
    pub selective: bool,
    /// The side, if any, whose candidates must include every turn that could help it.
    pub exhaustive: Option<Side>,
}

/// Any game's [`Tree`]. [`AnyTree::search`] dispatches once, and runs the search that was compiled
/// for that game. Used as a tree itself, it dispatches at every call.
pub struct AnyTree(Box<dyn DynTree>);

impl AnyTree {
    /// Hides the type of `tree`.
    pub fn new<T: Tree + 'static>(tree: T) -> Self {
        Self(Box::new(WithUndos { tree, undos: Vec::new() }))
    }

    /// [`Searcher::search`] of this position.
    pub fn search(
        &self,
        searcher: &mut Searcher,
        task: Task,
    ) -> Result<(SearchResult, SearchCost)> {
        self.0.search(searcher, task)
    }
}

impl Clone for AnyTree {
    fn clone(&self) -> Self {
        self.0.to_any_tree()
    }
}

struct WithUndos<T: Tree> {
    tree: T,
    undos: Vec<T::Undo>,
}

/// Declares the methods of [`Tree`] that pass unchanged through the dynamic call.
macro_rules! dynamic_tree {
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) -> $output:ty;)+) => {
        trait DynTree: Send + Sync {
            fn to_any_tree(&self) -> AnyTree;
            fn search(&self, with: &mut Searcher, task: Task) -> Result<(SearchResult, SearchCost)>;
            fn root_bonus(&mut self, branch: Branch) -> Value;
            fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf;
            fn play(&mut self, branch: Branch);
            fn undo(&mut self, branch: Branch);
            $(fn $name(&self $(, $argument: $type)*) -> $output;)+
        }

        impl<T: Tree + 'static> DynTree for WithUndos<T> {
            fn to_any_tree(&self) -> AnyTree {
                AnyTree::new(self.tree.clone())
            }

            fn search(&self, with: &mut Searcher, task: Task) -> Result<(SearchResult, SearchCost)> {
                with.search(&self.tree, task)
            }

            fn root_bonus(&mut self, branch: Branch) -> Value {
                self.tree.root_bonus(branch)
            }

            fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
                self.tree.best_leaf(beta, scratch)
            }

            fn play(&mut self, branch: Branch) {
                self.undos.push(self.tree.play(branch));
            }

            fn undo(&mut self, branch: Branch) {
                self.tree.undo(branch, self.undos.pop().expect("a branch was played"));
            }

            $(fn $name(&self $(, $argument: $type)*) -> $output {
                self.tree.$name($($argument),*)
            })+
        }

        impl Tree for AnyTree {
            type Undo = ();

            const SPLIT_DEPTH: u8 = 3;

            fn root_bonus(&mut self, branch: Branch) -> Value {
                self.0.root_bonus(branch)
            }

            fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
                self.0.best_leaf(beta, scratch)
            }

            fn play(&mut self, branch: Branch) {
                self.0.play(branch);
            }

            fn undo(&mut self, branch: Branch, (): ()) {
                self.0.undo(branch);
            }

            $(fn $name(&self $(, $argument: $type)*) -> $output {
                self.0.$name($($argument),*)
            })+
        }
    };
}

dynamic_tree! {
    fn selective_hooks(&self) -> Hooks;
    fn is_roll(&self) -> bool;
    fn quiescence_depth(&self) -> u8;
    fn noisy_candidates(&self, list: &mut Vec<Candidate>) -> ();
    fn key(&self) -> u64;
    fn key_after(&self, branch: Branch) -> u64;
    fn terminal_value(&self) -> Option<Value>;
    fn evaluate(&self) -> Value;
    fn candidates(&self, list: &mut Vec<Candidate>) -> ();
    fn guess(&self) -> Option<Branch>;
    fn moves_again(&self) -> bool;
    fn history_key(&self, branch: Branch) -> u64;
    fn order_score(&self, candidate: Candidate, history: i32) -> i32;
}
