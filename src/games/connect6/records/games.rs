//! Files of Connect6 games, in whichever form their text shows.

use std::path::Path;

use super::record::{ParsedGame, RecordedGame, excerpt};
use super::{c6, sgf, table};
use crate::error::{Error, Result};
use crate::games::sgf::{next_record, starts_c6, starts_record, starts_sgf};

/// A form in which games can be written.
#[derive(Clone, Copy)]
pub enum RecordFormat {
    /// The Smart Game Format.
    Sgf,
    /// The form of the Chinese computer-games championship.
    C6,
}

/// A game of a file.
pub struct GameEntry {
    /// The game's file and its place there, for messages.
    pub place: String,
    /// The game, or what is wrong with it and at which turn.
    pub game: std::result::Result<RecordedGame, String>,
}

/// Every game of a C6, SGF or CSV file, refereed. A file with no record is an error.
pub fn read_games(path: &Path) -> Result<Vec<GameEntry>> {
    let entries = games_in(path, &read_records(path)?);
    if entries.is_empty() {
        return Err(Error::Input(format!(
            "{} holds no game record: neither C6, nor SGF, nor CSV with a `moves` column",
            path.display()
        )));
    }
    Ok(entries)
}

/// The text of a file that may hold records.
pub(super) fn read_records(path: &Path) -> Result<String> {
    crate::games::sgf::read_records(path, c6::charsets)
}

/// Whether `text` is game records, and not positions, which may have anything in their comments.
pub(super) fn has_records(text: &str) -> bool {
    let mut is_comment = false;
    let is_start = |(at, mark)| {
        is_comment = mark == "#" || is_comment && mark != "\n";
        !is_comment && starts_record(&text[at..])
    };
    text.match_indices(['(', '{', '#', '\n']).any(is_start) || table::find(text).is_some()
}

/// The games in the `text` of `path`.
pub(super) fn games_in(path: &Path, mut text: &str) -> Vec<GameEntry> {
    let mut entries = Vec::new();
    let mut add = |id: &str, parsed: std::result::Result<ParsedGame, String>| {
        let number = (entries.len() + 1).to_string();
        let mut place = format!("{}: game {number}", path.display());
        if !id.is_empty() && id != number {
            place += &format!(" (game_id {})", excerpt(id));
        }
        entries.push(GameEntry { place, game: parsed.and_then(ParsedGame::referee) });
    };
    while !text.is_empty() {
        let length = if starts_sgf(text) {
            sgf::read(text, |parsed| add("", parsed))
        } else if starts_c6(text) {
            c6::read(text, |parsed| add("", parsed))
        } else if let Some(table) = table::find(text) {
            table.read(&mut add);
            table.end
        } else {
            let between = &text[..next_record(text)];
            if let Some(stone) = sgf::find_stone(between).or(c6::find_stone(between)) {
                add("", Err(format!("its start is missing before `{}`", excerpt(stone))));
            }
            between.len()
        };
        text = &text[length..];
    }
    entries
}
