//! The file that holds a solution.
//!
//! It has a header, the tiles, and a directory with each tile's start, end and checksum. Every
//! look-up checks its own tile, so opening the file reads next to nothing and yet no damaged byte
//! is ever used.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use memmap2::Mmap;

use super::arrangements::{Arrangements, Scope, fit_together};
use super::lanes::decode;
use crate::games::linja::rows::{Counts, Rows};
use crate::os::files;

/// The file's first line. Its number must rise with any change to the layout or to the rules.
const HEADER: &[u8] = b"plybench Linja solution, format 1\n";
const ENTRY_BYTES: usize = 12;

/// One strip of movers against one strip of opponents.
pub struct Tile {
    pub mover_strip: usize,
    pub opponent_strip: usize,
    /// The final margin of the side that has just moved, for each pair that fits together.
    pub margins: Vec<u8>,
}

/// The size of the file for these arrangements.
pub fn file_size(arrangements: &Arrangements) -> u64 {
    (HEADER.len() + directory_size(arrangements)) as u64 + arrangements.pair_count()
}

fn directory_size(arrangements: &Arrangements) -> usize {
    arrangements.strip_count().pow(2) * ENTRY_BYTES
}

/// A tile's checksum starts from its number, so that neither a misplaced tile nor zeros can pass.
fn checksum(number: usize, margins: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(number as u32 + 1);
    hasher.update(margins);
    hasher.finalize()
}

/// Writes tiles in any order.
pub struct Writer {
    file: BufWriter<File>,
    strip_count: usize,
    written: u32,
    directory: Vec<[u32; 3]>,
}

impl Writer {
    pub fn create(path: &Path, arrangements: &Arrangements) -> io::Result<Self> {
        let mut file = BufWriter::with_capacity(1 << 20, File::create(path)?);
        file.write_all(HEADER)?;
        let strip_count = arrangements.strip_count();
        let directory = vec![[0; 3]; strip_count.pow(2)];
        Ok(Self { file, strip_count, written: HEADER.len() as u32, directory })
    }

    pub fn write(&mut self, tile: &Tile) -> io::Result<()> {
        let number = tile.mover_strip * self.strip_count + tile.opponent_strip;
        let end = self.written + tile.margins.len() as u32;
        self.directory[number] = [self.written, end, checksum(number, &tile.margins)];
        self.written = end;
        self.file.write_all(&tile.margins)
    }

    pub fn finish(mut self) -> io::Result<()> {
        for number in self.directory.iter().flatten() {
            self.file.write_all(&number.to_le_bytes())?;
        }
        files::sync(&self.file.into_inner()?)
    }
}

/// The file is not as it was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Damaged;

/// An open solution.
pub struct Table {
    scope: Scope,
    arrangements: Arrangements,
    bytes: Mmap,
}

impl Table {
    /// Maps the file, and checks its version and its size.
    pub fn open(path: &Path, scope: Scope) -> io::Result<Result<Self, Damaged>> {
        let file = File::open(path)?;
        let arrangements = Arrangements::new(scope);
        if file.metadata()?.len() != file_size(&arrangements) {
            return Ok(Err(Damaged));
        }
        // SAFETY: plybench never changes a table in place: it renames a new file over the old.
        let bytes = unsafe { Mmap::map(&file) }?;
        Ok(bytes.starts_with(HEADER).then_some(Self { scope, arrangements, bytes }).ok_or(Damaged))
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn position_count(&self) -> u64 {
        self.arrangements.pair_count()
    }

    /// Checks every tile.
    pub fn check(&self) -> Result<(), Damaged> {
        (0..self.arrangements.strip_count().pow(2)).try_for_each(|tile| self.tile(tile).map(drop))
    }

    /// The final margin of the side to move, with best play. The board must be in the scope.
    pub fn value(&self, rows: Rows) -> Result<i32, Damaged> {
        let mover = rows.flipped().own;
        let opponent = rows.own;
        let locate = |counts| self.arrangements.locate(counts).expect("the scope was checked");
        let (mover_strip, movers, mover_lane) = locate(mover);
        let (opponent_strip, opponents, opponent_lane) = locate(opponent);
        let pairs = |mover: Counts, opponents: &[Counts]| {
            opponents.iter().filter(|&&opponent| fit_together(mover, opponent)).count()
        };
        let earlier: usize =
            movers[..mover_lane].iter().map(|&mover| pairs(mover, opponents)).sum();
        let tile = self.tile(mover_strip * self.arrangements.strip_count() + opponent_strip)?;
        let byte = tile.get(earlier + pairs(mover, &opponents[..opponent_lane])).ok_or(Damaged)?;
        Ok(-decode(*byte))
    }

    fn tile(&self, number: usize) -> Result<&[u8], Damaged> {
        let directory = &self.bytes[self.bytes.len() - directory_size(&self.arrangements)..];
        let (entry, _) = directory[number * ENTRY_BYTES..].as_chunks();
        let [start, end, sum] = [0, 1, 2].map(|field| u32::from_le_bytes(entry[field]));
        let margins = self.bytes.get(start as usize..end as usize);
        margins.filter(|margins| checksum(number, margins) == sum).ok_or(Damaged)
    }
}
