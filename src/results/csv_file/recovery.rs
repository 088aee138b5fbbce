//! What a crash or a power cut leaves in a CSV file that plybench was writing.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use super::columns::Columns;
use crate::os::files::read_at;

/// How a file starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileStart {
    /// As this plybench writes it, or with a torn part of that.
    Current,
    /// As an earlier plybench wrote it, without the last columns.
    Earlier,
    /// With zeros, where a power cut lost it.
    Lost,
    /// As another program saved it.
    Edited,
}

impl FileStart {
    /// How `file`, which should have these `columns`, starts.
    pub fn of(file: &File, columns: &Columns) -> io::Result<Self> {
        let header = columns.header();
        let mut start = vec![0; file.metadata()?.len().min(header.len() as u64) as usize];
        read_at(file, &mut start, 0)?;
        let same = start.iter().zip(&header).take_while(|(found, own)| found == own).count();
        let is_earlier = |count| columns.names[..count].join(",").len() == same;
        Ok(match start[same..] {
            [] => Self::Current,
            [b'\n', ..] if (columns.required..columns.names.len()).any(is_earlier) => Self::Earlier,
            // A single zero may be half a character of UTF-16.
            [0] | [0, 0, ..] => Self::Lost,
            _ => Self::Edited,
        })
    }
}

/// The text of a file that plybench wrote, without a torn last line.
///
/// A line with zeros is what remains of one or more lost rows. It is blanked, so that the lines
/// after it keep their numbers.
pub struct IntactLines {
    file: BufReader<File>,
    line: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl IntactLines {
    /// The lines of `file`, with the header of `columns` in place of a lost one.
    pub fn new(file: File, start: FileStart, columns: &Columns) -> Self {
        let first = if start == FileStart::Lost { columns.header() } else { Vec::new() };
        let file = BufReader::with_capacity(1 << 16, file);
        Self { file, line: Cursor::new(first), has_ended: false }
    }
}

impl Read for IntactLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The end is final: a run that is still going would complete the torn line.
        if self.line.fill_buf()?.is_empty() && !self.has_ended {
            self.line.set_position(0);
            let line = self.line.get_mut();
            line.clear();
            self.file.read_until(b'\n', line)?;
            self.has_ended = !line.ends_with(b"\n");
            if self.has_ended {
                line.clear();
            } else if memchr::memchr(0, line).is_some() {
                *line = vec![b'\n'];
            }
        }
        self.line.read(buffer)
    }
}

/// The length of `file` up to the end of its last whole line.
pub fn whole_lines_length(file: &File) -> io::Result<u64> {
    let mut block = [0; 4096];
    let mut end = file.metadata()?.len();
    while end > 0 {
        let start = end.saturating_sub(block.len() as u64);
        let block = &mut block[..(end - start) as usize];
        read_at(file, block, start)?;
        if let Some(last) = memchr::memrchr(b'\n', block) {
            return Ok(start + last as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}
