//! Making an opening book, from games or from a player's own search.

use std::collections::BTreeMap;

use super::built_in::BuiltIn;
use super::settings::{Book, Settings};
use super::timing;
use crate::error::{Error, Result};
use crate::games::{Connect6, Game, OpeningBook, Playable, Side};
use crate::search::{Stop, Tree};

type Turn = <Connect6 as Game>::Turn;

/// How each turn has fared in each position of some games. Mirror images count together.
#[derive(Default)]
pub struct Experience {
    /// By the position's identity, and then by that of the position after the turn.
    turns: BTreeMap<u64, BTreeMap<u64, Record>>,
}

struct Record {
    history: Vec<Turn>,
    games: u32,
    points: f64,
}

impl Record {
    /// The mean score after one more win and one more loss, so that a lucky game counts for little.
    fn merit(&self) -> f64 {
        (self.points + 1.0) / f64::from(self.games + 2)
    }
}

impl Experience {
    /// Notes the legal first `turns` of a game that had this `winner`.
    pub fn add(&mut self, turns: &[Turn], winner: Option<Side>) {
        let mut position = Connect6::start();
        for (index, &turn) in turns.iter().enumerate() {
            let (side, known) =
                (position.side(), self.turns.entry(position.identity()).or_default());
            position.play(turn);
            let new = || Record { history: turns[..=index].to_vec(), games: 0, points: 0.0 };
            let record = known.entry(position.identity()).or_insert_with(new);
            record.games += 1;
            record.points += winner.map_or(0.5, |winner| f64::from(winner == side));
        }
    }

    /// In each position, the best turn of those played at least `min_games` times and not always lost.
    pub fn book(&self, min_games: u32) -> OpeningBook {
        let mut book = OpeningBook::default();
        for records in self.turns.values() {
            let proven = records.values().filter(|r| r.games >= min_games && r.points > 0.0);
            let best = proven.max_by(|a, b| a.merit().total_cmp(&b.merit()));
            if let Some((&turn, earlier)) = best.and_then(|best| best.history.split_last()) {
                let mut position = Connect6::start();
                earlier.iter().for_each(|&turn| position.play(turn));
                book.insert(&position, turn);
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
) -> Result<OpeningBook> {
    let settings = Settings { book: Book::Off, ..settings.clone() };
    let mut player = BuiltIn::new(&settings, 0, stop.clone())?;
    let mut book = OpeningBook::default();
    // The positions in which the book's side is to move, and those in which its opponent is.
    let (mut asked, mut answered) = (vec![Connect6::start()], vec![Connect6::start()]);
    for number in 1..=turns {
        let replied = answered.iter().flat_map(|position| {
            let turns = likely_turns(position, number, &settings, replies);
            turns.into_iter().map(|turn| position.after(turn))
        });
        let next = replied.filter(|position| !position.is_over()).collect();
        answered = Vec::new();
        for mut position in std::mem::replace(&mut asked, next) {
            if book.turn(&position).is_some() {
                continue;
            }
            player.reset(&settings, 0)?;
            let limits = timing::limits(settings.budget, None, Default::default());
            let choice = player.choose(&position, limits)?;
            if stop.is_requested() {
                return Err(Error::Interrupted);
            }
            let turn = position.parse_turn(&choice.turn).map_err(Error::Failure)?;
            book.insert(&position, turn);
            position.play(turn);
            answered.extend((!position.is_over()).then_some(position));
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
) -> Vec<Turn> {
    if number <= 2 {
        return position.opening_branches(2);
    }
    let candidates = position.tree(settings.tree_keys()).best_first();
    candidates.into_iter().take(count).map(|c| Connect6::turn_of(c.branch())).collect()
}
