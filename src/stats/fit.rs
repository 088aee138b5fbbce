//! The Bradley-Terry model with a first mover's advantage, fitted by maximum likelihood.
//!
//! Where results chose the opponents, lucky players meet each other, and the likeliest ratings lie
//! too far apart. The fit then has a normal prior on the ratings, since a posterior does not depend
//! on how the games were chosen. A prior underrates a player who is far ahead of all the others, so
//! each interval also spans that of the plain fit.

use std::collections::BTreeMap;

use super::Estimate;
use super::estimate::{ELO_PER_LOGIT, t_95};
use super::matrix::{Factored, Matrix, dot};

/// The spread seen between a few outcomes is itself noisy, so the model's own variance is mixed in
/// with the weight of this many outcomes.
const MODEL_WEIGHT: f64 = 3.0;

/// The standard deviations that a prior may have, in Elo, fall from the widest by this factor.
const WIDEST_PRIOR: f64 = 1600.0;
const PRIOR_FACTOR: f64 = 1.5;
const PRIORS: i32 = 16;
/// A prior is plausible if its log-likelihood is within this of the best, as in a 95% interval.
const PLAUSIBLE: f64 = 1.92;

/// The totals for each first and second player.
type Seatings = BTreeMap<(u32, u32), Totals>;
/// The parameters that add up to the first mover's log-odds, each with its sign.
type Terms = [(usize, f64); 3];

/// A game between two different players, numbered from 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct RatedGame {
    /// Games with the same number may be alike, because they share an opening.
    pub group: u32,
    /// The first mover.
    pub first: u32,
    /// The other player.
    pub second: u32,
    /// A hash of the opening, turns and result, whoever played them. Zero is like no other game.
    pub course: u32,
    /// The first mover's result: 0 for a loss, 1 for a draw or a dispute, 2 for a win.
    pub half_points: u8,
    /// Whether either player may have won.
    pub is_disputed: bool,
    /// Whether the loser lost by a fault.
    pub is_forfeit: bool,
    /// Whether its outcome repeats an earlier one of the same two players.
    pub is_repeat: bool,
    /// Whether earlier results decided that these two would meet.
    pub is_adaptive: bool,
}

impl RatedGame {
    pub(super) fn points(&self) -> f64 {
        f64::from(self.half_points) / 2.0
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    games: f64,
    distinct: f64,
    disputed: f64,
    points: f64,
}

/// The likeliest ratings in log-odds, which average zero, and then the advantage if it was fitted.
pub struct Fit {
    players: usize,
    parameters: Vec<f64>,
    information: Factored,
    /// The covariance of the likelihood's gradient, which the sandwich estimate needs.
    spread: Matrix,
    /// The part of `spread` that was seen between groups, as opposed to taken from the model.
    seen_spread: Option<Matrix>,
    /// The groups that have a game which is no repeat.
    groups: f64,
    /// For each seating with disputes: its terms, and the points that may have gone either way.
    disputes: Vec<(Terms, f64)>,
    /// In a fit with a prior, the fit without it.
    plain: Option<Box<Fit>>,
}

impl Fit {
    /// `None` if the likelihood has no single finite maximum. A group's games must be adjacent, and
    /// `games_each` games make one outcome.
    pub fn new(
        players: usize,
        games: &[RatedGame],
        games_each: u64,
        with_advantage: bool,
    ) -> Option<Self> {
        let mut seatings = Seatings::new();
        for game in games {
            let totals = seatings.entry((game.first, game.second)).or_default();
            totals.games += 1.0;
            totals.distinct += f64::from(!game.is_repeat);
            totals.disputed += f64::from(game.is_disputed);
            totals.points += game.points();
        }
        let size = players + usize::from(with_advantage);
        let at = |peak| Self::at(peak, players, games, &seatings, games_each);
        let plain = at(maximise(players, vec![0.0; size], &seatings, 0.0)?);
        if !games.iter().any(|game| game.is_adaptive) {
            return Some(plain);
        }
        let fit = at(with_widest_plausible_prior(players, size, &seatings)?);
        Some(Self { plain: Some(Box::new(plain)), ..fit })
    }

    fn at(
        Peak { parameters, information, pull }: Peak,
        players: usize,
        games: &[RatedGame],
        seatings: &Seatings,
        games_each: u64,
    ) -> Self {
        let size = parameters.len();
        let disputed = seatings.iter().filter(|(_, totals)| totals.disputed > 0.0);
        let disputes =
            disputed.map(|(&seats, totals)| (terms(players, size, seats), totals.disputed / 2.0));
        let mut fit = Self {
            players,
            parameters,
            information,
            spread: Matrix::zero(size),
            seen_spread: None,
            groups: 0.0,
            disputes: disputes.collect(),
            plain: None,
        };

        let groups = || games.chunk_by(|one, next| one.group == next.group);
        let weight = |game: &RatedGame| Weights::of(game, seatings, games_each);
        for group in groups() {
            fit.add_seen_spread(group, |game| weight(game).seen);
            fit.groups += f64::from(group.iter().any(|game| !game.is_repeat));
        }
        fit.seen_spread = (size > players).then(|| fit.spread.clone());
        for group in groups() {
            fit.add_model_spread(group, |game| weight(game).model);
        }
        let prior_spread = pull * copies(seatings);
        for player in 0..players {
            fit.spread[(player, player)] += prior_spread;
        }
        fit
    }

    /// The weighted mean of these players' ratings, in Elo above the `zero` player or the mean of all.
    pub fn mean_rating(&self, weights: &[(usize, f64)], zero: Option<usize>) -> Estimate {
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let shares = weights.iter().map(|&(player, weight)| (player, weight / total));
        match zero {
            Some(zero) => self.contrast(shares.chain([(zero, -1.0)])),
            None => {
                let mean = (0..self.players).map(|player| (player, -1.0 / self.players as f64));
                self.contrast(mean.chain(shares))
            }
        }
    }

    /// The sum of these players' ratings, each times its weight. The weights add up to zero.
    pub fn contrast(&self, weights: impl Iterator<Item = (usize, f64)>) -> Estimate {
        let mut contrast = vec![0.0; self.parameters.len()];
        for (player, weight) in weights {
            contrast[player] += weight;
        }
        self.estimate(&contrast, 0.0)
    }

    /// What moving first is worth, in Elo.
    pub fn advantage(&self) -> Option<Estimate> {
        let seen_spread = self.seen_spread.as_ref()?;
        let mut contrast = vec![0.0; self.parameters.len()];
        contrast[self.players] = 1.0;
        // Swapping colours cancels an opening's bias in the ratings, but not here: however many
        // games there are, the advantage is known no better than from that few openings.
        let freedom = self.groups - 1.0;
        let seen = seen_spread.quadratic(&self.information.solve(&contrast));
        let by_groups = t_95(freedom) * (seen * (freedom + MODEL_WEIGHT) / freedom).sqrt();
        Some(self.estimate(&contrast, if freedom > 0.0 { by_groups } else { f64::INFINITY }))
    }

    /// Adds the outer product of the group's gradient, which assumes nothing about draws or about
    /// how the group's games are related.
    fn add_seen_spread(&mut self, group: &[RatedGame], weight: impl Fn(&RatedGame) -> f64) {
        let mut gradient = BTreeMap::new();
        for game in group {
            let terms = self.terms_of(game);
            let surprise =
                (game.points() - expected(&self.parameters, &terms)) * weight(game).sqrt();
            for (index, sign) in terms {
                *gradient.entry(index).or_default() += sign * surprise;
            }
        }
        self.spread.add_outer(1.0, &gradient.into_iter().collect::<Vec<_>>());
    }

    /// Adds the variance that the model expects of the group's games. It takes them as independent,
    /// except those in which one player went through the same course, as against copies of one
    /// opponent: for that player their deviations add up.
    fn add_model_spread(&mut self, group: &[RatedGame], weight: impl Fn(&RatedGame) -> f64) {
        let mut deviations = BTreeMap::<_, f64>::new();
        for game in group {
            let terms = self.terms_of(game);
            let chance = expected(&self.parameters, &terms);
            let variance = weight(game) * chance * (1.0 - chance);
            self.spread.add_outer(variance, &terms);
            if game.course == 0 {
                continue;
            }
            for (side, player) in [game.first, game.second].into_iter().enumerate() {
                let earlier = deviations.entry((player, side, game.course)).or_default();
                self.spread.add_outer(2.0 * *earlier * variance.sqrt(), &[(player as usize, 1.0)]);
                *earlier += variance.sqrt();
            }
        }
    }

    fn terms_of(&self, game: &RatedGame) -> Terms {
        terms(self.players, self.parameters.len(), (game.first, game.second))
    }

    /// The contrast in Elo, with an error of at least `least_error` in log-odds.
    fn estimate(&self, contrast: &[f64], least_error: f64) -> Estimate {
        let influence = self.information.solve(contrast);
        let freedom = self.groups - 1.0 + 3.0 * MODEL_WEIGHT;
        let error = t_95(freedom) * self.spread.quadratic(&influence).max(0.0).sqrt();
        let [below, above] =
            [-1.0, 1.0].map(|way| error.max(least_error) + self.dispute_shift(&influence, way));
        let value = dot(contrast, &self.parameters);
        let [value, low, high] = [value, value - below, value + above].map(|x| ELO_PER_LOGIT * x);
        let estimate = Estimate::between(value, low, high);
        let Some(plain) = &self.plain else { return estimate };
        let plain = plain.estimate(contrast, least_error);
        Estimate {
            low: estimate.low.zip(plain.low).map(|(one, other)| one.min(other)),
            high: estimate.high.zip(plain.high).map(|(one, other)| one.max(other)),
            ..estimate
        }
    }

    /// How far a contrast could move down (`way` is −1) or up (+1) if every disputed game pushed it
    /// that way. Points given to the underdog move it less than in proportion, and points given to
    /// the favourite more, without limit as its score becomes perfect.
    fn dispute_shift(&self, influence: &[f64], way: f64) -> f64 {
        let mut to_underdogs = 0.0;
        let mut to_favourites = 0.0;
        for (terms, points) in &self.disputes {
            let push = way * sum_of(influence, terms);
            if push * sum_of(&self.parameters, terms) < -1e-9 {
                to_underdogs += points * push.abs();
            } else {
                to_favourites += points * push.abs();
            }
        }
        to_underdogs - (1.0 - to_favourites).max(0.0).ln()
    }
}

/// The weights of a game's seen and expected variance.
struct Weights {
    seen: f64,
    model: f64,
}

impl Weights {
    /// Repeats scale both, so that a pairing is worth only its distinct outcomes. The seen variance
    /// takes over as those grow in number.
    fn of(game: &RatedGame, seatings: &Seatings, games_each: u64) -> Self {
        let [one, other] = [(game.first, game.second), (game.second, game.first)]
            .map(|seats| seatings.get(&seats).copied().unwrap_or_default());
        let distinct = one.distinct + other.distinct;
        let outcomes = distinct / games_each as f64;
        let scale = (one.games + other.games) / distinct / (outcomes - 1.0 + MODEL_WEIGHT);
        Self { seen: scale * outcomes, model: scale * MODEL_WEIGHT }
    }
}

/// The parameters that fit best.
struct Peak {
    parameters: Vec<f64>,
    information: Factored,
    /// The prior's part in each rating's information, which draws it toward the mean.
    pull: f64,
}

impl Peak {
    /// The log-likelihood of the prior, up to a constant, by Laplace's approximation.
    fn support(&self, players: usize, seatings: &Seatings) -> f64 {
        let Self { parameters, information, pull } = self;
        let ratings = &parameters[..players];
        let mut height = -pull * dot(ratings, ratings) / 2.0;
        for (&seats, &Totals { games, points, .. }) in seatings {
            let log_odds = sum_of(parameters, &terms(players, parameters.len(), seats));
            height += points * log_odds - games * log_odds.exp().ln_1p();
        }
        // The ratings' sum is held at zero, so it is no part of either volume.
        let prior = (players - 1) as f64 * pull.ln();
        let posterior = information.log_determinant() - (players as f64 + pull).ln();
        height / copies(seatings) + (prior - posterior) / 2.0
    }
}

/// The fit under the widest prior that the games leave plausible. The likeliest prior may have no
/// width at all, which would make every rating certain.
fn with_widest_plausible_prior(players: usize, size: usize, seatings: &Seatings) -> Option<Peak> {
    // From the widest prior, those that are plausible so far, each with its support.
    let mut plausible: Vec<(Peak, f64)> = Vec::new();
    let mut start = vec![0.0; size];
    for number in 0..PRIORS {
        let deviation = WIDEST_PRIOR / PRIOR_FACTOR.powi(number) / ELO_PER_LOGIT;
        let peak = maximise(players, start, seatings, copies(seatings) / deviation.powi(2))?;
        let support = peak.support(players, seatings);
        if plausible.last().is_some_and(|&(_, wider)| support < wider) {
            break;
        }
        start = peak.parameters.clone();
        plausible.retain(|&(_, wider)| wider >= support - PLAUSIBLE);
        plausible.push((peak, support));
    }
    plausible.into_iter().next().map(|(peak, _)| peak)
}

/// The games for each distinct one. A prior must weigh that much more, to stand against the repeats.
fn copies(seatings: &Seatings) -> f64 {
    let sum = |count: fn(&Totals) -> f64| seatings.values().map(count).sum::<f64>();
    sum(|totals| totals.games) / sum(|totals| totals.distinct)
}

/// Newton's method, from `parameters`. Where one is infinite its steps never shrink.
fn maximise(
    players: usize,
    mut parameters: Vec<f64>,
    seatings: &Seatings,
    pull: f64,
) -> Option<Peak> {
    let size = parameters.len();
    let everyone: Vec<_> = (0..players).map(|player| (player, 1.0)).collect();
    for _ in 0..60 {
        let mut gradient = vec![0.0; size];
        let mut information = Matrix::zero(size);
        // Only differences between ratings matter; this holds their sum at zero.
        information.add_outer(1.0, &everyone);
        for player in 0..players {
            information[(player, player)] += pull;
            gradient[player] -= pull * parameters[player];
        }
        for (&seats, &Totals { games, points, .. }) in seatings {
            let terms = terms(players, size, seats);
            let chance = expected(&parameters, &terms);
            if games * chance.min(1.0 - chance) < 1e-14 && size > players {
                return None;
            }
            information.add_outer(games * chance * (1.0 - chance), &terms);
            for (index, sign) in terms {
                gradient[index] += sign * (points - games * chance);
            }
        }
        let information = information.factor()?;
        let step = information.solve(&gradient);
        let longest = step.iter().fold(0.0, |longest: f64, x| longest.max(x.abs()));
        if longest < 1e-8 {
            return Some(Peak { parameters, information, pull });
        }
        for (parameter, change) in parameters.iter_mut().zip(step) {
            *parameter += change / longest.max(1.0);
        }
    }
    None
}

fn terms(players: usize, size: usize, (first, second): (u32, u32)) -> Terms {
    let advantage = if size > players { (players, 1.0) } else { (0, 0.0) };
    [(first as usize, 1.0), (second as usize, -1.0), advantage]
}

fn sum_of(vector: &[f64], terms: &Terms) -> f64 {
    terms.iter().map(|&(index, sign)| sign * vector[index]).sum()
}

fn expected(parameters: &[f64], terms: &Terms) -> f64 {
    1.0 / (1.0 + (-sum_of(parameters, terms)).exp())
}
