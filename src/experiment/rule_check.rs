//! Replays stored games under today's rules, so that a run never mixes two sets of rules.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::config::Plan;
use crate::engine::rulebook;
use crate::error::{Error, Result, excerpt};
use crate::game::{GameId, Rulebook, Status};
use crate::os::{cores, millis};
use crate::player::Termination;
use crate::results::{GameResult, GameRow};
use crate::search::Stop;

/// Replaying may always take this long, which covers the whole of most runs.
const FREE_TIME: Duration = Duration::from_secs(3);
/// Beyond that, it may take this share of the time that the games took on all the cores.
const SHARE_OF_PLAY: f64 = 0.05;

/// Goes through a run's stored games. It replays every one while that is cheap, and after that a
/// sample that is spread over the rest.
pub struct RuleCheck<'a> {
    plan: &'a Plan,
    stop: &'a Stop,
    rulebooks: HashMap<GameId, Box<dyn Rulebook>>,
    /// How much of each millisecond of thinking may go to replaying.
    share: f64,
    milliseconds_left: f64,
}

impl<'a> RuleCheck<'a> {
    /// A check under the rules of this program and of the referees in `plan`.
    pub fn new(plan: &'a Plan, stop: &'a Stop) -> Self {
        Self {
            plan,
            stop,
            rulebooks: HashMap::new(),
            share: SHARE_OF_PLAY / cores() as f64,
            milliseconds_left: millis(FREE_TIME),
        }
    }

    /// Whether `plan` has a tournament in a game whose rules can change.
    pub fn is_needed(plan: &Plan) -> bool {
        plan.tournament.iter().flat_map(|table| &table.games).any(|game| !game.is_built_in())
    }

    /// A sentence that says how today's rules differ on a stored game, if that is replayed and they
    /// do. The rules of a built-in game never change.
    pub fn difference(&mut self, row: &GameRow) -> Result<Option<String>> {
        let game = row.game;
        let thinking = row.first_wall_ms.unwrap_or(0.0) + row.second_wall_ms.unwrap_or(0.0);
        self.milliseconds_left += thinking * self.share;
        if game.is_built_in() || self.milliseconds_left <= 0.0 {
            return Ok(None);
        } else if self.stop.is_requested() {
            return Err(Error::Interrupted);
        }
        let is_first = !self.rulebooks.contains_key(&game);
        let rules = self.rulebooks.entry(game).or_insert_with(|| {
            rulebook(game, self.plan.referee(game).as_ref(), self.stop, "replay")
        });
        let start = Instant::now();
        let difference = replay(&**rules, row)?;
        // The first game also waits for its referee to load.
        if !is_first {
            self.milliseconds_left -= millis(start.elapsed());
        }
        Ok(difference.map(|difference| {
            format!("the rules of {game} have changed: in game {}, {difference}", row.game_id)
        }))
    }
}

/// How a stored game goes differently under `rulebook`, if it does.
fn replay(rulebook: &dyn Rulebook, row: &GameRow) -> Result<Option<String>> {
    if rulebook.relies_on_players() {
        return Ok(None);
    }
    let mut state = match rulebook.state_at(&row.opening) {
        Err(Error::Input(cause)) => return Ok(Some(format!("the opening is now an {cause}"))),
        state => state?,
    };
    let length = row.record.split_whitespace().count();
    let mut rolls = 0;
    for (played, turn) in row.record.split_whitespace().enumerate() {
        if state.is_over() {
            return Ok(Some(format!("play now ends after {played} of its {length} turns")));
        }
        rolls += usize::from(state.is_roll());
        if let Err(rule) = state.play(turn)? {
            let turn = excerpt(turn);
            return Ok(Some(format!("turn {}, `{turn}`, is now illegal: {rule}", played + 1)));
        }
    }
    if length - rolls != row.turns as usize {
        return Ok(Some(format!(
            "the players now have {} turns, and had {}",
            length - rolls,
            row.turns
        )));
    }
    let ended_by_rules = row.termination == Termination::Normal;
    match state.status() {
        Some(Status::ToMove(_)) if ended_by_rules => {
            return Ok(Some("play now goes on after the last turn".into()));
        }
        Some(Status::Over(outcome)) if !ended_by_rules || row.result != outcome.into() => {
            return Ok(Some(format!(
                "the result by the rules is now `{}`, and it was `{}` ({})",
                GameResult::from(outcome),
                row.result,
                row.termination
            )));
        }
        _ => {}
    }
    let [old_first, old_second] = [row.first_score, row.second_score];
    let points = state.points().filter(|_| row.game.has_points());
    let changed = points.filter(|points| points.map(f64::from) != [old_first, old_second]);
    Ok(changed.map(|[first, second]| {
        format!("the score is now {first}–{second}, and it was {old_first}–{old_second}")
    }))
}
