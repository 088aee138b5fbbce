//! Everyone's rating on one scale, with bounds for those whom the games put infinitely far off.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::mem;

use super::Estimate;
use super::estimate::{elo_of, least_chance};
use super::fit::{Fit, RatedGame};

/// Fitting takes time in the cube of the number of players.
pub const MAX_RATED_PLAYERS: usize = 1000;

/// What a rating of zero means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Scale {
    /// The anchor, or the mean of the players whose rating has a value.
    #[default]
    Common,
    /// There is no common scale, so each bound is against the mean of that player's opponents.
    OwnOpponents,
}

/// The ratings in one game, in Elo.
#[derive(Default)]
pub struct Ratings {
    /// Each player's rating.
    pub players: Vec<Estimate>,
    /// What moving first is worth, if the games give it a finite value apart from the ratings.
    pub advantage: Option<Estimate>,
    /// What the ratings are measured from.
    pub scale: Scale,
    /// The players whose rating has a value, in the order of the fit.
    core: Vec<u32>,
    /// The anchor's place in the fit.
    zero: Option<usize>,
    fit: Option<Fit>,
}

impl Ratings {
    /// Rates `players` players. `games_each` games make one independent outcome: 2 for pairs.
    /// The `anchor` is rated zero, if its rating is finite.
    pub fn new(
        players: usize,
        mut games: Vec<RatedGame>,
        games_each: u64,
        anchor: Option<u32>,
    ) -> Self {
        games.sort_unstable_by_key(|game| (game.group, game.first, game.second));
        let core = main_component(players, &games);
        let place = |player: u32| core.binary_search(&player).ok();
        let inside = |game: &RatedGame| {
            let (first, second) = (place(game.first)? as u32, place(game.second)? as u32);
            Some(RatedGame { first, second, ..*game })
        };
        let inner: Vec<RatedGame> = games.iter().filter_map(inside).collect();
        let fit = (2..=MAX_RATED_PLAYERS).contains(&core.len()).then(|| {
            let fit = |with_advantage| Fit::new(core.len(), &inner, games_each, with_advantage);
            fit(true).or_else(|| fit(false))
        });
        let fit = fit.flatten();

        let mut records = vec![Record::default(); players];
        for game in &games {
            for (own, other) in [(game.first, game.second), (game.second, game.first)] {
                if fit.is_none() || (place(own).is_none() && place(other).is_some()) {
                    records[own as usize].add(game, own, place(other));
                }
            }
        }
        let zero = anchor.and_then(place);
        let rate = |(player, record): (usize, &Record)| match (&fit, place(player as u32)) {
            (Some(fit), Some(place)) => fit.mean_rating(&[(place, 1.0)], zero),
            _ => record.bound(fit.as_ref(), zero, games_each),
        };
        Self {
            players: records.iter().enumerate().map(rate).collect(),
            advantage: fit.as_ref().and_then(Fit::advantage),
            scale: if fit.is_some() { Scale::Common } else { Scale::OwnOpponents },
            core,
            zero,
            fit,
        }
    }

    /// The mean rating of `players` less that of `others`, if all of them have a value.
    pub fn lead(&self, players: &[u32], others: &[u32]) -> Option<Estimate> {
        let shares = |group: &[u32], sign: f64| -> Vec<(u32, f64)> {
            group.iter().map(|&player| (player, sign / group.len() as f64)).collect()
        };
        players.first().and(others.first())?;
        self.contrast(&[shares(players, 1.0), shares(others, -1.0)].concat())
    }

    /// The rating of `player` less the mean of `others`, who must all have a value. If the player has
    /// only a bound, so has the result.
    pub fn above(&self, player: u32, others: &[u32]) -> Estimate {
        let bound = || {
            let place = |other| Some((self.core.binary_search(other).ok()?, 1.0));
            let places: Vec<_> = others.iter().map(place).collect::<Option<_>>()?;
            let mean = self.fit.as_ref()?.mean_rating(&places, self.zero);
            Some(self.players[player as usize].minus(&mean)).filter(|_| !others.is_empty())
        };
        self.lead(&[player], others).or_else(bound).unwrap_or_default()
    }

    /// The least-squares slope of some players' ratings against a number for each.
    pub fn slope(&self, points: &[(u32, f64)]) -> Option<Estimate> {
        let mean = points.iter().map(|&(_, x)| x).sum::<f64>() / points.len() as f64;
        let squares: f64 = points.iter().map(|&(_, x)| (x - mean).powi(2)).sum();
        let weights = points.iter().map(|&(player, x)| (player, (x - mean) / squares));
        self.contrast(&weights.collect::<Vec<_>>()).filter(|_| squares > 1e-12)
    }

    fn contrast(&self, weights: &[(u32, f64)]) -> Option<Estimate> {
        let place =
            |&(player, weight): &(u32, f64)| Some((self.core.binary_search(&player).ok()?, weight));
        let places: Vec<_> = weights.iter().map(place).collect::<Option<_>>()?;
        Some(self.fit.as_ref()?.contrast(places.into_iter()))
    }
}

/// The games that bound one player's rating.
#[derive(Debug, Clone, Default)]
struct Record {
    games: f64,
    points: f64,
    /// The games that repeat neither an earlier outcome nor a game against another opponent.
    distinct: f64,
    /// The group and course of each distinct game, and whether the player moved first in it.
    courses: HashSet<(u32, u32, bool)>,
    /// Games against each rated opponent, by place in the fit.
    opponents: BTreeMap<usize, f64>,
}

impl Record {
    fn add(&mut self, game: &RatedGame, player: u32, opponent: Option<usize>) {
        let is_first = game.first == player;
        self.games += 1.0;
        self.points += if is_first { game.points() } else { 1.0 - game.points() };
        let is_new = game.course == 0 || self.courses.insert((game.group, game.course, is_first));
        self.distinct += f64::from(is_new && !game.is_repeat);
        if let Some(place) = opponent {
            *self.opponents.entry(place).or_default() += 1.0;
        }
    }

    /// The bound that a perfect or zero score gives; nothing for any other.
    fn bound(&self, fit: Option<&Fit>, zero: Option<usize>, games_each: u64) -> Estimate {
        if self.games == 0.0 {
            return Estimate::default();
        }
        let opponents = fit.map_or(Estimate::around(0.0, 0.0), |fit| {
            fit.mean_rating(&self.opponents.clone().into_iter().collect::<Vec<_>>(), zero)
        });
        let gap = elo_of(least_chance(self.distinct.max(1.0) / games_each as f64));
        Estimate {
            value: None,
            low: opponents.low.filter(|_| self.points == self.games).map(|low| low + gap),
            high: opponents.high.filter(|_| self.points == 0.0).map(|high| high - gap),
        }
    }
}

/// The players to rate, in ascending order. Differences in rating are finite only within a strongly
/// connected component of the graph of who took points from whom. This is the component with the
/// most working players, since broken ones take points from each other too. By Kosaraju's algorithm.
fn main_component(players: usize, games: &[RatedGame]) -> Vec<u32> {
    let mut took_from = vec![Vec::new(); players];
    let mut gave_to = took_from.clone();
    for game in games {
        let takers = [(game.first, game.second, 0), (game.second, game.first, 2)];
        for (taker, giver, nothing) in takers {
            if game.half_points != nothing {
                took_from[taker as usize].push(giver);
                gave_to[giver as usize].push(taker);
            }
        }
    }
    let mut seen = vec![false; players];
    let order: Vec<u32> =
        (0..players as u32).flat_map(|player| postorder(player, &took_from, &mut seen)).collect();
    seen.fill(false);
    let components = order.into_iter().rev().map(|player| {
        let mut component = postorder(player, &gave_to, &mut seen);
        component.sort_unstable();
        component
    });
    let works = working(players, games);
    let merit = |component: &Vec<u32>| {
        let working = component.iter().filter(|&&player| works[player as usize]).count();
        (working, component.len(), Reverse(component.first().copied()))
    };
    components.max_by_key(merit).unwrap_or_default()
}

/// Whether each player works: it earned a point by play, or it played and never forfeited.
fn working(players: usize, games: &[RatedGame]) -> Vec<bool> {
    let mut played = vec![false; players];
    let mut earned = played.clone();
    let mut forfeited = played.clone();
    for game in games {
        for (player, lost_at) in [(game.first as usize, 0), (game.second as usize, 2)] {
            let has_lost = game.half_points == lost_at;
            played[player] = true;
            earned[player] |= !has_lost && !game.is_forfeit && !game.is_disputed;
            forfeited[player] |= has_lost && game.is_forfeit;
        }
    }
    (0..players).map(|player| earned[player] || (played[player] && !forfeited[player])).collect()
}

/// The players not yet `seen` whom `start` leads to, in the order that a depth-first search leaves them.
fn postorder(start: u32, links: &[Vec<u32>], seen: &mut [bool]) -> Vec<u32> {
    let mut enter = |player: u32| {
        let is_new = !mem::replace(&mut seen[player as usize], true);
        is_new.then(|| (player, links[player as usize].iter()))
    };
    let mut path = Vec::from_iter(enter(start));
    let mut order = Vec::new();
    while let Some((player, rest)) = path.last_mut() {
        match rest.find_map(|&next| enter(next)) {
            Some(next) => path.push(next),
            None => {
                order.push(*player);
                path.pop();
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rates games given as the first mover, the second, and the first mover's wins and losses.
    fn rate(players: usize, scores: &[(u32, u32, u32, u32)]) -> Ratings {
        let games = scores.iter().flat_map(|&(first, second, wins, losses)| {
            (0..wins + losses).map(move |group| RatedGame {
                group,
                first,
                second,
                half_points: 2 * u8::from(group < wins),
                ..RatedGame::default()
            })
        });
        Ratings::new(players, games.collect(), 2, None)
    }

    #[test]
    fn two_players_get_the_closed_form() {
        let ratings = rate(2, &[(0, 1, 80, 20), (1, 0, 40, 60)]);
        let (as_first, as_second) = (elo_of(0.8), elo_of(0.6));
        assert!((ratings.players[0].value.unwrap() - (as_first + as_second) / 4.0).abs() < 1e-4);
        let advantage = ratings.advantage.unwrap().value.unwrap();
        assert!((advantage - (as_first - as_second) / 2.0).abs() < 1e-4);
    }

    #[test]
    fn an_infinite_advantage_is_left_out_of_the_fit() {
        let ratings = rate(2, &[(0, 1, 10, 0), (1, 0, 5, 5)]);
        assert_eq!(ratings.advantage, None);
        assert!((ratings.players[0].value.unwrap() - elo_of(0.75) / 2.0).abs() < 1e-4);
        assert_eq!(rate(2, &[(0, 1, 9, 0), (1, 0, 9, 0)]).advantage, None);
    }

    #[test]
    fn the_largest_component_is_that_of_the_transitive_closure() {
        // Every graph of wins among four players.
        let pairs = (0..16).map(|cell| (cell / 4, cell % 4)).filter(|(a, b)| a != b);
        for wins in 0..1 << 12 {
            let won = pairs.clone().enumerate().filter(|(index, _)| wins >> index & 1 == 1);
            let games: Vec<_> = won
                .map(|(_, (first, second))| RatedGame {
                    first,
                    second,
                    half_points: 2,
                    ..RatedGame::default()
                })
                .collect();
            let mut reach = [1, 2, 4, 8];
            for game in games.iter().cycle().take(3 * games.len()) {
                reach[game.first as usize] |= reach[game.second as usize];
            }
            let leads = |a: u32, b: u32| reach[a as usize] >> b & 1 == 1;
            let component = |a| (0..4).filter(|&b| leads(a, b) && leads(b, a)).collect::<Vec<_>>();
            let found = main_component(4, &games);
            assert_eq!(found, component(found[0]), "{games:?}");
            assert!((0..4).all(|player| component(player).len() <= found.len()), "{games:?}");
        }
    }

    #[test]
    fn working_players_are_rated_however_many_are_broken() {
        let seatings = (0..49).map(|cell| (cell / 7, cell % 7)).filter(|(a, b)| a != b);
        // Players 0 to 3 forfeit at their first turn.
        let game = |(first, second)| RatedGame {
            first,
            second,
            half_points: if first < 4 { 0 } else { 2 },
            is_forfeit: first.min(second) < 4,
            ..RatedGame::default()
        };
        let ratings = Ratings::new(7, seatings.map(game).collect(), 2, None).players;
        assert!(ratings[4..].iter().all(|rating| rating.value.is_some()));
        assert!(ratings[..4].iter().all(|rating| rating.value.is_none() && rating.high.is_some()));
    }

    #[test]
    fn players_beyond_the_component_get_one_bound() {
        let even = [(1, 2, 5, 5), (2, 1, 5, 5)];
        let sweeps = [(0, 1, 10, 0), (1, 0, 0, 10), (0, 2, 10, 0), (2, 0, 0, 10), (1, 3, 2, 0)];
        let ratings = rate(5, &[&even[..], &sweeps].concat());
        let [top, _, _, bottom, absent] = ratings.players[..] else { panic!() };
        assert_eq!((top.value, top.high, bottom.value, bottom.low), (None, None, None, None));
        assert!((top.low.unwrap() - elo_of(0.025_f64.powf(1.0 / 20.0))).abs() < 1e-3);
        assert!(bottom.high.is_some());
        assert_eq!(absent, Estimate::default());
    }
}
