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
    }
}
