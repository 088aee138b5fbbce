//! Checks that `key` is equal for equal positions, and for no others.

use std::collections::HashMap;

use rand::seq::IndexedRandom;

use super::position::View;
use super::sample::{NEAR_START, Sample, Sampled};
use crate::game::api::Game;
use crate::random::{Generator, generator, hash_text};

/// The random games in which two positions must be alike before they count as equal.
const GAMES_TO_BE_EQUAL: usize = 64;
/// No more games are compared once this many turns were listed for them.
const LISTED_TURNS: usize = 200_000;
/// A game that is compared is given up after this many turns.
const MAX_LENGTH: usize = 1_000;

pub fn check<G: Game>(sample: &Sample<G>) -> Result<(), String> {
    if sample.at(0, |start| Ok(start.key()))?.is_none() {
        return Ok(());
    }
    check_equal_keys(sample)?;
    check_equal_positions(sample)
}

/// The search tells positions apart by the side to move and the number of turns, too.
fn check_equal_keys<G: Game>(sample: &Sample<G>) -> Result<(), String> {
    let mut by_key = HashMap::new();
    let mut comparer = Comparer::new();
    for (index, Sampled { view, ply, .. }) in open_positions(sample) {
        sample.at(index, |game| {
            let first = *by_key.entry((game.key(), view.side, ply)).or_insert(index);
            let other = &sample.positions[first];
            let is_same_line = || sample.describe(first) == sample.describe(index);
            let difference = match view.difference(&other.view) {
                Some(method) => method.into(),
                None if first == index || comparer.is_spent() || is_same_line() => return Ok(()),
                None => match comparer.difference_later(game, &other.game) {
                    Some(method) => format!("after the same turns, {method}"),
                    None => return Ok(()),
                },
            };
            Err(format!(
                "different positions have equal keys: {} has the same key, but {difference} differs",
                sample.describe(first)
            ))
        })?;
    }
    Ok(())
}

/// Positions with the same `position_text` are equal, and their keys were compared as that was
/// read. In a game with no such text, two positions near the start are taken to be equal if they
/// look alike and stay alike in many games.
fn check_equal_positions<G: Game>(sample: &Sample<G>) -> Result<(), String> {
    let mut by_look = HashMap::<_, Vec<usize>>::new();
    let mut comparer = Comparer::new();
    let is_near = |(_, position): &(_, &Sampled<G>)| {
        position.ply <= NEAR_START && position.own_text.is_none()
    };
    for (index, Sampled { view, ply, .. }) in open_positions(sample).filter(is_near) {
        sample.at(index, |game| {
            let turns = sample.turns_to(index);
            let turns = turns.map(|(before, turn)| hash_text(turn) << before.view.side.index());
            // The same turns by each side, in any order.
            let look = (*view, ply, turns.fold(0, u64::wrapping_add));
            let alike = by_look.entry(look).or_default();
            if alike.iter().any(|&other| sample.positions[other].game.key() == game.key()) {
                return Ok(());
            }
            for &other in alike.iter() {
                let other_game = &sample.positions[other].game;
                if other_game.diagram() == game.diagram() && comparer.stay_alike(game, other_game) {
                    return Err(format!(
                        "equal positions hash apart: {} has another key, and seems the same in all \
                         else (if it is not, show that in a `position_text`)",
                        sample.describe(other)
                    ));
                }
            }
            alike.push(index);
            Ok(())
        })?;
    }
    Ok(())
}

fn open_positions<G>(sample: &Sample<G>) -> impl Iterator<Item = (usize, &Sampled<G>)> {
    sample.positions.iter().enumerate().filter(|(_, position)| position.view.outcome.is_none())
}

/// Plays the same random turns in two positions.
struct Comparer {
    generator: Generator,
    listed: usize,
}

impl Comparer {
    fn new() -> Self {
        Self { generator: generator(&[]), listed: 0 }
    }

    fn is_spent(&self) -> bool {
        self.listed > LISTED_TURNS
    }

    fn stay_alike<G: Game>(&mut self, one: &G, other: &G) -> bool {
        !self.is_spent()
            && (0..GAMES_TO_BE_EQUAL).all(|_| self.difference_later(one, other).is_none())
    }

    /// The first method that answers otherwise for the two in one game.
    fn difference_later<G: Game>(&mut self, one: &G, other: &G) -> Option<&'static str> {
        let mut one = one.clone();
        let mut other = other.clone();
        for _ in 0..MAX_LENGTH {
            let (view, turns) = View::with_turns(&one);
            self.listed += turns.len();
            if let Some(method) = view.difference(&View::of(&other)) {
                return Some(method);
            }
            let &turn = turns.choose(&mut self.generator)?;
            one.play(turn);
            other.play(turn);
        }
        None
    }
}
