//! What one player's outcomes against another support, in words.

use crate::report::words::{self, count, fixed, percent, signed};
use crate::stats::{Estimate, Lead, Outcomes, Sprt, Verdict};

/// An even score counts as level once the interval is within this many Elo either way.
const LEVEL_ELO: f64 = 50.0;

/// Whether the first of two players is ahead, and on what evidence.
pub fn lead_sentence([player, opponent]: [&str; 2], outcomes: &Outcomes) -> String {
    if outcomes.total() == 0 {
        return format!("{player} and {opponent} have not finished a pair of games.");
    }
    let evidence = evidence(outcomes);
    let undecided = format!("{player} against {opponent}: too few games to tell");
    match outcomes.lead() {
        Lead::Ahead => format!("{player} is ahead of {opponent}: {evidence}."),
        Lead::Behind => format!("{player} is behind {opponent}: {evidence}."),
        Lead::Disputed => {
            format!("{player} against {opponent}: it depends on the disputed games, at {evidence}.")
        }
        Lead::Level if is_level(outcomes) => {
            format!("{player} is level with {opponent}: {evidence}.")
        }
        // More of the same would mostly be more repeats.
        Lead::Unclear { more_games } if outcomes.repeats() < outcomes.distinct() => format!(
            "{undecided}; about {} more needed if the score holds at {evidence}.",
            words::whole(two_digits(more_games))
        ),
        Lead::Level | Lead::Unclear { .. } => format!("{undecided}, at {evidence}."),
    }
}

/// Such as `75.0% of the points in 40 games, +191 ± 90 Elo`.
pub(super) fn evidence(outcomes: &Outcomes) -> String {
    let [least, most] = outcomes.score_range().unwrap_or_default().map(|score| 100.0 * score);
    let mut text = percent(least);
    if outcomes.has_disputes() {
        text += &format!(" to {}", percent(most));
    }
    text +=
        &format!(" of the points in {}", count(outcomes.total() * outcomes.games_each(), "game"));
    if outcomes.repeats() > 0 {
        let distinct = words::whole(outcomes.distinct() * outcomes.games_each());
        text += &format!(" (as sure as {distinct}, since the rest are repeats)");
    }
    if let Some(elo) = elo_in_words(&outcomes.elo()).filter(|_| outcomes.lead() != Lead::Disputed) {
        text += &format!(", {elo}");
    }
    text
}

/// Such as `+35 ± 12 Elo`. A perfect score is said to be off the scale, since its bound alone would
/// look smaller than the value of a worse score. `None` if that bound does not even give the sign.
pub fn elo_in_words(elo: &Estimate) -> Option<String> {
    let [value, low, high] =
        [elo.value, elo.low, elo.high].map(|end| end.map(|end| signed(end, 0)));
    Some(match (value, low, high) {
        (Some(value), Some(low), None) => format!("{value} Elo (at least {low})"),
        (Some(value), None, Some(high)) => format!("{value} Elo (at most {high})"),
        (Some(_), ..) => format!("{} Elo", words::brief_elo(elo)),
        _ if !elo.excludes(0.0) => return None,
        (None, Some(low), _) => format!("above the Elo scale (at least {low})"),
        (None, _, high) => format!("below the Elo scale (at most {})", high?),
    })
}

/// Whether the score is even, over enough games to rule out a large difference.
pub(super) fn is_level(outcomes: &Outcomes) -> bool {
    outcomes.lead() == Lead::Level && outcomes.elo().error().is_some_and(|error| error < LEVEL_ELO)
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

/// Why some of these outcomes' figures are missing, if they are.
pub(super) fn gaps(outcomes: &Outcomes) -> Option<&'static str> {
    let elo = outcomes.elo();
    let reason = if outcomes.total() == 0 {
        "A pairing has no figures until both games of a pair are played."
    } else if outcomes.has_disputes() {
        "Disputed games count against whoever leads. If they decide who that is, no figure is given."
    } else if elo.value.is_none() {
        "A perfect or zero score is off the Elo scale and has no variance: it gives at most a \
         bound, and no nElo or LOS."
    } else if !outcomes.vary() {
        "Results that are all alike have no variance, so they give no nElo or LOS."
    } else if elo.error().is_none() {
        "With so few games or so uneven a score, an Elo interval has only one end."
    } else {
        return None;
    };
    Some(reason)
}

/// Rounds a rough count up, so that it does not look exact.
fn two_digits(number: u64) -> u64 {
    let step = 10_u64.pow(number.max(10).ilog10() - 1);
    number.div_ceil(step).saturating_mul(step)
}
