//! Grades and hints: exact where a solution is at hand, and else by a short search.

use crate::error::{Error, Result};
use crate::games::{GameKind, Playable, Solution};
use crate::player::{Book, Choice, Grade, Reply, Request, Seat, Settings, exact_branches};
use crate::search::{Stop, Tree};

pub struct Coach {
    /// Whether it has the solution. It never solves a game itself, which takes a while.
    pub is_exact: bool,
    adviser: Settings,
    judge: Settings,
    seat: Seat,
    stop: Stop,
}

impl Coach {
    pub fn new<G: Playable>(game: GameKind, opening: &G, stop: &Stop) -> Self {
        let is_exact =
            game.is_solved() && Solution::is_cached() && opening.exact_value(stop).is_ok();
        let adviser = Settings::defaults(game);
        // A grade looks as far ahead as a hint does, and each branch is a turn on already.
        let mut judge = Settings { threats: false, book: Book::Off, ..adviser.clone() };
        judge.budget.depth = Some(game.default_depth() - 1);
        Self { is_exact, adviser, judge, seat: Seat::new(stop.clone()), stop: stop.clone() }
    }

    /// What grades and hints rest on.
    pub fn basis(&self) -> String {
        match self.adviser.budget.depth.filter(|_| !self.is_exact) {
            Some(depth) => format!("by a search of {depth} turns"),
            None => "by perfect play".into(),
        }
    }

    /// A good turn in a game that is not over.
    pub fn hint<G: Playable>(&mut self, position: &G) -> Result<String> {
        if self.is_exact {
            return Ok(position.turn_text(exact_branches(position, &self.stop)?[0].0));
        }
        self.seat.begin(&self.adviser, 0)?;
        Ok(self.search(position)?.turn)
    }

    /// The grade of a legal turn among the position's candidates.
    pub fn grade<G: Playable>(&mut self, position: &G, turn: G::Turn) -> Result<Grade> {
        self.seat.begin(&self.judge, 0)?;
        let mut candidates = Vec::new();
        position.tree(self.judge.tree_keys()).candidates(&mut candidates);
        let turns = candidates.iter().map(|candidate| G::turn_of(candidate.branch()));
        let values =
            [turn].into_iter().chain(turns).map(|it| Ok(-self.value(&position.after(it))?));
        let values: Vec<f64> = values.collect::<Result<_>>()?;
        Ok(Grade::of(&values[0], &values))
    }

    fn value<G: Playable>(&mut self, position: &G) -> Result<f64> {
        if self.is_exact {
            position.exact_value(&self.stop).map(f64::from)
        } else if position.is_over() {
            Ok(f64::from(position.tree(self.judge.tree_keys()).leaf().value) / G::VALUE_SCALE)
        } else {
            Ok(self.search(position)?.value.unwrap_or_default())
        }
    }

    fn search<G: Playable>(&mut self, position: &G) -> Result<Choice> {
        match self.seat.choose(&Request::of(position))? {
            Reply::Turn(choice) => Ok(choice),
            Reply::Forfeit { reason, .. } => Err(Error::Failure(reason)),
        }
    }
}
