//! `plybench export`.

use std::fs;
use std::path::PathBuf;

use super::connect6::RecordFormat;
use crate::console::{print, tell};
use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::plugin::Run;
use crate::results::{Folder, GameRow};

named_enum! {
    /// A form in which games can be exported.
    pub enum ExportFormat as "format" {
        /// The Smart Game Format.
        Sgf = "sgf",
        /// The form of the Chinese computer-games championship.
        C6 = "c6",
    }
}

/// Write the games of a results folder as records that other programs read
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench export results/quick --format sgf --out records")]
pub struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// sgf or c6 for Connect6
    #[arg(long)]
    format: ExportFormat,
    /// The folder for the records; no other record there is replaced
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let folder = Folder::open(&self.folder)?;
        let Counts { written, left_out } = self.write_files(&folder)?;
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

impl Args {
    /// Writes a file for each game. Every game is checked before the first is written.
    fn write_files(&self, folder: &Folder) -> Result<Counts> {
        if self.out.exists() && !self.out.is_dir() {
            return Err(Error::Input(format!("{} is a file, not a folder", self.out.display())));
        }
        let mut counts = Counts::default();
        for row in folder.games()? {
            match self.file_of(&row?)? {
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
            if let Some((path, bytes)) = self.file_of(&row?)?.filter(|(path, _)| !path.is_file()) {
                fs::write(&path, bytes).map_err(|cause| {
                    let _ = fs::remove_file(&path);
                    Error::io("write", &path, &cause)
                })?;
            }
        }
        Ok(counts)
    }

    /// The path and contents of a game's record, if the format can hold that game.
    fn file_of(&self, row: &GameRow) -> Result<Option<(PathBuf, Vec<u8>)>> {
        let record = match self.format {
            ExportFormat::Sgf => RecordFormat::Sgf.record_of(row),
            ExportFormat::C6 => RecordFormat::C6.record_of(row),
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
            "{} has no game that `{}` can hold: `sgf` and `c6` are for Connect6",
            self.folder.display(),
            self.format
        )))
    }

    fn error_in(&self, row: &GameRow, cause: &str) -> Error {
        Error::Input(format!("{}: game {}: {cause}", self.folder.display(), row.game_id))
    }
}
