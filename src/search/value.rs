//! Values and branches: the numbers that a search works with.

/// A position's worth to the side to move.
pub type Value = i32;

/// A turn as the search handles it: packed into a number by its game.
pub type Branch = u32;

/// No evaluation is further from zero than this.
pub const MAX_EVALUATION: Value = 20_000;
/// Values beyond this are certain wins or losses, which no root bonus changes.
pub const DECISIVE: Value = 25_000;
/// No value is as far from zero as this.
pub const INFINITE: Value = 32_000;

/// A branch, and how promising it looks. The greater candidate is searched first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate(i64);

impl Candidate {
    /// Pairs `branch` with its `priority`.
    #[inline]
    pub fn new(branch: Branch, priority: i32) -> Self {
        Self(i64::from(priority) << 32 | i64::from(branch))
    }

    /// The candidate's branch.
    #[inline]
    pub fn branch(self) -> Branch {
        self.0 as Branch
    }

    /// How promising the branch looks.
    #[inline]
    pub fn priority(self) -> i32 {
        (self.0 >> 32) as i32
    }
}

/// A value, or a bound on one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Score {
    /// The position's worth to the side to move.
    pub value: Value,
    /// Whether the value rests on an evaluation, so that a deeper search might change it.
    pub is_estimate: bool,
}

impl Score {
    /// A value that no deeper search can change.
    #[inline]
    pub fn certain(value: Value) -> Self {
        Self { value, is_estimate: false }
    }

    /// A value that a deeper search might change.
    #[inline]
    pub fn estimate(value: Value) -> Self {
        Self { value, is_estimate: true }
    }
}

impl std::ops::Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}
