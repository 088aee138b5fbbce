//! The one place where bytes become text.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result};

/// The largest text file, in MiB after decompression.
const MAX_TEXT_MB: u64 = 256;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// What is known of the encoding of a text.
#[derive(Clone, Copy, PartialEq)]
pub enum Charset {
    /// The text or its format names the encoding, so nothing is guessed.
    Declared(&'static Encoding),
    /// Nothing is declared. Text that is not Unicode is in this encoding.
    UnicodeOr(&'static Encoding),
    /// Nothing is declared. Detection favours Latin-1, the format's default.
    Western,
    /// Nothing is declared, and the encoding is detected.
    Unknown,
}

impl Charset {
    /// The encoding of pipes and terminals.
    pub const UTF_8: Self = Self::Declared(UTF_8);
}

/// The text in `bytes`. A byte order mark overrides any other encoding, and is removed.
pub fn decode(bytes: &[u8], charset: Charset) -> String {
    let encoding = match charset {
        Charset::Declared(encoding) => encoding,
        Charset::UnicodeOr(other) => unicode_form(bytes).unwrap_or(other),
        // chardetng takes what to expect as a country's top-level domain.
        Charset::Western => unicode_form(bytes).unwrap_or_else(|| detect(bytes, Some(b"fr"))),
        Charset::Unknown => unicode_form(bytes).unwrap_or_else(|| detect(bytes, None)),
    };
    encoding.decode(bytes).0.trim_start_matches('\u{feff}').to_owned()
}

/// [`decode`] for UTF-8 or UTF-16 that may not fit in memory.
///
/// Invalid UTF-8 is passed on, so that the caller can name its line.
pub fn decode_stream(bytes: impl Read) -> io::Result<impl Read> {
    let mut bytes = BufReader::new(bytes);
    let encoding = unmarked_utf_16(bytes.fill_buf()?);
    let mut builder = DecodeReaderBytesBuilder::new();
    Ok(builder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(bytes))
}

/// UTF-8 or UTF-16, if `bytes` are evidently in one of them.
fn unicode_form(bytes: &[u8]) -> Option<&'static Encoding> {
    unmarked_utf_16(bytes).or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8))
}

/// UTF-16 with no byte order mark shows itself, because every file starts with ASCII.
fn unmarked_utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

fn detect(bytes: &[u8], country: Option<&[u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(country, Utf8Detection::Deny)
}

/// The text of a file, or of standard input for `-`, with `\n` ending its lines.
///
/// It may be gzipped, and in UTF-8, UTF-16 or Windows-1252, with or without a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_TEXT_MB)
}

/// [`read_text`] with a size limit of its own, in MiB.
pub fn read_text_up_to(path: &Path, limit_mb: u64) -> Result<String> {
    read(path, limit_mb, |bytes| decode(bytes, Charset::UnicodeOr(WINDOWS_1252)))
}

/// [`read_text`] for a kind of file that declares its encoding.
pub fn read_text_with(path: &Path, to_text: impl Fn(&[u8]) -> String) -> Result<String> {
    read(path, MAX_TEXT_MB, to_text)
}

/// Opens a text file of any size, as UTF-8. It may be gzipped, and in UTF-16.
pub fn open_text(path: &Path) -> Result<impl BufRead> {
    let open = || {
        let mut file = BufReader::new(File::open(path)?);
        let is_gzipped = file.fill_buf()?.starts_with(&GZIP_MAGIC);
        let bytes: Box<dyn Read> =
            if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        Ok(BufReader::with_capacity(1 << 16, decode_stream(bytes)?))
    };
    open().map_err(|cause: io::Error| unreadable(path, cause))
}

/// Gives `each` the number and the text of every line of [`open_text`], until it breaks off.
/// What is not Unicode becomes the replacement character.
pub fn visit_lines(
    path: &Path,
    mut each: impl FnMut(usize, &str) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let mut input = open_text(path)?;
    let mut bytes = Vec::new();
    let mut number = 0;
    loop {
        bytes.clear();
        let read = (&mut input).take(MAX_TEXT_MB << 20).read_until(b'\n', &mut bytes);
        if read.map_err(|cause| unreadable(path, cause))? == 0 {
            return Ok(ControlFlow::Continue(()));
        } else if memchr::memchr(0, &bytes).is_some() {
            return Err(unreadable(path, "it is not a text file"));
        }
        let (text, _) = UTF_8.decode_with_bom_removal(&bytes);
        // A carriage return alone ends a line too.
        for line in text.trim_end_matches(['\n', '\r']).split('\r') {
            number += 1;
            if each(number, line)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    }
}

/// The refusal of a file that cannot be read.
pub fn unreadable(path: &Path, cause: impl Display) -> Error {
    Error::Input(format!("cannot read {}: {cause}", path.display()))
}

fn read(path: &Path, limit_mb: u64, to_text: impl Fn(&[u8]) -> String) -> Result<String> {
    let limit = limit_mb << 20;
    let refuse = |cause: String| unreadable(path, cause);
    let too_large = || refuse(format!("it is larger than the limit of {limit_mb} MiB"));
    let bytes = if path == Path::new("-") {
        read_bytes(io::stdin().lock(), limit)
    } else if path.metadata().is_ok_and(|file| file.len() > limit) {
        return Err(too_large());
    } else {
        File::open(path).and_then(|file| read_bytes(BufReader::new(file), limit))
    };
    let bytes = bytes.map_err(|cause| refuse(cause.to_string()))?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }

    let text = to_text(&bytes);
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
