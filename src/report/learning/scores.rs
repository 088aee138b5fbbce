//! Each player's points against each opponent, iteration by iteration.

use std::collections::BTreeMap;

use crate::report::players::PlayerId;
use crate::results::GameRow;

/// By player and opponent, then by iteration: the player's half points, its games, and those of
/// them that were forfeited or disputed.
#[derive(Debug, Default)]
pub struct IterationScores(pub(super) BTreeMap<[PlayerId; 2], BTreeMap<u64, [u8; 3]>>);

impl IterationScores {
    pub fn add(&mut self, row: &GameRow, [first, second]: [PlayerId; 2]) {
        let sides = [[first, second], [second, first]]
            .into_iter()
            .zip(row.half_points().unwrap_or_default());
        for (players, half_points) in sides.filter(|_| first != second && row.iteration > 0) {
            let totals = self.0.entry(players).or_default().entry(row.iteration).or_default();
            let added = [half_points as u8, 1, u8::from(row.is_fault())];
            for (total, added) in totals.iter_mut().zip(added) {
                *total = total.saturating_add(added);
            }
        }
    }

    pub(super) fn opponents(&self, player: PlayerId) -> impl Iterator<Item = PlayerId> {
        self.0.range([player, 0]..=[player, PlayerId::MAX]).map(|(players, _)| players[1])
    }

    /// Each iteration with the player's points in percent, summed over its games, and their number.
    /// An iteration with a forfeit is left out whole, so that the colours stay balanced.
    pub(super) fn scores(&self, players: [PlayerId; 2]) -> impl Iterator<Item = (u64, [f64; 2])> {
        let iterations = self.0.get(&players).into_iter().flatten();
        let played = iterations.filter(|(_, [.., forfeits])| *forfeits == 0);
        played.map(|(&iteration, &[sum, games, _])| {
            (iteration, [50.0 * f64::from(sum), games.into()])
        })
    }

    pub(super) fn forfeits(&self, players: [PlayerId; 2]) -> u64 {
        let iterations = self.0.get(&players).into_iter().flat_map(BTreeMap::values);
        iterations.map(|&[.., forfeits]| u64::from(forfeits)).sum()
    }
}
