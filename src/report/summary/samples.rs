//! The few games that are kept whole, so that the page can replay them.

use std::collections::BTreeMap;

use crate::results::{GameRow, TurnRow};

/// The most games of one kind that are kept.
const MAX_GAMES: usize = 250;
/// The most turns in those games together.
const MAX_TURNS: u64 = 10_000;

/// A game, and what `turns.csv` says about it.
#[derive(Debug, Clone)]
pub struct Sample {
    pub game: GameRow,
    /// By number.
    pub turns: BTreeMap<u32, TurnRow>,
}

/// The first games of the schedule, in whatever order their rows come.
#[derive(Debug, Default)]
pub struct Samples {
    games: BTreeMap<u64, Sample>,
    turns: u64,
    /// The lowest `game_id` that found no room.
    cut: Option<u64>,
}

impl Sample {
    pub fn new(game: GameRow) -> Self {
        Self { game, turns: BTreeMap::new() }
    }

    /// Keeps `row` if it is one of this game's turns.
    pub fn add_turn(&mut self, row: &TurnRow) {
        if row.game_id == self.game.game_id && row.number <= self.game.turns {
            self.turns.insert(row.number, row.clone());
        }
    }
}

impl Samples {
    pub(super) fn add_game(&mut self, row: &GameRow) {
        if self.cut.is_some_and(|cut| row.game_id > cut) {
            return;
        }
        self.turns += turns_in(row);
        self.games.insert(row.game_id, Sample::new(row.clone()));
        while self.games.len() > MAX_GAMES || self.turns > MAX_TURNS {
            let Some((game_id, last)) = self.games.pop_last() else { break };
            self.turns -= turns_in(&last.game);
            self.cut = Some(game_id);
        }
    }

    pub(super) fn add_turn(&mut self, row: &TurnRow) {
        if let Some(sample) = self.games.get_mut(&row.game_id) {
            sample.add_turn(row);
        }
    }

    /// In the order of the schedule.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Sample> {
        self.games.values()
    }
}

fn turns_in(row: &GameRow) -> u64 {
    row.record.split_whitespace().count() as u64
}
