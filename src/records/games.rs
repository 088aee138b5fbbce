//! Files of Connect6 games, in whichever form their text shows.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030};
use memchr::memmem;

use super::record::{Draft, RecordedGame, excerpt};
use super::text::read_text_in;
use super::{c6, sgf, table};
use crate::error::{Error, Result};
use crate::named::named_enum;

named_enum! {
    /// A form in which games can be written.
    pub enum RecordFormat as "format" {
        /// The Smart Game Format.
        Sgf = "sgf",
        /// The Chinese computer-games championship's.
        C6 = "c6",
    }
}

impl RecordFormat {
    /// The contents of a file that holds `game`.
    pub fn write(self, game: &RecordedGame) -> Vec<u8> {
        match self {
            Self::Sgf => sgf::write(game),
            Self::C6 => c6::write(game),
        }
    }
}

/// A game of a file.
pub struct Entry {
    /// Its file and its place there, for messages.
    pub place: String,
    /// The game, or what is wrong with it and at which turn.
    pub game: std::result::Result<RecordedGame, String>,
}

/// Every game of a C6, SGF or CSV file, refereed. A file with no record is an error.
pub fn read_games(path: &Path) -> Result<Vec<Entry>> {
    let entries = games_in(path, &read_records(path)?).filter(|entries| !entries.is_empty());
    entries.ok_or_else(|| {
        Error::Input(format!(
            "{} holds no game record: neither C6, nor SGF, nor CSV with a `moves` column",
            path.display()
        ))
    })
}

/// Whether the file can be read, and is in one of the forms of records.
pub fn holds_records(path: &Path) -> bool {
    read_records(path).is_ok_and(|text| Form::of(&text).is_some())
}

/// The text of a file that may hold records.
pub(super) fn read_records(path: &Path) -> Result<String> {
    read_text_in(path, legacy_encoding)
}

/// The games in the `text` of `path`, unless it is in none of the forms.
pub(super) fn games_in(path: &Path, text: &str) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut add = |id: &str, draft: std::result::Result<Draft, String>| {
        let number = (entries.len() + 1).to_string();
        let mut place = format!("{}: game {number}", path.display());
        if !id.is_empty() && id != number {
            place += &format!(" (game_id {})", excerpt(id));
        }
        entries.push(Entry { place, game: draft.and_then(Draft::referee) });
    };
    match Form::of(text)? {
        Form::C6(text) => c6::read(text, |draft| add("", draft)),
        Form::Sgf(text) => sgf::read(text, |draft| add("", draft)),
        Form::Table(text, separator) => table::read(text, separator, add),
    }
    Some(entries)
}

/// A file's form, with its text from the first record on.
enum Form<'a> {
    C6(&'a str),
    Sgf(&'a str),
    Table(&'a str, char),
}

impl<'a> Form<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let mut is_comment = false;
        let bracketed = text.match_indices(['(', '{', '#', '\n']).find_map(|(at, mark)| {
            // A file of positions may have anything in its comments.
            is_comment = mark == "#" || is_comment && mark != "\n";
            let rest = Some(&text[at..]).filter(|_| !is_comment)?;
            (sgf::starts(rest).then_some(Self::Sgf(rest)))
                .or(c6::starts(rest).then_some(Self::C6(rest)))
        });
        bracketed
            .or_else(|| table::find(text).map(|(text, separator)| Self::Table(text, separator)))
    }
}

/// The encoding of records that are not in Unicode.
fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let declared = memmem::find(bytes, b"CA[")
        .and_then(|at| Encoding::for_label(bytes[at + 3..].split(|&byte| byte == b']').next()?));
    let of_c6 = || memmem::find(bytes, b"{[").or(memmem::find(bytes, b"[C6]")).map(|_| GB18030);
    declared.or_else(of_c6).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    })
}
