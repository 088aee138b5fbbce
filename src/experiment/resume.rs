//! How far a tournament has come, going by the rows in its folder.

use super::schedule::Schedule;
use super::scoreboard::Scoreboard;
use super::sequential::Sequential;
use crate::error::{Error, Result};
use crate::results::{Folder, GameRow, Row};

/// The games that need not be played again.
pub struct ResumeState {
    /// By `game_id`: whether the game is on disk with all its turns.
    whole: Vec<bool>,
    /// How many games have a row but not all their turns, as after a power cut.
    pub damaged: usize,
    /// How many turns belong to no game, as after a crash.
    pub strays: usize,
    /// The sequential test after those games.
    pub test: Option<Sequential>,
    /// The standings after those games.
    pub scoreboard: Scoreboard,
}

impl ResumeState {
    /// The state before the first game.
    pub fn start(schedule: &Schedule<'_>) -> Self {
        let test = Sequential::of(schedule.tournament);
        Self { whole: Vec::new(), damaged: 0, strays: 0, test, scoreboard: Scoreboard::default() }
    }

    /// The state in `folder`, whose games must all be in `schedule`, each once.
    pub fn read(folder: &Folder, schedule: &Schedule<'_>) -> Result<Self> {
        let refuse = |row: &GameRow, cause| {
            let file = folder.path.join(GameRow::FILE);
            Error::Input(format!("{}: game {} {cause}", file.display(), row.game_id))
        };
        let mut turns_owed: Vec<Option<i32>> = Vec::new();
        for row in folder.games()? {
            let row = row?;
            if !schedule.has(&row) {
                return Err(refuse(&row, "is not the game that run.toml has in that place"));
            }
            let place = row.game_id as usize;
            turns_owed.resize(turns_owed.len().max(place + 1), None);
            if turns_owed[place].replace(row.turns as i32).is_some() {
                return Err(refuse(&row, "has two rows"));
            }
        }
        let mut strays = 0;
        for row in folder.turns()? {
            match turns_owed.get_mut(row?.game_id as usize) {
                Some(Some(owed)) => *owed = owed.saturating_sub(1),
                _ => strays += 1,
            }
        }

        let mut state = Self {
            whole: turns_owed.iter().map(|&owed| owed == Some(0)).collect(),
            damaged: turns_owed.iter().flatten().filter(|&&owed| owed != 0).count(),
            strays,
            ..Self::start(schedule)
        };
        for row in folder.games()? {
            let row = row?;
            if state.has(row.game_id) {
                state.scoreboard.add(&row);
                if let Some(test) = &mut state.test {
                    test.add(row);
                }
            }
        }
        Ok(state)
    }

    /// Whether the game `game_id` has been played.
    pub fn has(&self, game_id: u64) -> bool {
        self.whole.get(game_id as usize) == Some(&true)
    }

    /// How many games have been played.
    pub fn played(&self) -> u64 {
        self.whole.iter().filter(|&&whole| whole).count() as u64
    }

    /// Whether nothing is left to play.
    pub fn is_final(&self, schedule: &Schedule<'_>) -> bool {
        self.played() == schedule.total()
            || self.test.as_ref().is_some_and(|test| test.last_game().is_some())
    }
}
