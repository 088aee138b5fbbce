//! Puts a finished run's games in schedule order, without holding their rows in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::claim::{Claim, Replacement};
use super::rows::{GameRow, Row, TurnRow};
use crate::error::{Error, Result};

/// Neighbouring lines of one game.
struct Block {
    start: u64,
    length: u32,
    game_id: u32,
}

/// Sorts `games.csv` and `turns.csv` by `game_id`, and drops the games after `last_id`.
/// Both must be as plybench writes them.
pub fn sort_games(claim: &Claim, last_id: u64) -> Result<()> {
    // The games go first: turns without their game are swept up after a crash.
    sort(&claim.path().join(GameRow::FILE), last_id)?;
    sort(&claim.path().join(TurnRow::FILE), last_id)
}

fn sort(path: &Path, last_id: u64) -> Result<()> {
    let failed = |cause| Error::io("read", path, &cause);
    let file = File::open(path).map_err(failed)?;
    let mut blocks = blocks(&file).map_err(failed)?;
    let is_wanted = |block: &Block| u64::from(block.game_id) <= last_id;
    if blocks.is_sorted_by_key(|block| block.game_id) && blocks.iter().all(is_wanted) {
        return Ok(());
    }

    blocks.retain(is_wanted);
    blocks.sort_unstable_by_key(|block| (block.game_id, block.start));
    let mut sorted = Replacement::of(path)?;
    let mut bytes = Vec::new();
    for block in blocks {
        bytes.resize(block.length as usize, 0);
        file.read_exact_at(&mut bytes, block.start).map_err(failed)?;
        sorted.write(&bytes)?;
    }
    sorted.commit()
}

/// The header counts as game 0, which keeps it on top.
fn blocks(file: &File) -> io::Result<Vec<Block>> {
    let mut lines = BufReader::with_capacity(1 << 16, file);
    let (mut blocks, mut line, mut start) = (Vec::<Block>::new(), Vec::new(), 0);
    while lines.read_until(b'\n', &mut line)? > 0 {
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit());
        let game_id = digits
            .fold(0u32, |id, digit| id.saturating_mul(10).saturating_add(u32::from(digit - b'0')));
        let length = line.len() as u32;
        match blocks.last_mut() {
            Some(block) if block.game_id == game_id => block.length += length,
            _ => blocks.push(Block { start, length, game_id }),
        }
        start += u64::from(length);
        line.clear();
    }
    Ok(blocks)
}
