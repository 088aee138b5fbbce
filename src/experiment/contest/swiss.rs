//! The Swiss system: in each round, players meet their neighbours in the standings.

use std::cmp::Reverse;

use rand::seq::SliceRandom;

use super::matching::Matching;
use super::{Contest, Match};
use crate::random::{combine, generator};

/// A round can force a later rematch when players have few strangers left. With at most this many,
/// the pairing looks ahead.
const FEW_STRANGERS: usize = 8;
/// How often it then tries to pair all the later rounds at random.
const TRIES: u64 = 100;

/// Who meets whom in a round, as places in the line-up.
type Pairs = Vec<[usize; 2]>;

/// What ranks a player, in half points. The first field counts first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SwissScore {
    /// The points of the player's games. A bye scores as a match in which every game was won.
    pub total: u64,
    /// The sum of the opponents' totals. A bye adds nothing.
    pub buchholz: u64,
}

impl Contest {
    /// Each player's score in a Swiss.
    pub fn swiss_scores(&self) -> Vec<SwissScore> {
        let mut scores = vec![SwissScore::default(); self.players];
        for &Match { player, opponent, half_points, .. } in self.matches() {
            if let Some(opponent) = opponent {
                scores[player].total += half_points[0];
                scores[opponent].total += half_points[1];
            } else {
                scores[player].total += 4 * self.pairs;
            }
        }
        for [player, opponent] in self.matches().filter_map(Match::players) {
            scores[player].buchholz += scores[opponent].total;
            scores[opponent].buchholz += scores[player].total;
        }
        scores
    }
}

/// The matches of the next round, with as few rematches as there can be.
///
/// The bye goes to the lowest player among those with the fewest byes, and then each player from the
/// top gets the highest opponent, as far as the rest can still be paired, now and later.
pub fn next_round(contest: &Contest, seed: u64) -> Vec<Match> {
    let line = line_up(contest, seed);
    let mut meetings = vec![vec![0_u32; contest.players]; contest.players];
    for [one, other] in contest.matches().filter_map(Match::players) {
        meetings[one][other] += 1;
        meetings[other][one] += 1;
    }
    let byes = contest.byes();
    let fewest_byes = byes.iter().min();
    let accepts = |one: usize, other: usize, most_meetings: u32| match (line[one], line[other]) {
        (Some(one), Some(other)) => one != other && meetings[one][other] <= most_meetings,
        (one, other) => one.or(other).is_some_and(|player| Some(&byes[player]) == fewest_byes),
    };

    let places = || 0..line.len();
    let strangers = |place| places().filter(|&other| accepts(place, other, 0)).collect();
    let mut options: Vec<Vec<usize>> = places().map(strangers).collect();
    if line[0].is_none() {
        options[0].reverse();
    }
    let mut matching = Matching::new(options.clone());
    let mut most_meetings = 0;
    while !matching.is_complete() {
        most_meetings += 1;
        matching.widen(|one, other| accepts(one, other, most_meetings));
    }
    let mut pairs = matching.into_favourite_pairs();
    if most_meetings == 0 && options.iter().all(|strangers| strangers.len() <= FEW_STRANGERS) {
        pairs = without_dead_end(pairs, &options);
    }

    let meeting = |[upper, lower]: [usize; 2]| {
        let mut players = [line[upper], line[lower]].into_iter().flatten();
        Some(Match::new(players.next()?, players.next()))
    };
    pairs.into_iter().filter_map(meeting).collect()
}

/// The `favourite` pairs, unless only others are found to let everybody meet its `strangers` in the
/// rounds that follow. Six players, for one, can be left as two groups of three.
fn without_dead_end(favourite: Pairs, strangers: &[Vec<usize>]) -> Pairs {
    let mut later = strangers.to_vec();
    strike_out(&favourite, &mut later);
    if (0..TRIES).any(|seed| random_rounds(later.clone(), seed).is_some()) {
        return favourite;
    }
    let preference = |pairs: &Pairs| -> Vec<_> {
        let choice = |&[upper, lower]: &[usize; 2]| {
            strangers[upper].iter().position(|&other| other == lower)
        };
        pairs.iter().map(choice).collect()
    };
    let schedules = (0..TRIES).filter_map(|seed| random_rounds(strangers.to_vec(), seed));
    schedules.flatten().min_by_key(preference).unwrap_or(favourite)
}

/// Rounds in which everybody meets each of its `strangers`, unless chance leads to a dead end.
fn random_rounds(mut strangers: Vec<Vec<usize>>, seed: u64) -> Option<Vec<Pairs>> {
    let mut random = generator(&[seed]);
    let mut rounds = Vec::new();
    while strangers.iter().any(|others| !others.is_empty()) {
        for others in &mut strangers {
            others.shuffle(&mut random);
        }
        let pairs = Matching::new(strangers.clone()).pairs()?;
        strike_out(&pairs, &mut strangers);
        rounds.push(pairs);
    }
    Some(rounds)
}

fn strike_out(pairs: &Pairs, strangers: &mut [Vec<usize>]) {
    for &[one, other] in pairs {
        strangers[one].retain(|&stranger| stranger != other);
        strangers[other].retain(|&stranger| stranger != one);
    }
}

/// The players by their totals, after `None` for the bye if their number is odd. Lots order those who
/// are level: Buchholz would give harder opponents to those who have had hard ones.
fn line_up(contest: &Contest, seed: u64) -> Vec<Option<usize>> {
    let scores = contest.swiss_scores();
    let lot = |player| combine(&[seed, contest.rounds.len() as u64, player as u64]);
    let mut players: Vec<usize> = (0..contest.players).collect();
    players.sort_by_key(|&player| (Reverse(scores[player].total), lot(player)));
    let bye = (contest.players % 2 == 1).then_some(None);
    bye.into_iter().chain(players.into_iter().map(Some)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::RngExt;

    use super::*;
    use crate::experiment::contest::System;
    use crate::random::generator;

    /// Every way to pair `line`, in the order of preference.
    fn all_pairings(line: &[Option<usize>]) -> Vec<Vec<Match>> {
        let Some((&top, rest)) = line.split_first() else { return vec![Vec::new()] };
        let mut places: Vec<usize> = (0..rest.len()).collect();
        if top.is_none() {
            places.reverse();
        }
        let mut all = Vec::new();
        for place in places {
            let mut others = rest.to_vec();
            let chosen = others.remove(place);
            let meeting = Match::new(top.or(chosen).unwrap(), top.and(chosen));
            let with_it = |others: Vec<Match>| [vec![meeting.clone()], others].concat();
            all.extend(all_pairings(&others).into_iter().map(with_it));
        }
        all
    }

    /// Whether, after `round`, some further rounds would let everybody meet everybody just once.
    fn can_be_completed(contest: &Contest, round: &[Match], all: &[Vec<Match>]) -> bool {
        let mut next = contest.clone();
        next.rounds.push(round.to_vec());
        let met: HashSet<_> = next.matches().map(key).collect();
        let is_new = |round: &&Vec<Match>| round.iter().all(|meeting| !met.contains(&key(meeting)));
        let left: Vec<_> = all.iter().filter(is_new).cloned().collect();
        next.rounds.len() == full_cycle(contest.players)
            || left.iter().any(|round| can_be_completed(&next, round, &left))
    }

    fn key(meeting: &Match) -> (usize, usize) {
        let opponent = meeting.opponent.unwrap_or(meeting.player);
        (meeting.player.min(opponent), meeting.player.max(opponent))
    }

    /// The rounds in which everybody can meet everybody.
    fn full_cycle(players: usize) -> usize {
        players.next_multiple_of(2) - 1
    }

    #[test]
    fn every_round_is_the_one_that_trying_all_pairings_finds() {
        let mut dead_ends = 0;
        for seed in 0..140 {
            let mut random = generator(&[seed]);
            let players = 2 + seed as usize % 7;
            let rounds = full_cycle(players);
            let mut contest =
                Contest::new(System::Swiss { rounds: rounds as u32, seed }, players, 1);
            for number in 1..=rounds {
                let met: HashSet<_> = contest.matches().map(key).collect();
                let mut all = all_pairings(&line_up(&contest, seed));
                all.retain(|round| round.iter().all(|meeting| !met.contains(&key(meeting))));
                let best = all.iter().position(|round| can_be_completed(&contest, round, &all));
                assert_eq!(
                    next_round(&contest, seed),
                    all[best.unwrap()],
                    "{seed}, round {number}"
                );
                dead_ends += best.unwrap();
                contest.play_round(&mut |_, _| [(); 2].map(|()| random.random_range(0..=2)));
            }
        }
        assert!(dead_ends > 0);
    }

    #[test]
    fn nobody_meets_again_or_has_a_second_bye_until_all_have_met() {
        for (seed, players) in (0..).zip((2..=24).chain(2..=24).chain([41, 64])) {
            let mut random = generator(&[seed]);
            let rounds = full_cycle(players) as u32;
            let mut contest = Contest::new(System::Swiss { rounds, seed }, players, 1);
            contest.play_out(|_, [one, other]| match seed % 2 {
                0 => [(); 2].map(|()| random.random_range(0..=2)),
                _ => [2 * u64::from(one < other); 2],
            });
            let met: HashSet<_> = contest.matches().map(key).collect();
            assert_eq!(met.len(), rounds as usize * players.div_ceil(2), "{players} players");
        }
    }

    #[test]
    fn after_all_have_met_everybody_still_plays_and_byes_stay_even() {
        for players in 2..=9 {
            let mut contest = Contest::new(System::Swiss { rounds: 30, seed: 1 }, players, 1);
            while contest.play_round(&mut |_, [one, other]| [2 * u64::from(one < other); 2]) {
                let keys = contest.latest_round().iter().map(key);
                let paired: HashSet<_> = keys.flat_map(|(one, other)| [one, other]).collect();
                assert_eq!(paired.len(), players);
                let byes = contest.byes();
                assert!(byes.iter().max().unwrap() - byes.iter().min().unwrap() <= 1);
            }
        }
    }

    #[test]
    fn a_bye_is_a_won_match_and_buchholz_breaks_a_tie() {
        let played =
            |player, opponent, half_points| Match { half_points, ..Match::new(player, opponent) };
        let mut contest = Contest::new(System::Swiss { rounds: 2, seed: 1 }, 5, 1);
        contest.rounds = vec![
            vec![played(4, None, [0, 0]), played(0, Some(1), [4, 0]), played(2, Some(3), [3, 1])],
            vec![played(1, None, [0, 0]), played(0, Some(4), [3, 1]), played(2, Some(3), [2, 2])],
        ];
        let scores = contest.swiss_scores().into_iter().map(|score| [score.total, score.buchholz]);
        assert_eq!(scores.collect::<Vec<_>>(), [[7, 9], [4, 7], [5, 6], [3, 10], [5, 7]]);
        assert_eq!(contest.ranks(), [1, 4, 3, 5, 2]);
    }
}
