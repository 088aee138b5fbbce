//! The opening book of a searching player.

use std::fmt::{self, Debug};
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{GameId, OpeningBook};
use crate::text::read_text_up_to;

/// The largest opening book, in MiB.
const MAX_BOOK_MB: u64 = 64;

/// Where a player's opening turns come from.
#[derive(Clone)]
pub enum Book {
    /// No book.
    Off,
    /// The book that ships with the game.
    BuiltIn,
    /// A user's book, which has no contents until [`Book::load`].
    File(PathBuf, Option<Arc<dyn OpeningBook>>),
}

impl Book {
    /// Reads a user's book of `game` from its file.
    pub fn load(&mut self, game: GameId) -> Result<()> {
        if let Self::File(path, contents) = self
            && let Some(books) = game.books()
        {
            let refuse = |cause| Error::Input(format!("bad book {}: {cause}", path.display()));
            *contents = Some(books.parse(&read_text_up_to(path, MAX_BOOK_MB)?).map_err(refuse)?);
        }
        Ok(())
    }

    /// The book's positions and turns in `game`, unless it is off.
    pub fn contents(&self, game: GameId) -> Option<&dyn OpeningBook> {
        match self {
            Self::Off => None,
            Self::BuiltIn => Some(game.books()?.built_in()),
            Self::File(_, book) => book.as_deref(),
        }
    }
}

impl PartialEq for Book {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one, _), Self::File(other, _)) => one == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Eq for Book {}

impl Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("Off"),
            Self::BuiltIn => f.write_str("BuiltIn"),
            Self::File(path, _) => path.fmt(f),
        }
    }
}
