//! `plybench export`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use super::chess::{Chess, write_pgn};
use super::connect6::RecordFormat;
use super::gtp::GtpWriter;
use crate::console::{print, tell};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::named::named_enum;
use crate::os::files::{Replacement, folder_of};
use crate::plugin::Run;
use crate::results::{Folder, GameRow, TurnRow};

named_enum! {
    /// A form in which games can be exported.
    pub enum ExportFormat as "format" {
        /// The Smart Game Format.
        Sgf = "sgf",
        /// The form of the Chinese computer-games championship.
        C6 = "c6",
        /// The Portable Game Notation of chess.
        Pgn = "pgn",
    }
}

/// Write the games of a results folder as records that other programs read
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plybench export results/quick --format sgf --out records\n  \
    plybench export results/match --format pgn --out match.pgn")]
pub struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// pgn for chess; sgf for Connect6 and games over GTP, such as Go; c6 for Connect6
    #[arg(long)]
    format: ExportFormat,
    /// The file for PGN, or else the folder for the records; no other record is replaced
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let folder = Folder::open(&self.folder)?;
        let Counts { written, left_out } = match self.format {
            ExportFormat::Pgn => self.write_pgn_file(&folder)?,
            ExportFormat::Sgf | ExportFormat::C6 => self.write_files(&folder)?,
        };
        if left_out > 0 {
            let format = self.format;
            tell(&format!("Games that `{format}` cannot hold are left out: {left_out}."));
        }
        print(&format!("Records written to {}: {written}\n", self.out.display()))
    }
}

#[derive(Default)]
struct Counts {
    written: usize,
    left_out: usize,
}

/// Reads `turns.csv` in step with `games.csv`, which takes no memory if they are in one order.
struct TurnsByGame<I> {
    rows: I,
    /// The rows that have come before their game, by its `game_id`.
    ahead: HashMap<u64, Vec<TurnRow>>,
}

impl<I: Iterator<Item = Result<TurnRow>>> TurnsByGame<I> {
    /// The rows of `game`, in order.
    fn take(&mut self, game: &GameRow) -> Result<Vec<TurnRow>> {
        let mut turns = self.ahead.remove(&game.game_id).unwrap_or_default();
        while turns.len() < game.turns as usize
            && let Some(turn) = self.rows.next().transpose()?
        {
            match turn.game_id == game.game_id {
                true => turns.push(turn),
                false => self.ahead.entry(turn.game_id).or_default().push(turn),
            }
        }
        turns.sort_by_key(|turn| turn.number);
        Ok(turns)
    }
}

impl Args {
    /// Writes all the chess games to one file. A file that is there may only grow.
    fn write_pgn_file(&self, folder: &Folder) -> Result<Counts> {
        let path = &self.out;
        if path.is_dir() {
            return Err(Error::Input(format!("{} is a folder, not a file", path.display())));
        }
        let cannot_write = |cause: io::Error| Error::io("write", path, &cause);
        let is_other = || {
            Error::Input(format!("{} holds something else; choose another --out", path.display()))
        };
        fs::create_dir_all(folder_of(path)).map_err(cannot_write)?;
        let mut new = Replacement::open(path).map_err(cannot_write)?;
        let mut old: Box<dyn BufRead> = match path.exists() {
            true => Box::new(BufReader::new(File::open(path).map_err(cannot_write)?)),
            false => Box::new(io::empty()),
        };
        let mut turns = TurnsByGame { rows: folder.turns()?, ahead: HashMap::new() };
        let mut counts = Counts::default();
        for row in folder.games()? {
            let row = row?;
            let turns = turns.take(&row)?;
            if row.game.name() != Chess::NAME {
                counts.left_out += 1;
                continue;
            }
            let text = write_pgn(&row, &turns, folder.manifest.date.as_deref());
            let text = text.map_err(|cause| self.error_in(&row, &cause))?;
            let mut before = Vec::new();
            (&mut old).take(text.len() as u64).read_to_end(&mut before).map_err(cannot_write)?;
            if !text.as_bytes().starts_with(&before) {
                return Err(is_other());
            }
            new.write_all(text.as_bytes()).map_err(cannot_write)?;
            counts.written += 1;
        }
        self.check_any(&counts)?;
        if !old.fill_buf().map_err(cannot_write)?.is_empty() {
            return Err(is_other());
        }
        drop(old);
        new.commit().map_err(cannot_write)?;
        Ok(counts)
    }

    /// Writes a file for each game. Every game is checked before the first is written.
    fn write_files(&self, folder: &Folder) -> Result<Counts> {
        if self.out.exists() && !self.out.is_dir() {
            return Err(Error::Input(format!("{} is a file, not a folder", self.out.display())));
        }
        let gtp = GtpWriter::of(folder)?;
        let mut counts = Counts::default();
        for row in folder.games()? {
            match self.file_of(&gtp, &row?)? {
                Some((path, bytes)) if fs::read(&path).is_ok_and(|old| old != bytes) => {
                    let path = path.display();
                    return Err(Error::Input(format!(
                        "{path} holds another game; choose another --out"
                    )));
                }
                Some(_) => counts.written += 1,
                None => counts.left_out += 1,
            }
        }
        self.check_any(&counts)?;
        fs::create_dir_all(&self.out).map_err(|cause| Error::io("create", &self.out, &cause))?;
        for row in folder.games()?.take(counts.written + counts.left_out) {
            if let Some((path, bytes)) =
                self.file_of(&gtp, &row?)?.filter(|(path, _)| !path.is_file())
            {
                fs::write(&path, bytes).map_err(|cause| {
                    let _ = fs::remove_file(&path);
                    Error::io("write", &path, &cause)
                })?;
            }
        }
        Ok(counts)
    }

    /// The path and contents of a game's record, if the format can hold that game.
    fn file_of(&self, gtp: &GtpWriter<'_>, row: &GameRow) -> Result<Option<(PathBuf, Vec<u8>)>> {
        let record = match self.format {
            ExportFormat::Sgf => {
                RecordFormat::Sgf.record_of(row).or_else(|| gtp.record_of(row).map(Ok))
            }
            ExportFormat::C6 => RecordFormat::C6.record_of(row),
            ExportFormat::Pgn => None,
        };
        let record = record.transpose().map_err(|cause| self.error_in(row, &cause))?;
        // With the zeros, a shell lists the files in the games' order.
        let name = format!("game-{:06}.{}", row.game_id, self.format);
        Ok(record.map(|bytes| (self.out.join(name), bytes)))
    }

    fn check_any(&self, counts: &Counts) -> Result<()> {
        if counts.written > 0 {
            return Ok(());
        }
        Err(Error::Input(format!(
            "{} has no game that `{}` can hold: `pgn` is for chess, `sgf` for Connect6 and \
             games over GTP, and `c6` for Connect6",
            self.folder.display(),
            self.format
        )))
    }

    fn error_in(&self, row: &GameRow, cause: &str) -> Error {
        Error::Input(format!("{}: game {}: {cause}", self.folder.display(), row.game_id))
    }
}
