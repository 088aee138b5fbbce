//! What charts call the players, and each one's colour.

use crate::report::draw::{Colour, font};
use crate::report::summary::{PlayerId, Summary, TournamentSummary};

pub struct Names<'a> {
    pub summary: &'a Summary,
    labels: Vec<String>,
    can_draw: fn(&str) -> bool,
}

impl<'a> Names<'a> {
    /// The viewer of an SVG finds glyphs for any script.
    pub fn of(summary: &'a Summary) -> Self {
        Self::new(summary, |_| true)
    }

    /// The names for a PNG or a PDF, if they differ: one that the built-in font cannot draw is
    /// replaced by the player's place in the config.
    pub fn substitutes(summary: &'a Summary) -> Option<Self> {
        let can_draw_all =
            summary.players.ids().all(|id| font::can_draw(&summary.players.shown(id)));
        (!can_draw_all).then(|| Self::new(summary, font::can_draw))
    }

    pub fn label(&self, player: PlayerId) -> String {
        self.labels[player as usize].clone()
    }

    /// `text` that comes from players' names, or its `substitute` if it cannot be drawn.
    pub fn other_label(&self, text: &str, substitute: impl Fn() -> String) -> String {
        if (self.can_draw)(text) { text.into() } else { substitute() }
    }

    /// [`TournamentSummary::scale_note`], without an anchor's name that cannot be drawn.
    pub fn scale_note(&self, tournament: &TournamentSummary) -> String {
        match tournament.anchor.as_deref().filter(|anchor| !(self.can_draw)(anchor)) {
            Some(anchor) => tournament.scale_note().replacen(anchor, "the anchor", 1),
            None => tournament.scale_note(),
        }
    }

    pub fn colour(&self, player: PlayerId) -> Colour {
        Colour::of_player(player as usize)
    }

    fn new(summary: &'a Summary, can_draw: fn(&str) -> bool) -> Self {
        let label = |id: PlayerId| match summary.players.shown(id) {
            name if can_draw(&name) => name,
            _ => format!("Player {}", id + 1),
        };
        let labels = summary.players.ids().map(label).collect();
        Self { summary, labels, can_draw }
    }
}
