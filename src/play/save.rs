//! The results folder to which each game is added.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use crate::config::Plan;
use crate::error::{Error, Result};
use crate::report;
use crate::results::{Folder, GameRow, LockedFolder, Manifest, Shard, TurnRow};

/// How often, and how far apart, a folder is tried that another game is being saved in.
const ATTEMPTS: u32 = 50;
const ATTEMPT_GAP: Duration = Duration::from_millis(100);

/// What a folder holds already.
struct Contents {
    manifest: Manifest,
    games: Vec<GameRow>,
    turns: Vec<TurnRow>,
}

/// Refuses, before the first turn, a folder that the game could not be added to.
pub fn check_folder(path: &Path) -> Result<()> {
    if Manifest::is_in(path) {
        read(path)?;
    }
    lock(path).map(drop)
}

/// Adds a game to the folder and redraws its report. Returns the game's number there.
pub fn save(path: &Path, game: GameRow, turns: Vec<TurnRow>) -> Result<u64> {
    let locked = lock(path)?;
    let old = read(path)?;
    let game_id = old.games.iter().map(|game| game.game_id).max().unwrap_or(0) + 1;
    locked.write_manifest(&old.manifest)?;
    // The game's row comes last, so turns without one are from a save that was cut short.
    let old_turns = old.turns.into_iter().filter(|turn| turn.game_id < game_id);
    let turns = turns.into_iter().map(|turn| TurnRow { game_id, ..turn });
    locked.write_rows(old_turns.chain(turns).map(Ok))?;
    locked.write_rows(old.games.into_iter().chain([GameRow { game_id, ..game }]).map(Ok))?;
    report::write(path).map(|()| game_id)
}

fn lock(path: &Path) -> Result<LockedFolder> {
    let plan = Plan::unscheduled();
    for _ in 1..ATTEMPTS {
        match LockedFolder::take(path, &plan) {
            Err(_) if Manifest::is_in(path) => sleep(ATTEMPT_GAP),
            outcome => return outcome,
        }
    }
    LockedFolder::take(path, &plan)
}

fn read(path: &Path) -> Result<Contents> {
    let own = Manifest { finished: true, ..Manifest::new(&Plan::unscheduled(), Shard::WHOLE, 1)? };
    if !Manifest::is_in(path) {
        return Ok(Contents { manifest: own, games: Vec::new(), turns: Vec::new() });
    }
    let mut folder = Folder::open(path)?;
    let refuse =
        |what| Err(Error::Input(format!("{} holds {what}; choose another --out", path.display())));
    if folder.manifest.plan.has_experiments() {
        return refuse("the run of a config");
    }
    let games = folder.games()?.collect::<Result<_>>()?;
    let turns: Vec<TurnRow> = folder.turns()?.collect::<Result<_>>()?;
    // A record does not say where a turn came from, or how long it took.
    if !turns.is_empty() && turns.iter().all(|turn| turn.source.is_none() && turn.wall_ms.is_none())
    {
        return refuse("imported games");
    }
    folder.manifest.absorb(&own);
    Ok(Contents { manifest: folder.manifest, games, turns })
}
