//! Where a selective search leaves minimax's tree: it spends less on the branches that come late.

use super::node::Node;
use super::tree::Tree;
use super::worker::Worker;

/// After this many branches the others get a first look two turns shallower, and after the second
/// number four. Values swing between odd and even depths, so odd steps would mislead.
const REDUCED_AFTER: [u32; 2] = [3, 16];

impl<T: Tree> Worker<'_, T> {
    #[inline]
    fn slights_late_branches(&self) -> bool {
        T::RANKS_WELL && self.shared.method.selective
    }

    /// The depth of the first look at the next branch of `parent`, if that is less than in full.
    #[inline]
    pub fn reduced_depth(&self, parent: &Node) -> Option<u8> {
        if !self.slights_late_branches() {
            return None;
        }
        let depth = parent.depth - 1;
        let steps = REDUCED_AFTER.iter().filter(|&&tried| parent.tried >= tried).count() as u8;
        Some(depth - 2 * steps.min(depth / 2)).filter(|&reduced| reduced < depth)
    }

    /// How many listed branches of `node` to search, unless they all lose.
    #[inline]
    pub fn branch_limit(&self, node: &Node) -> usize {
        if self.slights_late_branches() { 4 + 4 * usize::from(node.depth) } else { usize::MAX }
    }
}
