//! How each player's rating changed between two runs.
//!
//! A rating is measured from the field, so it moves when other players come, go or change. A player
//! is then set against the opponents that both runs share, and that have stayed as they were.

use std::collections::BTreeMap;

use crate::game::GameId;
use crate::report::shared_players::SharedPlayer;
use crate::report::summary::Summary;
use crate::stats::{Estimate, median};

#[derive(Default)]
pub struct RatingChanges {
    pub by_player: BTreeMap<String, Estimate>,
    /// Whether the changes are against shared opponents, and not plain differences of ratings.
    pub through_opponents: bool,
}

impl RatingChanges {
    pub fn between(first: &Summary, second: &Summary, game: GameId) -> Self {
        let runs = [first, second];
        let [Some(before), Some(after)] =
            runs.map(|run| run.tournament(game).filter(|tournament| tournament.has_common_scale()))
        else {
            return Self::default();
        };
        let shared = SharedPlayer::all(runs, game);
        let rated: Vec<&SharedPlayer> =
            shared.iter().filter(|player| player.change().value.is_some()).collect();

        let is_same_field = [before, after].iter().all(|tournament| {
            let values = tournament.standings.iter().filter_map(|player| player.rating.value);
            values.count() == rated.len()
        });
        let is_same_zero = is_same_field && before.anchor == after.anchor;
        if is_same_zero && rated.iter().all(|player| player.is_altered == rated[0].is_altered) {
            let changes = shared.iter().map(|player| (player.name.into(), player.change()));
            return Self { by_player: changes.collect(), through_opponents: false };
        }

        let steady = steady(&rated);
        let change = |player: &SharedPlayer| (player.name.into(), player.gain_against(&steady));
        Self { by_player: shared.iter().map(change).collect(), through_opponents: true }
    }
}

/// The players to measure from: those that were not altered, if there are any, less those whose
/// rating has clearly moved away from the others'.
fn steady<'a, 'b>(rated: &[&'a SharedPlayer<'b>]) -> Vec<&'a SharedPlayer<'b>> {
    let mut candidates = rated.to_vec();
    if rated.iter().any(|player| !player.is_altered) {
        candidates.retain(|player| !player.is_altered);
    }
    let mut changes: Vec<f64> =
        candidates.iter().filter_map(|player| player.change().value).collect();
    if changes.len() < 3 {
        return candidates;
    }
    let usual = median(&mut changes);
    let mut steady = candidates.clone();
    steady.retain(|player| !player.change().excludes(usual));
    if steady.len() < 2 { candidates } else { steady }
}
