//! A user's own evaluation of a game that is already registered.

use std::any::Any;
use std::sync::Arc;

use super::any_tree::{AnyTree, TreeKeys};
use super::api::Game;
use super::simple_tree::{SimpleTree, TreeRoot};
use super::style::Evaluation;
use super::turn::Turn;
use crate::search::{Branch, Candidate, Hooks, MAX_EVALUATION, Tree, Value};

type Evaluate<G> = Arc<dyn Fn(&G) -> i32 + Send + Sync>;

/// The evaluation that `evaluate` gives.
pub fn evaluation_by<G: Game>(
    evaluate: impl Fn(&G) -> i32 + Send + Sync + 'static,
) -> Arc<dyn Evaluation> {
    Arc::new(Function(Arc::new(evaluate)))
}

struct Function<G>(Evaluate<G>);

impl<G: Game> Evaluation for Function<G> {
    fn value(&self, game: &dyn Any) -> i32 {
        self.0(position_of(game))
    }

    fn tree(&self, root: &dyn Any, own: &dyn Fn() -> AnyTree, _keys: TreeKeys) -> AnyTree {
        let evaluate = self.0.clone();
        match root.downcast_ref::<TreeRoot<G>>() {
            Some(root) => {
                AnyTree::new(SimpleTree::new(root.clone(), move |game: &G| evaluate(game)))
            }
            // The game has a tree of its own.
            None => AnyTree::new(EvaluatedTree {
                tree: own(),
                position: position_of::<G>(root).clone(),
                evaluate,
            }),
        }
    }
}

fn position_of<G: Game>(game: &dyn Any) -> &G {
    game.downcast_ref().expect("a style is used in its own game")
}

/// A tree, with the same position in the form that the evaluation reads.
#[derive(Clone)]
struct EvaluatedTree<G> {
    tree: AnyTree,
    position: G,
    evaluate: Evaluate<G>,
}

impl<G: Game> Tree for EvaluatedTree<G> {
    type Undo = G;

    const SPLIT_DEPTH: u8 = AnyTree::SPLIT_DEPTH;

    fn evaluate(&self) -> Value {
        (self.evaluate)(&self.position).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    fn play(&mut self, branch: Branch) -> G {
        let before = self.position.clone();
        self.position.play(G::Turn::from_bits(branch));
        self.tree.play(branch);
        before
    }

    fn undo(&mut self, branch: Branch, before: G) {
        self.position = before;
        self.tree.undo(branch, ());
    }

    fn root_bonus(&mut self, _branch: Branch) -> Value {
        0
    }

    fn selective_hooks(&self) -> Hooks {
        self.tree.selective_hooks()
    }

    fn position(&self) -> Box<dyn Any> {
        Box::new(self.position.clone())
    }

    fn key(&self) -> u64 {
        self.tree.key()
    }

    fn key_after(&self, branch: Branch) -> u64 {
        self.tree.key_after(branch)
    }

    fn terminal_value(&self) -> Option<Value> {
        self.tree.terminal_value()
    }

    fn candidates(&self, list: &mut Vec<Candidate>) {
        self.tree.candidates(list);
    }

    fn guess(&self) -> Option<Branch> {
        self.tree.guess()
    }

    fn moves_again(&self) -> bool {
        self.tree.moves_again()
    }

    fn history_key(&self, branch: Branch) -> u64 {
        self.tree.history_key(branch)
    }

    fn order_score(&self, candidate: Candidate, history: i32) -> i32 {
        self.tree.order_score(candidate, history)
    }
}
