//! Seeded positions from deep in a game, for a scaling experiment that sets `opening_turns`.
//!
//! A tournament's openings must be level, which hardly any position is after many random turns.
//! These need only leave something to search.

use std::collections::HashSet;

use rand::seq::IndexedRandom;

use super::openings::Purpose;
use crate::error::{Error, Result};
use crate::game::{GameId, Position, Roll, Rulebook, State};
use crate::player::Settings;
use crate::random::{Generator, generator};
use crate::search::{Branch, Tree};

/// After this many games in a row that give no new position, there are taken to be no others.
const MAX_FAILURES: usize = 2000;

/// Up to `count` distinct positions. They lie `turns` and one more turns deep in turn, so that both
/// sides get to move.
pub fn middle_games(
    rulebook: &dyn Rulebook,
    turns: u32,
    count: usize,
    seed: u64,
) -> Result<Vec<String>> {
    let game = rulebook.game();
    let mut generator = generator(&[seed, Purpose::Positions as u64, game.seed_part()]);
    let mut positions = Vec::new();
    let mut seen = HashSet::new();
    let mut failures = 0;
    while positions.len() < count && failures < MAX_FAILURES {
        // Where one length has run out, the other takes over.
        let extra = (positions.len() + failures / (MAX_FAILURES / 2)) % 2;
        match walk(rulebook, turns + extra as u32, &mut generator)? {
            Some(state) if seen.insert(state.identity()) => {
                positions.push(state.text());
                failures = 0;
            }
            _ => failures += 1,
        }
    }
    if positions.is_empty() {
        return Err(Error::Input(format!(
            "random games of {game} do not last {turns} turns; lower `opening_turns` in \
             `[scaling]`, or name a file in `positions`"
        )));
    }
    Ok(positions)
}

/// A game after that many random `turns`, unless it is over or the mover can end it at once.
fn walk(
    rulebook: &dyn Rulebook,
    turns: u32,
    generator: &mut Generator,
) -> Result<Option<Box<dyn State>>> {
    let mut state = rulebook.start()?;
    let mut played = 0;
    while !state.is_over() {
        if let Some(roll) = Roll::draw(&state.rolls(), generator) {
            state.play(&roll.text)?.map_err(Error::Failure)?;
            continue;
        }
        let turn = match state.position() {
            Ok(position) => {
                let candidates = candidates(rulebook.game(), position)?;
                let can_end = || candidates.iter().any(|&turn| position.after(turn).is_over());
                if played == turns && can_end() {
                    break;
                }
                candidates.choose(generator).map(|&turn| position.turn_text(turn))
            }
            Err(_) => state.random_turn(generator),
        };
        if played == turns {
            return Ok(Some(state));
        }
        let Some(turn) = turn else { break };
        state.play(&turn)?.map_err(Error::Failure)?;
        played += 1;
    }
    Ok(None)
}

/// The turns that a search would try, which on a large board are the few that make sense. They are
/// sorted, so that a seed's positions do not depend on the search's ordering.
fn candidates(game: GameId, position: &dyn Position) -> Result<Vec<Branch>> {
    let candidates = Settings::defaults(game)?.tree(position).best_first();
    let mut branches: Vec<Branch> = candidates.iter().map(|candidate| candidate.branch()).collect();
    branches.sort_unstable();
    Ok(branches)
}
