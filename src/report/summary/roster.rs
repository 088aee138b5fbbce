//! Everyone whom a folder names, in the config's order.

use std::collections::HashMap;

use crate::config::Plan;
use crate::report::words::plain;

/// A place in the roster.
pub type PlayerId = u32;

#[derive(Debug, Default)]
pub struct Roster {
    names: Vec<String>,
    ids: HashMap<String, PlayerId>,
}

impl Roster {
    pub(super) fn of(plan: &Plan) -> Self {
        let mut roster = Self::default();
        let entered = plan.tournament.iter().flat_map(|tournament| &tournament.players);
        for name in entered.chain(plan.players.iter().map(|player| &player.name)) {
            roster.enter(name);
        }
        roster
    }

    /// The place of `name`, which is added if it is new.
    pub(super) fn enter(&mut self, name: &str) -> PlayerId {
        self.ids.get(name).copied().unwrap_or_else(|| {
            let id = self.names.len() as PlayerId;
            self.names.push(name.into());
            self.ids.insert(name.into(), id);
            id
        })
    }

    /// The name exactly as the rows have it.
    pub fn name(&self, id: PlayerId) -> &str {
        &self.names[id as usize]
    }

    /// The name made safe to show.
    pub fn shown(&self, id: PlayerId) -> String {
        plain(self.name(id))
    }

    pub fn ids(&self) -> impl Iterator<Item = PlayerId> + use<> {
        0..self.names.len() as PlayerId
    }
}
