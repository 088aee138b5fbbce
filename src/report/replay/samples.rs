//! The games that are kept whole, so that the page can replay them.

use std::collections::{BTreeMap, BTreeSet};

use crate::game::{GameId, Side, TextBoard};
use crate::player::{Source, Termination};
use crate::random::hash_text;
use crate::results::{GameResult, GameRow, TurnRow};

/// The most games of one kind that are kept.
const MAX_GAMES: usize = 5_000;
/// The most turns in those games together.
const MAX_TURNS: usize = 250_000;
/// The most bytes of the boards that a referee drew for those turns. They compress well.
const MAX_BOARD_BYTES: usize = 32 << 20;

/// A game, and what `turns.csv` says about it.
#[derive(Debug, Clone)]
pub struct Sample {
    pub game: GameRow,
    /// One for each word of the record, or none if `turns.csv` has no row for the game.
    pub turns: Vec<TurnFigures>,
}

/// What a replay shows of a turn's row.
#[derive(Debug, Clone, Default)]
pub struct TurnFigures {
    /// Whether there is a row. A roll has none.
    pub has_row: bool,
    /// The row names only a player, so in self-play it does not tell the side.
    pub side: Option<Side>,
    pub value: Option<f64>,
    pub wall_ms: Option<f64>,
    pub nodes: Option<u64>,
    pub regret: Option<f64>,
    pub exact_value: Option<f64>,
    pub depth: Option<u8>,
    pub source: Option<Source>,
    pub board: TextBoard,
}

/// The games that are kept, of each kind.
#[derive(Debug, Default)]
pub struct Samples(BTreeMap<GameId, Selection>);

/// Hashes of the first and the second player's names, the result and the termination.
type Group = ([u64; 2], GameResult, Termination);

/// Every game of one kind, up to the limits. Past them the largest group loses its last game, again and again,
/// so that each pairing keeps some games and a rare ending is not crowded out. The order in which
/// rows come makes no difference.
#[derive(Debug, Default)]
pub struct Selection {
    games: BTreeMap<u64, Sample>,
    groups: BTreeMap<Group, BTreeSet<u64>>,
    /// Each group, after its size and its last `game_id`.
    by_size: BTreeSet<(usize, u64, Group)>,
    total: u64,
    board_bytes: usize,
}

impl Sample {
    pub fn new(game: GameRow) -> Self {
        Self { game, turns: Vec::new() }
    }

    /// The number of turns and rolls in the record.
    pub fn length(&self) -> usize {
        self.game.record.split_whitespace().count()
    }

    /// The number of the players' turns.
    pub fn turn_count(&self) -> usize {
        self.length().min(self.game.turns as usize)
    }

    /// Keeps the figures of one of this game's turns.
    pub fn add_turn(&mut self, row: &TurnRow) {
        if self.turns.is_empty() {
            self.turns = vec![TurnFigures::default(); self.length()];
        }
        let side = match [&self.game.first, &self.game.second].map(|name| *name == row.player) {
            [true, false] => Some(Side::First),
            [false, true] => Some(Side::Second),
            _ => None,
        };
        let TurnRow { value, wall_ms, nodes, regret, exact_value, depth, source, .. } = *row;
        let index = (row.number as usize).checked_sub(1);
        if let Some(figures) = index.and_then(|index| self.turns.get_mut(index)) {
            let board = row.board.clone();
            *figures = TurnFigures {
                has_row: true,
                side,
                value,
                wall_ms,
                nodes,
                regret,
                exact_value,
                depth,
                source,
                board,
            };
        }
    }
}

impl Samples {
    pub fn add_game(&mut self, row: &GameRow) {
        self.0.entry(row.game).or_default().add_game(row);
    }

    /// Applies the limit on turns. It must follow the last game and precede the first turn.
    pub fn limit_turns(&mut self) {
        self.0.values_mut().for_each(Selection::limit_turns);
    }

    pub fn add_turn(&mut self, row: &TurnRow) {
        for Selection { games, board_bytes, .. } in self.0.values_mut() {
            let Some(sample) = games.get_mut(&row.game_id) else { continue };
            *board_bytes += row.board.lines().iter().map(String::len).sum::<usize>();
            match *board_bytes {
                ..=MAX_BOARD_BYTES => sample.add_turn(row),
                _ => sample.add_turn(&TurnRow { board: TextBoard::default(), ..row.clone() }),
            }
        }
    }

    /// Each kind of game that has a row.
    pub fn kinds(&self) -> impl Iterator<Item = (GameId, &Selection)> {
        self.0.iter().map(|(&game, selection)| (game, selection))
    }
}

impl Selection {
    fn add_game(&mut self, row: &GameRow) {
        self.total += 1;
        let group = ([hash_text(&row.first), hash_text(&row.second)], row.result, row.termination);
        self.change(group, |ids| ids.insert(row.game_id));
        let dropped = if self.games.len() < MAX_GAMES { None } else { self.drop_game() };
        if dropped.is_none_or(|(game_id, _)| game_id != row.game_id) {
            self.games.insert(row.game_id, Sample::new(row.clone()));
        }
    }

    fn limit_turns(&mut self) {
        let mut turns: usize = self.iter().map(Sample::length).sum();
        while turns > MAX_TURNS {
            let Some((_, length)) = self.drop_game() else { break };
            turns -= length;
        }
    }

    /// In the order of the schedule.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Sample> {
        self.games.values()
    }

    /// The number of games, kept or not.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Drops the last game of the largest group, and returns its `game_id` and the turns saved.
    fn drop_game(&mut self) -> Option<(u64, usize)> {
        let &(_, game_id, group) = self.by_size.last()?;
        self.change(group, |ids| ids.remove(&game_id));
        Some((game_id, self.games.remove(&game_id).map_or(0, |sample| sample.length())))
    }

    fn change(&mut self, group: Group, edit: impl FnOnce(&mut BTreeSet<u64>) -> bool) {
        let ids = self.groups.entry(group).or_default();
        let key = |ids: &BTreeSet<u64>| Some((ids.len(), *ids.last()?, group));
        if let Some(old) = key(ids) {
            self.by_size.remove(&old);
        }
        edit(ids);
        self.by_size.extend(key(ids));
    }
}
