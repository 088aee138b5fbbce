//! How learners score as they get to know their opponents.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::scores::IterationScores;
use crate::config::StoredKeys;
use crate::report::players::PlayerId;
use crate::report::summary::Summary;
use crate::report::tournament::TournamentSummary;
use crate::stats::{Estimate, grouped_mean};

/// A learner against one opponent.
pub struct LearnerResult {
    pub players: [PlayerId; 2],
    /// The games that the figures rest on.
    pub games: u64,
    /// The games that either side forfeited.
    pub forfeits: u64,
    /// The learner's share of the points, in percent.
    pub score: Estimate,
    /// The learner's lead in percentage points over its control, in the iterations that both played.
    pub gain: Estimate,
}

/// A player's share of the points at each stage of a match, in percent.
pub struct LearningCurve {
    pub player: PlayerId,
    pub learns: bool,
    /// By the stage's place in [`Learners::stages`].
    pub scores: Vec<Estimate>,
    opponents: Vec<PlayerId>,
}

/// The learners of one tournament.
pub struct Learners<'a> {
    results: &'a IterationScores,
    /// Each learner, and its control: a player with the same keys that does not learn.
    controls: BTreeMap<PlayerId, Option<PlayerId>>,
    /// The iterations after which learners start over, if they do.
    period: Option<u64>,
}

impl<'a> Learners<'a> {
    /// `None` unless a learner has met another player.
    pub fn of(summary: &Summary, tournament: &'a TournamentSummary) -> Option<Self> {
        let results = &tournament.iteration_scores;
        let players = summary.players.ids().filter(|&id| results.opponents(id).next().is_some());
        let players: Vec<(PlayerId, &StoredKeys)> =
            players.filter_map(|id| Some((id, summary.keys(id, tournament.game)?))).collect();
        let with_control = |&(id, settings): &(PlayerId, &StoredKeys)| {
            let unlearning = settings.without(&["difficulty", "memory"]);
            (
                id,
                players
                    .iter()
                    .find(|(_, other)| **other == unlearning)
                    .map(|&(control, _)| control),
            )
        };
        let learners = players.iter().filter(|(_, settings)| settings.learns());
        let controls: BTreeMap<_, _> = learners.map(with_control).collect();
        let period = summary.manifest.plan.tournament.as_ref()?.relearn_every;
        (!controls.is_empty()).then_some(Self { results, controls, period })
    }

    /// Every learner against each of its opponents.
    pub fn results(&self) -> Vec<LearnerResult> {
        let result = |learner: PlayerId, opponent: PlayerId| {
            let own = || self.results.scores([learner, opponent]);
            let control = self.controls[&learner].into_iter();
            let control: BTreeMap<_, _> =
                control.flat_map(|control| self.results.scores([control, opponent])).collect();
            let leads = own().filter_map(|(iteration, [sum, games])| {
                let [other, _] = control.get(&iteration).filter(|[_, played]| *played == games)?;
                Some((iteration, [sum - other, games]))
            });
            LearnerResult {
                players: [learner, opponent],
                games: own().map(|(_, [_, games])| games as u64).sum(),
                forfeits: self.results.forfeits([learner, opponent]),
                score: self.mean(own()),
                gain: self.mean(leads),
            }
        };
        let pairings =
            |&learner| self.results.opponents(learner).map(move |other| (learner, other));
        self.controls
            .keys()
            .flat_map(pairings)
            .map(|(learner, other)| result(learner, other))
            .collect()
    }

    /// The iterations since learning began, in stages that double: 1, 2, 3–4, 5–8 and so on.
    pub fn stages(&self) -> Vec<RangeInclusive<u64>> {
        let iterations = self.results.0.values().flat_map(BTreeMap::keys);
        let last = iterations.map(|&iteration| self.age(iteration)).max().unwrap_or(0);
        let ends = (0..u64::BITS).map(|power| 1_u64 << power).take_while(|end| end / 2 < last);
        ends.map(|end| end / 2 + 1..=end.min(last)).collect()
    }

    /// Each control's curve, and those of its learners against the opponents that both met.
    pub fn curves(&self) -> Vec<LearningCurve> {
        let stages = self.stages();
        let mut curves = Vec::<LearningCurve>::new();
        for (&learner, &control) in &self.controls {
            let met_both = |other: &PlayerId| {
                !self.controls.contains_key(other)
                    && control
                        .is_some_and(|control| self.results.0.contains_key(&[control, *other]))
            };
            let mut opponents: Vec<_> = self.results.opponents(learner).collect();
            let control = control.filter(|_| opponents.iter().any(met_both));
            opponents.retain(|other| control.is_none() || met_both(other));
            for player in control.into_iter().chain([learner]) {
                if curves.iter().any(|curve| curve.player == player && curve.opponents == opponents)
                {
                    continue;
                }
                let score = |stage: &RangeInclusive<u64>| {
                    let all =
                        opponents.iter().flat_map(|&other| self.results.scores([player, other]));
                    self.mean(all.filter(|&(iteration, _)| stage.contains(&self.age(iteration))))
                };
                curves.push(LearningCurve {
                    player,
                    learns: player == learner,
                    scores: stages.iter().map(score).collect(),
                    opponents: opponents.clone(),
                });
            }
        }
        curves
    }

    /// What is done with forfeits, if a learner or a control had any in its games.
    pub fn forfeit_note(&self) -> Option<&'static str> {
        let mut players =
            self.controls.iter().flat_map(|(&learner, &control)| [Some(learner), control]);
        let has_forfeits = |player| {
            self.results.opponents(player).any(|other| self.results.forfeits([player, other]) > 0)
        };
        players
            .any(|player| player.is_some_and(has_forfeits))
            .then_some("Two players' games in an iteration are left out if one was forfeited.")
    }

    /// What the intervals take to be independent.
    pub fn interval_note(&self) -> &'static str {
        match self.period {
            Some(_) => "The 95% intervals are over the matches that learners begin afresh.",
            None => {
                "The 95% intervals treat iterations as independent, which a learner's are not \
                 unless it starts over now and then."
            }
        }
    }

    /// An iteration's place, from 1, since learners last started over.
    fn age(&self, iteration: u64) -> u64 {
        (iteration - 1) % self.period.unwrap_or(u64::MAX) + 1
    }

    fn mean(&self, scores: impl Iterator<Item = (u64, [f64; 2])>) -> Estimate {
        let mut groups = BTreeMap::<u64, [f64; 2]>::new();
        for (iteration, [sum, games]) in scores {
            let group = groups.entry((iteration - 1) / self.period.unwrap_or(1)).or_default();
            *group = [group[0] + sum, group[1] + games];
        }
        grouped_mean(groups.values().copied())
    }
}
