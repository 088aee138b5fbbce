//! What `expert` leaves out of a selective search. Every number is one of its `params`.

use super::turns::Breadth;
use crate::game::{Idea, SearchNode};
use crate::games::connect6::board::Connect6;
use crate::games::connect6::candidates::MAX_WIDTH;
use crate::params::{Param, Params};
use crate::search::{DECISIVE, Value};

/// The parameters. Their defaults were tuned by self-play.
pub const PARAMS: &[Param] = &[
    Param::integer("spread", 3152, 0..=10_000),
    Param::integer("leaf_spread", 669, 0..=10_000),
    Param::integer("leaf_width", 4, 2..=MAX_WIDTH as i32),
    Param::integer("breadth", 5, 1..=1000),
    Param::integer("breadth_per_depth", 8, 0..=1000),
    Param::integer("reduction", 38, 0..=1000),
    Param::integer("margin_above", 100, 0..=10_000),
    Param::integer("margin_above_per_depth", 164, 0..=10_000),
    Param::integer("margin_below", 450, 0..=10_000),
    Param::integer("margin_below_per_depth", 443, 0..=10_000),
    Param::integer("forced_depth", 3, 0..=10),
    Param::integer("history_weight", 38, 0..=1000),
];

/// A number that grows with a node's depth.
#[derive(Clone, Copy)]
struct ByDepth {
    base: i32,
    per_depth: i32,
}

impl ByDepth {
    fn read(params: &Params, name: &str) -> Self {
        Self { base: params.integer(name), per_depth: params.integer(&format!("{name}_per_depth")) }
    }

    #[inline]
    fn at(self, depth: u8) -> i32 {
        self.base + self.per_depth * i32::from(depth)
    }
}

/// The values of [`PARAMS`].
#[derive(Clone, Copy)]
pub struct Selectivity {
    /// How far a turn's priority may be below the best.
    pub spread: Value,
    /// The turns that are valued just before the horizon.
    pub leaves: Breadth,
    /// How many turns of a node are searched.
    breadth: ByDepth,
    /// The square of a reduction, as a percentage of the depth times the branches tried.
    reduction: u32,
    /// How far above beta an evaluation prunes.
    margin_above: ByDepth,
    /// How far below alpha an evaluation prunes.
    margin_below: ByDepth,
    /// The greatest depth at which a turn of two blocking stones uses none of it.
    pub forced_depth: u8,
    /// The percentage of a turn's history that is added to its priority.
    pub history_weight: i32,
}

impl Selectivity {
    pub fn new(params: &Params) -> Self {
        Self {
            spread: params.integer("spread"),
            leaves: Breadth {
                stones: params.integer("leaf_width") as usize,
                spread: params.integer("leaf_spread"),
            },
            breadth: ByDepth::read(params, "breadth"),
            reduction: params.integer("reduction") as u32,
            margin_above: ByDepth::read(params, "margin_above"),
            margin_below: ByDepth::read(params, "margin_below"),
            forced_depth: params.integer("forced_depth") as u8,
            history_weight: params.integer("history_weight"),
        }
    }

    /// The hooks that skip, prune and reduce.
    pub fn idea(self) -> Idea<Connect6> {
        Idea::new()
            .breadth(2.., move |node| self.breadth.at(node.depth()) as usize)
            .prune(.., move |node| self.evaluation_far_from_window(node))
            .reduce(2.., move |node, _| self.reduction_at(node))
    }

    fn evaluation_far_from_window(&self, node: &SearchNode<Connect6>) -> Option<Value> {
        if node.beta() - node.alpha() > 1 || node.beta().abs() > DECISIVE {
            return None;
        }
        let value = node.evaluate();
        let is_far_above = value >= node.beta() + self.margin_above.at(node.depth());
        let is_far_below = value <= node.alpha() - self.margin_below.at(node.depth());
        (is_far_above || is_far_below).then_some(value)
    }

    fn reduction_at(&self, node: &SearchNode<Connect6>) -> u8 {
        let lateness = u64::from(node.tried()) * u64::from(node.depth() - 1);
        let square = lateness * u64::from(self.reduction) / 100;
        square.isqrt().min(node.depth().into()) as u8
    }
}
