//! Which games count, and how much. The stopping rule, `--require`, tuning, the progress display and
//! the report all take that from here.

use std::collections::{BTreeMap, HashMap, HashSet};

use sha2::{Digest, Sha256};

use super::rows::{GameResult, GameRow};
use crate::player::Termination;
use crate::stats::{Outcomes, RatedGame, Ratings};

impl GameRow {
    /// Whether either player may have won the game: they disagreed on its result, or one ran out of
    /// time while plybench was paused.
    pub fn is_disputed(&self) -> bool {
        self.termination == Termination::Disputed
    }

    /// Whether the game was forfeited or disputed.
    pub fn is_fault(&self) -> bool {
        self.is_disputed() || (self.termination.is_forfeit() && self.counts())
    }

    /// The first and the second player's points, doubled so that a draw is whole. A disputed game
    /// favours neither. `None` if the game is no evidence at all, as when it was stopped.
    pub fn half_points(&self) -> Option<[usize; 2]> {
        match self.is_disputed() {
            true => Some([1, 1]),
            false => self.counts().then(|| self.result.half_points()),
        }
    }

    /// The side that lost, as 0 or 1.
    pub fn loser(&self) -> Option<usize> {
        self.half_points()?.iter().position(|&half_points| half_points == 0)
    }
}

/// What the games of one tournament, in one kind of game, show about the players' strength.
///
/// The unit is an outcome: a pair of games with colours swapped, or a single game where there are no
/// pairs. Self-play is in no outcome, and neither is a game whose partner is missing. Games may be
/// added in any order.
#[derive(Debug)]
pub struct Evidence {
    is_paired: bool,
    /// Games whose partner has not come yet, by iteration, first player and second player.
    waiting: HashMap<(u64, [u32; 2]), Played>,
    /// The fingerprints of all outcomes so far.
    seen: HashSet<u128>,
    pairings: BTreeMap<[u32; 2], Outcomes>,
    rated: Vec<RatedGame>,
}

/// All that the evidence needs of a game.
#[derive(Debug, Clone, Copy)]
pub struct Played {
    iteration: u64,
    /// Equal for games with the same players, colours, opening, record and result.
    fingerprint: u128,
    game: RatedGame,
}

impl Played {
    /// The game in `row`, whose first and second player have the numbers `players`. `None` if it is
    /// self-play or has no result.
    pub fn of(row: &GameRow, players @ [first, second]: [u32; 2]) -> Option<Self> {
        let [half_points, _] = row.half_points().filter(|_| first != second)?;
        let course = course_of(row);
        let game = RatedGame {
            group: row.iteration as u32,
            first,
            second,
            course: if row.record.is_empty() { 0 } else { course as u32 },
            half_points: half_points as u8,
            is_disputed: row.is_disputed(),
            is_forfeit: row.termination.is_forfeit(),
            is_repeat: false,
            is_adaptive: row.round > Some(1),
        };
        let [first, second] = players.map(u32::to_le_bytes);
        let fingerprint = hash(&[&course.to_le_bytes(), &first, &second]);
        Some(Self { iteration: row.iteration, fingerprint, game })
    }

    /// The least and the most half points that `player` can have earned.
    fn half_points_of(&self, player: u32) -> [usize; 2] {
        let of_first = usize::from(self.game.half_points);
        match self.game {
            RatedGame { is_disputed: true, .. } => [0, 2],
            RatedGame { first, .. } if first == player => [of_first; 2],
            _ => [2 - of_first; 2],
        }
    }
}

impl Evidence {
    /// No evidence yet. If `is_paired`, every game has a partner in its iteration.
    pub fn new(is_paired: bool) -> Self {
        Self {
            is_paired,
            waiting: HashMap::new(),
            seen: HashSet::new(),
            pairings: BTreeMap::new(),
            rated: Vec::new(),
        }
    }

    /// Takes a game.
    pub fn add(&mut self, mut played: Played) {
        let RatedGame { first, second, .. } = played.game;
        if !self.is_paired {
            played.game.group = self.rated.len() as u32;
            self.add_outcome(&[played]);
        } else if let Some(partner) = self.waiting.remove(&(played.iteration, [second, first])) {
            self.add_outcome(&[partner, played]);
        } else {
            self.waiting.insert((played.iteration, [first, second]), played);
        }
    }

    /// The outcomes of `player` against `opponent`.
    pub fn outcomes(&self, player: u32, opponent: u32) -> Outcomes {
        match self.pairings.get(&[player.min(opponent), player.max(opponent)]) {
            Some(outcomes) if player < opponent => *outcomes,
            Some(outcomes) => outcomes.reversed(),
            None => self.no_outcomes(),
        }
    }

    /// How many games still lack their partner, as some do in an unfinished run.
    pub fn unpaired(&self) -> usize {
        self.waiting.len()
    }

    /// The ratings of the players numbered below `players`, with `anchor` at zero if it can be.
    pub fn into_ratings(self, players: usize, anchor: Option<u32>) -> Ratings {
        let games_each = self.no_outcomes().games_each();
        drop((self.waiting, self.seen, self.pairings));
        Ratings::new(players, self.rated, games_each, anchor)
    }

    fn no_outcomes(&self) -> Outcomes {
        if self.is_paired { Outcomes::pairs([0; 5]) } else { Outcomes::games([0; 3]) }
    }

    fn add_outcome(&mut self, games: &[Played]) {
        let RatedGame { first, second, .. } = games[0].game;
        let players = [first.min(second), first.max(second)];
        let fingerprint = games.iter().fold(0, |both, played| both ^ played.fingerprint);
        let is_repeat = !self.seen.insert(fingerprint);
        let half_points = [0, 1]
            .map(|end| games.iter().map(|played| played.half_points_of(players[0])[end]).sum());
        let empty = self.no_outcomes();
        self.pairings.entry(players).or_insert(empty).add(half_points, is_repeat);
        self.rated.extend(games.iter().map(|played| RatedGame { is_repeat, ..played.game }));
    }
}

/// A hash that is equal for games with the same opening, record and result. Games with rolls
/// are equal only within an iteration: other dice make another trial, even if they fall alike.
fn course_of(row: &GameRow) -> u128 {
    let result = if row.is_disputed() { GameResult::None } else { row.result };
    let course = hash(&[&[result as u8], row.opening.as_bytes(), row.record.as_bytes()]);
    let has_rolls = row.record.split_whitespace().nth(row.turns as usize).is_some();
    if has_rolls { hash(&[&course.to_le_bytes(), &row.iteration.to_le_bytes()]) } else { course }
}

fn hash(parts: &[&[u8]]) -> u128 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        // No text holds this byte, so parts cannot run into each other.
        hasher.update([0xff]);
    }
    hasher.finalize().iter().take(16).fold(0, |hash, &byte| hash << 8 | u128::from(byte))
}
