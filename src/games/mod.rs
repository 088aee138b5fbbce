//! The games: their rules, notation, evaluations and styles.

mod game;
mod style;

pub use game::{Game, Side};
pub use style::Style;

use crate::named::named_enum;

named_enum! {
    /// A game, chosen at run time.
    pub enum GameKind as "game" {
        /// Linja.
        Linja = "linja",
        /// Connect6.
        Connect6 = "connect6",
    }
}

impl GameKind {
    /// The search depth of a player that sets no limit.
    pub fn default_depth(self) -> u8 {
        match self {
            Self::Linja => 5,
            Self::Connect6 => 3,
        }
    }

    /// Whether the keys `width`, `threats` and `book` apply.
    pub fn has_candidate_keys(self) -> bool {
        self == Self::Connect6
    }
}
