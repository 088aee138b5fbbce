//! Watches one try at a game for pauses of the process.

use crate::error::{Error, Result};
use crate::os::PauseWatch;
use crate::player::Termination;

/// One try at a game.
pub struct Attempt {
    /// Whether a pause ends the try.
    ends_on_pause: bool,
    /// The number of the turn under way, from 1, and the watch over it.
    turn_number: u32,
    turn: PauseWatch,
    paused_turns: Vec<u32>,
}

impl Attempt {
    pub fn start(ends_on_pause: bool) -> Self {
        Self { ends_on_pause, turn_number: 0, turn: PauseWatch::start(), paused_turns: Vec::new() }
    }

    /// Notes that a turn starts, unless a pause has ended the try.
    pub fn next_turn(&mut self) -> Result<()> {
        let next = PauseWatch::start();
        if self.turn.saw_pause_by(next) {
            if self.ends_on_pause {
                return Err(Error::Interrupted);
            }
            self.paused_turns.push(self.turn_number);
        }
        self.turn_number += 1;
        self.turn = next;
        Ok(())
    }

    /// What the machine did, if it may have decided the game's `ending`. A game that failed has none.
    pub fn reason_to_play_again(&self, ending: Option<Termination>) -> Option<&'static str> {
        let was_late = matches!(ending, Some(Termination::Time | Termination::Stalled));
        if self.turn.saw_pause() && (self.ends_on_pause || was_late || ending.is_none()) {
            Some("plybench was paused")
        } else if ending == Some(Termination::Time) && !self.turn.time_lost().is_zero() {
            Some("the machine stalled")
        } else {
            None
        }
    }

    /// The numbers of the turns that a pause fell in, in order.
    pub fn into_paused_turns(mut self) -> Vec<u32> {
        if self.turn.saw_pause() {
            self.paused_turns.push(self.turn_number);
        }
        self.paused_turns
    }
}
