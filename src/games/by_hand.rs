//! What a person at a terminal needs of a game.

use super::{Diagram, Game};

/// A game whose turns can be typed a part at a time.
pub trait ByHand: Game {
    /// The rules and how to type a turn, in lines of under 80 characters.
    const RULES: &'static str;

    /// Reads all that has been `typed` for this turn, or says which rule it breaks.
    fn enter(&self, typed: &str) -> Result<Entered, String>;

    /// What to print beside each row of the diagram, after a heading; nothing if that is no help.
    fn row_notes() -> Vec<String> {
        Vec::new()
    }
}

/// How far a turn has got.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entered {
    /// It is complete and legal, and this is its text.
    Whole(String),
    /// It needs more.
    Partly {
        /// The board with the parts so far.
        diagram: Diagram,
        /// What may come next.
        request: String,
    },
}
