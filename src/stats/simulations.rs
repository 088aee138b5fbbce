//! Seeded checks that intervals cover, and tests err, as often as they claim.
//! `cargo test --lib simulations -- --nocapture` prints the rates.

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
    let intervals: Vec<bool> = estimates.iter().filter_map(|it| covers(it.0, it.1)).collect();
    let one_sided = estimates.iter().filter(|(it, _)| it.low.is_some() != it.high.is_some());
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
    (0..count).for_each(|_| counts[draw(chances, random)] += 1);
    Outcomes::pairs(counts)
}

/// The chances of each pair when the lead moves `shift` from every losing pair to its mirror.
fn leaning(shift: f64) -> [f64; 5] {
    [0.15 - shift, 0.1 - shift, 0.5, 0.1 + shift, 0.15 + shift]
}

/// The true logistic and normalised Elo of pairs with these chances.
fn true_elo(chances: &[f64; 5]) -> (f64, f64) {
    let moment = |power| (0..5).map(|i| chances[i] * (i as f64 / 4.0).powi(power)).sum::<f64>();
    let (mean, variance) = (moment(1), moment(2) - moment(1).powi(2));
    (elo_of(mean), ELO_PER_DEVIATION * (mean - 0.5) / (2.0 * variance).sqrt())
}

fn normal(random: &mut Generator) -> f64 {
    (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0
}

#[test]
fn pairing_intervals_cover() {
    let chances = leaning(0.05);
    let (elo, normalized) = true_elo(&chances);
    for (count, least, most_open) in [(10, 87.0, 0.2), (30, 92.5, 0.0), (200, 93.5, 0.0)] {
        let allowed =
            Allowed { covering: [least, 96.0], most_missing: 0.0, most_one_sided: most_open };
        check_intervals(&format!("Elo, {count} pairs"), 20_000, allowed, |random| {
            (pairs(&chances, count, random).elo(), elo)
        });
        // Outcomes that are all alike have no normalised Elo.
        let allowed = Allowed { most_missing: most_open, most_one_sided: 0.0, ..allowed };
        check_intervals(&format!("nElo, {count} pairs"), 20_000, allowed, |random| {
            (pairs(&chances, count, random).normalized_elo(), normalized)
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
                let (mut counts, verdict) =
                    ([0; 5], |it| sprt.verdict_at(sprt.llr(&Outcomes::pairs(it))));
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
            let score = 1.0 / (1.0 + (-(lead + TRUE_ADVANTAGE) / ELO_PER_LOGIT).exp());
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
