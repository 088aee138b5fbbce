//! The order of the branches in a tree's own search of depth 2.
//!
//! Such nodes are most of a search, so their order must cost very little. Their neighbours are much
//! like them, so it follows the last few results, and no thread shares it.

use super::value::{Branch, Candidate};

const SLOT_BITS: u32 = 10;
/// A branch's score moves a quarter of the way to this at a cut-off, and to its negative otherwise.
const CEILING: i16 = 1 << 10;
/// So many branches are chosen by their scores. If none of them cuts, it is likely that none will.
const CHOSEN: usize = 3;

/// The branches of one node of depth 2, and how such branches have fared lately.
pub struct Frontier {
    scores: [i16; 1 << SLOT_BITS],
    learns: bool,
    listed: Vec<Candidate>,
}

#[inline(always)]
fn slot(history_key: u64) -> usize {
    (history_key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

impl Frontier {
    /// A frontier that keeps branches in their listed order, unless it `learns`.
    pub fn new(learns: bool) -> Self {
        Self { scores: [0; _], learns, listed: Vec::new() }
    }

    /// Begins a node, given its branches with their history keys. Returns how many there are.
    #[inline(always)]
    pub fn list(&mut self, branches: impl Iterator<Item = (Branch, u64)>) -> usize {
        self.listed.clear();
        for (branch, history_key) in branches {
            let priority = i32::from(self.scores[slot(history_key)]) - self.listed.len() as i32;
            self.listed.push(Candidate::new(branch, priority));
        }
        self.listed.len()
    }

    /// The branch to search once so many have been `tried`.
    #[inline(always)]
    pub fn next(&mut self, tried: usize) -> Branch {
        let left = &mut self.listed[tried..];
        if tried < CHOSEN {
            let mut best = (0, left[0]);
            for (index, &candidate) in left.iter().enumerate() {
                if candidate > best.1 {
                    best = (index, candidate);
                }
            }
            left.swap(0, best.0);
        }
        left[0].branch()
    }

    /// Notes whether the branch with this key has cut.
    #[inline(always)]
    pub fn note(&mut self, history_key: u64, has_cut: bool) {
        if self.learns {
            let score = &mut self.scores[slot(history_key)];
            *score += (if has_cut { CEILING } else { -CEILING } - *score) >> 2;
        }
    }
}
