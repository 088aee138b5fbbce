//! The figures of one match from its counts alone, as `plybench stats` prints them.

use super::sentences::{gaps, lead_sentence, test_sentence};
use crate::report::column::Columns;
use crate::report::table::paragraph;
use crate::report::words::{self, fixed, percent};
use crate::stats::{Estimate, Lead, Outcomes, Sprt};

/// One player's outcomes against another, and the test that they were put to.
#[derive(Clone, Copy)]
pub struct MatchStats {
    pub(super) outcomes: Outcomes,
    /// The test and its log-likelihood ratio.
    pub(super) test: Option<(Sprt, f64)>,
}

impl MatchStats {
    pub fn new(outcomes: Outcomes, sprt: Option<Sprt>) -> Self {
        Self { outcomes, test: sprt.map(|sprt| (sprt, sprt.llr(&outcomes))) }
    }

    /// Why some figures are missing, if they are.
    pub fn gaps(&self) -> Option<&'static str> {
        gaps(&self.outcomes)
    }

    /// A header and one row.
    pub fn csv(&self) -> String {
        let mut columns = Columns::<Self>::default();
        add_columns(&mut columns, |stats| stats);
        columns.decimal("elo_low", 2, |stats| stats.outcomes.elo().low);
        columns.decimal("elo_high", 2, |stats| stats.outcomes.elo().high);
        columns.count("verdict", Self::verdict);
        columns.data_file("stats", [self]).csv
    }

    /// A table, and what it supports in words.
    pub fn text(&self) -> String {
        let outcomes = self.outcomes;
        let mut columns = Columns::<()>::default();
        columns.figure("Games", |()| words::whole(outcomes.total() * outcomes.games_each()));
        columns
            .figure("Score", |()| outcomes.score_range().map(|[score, _]| percent(100.0 * score)));
        columns.figure("Elo", |()| words::elo(&outcomes.elo(), 2));
        columns.figure("nElo", |()| words::elo(&outcomes.normalized_elo(), 2));
        columns.figure("LOS", |()| outcomes.superiority().map(|los| format!("{}%", fixed(los, 2))));
        columns.figure("LLR", |()| self.test.map(|(_, llr)| fixed(llr, 4)));
        let table = columns.table("The player whose results these are, with 95% intervals", [()]);
        let sentences = [
            self.gaps().map(String::from),
            Some(lead_sentence(["The player", "the opponent"], &outcomes)),
            self.test.map(|(sprt, llr)| test_sentence(["the player", "the opponent"], &sprt, llr)),
        ];
        let sentences = sentences.iter().flatten().map(|sentence| paragraph("", sentence));
        format!("{}\n{}", table.text(), sentences.collect::<String>())
    }

    pub(super) fn verdict(&self) -> Option<String> {
        self.test.map(|(sprt, llr)| sprt.verdict_at(llr).to_string())
    }

    /// An `estimate` of these outcomes for a table, unless it depends on disputed games.
    fn shown(&self, estimate: fn(&Outcomes) -> Estimate) -> Option<String> {
        (self.outcomes.lead() != Lead::Disputed)
            .then(|| words::brief_elo(&estimate(&self.outcomes)))
    }
}

/// Adds the columns that `plybench stats` and `pairings.csv` share.
pub(super) fn add_columns<'a, Row: 'a>(
    columns: &mut Columns<'a, Row>,
    of: fn(&Row) -> &MatchStats,
) {
    columns.figure("Elo", move |row| of(row).shown(Outcomes::elo));
    columns.decimal("elo", 2, move |row| of(row).outcomes.elo().value);
    columns.decimal("elo_error", 2, move |row| of(row).outcomes.elo().error());
    columns.figure("nElo", move |row| of(row).shown(Outcomes::normalized_elo));
    columns.decimal("nelo", 2, move |row| of(row).outcomes.normalized_elo().value);
    columns.decimal("nelo_error", 2, move |row| of(row).outcomes.normalized_elo().error());
    columns.decimal("los", 2, move |row| of(row).outcomes.superiority()).shown("LOS", percent);
    columns.decimal("llr", 4, move |row| of(row).test.map(|(_, llr)| llr)).rounded("LLR", 2);
}
