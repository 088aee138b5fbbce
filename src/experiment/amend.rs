//! Changes the players of a run, and keeps the rows of those who stay as they were.
//!
//! A game's id is its place in the schedule, so the kept games are numbered anew. The folder is
//! then an unfinished run of the new config, which resumes and merges like any other.

use std::collections::{HashMap, HashSet};

use super::learning::carry_memory_copies;
use super::schedule::Schedule;
use super::stored_games::whole_games;
use super::words::list;
use crate::config::{Plan, Player};
use crate::error::Result;
use crate::game::GameId;
use crate::results::{
    Backup, ErrorOutput, Folder, GameRow, LockedFolder, Manifest, ScalingRow, SimulatedRow, TurnRow,
};

/// What becomes of a folder's rows under a config that differs only in its players.
pub struct Amendment<'a> {
    old: Folder,
    new: &'a Manifest,
    /// The players whose rows in a game still hold.
    unchanged: HashMap<GameId, HashSet<&'a str>>,
    /// The kept games' new ids, by their old ones.
    ids: HashMap<u64, u64>,
    discarded_games: u64,
    discarded_searches: usize,
}

impl<'a> Amendment<'a> {
    /// Works out the change from the run in `old` to `new`. It writes nothing.
    pub fn new(old: Folder, new: &'a Manifest) -> Result<Self> {
        let mut unchanged: HashMap<_, HashSet<_>> = HashMap::new();
        for Player { name, settings } in &new.plan.players {
            for &game in settings.keys() {
                if old.manifest.identities.has_same_player(&new.identities, name, game) {
                    unchanged.entry(game).or_default().insert(name.as_str());
                }
            }
        }
        let mut amendment = Self {
            old,
            new,
            unchanged,
            ids: HashMap::new(),
            discarded_games: 0,
            discarded_searches: 0,
        };
        amendment.number_games()?;
        for row in amendment.old.scaling()? {
            amendment.discarded_searches += usize::from(!amendment.keeps_search(&row?));
        }
        Ok(amendment)
    }

    /// Gives each game that is kept its place in the new schedule.
    fn number_games(&mut self) -> Result<()> {
        let Some(tournament) = &self.new.plan.tournament else { return Ok(()) };
        let whole = whole_games(&self.old)?;
        let schedule = Schedule::new(tournament, self.new.shard);
        let id_of = schedule.ids();
        for row in self.old.games()? {
            let row = row?;
            if !whole.has(row.game_id) {
                continue;
            }
            let holds = self.holds(&row.first, row.game) && self.holds(&row.second, row.game);
            match id_of(&row).filter(|_| holds) {
                Some(id) => _ = self.ids.insert(row.game_id, id),
                None => self.discarded_games += 1,
            }
        }
        Ok(())
    }

    /// Who comes, goes and changes, and what that keeps and discards.
    pub fn describe(&self) -> String {
        let searches = match self.discarded_searches {
            0 => String::new(),
            count => format!(" and {count} timed searches"),
        };
        let kept = self.ids.len();
        let discarded = self.discarded_games;
        format!("{}, which keeps {kept} games and discards {discarded}{searches}", self.changes())
    }

    /// Rewrites the folder for the new `plan`, and returns where the run as it was is kept.
    pub fn apply(&self, plan: &Plan, locked: &LockedFolder) -> Result<String> {
        let backup = Backup::make(locked.path())?;
        let old = Folder::open(&backup.path)?;
        let kept_as = backup.kept_as.display().to_string();
        locked.clear_rows()?;
        locked.write_manifest(&self.manifest())?;
        carry_memory_copies(&old, plan, locked)?;
        if self.new.plan.tournament.is_some() {
            let id = |game_id| self.ids.get(&game_id).copied();
            let turn = |row: TurnRow| Some(TurnRow { game_id: id(row.game_id)?, ..row });
            let game = |row: GameRow| Some(GameRow { game_id: id(row.game_id)?, ..row });
            locked.write_rows(old.turns()?.filter_map(|row| row.map(turn).transpose()))?;
            locked.write_rows(old.games()?.filter_map(|row| row.map(game).transpose()))?;
        }
        self.carry_logs(&old, locked)?;
        if self.new.plan.scaling.is_some() {
            let search = |row| Some(row).filter(|row| self.keeps_search(row));
            locked.write_rows(old.scaling()?.filter_map(|row| row.map(search).transpose()))?;
        }
        if self.new.plan.scaling.iter().any(|scaling| !scaling.simulate.is_empty()) {
            let search =
                |row| Some(row).filter(|row: &SimulatedRow| self.keeps_search(&row.as_timing()));
            locked.write_rows(old.simulated()?.filter_map(|row| row.map(search).transpose()))?;
        }
        backup.commit().map(|()| kept_as)
    }

    /// Copies the engines' logs from `old`, with the new ids of the kept games.
    fn carry_logs(&self, old: &Folder, locked: &LockedFolder) -> Result<()> {
        let outputs = ErrorOutput::read_all(&old.path)?.into_iter().filter_map(|output| {
            Some(ErrorOutput { game_id: *self.ids.get(&output.game_id)?, ..output })
        });
        locked.write_error_log(outputs)?;
        locked.copy_exchange_log(&old.path, &|line| self.relabel(line).unwrap_or(line.into()))
    }

    /// A line of `engines.log` with its game's new id, if it is of a game. The lines of discarded
    /// games stay, since the reasons of kept games point to lines by number.
    fn relabel(&self, line: &str) -> Option<String> {
        let (time, rest) = line.split_once(' ')?;
        let (old_id, rest) = rest.strip_prefix("game ")?.split_once(' ')?;
        Some(match self.ids.get(&old_id.parse().ok()?) {
            Some(id) => format!("{time} game {id} {rest}"),
            None => format!("{time} discarded {rest}"),
        })
    }

    fn holds(&self, name: &str, game: GameId) -> bool {
        self.unchanged.get(&game).is_some_and(|names| names.contains(name))
    }

    fn keeps_search(&self, row: &ScalingRow) -> bool {
        let is_timed =
            self.new.plan.scaling.iter().any(|scaling| scaling.players.contains(&row.player));
        is_timed && self.holds(&row.player, row.game)
    }

    /// The names of the players who are added, dropped and changed.
    fn players(&self) -> [Vec<String>; 3] {
        let old = &self.old.manifest.plan.players;
        let new = &self.new.plan.players;
        let mut added = Vec::new();
        let mut changed = Vec::new();
        for player in new {
            if old.iter().all(|other| other.name != player.name) {
                added.push(player.name.clone());
            } else if player.settings.keys().any(|&game| !self.holds(&player.name, game)) {
                changed.push(player.name.clone());
            }
        }
        let dropped = old.iter().filter(|player| new.iter().all(|other| other.name != player.name));
        [added, dropped.map(|player| player.name.clone()).collect(), changed]
    }

    fn changes(&self) -> String {
        let kinds = ["adding", "dropping", "changing"].into_iter().zip(self.players());
        let parts = kinds.filter(|(_, names)| !names.is_empty());
        let parts: Vec<_> = parts.map(|(verb, names)| format!("{verb} {}", list(names))).collect();
        if parts.is_empty() { "rearranging the players".into() } else { parts.join(", ") }
    }

    fn manifest(&self) -> Manifest {
        let mut manifest = Manifest {
            amended: self.new.date.clone(),
            finished: false,
            merged: false,
            identities: self.new.identities.clone(),
            plan: self.new.plan.clone(),
            ..self.old.manifest.clone()
        };
        // Warnings name their player in backticks, and those about the old players no longer hold.
        for name in self.players().concat() {
            manifest.warnings.retain(|warning| !warning.contains(&format!("`{name}`")));
        }
        // Replacing a player after seeing its results can flatter it, so readers are told.
        manifest.warnings.insert(format!("{} {}", Manifest::AMENDED, self.changes()));
        manifest
    }
}
