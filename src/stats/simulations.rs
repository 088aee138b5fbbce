//! Seeded checks that intervals cover, and tests err, as often as they claim.
//! `cargo test --lib simulations -- --nocapture` prints the rates.

use std::collections::HashSet;

use rand::RngExt;

use super::estimate::{ELO_PER_LOGIT, elo_of};
use super::sample::ELO_PER_DEVIATION;
use super::*;
use crate::random::{Generator, generator};

/// Whether the interval holds `truth`, or `None` if it has neither end. One end is a bound.
fn covers(Estimate { low, high, .. }: Estimate, truth: f64) -> Option<bool> {
    low.or(high)?;
    Some(low.is_none_or(|low| low <= truth) && high.is_none_or(|high| truth <= high))
}

fn check_share(what: &str, count: usize, total: usize, range: [f64; 2]) {
    let percent = 100.0 * count as f64 / total as f64;
    println!("{what}: {percent:.2}% of {total}");
    assert!((range[0]..=range[1]).contains(&percent), "{what}: {percent}%");
}

/// Checks the percentage of `trials` for which `trial` is true.
fn check_rate(what: &str, trials: u64, range: [f64; 2], trial: impl Fn(&mut Generator) -> bool) {
    let hits = (0..trials).filter(|&seed| trial(&mut generator(&[seed]))).count();
    check_share(what, hits, trials as usize, range);
}

/// The percentages that a check of intervals allows.
#[derive(Clone, Copy)]
struct Allowed {
    /// Of the intervals, those that hold the truth.
    covering: [f64; 2],
    /// Of the estimates, the most that have no interval.
    most_missing: f64,
    /// Of the estimates, the most that have an interval with only one end.
    most_one_sided: f64,
}

/// Checks the intervals of `trials` estimates. `trial` gives one, with its true value.
fn check_intervals(
    what: &str,
    trials: u64,
    allowed: Allowed,
    trial: impl Fn(&mut Generator) -> (Estimate, f64),
) {
    let estimates: Vec<_> = (0..trials).map(|seed| trial(&mut generator(&[seed]))).collect();
    let intervals: Vec<bool> =
        estimates.iter().filter_map(|&(estimate, truth)| covers(estimate, truth)).collect();
    let one_sided = estimates.iter().filter(|(ends, _)| ends.low.is_some() != ends.high.is_some());
    for (kind, count, most) in [
        ("no interval", estimates.len() - intervals.len(), allowed.most_missing),
        ("one end", one_sided.count(), allowed.most_one_sided),
    ] {
        check_share(&format!("{what}, {kind}"), count, estimates.len(), [0.0, most]);
    }
    let covering = intervals.iter().filter(|&&covers| covers).count();
    check_share(&format!("{what}, covering"), covering, intervals.len(), allowed.covering);
}

fn draw(chances: &[f64], random: &mut Generator) -> usize {
    let mut left: f64 = random.random();
    let reached = |chance: &f64| {
        left -= chance;
        left < 0.0
    };
    chances.iter().position(reached).unwrap_or(chances.len() - 1)
}

fn pairs(chances: &[f64; 5], count: u32, random: &mut Generator) -> Outcomes {
    let mut counts = [0; 5];
    for _ in 0..count {
        counts[draw(chances, random)] += 1;
    }
    Outcomes::pairs(counts)
}

/// The chances of each pair when the lead moves `shift` from every losing pair to its mirror.
fn leaning(shift: f64) -> [f64; 5] {
    [0.15 - shift, 0.1 - shift, 0.5, 0.1 + shift, 0.15 + shift]
}

/// The true logistic and normalised Elo of pairs with these chances.
fn true_elo(chances: &[f64; 5]) -> (f64, f64) {
    let moment = |power| (0..5).map(|i| chances[i] * (i as f64 / 4.0).powi(power)).sum::<f64>();
    let mean = moment(1);
    let variance = moment(2) - mean.powi(2);
    (elo_of(mean), ELO_PER_DEVIATION * (mean - 0.5) / (2.0 * variance).sqrt())
}

fn normal(random: &mut Generator) -> f64 {
    (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0
}

/// The chances of each pair of independent games at a lead of `elo`, where `drawn` is the share of
/// the underdog's points that come from draws.
fn at_lead(elo: f64, drawn: f64) -> [f64; 5] {
    let conceded = 1.0 - score_of(elo);
    let draw = 2.0 * drawn * conceded;
    let game = [conceded - draw / 2.0, draw, 1.0 - conceded - draw / 2.0];
    let mut chances = [0.0; 5];
    for (first, second) in (0..9).map(|cell| (cell / 3, cell % 3)) {
        chances[first + second] += game[first] * game[second];
    }
    chances
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}

/// Checks that at least `least` percent of the intervals hold the truth. One with no ends does.
fn check_coverage(
    what: &str,
    trials: u64,
    least: f64,
    trial: impl Fn(&mut Generator) -> (Estimate, f64),
) {
    check_rate(what, trials, [least, 100.0], |random| {
        let (estimate, truth) = trial(random);
        covers(estimate, truth) != Some(false)
    });
}

#[test]
fn pairing_intervals_cover() {
    for (count, least) in [(3, 92.0), (5, 92.0), (10, 92.0), (30, 94.0), (100, 94.0), (300, 94.0)] {
        for (elo, drawn) in [(0.0, 0.0), (0.0, 0.8), (200.0, 0.3), (500.0, 0.0), (500.0, 0.8)] {
            let chances = at_lead(elo, drawn);
            let what = format!("Elo {elo}, {drawn} drawn, {count} pairs");
            check_coverage(&what, 6000, least, |random| {
                (pairs(&chances, count, random).elo(), elo)
            });
        }
        let chances = leaning(0.05);
        check_coverage(&format!("nElo, {count} pairs"), 6000, least - 1.0, |random| {
            (pairs(&chances, count, random).normalized_elo(), true_elo(&chances).1)
        });
    }
}

#[test]
fn every_figure_agrees_with_the_interval() {
    for seed in 0..4000 {
        let mut random = generator(&[seed]);
        let count = [3, 8, 30, 260, 1000][seed as usize % 5];
        // The lead is near the least that so many pairs can show.
        let elo = random.random_range(-900.0..900.0) / f64::from(count).sqrt();
        let outcomes = pairs(&at_lead(elo, 0.3), count, &mut random);
        let is_ahead = outcomes.elo().low > Some(0.0);
        assert_eq!(outcomes.lead() == Lead::Ahead, is_ahead, "{outcomes:?}");
        if let Some(superiority) = outcomes.superiority() {
            assert_eq!(superiority > 97.5, is_ahead, "{outcomes:?}");
            assert_eq!(outcomes.normalized_elo().low > Some(0.0), is_ahead, "{outcomes:?}");
        }
    }
}

/// Player 0's outcomes against player 1, and the games from which ratings are fitted.
struct Match {
    outcomes: Outcomes,
    games: Vec<RatedGame>,
    seen: HashSet<[u32; 2]>,
}

impl Match {
    fn new() -> Self {
        Self { outcomes: Outcomes::pairs([0; 5]), games: Vec::new(), seen: HashSet::new() }
    }

    /// Adds a pair. Each game has its course, and player 0's half points unless it was disputed.
    fn add(&mut self, games: [(u32, Option<usize>); 2]) {
        let is_repeat = !self.seen.insert(games.map(|(course, _)| course));
        let range =
            [0, 2].map(|disputed| games.iter().map(|game| game.1.unwrap_or(disputed)).sum());
        self.outcomes.add(range, is_repeat);
        for (first, (course, earned)) in (0..).zip(games) {
            let own = earned.unwrap_or(1) as u8;
            self.games.push(RatedGame {
                group: self.outcomes.total() as u32,
                first,
                second: 1 - first,
                course,
                half_points: if first == 0 { own } else { 2 - own },
                is_disputed: earned.is_none(),
                is_forfeit: false,
                is_repeat,
                is_adaptive: false,
            });
        }
    }

    fn rated_lead(self) -> Estimate {
        Ratings::new(2, self.games, 2, None).lead(&[0], &[1]).unwrap_or_default()
    }
}

/// Two slightly random players. From each opening and with each colour, nine games in ten follow
/// one main line, and the rest one of 50 others. Player 0 wins just the main lines that are `won`,
/// and four in five of the others.
fn slightly_random(won: &[[bool; 2]], iterations: usize, random: &mut Generator) -> Match {
    let mut played = Match::new();
    for opening in (0..won.len()).cycle().take(iterations) {
        played.add([0, 1].map(|colour| {
            let line: u32 = if random.random_bool(0.9) { 0 } else { random.random_range(1..=50) };
            let wins = if line == 0 { won[opening][colour] } else { line <= 40 };
            (1 + line + 100 * (2 * opening + colour) as u32, Some(2 * usize::from(wins)))
        }));
    }
    played
}

#[test]
fn slightly_random_players_are_measured_without_bias() {
    let few = [[true, false], [false, false], [false, true], [false, false]];
    for (openings, won) in [("one opening", &[[false; 2]][..]), ("four openings", &few)] {
        let main_lines = won.iter().filter(|won| won[0]).count() as f64 / won.len() as f64;
        let truth = elo_of(0.9 * main_lines + 0.1 * 0.8);
        for iterations in [12, 60, 400] {
            let what = format!("slightly random, {openings}, {iterations} iterations");
            check_coverage(&format!("{what}, pairing"), 400, 94.0, |random| {
                (slightly_random(won, iterations, random).outcomes.elo(), truth)
            });
            check_coverage(&format!("{what}, ratings"), 400, 94.0, |random| {
                (slightly_random(won, iterations, random).rated_lead(), truth)
            });
            // Player 0 is far the weaker, although it wins most of the distinct games.
            check_rate(&format!("{what}, false h1"), 100, [0.0, 0.0], |random| {
                let sprt = Sprt { elo1: 100.0, ..Sprt::default() };
                let outcomes = slightly_random(won, iterations, random).outcomes;
                sprt.verdict_at(sprt.llr(&outcomes)) == Verdict::H1
            });
        }
    }
}

#[test]
fn copies_of_one_opponent_are_no_more_evidence_than_one() {
    let copies: Vec<u32> = (1..=12).collect();
    for (iterations, truth) in [(3, 0.0), (3, 200.0), (10, 200.0), (30, 200.0)] {
        let what = format!("12 copies, Elo {truth}, {iterations} iterations");
        check_coverage(&what, 400, 93.0, |random| {
            let mut games = Vec::new();
            for (group, colour) in (0..iterations).flat_map(|group| [(group, 0), (group, 1)]) {
                let first_wins = random.random_bool(score_of(truth)) == (colour == 0);
                games.extend(copies.iter().map(|&copy| RatedGame {
                    group,
                    first: [0, copy][colour],
                    second: [copy, 0][colour],
                    course: 1 + 2 * group + colour as u32,
                    half_points: 2 * u8::from(first_wins),
                    ..RatedGame::default()
                }));
            }
            let ratings = Ratings::new(13, games, 2, None);
            // A perfect score has a bound against the player's opponents.
            (ratings.lead(&[0], &copies).unwrap_or(ratings.players[0]), truth)
        });
    }
}

#[test]
fn intervals_cover_when_a_player_disputes_its_losses() {
    for (truth, share) in [(-100.0, 1.0), (-100.0, 0.2), (300.0, 0.2)] {
        let play = |random: &mut Generator| {
            let mut played = Match::new();
            for iteration in 1..=100 {
                played.add([0, 1].map(|colour| {
                    let wins = random.random_bool(score_of(truth));
                    let is_admitted = wins || !random.random_bool(share);
                    (2 * iteration + colour, is_admitted.then_some(2 * usize::from(wins)))
                }));
            }
            played
        };
        let what = format!("Elo {truth}, {share} of the losses disputed");
        check_coverage(&format!("{what}, pairing"), 400, 94.0, |random| {
            (play(random).outcomes.elo(), truth)
        });
        check_coverage(&format!("{what}, ratings"), 400, 94.0, |random| {
            (play(random).rated_lead(), truth)
        });
    }
}

#[test]
fn equal_players_are_rarely_told_apart() {
    for count in [3, 10, 30, 200] {
        check_rate(&format!("false lead, {count} pairs"), 2000, [0.0, 5.5], |random| {
            matches!(pairs(&leaning(0.0), count, random).lead(), Lead::Ahead | Lead::Behind)
        });
    }
}

#[test]
fn sequential_tests_err_at_their_stated_rates() {
    let (logistic, normalized) = true_elo(&leaning(0.035));
    for (model, elo1) in [(Model::Normalized, normalized), (Model::Logistic, logistic)] {
        let sprt = Sprt { elo0: 0.0, elo1, alpha: 0.05, beta: 0.1, model };
        let cases = [(0.0, Verdict::H1, [3.5, 6.5]), (0.035, Verdict::H0, [8.0, 12.0])];
        for (shift, wrong, range) in cases {
            check_rate(&format!("{model} test, false {wrong}"), 2500, range, |random| {
                let verdict = |counts| sprt.verdict_at(sprt.llr(&Outcomes::pairs(counts)));
                let mut counts = [0; 5];
                while verdict(counts) == Verdict::Undecided {
                    counts[draw(&leaning(shift), random)] += 1;
                }
                verdict(counts) == wrong
            });
        }
    }
}

#[test]
fn the_ratio_is_finite_and_mirrors_for_any_test_that_passes_its_check() {
    for seed in 0..2000 {
        let mut random = generator(&[seed]);
        let (model, limit) =
            [(Model::Normalized, 200.0), (Model::Logistic, 1000.0)][seed as usize % 2];
        let elo = random.random_range(0.5..=limit);
        let sprt = Sprt { elo0: -elo, elo1: elo, alpha: 0.05, beta: 0.05, model };
        let counts = [(); 5].map(|()| {
            let most = [0, 3, 100, 1_000_000][random.random_range(0..4_u32) as usize];
            random.random_range(0..=most)
        });
        let outcomes = Outcomes::pairs(counts);
        let (llr, mirrored) = (sprt.llr(&outcomes), sprt.llr(&outcomes.reversed()));
        assert!(
            (llr + mirrored).abs() <= 1e-3 * llr.abs().max(1.0),
            "{sprt:?} {counts:?}: {llr} {mirrored}"
        );
    }
}

const TRUE_RATINGS: [f64; 4] = [90.0, 20.0, -30.0, -80.0];
const TRUE_ADVANTAGE: f64 = 40.0;

/// A tournament with draws, in which the opening's luck decides about half of an iteration's games.
fn tournament(iterations: u32, gauntlet: bool, random: &mut Generator) -> Ratings {
    let mut games = Vec::new();
    for group in 0..iterations {
        let opening_luck: f64 = random.random();
        for (first, second) in (0..4).flat_map(|first| (0..4).map(move |second| (first, second))) {
            if first == second || (gauntlet && first != 0 && second != 0) {
                continue;
            }
            let lead = TRUE_RATINGS[first as usize] - TRUE_RATINGS[second as usize];
            let score = score_of(lead + TRUE_ADVANTAGE);
            let luck = if random.random() { opening_luck } else { random.random() };
            let half_points = u8::from(luck < score - 0.08) + u8::from(luck < score + 0.08);
            games.push(RatedGame { group, first, second, half_points, ..RatedGame::default() });
        }
    }
    Ratings::new(4, games, 2, None)
}

#[test]
fn rating_intervals_cover() {
    for (format, gauntlet) in [("round robin", false), ("gauntlet", true)] {
        for (iterations, most) in [(3, 99.5), (10, 98.0), (30, 97.0), (200, 96.5)] {
            // Six games for each opponent are at times too few for a finite estimate.
            let (most_missing, most_one_sided) =
                if gauntlet && iterations == 3 { (8.0, 5.0) } else { (0.0, 0.0) };
            let allowed = Allowed { covering: [93.5, most], most_missing, most_one_sided };
            let what = format!("{format}, {iterations} iterations");
            check_intervals(&format!("rating, {what}"), 1500, allowed, |random| {
                let player = random.random_range(0..4_u32) as usize;
                let ratings = tournament(iterations, gauntlet, random).players;
                // Zero is the mean of those who have a value.
                let rated = || (0..4).filter(|&i| ratings[i].value.is_some());
                let zero = rated().map(|i| TRUE_RATINGS[i]).sum::<f64>() / rated().count() as f64;
                (ratings[player], TRUE_RATINGS[player] - zero)
            });
            check_intervals(&format!("advantage, {what}"), 1500, allowed, |random| {
                let advantage = tournament(iterations, gauntlet, random).advantage;
                (advantage.unwrap_or_default(), TRUE_ADVANTAGE)
            });
        }
    }
}

#[test]
fn speedup_intervals_cover() {
    let allowed = Allowed { covering: [88.0, 99.0], most_missing: 0.0, most_one_sided: 0.0 };
    for positions in [4, 8, 16] {
        check_intervals(&format!("speed-up, {positions} positions"), 300, allowed, |random| {
            let mut position = |_| {
                let (size, gain) = (normal(random).exp(), 1.8 * (0.15 * normal(random)).exp());
                let mut times =
                    |time: f64| (0..5).map(|_| time * (0.05 * normal(random)).exp()).collect();
                Timings { baseline: times(size), candidate: times(size / gain) }
            };
            (speedup(&(0..positions).map(&mut position).collect::<Vec<_>>()), 1.8)
        });
    }
}
