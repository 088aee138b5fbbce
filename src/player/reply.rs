//! What a player answers.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::os::{PauseWatch, Stopwatch};
use crate::search::SimulatedTime;

named_enum! {
    /// How a game ended.
    pub enum Termination as "termination" {
        /// By the rules.
        Normal = "normal",
        /// A player overran its time.
        Time = "time",
        /// A player sent a blank, malformed or illegal turn.
        Illegal = "illegal",
        /// A player's process ended.
        Crash = "crash",
        /// A player with no time limit did not answer.
        Stalled = "stalled",
        /// A player gave up.
        Resigned = "resigned",
        /// A person left the game, and lost it. If nobody lost, the game does not count.
        Abandoned = "abandoned",
        /// By `max_turns` or `adjudicate`, before the rules ended it.
        Adjudicated = "adjudicated",
        /// The winner is in doubt: the players disagreed on the rules and there was no referee, or
        /// one ran out of time while plybench was paused.
        Disputed = "disputed",
    }
}

impl Termination {
    /// Whether the loser lost by a fault of its own.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Time | Self::Illegal | Self::Crash | Self::Stalled | Self::Abandoned)
    }
}

named_enum! {
    /// Where a turn came from.
    pub enum Source as "source" {
        /// The game-tree search.
        Search = "search",
        /// The opening book.
        Book = "book",
        /// The search for forced wins.
        Threats = "threats",
        /// The table of solved positions.
        Table = "table",
        /// An outside engine.
        Engine = "engine",
        /// A person.
        Human = "human",
    }
}

/// A player's answer.
#[derive(Debug, Clone)]
pub enum Reply {
    /// A turn, which the referee has yet to check.
    Turn(Choice),
    /// No turn came, so the player loses.
    Forfeit {
        /// The kind of fault.
        termination: Termination,
        /// What happened, in words.
        reason: String,
    },
}

impl Reply {
    /// The reply, less the time that any pause since the start of `watch` has added to it.
    pub fn without_paused_time(mut self, watch: PauseWatch) -> Self {
        if let Self::Turn(choice) = &mut self
            && watch.saw_pause()
        {
            choice.wall = choice.wall.saturating_sub(watch.time_lost());
        }
        self
    }

    /// The turn, where there is no game to lose and a forfeit ends the command.
    pub fn into_choice(self) -> Result<Choice> {
        match self {
            Self::Turn(choice) => Ok(choice),
            Self::Forfeit { reason, .. } => Err(Error::Failure(format!("the player {reason}"))),
        }
    }
}

/// Whether an engine that answers `turn` gives the game up.
pub fn is_resignation(turn: &str) -> bool {
    turn.eq_ignore_ascii_case("resign")
}

/// What a player reports of its search in one turn.
#[derive(Debug, Clone, Copy, Default)]
pub struct Effort {
    /// The depth searched.
    pub depth: Option<u8>,
    /// Positions visited.
    pub nodes: Option<u64>,
    /// The position's value for the player.
    pub value: Option<f64>,
    /// Search threads, or simulated cores.
    pub threads: Option<usize>,
}

/// A chosen turn and what it cost. What was not measured is `None`.
#[derive(Debug, Clone)]
pub struct Choice {
    /// The turn's text.
    pub turn: String,
    /// The position's value for the side to move.
    pub value: Option<f64>,
    /// The depth searched, in turns.
    pub depth: Option<u8>,
    /// Positions visited.
    pub nodes: Option<u64>,
    /// The longest chain of nodes that had to be searched one after another. It is measured when
    /// `root` or `ybw` runs on one thread.
    pub critical_nodes: Option<u64>,
    /// Search threads.
    pub threads: Option<usize>,
    /// Wall time.
    pub wall: Duration,
    /// The CPU time of all the player's threads, and nobody else's.
    pub cpu: Option<Duration>,
    /// The time that the player's threads spent searching and not waiting, summed.
    pub busy: Option<Duration>,
    /// What the main search took on simulated cores.
    pub simulated: Option<SimulatedTime>,
    /// Where the turn came from.
    pub source: Source,
}

impl Choice {
    /// The figures that show whether the player kept to its limits.
    pub fn effort(&self) -> Effort {
        Effort { depth: self.depth, nodes: self.nodes, value: self.value, threads: self.threads }
    }

    /// A turn that the calling thread found with no search, in the time on `stopwatch`.
    pub fn unsearched(turn: String, stopwatch: &Stopwatch, source: Source) -> Self {
        let (wall, cpu) = stopwatch.read();
        let unmeasured = Self::unmeasured(turn, wall, source);
        Self { nodes: Some(0), threads: Some(1), cpu: Some(cpu), ..unmeasured }
    }

    /// A turn of which only the wall time is known.
    pub fn unmeasured(turn: String, wall: Duration, source: Source) -> Self {
        Self {
            turn,
            value: None,
            depth: None,
            nodes: None,
            critical_nodes: None,
            threads: None,
            wall,
            cpu: None,
            busy: None,
            simulated: None,
            source,
        }
    }
}
