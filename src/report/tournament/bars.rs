//! A chart with a row for each player of a tournament.

use super::figures::TournamentSummary;
use super::standing::Standing;
use crate::report::chart::{MAX_ROWS, cut_note, player_colour};
use crate::report::draw::{Bars, Colour, Figure, Panel};
use crate::report::summary::Summary;
use crate::report::words::count;

pub struct PlayerBars<'a> {
    pub summary: &'a Summary,
    pub tournament: &'a TournamentSummary,
}

impl PlayerBars<'_> {
    /// The players who get a row, by rank.
    pub fn standings(&self) -> impl Iterator<Item = &Standing> {
        self.tournament.standings.iter().take(MAX_ROWS)
    }

    /// One figure for each row, with the player's colour.
    pub fn values(&self, figure: fn(&Standing) -> Option<f64>) -> Vec<(Option<f64>, Colour)> {
        let value = |standing| (figure(standing), player_colour(standing.id));
        self.standings().map(value).collect()
    }

    /// [`PlayerBars::figure`] with a subtitle that says which games the means are over.
    pub fn means<const N: usize>(
        &self,
        subject: &str,
        panels: [Option<Panel>; N],
    ) -> Option<Figure> {
        self.figure(subject, &format!("Means over {}.", self.tournament.counted_games()), panels)
    }

    /// `None` if no panel has anything to show.
    pub fn figure<const N: usize>(
        &self,
        subject: &str,
        subtitle: &str,
        panels: [Option<Panel>; N],
    ) -> Option<Figure> {
        let mixes_threads = self.tournament.mixes_threads();
        let label = |standing: &Standing| match standing.threads {
            Some(threads) if mixes_threads => {
                format!(
                    "{} ({})",
                    self.summary.players.shown(standing.id),
                    count(threads, "thread")
                )
            }
            _ => self.summary.players.shown(standing.id),
        };
        let bars = Bars {
            title: format!("{}: {subject}", self.tournament.game.title()),
            subtitle: format!("{subtitle}{}", cut_note(self.tournament.standings.len(), MAX_ROWS)),
            rows: self.standings().map(label).collect(),
            panels: panels.into_iter().flatten().collect(),
            legend: Vec::new(),
        };
        (!bars.panels.is_empty()).then(|| bars.figure())
    }
}
