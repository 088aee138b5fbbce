//! The standings before each amendment of a run, and after the last.

use std::collections::HashMap;

use crate::game::GameId;
use crate::named::named_enum;
use crate::stats::Estimate;

/// The stages of a run in each of its games.
#[derive(Default)]
pub struct Ladders {
    /// Only games with two stages or more have a ladder.
    pub by_game: Vec<Ladder>,
    /// The names of the kept copies that cannot be read.
    pub unreadable: Vec<String>,
}

pub struct Ladder {
    pub game: GameId,
    /// The oldest first. The last is the run as it is now.
    pub stages: Vec<Stage>,
}

/// The run between two amendments.
pub struct Stage {
    /// The stage's place in its ladder, from 1.
    pub number: usize,
    /// The day on which the stage began, if it was recorded.
    pub date: Option<String>,
    pub is_finished: bool,
    pub games: u64,
    /// By rank.
    pub places: Vec<Place>,
    /// The index in `places` of each name as the rows have it.
    pub by_name: HashMap<String, usize>,
    /// What turns the stage's ratings into those of the next, if an unchanged player links the two.
    pub step: Option<f64>,
    /// What turns the stage's ratings into those of the last, if every stage since is linked.
    pub shift: Option<f64>,
}

/// One player in one stage.
pub struct Place {
    /// The name as a report may show it.
    pub name: String,
    pub rank: usize,
    /// The rating as the stage's own report gave it.
    pub rating: Estimate,
    pub status: Status,
    /// What a changed player has gained since the stage before, against those who did not change.
    pub gain: Estimate,
}

named_enum! {
    /// How a player came into a stage.
    pub enum Status as "status" {
        /// The player was not in the stage before.
        New = "new",
        /// The player's keys or files differ from those in the stage before.
        Changed = "changed",
        /// The player is the same as in the stage before.
        Unchanged = "unchanged",
    }
}

impl Ladder {
    /// The run as it is now.
    pub fn last(&self) -> &Stage {
        &self.stages[self.stages.len() - 1]
    }
}

impl Stage {
    /// The place of the player whom the rows call `name`.
    pub fn place_of(&self, name: &str) -> Option<&Place> {
        self.by_name.get(name).map(|&index| &self.places[index])
    }

    /// The rating of one of this stage's places on the scale of the last stage, if there is one.
    pub fn elo_of(&self, place: &Place) -> Option<f64> {
        Some(place.rating.value? + self.shift?)
    }

    /// How many of the stage's players have this `status`.
    pub fn count(&self, status: Status) -> usize {
        self.places.iter().filter(|place| place.status == status).count()
    }
}
