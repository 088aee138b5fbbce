//! The figures of one match from its counts alone, as `plybench stats` prints them.

use super::data_file::{DataFile, Datum};
use super::table::{Table, paragraph};
use super::words::{self, NOTHING, count, fixed, or_nothing};
use crate::stats::{Lead, Outcomes, Sprt, Verdict};

/// One player's outcomes against another, and the test to put them to.
pub struct MatchStats {
    outcomes: Outcomes,
    test: Option<(Sprt, f64)>,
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
        let (elo, llr) = (self.outcomes.elo(), self.test.map(|(_, llr)| llr));
        let mut row = cells(&self.outcomes, llr).to_vec();
        row.extend([elo.low, elo.high].map(|end| Datum::decimal(end, 2)));
        row.push(self.test.map(|(sprt, llr)| sprt.verdict_at(llr).to_string()).into());
        let columns = "elo,elo_error,nelo,nelo_error,los,llr,elo_low,elo_high,verdict";
        DataFile::new("stats", columns.split(','), [row]).csv
    }

    /// A table, and what it supports in words.
    pub fn text(&self) -> String {
        let outcomes = &self.outcomes;
        let row = vec![
            words::whole(outcomes.total() * outcomes.games_each()),
            or_nothing(outcomes.score_range(), |[score, _]| words::percent(100.0 * score)),
            words::elo(&outcomes.elo(), 2),
            words::elo(&outcomes.normalized_elo(), 2),
            or_nothing(outcomes.superiority(), |los| format!("{}%", fixed(los, 2))),
            or_nothing(self.test, |(_, llr)| fixed(llr, 4)),
        ];
        let title = "The player whose results these are, with 95% intervals";
        let table = Table::new(title, 0, &["Games", "Score", "Elo", "nElo", "LOS", "LLR"], [row]);
        let names = ["The player", "the opponent"];
        let sentences = [
            self.gaps().map(String::from),
            Some(lead_sentence(names, outcomes)),
            self.test.map(|(sprt, llr)| test_sentence(["the player", names[1]], &sprt, llr)),
        ];
        let sentences = sentences.iter().flatten().map(|sentence| paragraph("", sentence));
        format!("{}\n{}", table.text(), sentences.collect::<String>())
    }
}

/// The CSV cells `elo,elo_error,nelo,nelo_error,los,llr`.
pub(super) fn cells(outcomes: &Outcomes, llr: Option<f64>) -> [Datum; 6] {
    let (elo, normalized) = (outcomes.elo(), outcomes.normalized_elo());
    [
        Datum::decimal(elo.value, 2),
        Datum::decimal(elo.error(), 2),
        Datum::decimal(normalized.value, 2),
        Datum::decimal(normalized.error(), 2),
        Datum::decimal(outcomes.superiority(), 2),
        Datum::decimal(llr, 4),
    ]
}

/// Why some of these outcomes' figures are missing, if they are.
pub(super) fn gaps(outcomes: &Outcomes) -> Option<&'static str> {
    let elo = outcomes.elo();
    if outcomes.total() == 0 {
        Some("A pairing has no figures until both games of a pair are played.")
    } else if elo.value.is_none() {
        Some(
            "A perfect or zero score has no variance: it gives at most a bound on Elo, and no nElo or LOS.",
        )
    } else if !outcomes.vary() {
        Some("Results that are all alike have no variance, so they give no nElo or LOS.")
    } else {
        let open = "After so few games an Elo interval can be open-ended; it then has no ± figure.";
        elo.error().is_none().then_some(open)
    }
}

/// What the outcomes of the first of two players support.
pub(super) fn lead_sentence([player, opponent]: [&str; 2], outcomes: &Outcomes) -> String {
    let Some([score, _]) = outcomes.score_range() else {
        return format!("{player} and {opponent} have not finished a pair of games.");
    };
    let games = count(outcomes.total() * outcomes.games_each(), "game");
    let elo = Some(words::brief_elo(&outcomes.elo())).filter(|elo| elo != NOTHING);
    let elo = elo.map(|elo| format!(", Elo {elo}")).unwrap_or_default();
    let evidence = format!("{} of the points in {games}{elo}", words::percent(100.0 * score));
    match outcomes.lead() {
        Lead::Ahead => format!("{player} is ahead of {opponent}: {evidence}."),
        Lead::Behind => format!("{player} is behind {opponent}: {evidence}."),
        Lead::Level if is_level(outcomes) => {
            format!("{player} is level with {opponent}: {evidence}.")
        }
        Lead::Disputed => format!("{player} against {opponent}: it depends on the disputed games."),
        Lead::Level => {
            format!("{player} against {opponent}: too few games to tell, at {evidence}.")
        }
        Lead::Unclear { more_games } => format!(
            "{player} against {opponent}: too few games to tell; about {} more needed if the \
             score holds at {evidence}.",
            words::whole(two_digits(more_games))
        ),
    }
}

/// Whether the score is even, over enough games to rule out a large difference.
pub(super) fn is_level(outcomes: &Outcomes) -> bool {
    outcomes.lead() == Lead::Level && outcomes.elo().error().is_some_and(|error| error < 50.0)
}

/// Where the test of the first of two players stands.
pub(super) fn test_sentence([player, opponent]: [&str; 2], sprt: &Sprt, llr: f64) -> String {
    let Sprt { elo0, elo1, alpha, beta, model } = sprt;
    let lead = format!("the lead of {player} over {opponent}, in {model} Elo, is");
    let verdict = match sprt.verdict_at(llr) {
        Verdict::H1 => format!("accepts H1: {lead} {elo1} or more, rather than {elo0} or less"),
        Verdict::H0 => format!("accepts H0: {lead} {elo0} or less, rather than {elo1} or more"),
        Verdict::Undecided => format!("is undecided whether {lead} {elo0} or {elo1}"),
    };
    let (lower, upper) = sprt.bounds();
    let [llr, lower, upper] = [llr, lower, upper].map(|number| fixed(number, 2));
    format!(
        "The sequential test {verdict} (LLR {llr}, bounds {lower} and {upper}, α = {alpha}, β = {beta})."
    )
}

/// Rounds a rough count up, so that it does not look exact.
fn two_digits(number: u64) -> u64 {
    let step = 10_u64.pow(number.max(10).ilog10() - 1);
    number.div_ceil(step).saturating_mul(step)
}
