//! The `perfect` style, which plays from a game's solution.

use std::cmp::Reverse;

use super::analysis::Analysis;
use super::interface::{Player, Request};
use super::proof::Proof;
use super::reply::{Choice, Reply, Source};
use crate::error::{Error, Result};
use crate::game::{GameId, Position, Solution};
use crate::os::Stopwatch;
use crate::search::{Branch, Stop};

/// Takes a turn that secures the best final margin.
pub struct PerfectPlayer {
    solution: &'static dyn Solution,
    stop: Stop,
}

impl PerfectPlayer {
    /// A player of a solved game. `stop` ends the solving that its first turn may need.
    pub fn new(game: GameId, stop: Stop) -> Result<Self> {
        let unsolved = || Error::Input(format!("{} is not solved", game.title()));
        Ok(Self { solution: game.solution().ok_or_else(unsolved)?, stop })
    }

    /// Every branch with the final margin that it secures for the mover, best first.
    pub fn ranked_branches(&self, position: &dyn Position) -> Result<Vec<(Branch, i32)>> {
        let valued = |turn| Ok((turn, self.solution.value_after(position, turn, &self.stop)?));
        let mut branches =
            position.branches().into_iter().map(valued).collect::<Result<Vec<_>>>()?;
        branches.sort_unstable_by_key(|&(turn, value)| (Reverse(value), turn));
        Ok(branches)
    }

    /// The `count` best turns of a game that is not over, each with best play to the end.
    pub fn analyse(&self, position: &dyn Position, count: usize) -> Result<Vec<Analysis>> {
        let analysis = |(turn, value, choice): (Branch, i32, Choice)| {
            let mut position = position.after(turn);
            let mut line = vec![choice.turn.clone()];
            while let Some(&(reply, _)) = self.ranked_branches(&*position)?.first() {
                line.push(position.turn_text(reply));
                position.play(reply);
            }
            Ok(Analysis { choice, proof: Some(Proof::of(value)), line })
        };
        self.best_choices(position, count)?.into_iter().map(analysis).collect()
    }

    /// The `count` best turns of a game that is not over. Each bears the cost of finding them all.
    fn best_choices(
        &self,
        position: &dyn Position,
        count: usize,
    ) -> Result<Vec<(Branch, i32, Choice)>> {
        // Opening the table, or solving it, is no part of the turn's time.
        self.solution.value(position, &self.stop)?;
        let stopwatch = Stopwatch::start();
        let branches = self.ranked_branches(position)?;
        let cost = Choice::unsearched(String::new(), &stopwatch, Source::Table);
        let choice = |&(branch, margin): &(Branch, i32)| {
            let turn = position.turn_text(branch);
            let nodes = Some(branches.len() as u64);
            (branch, margin, Choice { turn, value: Some(margin.into()), nodes, ..cost.clone() })
        };
        Ok(branches.iter().take(count).map(choice).collect())
    }
}

impl Player for PerfectPlayer {
    fn choose(&mut self, request: &Request<'_>) -> Result<Reply> {
        Ok(Reply::Turn(self.best_choices(request.state.position()?, 1)?.remove(0).2))
    }
}
