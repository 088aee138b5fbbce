//! The tournament in each game: who is stronger, how surely, and at what cost.

mod answer;
mod bars;
mod effort;
mod ending;
mod faults;
mod figures;
mod human_games;
mod match_stats;
mod method;
mod pairings;
mod placing;
mod reader;
mod rounds;
mod scores;
mod sentences;
mod standing;
mod standings;

pub use bars::PlayerBars;
pub use ending::GameEnd;
pub use faults::{causes_in_words, cautions};
pub use figures::TournamentSummary;
pub use match_stats::MatchStats;
pub use method::{method, planned_games, schedule};
pub use reader::read_tournaments;
pub use rounds::ranking_note;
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
            .block(rounds::block(summary, tournament))
            .block(has_standings.then(|| pairings::block(summary, tournament)))
            .block(faults::block(summary, tournament))
            .block(scores::block(summary, tournament))
            .block(effort::block(summary, tournament));
        document.add(section);
    }
    Ok(())
}
