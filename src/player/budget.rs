//! A player's limits, and how long they let it search in one turn.

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use super::interface::Request;
use super::reply::Effort;
use crate::search::{Limits, NodeBudget, Stop};

/// A turn aims to use one part in this many of the time left, besides most of the increment. Near
/// the end of a period it plans for the turns that are left.
const TURNS_TO_PLAN_FOR: u32 = 16;
/// Kept back for the moments between the search's end and the referee's clock.
const RESERVE: Duration = Duration::from_millis(5);
/// The search for forced wins may take one part in this many of a turn's nodes or time.
const THREAT_PARTS: u32 = 4;
/// Under a depth limit it may visit this many nodes, tripled for each turn of depth up to 7.
const THREAT_NODES: u64 = 500;

/// A search that finishes its iteration may visit this many times its node limit.
const NODE_FACTOR: u64 = 4;
/// A thread may visit this many nodes between two looks at its limit.
const NODE_SLACK: u64 = 10_000;
/// A search may report half as much again as its depth limit, or this many turns more.
const DEPTH_SLACK: u8 = 2;
/// A value this far from zero may be a proven result, whose depth is the length of the proof.
const PROVEN_VALUE: f64 = 100.0;
/// A player ignores a limit if it goes far beyond it in one turn in this many.
const TURNS_PER_OVERRUN: u64 = 4;

/// A game clock, such as `60s+0.5s` or `40/60s`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clock {
    /// The time at the start of the game.
    pub base: Duration,
    /// The time added after each turn.
    pub increment: Duration,
    /// The turns after which the base time is added again, if it ever is.
    pub period: Option<u32>,
}

impl Clock {
    /// The turns until the base time is added again, after a side has played `turns_played`.
    pub fn turns_to_go(self, turns_played: u32) -> Option<u32> {
        self.period.map(|period| period - turns_played % period)
    }

    /// The time that is added after a side's next turn, when it has played `turns_played`.
    pub fn gain(self, turns_played: u32) -> Duration {
        let ends_period = self.turns_to_go(turns_played) == Some(1);
        self.increment + if ends_period { self.base } else { Duration::ZERO }
    }

    /// The time for the first turn. A clock with no base time starts with one increment.
    pub fn at_start(self) -> Duration {
        if self.base.is_zero() { self.increment } else { self.base }
    }
}

/// What ends a player's thinking. At least one limit is set, unless the player does not search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Budget {
    /// Turns to look ahead.
    pub depth: Option<u8>,
    /// Positions to visit in a turn.
    pub nodes: Option<u64>,
    /// Wall time for a turn.
    pub movetime: Option<Duration>,
    /// Wall time for the game.
    pub clock: Option<Clock>,
}

impl Budget {
    /// A depth limit alone.
    pub fn depth(depth: u8) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// This budget with the clock as it stands in `request`: its base is the time left, and its
    /// period the turns to go.
    pub fn left_in(self, request: &Request<'_>) -> Self {
        let Some((left, increment)) = request.clock_of(request.side) else { return self };
        // A clock of zero has run out. It is not one that starts with its increment.
        let base = left.max(Duration::from_nanos(1));
        Self { clock: Some(Clock { base, increment, period: request.turns_to_go }), ..self }
    }

    /// The limits for the turn that `request` asks for.
    pub fn limits_for(self, request: &Request<'_>) -> Limits {
        self.left_in(request).limits()
    }

    /// How long a player that can stop at any moment should think, if a clock has all its time.
    pub fn time_to_aim_for(self) -> Option<Duration> {
        let Limits { time, soft_time, .. } = self.limits();
        // A clock's soft limit is half of what a turn aims to use.
        time.zip(soft_time).map(|(time, soft)| time.min(soft.saturating_mul(2)))
    }

    /// The limits for a turn in which a clock has all its time left.
    pub fn limits(self) -> Limits {
        let mut limits = Limits {
            depth: self.depth,
            nodes: self.nodes,
            nodes_are_shared: false,
            time: self.movetime,
            soft_time: self.movetime,
        };
        if let Some(clock) = self.clock {
            let usable = clock.at_start().saturating_sub(RESERVE);
            let turns = clock.period.unwrap_or(u32::MAX).clamp(1, TURNS_TO_PLAN_FOR);
            let aim = (usable / turns).saturating_add(clock.increment / 4 * 3);
            let most = aim.saturating_mul(3).min(usable / 2);
            // An iteration takes several times as long as all before it, so a late one is not begun.
            let soft = most.min(aim / 2);
            limits.time = Some(limits.time.map_or(most, |time| time.min(most)));
            limits.soft_time = Some(limits.soft_time.map_or(soft, |time| time.min(soft)));
        }
        limits
    }
}

/// What the search for forced wins may spend of a turn's `limits`, from now.
pub fn threat_budget(limits: Limits, stop: Stop) -> NodeBudget<'static> {
    let by_depth = limits.depth.map(|depth| THREAT_NODES * 3_u64.pow(depth.min(7).into()));
    let by_nodes = limits.nodes.map(|nodes| nodes / u64::from(THREAT_PARTS));
    let time = limits.soft_time.or(limits.time);
    let deadline = time.and_then(|time| Instant::now().checked_add(time / THREAT_PARTS));
    NodeBudget::new(by_depth.into_iter().chain(by_nodes).fold(u64::MAX, u64::min), deadline, stop)
}

/// The time within which a player must answer, whether it is an engine or written in Rust.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deadline(Duration);

impl Deadline {
    /// The deadline of a player with this `movetime` and so much `left` on its clock, if it has
    /// either. It may overrun them by `margin`.
    pub fn new(
        movetime: Option<Duration>,
        left: Option<Duration>,
        margin: Duration,
    ) -> Option<Self> {
        let limit = movetime.into_iter().chain(left).min()?;
        Some(Self(limit.saturating_add(margin)))
    }

    /// How long the answer is waited for.
    pub fn time(self) -> Duration {
        self.0
    }

    /// Why a player that has taken `wall` loses on time, as a sentence without its subject.
    pub fn missed_by(self, wall: Duration) -> Option<String> {
        (wall > self.0)
            .then(|| format!("overran its time: it had {} ms with its margin", self.0.as_millis()))
    }
}

/// Follows one player's turns, to tell whether it reports far more nodes or depth than its limit.
#[derive(Debug, Clone, Default)]
pub struct LimitWatch {
    budget: Budget,
    nodes: Overruns,
    depth: Overruns,
}

impl LimitWatch {
    /// A watch on a player with these limits, before its first turn.
    pub fn new(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }

    /// Takes one of the player's turns.
    pub fn add(&mut self, effort: Effort) {
        if let Some((limit, nodes)) = self.budget.nodes.zip(effort.nodes) {
            let threads = effort.threads.unwrap_or(1).max(1) as u64;
            let each_thread = limit.saturating_mul(NODE_FACTOR).saturating_add(NODE_SLACK);
            self.nodes.add(nodes, each_thread.saturating_mul(threads));
        }
        let is_proven = effort.value.is_some_and(|value| value.abs() >= PROVEN_VALUE);
        if let Some((limit, depth)) = self.budget.depth.zip(effort.depth)
            && !is_proven
        {
            let allowed = limit.saturating_add(DEPTH_SLACK.max(limit / 2));
            self.depth.add(depth.into(), allowed.into());
        }
    }

    /// The limit that the player's turns so far show it to ignore, if there is one.
    pub fn ignored_limit(&self) -> Option<IgnoredLimit> {
        let nodes = self.nodes.verdict("nodes", self.budget.nodes);
        nodes.or(self.depth.verdict("depth", self.budget.depth.map(u64::from)))
    }
}

/// How often one figure of a player was far beyond its limit.
#[derive(Debug, Clone, Default)]
struct Overruns {
    turns: u64,
    overruns: u64,
    greatest: u64,
}

impl Overruns {
    fn add(&mut self, reported: u64, allowed: u64) {
        self.turns += 1;
        if reported > allowed {
            self.overruns += 1;
            self.greatest = self.greatest.max(reported);
        }
    }

    fn verdict(&self, key: &'static str, limit: Option<u64>) -> Option<IgnoredLimit> {
        let is_ignored = self.overruns > 0 && self.overruns * TURNS_PER_OVERRUN >= self.turns;
        is_ignored.then_some(IgnoredLimit { key, limit: limit?, reported: self.greatest })
    }
}

/// A limit that a player does not keep to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct IgnoredLimit {
    /// `nodes` or `depth`.
    pub key: &'static str,
    /// What the player was allowed.
    pub limit: u64,
    /// The most that the player reported.
    pub reported: u64,
}

/// A sentence without its subject, the player.
impl Display for IgnoredLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, limit, reported } = self;
        write!(f, "ignores its limit on {key}: it was allowed {limit} and reported {reported}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ignored(budget: Budget, turns: &[Effort]) -> Option<(&'static str, u64)> {
        let mut watch = LimitWatch::new(budget);
        for &effort in turns {
            watch.add(effort);
        }
        watch.ignored_limit().map(|ignored| (ignored.key, ignored.reported))
    }

    #[test]
    fn polling_late_or_on_each_thread_is_not_ignoring_a_node_limit() {
        let budget = Budget { nodes: Some(64), ..Budget::default() };
        let turn = |nodes, threads| Effort { nodes: Some(nodes), threads, ..Effort::default() };
        assert_eq!(ignored(budget, &[turn(8192, None)]), None);
        assert_eq!(ignored(budget, &[turn(65_536, Some(16))]), None);
        assert_eq!(ignored(budget, &[turn(65_536, None)]), Some(("nodes", 65_536)));
        assert_eq!(ignored(Budget::depth(3), &[turn(65_536, None)]), None);
    }

    #[test]
    fn a_proof_or_a_rare_extension_is_not_ignoring_a_depth_limit() {
        let budget = Budget::depth(2);
        let turn = |depth, value| Effort { depth: Some(depth), value, ..Effort::default() };
        assert_eq!(ignored(budget, &[turn(4, None), turn(19, Some(-1e9))]), None);
        let mut turns = vec![turn(9, Some(0.5)), turn(2, None), turn(2, None), turn(2, None)];
        assert_eq!(ignored(budget, &turns), Some(("depth", 9)));
        turns.push(turn(2, None));
        assert_eq!(ignored(budget, &turns), None);
    }
}
