//! Everyone whom a folder names, in the config's order.

use std::collections::HashMap;

use super::words::plain;
use crate::config::StoredPlan;

/// A place in the list.
pub type PlayerId = u32;

#[derive(Debug, Default)]
pub struct PlayerList {
    names: Vec<String>,
    ids: HashMap<String, PlayerId>,
}

impl PlayerList {
    pub fn of(plan: &StoredPlan) -> Self {
        let mut player_list = Self::default();
        let entered = plan.tournament.iter().flat_map(|tournament| &tournament.players);
        for name in entered.chain(plan.players.iter().map(|player| &player.name)) {
            player_list.enter(name);
        }
        player_list
    }

    /// The place of `name`, which is added if it is new.
    pub fn enter(&mut self, name: &str) -> PlayerId {
        self.ids.get(name).copied().unwrap_or_else(|| {
            let id = self.names.len() as PlayerId;
            self.names.push(name.into());
            self.ids.insert(name.into(), id);
            id
        })
    }

    /// The place of `name`, if the folder has such a player.
    pub fn id(&self, name: &str) -> Option<PlayerId> {
        self.ids.get(name).copied()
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
