//! Checking that a result holds against every legal reply.

use super::settings::Settings;
use crate::error::Result;
use crate::game::{Position, TreeKeys};
use crate::named::named_enum;
use crate::search::{Limits, Method, PessimisticTree, Root, Searcher, Stop, Task, Value};

/// The nodes that one attempt at a proof may take.
const NODE_BUDGET: u64 = 3_000_000;

const METHOD: Method = Method { hash_mb: 4, ..Method::DEFAULT };

named_enum! {
    /// A result that is certain, for the side to move.
    pub enum Proof as "proof" {
        /// The side to move can force a win.
        Win = "win",
        /// The opponent can force a win.
        Loss = "loss",
        /// Each side can force at least a draw.
        Draw = "draw",
    }
}

impl Proof {
    /// The result of a game that ends with this value.
    pub fn of(value: Value) -> Self {
        match value.signum() {
            1 => Self::Win,
            0 => Self::Draw,
            _ => Self::Loss,
        }
    }
}

/// Whether `claim` can be shown for the branches of `root` within `depth` turns.
pub fn holds(
    claim: Proof,
    position: &dyn Position,
    root: Root,
    settings: &Settings,
    depth: u8,
    stop: &Stop,
) -> Result<bool> {
    // The mover's result if everything unknown goes against the claimant.
    let bound = |claimant_moves: bool| -> Result<Proof> {
        let opponent = if claimant_moves { position.side().other() } else { position.side() };
        let keys = TreeKeys { exhaustive: Some(opponent), ..settings.tree_keys() };
        let tree = position.weighted_tree(&settings.style, keys);
        let limits = Limits { nodes: Some(NODE_BUDGET), ..Limits::depth(depth) };
        let mut searcher = Searcher::new(METHOD, stop.clone())?;
        let task = Task { limits, root, seed: 0 };
        Ok(Proof::of(
            searcher.search(&PessimisticTree::new(tree, claimant_moves), task)?.0.score.value,
        ))
    };
    Ok((claim == Proof::Loss || bound(true)? == claim)
        && (claim == Proof::Win || bound(false)? == claim))
}
