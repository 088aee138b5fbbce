//! The tournament in one game: standings, pairings and totals.

use std::collections::BTreeMap;

use super::ending::GameEnd;
use super::human_games::HumanGames;
use super::standing::Standing;
use crate::experiment::Contest;
use crate::game::GameId;
use crate::player::Termination;
use crate::report::grades::ValueCurves;
use crate::report::learning::IterationScores;
use crate::report::players::PlayerId;
use crate::report::words::count;
use crate::results::{GameRow, Sequential};
use crate::stats::{Outcomes, Ratings, Scale};

pub struct TournamentSummary {
    pub game: GameId,
    /// The number of games, with self-play and disputed ones.
    pub games: u64,
    /// By rank. Self-play is left out, unless there was nothing else.
    pub standings: Vec<Standing>,
    /// In the config's order.
    pub pairings: Vec<Pairing>,
    /// The first few iterations, by number.
    pub iterations: BTreeMap<u64, ScoreMatrix>,
    /// All iterations together.
    pub total: ScoreMatrix,
    /// Whether the evidence is pairs of games with colours swapped, or single games.
    pub paired: bool,
    pub ratings: Ratings,
    /// The name of the player who is rated zero, if the config has one and its rating is finite.
    pub anchor: Option<String>,
    /// The sequential test of the only pairing, if the config has one.
    pub test: Option<Sequential>,
    /// The rounds of a Swiss or a knockout, which then decide the ranks.
    pub contest: Option<Contest>,
    /// Games whose partner with colours swapped is missing.
    pub unpaired: u64,
    /// The games that were forfeited, by loser and cause. A resignation is not a forfeit.
    pub forfeits: BTreeMap<PlayerId, BTreeMap<Termination, u64>>,
    /// The games that were disputed, by their two players in the config's order.
    pub disputes: BTreeMap<[PlayerId; 2], u64>,
    /// The games left out of the style measure, and why the first of them was.
    pub unplayable: Option<(u64, String)>,
    /// The turns that `games.csv` counts.
    pub turns_played: u64,
    /// The rows that `turns.csv` has for those turns.
    pub turns_found: u64,
    pub value_curves: ValueCurves,
    /// Kept only if the tournament has learners.
    pub iteration_scores: IterationScores,
    pub human_games: HumanGames,
}

/// What happened for each first and second player. Disputed games are left out.
pub type ScoreMatrix = BTreeMap<[PlayerId; 2], MatchTotals>;

/// Totals for the first and the second player.
#[derive(Debug, Clone, Copy, Default)]
pub struct MatchTotals {
    pub half_points: [u64; 2],
    pub wins: [u64; 2],
    /// Summed over the games that were played out.
    pub scores: [f64; 2],
    /// The games that were not played out.
    pub unfinished: u64,
    /// The lowest `game_id` among these games.
    pub first_game: Option<u64>,
}

/// Two players, with every figure from the side of the first.
#[derive(Debug, Clone, Copy)]
pub struct Pairing {
    pub players: [PlayerId; 2],
    /// Losses, draws and wins.
    pub results: [u64; 3],
    /// The games that the two disputed, which are not in `results`.
    pub disputed: u64,
    pub outcomes: Outcomes,
}

impl TournamentSummary {
    /// A tournament with no games yet.
    pub(super) fn new(game: GameId, paired: bool) -> Self {
        Self {
            game,
            games: 0,
            standings: Vec::new(),
            pairings: Vec::new(),
            iterations: BTreeMap::new(),
            total: BTreeMap::new(),
            paired,
            ratings: Ratings::default(),
            anchor: None,
            test: None,
            contest: None,
            unpaired: 0,
            forfeits: BTreeMap::new(),
            disputes: BTreeMap::new(),
            unplayable: None,
            turns_played: 0,
            turns_found: 0,
            value_curves: ValueCurves::default(),
            iteration_scores: IterationScores::default(),
            human_games: HumanGames::default(),
        }
    }

    /// Whether anyone played anyone else.
    pub fn has_standings(&self) -> bool {
        !self.pairings.is_empty()
    }

    /// Whether the ratings are on one scale, and not only bounds against each player's opponents.
    pub fn has_common_scale(&self) -> bool {
        self.ratings.scale == Scale::Common
    }

    /// The players with graded turns, by rank.
    pub fn graded(&self) -> Vec<&Standing> {
        self.standings.iter().filter(|standing| standing.grades.turns > 0).collect()
    }

    /// The pairing of two players, from the side of `player`.
    pub fn pairing(&self, player: PlayerId, opponent: PlayerId) -> Option<Pairing> {
        let key = [player.min(opponent), player.max(opponent)];
        let place = self.pairings.binary_search_by_key(&key, |pairing| pairing.players).ok()?;
        let found = self.pairings[place];
        Some(if found.players[0] == player { found } else { found.reversed() })
    }

    /// Which games the players' means are over, in words.
    pub fn counted_games(&self) -> &'static str {
        if self.has_standings() { "games against other players" } else { "self-play games" }
    }

    /// The totals of the games that the players' means are over.
    pub(super) fn counted_totals(&self) -> impl Iterator<Item = &MatchTotals> {
        let is_counted = |[first, second]: [PlayerId; 2]| first != second || !self.has_standings();
        self.total.iter().filter(move |(players, _)| is_counted(**players)).map(|(_, all)| all)
    }

    /// A sentence on the games that `figures` leave out, if there are any.
    pub fn unfinished_note(&self, figures: &str) -> Option<String> {
        let games: u64 = self.counted_totals().map(|totals| totals.unfinished).sum();
        (games > 0).then(|| {
            format!("Left out of {figures}: {} not played to the end.", count(games, "game"))
        })
    }

    /// What the ratings are measured from, and why some have no value.
    pub fn scale_note(&self) -> String {
        if !self.has_common_scale() {
            return "These games put no two players on one Elo scale. A perfect or zero score gives \
                    only a bound, against the mean of that player's opponents."
                .into();
        }
        let all_rated = self.standings.iter().all(|standing| standing.rating.value.is_some());
        let mean = if all_rated { "the mean of all players" } else { "the mean of those rated" };
        let beyond = " Whoever won or lost every game against the rated players is off the scale, \
                      and has only a bound.";
        format!(
            "Elo is from {}, with 95% intervals.{}",
            self.anchor.as_deref().unwrap_or(mean),
            if all_rated { "" } else { beyond }
        )
    }

    /// Whether some searched on one thread and some on more.
    pub fn mixes_threads(&self) -> bool {
        let threads = || self.standings.iter().filter_map(|standing| standing.threads);
        threads().min() == Some(1) && threads().max() > Some(1)
    }
}

impl MatchTotals {
    pub(super) fn add(&mut self, row: &GameRow) {
        self.first_game = Some(self.first_game.map_or(row.game_id, |id| id.min(row.game_id)));
        let played_out = GameEnd::of(row) == GameEnd::PlayedOut;
        self.unfinished += u64::from(!played_out);
        for (side, half_points) in row.result.half_points().into_iter().enumerate() {
            self.half_points[side] += half_points as u64;
            self.wins[side] += u64::from(half_points == 2);
            if played_out && row.game.has_points() {
                self.scores[side] += [row.first_score, row.second_score][side];
            } else if played_out {
                self.scores[side] += half_points as f64 / 2.0;
            }
        }
    }

    pub fn games(&self) -> u64 {
        (self.half_points[0] + self.half_points[1]) / 2
    }
}

impl Pairing {
    /// This pairing as the opponent sees it.
    pub fn reversed(mut self) -> Self {
        self.players.reverse();
        self.results.reverse();
        Self { outcomes: self.outcomes.reversed(), ..self }
    }
}
