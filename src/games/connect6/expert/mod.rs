//! The style `expert`: an evaluation and a ranking of points that were learned from self-play.

mod lines;
mod network;
mod state;
#[cfg(test)]
mod tests;
pub mod training;
mod tree;
mod turns;

use std::any::Any;
use std::sync::{Arc, LazyLock};

use self::network::Network;
use self::state::State;
use self::tree::ExpertTree;
use super::position::Connect6;
use crate::game::{AnyTree, Evaluation, Style, TreeKeys, neutral_style};

/// The style with the built-in weights.
pub fn style() -> Style {
    style_with(Style::EXPERT, built_in)
}

/// The built-in network is read at its first use, which most runs never make.
fn built_in() -> &'static Network {
    static NETWORK: LazyLock<Box<Network>> = LazyLock::new(|| {
        Network::read(include_bytes!("weights.bin")).expect("a test reads the built-in weights")
    });
    &NETWORK
}

fn style_with(
    name: &'static str,
    network: impl Fn() -> &'static Network + Send + Sync + 'static,
) -> Style {
    neutral_style::<Connect6>().with_evaluation(name, Arc::new(Expert(Box::new(network))))
}

struct Expert(Box<dyn Fn() -> &'static Network + Send + Sync>);

impl Evaluation for Expert {
    fn value(&self, game: &dyn Any) -> i32 {
        State::of(self.0(), &Connect6::of_any(game).board).evaluate(self.0())
    }

    fn tree(&self, root: &dyn Any, _own: &dyn Fn() -> AnyTree, keys: TreeKeys) -> AnyTree {
        AnyTree::new(ExpertTree::new(self.0(), &Connect6::of_any(root).board, keys))
    }
}
