//! Joins the shards of one run.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::schedule::scheduler;
use super::search_task::{SearchKey, SearchRow};
use super::stored_games::whole_games;
use crate::config::Positions;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::results::{
    ErrorOutput, Folder, LockedFolder, Manifest, Row, Rows, ScalingRow, Shard, SimulatedRow,
    sort_games,
};

/// The most missing shards that a message names.
const SHOWN_SHARDS: usize = 20;

/// Every shard of one run, each once and finished.
pub struct Shards {
    folders: Vec<Folder>,
    scaling: Vec<ScalingRow>,
    simulated: Vec<SimulatedRow>,
    /// The manifest of the whole run.
    pub manifest: Manifest,
}

impl Shards {
    /// Opens and checks the folders at `paths`, naming all that is wrong with them as a set.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut folders: Vec<_> =
            paths.iter().map(|path| Folder::open(path)).collect::<Result<_>>()?;
        let Some(model) = most_usual(&folders) else {
            return Err(Error::Input("name the shards' folders".into()));
        };
        let faults = faults(&folders, model);
        if !faults.is_empty() {
            return Err(Error::Input(format!("cannot merge:\n  {}", faults.join("\n  "))));
        }

        let mut manifest = Manifest { shard: Shard::WHOLE, merged: true, ..model.manifest.clone() };
        folders.sort_by_key(|folder| folder.manifest.shard.index);
        let mut positions = Vec::new();
        for folder in &folders {
            manifest.absorb(&folder.manifest);
            check_games(folder)?;
            positions.push(scaling_by_position(folder)?);
        }
        let scaling = interleave(positions, &manifest)?;
        let simulated = simulated_rows(&folders, &scaling)?;
        Ok(Self { folders, scaling, simulated, manifest })
    }

    /// Writes the whole run into the folder, in place of anything of plybench's in it.
    pub fn write(self, locked: &LockedFolder) -> Result<()> {
        locked.clear()?;
        locked.write_manifest(&Manifest { finished: false, ..self.manifest.clone() })?;
        if self.manifest.plan.tournament.is_some() {
            self.join(locked, Folder::turns)?;
            self.join(locked, Folder::games)?;
            sort_games(locked, u64::MAX)?;
            let logs = self.folders.iter().map(|folder| ErrorOutput::read_all(&folder.path));
            locked.write_error_log(logs.collect::<Result<Vec<_>>>()?.into_iter().flatten())?;
        }
        if self.manifest.plan.scaling.is_some() {
            locked.write_rows(self.scaling.into_iter().map(Ok))?;
        }
        if !self.simulated.is_empty() {
            locked.write_rows(self.simulated.into_iter().map(Ok))?;
        }
        locked.write_manifest(&self.manifest)
    }

    /// Opens one file at a time, since there may be more shards than file descriptors.
    fn join<R: Row>(
        &self,
        locked: &LockedFolder,
        rows: fn(&Folder) -> Result<Rows<R>>,
    ) -> Result<()> {
        locked.write_rows(self.folders.iter().map(rows).flat_map(|opened| {
            let (rows, error) = match opened {
                Ok(rows) => (Some(rows), None),
                Err(error) => (None, Some(error)),
            };
            rows.into_iter().flatten().chain(error.map(Err))
        }))
    }
}

/// A folder of the run that most of them belong to, so that messages name those that differ.
fn most_usual(folders: &[Folder]) -> Option<&Folder> {
    let mut runs: Vec<(&Folder, usize)> = Vec::new();
    for folder in folders {
        match runs.iter_mut().find(|(model, _)| difference(model, folder).is_none()) {
            Some((_, count)) => *count += 1,
            None => runs.push((folder, 1)),
        }
    }
    runs.into_iter().rev().max_by_key(|&(_, count)| count).map(|(model, _)| model)
}

fn difference(model: &Folder, folder: &Folder) -> Option<String> {
    let count = model.manifest.shard.count;
    let shard = folder.manifest.shard;
    model.manifest.conflict_with_shard(&folder.manifest).or_else(|| {
        (shard.count != count)
            .then(|| format!("it is shard {shard}, and overlaps a split in {count}"))
    })
}

fn faults(folders: &[Folder], model: &Folder) -> Vec<String> {
    let mut faults = Vec::new();
    let mut holders = HashMap::new();
    for folder in folders {
        let path = folder.path.display();
        let shard = folder.manifest.shard;
        if let Some(cause) = difference(model, folder) {
            let model = model.path.display();
            faults.push(format!("{path} is foreign, from a different run than {model}: {cause}"));
        } else if let Some(other) = holders.insert(shard.index, &folder.path) {
            faults.push(format!("{} and {path} overlap: both are shard {shard}", other.display()));
        } else if !folder.manifest.finished {
            faults.push(format!("{path} (shard {shard}) is unfinished; run its command again"));
        }
    }
    let count = model.manifest.shard.count;
    let missing: Vec<u64> = (1..=count).filter(|index| !holders.contains_key(index)).collect();
    let named = missing.iter().take(SHOWN_SHARDS);
    faults.extend(named.map(|index| format!("shard {index}/{count} is missing")));
    if missing.len() > SHOWN_SHARDS {
        faults.push(format!("and {} more are missing", missing.len() - SHOWN_SHARDS));
    }
    faults
}

fn incomplete(folder: &Folder, what: &str) -> Error {
    let path = folder.path.display();
    let shard = folder.manifest.shard;
    Error::Input(format!("{path} (shard {shard}) is missing {what}; run its command again"))
}

fn check_games(folder: &Folder) -> Result<()> {
    let Some(tournament) = &folder.manifest.plan.tournament else { return Ok(()) };
    let planned = scheduler(tournament, folder.manifest.plan.seed, folder.manifest.shard).total();
    if whole_games(folder)?.torn.is_empty() && folder.games()?.count() as u64 == planned {
        Ok(())
    } else {
        Err(incomplete(folder, "rows of games or turns"))
    }
}

/// A shard's timings, in a list for each position.
fn scaling_by_position(folder: &Folder) -> Result<Vec<Vec<ScalingRow>>> {
    let mut positions: Vec<Vec<ScalingRow>> = Vec::new();
    let mut places = HashMap::new();
    for row in folder.scaling()? {
        let row = row?;
        let place = *places.entry((row.game, row.position.clone())).or_insert(positions.len());
        positions.resize_with(places.len(), Vec::new);
        positions[place].push(row);
    }
    for rows in &positions {
        let expected = searches_of_a_position::<ScalingRow>(folder, rows[0].game)?;
        let distinct: HashSet<_> = rows.iter().map(SearchKey::of).collect();
        if [rows.len(), distinct.len()] != [expected; 2] {
            return Err(incomplete(folder, &format!("timings of `{}`", rows[0].position)));
        }
    }
    Ok(positions)
}

/// How many rows of type `R` each position of `game` has.
fn searches_of_a_position<R: SearchRow>(folder: &Folder, game: GameId) -> Result<usize> {
    let plan = &folder.manifest.plan;
    let Some(scaling) = &plan.scaling else { return Ok(0) };
    let mut count = 0;
    for player in &scaling.players {
        let keys = plan.player_in(player, game)?;
        for search in scaling.searches_of(keys) {
            count +=
                scaling.depths_of(keys, search, game).len() * R::schemes(scaling, search).len();
        }
    }
    Ok(count * R::repeats(scaling) as usize)
}

/// All shards' simulated searches, with the positions in the order of the `timed` ones.
fn simulated_rows(folders: &[Folder], timed: &[ScalingRow]) -> Result<Vec<SimulatedRow>> {
    let mut by_position: HashMap<_, Vec<SimulatedRow>> = HashMap::new();
    for folder in folders {
        for row in folder.simulated()? {
            let row = row?;
            by_position.entry((row.game, row.position.clone())).or_default().push(row);
        }
    }
    let mut all = Vec::new();
    for timings in timed.chunk_by(|a, b| (a.game, &a.position) == (b.game, &b.position)) {
        let ScalingRow { game, position, .. } = &timings[0];
        let rows = by_position.remove(&(*game, position.clone())).unwrap_or_default();
        if rows.len() != searches_of_a_position::<SimulatedRow>(&folders[0], *game)? {
            return Err(Error::Input(format!(
                "the shards are missing simulated searches of `{position}`; run their commands again"
            )));
        }
        all.extend(rows);
    }
    Ok(all)
}

/// The shards took the positions in turn, so this restores their order.
fn interleave(shards: Vec<Vec<Vec<ScalingRow>>>, manifest: &Manifest) -> Result<Vec<ScalingRow>> {
    let numbered = shards.into_iter().flat_map(|positions| positions.into_iter().enumerate());
    let mut positions: Vec<(usize, Vec<ScalingRow>)> = numbered.collect();
    positions.sort_by_key(|&(round, _)| round);

    for (game, source) in manifest.plan.scaling.iter().flat_map(|scaling| &scaling.positions) {
        let found = positions.iter().filter(|(_, rows)| rows[0].game == *game).count();
        if found == 0 || matches!(source, Positions::Seeded(count) if *count != found) {
            return Err(Error::Input(format!(
                "the shards are missing scaling positions of {game}; run their commands again"
            )));
        }
    }
    Ok(positions.into_iter().flat_map(|(_, rows)| rows).collect())
}
