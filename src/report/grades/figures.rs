//! How the turns of a graded tournament compare with perfect play.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use crate::report::players::PlayerId;
use crate::report::tournament::GameEnd;
use crate::results::{GameRow, TurnRow};
use crate::stats::{Estimate, Mean, grouped_mean};

/// The equal parts into which a game's turns are divided.
pub const PHASES: usize = 5;
/// The games whose course is kept.
const SHOWN_GAMES: usize = 6;

/// What grading a turn needs to know about its game.
#[derive(Debug, Clone, Copy)]
pub struct GradingInfo {
    /// A hash of the opening.
    opening: u32,
    /// The length of the game, if it was played out. Otherwise its turns have no phase.
    turns: Option<NonZeroU32>,
}

impl GradingInfo {
    pub fn of(row: &GameRow) -> Self {
        let turns = NonZeroU32::new(row.turns).filter(|_| GameEnd::of(row) == GameEnd::PlayedOut);
        Self { opening: crc32fast::hash(row.opening.as_bytes()), turns }
    }
}

/// One player's graded turns.
#[derive(Debug, Clone, Default)]
pub struct Grades {
    pub turns: u64,
    optimal: u64,
    /// Turns after which a won position was no longer won. Unknown without `exact_value`.
    pub wins_thrown_away: Option<u64>,
    pub by_phase: [Mean; PHASES],
    /// The regret and the turns from each opening, which are not independent of each other.
    by_opening: BTreeMap<u32, [f64; 2]>,
}

impl Grades {
    pub fn add(&mut self, row: &TurnRow, game: GradingInfo) {
        let Some(regret) = row.regret else { return };
        self.turns += 1;
        self.optimal += u64::from(regret == 0.0);
        if let Some(value) = row.exact_value {
            *self.wins_thrown_away.get_or_insert(0) += u64::from(value > 0.0 && regret >= value);
        }
        if let Some(turns) = game.turns {
            let share = (f64::from(row.number) - 0.5) / f64::from(turns.get());
            self.by_phase[((share * PHASES as f64) as usize).min(PHASES - 1)].add(Some(regret));
        }
        let [sum, turns] = self.by_opening.entry(game.opening).or_default();
        *sum += regret;
        *turns += 1.0;
    }

    /// The mean regret of a turn.
    pub fn regret(&self) -> Estimate {
        grouped_mean(self.by_opening.values().copied())
    }

    pub fn optimal_percent(&self) -> Option<f64> {
        (self.turns > 0).then(|| 100.0 * self.optimal as f64 / self.turns as f64)
    }
}

/// The true value through one game.
#[derive(Debug, Clone)]
pub struct ValueCurve {
    pub players: [PlayerId; 2],
    /// The first side's final margin with best play, by the turns played.
    pub values: BTreeMap<u32, f64>,
}

/// The curves of the first few graded games between different players, by `game_id`.
#[derive(Debug, Clone, Default)]
pub struct ValueCurves(pub BTreeMap<u64, ValueCurve>);

impl ValueCurves {
    pub fn add(&mut self, row: &TurnRow, mover: PlayerId, players: [PlayerId; 2]) {
        let Some((value, regret)) = row.exact_value.zip(row.regret) else { return };
        if players[0] == players[1] {
            return;
        }
        let new = || ValueCurve { players, values: BTreeMap::new() };
        let sign = if mover == players[0] { 1.0 } else { -1.0 };
        self.0.entry(row.game_id).or_insert_with(new).values.extend([
            (row.number.saturating_sub(1), sign * value),
            (row.number, sign * (value - regret)),
        ]);
        if self.0.len() > SHOWN_GAMES {
            self.0.pop_last();
        }
    }
}
