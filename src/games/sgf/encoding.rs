//! The text of a file of records, in which each game may have its own encoding.

use std::collections::BTreeMap;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;

use crate::error::Result;
use crate::text::{Charset, decode, read_text_with};

/// The text of a file that may hold records. `other_charsets` says where records of another form
/// start, and what is known of their encodings.
pub fn read_records(
    path: &Path,
    other_charsets: fn(&[u8]) -> Vec<(usize, Charset)>,
) -> Result<String> {
    read_text_with(path, |bytes| {
        // Files that were joined may each have their own encoding.
        let mut parts = charsets(bytes);
        parts.extend(other_charsets(bytes));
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

/// Where the games of `bytes` start whose encoding matters, and what is known of each one's.
fn charsets(bytes: &[u8]) -> Vec<(usize, Charset)> {
    let trees = tree_starts(bytes);
    let declared = declarations(bytes, &trees);
    let Some(mut nearest) = declared.values().next().copied() else {
        return trees.first().map(|&start| (start, Charset::Western)).into_iter().collect();
    };
    let mut charsets: Vec<_> =
        declared.iter().map(|(&start, &encoding)| (start, Charset::Declared(encoding))).collect();
    // A game with names and no `CA` came from another file, or shares its neighbour's encoding.
    let ends = trees.iter().skip(1).copied().chain([bytes.len()]);
    for (&start, end) in trees.iter().zip(ends) {
        let has = |property| memmem::find(&bytes[start..end], property).is_some();
        match declared.get(&start) {
            Some(encoding) => nearest = encoding,
            None if has(b"PB[") || has(b"PW[") => {
                charsets.push((start, Charset::UnicodeOr(nearest)));
            }
            None => {}
        }
    }
    charsets
}

/// Where each game or variation starts.
fn tree_starts(bytes: &[u8]) -> Vec<usize> {
    let starts_node = |&at: &usize| bytes[at + 1..].trim_ascii_start().starts_with(b";");
    memchr::memchr_iter(b'(', bytes).filter(starts_node).collect()
}

/// The encoding of each game that has a `CA`, by where the game starts. A byte order mark at the
/// start of the file or just before the game overrides what `CA` says.
fn declarations(bytes: &[u8], trees: &[usize]) -> BTreeMap<usize, &'static Encoding> {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    let mut declared = BTreeMap::new();
    for bracket in memchr::memchr_iter(b'[', bytes) {
        let Some(encoding) = encoding_declared_at(bytes, bracket) else { continue };
        let earlier_trees = &trees[..trees.partition_point(|&start| start < bracket)];
        let start = earlier_trees.last().copied().unwrap_or(0);
        let is_marked = bytes.starts_with(MARK) || bytes[..start].ends_with(MARK);
        declared.entry(start).or_insert(if is_marked { UTF_8 } else { encoding });
    }
    declared
}

/// The encoding that the value at `bracket` names, if it is the value of a `CA`.
fn encoding_declared_at(bytes: &[u8], bracket: usize) -> Option<&'static Encoding> {
    let before = bytes[..bracket].trim_ascii_end();
    let word = before.rsplit(|byte| !byte.is_ascii_alphabetic()).next()?;
    let capitals = word.iter().filter(|byte| byte.is_ascii_uppercase());
    if !word.eq_ignore_ascii_case(b"CA") && !capitals.eq(b"CA") {
        return None;
    }
    let label = bytes[bracket + 1..].split(|byte| b"[]".contains(byte)).next()?;
    // Bytes in which `CA` can be found are not UTF-16, whatever it says.
    Encoding::for_label(label).map(Encoding::output_encoding)
}
