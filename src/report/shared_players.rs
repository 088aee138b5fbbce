//! The players that two runs have in common, and how their ratings differ between the two.

use super::summary::Summary;
use super::tournament::Standing;
use crate::game::GameId;
use crate::stats::{Estimate, Ratings};

/// A player of both runs. Each array has the first run's entry, and then the second's.
pub struct SharedPlayer<'a> {
    pub name: &'a str,
    /// Whether the player's keys, files or versions differ.
    pub is_altered: bool,
    standings: [&'a Standing; 2],
    ratings: [&'a Ratings; 2],
}

impl<'a> SharedPlayer<'a> {
    /// Everyone who has a standing in `game` in both runs.
    pub fn all([first, second]: [&'a Summary; 2], game: GameId) -> Vec<Self> {
        let Some((before, after)) = first.tournament(game).zip(second.tournament(game)) else {
            return Vec::new();
        };
        let identities = &first.manifest.identities;
        let shared = |was: &'a Standing| {
            let name = first.players.name(was.id);
            let id = second.players.id(name)?;
            Some(Self {
                name,
                is_altered: !identities.has_same_player(&second.manifest.identities, name, game),
                standings: [was, after.standings.iter().find(|now| now.id == id)?],
                ratings: [&before.ratings, &after.ratings],
            })
        };
        before.standings.iter().filter_map(shared).collect()
    }

    /// The second rating less the first. It also moves when the field changes.
    pub fn change(&self) -> Estimate {
        self.standings[1].rating.minus(&self.standings[0].rating)
    }

    /// How much the player's lead over the mean of `opponents` has grown. They must all be rated.
    pub fn gain_against(&self, opponents: &[&Self]) -> Estimate {
        let [was, is] = [0, 1].map(|run| {
            let others = opponents.iter().filter(|opponent| opponent.name != self.name);
            let ids: Vec<_> = others.map(|opponent| opponent.standings[run].id).collect();
            self.ratings[run].above(self.standings[run].id, &ids)
        });
        is.minus(&was)
    }
}
