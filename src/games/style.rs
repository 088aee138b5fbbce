//! The keys of a player that shape its tree.

use crate::named::named_enum;

named_enum! {
    /// How a player values positions.
    pub enum Style as "style" {
        /// Builds from behind.
        Alex = "alex",
        /// Balances front and rear, attack and defence.
        Drake = "drake",
        /// Pushes what is most advanced.
        Kira = "kira",
        /// Has no leaning.
        Neutral = "neutral",
        /// Takes any branch, without searching.
        Random = "random",
        /// Plays from the solution of a game that has one.
        Perfect = "perfect",
    }
}

impl Style {
    /// Whether a player of this style searches, and so has a search's keys.
    pub fn searches(self) -> bool {
        !matches!(self, Self::Random | Self::Perfect)
    }
}
