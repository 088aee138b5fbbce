//! How long people's games against each AI took.

use std::collections::{BTreeMap, BTreeSet};

use super::ending::GameEnd;
use crate::player::Source;
use crate::report::players::PlayerId;
use crate::results::{GameRow, TurnRow};

/// Who is a person shows only in the turns, so every pairing is tallied until those are read.
#[derive(Debug, Default)]
pub struct HumanGames {
    /// By the first and the second player, and whether the games were cut short.
    totals: BTreeMap<([PlayerId; 2], bool), ThinkingTimes>,
    people: BTreeSet<PlayerId>,
}

/// Some games, and the thinking time of each side in all of them together.
#[derive(Debug, Clone, Copy, Default)]
pub struct ThinkingTimes {
    pub games: u64,
    ms: [f64; 2],
}

impl HumanGames {
    pub(super) fn add_game(&mut self, row: &GameRow, players: [PlayerId; 2]) {
        if row.first_wall_ms.or(row.second_wall_ms).is_some() {
            let cut_short = GameEnd::of(row) != GameEnd::PlayedOut;
            let ms = [row.first_wall_ms, row.second_wall_ms].map(Option::unwrap_or_default);
            self.totals.entry((players, cut_short)).or_default().add(1, ms);
        }
    }

    pub(super) fn add_turn(&mut self, row: &TurnRow, player: PlayerId) {
        if row.source == Some(Source::Human) {
            self.people.insert(player);
        }
    }

    /// By the AI and whether the games were cut short, with the person's time first.
    pub fn by_opponent(&self) -> BTreeMap<(PlayerId, bool), ThinkingTimes> {
        let mut all: BTreeMap<_, ThinkingTimes> = BTreeMap::new();
        for (&(players, cut_short), times) in &self.totals {
            let [person, ai] = match players.map(|player| self.people.contains(&player)) {
                [true, false] => [0, 1],
                [false, true] => [1, 0],
                _ => continue,
            };
            let own = all.entry((players[ai], cut_short)).or_default();
            own.add(times.games, [times.ms[person], times.ms[ai]]);
        }
        all
    }
}

impl ThinkingTimes {
    /// Each side's mean in one game.
    pub fn means(&self) -> [f64; 2] {
        self.ms.map(|ms| ms / self.games as f64)
    }

    /// The mean time of a game, for both sides together.
    pub fn mean(&self) -> f64 {
        self.means().iter().sum()
    }

    fn add(&mut self, games: u64, ms: [f64; 2]) {
        self.games += games;
        self.ms = [self.ms[0] + ms[0], self.ms[1] + ms[1]];
    }
}
