//! The knockout: a fixed bracket in which the best seeds meet as late as they can.

use super::{Contest, Match};

/// The matches of the next round, from the top of the bracket.
pub fn next_round(contest: &Contest) -> Vec<Match> {
    let lines = match contest.rounds.last() {
        Some(round) => round.iter().map(Match::leader).collect(),
        None => seeds(contest.players),
    };
    // The seeds that do not exist are the worst, so the byes go to the best.
    let exists = |seed: &usize| *seed < contest.players;
    lines.chunks(2).map(|two| Match::new(two[0], Some(two[1]).filter(exists))).collect()
}

/// The seed on each line of the smallest bracket that holds `players`.
fn seeds(players: usize) -> Vec<usize> {
    let mut lines = vec![0];
    while lines.len() < players {
        let worst = 2 * lines.len() - 1;
        lines = lines.into_iter().flat_map(|seed| [seed, worst - seed]).collect();
    }
    lines
}

impl Contest {
    /// For each player of a knockout, the rounds before the one that it lost; all, if it lost none.
    pub fn rounds_survived(&self) -> Vec<usize> {
        let mut survived = vec![self.round_count(); self.players];
        for (round, matches) in self.rounds.iter().enumerate() {
            for meeting in matches.iter().filter(|meeting| self.is_over(meeting)) {
                let players = meeting.players().into_iter().flatten();
                for loser in players.filter(|&player| player != meeting.leader()) {
                    survived[loser] = round;
                }
            }
        }
        survived
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::contest::System;

    #[test]
    fn if_the_better_seed_always_wins_the_best_meet_last_and_have_the_byes() {
        for players in 2..=70_usize {
            let mut contest = Contest::new(System::Knockout { tie_breaks: 2 }, players, 1);
            // Every game is drawn, so each match goes to the last resort.
            contest.play_out(|_, _| [1, 1]);
            let played = || contest.matches().filter(|meeting| meeting.opponent.is_some());
            assert_eq!(played().count(), players - 1);
            assert!(played().all(|meeting| meeting.games == 6));
            let byes = players.next_power_of_two() - players;
            assert_eq!(contest.byes(), [vec![1; byes], vec![0; players - byes]].concat());
            let expected = (1..=players).map(|seed| seed.next_power_of_two() / 2 + 1);
            assert_eq!(contest.ranks(), expected.collect::<Vec<_>>());
        }
    }
}
