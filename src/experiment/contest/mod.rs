//! The formats in which results decide who meets whom next. Here players are numbers, in the config's
//! order, and nothing is known of games but their points.

mod knockout;
mod matching;
#[cfg(test)]
mod simulations;
mod swiss;

use std::cmp::Ordering;

/// The rules of a contest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    /// Everybody plays that many `rounds`. The `seed` draws lots among players who are level.
    Swiss { rounds: u32, seed: u64 },
    /// The loser of a match is out. A level match gets up to `tie_breaks` further pairs.
    Knockout { tie_breaks: u64 },
}

/// A Swiss or a knockout in one kind of game, as far as it has come.
#[derive(Debug, Clone)]
pub struct Contest {
    pub system: System,
    pub players: usize,
    /// The pairs of games in a match, before any that break a tie.
    pub pairs: u64,
    /// The rounds that have begun. A knockout's matches are in the order of its bracket.
    pub rounds: Vec<Vec<Match>>,
}

/// One player's games against another in one round, or a bye.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    pub player: usize,
    /// `None` in a bye.
    pub opponent: Option<usize>,
    /// The player's points and the opponent's, doubled so that a draw is whole.
    pub half_points: [u64; 2],
    /// The games that have been played.
    pub games: u64,
    /// The games that were disputed or have no result. They stand as draws in `half_points`.
    pub doubtful: u64,
}

impl Contest {
    pub fn new(system: System, players: usize, pairs: u64) -> Self {
        Self { system, players, pairs, rounds: Vec::new() }
    }

    /// The number of rounds in the end.
    pub fn round_count(&self) -> usize {
        match self.system {
            System::Swiss { rounds, .. } => rounds as usize,
            System::Knockout { .. } => self.players.next_power_of_two().ilog2() as usize,
        }
    }

    /// Pairs the next round, unless there is none. Every match so far must be over.
    pub fn begin_round(&mut self) -> bool {
        if self.rounds.len() == self.round_count() {
            return false;
        }
        self.rounds.push(match self.system {
            System::Swiss { seed, .. } => swiss::next_round(self, seed),
            System::Knockout { .. } => knockout::next_round(self),
        });
        true
    }

    /// The matches of the round that began last.
    pub fn latest_round(&mut self) -> &mut [Match] {
        self.rounds.last_mut().map_or(&mut [], Vec::as_mut_slice)
    }

    /// Whether a match needs no more games.
    pub fn is_over(&self, meeting: &Match) -> bool {
        let tie_breaks = match self.system {
            System::Knockout { tie_breaks } if meeting.is_level() => tie_breaks,
            _ => 0,
        };
        meeting.opponent.is_none()
            || meeting.games >= 2 * (self.pairs + tie_breaks) && meeting.games.is_multiple_of(2)
    }

    /// The places, in the latest round, of the matches that need more games.
    pub fn open_matches(&self) -> Vec<usize> {
        let latest = self.rounds.last().into_iter().flatten().enumerate();
        latest.filter(|(_, meeting)| !self.is_over(meeting)).map(|(place, _)| place).collect()
    }

    /// Whether the last match is over.
    pub fn is_finished(&self) -> bool {
        self.rounds.len() == self.round_count() && self.open_matches().is_empty()
    }

    /// Each player's rank, from 1. Those whom the format does not tell apart share one.
    pub fn ranks(&self) -> Vec<usize> {
        match self.system {
            System::Swiss { .. } => ranks(&self.swiss_scores()),
            System::Knockout { .. } => ranks(&self.rounds_survived()),
        }
    }

    /// Every match and bye, by round.
    pub fn matches(&self) -> impl Iterator<Item = &Match> {
        self.rounds.iter().flatten()
    }

    /// How many byes each player has had.
    pub fn byes(&self) -> Vec<u64> {
        let mut byes = vec![0; self.players];
        for bye in self.matches().filter(|meeting| meeting.opponent.is_none()) {
            byes[bye.player] += 1;
        }
        byes
    }
}

impl Match {
    fn new(player: usize, opponent: Option<usize>) -> Self {
        Self { player, opponent, half_points: [0; 2], games: 0, doubtful: 0 }
    }

    /// The player and the opponent, unless it is a bye.
    pub fn players(&self) -> Option<[usize; 2]> {
        Some([self.player, self.opponent?])
    }

    /// Takes in a game in which the player earned these half points, if it is known who earned any.
    pub fn add_game(&mut self, half_points: Option<u64>) {
        let earned = half_points.unwrap_or(1);
        self.half_points[0] += earned;
        self.half_points[1] += 2 - earned;
        self.games += 1;
        self.doubtful += u64::from(half_points.is_none());
    }

    pub fn is_level(&self) -> bool {
        self.half_points[0] == self.half_points[1]
    }

    /// The player who has more points or, as a last resort, who is listed first.
    pub fn leader(&self) -> usize {
        let Some(opponent) = self.opponent else { return self.player };
        match self.half_points[0].cmp(&self.half_points[1]) {
            Ordering::Greater => self.player,
            Ordering::Less => opponent,
            Ordering::Equal => self.player.min(opponent),
        }
    }

    /// Whether the leader would not be ahead if it had lost the doubtful games, and there are some.
    pub fn is_in_doubt(&self) -> bool {
        self.doubtful > 0 && self.half_points[0].abs_diff(self.half_points[1]) <= 2 * self.doubtful
    }
}

/// One more than the number of better scores, for each score.
fn ranks<T: Ord>(scores: &[T]) -> Vec<usize> {
    scores.iter().map(|own| 1 + scores.iter().filter(|other| *other > own).count()).collect()
}
