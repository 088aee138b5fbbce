//! Files of Connect6 games, in whichever form their text shows.

use std::path::Path;

use super::record::{
    ParsedGame, RecordedGame, excerpt, next_record, starts_c6, starts_record, starts_sgf,
};
use super::{c6, sgf, table};
use crate::error::{Error, Result};
use crate::text::{Charset, decode, read_text_with};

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
    read_text_with(path, |bytes| {
        // Files that were joined may each have their own encoding.
        let mut parts = sgf::charsets(bytes);
        parts.extend(c6::charsets(bytes));
        parts.sort_by_key(|&(start, _)| start);
        // Neighbours of one kind are decoded together, as a short part may be valid UTF-8 by
        // chance. C6 records stay apart, as nothing shows which of them are in UTF-8.
        parts.dedup_by(|next, part| next.1 == part.1 && !bytes[next.0..].starts_with(b"{"));
        match parts.first_mut() {
            Some((start, _)) => *start = 0,
            None => parts.push((0, Charset::Unknown)),
        }
        let ends = parts.iter().skip(1).map(|&(start, _)| start).chain([bytes.len()]);
        let decoded = |(&(start, charset), end)| decode(&bytes[start..end], charset);
        let text: String = parts.iter().zip(ends).map(decoded).collect();
        // SGF counts `\n\r` as one line break.
        if text.contains('\r') { text.replace("\r\n", "\n").replace("\n\r", "\n") } else { text }
    })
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
