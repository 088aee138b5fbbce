//! How likely a branch is to be searched in vain.
//!
//! Any branch in progress may cut its node or raise alpha there, which wastes the work on its
//! siblings. A *risk* is minus the logarithm of the chance that it does not, so risks add up.

/// A risk is 1,024 for each halving of the chance that work is needed.
pub type Risk = i32;

/// How many times as likely a branch is to cut, for each reply that has failed to refute it.
const ODDS_PER_REPLY: f32 = 3.0;
/// The penalty of the smallest split points, whose sharing costs most for their work.
const SMALLEST_PENALTY: Risk = 200;
/// A smaller difference in risk is not worth acting on.
pub const MARGIN: Risk = 60;

/// What a node is expected to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeType {
    /// The node lies on the principal variation, and alpha may rise.
    Pv,
    /// A branch will cut.
    Cut,
    /// No branch will cut.
    All,
    /// Nothing is pruned, as in minimax.
    Unpruned,
}

impl NodeType {
    /// The risk of a branch that has beaten alpha, and is searched again for its value.
    pub const RESEARCH_RISK: Risk = risk_of(10.0);

    /// The odds that a branch cuts or raises alpha, once `earlier` ones have not.
    fn odds(self, earlier: usize) -> f32 {
        let first = match self {
            Self::Pv => 0.7,
            Self::Cut => 1.0,
            Self::All => 0.05,
            Self::Unpruned => 0.0,
        };
        first / (earlier + 1) as f32
    }

    /// The risk of a branch that has just begun, after so many `earlier` ones.
    pub fn branch_risk(self, earlier: usize) -> Risk {
        risk_of(self.odds(earlier))
    }

    /// The risk of a branch that so many `replies` have failed to refute.
    pub fn unrefuted_risk(self, earlier: usize, replies: usize) -> Risk {
        risk_of(self.odds(earlier) * ODDS_PER_REPLY * replies as f32)
    }
}

/// The risk of these `odds`, at least 1. A float's bits are nearly its logarithm, and the same on
/// every machine.
const fn risk_of(odds: f32) -> Risk {
    1 + (((1.0 + odds).to_bits() - 1_f32.to_bits()) >> 13) as Risk
}

/// What is added to the risk of a split point `height` turns above the smallest.
pub fn size_penalty(height: u8) -> Risk {
    SMALLEST_PENALTY >> (2 * height.min(8))
}
