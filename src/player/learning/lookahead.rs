//! Choosing a turn with a guess at the opponent.
//!
//! Minimax has to allow for every reply. With one predicted reply the tree becomes a line, which
//! can be followed far. The more a guess is trusted, the longer its lines and the more they count.

use std::cmp::Reverse;

use super::predictor::{Predictor, SHALLOW};
use super::profile::Guess;
use crate::error::Result;
use crate::game::Position;
use crate::os::Stopwatch;
use crate::player::settings::Settings;
use crate::search::{Branch, DECISIVE, INFINITE, Limits, Root, SearchResult, Tree, Value};

/// The turns that are compared, the one that the player would have chosen anyway included.
const SHORTLIST: usize = 4;
/// The replies in a line, at full trust.
const MOST_REPLIES: f64 = 6.0;
/// The least trust for which a player gives up half of its nodes or time.
const TRUST_TO_SHARE: f64 = 0.75;

/// A guess that is trusted enough to act on.
#[derive(Clone, Copy)]
pub struct Belief {
    guess: Guess,
    trust: f64,
    replies: u32,
}

impl Belief {
    pub fn of((guess, trust): (Guess, f64), limits: Limits) -> Option<Self> {
        let replies = (trust * MOST_REPLIES).round() as u32;
        let is_free = limits.nodes.is_none() && limits.time.is_none();
        (replies > 0 && (is_free || trust >= TRUST_TO_SHARE)).then_some(Self {
            guess,
            trust,
            replies,
        })
    }
}

/// A second look at one position.
pub struct Lookahead<'a> {
    pub position: &'a dyn Position,
    /// The learner's own keys.
    pub settings: &'a Settings,
    pub belief: Belief,
    /// What the second look may spend, going by the predictor's nodes and by the stopwatch.
    pub limits: Limits,
    pub predictor: &'a mut Predictor,
    pub stopwatch: &'a Stopwatch,
}

impl Lookahead<'_> {
    /// A turn that promises more than `usual` against this opponent, with its minimax value.
    pub fn improve_on(&mut self, usual: Branch) -> Result<Option<SearchResult>> {
        let shortlist = self.shortlist(usual);
        let Some((&first, others)) = shortlist.split_first() else { return Ok(None) };
        // With half a share, it reaches a depth that the others can mostly match.
        let baseline = self.minimax(first, self.limits.depth, 2 * SHORTLIST as u32)?;
        let Some(mut most) = self.worth(baseline)? else { return Ok(None) };
        let mut best = None;
        for &branch in others {
            if self.is_spent() {
                break;
            }
            let result = self.minimax(branch, Some(baseline.depth), SHORTLIST as u32)?;
            // No hope of a mistake is worth a forced loss.
            if result.depth == baseline.depth
                && result.score.value > -DECISIVE
                && let Some(worth) = self.worth(result)?.filter(|&worth| worth > most)
            {
                most = worth;
                best = Some(result);
            }
        }
        Ok(best)
    }

    /// Values a branch with one in so many `parts` of the nodes and the time that are left.
    fn minimax(&mut self, branch: Branch, depth: Option<u8>, parts: u32) -> Result<SearchResult> {
        let left = self.limits.after(self.stopwatch.read().0);
        let limits = Limits { depth, soft_time: None, ..share(left, self.predictor.nodes, parts) };
        self.predictor.search(self.position, Root::Only(branch), limits)
    }

    /// A branch's minimax value, drawn toward the end of its line as far as the guess is trusted.
    fn worth(&mut self, result: SearchResult) -> Result<Option<f64>> {
        let trust = self.belief.trust;
        let safe = f64::from(result.score.value);
        Ok(self.follow(result.branch)?.map(|end| safe + trust * (f64::from(end) - safe)))
    }

    /// `usual`, then the turns that look best at a glance; nothing if there is no choice to make.
    fn shortlist(&mut self, usual: Branch) -> Vec<Branch> {
        let mut tree = self.settings.tree(self.position);
        let mut candidates = Vec::new();
        let mut scratch = Vec::new();
        tree.candidates(&mut candidates);
        let left = share(self.limits, self.predictor.nodes, 1);
        if let Some(defences) = self.predictor.defences(self.position, left) {
            candidates.retain(|candidate| defences.contains(&candidate.branch()));
        }
        let is_usual = |branch| branch == usual;
        if candidates.len() < 2 || !candidates.iter().any(|candidate| is_usual(candidate.branch()))
        {
            return Vec::new();
        }
        candidates.sort_by_cached_key(|&candidate| {
            tree.play(candidate.branch());
            self.predictor.nodes += 1;
            let for_mover = if self.predictor.deepest >= SHALLOW && tree.terminal_value().is_none()
            {
                let reply = tree.best_leaf(INFINITE, &mut scratch);
                self.predictor.nodes += reply.leaves;
                reply.score
            } else {
                tree.leaf()
            };
            let for_opponent = if tree.moves_again() { -for_mover } else { for_mover };
            tree.undo(candidate.branch(), ());
            (!is_usual(candidate.branch()), for_opponent.value, Reverse(candidate))
        });
        candidates.iter().take(SHORTLIST).map(|candidate| candidate.branch()).collect()
    }

    /// The value at the end of the line that begins with `branch`, in which the opponent plays as
    /// guessed and the learner as it would without learning; `None` if the limits run out first.
    fn follow(&mut self, branch: Branch) -> Result<Option<Value>> {
        let depth = self.predictor.deepest;
        let believed = self.belief.guess;
        let mut position = self.position.after(branch);
        let mut turns_left = 2 * self.belief.replies - 1;
        loop {
            let is_own_turn = position.side() == self.position.side();
            let for_learner = |value: Value| Ok(Some(if is_own_turn { value } else { -value }));
            if let Some(value) = self.settings.tree(&*position).terminal_value() {
                return for_learner(value);
            } else if self.is_spent() {
                return Ok(None);
            } else if turns_left == 0 {
                let result =
                    self.predictor.search(&*position, Root::Plain, Limits::depth(depth))?;
                return for_learner(result.score.value);
            }
            let turn = if is_own_turn {
                self.predictor.predict(&self.settings.style, depth, &*position)?
            } else {
                self.predictor.predict(believed.style, believed.depth, &*position)?
            };
            position.play(turn);
            turns_left -= 1;
        }
    }

    fn is_spent(&self) -> bool {
        self.limits.nodes.is_some_and(|nodes| self.predictor.nodes >= nodes)
            || self.limits.time.is_some_and(|time| self.stopwatch.read().0 >= time)
    }
}

/// One in so many `parts` of the time in `limits`, and of their nodes after `visited`.
pub fn share(limits: Limits, visited: u64, parts: u32) -> Limits {
    Limits {
        nodes: limits.nodes.map(|nodes| (nodes.saturating_sub(visited) / u64::from(parts)).max(1)),
        time: limits.time.map(|time| time / parts),
        soft_time: limits.soft_time.map(|time| time / parts),
        ..limits
    }
}
