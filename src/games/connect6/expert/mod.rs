//! The style `expert`: an evaluation and a ranking of points that were learned from self-play.

mod lines;
mod network;
mod selectivity;
mod state;
#[cfg(test)]
mod tests;
pub mod training;
mod tree;
mod turns;

use std::any::Any;
use std::sync::{Arc, LazyLock};

use self::network::Network;
use self::selectivity::{PARAMS, Selectivity};
use self::state::{State, Sums};
use self::tree::ExpertTree;
use super::position::Connect6;
use crate::game::{AnyTree, Evaluation, Style, TreeKeys, neutral_style};
use crate::params::Params;
use crate::player::{Addition, AdditionKind, Code};

/// The style with the built-in weights and the default parameters.
pub fn style() -> Style {
    style_with(Style::EXPERT, built_in)
}

/// What makes the style from a player's `params`.
pub fn addition() -> Addition {
    let make = |params: &Params| Ok(Code::Evaluation(Expert::boxed(built_in, params)));
    Addition::new::<Connect6>(AdditionKind::Evaluation, Style::EXPERT, Params::new(PARAMS), make)
        .built_in()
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
    neutral_style::<Connect6>().with_evaluation(name, Expert::boxed(network, &Params::new(PARAMS)))
}

struct Expert {
    network: Box<dyn Fn() -> &'static Network + Send + Sync>,
    selectivity: Selectivity,
}

impl Expert {
    fn boxed(
        network: impl Fn() -> &'static Network + Send + Sync + 'static,
        params: &Params,
    ) -> Arc<dyn Evaluation> {
        Arc::new(Self { network: Box::new(network), selectivity: Selectivity::new(params) })
    }
}

impl Evaluation for Expert {
    fn value(&self, game: &dyn Any) -> i32 {
        let network = (self.network)();
        let state = State::of(&Connect6::of_any(game).board);
        state.evaluate(network, &Sums::of(network, &state).pooled)
    }

    fn tree(&self, root: &dyn Any, _own: &dyn Fn() -> AnyTree, keys: TreeKeys) -> AnyTree {
        let board = &Connect6::of_any(root).board;
        AnyTree::new(ExpertTree::new((self.network)(), self.selectivity, board, keys))
    }
}
