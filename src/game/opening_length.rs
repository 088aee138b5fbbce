//! How long a game's random openings are by default, which a few random games show.

use super::rules::DEFAULT_OPENING_TURNS;
use super::state::Rulebook;
use crate::error::Result;
use crate::random::generator;

const TRIAL_GAMES: usize = 31;
/// Where mirror images are unknown, an opening is one of about this many lines. Even if a hundred
/// lines lead to each position or its images, few of a thousand openings are then alike.
const AMPLE_LINES: f64 = 1e6;
/// The longest random opening, unless the game has a limit of its own.
pub const MAX_OPENING_TURNS: u32 = 100;

/// The turns of a tournament's random opening, unless the config sets them.
pub fn default_opening_turns(rulebook: &dyn Rulebook) -> Result<u32> {
    let rules = rulebook.game().known_rules();
    let knows_images = rules.is_some_and(|rules| rules.knows_mirror_images());
    turns_for(rulebook, if knows_images { 1.0 } else { AMPLE_LINES })
}

/// The fewest turns to a seeded position of a scaling experiment, unless the config sets them.
pub fn default_scaling_turns(rulebook: &dyn Rulebook) -> Result<u32> {
    match rulebook.game().known_rules() {
        Some(_) => turns_for(rulebook, 1.0),
        None => Ok(DEFAULT_OPENING_TURNS),
    }
}

/// The turns that give a typical random game `wanted_lines` lines of play to choose among. They are
/// at least [`DEFAULT_OPENING_TURNS`], but never more than half of that game.
fn turns_for(rulebook: &dyn Rulebook, wanted_lines: f64) -> Result<u32> {
    let mut generator = generator(&[]);
    let mut lengths = Vec::new();
    for _ in 0..TRIAL_GAMES {
        let mut state = rulebook.start()?;
        let mut played = 0;
        let mut lines = 1.0;
        let mut enough = DEFAULT_OPENING_TURNS;
        while played < 2 * enough {
            state.roll_on(&mut generator)?;
            if state.is_over() {
                break;
            }
            let Some(turn) = state.random_turn(&mut generator) else {
                // The referee lists no turns, which is refused when an opening is drawn.
                return Ok(DEFAULT_OPENING_TURNS);
            };
            if lines < wanted_lines {
                lines *= state.turn_count() as f64;
                enough = (played + 1).clamp(enough, MAX_OPENING_TURNS);
            }
            if state.play(&turn)?.is_err() {
                break;
            }
            played += 1;
        }
        lengths.push(played / 2);
    }
    Ok(*lengths.select_nth_unstable(TRIAL_GAMES / 2).1)
}
