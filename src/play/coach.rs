//! Grades and hints: exact where a solution is at hand, and else by a short search.

use crate::error::{Error, Result};
use crate::game::{GameId, Position, Solution};
use crate::player::{Book, Budget, Choice, Grade, PerfectPlayer, SearchingPlayer, Settings};
use crate::search::{Branch, Stop, Tree};

/// Grades the turns of one game, and suggests turns.
pub struct Coach {
    /// The solution, if it is at hand. The coach never solves a game itself, which takes a while.
    pub solution: Option<&'static dyn Solution>,
    /// The search that gives hints.
    adviser: Settings,
    /// The search that values each candidate for a grade.
    judge: Settings,
    player: SearchingPlayer,
    stop: Stop,
}

impl Coach {
    pub fn new(game: GameId, opening: &dyn Position, stop: &Stop) -> Result<Self> {
        let solution = game
            .solution()
            .filter(|solution| solution.is_cached() && solution.value(opening, stop).is_ok());
        let adviser = Settings::defaults(game)?;
        // A grade looks as far ahead as a hint does, and each branch is a turn on already.
        let budget = Budget::depth(game.rules()?.default_depth().saturating_sub(1).max(1));
        let judge = Settings { budget, threats: false, book: Book::Off, ..adviser.clone() };
        let player = SearchingPlayer::new(&adviser, 0, stop.clone())?;
        Ok(Self { solution, adviser, judge, player, stop: stop.clone() })
    }

    /// What grades and hints rest on.
    pub fn basis(&self) -> String {
        match self.adviser.budget.depth.filter(|_| self.solution.is_none()) {
            Some(depth) => format!("by a search of {depth} turns"),
            None => "by perfect play".into(),
        }
    }

    /// A good turn in a game that is not over.
    pub fn hint(&mut self, position: &dyn Position) -> Result<String> {
        if self.solution.is_some() {
            let player = PerfectPlayer::new(self.adviser.game, self.stop.clone())?;
            return Ok(position.turn_text(player.ranked_branches(position)?[0].0));
        }
        self.player.reset(&self.adviser, 0)?;
        Ok(self.search(position)?.turn)
    }

    /// The grade of a legal turn among the position's candidates.
    pub fn grade(&mut self, position: &dyn Position, turn: Branch) -> Result<Grade> {
        self.player.reset(&self.judge, 0)?;
        let mut candidates = Vec::new();
        self.judge.tree(position).candidates(&mut candidates);
        let mut values = vec![self.value(position, turn)?];
        for candidate in candidates {
            values.push(self.value(position, candidate.branch())?);
        }
        Ok(Grade::of(&values[0], &values))
    }

    /// What a legal turn is worth to the side that plays it.
    fn value(&mut self, position: &dyn Position, turn: Branch) -> Result<f64> {
        if let Some(solution) = self.solution {
            return solution.value_after(position, turn, &self.stop).map(f64::from);
        }
        let next = position.after(turn);
        let value = if next.is_roll() {
            self.mean_value(&*next)?
        } else if next.is_over() {
            f64::from(self.judge.tree(&*next).leaf().value) / self.judge.value_scale()
        } else {
            self.search(&*next)?.value.unwrap_or_default()
        };
        Ok(if next.side() == position.side() { value } else { -value })
    }

    /// What a roll is worth to the side whose roll it is.
    fn mean_value(&mut self, position: &dyn Position) -> Result<f64> {
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        for roll in position.rolls() {
            let outcome = position.parse_turn(&roll.text).map_err(Error::Failure)?;
            sum += roll.weight * self.value(position, outcome)?;
            total_weight += roll.weight;
        }
        Ok(sum / total_weight)
    }

    fn search(&mut self, position: &dyn Position) -> Result<Choice> {
        let limits = self.player.settings().budget.limits();
        let choice = self.player.choose_within(position, limits)?;
        if self.stop.is_requested() { Err(Error::Interrupted) } else { Ok(choice) }
    }
}
