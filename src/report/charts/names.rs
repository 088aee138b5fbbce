//! What charts call the players, and each one's colour.

use crate::report::draw::Colour;
use crate::report::summary::{PlayerId, Summary};

pub struct Names<'a> {
    pub summary: &'a Summary,
}

impl Names<'_> {
    pub fn label(&self, player: PlayerId) -> String {
        self.summary.players.shown(player)
    }

    pub fn colour(&self, player: PlayerId) -> Colour {
        Colour::of_player(player as usize)
    }
}
