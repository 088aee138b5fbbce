//! The ranks that a Swiss or a knockout gives.

use super::figures::TournamentSummary;
use super::standing::{Placing, Standing};
use crate::experiment::{Contest, System};

impl Standing {
    /// The rank that the ratings give, whatever the format.
    pub fn rank_by_elo(&self) -> usize {
        self.placing.rank_by_elo.unwrap_or(self.rank)
    }
}

/// Gives every player its placing and the format's rank, and sorts them by that.
pub fn place(tournament: &mut TournamentSummary, contest: &Contest) {
    let ranks = contest.ranks();
    let byes = contest.byes();
    let is_swiss = matches!(contest.system, System::Swiss { .. });
    let scores = is_swiss.then(|| contest.swiss_scores());
    let survived = (!is_swiss).then(|| contest.rounds_survived());
    for standing in &mut tournament.standings {
        let player = standing.id as usize;
        let score = scores.as_ref().map(|scores| scores[player]);
        let out_in_round = survived.as_ref().map(|survived| survived[player] + 1);
        standing.placing = Placing {
            byes: Some(byes[player]),
            swiss_score: score.map(|score| points(score.total)),
            buchholz: score.map(|score| points(score.buchholz)),
            out_in_round: out_in_round.filter(|&round| round <= contest.round_count()),
            rank_by_elo: Some(standing.rank),
        };
        standing.rank = ranks[player];
    }
    tournament.standings.sort_by_key(|standing| standing.rank);
}

pub fn points(half_points: u64) -> f64 {
    half_points as f64 / 2.0
}
