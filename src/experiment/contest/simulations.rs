//! Seeded contests among players whose true ratings are known.
//! `cargo test --lib contest::simulations -- --include-ignored --nocapture` prints the figures.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use rand::RngExt;

use super::{Contest, Match, System};
use crate::random::{Generator, generator};
use crate::stats::{Estimate, Outcomes, RatedGame, Ratings};

const OPENINGS_IN_ROUND: u32 = 100;

impl Contest {
    /// Plays the next round, if there is one. `pair` takes an opening's number and two players, and
    /// gives the half points of the first in each of their two games.
    pub(super) fn play_round(
        &mut self,
        pair: &mut impl FnMut(u32, [usize; 2]) -> [u64; 2],
    ) -> bool {
        if !self.begin_round() {
            return false;
        }
        let round = self.rounds.len() - 1;
        for place in self.open_matches() {
            while !self.is_over(&self.rounds[round][place]) {
                let meeting = &mut self.rounds[round][place];
                let opening = round as u32 * OPENINGS_IN_ROUND + meeting.games as u32 / 2;
                for half_points in pair(opening, meeting.players().unwrap()) {
                    meeting.add_game(Some(half_points));
                }
            }
        }
        true
    }

    pub(super) fn play_out(&mut self, mut pair: impl FnMut(u32, [usize; 2]) -> [u64; 2]) {
        while self.play_round(&mut pair) {}
    }
}

/// Players with ratings from a normal distribution, and the games that they have played.
struct Field {
    ratings: Vec<f64>,
    games: Vec<RatedGame>,
    random: Generator,
}

impl Field {
    fn new(players: usize, deviation: f64, seed: u64) -> Self {
        let mut random = generator(&[seed]);
        let mut normal = || (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
        let ratings = (0..players).map(|_| deviation * normal()).collect();
        Self { ratings, games: Vec::new(), random }
    }

    /// Moving first is worth 30 Elo, and equal players draw one game in five.
    fn play_pair(&mut self, group: u32, [one, other]: [usize; 2]) -> [u64; 2] {
        let [own, theirs] = [[one, other], [other, one]].map(|[first, second]| {
            let lead = self.ratings[first] - self.ratings[second] + 30.0;
            let score = 1.0 / (1.0 + 10_f64.powf(-lead / 400.0));
            let half_draw = 0.4 * score * (1.0 - score);
            let luck: f64 = self.random.random();
            let half_points =
                u8::from(luck < score - half_draw) + u8::from(luck < score + half_draw);
            let [first, second] = [first, second].map(|player| player as u32);
            self.games.push(RatedGame {
                group,
                first,
                second,
                half_points,
                is_adaptive: group >= OPENINGS_IN_ROUND,
                ..RatedGame::default()
            });
            u64::from(half_points)
        });
        [own, 2 - theirs]
    }

    fn play(&mut self, system: System, pairs: u64) -> Contest {
        let mut contest = Contest::new(system, self.ratings.len(), pairs);
        contest.play_out(|group, players| self.play_pair(group, players));
        contest
    }

    /// Plays one round of a round robin.
    fn play_in_turn(&mut self, round: usize, pairs: usize) {
        for players in circle_round(self.ratings.len(), round) {
            for pair in 0..pairs {
                self.play_pair(round as u32 * OPENINGS_IN_ROUND + pair as u32, players);
            }
        }
        self.forget_how_opponents_were_chosen();
    }

    fn forget_how_opponents_were_chosen(&mut self) {
        for game in &mut self.games {
            game.is_adaptive = false;
        }
    }

    fn ranks_by_points(&self) -> Vec<usize> {
        let mut points = vec![0; self.ratings.len()];
        for game in &self.games {
            points[game.first as usize] += u32::from(game.half_points);
            points[game.second as usize] += u32::from(2 - game.half_points);
        }
        super::ranks(&points)
    }

    /// The percentage of all twos of players that `ranks` has the wrong way round. A tie counts half.
    fn ranking_error(&self, ranks: &[usize]) -> f64 {
        let players = ranks.len();
        let twos = (0..players).flat_map(|one| (0..players).map(move |other| (one, other)));
        let wrong = twos.filter(|&(one, other)| self.ratings[one] > self.ratings[other]).map(
            |(stronger, weaker)| f64::from(1 + ranks[stronger].cmp(&ranks[weaker]) as i32) / 2.0,
        );
        100.0 * wrong.sum::<f64>() / (players * (players - 1) / 2) as f64
    }

    fn fit(&self) -> Vec<Estimate> {
        Ratings::new(self.ratings.len(), self.games.clone(), 2, None).players
    }

    /// For each player who has a rating or a bound on the common scale, whether it holds the truth.
    fn covered(&self) -> Vec<Option<bool>> {
        let fitted = self.fit();
        let both = || fitted.iter().zip(&self.ratings);
        let rated = || both().filter_map(|(estimate, truth)| estimate.value.and(Some(truth)));
        let zero = rated().sum::<f64>() / rated().count() as f64;
        let covers = |(estimate, truth): (&Estimate, &f64)| {
            let has_interval = estimate.low.or(estimate.high).is_some() && zero.is_finite();
            has_interval.then(|| !estimate.excludes(truth - zero))
        };
        both().map(covers).collect()
    }

    fn ranks_by_elo(&self) -> Vec<usize> {
        let beyond = |rating: &Estimate| if rating.low.is_some() { i64::MAX } else { i64::MIN };
        let key =
            |rating: &Estimate| rating.value.map_or(beyond(rating), |elo| (100.0 * elo) as i64);
        super::ranks(&self.fit().iter().map(key).collect::<Vec<_>>())
    }
}

/// One round of a round robin among an even number of `players`, by the circle method.
fn circle_round(players: usize, round: usize) -> impl Iterator<Item = [usize; 2]> {
    let last = players - 1;
    let across =
        (1..players / 2).map(move |gap| [(round + gap) % last, (round + last - gap) % last]);
    across.chain([[round, last]])
}

fn percent_true(trials: &[bool]) -> f64 {
    100.0 * trials.iter().filter(|&&is_true| is_true).count() as f64 / trials.len() as f64
}

/// In that many contests among 24 players, the percentage of intervals that hold the truth: of all, of
/// the winners', and of all if the fit took the opponents as fixed. One player has an added `lead`.
fn coverage(is_swiss: bool, pairs: u64, [deviation, lead]: [f64; 2], contests: u64) -> [f64; 3] {
    let mut everybody = Vec::new();
    let mut winners = Vec::new();
    let mut without_prior = Vec::new();
    for seed in 0..contests {
        let mut field = Field::new(24, deviation, seed);
        field.ratings[seed as usize % 24] += lead;
        let swiss = System::Swiss { rounds: 7, seed };
        let system = if is_swiss { swiss } else { System::Knockout { tie_breaks: 10 } };
        let ranks = field.play(system, pairs).ranks();
        for (covers, rank) in field.covered().into_iter().zip(ranks) {
            everybody.extend(covers);
            winners.extend(covers.filter(|_| rank == 1));
        }
        field.forget_how_opponents_were_chosen();
        without_prior.extend(field.covered().into_iter().flatten());
    }
    [everybody, winners, without_prior].map(|trials| percent_true(&trials))
}

#[test]
fn a_swiss_among_equals_needs_the_prior() {
    let [everybody, _, without_prior] = coverage(true, 3, [0.0, 0.0], 20);
    assert!(everybody >= 95.0 && without_prior < 90.0, "{everybody}, {without_prior}");
}

#[test]
#[ignore = "plays 3,600 contests"]
fn ratings_cover_although_results_choose_the_opponents() {
    for (format, is_swiss) in [("Swiss", true), ("knockout", false)] {
        for field in [[0.0, 0.0], [200.0, 0.0], [30.0, 400.0]] {
            for pairs in [1, 3, 20] {
                let percents @ [everybody, winners, _] = coverage(is_swiss, pairs, field, 200);
                println!("{format}, deviation and lead {field:?}, {pairs} pairs: {percents:.1?}");
                assert!(everybody >= 94.0 && winners >= 85.0);
            }
        }
    }
}

#[test]
fn a_matchs_interval_covers_although_it_stops_at_the_first_lead() {
    for (pairs, lead) in [(1, 0.0), (3, 0.0), (3, 200.0), (10, 0.0), (10, 50.0), (50, 0.0)] {
        let covers = |seed| {
            let mut field = Field::new(2, 0.0, seed);
            field.ratings[0] = lead;
            let mut outcomes = Outcomes::pairs([0; 5]);
            Contest::new(System::Knockout { tie_breaks: 10 }, 2, pairs).play_out(
                |group, players| {
                    let half_points = field.play_pair(group, players);
                    outcomes.add([half_points.iter().sum::<u64>() as usize; 2], false);
                    half_points
                },
            );
            !outcomes.elo().excludes(lead)
        };
        let trials: Vec<bool> = (0..500).map(covers).collect();
        assert!(percent_true(&trials) >= 94.0, "{pairs} pairs at {lead} Elo");
    }
}

/// The round robin is played round by round, until it ranks as well as the Swiss did: by points
/// against the Swiss's ranks, and by Elo against its Elo. All matches have three pairs.
#[test]
#[ignore = "plays two million games"]
fn a_swiss_saves_games_by_its_ratings_among_unequal_players() {
    for (players, rounds, trials) in [(30, 7, 200), (100, 9, 30), (100, 25, 15)] {
        for deviation in [100.0, 400.0] {
            let mut swiss = [0.0; 2];
            let mut round_robin = vec![[0.0; 2]; 2 * rounds + 2];
            for seed in 0..trials {
                let add = |means: &mut [f64; 2], field: &Field, ranks: Vec<usize>| {
                    means[0] += field.ranking_error(&ranks) / trials as f64;
                    means[1] += field.ranking_error(&field.ranks_by_elo()) / trials as f64;
                };
                let mut field = Field::new(players, deviation, seed);
                let ranks = field.play(System::Swiss { rounds: rounds as u32, seed }, 3).ranks();
                add(&mut swiss, &field, ranks);
                field.games.clear();
                for (round, means) in round_robin.iter_mut().enumerate() {
                    field.play_in_turn(round, 3);
                    add(means, &field, field.ranks_by_points());
                }
            }
            let [by_points, by_elo] = [0, 1].map(|order| {
                1 + round_robin.iter().position(|errors| errors[order] <= swiss[order]).unwrap()
            });
            println!(
                "{players} players, deviation {deviation}, {rounds} rounds: {swiss:.1?}% wrong by rank \
                 and by Elo, as a round robin after {by_points} and {by_elo} rounds"
            );
            assert!(deviation < 400.0 || by_elo > rounds);
        }
    }
}

/// Prints the time of the slowest round, which is no part of the test.
#[test]
#[ignore = "pairs 1,000 players"]
fn a_thousand_players_are_paired_in_the_first_rounds_and_when_nearly_all_have_met() {
    let mut field = Field::new(1000, 200.0, 1);
    for rounds_before in [0, 500, 900, 989] {
        let mut slowest = Duration::ZERO;
        let mut contest = Contest::new(System::Swiss { rounds: 999, seed: 1 }, 1000, 1);
        // The earlier rounds are those of a round robin.
        for round in 0..rounds_before {
            let meeting = |[one, other]: [usize; 2]| Match::new(one, Some(other));
            contest.rounds.push(circle_round(1000, round).map(meeting).collect());
        }
        for _ in 0..10 {
            let start = Instant::now();
            contest.play_round(&mut |group, players| field.play_pair(group, players));
            slowest = slowest.max(start.elapsed());
            let paired = contest.latest_round().iter().filter_map(|meeting| meeting.players());
            assert_eq!(paired.flatten().collect::<HashSet<_>>().len(), 1000);
        }
        println!("the slowest of ten rounds after {rounds_before}: {slowest:?}");
    }
}
