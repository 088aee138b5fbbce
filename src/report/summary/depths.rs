//! How node counts grow with depth.

use super::scaling::{ScalingSummary, SetUp};
use crate::stats::geometric_mean;

/// How the serial search of one player and algorithm grows with depth.
pub struct NodeGrowth<'a> {
    /// The deepest of its set-ups.
    pub set_up: &'a SetUp,
    /// Each depth, with the geometric mean of the nodes over the positions that all depths have.
    pub nodes: Vec<(f64, f64)>,
}

impl ScalingSummary {
    /// One for each player and algorithm that was timed at several depths.
    pub fn growths(&self) -> Vec<NodeGrowth<'_>> {
        self.searchers().filter_map(NodeGrowth::of).collect()
    }
}

impl<'a> NodeGrowth<'a> {
    fn of(set_ups: &'a [SetUp]) -> Option<Self> {
        let serial: Vec<&SetUp> = set_ups.iter().filter(|set_up| set_up.is_serial()).collect();
        let everywhere = |at: &usize| serial.iter().all(|it| it.first_nodes.contains_key(at));
        let point = |set_up: &&SetUp| {
            let positions = set_up.first_nodes.iter().filter(|(at, _)| everywhere(at));
            let nodes = geometric_mean(positions.filter_map(|(_, nodes)| *nodes))?;
            Some((f64::from(set_up.depth?), nodes))
        };
        let nodes: Vec<_> = serial.iter().filter_map(point).collect();
        (nodes.len() > 1).then_some(Self { set_up: serial.last()?, nodes })
    }

    /// The factor by which one more turn of depth multiplies the nodes, by least squares.
    pub fn branching_factor(&self) -> f64 {
        let middle = self.nodes.iter().map(|point| point.0).sum::<f64>() / self.nodes.len() as f64;
        let rise: f64 = self.nodes.iter().map(|(depth, nodes)| (depth - middle) * nodes.ln()).sum();
        let run: f64 = self.nodes.iter().map(|(depth, _)| (depth - middle).powi(2)).sum();
        (rise / run).exp()
    }
}
