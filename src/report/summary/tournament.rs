//! The tournament in one game: standings, pairings and totals.

use std::collections::BTreeMap;

use super::ending::GameEnd;
use super::grades::ValueCurves;
use super::human_games::HumanGames;
use super::iteration_scores::IterationScores;
use super::player_list::PlayerId;
use super::standing::Standing;
use crate::game::GameId;
use crate::player::Termination;
use crate::report::words::count;
use crate::results::GameRow;
use crate::results::pairs::Sequential;
use crate::stats::{Estimate, Outcomes, Ratings, Scale};

pub struct TournamentSummary {
    pub game: GameId,
    /// Every game, self-play included.
    pub games: u64,
    /// The strongest first. Self-play is left out, unless there was nothing else.
    pub standings: Vec<Standing>,
    /// In the config's order.
    pub pairings: Vec<Pairing>,
    /// The first few iterations, by number.
    pub iterations: BTreeMap<u64, ScoreMatrix>,
    /// All iterations together.
    pub total: ScoreMatrix,
    /// Whether the evidence is pairs of games with colours swapped, or single games.
    pub paired: bool,
    /// What moving first is worth in Elo, if the ratings' fit could tell.
    pub advantage: Option<Estimate>,
    pub scale: Scale,
    /// For figures that combine several players' ratings.
    pub ratings: Ratings,
    /// The name of the player who is rated zero, if the config has one and its rating is finite.
    pub anchor: Option<String>,
    /// The test of the only pairing, if the config has one.
    pub test: Option<Sequential>,
    /// The disputed games of each player against itself.
    pub disputed_self_play: BTreeMap<PlayerId, u64>,
    /// Games whose partner with colours swapped is missing.
    pub unpaired: u64,
    /// The games that were forfeited, by loser and cause. A resignation is not a forfeit.
    pub forfeits: BTreeMap<PlayerId, BTreeMap<Termination, u64>>,
    /// The games left out of the style measure, and why the first of them was.
    pub unplayable: Option<(u64, String)>,
    /// The turns that `games.csv` counts, and those that `turns.csv` has.
    pub turns: [u64; 2],
    pub value_curves: ValueCurves,
    /// Kept only if the tournament has learners.
    pub iteration_scores: IterationScores,
    pub human_games: HumanGames,
}

/// What happened for each first and second player.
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
    /// The lowest `game_id` among its games.
    pub first_game: Option<u64>,
}

/// Two players, with every figure from the side of the first.
#[derive(Debug, Clone)]
pub struct Pairing {
    pub players: [PlayerId; 2],
    /// Losses, draws and wins in all their games.
    pub results: [u64; 3],
    /// The games that they disputed, which are not in `results`.
    pub disputed: u64,
    pub outcomes: Outcomes,
}

impl TournamentSummary {
    /// Whether anyone played anyone else.
    pub fn has_standings(&self) -> bool {
        !self.pairings.is_empty()
    }

    /// The players with graded turns, the strongest first.
    pub fn graded(&self) -> Vec<&Standing> {
        self.standings.iter().filter(|standing| standing.grades.turns > 0).collect()
    }

    /// The pairing of two players, from the side of `player`.
    pub fn pairing(&self, player: PlayerId, opponent: PlayerId) -> Option<Pairing> {
        let key = [player.min(opponent), player.max(opponent)];
        let found =
            &self.pairings[self.pairings.binary_search_by_key(&key, |it| it.players).ok()?];
        Some(if found.players[0] == player { found.clone() } else { found.reversed() })
    }

    /// The games between different players that repeat earlier ones.
    pub fn duplicate_games(&self) -> u64 {
        self.pairings.iter().map(|it| it.outcomes.repeats() * it.outcomes.games_each()).sum()
    }

    /// The games that the players' means are over.
    pub fn counted_games(&self) -> &'static str {
        if self.has_standings() { "games against other players" } else { "self-play games" }
    }

    /// How many of the [`TournamentSummary::counted_games`] were not played out.
    pub fn unfinished(&self) -> u64 {
        let counted = self.total.iter().filter(|([a, b], _)| a != b || !self.has_standings());
        counted.map(|(_, totals)| totals.unfinished).sum()
    }

    /// A sentence on the games that `figures` leave out, if there are any.
    pub fn unfinished_note(&self, figures: &str) -> Option<String> {
        let games = Some(self.unfinished()).filter(|&games| games > 0)?;
        Some(format!("Left out of {figures}: {} not played to the end.", count(games, "game")))
    }

    /// What the ratings are measured from, and why some have no value.
    pub fn scale_note(&self) -> String {
        let all_rated = self.standings.iter().all(|standing| standing.rating.value.is_some());
        let (zero, bounded) = match (&self.anchor, all_rated) {
            (Some(anchor), _) => (anchor.as_str(), "the rated players"),
            (None, true) => ("the mean of all players", ""),
            (None, false) => ("the mean of the players who have a value", "them"),
        };
        match self.scale {
            Scale::Common if all_rated => format!("Elo is from {zero}, with 95% intervals."),
            Scale::Common => format!(
                "Elo is from {zero}, with 95% intervals. Whoever won or lost every game against \
                 {bounded} has only a bound."
            ),
            Scale::OwnOpponents => {
                "These games put no two players on one Elo scale. A perfect or zero score is shown \
                 as a bound, against the mean of that player's opponents."
                    .into()
            }
        }
    }

    /// Whether some searched on one thread and some on more.
    pub fn mixes_threads(&self) -> bool {
        let threads = || self.standings.iter().filter_map(|standing| standing.threads);
        threads().min() == Some(1) && threads().max() > Some(1)
    }
}

impl MatchTotals {
    pub(super) fn add(&mut self, row: &GameRow) {
        if row.is_disputed() {
            return;
        }
        self.first_game = Some(self.first_game.map_or(row.game_id, |id| id.min(row.game_id)));
        let played_out = GameEnd::of(row) == GameEnd::PlayedOut;
        self.unfinished += u64::from(!played_out);
        for (side, score) in scores(row).into_iter().enumerate() {
            self.half_points[side] += row.result.half_points()[side] as u64;
            self.wins[side] += u64::from(row.result.half_points()[side] == 2);
            self.scores[side] += if played_out { score } else { 0.0 };
        }
    }

    pub fn games(&self) -> u64 {
        (self.half_points[0] + self.half_points[1]) / 2
    }
}

/// In a game without points on the board, a side's score is its result.
fn scores(row: &GameRow) -> [f64; 2] {
    match row.game.has_points() {
        true => [row.first_score, row.second_score],
        false => row.result.half_points().map(|half| half as f64 / 2.0),
    }
}

impl Pairing {
    /// The same pairing from the other side.
    pub fn reversed(&self) -> Self {
        let ([player, opponent], [losses, draws, wins]) = (self.players, self.results);
        Self {
            players: [opponent, player],
            results: [wins, draws, losses],
            outcomes: self.outcomes.reversed(),
            disputed: self.disputed,
        }
    }
}
