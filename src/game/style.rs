//! How a searching player values positions.

use std::any::Any;
use std::fmt::{self, Debug, Display};
use std::sync::{Arc, OnceLock};

use super::any_tree::{AnyTree, TreeKeys};
use super::api::Game;
use super::player::{AnyPlayer, NewPlayer};

/// What evaluates in place of a game's weights: a user's function, or a network.
pub trait Evaluation: Send + Sync {
    /// What the evaluation gives for a [`Game`] value.
    fn value(&self, game: &dyn Any) -> i32;

    /// What is searched from `root` in place of the game's `own` tree.
    fn tree(&self, root: &dyn Any, own: &dyn Fn() -> AnyTree, keys: TreeKeys) -> AnyTree;
}

/// The style `neutral` of `G`.
pub fn neutral_style<G: Game>() -> Style {
    Style::new(Style::NEUTRAL, &G::WEIGHTS.iter().map(|&(_, value)| value).collect::<Vec<_>>())
}

/// The styles that `G` declares, and then `neutral`.
pub fn styles_of<G: Game>() -> Vec<Style> {
    let others = G::STYLES.iter().map(|(name, weights)| Style::new(name, weights));
    others.chain([neutral_style::<G>()]).collect()
}

/// A named set of a game's weights, or a user's named evaluation or player.
#[derive(Clone)]
pub struct Style {
    name: &'static str,
    weights: Arc<[i32]>,
    evaluation: Option<Arc<dyn Evaluation>>,
    player: Option<NewPlayer>,
    tables: Arc<OnceLock<Arc<dyn Any + Send + Sync>>>,
}

impl Style {
    /// The style that every game has, and that a player has by default.
    pub const NEUTRAL: &str = "neutral";

    /// The name of a game's strongest style.
    pub const EXPERT: &str = "expert";

    /// A style with a number for each of its game's weights.
    pub fn new(name: &'static str, weights: &[i32]) -> Self {
        Self {
            name,
            weights: weights.into(),
            evaluation: None,
            player: None,
            tables: Arc::default(),
        }
    }

    /// A copy of the style with other weights.
    pub fn with_weights(&self, weights: &[i32]) -> Self {
        Self { weights: weights.into(), tables: Arc::default(), ..self.clone() }
    }

    /// A style that searches as this one does, with another evaluation.
    pub fn with_evaluation(self, name: &'static str, evaluation: Arc<dyn Evaluation>) -> Self {
        Self { name, evaluation: Some(evaluation), ..self }
    }

    /// A style that stands for a whole player, which is told these weights.
    pub fn with_player(self, name: &'static str, player: NewPlayer) -> Self {
        Self { name, player: Some(player), ..self }
    }

    /// The style's name in configs.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The style's numbers, in the order of the game's weights.
    pub fn weights(&self) -> &[i32] {
        &self.weights
    }

    /// Whether a registered function evaluates for the style, and not its weights.
    pub fn has_own_evaluation(&self) -> bool {
        self.evaluation.is_some()
    }

    pub(super) fn evaluation(&self) -> Option<&dyn Evaluation> {
        self.evaluation.as_deref()
    }

    /// What the style's players search from `root`: its evaluation's tree, or else the game's `own`.
    pub(super) fn tree(
        &self,
        root: &dyn Any,
        own: &dyn Fn() -> AnyTree,
        keys: TreeKeys,
    ) -> AnyTree {
        self.evaluation.as_ref().map_or_else(own, |evaluation| evaluation.tree(root, own, keys))
    }

    /// Whether the style stands for a user's whole player, and not for a way to search.
    pub fn is_player(&self) -> bool {
        self.player.is_some()
    }

    /// The user's player that the style stands for, new for one game.
    pub fn new_player(&self) -> Option<AnyPlayer> {
        self.player.as_ref().map(|new| new())
    }

    /// What `build` makes of the weights. It is built once, and all clones share it.
    pub fn tables<T: Any + Send + Sync>(&self, build: impl Fn(&[i32]) -> T) -> Arc<T> {
        let build = || Arc::new(build(&self.weights));
        self.tables.get_or_init(|| build()).clone().downcast().unwrap_or_else(|_| build())
    }
}

impl PartialEq for Style {
    fn eq(&self, other: &Self) -> bool {
        (self.name, &self.weights) == (other.name, &other.weights)
    }
}

impl Eq for Style {}

impl Debug for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.name, self.weights)
    }
}

impl Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
