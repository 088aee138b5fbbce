//! Text files as people save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result};

/// The largest text file, in MiB after decompression.
const MAX_TEXT_MB: u64 = 256;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Names the encoding of bytes that are not Unicode.
type Legacy = fn(&[u8]) -> &'static Encoding;

/// The text of a file, or of standard input for `-`, with `\n` ending its lines.
///
/// It may be gzipped, and in UTF-8, UTF-16 or Windows-1252, with or without a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_TEXT_MB)
}

/// [`read_text`] with a size limit of its own, in MiB.
pub fn read_text_up_to(path: &Path, limit_mb: u64) -> Result<String> {
    read(path, limit_mb, |_| WINDOWS_1252)
}

/// [`read_text`] for a kind of file that has other encodings than Windows-1252 besides Unicode.
pub(super) fn read_text_in(path: &Path, legacy: Legacy) -> Result<String> {
    read(path, MAX_TEXT_MB, legacy)
}

fn read(path: &Path, limit_mb: u64, legacy: Legacy) -> Result<String> {
    let limit = limit_mb << 20;
    let refuse = |cause: String| Error::Input(format!("cannot read {}: {cause}", path.display()));
    let too_large = || refuse(format!("it is larger than the limit of {limit_mb} MiB"));
    let bytes = if path == Path::new("-") {
        read_bytes(io::stdin().lock(), limit)
    } else if path.metadata().is_ok_and(|file| file.len() > limit) {
        return Err(too_large());
    } else {
        File::open(path).and_then(|file| read_bytes(BufReader::new(file), limit))
    }
    .map_err(|cause| refuse(cause.to_string()))?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }

    let text = decode(&bytes, legacy);
    if text.contains('\0') {
        return Err(refuse("it is not a text file".into()));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// Reads one byte past `limit` at most, so that an endless or highly compressed input ends.
fn read_bytes(mut input: impl BufRead, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.fill_buf()?.starts_with(&GZIP_MAGIC) {
        MultiGzDecoder::new(input).take(limit + 1).read_to_end(&mut bytes)?;
    } else {
        input.take(limit + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// The text in `bytes`, without its byte order mark.
fn decode(bytes: &[u8], legacy: Legacy) -> String {
    let text = encoding_of(bytes, legacy).decode(bytes).0;
    text.trim_start_matches('\u{feff}').to_owned()
}

fn encoding_of(bytes: &[u8], legacy: Legacy) -> &'static Encoding {
    // Every file that plybench reads starts with ASCII, which has a zero byte in UTF-16.
    match bytes {
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => legacy(bytes),
    }
}
