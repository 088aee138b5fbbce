//! Opening books: one turn for each position, whichever way the board is turned or mirrored.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::{Arc, LazyLock};

use super::geometry::SYMMETRIES;
use super::position::{Connect6, history_text};
use super::turn::Turn;
use crate::game::{Books, OpeningBook, Position, Side};
use crate::program::own_command;
use crate::search::Branch;

const FORMAT: u32 = 1;
const FORMAT_LINE: &str = "plybench book format";

/// Positions, and the turn to play in each.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Book {
    /// The entries, by [`Position::identity`].
    entries: BTreeMap<u64, Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Entry {
    history: Vec<Turn>,
    /// The hash of the board that `history` leads to.
    hash: u64,
    turn: Turn,
}

/// Reads books of format 1, and has the built-in one.
pub struct BookFormat;

impl Books for BookFormat {
    fn built_in(&self) -> &'static dyn OpeningBook {
        static BOOK: LazyLock<Book> = LazyLock::new(|| {
            Book::parse(include_str!("book.txt")).expect("a test reads the built-in book")
        });
        &*BOOK
    }

    fn parse(&self, text: &str) -> Result<Arc<dyn OpeningBook>, String> {
        Ok(Arc::new(Book::parse(text)?))
    }
}

impl OpeningBook for Book {
    fn turn_for(&self, position: &dyn Position) -> Option<Branch> {
        // A book may come from careless games, and must not miss a win or a block.
        let position = Connect6::of(position);
        let threats = position.board.threats(Side::First) + position.board.threats(Side::Second);
        if threats == 0 { self.turn(position).map(Turn::branch) } else { None }
    }
}

impl Book {
    /// Reads a book's text, or says which line is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut lines = (1..)
            .zip(text.lines())
            .map(|(number, line)| (number, line.split('#').next().unwrap_or(line).trim()))
            .filter(|(_, line)| !line.is_empty());
        let heading = lines.next().map(|(_, line)| line.to_lowercase()).unwrap_or_default();
        let heading = heading.split_whitespace().collect::<Vec<_>>().join(" ");
        match heading.strip_prefix(FORMAT_LINE).and_then(|number| number.trim().parse().ok()) {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(format!(
                    "it has format {other}, and this plybench reads format {FORMAT}"
                ));
            }
            None => {
                let command = own_command("book");
                return Err(format!(
                    "a book starts with `{FORMAT_LINE} {FORMAT}`; `{command}` makes one from records"
                ));
            }
        }
        let mut book = Self::default();
        for (number, line) in lines {
            book.add_line(line).map_err(|cause| format!("line {number}: {cause}"))?;
        }
        Ok(book)
    }

    fn add_line(&mut self, line: &str) -> Result<(), String> {
        let (position, turn) = line
            .split_once(':')
            .ok_or("a line is a position, a colon and a turn, as in `JJ: JIKJ`")?;
        let position = Connect6::read(position)?;
        let turn = position.read_turn(turn)?;
        let outcome = |turn: Turn| position.with_turn(turn).identity();
        if self.turn(&position).is_some_and(|known| outcome(known) != outcome(turn)) {
            return Err(
                "an earlier line has another turn for this position or its mirror image".into()
            );
        }
        self.insert(&position, turn);
        Ok(())
    }

    /// Makes a legal `turn` the one for `position`.
    pub fn insert(&mut self, position: &Connect6, turn: Turn) {
        let entry = Entry { history: position.turns.clone(), hash: position.board.hash(), turn };
        self.entries.insert(position.identity(), entry);
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The turn for `position`, if it or a mirror image is in the book.
    pub fn turn(&self, position: &Connect6) -> Option<Turn> {
        let entry = self.entries.get(&position.identity())?;
        let there = (0..SYMMETRIES).find(|&way| position.board.mirrored_hash(way) == entry.hash)?;
        let images = (0..SYMMETRIES).map(|back| entry.turn.mirrored(back));
        images
            .filter(|turn| turn.stones().all(|point| position.board.is_free(point)))
            .find(|turn| turn.mirrored(there) == entry.turn)
    }
}

impl Display for Book {
    /// The text that [`Book::parse`] reads.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |entry: &Entry| format!("{}: {}", history_text(&entry.history), entry.turn);
        let mut lines: Vec<_> =
            self.entries.values().map(|entry| (entry.history.len(), line(entry))).collect();
        lines.sort_unstable();
        writeln!(f, "{FORMAT_LINE} {FORMAT}")?;
        lines.iter().try_for_each(|(_, line)| writeln!(f, "{line}"))
    }
}
