//! The `perfect` style, which plays from a game's solution.

use std::cmp::Reverse;

use super::analysis::Analysis;
use super::proof::Proof;
use super::reply::{Choice, Source};
use crate::clock::Stopwatch;
use crate::error::Result;
use crate::games::Playable;
use crate::search::Stop;

/// Every branch with the final margin that it secures for the mover, best first.
pub fn exact_branches<G: Playable>(position: &G, stop: &Stop) -> Result<Vec<(G::Turn, i32)>> {
    let valued = |turn| Ok((turn, -position.after(turn).exact_value(stop)?));
    // Unlike `branches`, these come in a fixed order, which breaks the ties.
    let branches = position.opening_branches(0).into_iter().map(valued);
    let mut branches = branches.collect::<Result<Vec<_>>>()?;
    branches.sort_by_key(|&(_, value)| Reverse(value));
    Ok(branches)
}

/// The `count` best turns of a game that is not over. Each bears the cost of finding them all.
fn best_choices<G: Playable>(
    position: &G,
    count: usize,
    stop: &Stop,
) -> Result<Vec<(G::Turn, i32, Choice)>> {
    // Opening the table, or solving it, is no part of the turn's time.
    position.exact_value(stop)?;
    let stopwatch = Stopwatch::start();
    let branches = exact_branches(position, stop)?;
    let (wall, cpu) = stopwatch.read();
    let choice = |&(turn, value): &(G::Turn, i32)| {
        let choice = Choice {
            value: Some(value.into()),
            nodes: Some(branches.len() as u64),
            threads: Some(1),
            cpu: Some(cpu),
            ..Choice::unmeasured(position.turn_text(turn), wall, Source::Table)
        };
        (turn, value, choice)
    };
    Ok(branches.iter().take(count).map(choice).collect())
}

/// A best turn of a game that is not over.
pub(super) fn choose<G: Playable>(position: &G, stop: &Stop) -> Result<Choice> {
    Ok(best_choices(position, 1, stop)?.remove(0).2)
}

/// The `count` best turns of a game that is not over, each with best play to the end.
pub(super) fn analyse<G: Playable>(
    position: &G,
    count: usize,
    stop: &Stop,
) -> Result<Vec<Analysis>> {
    let analysis = |(turn, value, choice): (G::Turn, i32, Choice)| {
        let (mut position, mut line) = (position.after(turn), vec![choice.turn.clone()]);
        while let Some(&(reply, _)) = exact_branches(&position, stop)?.first() {
            line.push(position.turn_text(reply));
            position.play(reply);
        }
        Ok(Analysis { choice, proof: Some(Proof::of(value)), line })
    };
    best_choices(position, count, stop)?.into_iter().map(analysis).collect()
}
