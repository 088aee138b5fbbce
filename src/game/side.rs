//! The two sides, and how a game ends for them.

/// One of the two players. Which of them moves is up to the position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side in the `first` column of the results, which usually moves first.
    First,
    /// The side in the `second` column of the results.
    Second,
}

impl Side {
    /// The opponent.
    ///
    /// ```
    /// # use plybench::Side;
    /// assert_eq!(Side::First.other(), Side::Second);
    /// ```
    #[inline]
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 0 for the first side and 1 for the second.
    ///
    /// ```
    /// # use plybench::Side;
    /// assert_eq!(["x", "o"][Side::Second.index()], "o");
    /// ```
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }
}

/// How a game has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side has won.
    Win(Side),
    /// Neither side has won.
    Draw,
}

impl Outcome {
    /// A win for the side with more of the first and the second side's `points`, or else a draw.
    ///
    /// ```
    /// # use plybench::{Outcome, Side};
    /// assert_eq!(Outcome::by_points([20, 28]), Outcome::Win(Side::Second));
    /// ```
    #[inline]
    pub fn by_points([first, second]: [i32; 2]) -> Self {
        match first.cmp(&second) {
            std::cmp::Ordering::Greater => Self::Win(Side::First),
            std::cmp::Ordering::Less => Self::Win(Side::Second),
            std::cmp::Ordering::Equal => Self::Draw,
        }
    }

    /// 1, 0.5 or 0 for the first side and for the second.
    pub(crate) fn scores(self) -> [f64; 2] {
        match self {
            Self::Win(Side::First) => [1.0, 0.0],
            Self::Win(Side::Second) => [0.0, 1.0],
            Self::Draw => [0.5, 0.5],
        }
    }
}
