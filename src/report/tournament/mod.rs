//! The tournament in each game: who is stronger, how surely, and at what cost.

mod answer;
mod bars;
mod effort;
mod ending;
mod faults;
mod figures;
mod human_games;
mod match_stats;
mod pairings;
mod reader;
mod scores;
mod sentences;
mod standing;
mod standings;

pub use bars::PlayerBars;
pub use ending::GameEnd;
pub use faults::{causes_in_words, cautions};
pub use figures::TournamentSummary;
pub use match_stats::MatchStats;
pub use reader::read_tournaments;
pub use sentences::{elo_in_words, lead_sentence};
pub use standing::Standing;
pub use standings::{columns, entries};

use super::document::{Document, Section};
use super::summary::Summary;
use crate::error::Result;

pub fn add(document: &mut Document, summary: &Summary) -> Result<()> {
    if summary.manifest.plan.tournament.is_some() || !summary.tournaments.is_empty() {
        document.data_files.extend([standings::data_file(summary), pairings::data_file(summary)]);
    }
    for tournament in &summary.tournaments {
        let has_standings = tournament.has_standings();
        let section = Section::of_game(tournament.game, "tournament")
            .answer(answer::answer(summary, tournament))
            .block(has_standings.then(|| standings::block(summary, tournament)))
            .block(has_standings.then(|| pairings::block(summary, tournament)))
            .block(faults::block(summary, tournament))
            .block(scores::block(summary, tournament))
            .block(effort::block(summary, tournament));
        document.add(section);
    }
    Ok(())
}

/// How the run's Elo figures are computed, if it has any.
pub fn method(summary: &Summary) -> Option<String> {
    let tournament = summary.tournaments.iter().find(|tournament| tournament.has_standings())?;
    Some(format!(
        "A pairing's figures come from {}. All of them count in the score, but one that repeats \
         another turn for turn adds no certainty. Below 250 distinct ones the intervals are widened \
         by Agresti and Coull's method. A player is ahead if its 95% interval lies above zero, \
         whoever won any disputed games. Ratings are the joint maximum-likelihood fit of a logistic \
         model with a first-move advantage; their intervals allow for draws, repeats and shared \
         openings.",
        if tournament.paired { "pairs of games with colours swapped" } else { "single games" },
    ))
}
