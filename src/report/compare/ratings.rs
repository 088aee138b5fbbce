//! How each player's rating changed between two runs.
//!
//! A rating is measured from the field, so it moves when other players come, go or change. A player
//! is then set against the opponents that both runs share, and that have stayed as they were.

use std::collections::{BTreeMap, HashMap};

use crate::game::GameId;
use crate::report::summary::Summary;
use crate::report::tournament::Standing;
use crate::stats::{Estimate, median};

#[derive(Default)]
pub struct RatingChanges {
    pub by_player: BTreeMap<String, Estimate>,
    /// Whether the changes are against shared opponents, and not plain differences of ratings.
    pub through_opponents: bool,
}

/// A player of both runs.
struct Shared<'a> {
    name: &'a str,
    standings: [&'a Standing; 2],
    /// Whether its keys or files differ.
    is_altered: bool,
}

impl RatingChanges {
    pub fn between(first: &Summary, second: &Summary, game: GameId) -> Self {
        let runs = [first, second];
        let [Some(before), Some(after)] =
            runs.map(|run| run.tournament(game).filter(|tournament| tournament.has_common_scale()))
        else {
            return Self::default();
        };
        let later: HashMap<&str, &Standing> =
            after.standings.iter().map(|player| (second.players.name(player.id), player)).collect();
        let shared = before.standings.iter().filter_map(|player| {
            let name = first.players.name(player.id);
            let standings = [player, *later.get(name)?];
            let [was, is] = runs.map(|run| &run.manifest.identities);
            Some(Shared { name, standings, is_altered: !was.has_same_player(is, name, game) })
        });
        let shared: Vec<Shared> = shared.collect();
        let rated: Vec<&Shared> =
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
        let change = |player: &Shared| {
            let [was, is] = [(0, before), (1, after)].map(|(run, tournament)| {
                let opponents = steady.iter().filter(|opponent| opponent.name != player.name);
                let ids: Vec<_> = opponents.map(|opponent| opponent.standings[run].id).collect();
                tournament.ratings.above(player.standings[run].id, &ids)
            });
            (player.name.into(), is.minus(&was))
        };
        Self { by_player: shared.iter().map(change).collect(), through_opponents: true }
    }
}

impl Shared<'_> {
    fn change(&self) -> Estimate {
        self.standings[1].rating.minus(&self.standings[0].rating)
    }
}

/// The players to measure from: those that were not altered, if there are any, less those whose
/// rating has clearly moved away from the others'.
fn steady<'a>(rated: &[&'a Shared<'a>]) -> Vec<&'a Shared<'a>> {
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
