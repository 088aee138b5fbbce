//! The sequential test of a tournament. A run stops by it, and the report replays it.

use std::collections::BTreeMap;

use super::evidence::{Evidence, Played};
use super::rows::GameRow;
use crate::config::Tournament;
use crate::stats::{Outcomes, Sprt, Verdict};

/// A test of a tournament's first player against its second. Games may be added in any order. They
/// enter the test by whole iterations, in order, so the verdict does not depend on `--jobs`.
#[derive(Debug)]
pub struct Sequential {
    sprt: Sprt,
    player: String,
    per_iteration: u64,
    /// The games of the iterations that have not entered yet, with `None` for one that is no evidence.
    early: BTreeMap<u64, Vec<Option<Played>>>,
    evidence: Evidence,
    /// The log-likelihood ratio at the start, and after each iteration that has entered.
    path: Vec<f64>,
}

impl Sequential {
    /// The test that `tournament` asks for, if any, before the first game.
    pub fn of(tournament: &Tournament) -> Option<Self> {
        Some(Self {
            sprt: tournament.sprt?,
            player: tournament.players.first()?.clone(),
            per_iteration: tournament.games_per_iteration(),
            early: BTreeMap::new(),
            evidence: Evidence::new(true),
            path: vec![0.0],
        })
    }

    /// Takes a finished game. Games after the verdict change nothing.
    pub fn add(&mut self, row: &GameRow) {
        let players = [&row.first, &row.second].map(|name| u32::from(*name != self.player));
        self.early.entry(row.iteration).or_default().push(Played::of(row, players));
        while self.verdict() == Verdict::Undecided
            && let Some(games) = self.take_next_iteration()
        {
            for played in games.into_iter().flatten() {
                self.evidence.add(played);
            }
            self.path.push(self.sprt.llr(&self.outcomes()));
        }
    }

    /// The hypotheses and the error rates.
    pub fn sprt(&self) -> &Sprt {
        &self.sprt
    }

    /// The first player's outcomes that have entered the test.
    pub fn outcomes(&self) -> Outcomes {
        self.evidence.outcomes(0, 1)
    }

    /// The log-likelihood ratio at the start, and after each pair.
    pub fn path(&self) -> &[f64] {
        &self.path
    }

    /// The log-likelihood ratio now.
    pub fn llr(&self) -> f64 {
        self.path[self.path.len() - 1]
    }

    /// What the test has decided so far.
    pub fn verdict(&self) -> Verdict {
        self.sprt.verdict_at(self.llr())
    }

    /// Once the test is decided, the `game_id` of the last game of the iteration that decided it.
    pub fn last_game(&self) -> Option<u64> {
        (self.verdict() != Verdict::Undecided).then(|| self.iterations() * self.per_iteration)
    }

    /// The ratio and its bounds, for the progress line.
    pub fn status(&self) -> String {
        let (lower, upper) = self.sprt.bounds();
        format!("LLR {:.2} (bounds {lower:.2}, {upper:.2})", self.llr())
    }

    fn iterations(&self) -> u64 {
        self.path.len() as u64 - 1
    }

    fn take_next_iteration(&mut self) -> Option<Vec<Option<Played>>> {
        let next = self.iterations() + 1;
        let is_whole = self.early.get(&next)?.len() as u64 >= self.per_iteration;
        if is_whole { self.early.remove(&next) } else { None }
    }
}
