//! Puts a finished run's games in schedule order, without holding their rows in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};

use super::locked_folder::LockedFolder;
use super::rows::{GameRow, Row, TurnRow};
use crate::error::{Error, Result};
use crate::os::files::{Replacement, read_at};

/// Neighbouring lines that are already in order: a game's row, or a run of its turns.
struct Block {
    start: u64,
    length: u32,
    game_id: u32,
    /// The number of the block's first turn.
    number: u32,
}

/// Sorts `games.csv` and `turns.csv` by game and turn, and drops the games after `last_id`.
/// Both must be as plybench writes them.
pub fn sort_games(locked: &LockedFolder, last_id: u64) -> Result<()> {
    // The games go first: turns without their game are swept up after a crash.
    sort(locked, GameRow::FILE, last_id)?;
    sort(locked, TurnRow::FILE, last_id)
}

fn sort(locked: &LockedFolder, name: &str, last_id: u64) -> Result<()> {
    let path = &locked.path().join(name);
    let failed = |cause| Error::io("read", path, &cause);
    let file = File::open(path).map_err(failed)?;
    let mut blocks = blocks(&file).map_err(failed)?;
    let place = |block: &Block| (block.game_id, block.number);
    let is_wanted = |block: &Block| u64::from(block.game_id) <= last_id;
    if blocks.is_sorted_by_key(place) && blocks.iter().all(is_wanted) {
        return Ok(());
    }

    blocks.retain(is_wanted);
    blocks.sort_unstable_by_key(place);
    let unwritten = |cause| Error::io("write", path, &cause);
    let mut sorted = Replacement::open(path).map_err(unwritten)?;
    let mut bytes = Vec::new();
    for block in blocks {
        bytes.resize(block.length as usize, 0);
        read_at(&file, &mut bytes, block.start).map_err(failed)?;
        sorted.write_all(&bytes).map_err(unwritten)?;
    }
    drop(file);
    locked.watch().change(path, || sorted.commit().map_err(unwritten))
}

/// The header counts as game 0, which keeps it on top.
fn blocks(file: &File) -> io::Result<Vec<Block>> {
    let mut lines = BufReader::with_capacity(1 << 16, file);
    let mut blocks: Vec<Block> = Vec::new();
    let mut line = Vec::new();
    let mut start = 0;
    let mut next_turn = (0, 0);
    while lines.read_until(b'\n', &mut line)? > 0 {
        let mut cells = line.split(|&byte| byte == b',');
        let [game_id, number] = [(); 2].map(|()| cells.next().and_then(whole_number).unwrap_or(0));
        let length = line.len() as u32;
        match blocks.last_mut() {
            Some(block) if (game_id, number) == next_turn => block.length += length,
            _ => blocks.push(Block { start, length, game_id, number }),
        }
        next_turn = (game_id, number.saturating_add(1));
        start += u64::from(length);
        line.clear();
    }
    Ok(blocks)
}

fn whole_number(cell: &[u8]) -> Option<u32> {
    str::from_utf8(cell).ok()?.parse().ok()
}
