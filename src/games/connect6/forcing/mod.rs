//! Threat-space search: wins that are forced by one threat after another.

mod attacks;
mod proof;
mod prover;
mod team;
#[cfg(test)]
mod tests;

use self::proof::{Scope, Win};
use self::prover::weakness;
use self::team::Team;
use super::board::Board;
use super::leaves::win_value;
use super::turn::Turn;
use crate::game::ThreatResult;
use crate::search::{NodeBudget, Score, SearchResult, Value};

const fn scope(reach: u8, jumps: u8, singles: u8) -> Scope {
    Scope { reach, jumps, singles, unplayed: 0 }
}

/// Continuous double threats, short wins first.
const DOUBLES: [Scope; 7] = [
    scope(1, 0, 0),
    scope(2, 1, 0),
    scope(3, 1, 0),
    scope(5, 0, 0),
    scope(16, 0, 0),
    scope(8, 1, 0),
    scope(16, 2, 0),
];
/// Single threats, followed by double threats.
const SINGLES: [Scope; 3] = [scope(4, 0, 1), scope(10, 0, 1), scope(8, 0, 2)];
/// How many points of a winning attack are combined into defences, when no candidate is one.
const DEFENCE_WIDTH: usize = 16;

/// Whether the mover plainly wins by continuous double threats. Seeded openings depend on the
/// answer, so it must stay the same from release to release.
pub fn is_plainly_won(board: &Board) -> bool {
    prove(board, &DOUBLES, 4000).is_some()
}

/// A win for the mover within one of `scopes`, if so many `nodes` find one.
fn prove(board: &Board, scopes: &[Scope], nodes: u64) -> Option<Win> {
    let budget = &mut NodeBudget::nodes(nodes);
    Team::new(board, board.side(), budget).first_win(budget, scopes)
}

/// Looks for a forced win, and failing that for the `candidates` that allow the opponent one.
pub fn search_threats(board: &Board, candidates: &[Turn], budget: &mut NodeBudget) -> ThreatResult {
    let team = Team::new(board, board.side(), budget);
    let mut first_win = |parts: u32, scopes: &[Scope]| {
        budget.with_share(parts, |share| {
            if share.is_spent() { None } else { team.first_win(share, scopes) }
        })
    };
    let win = first_win(4, &DOUBLES).or_else(|| first_win(3, &SINGLES));
    if let Some(win) = win {
        let score = Score::certain(value(board, win));
        return ThreatResult::Win(SearchResult {
            branch: win.turn.branch(),
            score,
            depth: 2 * win.turns - 1,
        });
    }
    let safe = defences(&Team::new(board, board.side().other(), budget), budget, candidates);
    if safe == candidates {
        return ThreatResult::Nothing;
    }
    ThreatResult::Defences(safe.into_iter().map(Turn::branch).collect())
}

fn value(board: &Board, win: Win) -> Value {
    win_value(board.stones(), 2 * Value::from(win.turns) - 1)
}

/// The defender's `candidates` after which the attacker is not shown to win. If there are none,
/// other turns that hold, and failing that those that lose last.
fn defences(team: &Team, budget: &mut NodeBudget, candidates: &[Turn]) -> Vec<Turn> {
    let scopes = [&DOUBLES[..], &SINGLES[..]].concat();
    let mut safe = candidates.to_vec();
    let mut attack = None;
    for (index, &scope) in scopes.iter().enumerate() {
        if budget.is_spent() {
            break;
        }
        // No stone of the defender's helps the attacker, so one look with none may do for all.
        let marking = Scope { unplayed: 1, ..scope };
        attack = attack.or_else(|| budget.with_share(3, |share| team.first_win(share, &[marking])));
        let Some(attack) = attack else { continue };
        let parts = (scopes.len() - index).min(3) as u32;
        let mut left = budget.with_share(parts, |share| team.survivors(share, &safe, scope));
        if left.is_empty() && team.board.threats(team.attacker) == 0 {
            left = obstructions(team.board, attack);
            for &scope in &scopes[..=index] {
                left = budget.with_share(3, |share| team.survivors(share, &left, scope));
            }
        }
        if left.is_empty() {
            break;
        }
        safe = left;
    }
    safe
}

/// Turns that get in the way of `attack`.
fn obstructions(board: &Board, attack: Win) -> Vec<Turn> {
    let mut points: Vec<_> = attack.zone.points().filter(|&point| board.is_free(point)).collect();
    points.sort_by_cached_key(|&point| weakness(board, Turn::single(point)));
    points.truncate(DEFENCE_WIDTH);
    Turn::pairs(&points).collect()
}
