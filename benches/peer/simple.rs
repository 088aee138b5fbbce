//! A game that has only the public `Game` trait, as the `minimax` crate wants it.

use std::cmp::Reverse;
use std::marker::PhantomData;

use minimax::{Evaluation, Evaluator, Winner};
use plybench::{Game, Outcome, Turn};

/// The crate gets the turns as the game lists them.
pub const AS_LISTED: u8 = 0;
/// A turn that ends the game goes to the front, which the crate has no option for.
pub const ENDING_FIRST: u8 = 1;
/// The turns are sorted by `Game::order`.
pub const BY_ORDER: u8 = 2;

const INDEX_BITS: u32 = 12;

/// The rules of `G` with its turns in this `ORDER`, and its `neutral` evaluation.
#[derive(Clone)]
pub struct Simple<G, const ORDER: u8>(Vec<i32>, PhantomData<G>);

impl<G: Game, const ORDER: u8> Default for Simple<G, ORDER> {
    fn default() -> Self {
        Self(G::WEIGHTS.iter().map(|&(_, weight)| weight).collect(), PhantomData)
    }
}

fn after<G: Game>(position: &G, turn: G::Turn) -> G {
    let mut next = position.clone();
    next.play(turn);
    next
}

/// The sides of `G` must take turns, and it must have a key.
impl<G: Game, const ORDER: u8> minimax::Game for Simple<G, ORDER> {
    type S = G;
    type M = G::Turn;

    fn generate_moves(position: &G, turns: &mut Vec<G::Turn>) -> Option<Winner> {
        let winner = Self::get_winner(position);
        if winner.is_none() {
            turns.extend(position.turns());
            let ends = |&turn: &G::Turn| after(position, turn).outcome().is_some();
            if ORDER == BY_ORDER {
                turns.sort_by_key(|&turn| Reverse(position.order(turn)));
            } else if ORDER == ENDING_FIRST
                && let Some(index) = turns.iter().position(ends)
            {
                turns[..=index].rotate_right(1);
            }
        }
        winner
    }

    fn apply(position: &mut G, turn: G::Turn) -> Option<G> {
        Some(after(position, turn))
    }

    fn get_winner(position: &G) -> Option<Winner> {
        Some(match position.outcome()? {
            Outcome::Draw => Winner::Draw,
            Outcome::Win(side) if side == position.to_move() => Winner::PlayerToMove,
            Outcome::Win(_) => Winner::PlayerJustMoved,
        })
    }

    fn zobrist_hash(position: &G) -> u64 {
        plybench::internals::mix(position.key().expect("the game has a key"))
    }

    fn table_index(turn: G::Turn) -> u16 {
        (turn.to_bits().wrapping_mul(0x9e37_79b9) >> (32 - INDEX_BITS)) as u16
    }

    fn max_table_index() -> u16 {
        (1 << INDEX_BITS) - 1
    }
}

impl<G: Game, const ORDER: u8> Evaluator for Simple<G, ORDER> {
    type G = Self;

    fn evaluate(&self, position: &G) -> Evaluation {
        position.evaluate(&self.0[..G::WEIGHTS.len()]) as Evaluation
    }
}
