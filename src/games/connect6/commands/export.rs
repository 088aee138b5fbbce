//! `plybench export`.

use std::fs;
use std::path::PathBuf;

use crate::console::{print, tell};
use crate::error::{Error, Result};
use crate::game::Side;
use crate::games::connect6::position::{Connect6, NAME};
use crate::games::connect6::records::{Ending, EndingKind, RecordFormat, RecordedGame};
use crate::player::Termination;
use crate::plugin::Run;
use crate::results::{Folder, GameResult, GameRow};

/// Write the Connect6 games of a results folder as records, a file for each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench export results/quick --format sgf --out records")]
pub struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// sgf or c6
    #[arg(long)]
    format: RecordFormat,
    /// The folder for the records; no other record there is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let folder = Folder::open(&self.folder)?;
        if self.out.exists() && !self.out.is_dir() {
            return Err(Error::Input(format!("{} is a file, not a folder", self.out.display())));
        }
        // Every game is checked before the first is written.
        let mut count = 0;
        let mut others = 0;
        for row in folder.games()? {
            match file_of(&row?, self)? {
                Some((path, bytes)) if fs::read(&path).is_ok_and(|old| old != bytes) => {
                    let path = path.display();
                    return Err(Error::Input(format!(
                        "{path} holds another game; choose another --out"
                    )));
                }
                Some(_) => count += 1,
                None => others += 1,
            }
        }
        if count == 0 {
            let folder = self.folder.display();
            return Err(Error::Input(format!(
                "{folder} has no Connect6 game, and no other game has records"
            )));
        }
        fs::create_dir_all(&self.out).map_err(|cause| Error::io("create", &self.out, &cause))?;
        for row in folder.games()?.take(count + others) {
            if let Some((path, bytes)) = file_of(&row?, self)?.filter(|(path, _)| !path.is_file()) {
                fs::write(&path, bytes).map_err(|cause| {
                    let _ = fs::remove_file(&path);
                    Error::io("write", &path, &cause)
                })?;
            }
        }
        if others > 0 {
            tell(&format!(
                "Games that are not Connect6 have no form of record, and are left out: {others}."
            ));
        }
        print(&format!("Records written to {}: {count}\n", self.out.display()))
    }
}

/// The path and contents of a game's record, if it is a game of Connect6.
fn file_of(row: &GameRow, args: &Args) -> Result<Option<(PathBuf, Vec<u8>)>> {
    if row.game.name() != NAME {
        return Ok(None);
    }
    let game = recorded(row).map_err(|cause| {
        Error::Input(format!("{}: game {}: {cause}", args.folder.display(), row.game_id))
    })?;
    // With the zeros, a shell lists the files in the games' order.
    let name = format!("game-{:06}.{}", row.game_id, args.format);
    Ok(Some((args.out.join(name), args.format.write(&game))))
}

/// The game from the empty board: its opening's turns, and then its record.
fn recorded(row: &GameRow) -> std::result::Result<RecordedGame, String> {
    let opening = row.opening.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("start"));
    let mut position = Connect6::empty();
    let mut turns = Vec::new();
    for (number, text) in (1..).zip(opening.chain(row.record.split_whitespace())) {
        let turn = position.read_turn(text).map_err(|rule| format!("turn {number}: {rule}"))?;
        position.place(turn);
        turns.push(turn);
    }
    let winner = match row.result {
        GameResult::First => Some(Side::First),
        GameResult::Second => Some(Side::Second),
        GameResult::Draw | GameResult::None => None,
    };
    let kind = match row.termination {
        Termination::Normal => EndingKind::Board,
        Termination::Resigned
        | Termination::Abandoned
        | Termination::Adjudicated
        | Termination::Disputed => EndingKind::Stated,
        Termination::Time => EndingKind::Time,
        Termination::Illegal | Termination::Crash | Termination::Stalled => EndingKind::Forfeit,
    };
    let players = [row.first.clone(), row.second.clone()];
    Ok(RecordedGame {
        players,
        turns,
        ending: Some(Ending { winner, kind }).filter(|_| row.counts()),
        lone_stone: None,
    })
}
