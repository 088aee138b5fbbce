//! Carries what learners know from game to game, in schedule order however many jobs there are.
//!
//! The games of two players of whom one learns form a series, which is played one game at a time.
//! What a game teaches follows from its record, so a resumed run rebuilds the profiles from the
//! memories that it began with and the rows on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::scheduler::ScheduledGame;
use crate::config::{Plan, Tournament};
use crate::error::{Error, Result};
use crate::game::{GameId, Side};
use crate::player::{Learner, Memory, Profile, Settings};
use crate::results::{Folder, GameRow, LockedFolder, Shard, memory_copy};
use crate::search::Stop;

/// The learners of a tournament.
pub struct Learners<'a> {
    plan: &'a Plan,
    /// The keys of each learner in each game.
    settings: BTreeMap<(GameId, &'a str), &'a Settings>,
    /// The memory that a learner begins with, if it has a file for the game.
    memories: BTreeMap<(GameId, &'a str), Memory>,
    /// The iterations after which learners start over.
    period: u64,
    series: BTreeMap<SeriesKey, Series>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SeriesKey {
    game: GameId,
    /// In alphabetical order.
    players: [String; 2],
    /// How often the learners have started over before it.
    period: u64,
}

#[derive(Default)]
struct Series {
    /// What the learners knew after the latest game that this process played.
    profiles: Option<Profiles>,
    /// By `game_id`: games of an earlier process, which are not in `profiles` yet.
    unstudied: BTreeMap<u64, GameRow>,
    /// The game that is being played.
    under_way: Option<u64>,
}

impl<'a> Learners<'a> {
    /// Reads the learners' files, and refuses a shard that could not be played by itself.
    pub fn new(plan: &'a Plan, tournament: &Tournament, shard: Shard) -> Result<Self> {
        let mut settings = BTreeMap::new();
        let mut memories = BTreeMap::new();
        for (name, player) in plan.entrants() {
            let Some((search, learning)) = player.search().zip(player.learning()) else { continue };
            if shard != Shard::WHOLE {
                return Err(Error::Input(format!(
                    "`{name}` has a `difficulty`, which cannot be used with --shard: a learner's \
                     game depends on all its earlier ones against that opponent"
                )));
            }
            settings.insert((learning.game, name), search);
            if let Some(path) = &learning.memory {
                memories.insert((learning.game, name), Memory::read_for_update(path)?);
            }
        }
        let period = tournament.relearn_every.unwrap_or(u64::MAX);
        Ok(Self { plan, settings, memories, period, series: BTreeMap::new() })
    }

    /// Keeps copies of the memories in the folder. Once it `has_games`, the copies are what the run
    /// began with.
    pub fn keep_copies(&mut self, locked: &LockedFolder, has_games: bool) -> Result<()> {
        for (&(game, name), memory) in &mut self.memories {
            let copy = copy_path(locked.path(), self.plan, name, game);
            if !has_games {
                memory.write(&copy)?;
            } else if copy.exists() {
                *memory = Memory::read(&copy)?;
            } else {
                return Err(Error::Input(format!(
                    "{} is missing, so what `{name}` began with is unknown; start over with --fresh",
                    copy.display()
                )));
            }
        }
        Ok(())
    }

    /// Whether `game` can start, since no other game of its series is under way.
    pub fn are_free_for(&self, game: ScheduledGame<'_>) -> bool {
        let key = self.key(game.game, game.players, game.iteration);
        let series = key.and_then(|key| self.series.get(&key));
        series.is_none_or(|series| series.under_way.is_none())
    }

    /// What the learners know as `game` starts. The games of a series must start in schedule order.
    pub fn begin(&mut self, game: ScheduledGame<'_>) -> Option<Knowledge> {
        let key = self.key(game.game, game.players, game.iteration)?;
        let knowledge = self.knowledge_before(&key, game.game_id);
        self.series.entry(key).or_default().under_way = Some(game.game_id);
        Some(knowledge)
    }

    /// Takes what the learners know after the game in `row`.
    pub fn take_back(&mut self, row: &GameRow, profiles: Profiles) {
        if let Some(key) = self.key_of_row(row) {
            self.series.entry(key).or_default().profiles = Some(profiles);
        }
    }

    /// Takes in a game. One that this process did not play is studied when its turn comes.
    pub fn record(&mut self, row: &GameRow) {
        let Some(key) = self.key_of_row(row) else { return };
        let series = self.series.entry(key).or_default();
        if series.under_way.take_if(|game_id| *game_id == row.game_id).is_none() {
            series.unstudied.insert(row.game_id, row.clone());
        }
    }

    /// Forgets all that was recorded, and takes in the games of `folder` instead.
    pub fn start_over_from(&mut self, folder: &Folder) -> Result<()> {
        self.series.clear();
        if !self.memories.is_empty() {
            for row in folder.games()? {
                self.record(&row?);
            }
        }
        Ok(())
    }

    /// Writes what has been learnt into the learners' memories. With a memory there is one period.
    pub fn write_memories(&mut self, stop: &Stop) -> Result<()> {
        let mut learnt: BTreeMap<&PathBuf, Memory> = BTreeMap::new();
        for key in self.series.keys().cloned().collect::<Vec<_>>() {
            let plan = self.plan;
            let file_of = |name: &str| plan.learning(name, key.game)?.memory.as_ref();
            if key.players.iter().all(|name| file_of(name).is_none()) {
                continue;
            }
            let profiles = self.knowledge_before(&key, u64::MAX).brought_up_to_date(stop)?;
            for (learner, profile) in profiles.0 {
                let opponent = &key.players[usize::from(learner == key.players[0])];
                if let Some(file) = file_of(&learner) {
                    learnt.entry(file).or_default().set(key.game, opponent, profile);
                }
            }
        }
        for (file, memory) in learnt {
            // Rows have been written, so even a damaged file is now a failure and not a refusal.
            memory.merge_into(file).map_err(|error| Error::Failure(error.to_string()))?;
        }
        Ok(())
    }

    fn key_of_row(&self, row: &GameRow) -> Option<SeriesKey> {
        self.key(row.game, [&row.first, &row.second], row.iteration)
    }

    /// The series of a game, if one of its players learns.
    fn key(&self, game: GameId, mut players: [&str; 2], iteration: u64) -> Option<SeriesKey> {
        players.iter().find(|&&name| self.settings.contains_key(&(game, name)))?;
        players.sort_unstable();
        let period = (iteration - 1) / self.period;
        Some(SeriesKey { game, players: players.map(String::from), period })
    }

    /// Takes out of a series what its learners know before the game `game_id`.
    fn knowledge_before(&mut self, key: &SeriesKey, game_id: u64) -> Knowledge {
        let series = self.series.entry(key.clone()).or_default();
        let later = series.unstudied.split_off(&game_id);
        let unstudied = std::mem::replace(&mut series.unstudied, later).into_values().collect();

        let mut learners = BTreeMap::new();
        let mut at_start = Profiles::default();
        let [one, other] = &key.players;
        for (name, opponent) in [(one, other), (other, one)] {
            let Some(&settings) = self.settings.get(&(key.game, name)) else { continue };
            let memory = self.memories.get(&(key.game, name));
            let profile = memory.map(|memory| memory.profile(key.game, opponent));
            at_start.0.insert(name.clone(), profile.unwrap_or_default());
            learners.insert(name.clone(), settings.clone());
        }
        Knowledge { learners, profiles: series.profiles.take().unwrap_or(at_start), unstudied }
    }
}

/// What the learners of a series know before one of its games.
pub struct Knowledge {
    learners: BTreeMap<String, Settings>,
    profiles: Profiles,
    /// Games of an earlier process that come between `profiles` and that game. Studying them takes
    /// searches, so it is left to a job.
    unstudied: Vec<GameRow>,
}

impl Knowledge {
    /// The profiles, with all that the unstudied games teach.
    pub fn brought_up_to_date(&self, stop: &Stop) -> Result<Profiles> {
        let mut profiles = self.profiles.clone();
        let learner = |name: &String| match self.learners.get(name) {
            Some(settings) => Learner::of(settings, stop),
            None => Ok(None),
        };
        for row in &self.unstudied {
            let mut learners = [learner(&row.first)?, learner(&row.second)?];
            profiles.study(row, learners.each_mut().map(Option::as_mut))?;
        }
        Ok(profiles)
    }
}

/// By learner: its profile of the other player of a series.
#[derive(Clone, Default)]
pub struct Profiles(BTreeMap<String, Profile>);

impl Profiles {
    pub fn of(&self, learner: &str) -> Option<&Profile> {
        self.0.get(learner)
    }

    /// Adds what a finished game teaches its first and its second player, if they are `learners`.
    pub fn study(&mut self, row: &GameRow, learners: [Option<&mut Learner>; 2]) -> Result<()> {
        let refuse = |cause| Error::Failure(format!("cannot replay game {}: {cause}", row.game_id));
        let opening = row.game.parse(&row.opening).map_err(refuse)?;
        let turns: Vec<String> = row.record.split_whitespace().map(Into::into).collect();
        let sides = [(Side::First, &row.first), (Side::Second, &row.second)];
        for ((side, name), learner) in sides.into_iter().zip(learners) {
            let Some((learner, profile)) = learner.zip(self.0.get_mut(name)) else { continue };
            let lesson = learner.study(&*opening, &turns, side).map_err(|error| match error {
                Error::Failure(cause) => refuse(cause),
                other => other,
            })?;
            profile.learn(&lesson, learner.difficulty);
        }
        Ok(())
    }
}

/// Gives each learner of `plan`, which amends the run in `old`, the memory that it begins with. If it
/// had that file before, the file may have learnt from discarded games, so the old copy is taken.
pub fn carry_memory_copies(old: &Folder, plan: &Plan, locked: &LockedFolder) -> Result<()> {
    let before = &old.manifest.plan;
    for (name, learning) in plan.learners() {
        let Some(file) = &learning.memory else { continue };
        let game = learning.game;
        let old_file = before.settings(name, game).and_then(|keys| keys.text("memory"));
        let is_same_file = old_file.is_some_and(|old_file| old_file == plan.name_of(file));
        let old_copy = copy_path(&old.path, before, name, game);
        let memory = if is_same_file && old_copy.exists() {
            Memory::read(&old_copy)?
        } else {
            Memory::read_for_update(file)?
        };
        memory.write(&copy_path(locked.path(), plan, name, game))?;
    }
    Ok(())
}

fn copy_path<P>(folder: &Path, plan: &Plan<P>, name: &str, game: GameId) -> PathBuf {
    let place = plan.players.iter().take_while(|player| player.name != name).count();
    memory_copy(folder, place + 1, game)
}
