//! Ends games that are too long, or that both players call decided or level.

use crate::config::{Adjudication, ValueRule};
use crate::game::{DEFAULT_MAX_TURNS, GameId, Outcome, Side};
use crate::player::Termination::{self, Adjudicated};
use crate::results::GameResult;

/// How a game has ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct End {
    pub result: GameResult,
    pub termination: Termination,
    pub reason: String,
}

impl End {
    /// The end that the game's rules have decided.
    pub fn by_rules(outcome: Outcome) -> Self {
        Self { result: outcome.into(), termination: Termination::Normal, reason: String::new() }
    }

    /// A loss for `side`.
    pub fn loss(side: Side, termination: Termination, reason: String) -> Self {
        Self { result: Outcome::Win(side.other()).into(), termination, reason }
    }

    /// An end with no result, since the players disagree on the rules.
    pub fn disputed(reason: String) -> Self {
        Self { result: GameResult::None, termination: Termination::Disputed, reason }
    }
}

/// Follows the values of one game.
pub struct Adjudicator {
    rules: Adjudication,
    turns: u32,
    /// For each side, the turns that have said that it is losing.
    losing: [Streak; 2],
    level: Streak,
}

/// The turns of each side since the last turn of either that did not agree.
#[derive(Default)]
struct Streak([u32; 2]);

impl Streak {
    fn add(&mut self, mover: Side, agrees: bool) {
        self.0[mover.index()] += 1;
        if !agrees {
            *self = Self::default();
        }
    }
}

impl Adjudicator {
    /// A game that is not built in may never end, so it always has a limit.
    pub fn new(game: GameId, mut rules: Adjudication) -> Self {
        rules.max_turns = rules.max_turns.or((!game.is_built_in()).then_some(DEFAULT_MAX_TURNS));
        Self { rules, turns: 0, losing: Default::default(), level: Streak::default() }
    }

    /// Takes a turn, with the mover's own `value` if it gave one.
    pub fn add(&mut self, mover: Side, value: Option<f64>) {
        let rules = &self.rules.by_value;
        let against = |rule: &Option<ValueRule>| value.zip(rule.as_ref().map(|rule| rule.value));
        let is_behind = against(&rules.resign).is_some_and(|(value, limit)| value <= -limit);
        let is_ahead = against(&rules.resign).is_some_and(|(value, limit)| value >= limit);
        let is_level = against(&rules.draw).is_some_and(|(value, limit)| value.abs() <= limit);
        self.turns += 1;
        self.losing[mover.index()].add(mover, is_behind);
        self.losing[mover.other().index()].add(mover, is_ahead);
        self.level.add(mover, is_level);
    }

    /// How the game ends here, if it does.
    pub fn end(&self) -> Option<End> {
        let is_met = |rule: &ValueRule, Streak(counts): &Streak| {
            self.turns >= rule.after && counts.iter().all(|&count| count >= rule.turns)
        };
        let draw = |reason| End { result: GameResult::Draw, termination: Adjudicated, reason };
        if let Some(rule @ ValueRule { value, turns, .. }) = &self.rules.by_value.resign
            && let Some(loser) = [Side::First, Side::Second]
                .into_iter()
                .find(|side| is_met(rule, &self.losing[side.index()]))
        {
            let reason =
                format!("was behind by {value} or more in each player's last {turns} values");
            return Some(End::loss(loser, Adjudicated, reason));
        }
        if let Some(rule @ ValueRule { value, turns, .. }) = &self.rules.by_value.draw
            && is_met(rule, &self.level)
        {
            return Some(draw(format!(
                "each player's last {turns} values were within {value} of 0"
            )));
        }
        let most = self.rules.max_turns.filter(|&most| self.turns >= most)?;
        Some(draw(format!("reached `max_turns` ({most})")))
    }
}
