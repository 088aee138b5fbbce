//! Checks of parameters, rolls, noisy turns and mirror images.

use super::position::View;
use crate::error::excerpt;
use crate::game::api::Game;
use crate::game::position::least_image_hash;
use crate::panics::catch;
use crate::params::Params;

/// The most rolls in a row. A roll uses up none of a search's depth, so they must come to an end.
const MAX_ROLLS_IN_A_ROW: usize = 16;
/// No more of the rolls that follow one position are tried.
const TRIED_ROLLS: usize = 200;

/// Checks that the defaults of the parameters give the usual start.
pub fn check_default_params<G: Game>() -> Result<(), String> {
    let look = |game: G| (View::of(&game), game.key(), game.position_text(), game.diagram());
    let compare = || Ok(look(G::start_with(&Params::new(G::PARAMS))?) == look(G::start()));
    match catch(compare).flatten() {
        Ok(true) => Ok(()),
        Ok(false) => Err("`start_with` must give `start` with the defaults of `PARAMS`".into()),
        Err(cause) => Err(format!("`start_with` refuses the defaults of `PARAMS`: {cause}")),
    }
}

/// Checks a position in which chance moves next.
pub fn check_roll<G: Game>(game: &G) -> Result<(), String> {
    if !G::HAS_CHANCE {
        return Err("`is_roll` is true, so `HAS_CHANCE` must be".into());
    }
    if let Some(outcome) = game.turns().into_iter().find(|&turn| game.roll_weight(turn) == 0) {
        let outcome = excerpt(&game.turn_text(outcome));
        return Err(format!("`roll_weight` gives 0 for `{outcome}`: leave it out of `turns`"));
    }
    let mut rolls = vec![(1, game.clone())];
    for _ in 0..TRIED_ROLLS {
        let Some((count, roll)) = rolls.pop() else { break };
        if count > MAX_ROLLS_IN_A_ROW {
            return Err(format!(
                "more than {MAX_ROLLS_IN_A_ROW} rolls can follow each other; leave out an outcome \
                 that only means rolling again"
            ));
        }
        for outcome in roll.turns() {
            let mut next = roll.clone();
            next.play(outcome);
            if next.outcome().is_none() && next.is_roll() {
                rolls.push((count + 1, next));
            }
        }
    }
    Ok(())
}

/// Checks that the search will follow those of a player's `turns` that are noisy.
pub fn check_noise<G: Game>(game: &G, turns: &[G::Turn]) -> Result<(), String> {
    if G::QUIESCENCE_DEPTH == 0 && turns.iter().any(|&turn| game.is_noisy(turn)) {
        return Err("a turn `is_noisy`, so `QUIESCENCE_DEPTH` must be above 0".into());
    }
    Ok(())
}

/// Checks that the position's mirror images look like it, and have the same images.
pub fn check_images<G: Game>(game: &G) -> Result<(), String> {
    let look = |game: &G| {
        let View { side, outcome, points, turn_count, roll_weight, .. } = View::of(game);
        (side, outcome, points, turn_count, roll_weight)
    };
    for image in game.mirror_images() {
        let cause = if least_image_hash(game).is_none() {
            "needs `key` or `position_text`"
        } else if look(&image) != look(game) {
            "gives a position with another side to move, result or number of turns"
        } else if least_image_hash(&image) != least_image_hash(game) {
            "must give every image, but an image has one that this position lacks"
        } else {
            continue;
        };
        return Err(format!("`mirror_images` {cause}"));
    }
    Ok(())
}
