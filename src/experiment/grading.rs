//! What a tournament takes from Linja's solution: regrets, and fair openings.

use std::collections::HashSet;

use super::openings::Supply;
use crate::config::{Openings, Plan, Tournament};
use crate::error::{Error, Result};
use crate::games::{Game, GameKind, Linja, Playable, Solution, Style};
use crate::records::visit_positions;
use crate::results::TurnRow;
use crate::search::Stop;

/// The most points by which a fair opening may favour a side.
const FAIR_MARGIN: i32 = 1;
/// Fair openings are all found before the first game, so there is a limit to them.
const MAX_FAIR_OPENINGS: u64 = 100_000;

/// The positions from which the tournament needs the solution; none if it does not need it.
pub fn positions_to_solve(plan: &Plan, tournament: &Tournament) -> Result<Vec<Linja>> {
    let mut players = tournament.players.iter().filter_map(|it| plan.settings(it, GameKind::Linja));
    let is_needed = tournament.grade
        || tournament.fair_openings
        || players.any(|it| it.style == Style::Perfect);
    let mut positions = Vec::new();
    match tournament.openings.get(&GameKind::Linja).filter(|_| is_needed) {
        Some(Openings::File(path, _)) => visit_positions(path, |position| {
            positions.push(position);
            Solution::check_holds(&position)
        })?,
        Some(Openings::Random(_)) => positions.push(Linja::start()),
        None => {}
    }
    Ok(positions)
}

/// Those of Linja's `openings` that best play brings within a point of a draw, in the same order.
pub fn fair_openings(openings: &mut Supply, iterations: u64, stop: &Stop) -> Result<Supply> {
    let (mut fair, mut seen) = (Vec::new(), HashSet::new());
    // A supply repeats itself only once it has given every opening.
    for text in openings.texts.by_ref().take_while(|text| seen.insert(text.clone())) {
        if stop.is_requested() {
            return Err(Error::Interrupted);
        }
        if Linja::parse(&text).map_err(Error::Failure)?.exact_value(stop)?.abs() <= FAIR_MARGIN {
            fair.push(text);
        }
        if fair.len() as u64 == iterations.min(MAX_FAIR_OPENINGS) {
            break;
        }
    }
    if fair.is_empty() {
        return Err(Error::Input(
            "`fair_openings` leaves no opening: in each, best play wins by more than a point"
                .into(),
        ));
    }
    Ok(Supply::cycle(fair, iterations))
}

/// Fills in the exact value and the regret of all the `turns` of a game from `opening`.
pub fn grade<G: Playable>(opening: &str, turns: &mut [TurnRow], stop: &Stop) -> Result<()> {
    let mut position = G::parse(opening).map_err(Error::Failure)?;
    let mut before = position.exact_value(stop)?;
    for row in turns {
        position.try_play(&row.turn).map_err(Error::Failure)?;
        let for_opponent = position.exact_value(stop)?;
        (row.exact_value, row.regret) = (Some(before.into()), Some((before + for_opponent).into()));
        before = for_opponent;
    }
    Ok(())
}
