//! A player's view of one position: its turn, the line that it expects, and what is certain.

use std::cmp::{Ordering, Reverse};

use super::proof::{self, Proof};
use super::reply::{Choice, Source};
use super::searching::SearchingPlayer;
use super::settings::Settings;
use crate::error::Result;
use crate::game::Position;
use crate::named::named_enum;
use crate::os::Stopwatch;
use crate::search::{Algorithm, Limits, Root, SearchResult, Stop, Tree};

/// Finding the line may take one part in this many of a time limit, for each of its turns.
const LINE_TIME_DIVISOR: u32 = 50;

/// What a player makes of a position, or of one of its branches.
#[derive(Debug, Clone)]
pub struct Analysis {
    /// The turn, its value and the cost of the search. The line and the proof are not counted.
    pub choice: Choice,
    /// The result, if it is certain against every legal reply.
    pub proof: Option<Proof>,
    /// The turns expected from here, the chosen one first.
    pub line: Vec<String>,
}

impl Analysis {
    /// All that is known of a turn that was not searched for here.
    pub fn of(choice: Choice) -> Self {
        Self { line: vec![choice.turn.clone()], choice, proof: None }
    }
}

named_enum! {
    /// How a turn compares with the others of its position.
    pub enum Grade as "grade" {
        /// No other turn is better.
        Optimal = "optimal",
        /// Some turns are better and some worse.
        Valid = "valid",
        /// Some turns are better and none is worse.
        Worst = "worst",
    }
}

impl Grade {
    /// The grade of a turn worth `value`, among the values of `all` branches.
    pub fn of<T: PartialOrd>(value: &T, all: &[T]) -> Self {
        if !all.iter().any(|other| other > value) {
            Self::Optimal
        } else if all.iter().any(|other| other < value) {
            Self::Valid
        } else {
            Self::Worst
        }
    }
}

/// Searches positions, each with an empty table.
pub struct Analyst {
    settings: Settings,
    player: SearchingPlayer,
    seed: u64,
    stop: Stop,
}

impl Analyst {
    /// An analyst that plays as `settings` say. The seed matters to `uct`.
    pub fn new(settings: &Settings, seed: u64, stop: Stop) -> Result<Self> {
        let player = SearchingPlayer::new(settings, seed, stop.clone())?;
        Ok(Self { settings: settings.clone(), player, seed, stop })
    }

    /// The best turn of a game that is not over.
    pub fn best(&mut self, position: &dyn Position) -> Result<Analysis> {
        self.analyse(position, Root::Styled)
    }

    /// Every candidate of a game that is not over, best first.
    pub fn all(&mut self, position: &dyn Position) -> Result<Vec<Analysis>> {
        let mut tree = self.settings.tree(position);
        let mut candidates = Vec::new();
        tree.candidates(&mut candidates);
        // Of equal values, the one that the player would choose comes first.
        candidates.sort_by_cached_key(|&turn| Reverse((tree.root_bonus(turn.branch()), turn)));
        let analyses =
            candidates.iter().map(|turn| self.analyse(position, Root::Only(turn.branch())));
        let mut analyses = analyses.collect::<Result<Vec<_>>>()?;
        analyses
            .sort_by(|a, b| b.choice.value.partial_cmp(&a.choice.value).unwrap_or(Ordering::Equal));
        Ok(analyses)
    }

    fn limits(&self) -> Limits {
        let limits = self.settings.budget.limits();
        // With no soft limit, even a forced turn is searched.
        Limits { time: self.settings.budget.movetime.or(limits.time), soft_time: None, ..limits }
    }

    fn analyse(&mut self, position: &dyn Position, root: Root) -> Result<Analysis> {
        self.player.reset(&self.settings, self.seed)?;
        let limits = self.limits();
        let stopwatch = Stopwatch::start();
        let (choice, result) = match root {
            Root::Styled => self.player.think(position, limits, &stopwatch)?,
            _ => self.player.search(position, root, limits, &stopwatch)?,
        };
        let mut line = vec![choice.turn.clone()];
        if choice.source == Source::Threats {
            return Ok(Analysis { choice, proof: Some(Proof::Win), line });
        }
        let mut proof = None;
        if self.settings.method.algorithm != Algorithm::Uct {
            let end = self.extend_line(position, result, &mut line)?;
            if !result.score.is_estimate || self.settings.tree(&*end).terminal_value().is_some() {
                proof = self.prove(position, root, result)?;
            }
        }
        Ok(Analysis { choice, proof, line })
    }

    /// Adds the best replies, each from a search one turn shallower; returns where they lead.
    fn extend_line(
        &mut self,
        position: &dyn Position,
        result: SearchResult,
        line: &mut Vec<String>,
    ) -> Result<Box<dyn Position>> {
        let mut position = position.after(result.branch);
        let Limits { nodes, time, .. } = self.limits();
        for depth in (1..result.depth).rev() {
            if position.is_over() || position.is_roll() {
                break;
            }
            let time = time.map(|time| time / LINE_TIME_DIVISOR);
            let limits = Limits { nodes, time, ..Limits::depth(depth) };
            let (choice, reply) =
                self.player.search(&*position, Root::Plain, limits, &Stopwatch::start())?;
            if reply.depth < depth {
                break;
            }
            line.push(choice.turn);
            position.play(reply.branch);
        }
        Ok(position)
    }

    fn prove(
        &self,
        position: &dyn Position,
        root: Root,
        result: SearchResult,
    ) -> Result<Option<Proof>> {
        // With chance a value is a mean, which says nothing for certain.
        if self.settings.game.has_chance() {
            return Ok(None);
        }
        let claim = Proof::of(result.score.value);
        if !self.settings.game.rules()?.has_width() && !result.score.is_estimate {
            return Ok(Some(claim));
        }
        // A win must be this turn's own.
        let root = if claim == Proof::Win { Root::Only(result.branch) } else { root };
        let holds = proof::holds(claim, position, root, &self.settings, result.depth, &self.stop)?;
        Ok(holds.then_some(claim))
    }
}
