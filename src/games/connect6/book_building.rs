//! Making an opening book, from games or from a player's own search.

use std::collections::BTreeMap;

use super::book::Book;
use super::position::Connect6;
use super::turn::Turn;
use crate::error::{Error, Result};
use crate::game::{Position, Side};
use crate::player::{self, SearchingPlayer, Settings};
use crate::search::{Branch, Stop, Tree};

/// How each turn has fared in each position of some games. Mirror images count together.
#[derive(Default)]
pub struct TurnStatistics {
    /// The records, by the position's identity, and then by that of the position after the turn.
    turns: BTreeMap<u64, BTreeMap<u64, TurnRecord>>,
}

/// How one turn has fared in one position.
struct TurnRecord {
    /// The turns from the empty board, this one included.
    history: Vec<Turn>,
    games: u32,
    points: f64,
}

impl TurnRecord {
    /// The mean score after one more win and one more loss, so that a lucky game counts for little.
    fn smoothed_score(&self) -> f64 {
        (self.points + 1.0) / f64::from(self.games + 2)
    }
}

impl TurnStatistics {
    /// Notes the legal first `turns` of a game that had this `winner`.
    pub fn add(&mut self, turns: &[Turn], winner: Option<Side>) {
        let mut position = Connect6::empty();
        for (index, &turn) in turns.iter().enumerate() {
            let side = position.side();
            let known = self.turns.entry(position.identity()).or_default();
            position.place(turn);
            let new = || TurnRecord { history: turns[..=index].to_vec(), games: 0, points: 0.0 };
            let record = known.entry(position.identity()).or_insert_with(new);
            record.games += 1;
            record.points += winner.map_or(0.5, |winner| f64::from(winner == side));
        }
    }

    /// In each position, the best turn of those played at least `min_games` times and not always lost.
    pub fn book(&self, min_games: u32) -> Book {
        let mut book = Book::default();
        for records in self.turns.values() {
            let proven =
                records.values().filter(|record| record.games >= min_games && record.points > 0.0);
            let best = proven
                .max_by(|left, right| left.smoothed_score().total_cmp(&right.smoothed_score()));
            if let Some((&turn, earlier)) = best.and_then(|best| best.history.split_last()) {
                book.insert(&Connect6::after_turns(earlier), turn);
            }
        }
        book
    }
}

/// A player's choices in the first `turns` turns, for either colour. It meets every first reply
/// near the centre, and later the opponent's `replies` most promising turns.
pub fn searched_book(
    settings: &Settings,
    turns: usize,
    replies: usize,
    stop: &Stop,
    mut on_position: impl FnMut(),
) -> Result<Book> {
    let settings = Settings { book: player::Book::Off, ..settings.clone() };
    let mut player = SearchingPlayer::new(&settings, 0, stop.clone())?;
    let mut book = Book::default();
    // The positions in which the book's side is to move, and those in which its opponent is.
    let mut asked = vec![Connect6::empty()];
    let mut answered = vec![Connect6::empty()];
    for number in 1..=turns {
        let replied = answered.iter().flat_map(|position| {
            let turns = likely_turns(position, number, &settings, replies);
            turns.into_iter().map(|turn| position.with_turn(Turn::from_branch(turn)))
        });
        let next = replied.filter(|position| !position.is_over()).collect();
        answered = Vec::new();
        for mut position in std::mem::replace(&mut asked, next) {
            if book.turn(&position).is_some() {
                continue;
            }
            player.reset(&settings, 0)?;
            let choice = player.choose_within(&position, settings.budget.limits())?;
            if stop.is_requested() {
                return Err(Error::Interrupted);
            }
            let turn = position.read_turn(&choice.turn).map_err(Error::Failure)?;
            book.insert(&position, turn);
            position.place(turn);
            if !position.is_over() {
                answered.push(position);
            }
            on_position();
        }
    }
    Ok(book)
}

/// What an opponent may play as the game's turn `number`.
fn likely_turns(
    position: &Connect6,
    number: usize,
    settings: &Settings,
    count: usize,
) -> Vec<Branch> {
    if number <= 2 {
        return position.opening_branches(2);
    }
    let candidates = settings.tree(position).best_first();
    candidates.into_iter().take(count).map(|candidate| candidate.branch()).collect()
}
