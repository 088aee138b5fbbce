//! One player's totals in one game.

use std::collections::BTreeMap;

use super::ending::GameEnd;
use crate::config::StoredKeys;
use crate::player::{Budget, Effort, IgnoredLimit, LimitWatch};
use crate::report::grades::Grades;
use crate::report::players::PlayerId;
use crate::results::{GameRow, TurnRow};
use crate::stats::{Estimate, Mean, positive_mean};

/// Replaying is the slow part of a report, and this many games measure a style well enough.
pub const STYLE_GAMES: u64 = 2000;
/// Further groups of games are joined to the first ones. That bounds the memory, and keeps the
/// groups independent.
const MAX_GROUPS: u32 = 1024;
/// Ratings that differ by less than this differ only by the error of the fit.
const TIED_ELO: f64 = 0.005;

/// What a Swiss or a knockout knows of a player. Points are as in the standings.
#[derive(Debug, Clone, Copy, Default)]
pub struct Placing {
    pub byes: Option<u64>,
    pub swiss_score: Option<f64>,
    pub buchholz: Option<f64>,
    /// In a knockout, the round that it lost, from 1.
    pub out_in_round: Option<usize>,
    pub rank_by_elo: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Standing {
    pub id: PlayerId,
    /// The place in the standings, from 1. Tied players have the same.
    pub rank: usize,
    pub placing: Placing,
    /// Losses, draws and wins.
    pub results: [u64; 3],
    pub rating: Estimate,
    /// In an unfinished run, what places a player whose rating has no value.
    pub performance: Option<f64>,
    /// The disputed games, which are not in `results`.
    pub disputed: u64,
    /// The losses by forfeit.
    pub forfeits: u64,
    /// The losses by resignation.
    pub resignations: u64,
    /// The games that were played to the end. `score`, `game_turns` and `game_ms` are over these.
    pub played_out: u64,
    /// The game's own score.
    pub score: Mean,
    /// The turns of both sides in a game.
    pub game_turns: Mean,
    /// The player's own thinking time in a game.
    pub game_ms: Mean,
    pub turn_ms: Mean,
    pub turn_nodes: Mean,
    pub nodes_per_second: Mean,
    /// The parts of `turn_ms`, `turn_nodes` and `nodes_per_second` in each group of games, as a sum
    /// and its divisor. Turns from one opening are not independent, so intervals are over groups.
    pub(super) costs_by_group: BTreeMap<u32, [[f64; 2]; 3]>,
    pub cpu_percent: Mean,
    /// CPU time over wall time. Unlike `cpu_percent`, it does not depend on a machine's size.
    pub cores_used: Mean,
    pub depth: Mean,
    pub grades: Grades,
    pub style: Mean,
    /// The most threads that the player searched on.
    pub threads: Option<usize>,
    pub(super) is_simulated: bool,
    pub(super) limits: LimitWatch,
}

impl Standing {
    /// The player with these `keys`, before its first game.
    pub(super) fn new(id: PlayerId, keys: Option<&StoredKeys>) -> Self {
        let limit = |key: &str| keys?.0.get(key)?.as_integer();
        let budget = Budget {
            depth: limit("depth").and_then(|depth| depth.try_into().ok()),
            nodes: limit("nodes").and_then(|nodes| nodes.try_into().ok()),
            ..Budget::default()
        };
        let is_simulated = keys.is_some_and(StoredKeys::is_simulated);
        Self { id, is_simulated, limits: LimitWatch::new(budget), ..Self::default() }
    }

    /// The limit on nodes or depth that the player went far beyond, if there is one.
    pub fn ignored_limit(&self) -> Option<IgnoredLimit> {
        self.limits.ignored_limit()
    }

    /// The games that have a result.
    pub fn played(&self) -> u64 {
        self.results.iter().sum()
    }

    /// One for a win and a half for a draw.
    pub fn points(&self) -> f64 {
        self.results[2] as f64 + self.results[1] as f64 / 2.0
    }

    /// The player's share of the points that it played for, in percent. A disputed game counts as a draw.
    pub fn percent(&self) -> f64 {
        (100.0 * self.points() + 50.0 * self.disputed as f64)
            / (self.played() + self.disputed).max(1) as f64
    }

    /// `turn_ms` with its interval.
    pub fn turn_time(&self) -> Estimate {
        self.costs()[0]
    }

    /// `turn_ms`, `turn_nodes` and `nodes_per_second`, with their intervals.
    pub fn costs(&self) -> [Estimate; 3] {
        [0, 1, 2].map(|cost| {
            let groups = self.costs_by_group.values().map(|costs| costs[cost]);
            positive_mean(groups.filter(|&[_, divisor]| divisor > 0.0))
        })
    }

    pub(super) fn add_game(&mut self, row: &GameRow, side: usize) {
        if row.is_disputed() {
            self.disputed += 1;
            return;
        }
        let half_points = row.result.half_points()[side];
        self.results[half_points] += 1;
        match GameEnd::of(row) {
            GameEnd::PlayedOut => {
                self.played_out += 1;
                self.score.add(Some([row.first_score, row.second_score][side]));
                self.game_turns.add(Some(row.turns.into()));
                self.game_ms.add([row.first_wall_ms, row.second_wall_ms][side]);
            }
            GameEnd::Forfeit => self.forfeits += u64::from(half_points == 0),
            GameEnd::Resignation => self.resignations += u64::from(half_points == 0),
            GameEnd::Early => {}
        }
    }

    pub(super) fn add_turn(&mut self, row: &TurnRow, group: u32) {
        let nodes = row.nodes.map(|nodes| nodes as f64);
        self.turn_ms.add(row.wall_ms);
        self.turn_nodes.add(nodes);
        let seconds = row.wall_ms.map(|ms| ms / 1000.0);
        self.nodes_per_second.add_ratio(nodes, seconds);
        let costs = [row.wall_ms.zip(Some(1.0)), nodes.zip(Some(1.0)), nodes.zip(seconds)];
        let totals = self.costs_by_group.entry(group % MAX_GROUPS).or_default();
        for ([sum, divisor], cost) in totals.iter_mut().zip(costs) {
            let (amount, per) = cost.unwrap_or_default();
            *sum += amount;
            *divisor += per;
        }
        self.cores_used.add_ratio(row.cpu_ms, row.wall_ms);
        self.cpu_percent.add_share(row.cpu_percent, row.wall_ms);
        self.depth.add(row.depth.map(f64::from));
        // Simulated cores take their time on one real thread.
        let threads = if self.is_simulated { row.threads.min(Some(1)) } else { row.threads };
        self.threads = self.threads.max(threads);
        let TurnRow { depth, nodes, value, threads, .. } = *row;
        self.limits.add(Effort { depth, nodes, value, threads });
    }

    pub(super) fn add_style(&mut self, sample: Mean) {
        if self.played() <= STYLE_GAMES {
            self.style.merge(sample);
        }
    }

    /// Sorts the strongest first. With no rating or performance it is above or below all others.
    fn rank_key(&self) -> [i64; 3] {
        let value = self.rating.value.or(self.performance);
        let beyond = match self.rating {
            _ if value.is_some() => 0,
            Estimate { low: Some(_), .. } => 2,
            Estimate { high: Some(_), .. } => -2,
            _ => self.percent().total_cmp(&50.0) as i64,
        };
        let [rating, percent] =
            [value.unwrap_or(0.0) * 100.0, self.percent() * 1e9].map(f64::round);
        [-beyond, -rating as i64, -percent as i64]
    }
}

/// Sorts the strongest first, and gives each its rank.
pub(super) fn rank(standings: &mut [Standing]) {
    standings.sort_by_key(Standing::rank_key);
    for place in 0..standings.len() {
        let own = &standings[place];
        let is_tied = |above: &&Standing| match (above.rating.value, own.rating.value) {
            (Some(higher), Some(lower)) => (higher - lower).abs() < TIED_ELO,
            _ => above.rank_key() == own.rank_key(),
        };
        let tied = standings[..place].last().filter(is_tied);
        standings[place].rank = tied.map_or(place + 1, |above| above.rank);
    }
}

/// Each side's style in one game, or why its record cannot be replayed.
pub(super) fn style_samples(row: &GameRow) -> Result<[Mean; 2], String> {
    if row.game.style_measure().is_none() {
        return Ok([Mean::default(); 2]);
    }
    let mut position = row.game.parse(&row.opening)?;
    let mut samples = [Mean::default(); 2];
    let mut own_turns = [0; 2];
    for text in row.record.split_whitespace() {
        let turn = position.parse_turn(text)?;
        let side = position.side().index();
        let (sum, count) = position.style_sample(text, own_turns[side]);
        samples[side].add_ratio(Some(sum), Some(count.into()));
        own_turns[side] += 1;
        position.play(turn);
    }
    Ok(samples)
}
