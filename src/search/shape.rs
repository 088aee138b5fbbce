//! What a thread measures of a tree that the search [adapts](super::Tree::ADAPTS) to.

use std::time::Duration;

use super::limits::MAX_DEPTH;
use super::tree::{Preview, WorkTimes};
use super::value::{MAX_EVALUATION, Value};

/// A tree is wide if its nodes have so many branches on average.
const WIDE: f32 = 12.0;
/// A shortcut that succeeds less often than this costs more than it saves.
const LEAST_SHORTCUT_RATE: f32 = 0.08;
/// Such a shortcut is still tried at one node in so many, in case it has become useful.
const SHORTCUT_RETRY: u32 = 16;
/// The game's stated time of a node counts as much as a measurement of so many nodes.
const PRIOR_NODES: f32 = 4_096.0;

/// A mean in which the latest samples count most.
#[derive(Clone, Copy)]
struct Mean {
    value: f32,
    samples: f32,
}

impl Mean {
    /// About so many samples count.
    const MEMORY: f32 = 64.0;

    /// A mean that is `value` until it has a sample.
    const fn assuming(value: f32) -> Self {
        Self { value, samples: 0.0 }
    }

    #[inline]
    fn add(&mut self, sample: f32) {
        if self.samples < Self::MEMORY {
            self.samples += 1.0;
        }
        let weight = 1.0 / self.samples;
        self.value = self.value * (1.0 - weight) + sample * weight;
    }
}

/// Running means of the nodes that one thread has searched.
pub struct Shape {
    width: Mean,
    spread: Mean,
    shortcut_rate: Mean,
    shortcut_chances: u32,
    /// The nodes below one branch, by the depth of the node that has the branch.
    branch_nodes: [Mean; MAX_DEPTH as usize + 1],
    stated_node_nanos: f32,
    node_nanos: f32,
}

impl Shape {
    pub fn new(times: WorkTimes) -> Self {
        // About a quarter of the nodes are inner ones.
        let node_nanos = (times.node + times.inner_node / 4) as f32;
        Self {
            width: Mean::assuming(1.0),
            spread: Mean::assuming(1.0),
            // A first failure must not rule the shortcut out.
            shortcut_rate: Mean { value: 0.25, samples: Mean::MEMORY },
            shortcut_chances: 0,
            // A thread that has yet to finish a branch of some depth is in a large one.
            branch_nodes: [Mean::assuming(1e9); _],
            stated_node_nanos: node_nanos,
            node_nanos,
        }
    }

    /// Notes the `previews` of a node's branches.
    #[inline]
    pub fn note_previews(&mut self, previews: &[Preview]) {
        let mut lowest = Value::MAX;
        let mut highest = Value::MIN;
        for preview in previews {
            lowest = lowest.min(preview.value);
            highest = highest.max(preview.value);
        }
        self.width.add(previews.len() as f32);
        if -MAX_EVALUATION <= lowest && lowest < highest && highest <= MAX_EVALUATION {
            self.spread.add((highest - lowest) as f32);
        }
    }

    /// Whether nodes have many branches, so that even a search of depth 2 is long.
    #[inline]
    pub fn is_wide(&self) -> bool {
        self.width.value >= WIDE
    }

    /// How far the evaluations of a node's best and worst branch usually lie apart, at least 1.
    /// Margins are in this unit, since every game has its own scale.
    #[inline]
    pub fn spread(&self) -> Value {
        (self.spread.value as Value).max(1)
    }

    /// Whether to try [`Tree::shortcut`](super::Tree::shortcut) at this node.
    #[inline]
    pub fn is_shortcut_due(&mut self) -> bool {
        self.shortcut_chances = self.shortcut_chances.wrapping_add(1);
        self.shortcut_rate.value >= LEAST_SHORTCUT_RATE
            || self.shortcut_chances.is_multiple_of(SHORTCUT_RETRY)
    }

    #[inline]
    pub fn note_shortcut(&mut self, succeeded: bool) {
        let rate = &mut self.shortcut_rate.value;
        // The rate never reaches the subnormal numbers, which are slow.
        *rate += (if succeeded { 1.0 } else { 1e-6 } - *rate) / Mean::MEMORY;
    }

    /// Notes the `nodes` below one branch of a node of `depth`.
    #[inline]
    pub fn note_branch(&mut self, depth: u8, nodes: u64) {
        self.branch_nodes[usize::from(depth.min(MAX_DEPTH))].add(nodes as f32);
    }

    /// Notes that the thread has been `busy` for so long with all its `nodes`.
    pub fn note_time(&mut self, busy: Duration, nodes: u64) {
        let nanos = 1e9 * busy.as_secs_f32() + PRIOR_NODES * self.stated_node_nanos;
        self.node_nanos = nanos / (nodes as f32 + PRIOR_NODES);
    }

    /// The time that one branch of a node of `depth` is expected to take.
    #[inline]
    pub fn branch_nanos(&self, depth: u8) -> f32 {
        self.branch_nodes[usize::from(depth.min(MAX_DEPTH))].value * self.node_nanos
    }
}
