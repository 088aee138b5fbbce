//! What a tournament takes from a game's solution: regrets, and fair openings.

use std::collections::HashSet;

use super::openings::OpeningSequence;
use crate::config::{Openings, Plan, PlayerConfig, Tournament, opening_files};
use crate::error::{Error, Result};
use crate::game::{GameId, Position, RustRulebook, Solution, visit_positions};
use crate::results::TurnRow;
use crate::search::Stop;

/// The most points by which a fair opening may favour a side.
const FAIR_MARGIN: i32 = 1;
/// Fair openings are all found before the first game, so there is a limit to them.
const MAX_FAIR_OPENINGS: u64 = 100_000;

/// A solved game, and the positions from which a tournament needs its solution.
pub struct SolutionNeed {
    pub game: GameId,
    pub solution: &'static dyn Solution,
    pub positions: Vec<Box<dyn Position>>,
}

/// What the tournament needs of each solved game, for grades, fair openings or a perfect player.
pub fn solution_needs(plan: &Plan, tournament: &Tournament) -> Result<Vec<SolutionNeed>> {
    let mut needs = Vec::new();
    for (&game, openings) in &tournament.openings {
        let is_perfect = |name: &String| plan.settings(name, game) == Some(&PlayerConfig::Perfect);
        let is_needed = tournament.grade
            || tournament.fair_openings
            || tournament.players.iter().any(is_perfect);
        let Some(solution) = game.solution().filter(|_| is_needed) else { continue };
        let mut positions = Vec::new();
        match openings {
            Openings::File(path, _) => {
                for file in opening_files(path)? {
                    visit_positions(&RustRulebook::of(game)?, &file, |state| {
                        let position = state.position()?;
                        solution.check_holds(position).map_err(Error::Input)?;
                        positions.push(position.boxed());
                        Ok(())
                    })?;
                }
            }
            Openings::Random(_) => positions.push(game.rules()?.start()),
        }
        needs.push(SolutionNeed { game, solution, positions });
    }
    Ok(needs)
}

/// The `openings` that best play brings within a point of a draw, in the same order.
pub fn fair_openings(
    SolutionNeed { game, solution, .. }: &SolutionNeed,
    openings: &mut OpeningSequence,
    iterations: u64,
    stop: &Stop,
) -> Result<OpeningSequence> {
    let mut fair = Vec::new();
    let mut seen = HashSet::new();
    // A supply repeats itself only once it has given every opening.
    for text in &mut openings.texts {
        let text = text?;
        if !seen.insert(text.clone()) {
            break;
        } else if stop.is_requested() {
            return Err(Error::Interrupted);
        }
        let position = game.parse(&text).map_err(Error::Failure)?;
        if solution.value(&*position, stop)?.abs() <= FAIR_MARGIN {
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
    Ok(OpeningSequence::cycle(fair, iterations))
}

/// Fills in the exact value and the regret of all the `turns` from `opening`, if `game` is solved.
pub fn grade(game: GameId, opening: &str, turns: &mut [TurnRow], stop: &Stop) -> Result<()> {
    let Some(solution) = game.solution() else { return Ok(()) };
    let mut position = game.parse(opening).map_err(Error::Failure)?;
    for row in turns {
        let turn = position.parse_turn(&row.turn).map_err(Error::Failure)?;
        let best = solution.value(&*position, stop)?;
        let secured = solution.value_after(&*position, turn, stop)?;
        row.exact_value = Some(best.into());
        row.regret = Some((best - secured).into());
        position.play(turn);
    }
    Ok(())
}
